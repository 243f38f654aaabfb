import {
  type Accepted,
  CloudError,
  type DriverCall,
  type ErrorCode,
  type GroupBinding,
  type GroupCall,
  type LaunchDriver,
  type Machine,
  type PollResult,
  type RemoveCall,
} from '@nodegroups/core';
import { quote, reviseError, toCloudError } from '@nodegroups/core/driver';
import { ignoreNotFound } from '../arm/errors.js';
import { departedVms } from '../departed.js';
import { operateEach, pollEach } from '../each-machine.js';
import { AzureGroupDriver, type Services } from '../services.js';
import { getVm } from '../get-vm.js';
import { warningsOf } from '../warnings.js';
import { AgentPool } from './agent-pool.js';
import { launchTemplate } from './arm-template.js';
import type { Deployments } from './deployments.js';
import { pickRange } from './launch-plan.js';
import type { Leftovers } from './leftovers.js';
import { type AgentPoolSnapshot, type AgentVm, type Inventory, toSnapshot } from './snapshot.js';

type Call = GroupCall<AgentPoolSnapshot>;

/** Indexes picked longer ago than this are picked again from a new read. */
const LONGEST_PLAN_MS = 15_000;
/** How long the index of a VM that has gone is avoided. */
const FREED_LATELY_MS = 15 * 60_000;
const PASSING = new Set<ErrorCode>(['throttled', 'conflict']);

/** What the agent pools of one resource group share. */
export interface Cluster {
  readonly deployments: Deployments;
  readonly leftovers: Leftovers;
  inventory(pools: readonly string[], signal: AbortSignal): Promise<Inventory>;
}

export class AgentPoolDriver
  extends AzureGroupDriver
  implements LaunchDriver<AgentPool, AgentPoolSnapshot>
{
  readonly removesByName = true;
  readonly #cluster: Cluster;
  /** When each index was last seen with a VM. */
  readonly #lastInUse = new Map<number, number>();
  #pruningFault: string | undefined;

  constructor(services: Services, cluster: Cluster, name: string) {
    super(services, name);
    this.#cluster = cluster;
  }

  handle(binding: GroupBinding<AgentPoolSnapshot>): AgentPool {
    return new AgentPool(binding);
  }

  async read({ signal }: DriverCall): Promise<AgentPoolSnapshot> {
    return this.snapshotOf(await this.#cluster.inventory([this.id], signal));
  }

  departed(providerIds: readonly string[], { signal }: DriverCall): Promise<string[]> {
    return departedVms(this.services, providerIds, { groupId: this.id, signal });
  }

  snapshotOf(inventory: Inventory): AgentPoolSnapshot {
    const snapshot = toSnapshot(this.id, inventory, this.services);
    const now = this.services.clock.now();
    for (const index of snapshot.indexes) this.#lastInUse.set(index, now);
    for (const [index, at] of this.#lastInUse)
      if (now > at + FREED_LATELY_MS) this.#lastInUse.delete(index);
    const warnings = [...warningsOf(this.services, this.id), ...(snapshot.warnings ?? [])];
    if (this.#pruningFault !== undefined) warnings.push(this.#pruningFault);
    return { ...snapshot, warnings };
  }

  async launch(count: number, call: Call): Promise<void> {
    const { snapshot, signal } = call;
    const unnumbered = snapshot.vms.find(({ index }) => index === undefined);
    if (unnumbered) {
      throw new CloudError(
        'unsupported',
        `cannot grow "${this.id}": the name ${quote(unnumbered.name)} has no index, so a launch might overwrite that VM`,
      );
    }
    const began = this.services.clock.now();
    const template = launchTemplate(this.id, await this.#cluster.deployments.template(signal));
    const indexes = { taken: snapshot.takenIndexes, freedLately: this.#lastInUse.keys() };
    const range = pickRange(this.id, indexes, count, template);
    await this.#prune(call);
    if (this.services.clock.now() > began + LONGEST_PLAN_MS) {
      throw new CloudError(
        'conflict',
        `the indexes of "${this.id}" may have changed while its launch was prepared`,
      );
    }
    // Another process may not know which indexes were freed lately, but must come to the same name.
    const nameIndex = Math.min(range.offset, Math.max(-1, ...snapshot.takenIndexes) + 1);
    await this.#cluster.deployments.start(this.id, { ...range, nameIndex }, template, signal);
  }

  async remove(
    machines: readonly Machine[],
    call: RemoveCall<AgentPoolSnapshot>,
  ): Promise<Accepted> {
    await this.#prune(call);
    return operateEach(machines, async (machine) => {
      const vm = call.snapshot.vms.find((candidate) => candidate.machine.id === machine.id);
      return vm && this.#deleteVm(vm, call.signal);
    });
  }

  poll(token: string, { signal }: DriverCall): Promise<PollResult> {
    return pollEach(this.services.arm, token, { groupId: this.id, signal });
  }

  async finish({ snapshot, signal }: Call): Promise<void> {
    const { leftovers } = this.#cluster;
    const faults: unknown[] = [];
    const note = (error: unknown): void => void faults.push(error);
    for (const mark of snapshot.staleMarks) await leftovers.unmark(mark, signal).catch(note);
    for (const vm of new Set(snapshot.orphans.map((orphan) => orphan.vm))) {
      if (await getVm(this.services, vm, { groupId: this.id, signal })) continue;
      for (const part of snapshot.orphans.filter((orphan) => orphan.vm === vm))
        await leftovers.delete(part, signal).catch(note);
    }
    if (faults.length > 0) throw toCloudError(faults[0]);
  }

  async #deleteVm({ name, parts }: AgentVm, signal: AbortSignal): Promise<Accepted | undefined> {
    const { arm, config } = this.services;
    const { leftovers } = this.#cluster;
    const compute = await arm.sdk.compute();
    // A tag that may or may not have been written removes no machine.
    const marks = await leftovers.mark(name, this.id, parts, signal).catch((error: unknown) => {
      throw reviseError(toCloudError(error), { effect: 'none' });
    });
    try {
      return await arm
        .submit(this.request('virtualMachines.delete', signal), (options) =>
          compute.virtualMachines.delete(config.resourceGroup, name, options),
        )
        .catch(ignoreNotFound);
    } catch (thrown) {
      const error = toCloudError(thrown, 'unknown');
      // After a passing refusal another process's delete may have got through, and needs the marks.
      // One that stays on a VM that does not go gets stale, and `finish` removes it.
      if (error.effect === 'none' && !PASSING.has(error.code))
        await Promise.allSettled(marks.map((mark) => leftovers.unmark(mark, signal)));
      throw error;
    }
  }

  async #prune({ snapshot, signal }: Call): Promise<void> {
    this.#pruningFault = await this.#cluster.deployments.prune(snapshot.launches, signal).then(
      () => undefined,
      (error: unknown) =>
        `old deployments could not be deleted, and Azure allows only 800: ${toCloudError(error).message}`,
    );
  }
}
