import { type ArmReply, type ArmRequest, page, Refusal } from '../arm.js';
import type { LaunchCheck, World } from '../world.js';
import { type FakeAzureSize, familyOf } from './sizes.js';

/** Limits that are not given keep their value, which at first is too high to matter. */
export interface FakeAzureQuota {
  readonly regionalVcpus?: number | undefined;
  /** Spot VMs count against this instead of the regional and family quotas. */
  readonly spotVcpus?: number | undefined;
  /** By family, such as `standardDSv5Family`. */
  readonly familyVcpus?: Readonly<Record<string, number>> | undefined;
  readonly virtualMachines?: number | undefined;
}

const AMPLE = 1_000_000;
const TITLES = new Map([
  ['cores', 'Total Regional vCPUs'],
  ['lowPriorityCores', 'Total Regional Low-priority vCPUs'],
  ['virtualMachines', 'Virtual Machines'],
]);

/** Compute's quotas. Usage is counted from the VMs that exist, deleting ones included. */
export class Quotas {
  readonly #world: World;
  readonly #sizes: ReadonlyMap<string, FakeAzureSize>;
  readonly #limits = new Map<string, number>();

  /** `sizes` is by lower-cased name. */
  constructor(world: World, sizes: ReadonlyMap<string, FakeAzureSize>) {
    this.#world = world;
    this.#sizes = sizes;
  }

  set({ regionalVcpus, spotVcpus, familyVcpus, virtualMachines }: FakeAzureQuota): void {
    const limits = {
      cores: regionalVcpus,
      lowPriorityCores: spotVcpus,
      virtualMachines,
      ...familyVcpus,
    };
    for (const [name, limit] of Object.entries(limits))
      if (limit !== undefined) this.#limits.set(name, limit);
  }

  readonly check: LaunchCheck = ({ size, count, spot }) => {
    if (this.#limits.size === 0 || count <= 0) return;
    const usage = this.#usage();
    for (const [name, each] of this.#demandOf(size, spot)) {
      const [limit, used, required] = [
        this.#limits.get(name) ?? AMPLE,
        usage.get(name) ?? 0,
        count * each,
      ];
      if (used + required <= limit) continue;
      const quota = name === 'cores' ? 'Total Regional Cores' : name;
      const figures = `Current Limit: ${limit}, Current Usage: ${used}, Additional Required: ${required}`;
      throw new Refusal(409, {
        code: 'OperationNotAllowed',
        message: `The request exceeds the approved ${quota} quota. ${figures}.`,
      });
    }
  };

  list(request: ArmRequest): ArmReply {
    const { location, pageSize } = this.#world.settings;
    if (request.param('location').toLowerCase() !== location) {
      const message = `The simulation has no location '${request.param('location')}'.`;
      throw new Refusal(400, { code: 'NoRegisteredProviderFound', message });
    }
    const usage = this.#usage();
    const names = new Set([
      ...TITLES.keys(),
      ...[...this.#sizes.values()].map(familyOf),
      ...this.#limits.keys(),
    ]);
    return page(request, pageSize, [...names], {
      keyOf: (name) => name,
      render: (name) => ({
        unit: 'Count',
        currentValue: usage.get(name) ?? 0,
        limit: this.#limits.get(name) ?? AMPLE,
        name: { value: name, localizedValue: TITLES.get(name) ?? `${name} vCPUs` },
      }),
    });
  }

  /** What one VM takes of each quota. */
  #demandOf(name: string, spot: boolean | undefined): [quota: string, amount: number][] {
    // For a size that is not listed, the number in its name is the best guess.
    const size = this.#sizes.get(name.toLowerCase()) ?? {
      name,
      vcpus: Number(/\d+/.exec(name)?.[0] ?? 1),
    };
    const vcpuQuotas = spot ? ['lowPriorityCores'] : ['cores', familyOf(size)];
    return [
      ...vcpuQuotas.map((quota): [string, number] => [quota, size.vcpus]),
      ['virtualMachines', 1],
    ];
  }

  #usage(): Map<string, number> {
    const usage = new Map<string, number>();
    for (const { size, spot } of this.#world.fleet.all())
      for (const [name, amount] of this.#demandOf(size, spot))
        usage.set(name, (usage.get(name) ?? 0) + amount);
    return usage;
  }
}
