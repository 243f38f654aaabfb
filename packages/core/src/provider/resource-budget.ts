import type { SkippedGroup } from '../api/provider.js';
import { CloudError, reviseError, toCloudError } from '../errors.js';
import { claimedSize } from '../model/view.js';
import { parseQuantity } from '../parse/quantity.js';
import type { LimitedResource, ResourceLimiter } from '../resource-limiter.js';
import type { GroupRunner } from '../runtime/runner.js';
import { GPU_RESOURCES } from '../template/gpus.js';
import type { MachineTemplate } from '../template/machine-template.js';
import type { NodeIndex } from './node-index.js';

type Amounts = Readonly<Record<LimitedResource, number>>;

function amountsOf({
  cores,
  memoryBytes,
  devices = {},
  resourceOverrides = {},
}: MachineTemplate): Amounts {
  const amount = (name: string, otherwise = 0): number => {
    const override = resourceOverrides[name];
    return override === undefined ? otherwise : parseQuantity(override);
  };
  const gpus = GPU_RESOURCES.reduce((sum, name) => sum + amount(name, devices[name]), 0);
  return { cores: amount('cpu', cores), memory: amount('memory', memoryBytes), gpus };
}

/** By machine type. One that cannot be looked up counts as the group's template. */
async function amountsOfTypes(
  group: GroupRunner,
  signal: AbortSignal,
): Promise<Map<string | undefined, Amounts | undefined>> {
  const { driver, model, snapshot } = group;
  const types = driver.templateOfType ? model.nodes.flatMap((it) => it.machineType ?? []) : [];
  const load = async (type: string) => {
    const amounts = group
      .call('template', signal, async (it) => driver.templateOfType?.(type, { ...it, snapshot }))
      .then((template) => template && amountsOf(template));
    return [type, await amounts.catch(() => undefined)] as const;
  };
  return new Map(await Promise.all(Array.from(new Set(types), load)));
}

/** Holds increases to the resource limits, which span all groups. */
export class ResourceBudget {
  /** Groups that should count, but whose size was never read. */
  uncounted: readonly SkippedGroup[] = [];
  readonly #limiter: ResourceLimiter;
  readonly #index: NodeIndex;

  constructor(limiter: ResourceLimiter, index: NodeIndex) {
    this.#limiter = limiter;
    this.#index = index;
  }

  /**
   * Loads the machine sizes, and gives a check that throws if `growing` at a size would pass a limit.
   * The check is synchronous, so that no other group's increase can come between it and the sending.
   */
  async prepare(growing: GroupRunner, signal: AbortSignal): Promise<(size: number) => void> {
    const limited = this.#limiter
      .getResources()
      .filter((resource) => this.#limiter.getMax(resource) < Infinity);
    if (limited.length === 0) return () => {};

    const sizes = new Map<GroupRunner, Amounts | CloudError>();
    const ofTypes = new Map<GroupRunner, Awaited<ReturnType<typeof amountsOfTypes>>>();
    await Promise.all(
      this.#index.groups().map(async (group) => {
        sizes.set(group, await group.template(signal).then(amountsOf).catch(toCloudError));
        ofTypes.set(group, await amountsOfTypes(group, signal));
      }),
    );

    const each = (group: GroupRunner, resource: LimitedResource): number => {
      const size = sizes.get(group) ?? new CloudError('conflict', 'it has only just been added');
      if (size instanceof CloudError) throw uncountable({ id: group.id, reason: size });
      return size[resource];
    };

    // An older machine, or one of a mix, may be larger than the template.
    const totalOf = (group: GroupRunner, resource: LimitedResource, machines: number): number => {
      const usual = each(group, resource);
      return group.model.nodes.reduce((total, { countsTowardTarget, machineType }) => {
        const own = (countsTowardTarget && ofTypes.get(group)?.get(machineType)?.[resource]) || 0;
        return total + Math.max(0, own - usual);
      }, machines * usual);
    };

    return (size) => {
      for (const resource of limited) {
        if (each(growing, resource) === 0) continue;
        if (this.uncounted[0]) throw uncountable(this.uncounted[0]);
        let total = 0;
        for (const group of this.#index.groups()) {
          const machines = group === growing ? size : claimedSize(group.model);
          if (machines > 0) total += totalOf(group, resource, machines);
        }
        const max = this.#limiter.getMax(resource);
        if (total > max) {
          throw new CloudError(
            'out-of-bounds',
            `cannot grow "${growing.id}" to ${size}: ${resource} over all groups would be ${total}, and the limit is ${max}`,
          );
        }
      }
    };
  }
}

function uncountable({ id, reason }: SkippedGroup): CloudError {
  return reviseError(reason, {
    message: `cannot check the resource limits without "${id}": ${reason.message}`,
  });
}
