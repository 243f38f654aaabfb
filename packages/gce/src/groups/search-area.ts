import { type CallOptions, CloudError } from '@nodegroups/core';
import { Catalogue } from '@nodegroups/core/driver';
import type { Compute } from '../calls/compute.js';
import type { RegionJson } from '../calls/shapes.js';
import { lastPart, type Place, placePath } from '../links.js';
import type { GceProviderOptions } from '../options.js';

const ZONES_TTL_MS = 24 * 60 * 60_000;

/** Where groups are discovered, and where a group is looked for that has only a name. */
export class SearchArea {
  readonly #compute: Compute;
  readonly #project: string | undefined;
  readonly #zones: readonly string[];
  readonly #region: string | undefined;
  readonly #zonesOfRegion: Catalogue<readonly string[]>;

  constructor(compute: Compute, { project, zones = [], region }: GceProviderOptions) {
    this.#compute = compute;
    this.#project = project;
    this.#zones = [...new Set(zones)];
    this.#region = region;
    this.#zonesOfRegion = new Catalogue({ clock: compute.clock, ttlMs: ZONES_TTL_MS, retryMs: 0 });
  }

  get isKnown(): boolean {
    return this.#project !== undefined && (this.#zones.length > 0 || this.#region !== undefined);
  }

  /** Searching a whole project instead could find another cluster's groups. */
  assertKnown(what: string): void {
    if (this.isKnown) return;
    const need =
      this.#project === undefined
        ? 'a project: set project, project-id in the config file, or GOOGLE_CLOUD_PROJECT'
        : 'a place: set zones or region, local-zone in the config file, or CLOUDSDK_COMPUTE_ZONE';
    throw new CloudError('invalid-config', `${what} needs ${need}`);
  }

  async zones(call: CallOptions): Promise<Place[]> {
    const [project, region] = [this.#project ?? '', this.#region];
    const placesOf = (zones: readonly string[]) => zones.map((location) => ({ project, location }));
    if (this.#zones.length > 0 || region === undefined) return placesOf(this.#zones);
    const path = placePath({ project, location: region });
    const load = async () => {
      const request = { operation: 'regions.get', path, query: { fields: 'zones' } };
      return ((await this.#compute.send<RegionJson>(request)).zones ?? []).map(lastPart);
    };
    return placesOf(await this.#zonesOfRegion.get(path, load, call));
  }

  async places(call: CallOptions): Promise<Place[]> {
    const [project, location] = [this.#project ?? '', this.#region];
    return [...(await this.zones(call)), ...(location ? [{ project, location }] : [])];
  }
}
