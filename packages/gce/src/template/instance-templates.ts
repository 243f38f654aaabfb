import { Catalogue, withTimeout } from '@nodegroups/core/driver';
import type { Compute } from '../calls/compute.js';
import { isSpot, type TemplateJson } from '../calls/shapes.js';
import { lastPart, pathOf } from '../links.js';
import { type NodeMetadata, readNodeMetadata } from './node-metadata.js';

/** A template never changes, but one that is deleted leaves its name free. */
const TTL_MS = 60 * 60_000;
const MOST_TEMPLATES = 10_000;
const PATIENCE_MS = 5000;

export interface Gpus {
  /** Such as `nvidia-tesla-t4`. */
  readonly type: string;
  readonly count: number;
}

/** All that is kept of an instance template. Its metadata, which may hold secrets, is not. */
export interface InstanceTemplate {
  readonly machineType: string;
  readonly spot: boolean;
  readonly labels: Readonly<Record<string, string>>;
  readonly gpus: readonly Gpus[];
  /** Absent if the boot disk takes its image's size. */
  readonly bootDiskGiB: number | undefined;
  readonly bootDiskType: string;
  /** Absent for an image family, which does not say what a machine got. */
  readonly image: string | undefined;
  readonly externalAddresses: number;
  readonly nodeMetadata: NodeMetadata;
}

async function toInstanceTemplate({ properties }: TemplateJson): Promise<InstanceTemplate> {
  const { guestAccelerators = [], networkInterfaces = [], disks = [], metadata } = properties;
  const { diskSizeGb, diskType, sourceImage } = disks.find((it) => it.boot)?.initializeParams ?? {};
  const items = (metadata?.items ?? []).map(({ key, value }) => [key, value] as const);
  return {
    machineType: lastPart(properties.machineType),
    spot: isSpot(properties.scheduling),
    labels: properties.labels ?? {},
    gpus: guestAccelerators.map(({ acceleratorType, acceleratorCount }) => ({
      type: lastPart(acceleratorType),
      count: acceleratorCount,
    })),
    bootDiskGiB: diskSizeGb === undefined ? undefined : Number(diskSizeGb),
    bootDiskType: lastPart(diskType ?? 'pd-standard'),
    image: sourceImage && !sourceImage.includes('/family/') ? pathOf(sourceImage) : undefined,
    externalAddresses: networkInterfaces.filter((it) => it.accessConfigs?.length).length,
    nodeMetadata: await readNodeMetadata(Object.fromEntries(items)),
  };
}

export class InstanceTemplates {
  readonly #compute: Compute;
  readonly #known: Catalogue<InstanceTemplate>;
  /** Remembers which were slow, so that the next read does not wait again. */
  readonly #prompt: Catalogue<InstanceTemplate>;

  constructor(compute: Compute) {
    const options = { clock: compute.clock, maxEntries: MOST_TEMPLATES };
    this.#compute = compute;
    this.#known = new Catalogue({ ...options, ttlMs: TTL_MS });
    this.#prompt = new Catalogue({ ...options, ttlMs: 0 });
  }

  /** For a group's read. A write needs no template, and must not wait long for one. */
  getSoon(path: string, signal: AbortSignal): Promise<InstanceTemplate> {
    const limit = { clock: this.#compute.clock, ms: PATIENCE_MS, what: 'the call', signals: [] };
    return this.#prompt.get(path, () => withTimeout(limit, (it) => this.get(path, it)), { signal });
  }

  /** Global or regional, by its path. */
  get(path: string, signal: AbortSignal): Promise<InstanceTemplate> {
    const request = { operation: 'instanceTemplates.get', path };
    const load = async () => toInstanceTemplate(await this.#compute.send(request));
    return this.#known.get(path, load, { signal });
  }
}
