import {
  type Accepted,
  CloudError,
  type DriverCall,
  type Failure,
  type GroupBinding,
  type GroupCall,
  type Machine,
  type PollResult,
  type RemoveCall,
  type ResizeDriver,
} from '@nodegroups/core';
import type { HttpRequest } from '../arm/exchange.js';
import { staleIdsAsConflict } from '../arm/errors.js';
import { departedVms } from '../departed.js';
import { hiddenVmError, unlistedMembers } from '../hidden-vms.js';
import { countByZone, isChanging, liveCount } from '../machine.js';
import { listPoolVms, type PoolVm } from '../pool-vms.js';
import { lastSegment } from '../provider-id.js';
import { AzureGroupDriver, type AzureSnapshot, type Services } from '../services.js';
import { readAzureTags } from '../template/tags.js';
import { vmsPoolWarnings } from '../warnings.js';
import {
  type AksPool,
  getAksPool,
  listMemberNames,
  modelOf,
  poolUrl,
  profileOf,
  upgradeOf,
  withCount,
} from './aks-pool.js';
import { VmsPool } from './vms-pool.js';

interface VmsPoolSnapshot extends AzureSnapshot {
  readonly pool: AksPool;
  readonly poolName: string;
  readonly vmSize: string;
  /** Of every size. */
  readonly poolVms: readonly PoolVm[];
}

const AT_REST = new Set(['Succeeded', 'Failed', 'Canceled']);

const machinesOfSize = (vms: readonly PoolVm[], size: string): Machine[] =>
  vms.filter((vm) => vm.size === size.toLowerCase()).map(({ machine }) => machine);

export class VmsPoolDriver
  extends AzureGroupDriver
  implements ResizeDriver<VmsPool, VmsPoolSnapshot>
{
  readonly removesByName = true;
  readonly machinesMayTrail = true;
  /** By its latest snapshot. */
  isChanging = false;
  readonly #poolName: string;
  readonly #size: string;

  constructor(services: Services, poolName: string, size: string) {
    super(services, `${poolName}/${size}`);
    this.#poolName = poolName;
    this.#size = size;
  }

  handle(binding: GroupBinding<VmsPoolSnapshot>): VmsPool {
    return new VmsPool(binding);
  }

  async read({ signal }: DriverCall): Promise<VmsPoolSnapshot> {
    const wants = (pool: string): boolean => pool === this.#poolName.toLowerCase();
    const [pool, vms] = await Promise.all([
      getAksPool(this.services, this.#poolName, signal),
      listPoolVms(this.services, { signal, wants }, () => ({})),
    ]);
    return this.snapshotOf(pool, vms);
  }

  departed(providerIds: readonly string[], { signal }: DriverCall): Promise<string[]> {
    return departedVms(this.services, providerIds, { groupId: this.id, signal });
  }

  snapshotOf(pool: AksPool, vms: readonly PoolVm[]): VmsPoolSnapshot {
    const poolName = this.#poolName;
    const { size: vmSize, count } = profileOf(pool, this.#size) ?? {};
    if (vmSize === undefined)
      throw new CloudError(
        'not-found',
        `pool "${poolName}" has no manual scale profile for ${this.#size}`,
      );
    const { eTag, provisioningState = '', availabilityZones } = pool.properties ?? {};
    const poolVms = vms.filter((vm) => vm.pool === poolName.toLowerCase());
    const machines = machinesOfSize(poolVms, vmSize);
    const model = {
      ...modelOf(pool, poolName, vmSize),
      zones: countByZone(availabilityZones ?? [], machines),
    };
    const { options, warnings } = readAzureTags(model.tags);
    const snapshot = {
      pool,
      poolName,
      vmSize,
      poolVms,
      machines,
      targetSize: count,
      busy: !AT_REST.has(provisioningState),
      version: eTag,
      revision: `${eTag} ${count} ${provisioningState}`,
      model,
      tags: model.tags,
      options,
      warnings: [...vmsPoolWarnings(this.services, this.id, eTag), ...warnings],
    };
    this.isChanging = isChanging(snapshot);
    return snapshot;
  }

  async resize(size: number, { snapshot, signal }: GroupCall<VmsPoolSnapshot>): Promise<Accepted> {
    if (size < (snapshot.targetSize ?? 0)) {
      const [hidden] = unlistedMembers(
        await listMemberNames(this.services, this.#poolName, signal),
        snapshot.poolVms.map(({ machine }) => machine),
      );
      if (hidden !== undefined) throw hiddenVmError(this.id, hidden);
    }
    this.#assertSparesOtherSizes(snapshot);
    return this.#write('agentPools.createOrUpdate', signal, {
      method: 'PUT',
      url: poolUrl(this.services, this.#poolName),
      headers: snapshot.version === undefined ? {} : { 'if-match': snapshot.version },
      body: withCount(snapshot.pool, this.#size, size),
    });
  }

  remove(machines: readonly Machine[], { signal }: RemoveCall<VmsPoolSnapshot>): Promise<Accepted> {
    return this.#write('agentPools.deleteMachines', signal, {
      method: 'POST',
      url: poolUrl(this.services, this.#poolName, '/deleteMachines'),
      body: { machineNames: machines.map(({ id }) => lastSegment(id)) },
    }).catch(staleIdsAsConflict);
  }

  whyNotRoll({ snapshot }: GroupCall<VmsPoolSnapshot>): Promise<Failure | undefined> {
    const unfilled = (snapshot.targetSize ?? 0) - liveCount(snapshot.machines);
    // If AKS keeps the count after a delete, each step's resize would fill the last step's gap.
    const isAtRest = snapshot.pool.properties?.provisioningState === 'Succeeded';
    const message = `its count is ${unfilled} above its VMs, and nothing is launching: delete those placeholders first`;
    const gap = isAtRest && unfilled > 0 ? ({ code: 'conflict', message } as const) : undefined;
    return Promise.resolve(upgradeOf(snapshot.pool) ?? gap);
  }

  poll(link: string, { signal }: DriverCall): Promise<PollResult> {
    return this.services.arm.poll(link, { groupId: this.id, signal });
  }

  /** A resize carries the counts of the pool's other sizes too, and one too low would remove their VMs. */
  #assertSparesOtherSizes({ pool, poolVms, version }: VmsPoolSnapshot): void {
    const own = profileOf(pool, this.#size);
    for (const other of pool.properties?.virtualMachinesProfile?.scale?.manual ?? []) {
      if (other === own) continue;
      if (version === undefined) {
        throw new CloudError(
          'unsupported',
          `cannot resize "${this.id}" safely: its pool has several sizes, and Azure gave no ETag`,
        );
      }
      const { size = '', count = 0 } = other;
      const live = liveCount(machinesOfSize(poolVms, size));
      if (count < live) {
        throw new CloudError(
          'conflict',
          `cannot resize "${this.id}" safely: its pool has ${live} VMs of ${size}, and a count of ${count} for them`,
        );
      }
    }
  }

  async #write(operation: string, signal: AbortSignal, request: HttpRequest): Promise<Accepted> {
    const { arm } = this.services;
    const { response } = await arm.send(
      { ...this.request(operation, signal), kind: 'write' },
      request,
    );
    return arm.acceptanceOf(response);
  }
}
