import type { VirtualMachineScaleSet } from '@azure/arm-compute';
import {
  type Accepted,
  CloudError,
  type DriverCall,
  type Failure,
  type GroupBinding,
  type GroupCall,
  type Machine,
  type MachineDetails,
  type PeekCall,
  type PollResult,
  type RemoveCall,
  type ResizeDriver,
} from '@nodegroups/core';
import { staleIdsAsConflict } from '../arm/errors.js';
import { departedVms } from '../departed.js';
import { imageDrift } from '../image-drift.js';
import { needing } from '../permissions/denial.js';
import { powerAction } from '../power.js';
import { lastSegment } from '../provider-id.js';
import { markResource } from '../roll-mark.js';
import { AzureGroupDriver, type Services } from '../services.js';
import { CapacityWriter } from './capacity-writer.js';
import type { Discovery } from './discovery.js';
import { type EtagEvidence, EtagWitness } from './etag-witness.js';
import { assertAllListed } from './flexible-vms.js';
import { Protection } from './protection.js';
import type { ScaleSetRecord } from './record.js';
import { ScaleSet } from './scale-set.js';
import { SetReader } from './set-reader.js';
import type { ScaleSetSnapshot } from './snapshot.js';
import { mayDrift, upgradeUnderWay } from './upgrades.js';

type Call = GroupCall<ScaleSetSnapshot>;
type Contract = ResizeDriver<ScaleSet, ScaleSetSnapshot>;

/** How often a mark gives way to a running operation. The group's other writes wait meanwhile. */
const MARK_DEFERRALS = 3;
const MARK_PAUSE_MS = 5000;

/** What the sets of one provider share. */
export interface Siblings {
  readonly discovery: Discovery;
  readonly evidence: EtagEvidence;
}

export class ScaleSetDriver extends AzureGroupDriver implements Contract {
  readonly removesByName = true;
  // An ETag proves that the capacity is current, but not that the list of VMs is.
  readonly machinesMayTrail = true;
  declare readonly create?: Contract['create'];
  declare readonly destroy?: Contract['destroy'];
  readonly reader: SetReader;
  readonly #protection: Protection;
  readonly #witness: EtagWitness;
  readonly #writer: CapacityWriter;
  #markDeferrals = 0;

