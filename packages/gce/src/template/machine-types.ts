import { Catalogue } from '@nodegroups/core/driver';
import type { Compute } from '../calls/compute.js';
import type { MachineTypeJson } from '../calls/shapes.js';
import { type Place, placePath } from '../links.js';
import type { Gpus } from './instance-templates.js';

const TTL_MS = 24 * 60 * 60_000;
const CUSTOM = /^(?:[a-z0-9]+-)?custom-(\d+|micro|small|medium)-(\d+)(?:-ext)?$/;
/** What the guest sees of E2's shared-core types. */
const SHARED_CORES = 2;
/** For replies, and custom names, that give no architecture. */
const ARM_FAMILY = /^(t2a|c4a|n4a|a4x)-/;

export interface MachineType {
  readonly name: string;
  readonly cores: number;
  readonly memoryMiB: number;
  readonly arch: 'amd64' | 'arm64';
  /** Those that come with the type. */
  readonly gpus: readonly Gpus[];
}

function toMachineType(json: MachineTypeJson): MachineType {
  const { name, architecture, accelerators = [] } = json;
  return {
    name,
    cores: json.guestCpus,
    memoryMiB: json.memoryMb,
    arch: architecture === 'ARM64' || ARM_FAMILY.test(name) ? 'arm64' : 'amd64',
    gpus: accelerators.map((it) => ({
      type: it.guestAcceleratorType,
      count: it.guestAcceleratorCount,
    })),
  };
}

export class MachineTypes {
  readonly #compute: Compute;
  readonly #known: Catalogue<MachineType>;

  constructor(compute: Compute) {
    this.#compute = compute;
    this.#known = new Catalogue({ clock: compute.clock, ttlMs: TTL_MS });
  }

  async get(zone: Place, name: string, signal: AbortSignal): Promise<MachineType> {
    const [, cpus, memory] = CUSTOM.exec(name) ?? [];
    // G2's custom types come with GPUs, which their names do not tell.
    if (cpus && !name.startsWith('g2-'))
      return toMachineType({
        name,
        guestCpus: Number(cpus) || SHARED_CORES,
        memoryMb: Number(memory),
      });
    const path = `${placePath(zone)}/machineTypes/${encodeURIComponent(name)}`;
    const load = async () =>
      toMachineType(await this.#compute.send({ operation: 'machineTypes.get', path }));
    return this.#known.get(path, load, { signal });
  }

  async namesIn(zones: readonly Place[], signal: AbortSignal): Promise<string[]> {
    const lists = zones.map((zone) =>
      this.#compute.list<{ name: string }>({
        operation: 'machineTypes.list',
        path: `${placePath(zone)}/machineTypes`,
        query: { fields: 'nextPageToken,items(name)' },
        signal,
      }),
    );
    return [...new Set((await Promise.all(lists)).flat().map(({ name }) => name))].sort();
  }
}
