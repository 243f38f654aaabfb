import { ActivityLog } from './activity-log.js';
import { type ArmReply, type ArmRequest, bodyOf, Refusal } from './arm.js';
import type { NewVm } from './fleet.js';
import type { GroupKind } from './group-kind.js';
import { endingOf } from './operations.js';
import { groupOf, parseVm, type VmJson } from './plain-vm-json.js';
import type { Parts } from './pools/parts.js';
import { DEFAULT_SIZE, type Vm } from './vm.js';
import { renderVm } from './vm-json.js';
import type { World } from './world.js';

/** For `addVm`: a running VM in no set or pool. */
export interface FakeVm {
  readonly name: string;
  /** Defaults to `Standard_D4s_v5`. */
  readonly size?: string | undefined;
  readonly tags?: Readonly<Record<string, string>> | undefined;
}

/** What no later `PUT` can change. */
const FIXED = ['zone', 'spot', 'hostname', 'userData'] as const;

/** VMs that one `PUT` each makes. A group of them exists from its first VM on. */
export class PlainVms implements GroupKind {
  readonly #world: World;
  readonly #parts: Parts;
  readonly #log: ActivityLog;
  /** Each group's latest VM, which another writer would copy. */
  readonly #samples = new Map<string, NewVm>();
  #copies = 0;

  constructor(world: World, parts: Parts) {
    this.#world = world;
    this.#parts = parts;
    this.#log = new ActivityLog(world);
    world.fleet.onGone = ({ goesWith = [] }) => {
      for (const id of goesWith) parts.records.set(id, undefined);
    };
    world.router.add({
      operation: 'virtualMachines.createOrUpdate',
      pattern: `PUT ${world.computePath}/virtualMachines/{name}`,
      handle: (request) => this.#put(request),
    });
  }

  has(group: string): boolean {
    return this.#samples.has(group);
  }

  capacity(group: string): number {
    return this.#world.fleet.live(group).length;
  }

  seed({ name, size = DEFAULT_SIZE, tags }: FakeVm): NewVm {
    const vm = { group: groupOf(tags), name, path: `virtualMachines/${name}`, size, tags };
    this.#samples.set(vm.group, vm);
    this.#world.fleet.seed(vm);
    return vm;
  }

  resize(group: string, capacity: number): void {
    const { fleet } = this.#world;
    const live = fleet.live(group);
    fleet.beginRemoval(live.slice(0, Math.max(0, live.length - capacity)), 'outside')();
    const { size, tags: { 'nodegroups-owner': owner = '' } = {} } = this.#samples.get(group) ?? {};
    const tags = { 'nodegroups-owner': owner, 'nodegroups-group': group };
    for (let count = live.length; count < capacity; count++)
      this.seed({ name: `${group}-${++this.#copies}`, size, tags });
  }

  evict(vm: Vm): void {
    this.#world.fleet.beginRemoval([vm], 'eviction')();
  }

  remove(group: string): void {
    this.resize(group, 0);
    this.#samples.delete(group);
  }

  #put(request: ArmRequest): ArmReply {
    const world = this.#world;
    const { fleet, operations, timeline, settings } = world;
    const { vm, partIds } = parseVm(world, request.param('name'), bodyOf<VmJson>(request));
    const existing = fleet.all().find(({ path }) => path.toLowerCase() === vm.path.toLowerCase());
    if (existing) return this.#putAgain(request, existing, vm);

    world.checkLaunch({ size: vm.size, count: 1, spot: vm.spot ?? false });
    const taken = partIds.find((id) => this.#parts.records.get(id));
    if (taken) throw new Refusal(400, { code: 'InUse', message: `${taken} is another VM's.` });
    const from = this.capacity(vm.group);
    const make = (): NewVm => {
      for (const id of partIds) this.#parts.records.set(id, { id, vm: vm.name, tags: {} });
      fleet.resizes.push({ group: vm.group, from, to: from + 1, made: fleet.providerIdOf(vm) });
      return vm;
    };
    this.#samples.set(vm.group, vm);
    const launch = fleet.launch(fleet.supplyOf(vm), () => [make], 0);
    timeline.after(settings.operationMs / 3, () => launch.boot());
    // A stock-out shows only here, at the end.
    const operation = operations.start(() => {
      const ending = endingOf(launch.finish());
      this.#log.note(`${world.computePath}/${vm.path}`, ending.status);
      return ending;
    });
    const [made = { ...vm, serial: 0, createdAt: timeline.now(), provisioningState: 'Creating' }] =
      launch.starting();
    return {
      status: 201,
      headers: operations.headersFor(operation, request, 201),
      body: renderVm(made, world, false),
    };
  }

  #putAgain(request: ArmRequest, existing: Vm, vm: NewVm): ArmReply {
    const world = this.#world;
    if (request.headers['if-none-match'] === '*' && !world.settings.putIgnoresIfNoneMatch)
      throw new Refusal(412, {
        code: 'PreconditionFailed',
        message: 'The resource exists already.',
      });
    if (existing.provisioningState === 'Deleting')
      throw new Refusal(409, {
        code: 'OperationNotAllowed',
        message: 'The VM is marked for deletion.',
      });
    const changed = FIXED.find((key) => existing[key] !== vm[key]);
    if (changed)
      throw new Refusal(409, {
        code: 'PropertyChangeNotAllowed',
        message: `Changing property '${changed}' is not allowed.`,
      });
    const changes = { size: vm.size, tags: vm.tags };
    world.fleet.update(existing, changes);
    return { status: 200, body: renderVm({ ...existing, ...changes }, world, false) };
  }
}
