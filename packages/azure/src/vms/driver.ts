import type {
  Accepted,
  DriverCall,
  GroupBinding,
  GroupCall,
  LaunchDriver,
  Machine,
  MachineData,
  PollResult,
} from '@nodegroups/core';
import { UserDataFilter } from '@nodegroups/core/driver';
import { hasRunOut } from '../arm/errors.js';
import { departedVms } from '../departed.js';
import { eachMachine, operateEach, pollEach } from '../each-machine.js';
import { getVm } from '../get-vm.js';
import { imageDrift, type LatestImage, latestImageOf } from '../image-drift.js';
import { countByZone } from '../machine.js';
import { powerAction } from '../power.js';
import { lastSegment } from '../provider-id.js';
import { AzureGroupDriver, type AzureSnapshot } from '../services.js';
import { traitsOf } from '../template/machine-model.js';
import { readAzureTags } from '../template/tags.js';
import { warningsOf } from '../warnings.js';
import type { Definition } from './definition.js';
import { failedLaunchOf } from './failed-launch.js';
import type { PlainVm } from './inventory.js';
import { type Fleet, hasChoice, launch } from './launch.js';
import { checkMachineData } from './new-vm.js';
import { groupOf } from './tags.js';
import { LONGEST_TRIAL_MS } from './trial.js';
import { actOnVm, type VmAction } from './vm-calls.js';
import { VmGroup } from './vm-group.js';

interface VmSnapshot extends AzureSnapshot {
  /** Failed launches that nobody has deleted. */
  readonly abandoned: readonly Machine[];
}

type Call = GroupCall<VmSnapshot>;

/** Time enough for a caller to learn the reason. */
const FAILED_VM_KEPT_MS = 5 * 60_000;
/** By then the launch that made a VM has left it, or its delete shows. */
const ON_TRIAL_MS = LONGEST_TRIAL_MS + 60_000;

export class VmGroupDriver extends AzureGroupDriver implements LaunchDriver<VmGroup, VmSnapshot> {
  readonly removesByName = true;
  readonly defaultUserData: string;
  readonly #fleet: Fleet;
  readonly #group: Definition;
  readonly #latestImage: LatestImage | undefined;
  readonly #userData: UserDataFilter;

  constructor(fleet: Fleet, group: Definition) {
    super(fleet.services, group.name);
    this.#fleet = fleet;
    this.#group = group;
    this.defaultUserData = Buffer.from(
      group.model.osProfile?.customData ?? '',
      'base64',
    ).toString();
    this.#userData = new UserDataFilter(fleet.services.clock, this.defaultUserData);
    this.#latestImage = latestImageOf(group.model.storageProfile?.imageReference);
  }

  handle(binding: GroupBinding<VmSnapshot>): VmGroup {
    return new VmGroup(binding);
  }

