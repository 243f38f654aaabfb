import type { FakeRemoval } from '../simulation/removal.js';
import { type ArmFault, invalidParameter, notFound } from './arm.js';
import type { NewVm } from './fleet.js';
import { type Ending, endingOf } from './operations.js';
import type { GroupKind } from './group-kind.js';
import { IMAGE } from './images.js';
import { Table } from './table.js';
import { DEFAULT_SIZE, lastSegment, type Vm } from './vm.js';
import type { World } from './world.js';

/** For `addScaleSet`. It is Uniform, Linux and empty unless told otherwise. */
export interface FakeScaleSet {
  readonly name: string;
  /** Defaults to `Standard_D4s_v5`, or to `Mix` with `vmSizes`. */
  readonly sku?: string | undefined;
  /** That many VMs run from the start. */
  readonly capacity?: number | undefined;
  readonly tags?: Readonly<Record<string, string>> | undefined;
  readonly zones?: readonly string[] | undefined;
  readonly flexible?: boolean | undefined;
  /** An instance mix. */
  readonly vmSizes?: readonly string[] | undefined;
  readonly spot?: boolean | undefined;
  readonly windows?: boolean | undefined;
  /** Its model asks for the image's `latest` version, instead of naming one. */
  readonly latestImage?: boolean | undefined;
  readonly osDisk?:
    | {
        readonly sizeGb?: number | undefined;
        readonly ephemeral?: boolean | undefined;
        readonly storageAccountType?: string | undefined;
      }
    | undefined;
  /** More of the resource's `properties`, as ARM spells them: `hostGroup`, `overprovision`, `singlePlacementGroup`… */
  readonly properties?: Readonly<Record<string, unknown>> | undefined;
}

export interface ScaleSetRecord extends FakeScaleSet {
  readonly sku: string;
  readonly capacity: number;
  readonly version: number;
  readonly provisioningState: 'Succeeded' | 'Updating' | 'Failed' | 'Deleting';
  readonly openOperations: number;
  /** How many VMs beyond its capacity an overprovisioning set is starting. */
  readonly spares: number;
  readonly error?: ArmFault | undefined;
  readonly imageVersion: string;
  /** When its VM profile last changed. */
  readonly profileAt: number;
}

const SPARE_SHARE = 0.2;
/** Older than the VMs that a test sets up. */
const PROFILE_AGE_MS = 48 * 60 * 60_000;

/** Such as `4/3/2025 7:34:39 PM +00:00`. */
function stampOf(at: number): string {
  const date = new Date(at);
  const day = [date.getUTCMonth() + 1, date.getUTCDate(), date.getUTCFullYear()].join('/');
  const hours = date.getUTCHours();
  return `${day} ${hours % 12 || 12}${date.toISOString().slice(13, 19)} ${hours < 12 ? 'AM' : 'PM'} +00:00`;
}

/** The scale-set service. A capacity below the live VMs removes the oldest, as the worst policy does. */
export class ScaleSets implements GroupKind {
  readonly records: Table<ScaleSetRecord>;
  readonly #world: World;
  readonly #nextIndexes = new Map<string, number>();

  constructor(world: World) {
    this.#world = world;
    this.records = new Table(world.timeline);
  }

  idOf(name: string): string {
    return `${this.#world.computePath}/virtualMachineScaleSets/${name}`;
  }

  has(name: string): boolean {
    return this.records.get(name) !== undefined;
  }

  /** As a request finds it, or is refused. */
  find(name: string, lagMs = 0): ScaleSetRecord {
    const set = this.records.get(name, lagMs);
    if (!set) throw notFound(name);
    return set;
  }

  /** As a write finds it, or is refused. */
  findVm(set: ScaleSetRecord, instanceId: unknown): Vm {
    const vm = this.#world.fleet.of(set.name).find(({ path }) => lastSegment(path) === instanceId);
    if (vm) return vm;
    throw invalidParameter(
      'instanceIds',
      `The provided instanceId ${String(instanceId)} is not an active Virtual Machine Scale Set VM instanceId.`,
    );
  }