  /** `planned` is the model to send for a set that does not exist yet. */
  constructor(
    services: Services,
    { discovery, evidence }: Siblings,
    set: ScaleSetRecord,
    planned?: VirtualMachineScaleSet,
  ) {
    super(services, set.name);
    const protection = (this.#protection = new Protection(services, set.name));
    const witness = (this.#witness = new EtagWitness(services, evidence));
    const writer = (this.#writer = new CapacityWriter(services));
    this.reader = new SetReader(services, set, { discovery, protection, witness, writer });
    if (planned) this.create = (call) => this.#create(planned, call);
    if (discovery.isOurs(set.model.tags)) this.destroy = (call) => this.#destroy(call);
  }

  handle(binding: GroupBinding<ScaleSetSnapshot>): ScaleSet {
    return new ScaleSet(binding);
  }

  read({ signal }: DriverCall): Promise<ScaleSetSnapshot> {
    return this.reader.read(signal);
  }

  peek(call: PeekCall<ScaleSetSnapshot>): Promise<ScaleSetSnapshot | undefined> {
    return this.reader.peek(call);
  }

  async departed(providerIds: readonly string[], { snapshot, signal }: Call): Promise<string[]> {
    if (!snapshot.set.flexible) return [];
    return departedVms(this.services, providerIds, { groupId: this.id, signal });
  }

  async resize(size: number, call: Call): Promise<Accepted> {
    const { snapshot, signal } = call;
    if (size < (snapshot.targetSize ?? 0) && snapshot.set.flexible)
      await assertAllListed(this.services, this.id, snapshot.machines, signal);
    return this.#setCapacity(size, call);
  }

  async shrink(size: number, call: Call): Promise<Accepted> {
    const { snapshot, signal } = call;
    // Core stops at the protected machines that it knows of. After a conflict it reads again, and knows these.
    if (
      snapshot.set.flexible &&
      (await this.#protection.among(snapshot.machines, signal)).length > size
    )
      throw new CloudError('conflict', `"${this.id}" has more than ${size} protected VMs`);
    return this.#setCapacity(size, call);
  }

  protect(machines: readonly Machine[], on: boolean, { snapshot, signal }: Call): Promise<void> {
    this.#witness.noteWrite(snapshot.set);
    return this.#protection.set(machines, on, snapshot.model.location ?? '', signal);
  }

  async protectedAmong(
    machines: readonly Machine[],
    { snapshot, signal }: Call,
  ): Promise<string[]> {
    if (snapshot.set.flexible) return this.#protection.among(machines, signal);
    return machines.filter((it) => it.protected).map(({ id }) => id);
  }

  override describe(machines: readonly Machine[], call: Call): Promise<MachineDetails[]> {
    if (call.snapshot.set.flexible) return super.describe(machines, call);
    return this.services.details.ofUniformSet(this.id, machines, call.signal);
  }

  async drift(
    machines: readonly Machine[],
    { snapshot, signal }: Call,
  ): Promise<Map<string, boolean>> {
    const { set, model } = snapshot;
    if (!mayDrift(set)) return new Map();
    const location = await this.services.catalogue.locationOf(model, signal);
    return imageDrift(this.services, set.latestImage, machines, {
      location,
      groupId: this.id,
      signal,
    });
  }

  whyNotRoll({ snapshot, signal }: Call): Promise<Failure | undefined> {
    return upgradeUnderWay(this.services, snapshot.set, signal);
  }

  async markGroup(to: string | undefined, { snapshot, signal }: Call): Promise<void> {
    const { set, busy } = snapshot;
    // Any write to a set may preempt its operation.
    if (busy && this.#markDeferrals++ < MARK_DEFERRALS)
      throw new CloudError('conflict', `"${this.id}" is busy`, { retryAfterMs: MARK_PAUSE_MS });
    this.#markDeferrals = 0;
    this.#witness.noteWrite(set);
    const request = { groupId: this.id, signal };
    await markResource(
      this.services,
      encodeURI(set.resourceId),
      { from: set.rollMark, to },
      request,
    );
  }

  async setPower(
    machines: readonly Machine[],
    on: boolean,
    { snapshot, signal }: Call,
  ): Promise<Accepted> {
    const { arm, config } = this.services;
    const { virtualMachineScaleSets: sets } = await arm.sdk.compute();
    const action = powerAction(this.id, snapshot.model, on);
    const vmInstanceIDs = { instanceIds: this.#instanceIdsOf(machines) };
    this.#witness.noteWrite(snapshot.set);
    return arm
      .submit(this.request(`virtualMachineScaleSets.${action}`, signal), (options) =>
        sets[action](config.resourceGroup, this.id, { ...options, vmInstanceIDs }),
      )
      .catch(staleIdsAsConflict)
      .catch(needing(`Microsoft.Compute/virtualMachineScaleSets/${action}/action`))
      .finally(() => this.reader.notePowerChange());
  }

  async remove(
    machines: readonly Machine[],
    { snapshot, signal }: RemoveCall<ScaleSetSnapshot>,
  ): Promise<Accepted> {
    const { arm, config } = this.services;
    const compute = await arm.sdk.compute();
    const instanceIds = this.#instanceIdsOf(machines);
    const send = (forceDeletion: boolean): Promise<Accepted> =>
      arm.submit(this.request('virtualMachineScaleSets.deleteInstances', signal), (options) =>
        compute.virtualMachineScaleSets.deleteInstances(
          config.resourceGroup,
          this.id,
          { instanceIds },
          { ...options, ...(forceDeletion && { forceDeletion }) },
        ),
      );

    this.#witness.noteWrite(snapshot.set, machines.length);
    const force = config.enableForceDelete && snapshot.set.mayForceDelete;
    return send(force)
      .catch((error: CloudError) => {
        if (force && error.code === 'conflict' && error.cloudCode === 'OperationNotAllowed')
          return send(false);
        throw error;
      })
      .catch(staleIdsAsConflict);
  }

  poll(link: string, { signal }: DriverCall): Promise<PollResult> {
    return this.services.arm.poll(link, { groupId: this.id, signal });
  }

  /** To Azure, `*` means every VM, and so may an empty list. */
  #instanceIdsOf(machines: readonly Machine[]): string[] {
    const ids = machines.map(({ id }) => lastSegment(id));
    if (ids.length > 0 && ids.every((id) => /^[\w.-]+$/.test(id))) return ids;
    throw new CloudError(
      'unknown',
      `Azure listed a VM of "${this.id}" under an id that is not safe to name it by`,
    );
  }

  #setCapacity(capacity: number, call: Call): Promise<Accepted> {
    this.#witness.noteWrite(call.snapshot.set);
    return this.#writer.write(capacity, call);
  }

  async #create(model: VirtualMachineScaleSet, { signal }: Call): Promise<void> {
    const { arm, config } = this.services;
    const compute = await arm.sdk.compute();
    await arm.submit(this.request('virtualMachineScaleSets.createOrUpdate', signal), (options) =>
      compute.virtualMachineScaleSets.createOrUpdate(config.resourceGroup, this.id, model, {
        ...options,
        ifNoneMatch: '*',
      }),
    );
  }

  async #destroy({ signal }: Call): Promise<void> {
    const { arm, config } = this.services;
    const compute = await arm.sdk.compute();
    await arm.submit(this.request('virtualMachineScaleSets.delete', signal), (options) =>
      compute.virtualMachineScaleSets.delete(config.resourceGroup, this.id, options),
    );
  }
}