  async read({ signal }: DriverCall): Promise<VmSnapshot> {
    return this.snapshotOf(await this.#fleet.inventory.read(signal));
  }

  snapshotOf(all: readonly PlainVm[]): VmSnapshot {
    const group = this.#group;
    const now = this.services.clock.now();
    const key = this.id.toLowerCase();
    const vms = all.filter((vm) => vm.group === key);
    // A VM on trial may come to nothing, and its key is then still unused.
    const launched = vms.filter(({ hasRun }) => hasRun || !hasChoice(group));
    this.#fleet.usedKeys.note(launched.flatMap(({ writeId }) => writeId ?? []));

    const machines = vms.map((vm) => this.#toMachine(vm, now));
    this.#userData.forgetOld(machines);
    const abandoned = vms.filter(
      ({ hasRun, failedAt = Infinity }) => !hasRun && now >= failedAt + FAILED_VM_KEPT_MS,
    );
    const { location, tags = {} } = group.model;
    const { options, warnings } = readAzureTags(tags);
    return {
      machines,
      abandoned,
      unfinished: abandoned.length > 0,
      model: {
        ...traitsOf(group.model),
        sizes: group.vmSizes,
        spot: group.offers.every(({ market }) => market === 'spot'),
        zones: countByZone(group.zones, machines),
        location,
        tags,
      },
      tags,
      options,
      warnings: [...warningsOf(this.services, this.id), ...warnings],
    };
  }

  checkMachineData(data: MachineData): void {
    checkMachineData(this.#group, data);
  }

  launch(count: number, call: Call): Promise<Accepted> {
    return launch(this.#fleet, this.#group, this.#userData, count, call);
  }

  remove(machines: readonly Machine[], { signal }: DriverCall): Promise<Accepted> {
    return this.#actOnEach('delete', machines, signal);
  }

  async setPower(
    machines: readonly Machine[],
    on: boolean,
    { snapshot, signal }: Call,
  ): Promise<Accepted> {
    const action = powerAction(this.id, snapshot.model, on);
    const names = machines.map(({ id }) => lastSegment(id));
    const { token } = await this.#actOnEach(action, machines, signal).finally(() =>
      this.#fleet.inventory.doubt(names),
    );
    // With the names, so that whichever process sees it end looks at their power.
    return { token: token && `${token}|${names.join(' ')}` };
  }

  async poll(token: string, { signal }: DriverCall): Promise<PollResult> {
    const [links = '', names] = token.split('|');
    const result = await pollEach(this.services.arm, links, { groupId: this.id, signal });
    if (result.status !== 'running') this.#fleet.inventory.doubt(names?.split(' ') ?? []);
    if (result.status !== 'failed') return result;
    return { ...result, failure: this.#userData.filter(result.failure, links) };
  }

  /** Looks at each VM itself first: the name may have gone to a new one, or someone may have started it. */
  finish({ snapshot, signal }: Call): Promise<void> {
    const { services } = this;
    const request = { groupId: this.id, signal };
    return eachMachine(snapshot.abandoned, async ({ id, createdAt }) => {
      const name = lastSegment(id);
      const vm = await getVm(services, name, request, 'instanceView');
      const isSame =
        vm &&
        vm.timeCreated?.getTime() === createdAt &&
        groupOf(vm, this.#group.owner) === this.id.toLowerCase();
      if (isSame && failedLaunchOf(vm, services.config))
        await actOnVm(services, 'delete', name, request);
      else this.#fleet.inventory.doubt([name]);
    });
  }

  departed(providerIds: readonly string[], { signal }: DriverCall): Promise<string[]> {
    return departedVms(this.services, providerIds, { groupId: this.id, signal });
  }

  async drift(
    machines: readonly Machine[],
    { snapshot, signal }: Call,
  ): Promise<Map<string, boolean>> {
    const location = await this.services.catalogue.locationOf(snapshot.model, signal);
    return imageDrift(this.services, this.#latestImage, machines, {
      location,
      groupId: this.id,
      signal,
    });
  }

  async #actOnEach(
    action: VmAction,
    machines: readonly Machine[],
    signal: AbortSignal,
  ): Promise<Accepted> {
    const accepted = await operateEach(machines, ({ id }) =>
      actOnVm(this.services, action, lastSegment(id), { groupId: this.id, signal }),
    );
    this.#userData.noteOperation(
      accepted.token,
      machines.map(({ writeId }) => writeId),
    );
    return accepted;
  }

  #toMachine(vm: PlainVm, now: number): Machine {
    const { modelHash, vmSizes } = this.#group;
    const hasSize = vmSizes.some((size) => size.toLowerCase() === vm.machineType?.toLowerCase());
    const isBehind = vm.modelHash !== modelHash || !hasSize;
    // Its launch may be about to give the name to a good VM, which a delete of this one would then take.
    const isOnTrial =
      hasChoice(this.#group) &&
      vm.state === 'creating' &&
      hasRunOut(vm.failure?.code) &&
      now < (vm.createdAt ?? 0) + ON_TRIAL_MS;
    return {
      ...vm,
      failure: isOnTrial ? undefined : vm.failure && this.#userData.filter(vm.failure, vm.writeId),
      outdated: this.#latestImage ? isBehind || undefined : isBehind,
    };
  }
}