  capacity(name: string): number {
    return this.records.get(name)?.capacity ?? 0;
  }

  seed(spec: FakeScaleSet): void {
    const set = this.#newRecord(spec);
    this.records.seed(set.name, set);
    for (let count = 0; count < set.capacity; count++) this.#world.fleet.seed(this.#newVm(set));
  }

  /** Returns the operation's id, as do the other writes. */
  create(spec: FakeScaleSet): string {
    this.records.set(spec.name, this.#newRecord({ ...spec, capacity: 0 }));
    return this.resize(spec.name, spec.capacity ?? 0, 'scale-in');
  }

  change(name: string, changes: Partial<ScaleSetRecord>): void {
    this.records.update(name, { ...changes, version: (this.records.get(name)?.version ?? 0) + 1 });
  }

  retag(name: string, tags: Readonly<Record<string, string>>): void {
    this.change(name, { tags });
    if (this.#world.settings.tagsOutdateVms) this.#outdate(name);
  }

  updateImage(name: string): void {
    const { images, timeline } = this.#world;
    const { latestImage, profileAt } = this.find(name);
    const imageVersion = images.publish();
    if (latestImage) return;
    // A stamp has whole seconds, and two changes of a model are further apart.
    this.change(name, { imageVersion, profileAt: Math.max(timeline.now(), profileAt + 1000) });
    this.#outdate(name);
  }

  switchVms(name: string, vms: readonly Vm[], on: boolean): string {
    const end = this.#world.fleet.beginSwitch(name, vms, on);
    return this.#operate(name, () => endingOf(end()));
  }

  resize(name: string, capacity: number, cause: FakeRemoval['cause'] = 'outside'): string {
    const { fleet } = this.#world;
    const filled = this.#filled(name);
    const victims = fleet
      .live(name)
      .filter((vm) => !vm.protected)
      .slice(0, Math.max(0, filled - capacity));
    const endRemoval = fleet.beginRemoval(victims, cause);
    const reached = Math.max(capacity, filled - victims.length);
    // A write that changes nothing leaves the ETag alone.
    if (reached !== this.capacity(name)) this.change(name, { capacity: reached });
    const endLaunch = this.#launchMissing(name);
    return this.#operate(name, () => {
      endRemoval();
      return endingOf(endLaunch());
    });
  }

  deleteVms(name: string, vms: readonly Vm[]): string {
    const { fleet, operations } = this.#world;
    const live = vms.filter(({ provisioningState }) => provisioningState !== 'Deleting');
    const endRemoval = fleet.beginRemoval(live, 'named');
    const fate = operations.deleteFates.shift();
    const from = this.capacity(name);
    this.#lowerBy(name, live.length);
    fleet.resizes.push({ group: name, from, to: this.capacity(name) });
    const end = (): Ending => {
      if (fate) this.change(name, { capacity: this.capacity(name) + live.length });
      return endRemoval(fate);
    };
    return this.#operate(name, fate === 'never' ? undefined : end);
  }

  delete(name: string): string {
    const { fleet, operations } = this.#world;
    const endRemoval = fleet.beginRemoval(fleet.live(name), 'scale-in');
    this.change(name, { provisioningState: 'Deleting' });
    return operations.start(() => {
      this.records.set(name, undefined);
      return endRemoval();
    });
  }

  evict(vm: Vm): void {
    this.#world.fleet.beginRemoval([vm], 'eviction')();
    this.#lowerBy(vm.group, 1);
  }

  remove(name: string): void {
    this.#world.fleet.beginRemoval(this.#world.fleet.live(name), 'outside')();
    this.records.set(name, undefined);
  }

  #outdate(name: string): void {
    const { fleet } = this.#world;
    for (const vm of fleet.of(name)) fleet.update(vm, { outdated: true });
  }

  #lowerBy(name: string, count: number): void {
    const capacity = Math.max(0, this.capacity(name) - count);
    if (this.#world.settings.removalsKeepEtag) this.records.update(name, { capacity });
    else this.change(name, { capacity });
  }

  /** The live VMs, less the spares. */
  #filled(name: string): number {
    return this.#world.fleet.live(name).length - (this.records.get(name)?.spares ?? 0);
  }

  /** Any update makes Azure try again for every missing VM, not only the new ones. */
  #launchMissing(name: string): () => ArmFault | undefined {
    const { fleet } = this.#world;
    let spares = 0;
    const launch = fleet.launch(name, () => {
      const set = this.records.get(name);
      const missing = this.capacity(name) - this.#filled(name);
      if (!set || missing <= 0) return [];
      if (set.properties?.['overprovision'] && !fleet.stockOuts.has(name.toLowerCase())) {
        spares = Math.ceil(missing * SPARE_SHARE);
        this.records.update(name, { spares: set.spares + spares });
      }
      return Array.from({ length: missing + spares }, () => () => this.#newVm(set));
    });
    return () => {
      if (spares > 0) {
        this.records.update(name, { spares: (this.records.get(name)?.spares ?? spares) - spares });
        // Azure keeps the fastest, so nothing may count on the spares being the last.
        const surplus = Math.max(0, this.#filled(name) - this.capacity(name));
        fleet.beginRemoval(launch.starting().slice(0, surplus), 'outside')();
      }
      return launch.finish();
    };
  }

  /** The set is `Updating` until its last operation ends, and then shows how that one ended. */
  #operate(name: string, end: (() => Ending) | undefined): string {
    const open = (): number => this.records.get(name)?.openOperations ?? 0;
    this.records.update(name, {
      provisioningState: 'Updating',
      openOperations: open() + 1,
      error: undefined,
    });
    const finish = (ending: Ending): Ending => {
      const error = ending.status === 'Failed' ? ending.error : undefined;
      const isLast = open() === 1 && this.records.get(name)?.provisioningState !== 'Deleting';
      this.records.update(name, {
        openOperations: Math.max(0, open() - 1),
        ...(isLast && { provisioningState: error ? 'Failed' : 'Succeeded', error }),
      });
      return ending;
    };
    return this.#world.operations.start(end && (() => finish(end())));
  }

  #newRecord(spec: FakeScaleSet): ScaleSetRecord {
    const sku = spec.sku ?? (spec.vmSizes ? 'Mix' : DEFAULT_SIZE);
    return {
      ...spec,
      sku,
      capacity: spec.capacity ?? 0,
      version: 1,
      spares: 0,
      provisioningState: 'Succeeded',
      openOperations: 0,
      imageVersion: spec.latestImage ? 'latest' : this.#world.images.newest,
      profileAt: this.#world.timeline.now() - PROFILE_AGE_MS,
    };
  }

  #newVm({
    name: group,
    sku,
    vmSizes,
    zones,
    flexible,
    spot,
    windows,
    tags,
    osDisk,
    imageVersion,
    profileAt,
  }: ScaleSetRecord): NewVm {
    const count = this.#nextIndexes.get(group) ?? 0;
    this.#nextIndexes.set(group, count + 1);
    // Instance ids have gaps, so nothing may count on their running on.
    const index = count + Math.floor(count / 3);
    const name = flexible ? `${group}_${index.toString(16).padStart(8, '0')}` : `${group}_${index}`;
    const common = {
      group,
      name,
      hostname:
        group.slice(0, windows ? 9 : 58) + index.toString(36).toUpperCase().padStart(6, '0'),
      size: vmSizes?.[count % vmSizes.length] ?? sku,
      zone: zones?.[count % zones.length],
      spot,
      windows,
      tags: flexible ? { ...tags, VirtualMachineProfileTimeCreated: stampOf(profileAt) } : tags,
      image: this.#world.images.resolve({ ...IMAGE, version: imageVersion }),
      osDisk: osDisk?.ephemeral ? { diffDiskSettings: { option: 'Local' } } : undefined,
    };
    if (flexible)
      return { ...common, path: `virtualMachines/${name}`, scaleSetId: this.idOf(group) };
    return { ...common, path: `virtualMachineScaleSets/${group}/virtualMachines/${index}` };
  }
}
