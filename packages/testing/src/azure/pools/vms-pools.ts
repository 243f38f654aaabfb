import type { FakeRemoval } from '../../simulation/removal.js';
import {
  type ArmReply,
  type ArmRequest,
  assertEtagMatches,
  bodyOf,
  invalidParameter,
  notFound,
  page,
  Refusal,
} from '../arm.js';
import type { NewVm } from '../fleet.js';
import { type Ending, endingOf } from '../operations.js';
import type { GroupKind } from '../group-kind.js';
import { Table } from '../table.js';
import type { Vm } from '../vm.js';
import type { World } from '../world.js';

export const AKS_CLUSTER = { clusterName: 'simulated', clusterResourceGroup: 'Simulated' };

/** An AKS pool of type `VirtualMachines`. */
export interface FakeVmsPool {
  readonly name: string;
  /** The VMs of each size that run from the start. Each size is a group, `name/size`. */
  readonly sizes: Readonly<Record<string, number>>;
  /** More of the pool's `properties`, as AKS spells them: `nodeLabels`, `nodeTaints`, `maxPods`… */
  readonly properties?: Readonly<Record<string, unknown>> | undefined;
}

interface PoolRecord extends FakeVmsPool {
  readonly version: number;
  readonly provisioningState: 'Succeeded' | 'Scaling' | 'Failed';
}

interface PoolJson {
  properties: {
    virtualMachinesProfile?: { scale?: { manual?: { size: string; count: number }[] } };
  };
}

const split = (group: string): [pool: string, size: string] => [
  group.split('/')[0] ?? '',
  group.split('/')[1] ?? '',
];

/** AKS leaves out the `error` that other services put around a refusal. */
function withBareErrors(handle: () => ArmReply): ArmReply {
  try {
    return handle();
  } catch (thrown) {
    if (!(thrown instanceof Refusal)) throw thrown;
    return { ...thrown.reply, body: { details: null, ...thrown.fault } };
  }
}

/** AKS pools of type `VirtualMachines`. A pool takes one operation at a time. */
export class VmsPools implements GroupKind {
  readonly #world: World;
  readonly #records: Table<PoolRecord>;
  /** Each pool's newest operation, whose end is the one that it shows. */
  readonly #latest = new Map<string, number>();
  #count = 0;

  constructor(world: World) {
    this.#world = world;
    this.#records = new Table(world.timeline);
    const group = `/subscriptions/${world.settings.subscriptionId}/resourceGroups/${AKS_CLUSTER.clusterResourceGroup}`;
    const pool = `${group}/providers/Microsoft.ContainerService/managedClusters/${AKS_CLUSTER.clusterName}/agentPools/{name}`;
    world.router.add(
      {
        operation: 'agentPools.get',
        pattern: `GET ${pool}`,
        handle: (request) => ({
          status: 200,
          body: render(this.#find(request, world.lagOf('groups'))),
        }),
      },
      {
        operation: 'agentPools.listMachines',
        pattern: `GET ${pool}/machines`,
        handle: (request) => this.#listMachines(request),
      },
      {
        operation: 'agentPools.createOrUpdate',
        pattern: `PUT ${pool}`,
        handle: (request) => withBareErrors(() => this.#put(request)),
      },
      {
        operation: 'agentPools.deleteMachines',
        pattern: `POST ${pool}/deleteMachines`,
        handle: (request) => withBareErrors(() => this.#deleteMachines(request)),
      },
    );
  }

  get isInUse(): boolean {
    return this.#records.all().length > 0;
  }

  has(group: string): boolean {
    const [pool, size] = split(group);
    return this.#records.get(pool)?.sizes[size] !== undefined;
  }

  capacity(group: string): number {
    const [pool, size] = split(group);
    return this.#records.get(pool)?.sizes[size] ?? 0;
  }

  seed(pool: FakeVmsPool): void {
    this.#records.seed(pool.name, {
      ...pool,
      version: ++this.#count,
      provisioningState: 'Succeeded',
    });
    for (const [size, count] of Object.entries(pool.sizes)) {
      for (let made = 0; made < count; made++) this.#world.fleet.seed(this.#newVm(pool.name, size));
    }
  }

  resize(group: string, capacity: number): void {
    this.#scale(split(group)[0], new Map([[group, capacity]]), 'outside');
  }

  evict(vm: Vm): void {
    this.#world.fleet.beginRemoval([vm], 'eviction')();
    this.#setCount(vm.group, this.capacity(vm.group) - 1);
  }

  remove(group: string): void {
    const { fleet } = this.#world;
    const [name] = split(group);
    // The whole pool goes, with the VMs of all its sizes.
    const sizes = Object.keys(this.#records.get(name)?.sizes ?? {});
    fleet.beginRemoval(
      sizes.flatMap((size) => fleet.live(`${name}/${size}`)),
      'outside',
    )();
    this.#records.set(name, undefined);
  }

  #find(request: ArmRequest, lagMs = 0): PoolRecord {
    const pool = this.#records.get(request.param('name'), lagMs);
    if (!pool) throw notFound(request.param('name'));
    return pool;
  }

  #findIdle(request: ArmRequest): PoolRecord {
    const pool = this.#find(request);
    assertEtagMatches(request, `"${pool.version}"`);
    if (pool.provisioningState !== 'Scaling') return pool;
    throw new Refusal(409, {
      code: 'OperationNotAllowed',
      message: 'The operation is not allowed while another is in progress on the agent pool.',
    });
  }

  #listMachines(request: ArmRequest): ArmReply {
    const world = this.#world;
    const { name, sizes } = this.#find(request);
    const vms = Object.keys(sizes).flatMap((size) =>
      world.fleet.of(`${name}/${size}`, world.lagOf('machines')),
    );
    return page(request, world.settings.pageSize, vms, {
      keyOf: (vm) => vm.name,
      render: (vm) => ({
        name: vm.name,
        properties: { resourceId: `${world.computePath}/${vm.path}` },
      }),
    });
  }

  #put(request: ArmRequest): ArmReply {
    const { name, sizes, properties = {} } = this.#findIdle(request);
    const given = bodyOf<PoolJson>(request).properties ?? {};
    const dropped = Object.keys(properties).find((key) => !Object.hasOwn(given, key));
    if (dropped !== undefined)
      throw invalidParameter(
        dropped,
        `A PUT replaces the pool, and this one would drop ${dropped}.`,
      );
    const counts = new Map(Object.keys(sizes).map((size) => [`${name}/${size}`, 0]));
    for (const { size, count } of given.virtualMachinesProfile?.scale?.manual ?? [])
      counts.set(`${name}/${size}`, count);

    const changes = [...counts]
      .map(([group, to]) => ({ group, from: this.capacity(group), to }))
      .filter(({ from, to }) => from !== to);
    for (const { group, from, to } of changes)
      if (to > from)
        this.#world.checkLaunch({ size: split(group)[1], count: to - from, spot: false });
    this.#world.fleet.resizes.push(...changes);
    const headers = this.#world.operations.headersFor(
      this.#scale(name, counts, 'scale-in'),
      request,
      200,
    );
    return { status: 200, headers, body: render(this.#find(request)) };
  }

  #deleteMachines(request: ArmRequest): ArmReply {
    const { fleet, operations } = this.#world;
    const { name, sizes } = this.#findIdle(request);
    const members = Object.keys(sizes).flatMap((size) => fleet.live(`${name}/${size}`));
    const vms = (bodyOf<{ machineNames: string[] }>(request).machineNames ?? []).map((machine) => {
      const vm = members.find((member) => member.name === machine);
      if (!vm)
        throw invalidParameter(
          'machineNames',
          `Cannot find any valid machines to delete. Please check your input machine names. The valid machines to delete in agent pool '${name}' are: ${members.map((member) => member.name).join(', ')}.`,
        );
      return vm;
    });
    const endRemoval = fleet.beginRemoval(vms, 'named');
    for (const { group } of this.#world.settings.deleteMachinesKeepsCount ? [] : vms) {
      fleet.resizes.push({ group, from: this.capacity(group), to: this.capacity(group) - 1 });
      this.#setCount(group, this.capacity(group) - 1);
    }
    return {
      status: 202,
      headers: operations.headersFor(this.#operate(name, endRemoval), request, 202),
    };
  }

  #scale(pool: string, counts: ReadonlyMap<string, number>, cause: FakeRemoval['cause']): string {
    const { fleet } = this.#world;
    const steps = [...counts].map(([group, count]) => {
      const live = fleet.live(group);
      const endRemoval = fleet.beginRemoval(live.slice(0, Math.max(0, live.length - count)), cause);
      this.#setCount(group, count);
      const missing = (): number => Math.max(0, this.capacity(group) - fleet.live(group).length);
      return {
        endRemoval,
        launch: fleet.launch(group, () =>
          Array.from({ length: missing() }, () => () => this.#newVm(...split(group))),
        ),
      };
    });
    return this.#operate(pool, () => {
      for (const { endRemoval } of steps) endRemoval();
      return endingOf(
        steps.map(({ launch }) => launch.finish()).find((fault) => fault !== undefined),
      );
    });
  }

  #operate(pool: string, end: () => Ending): string {
    const operation = ++this.#count;
    this.#latest.set(pool, operation);
    this.#records.update(pool, { provisioningState: 'Scaling' });
    return this.#world.operations.start(() => {
      const ending = end();
      if (this.#latest.get(pool) === operation)
        this.#records.update(pool, { provisioningState: ending.error ? 'Failed' : 'Succeeded' });
      return ending;
    });
  }

  #setCount(group: string, count: number): void {
    const [pool, size] = split(group);
    this.#records.update(pool, {
      sizes: { ...this.#records.get(pool)?.sizes, [size]: Math.max(0, count) },
      version: ++this.#count,
    });
  }

  #newVm(pool: string, size: string): NewVm {
    const name = `aks-${pool}-12345678-vms${++this.#count}`;
    const tags = { 'aks-managed-poolName': pool, 'aks-managed-agentpool-type': 'VirtualMachines' };
    return { group: `${pool}/${size}`, name, path: `virtualMachines/${name}`, size, tags };
  }
}

function render({ name, sizes, properties, version, provisioningState }: PoolRecord): object {
  const manual = Object.entries(sizes).map(([size, count]) => ({ size, count }));
  return {
    name,
    properties: {
      type: 'VirtualMachines',
      mode: 'User',
      osType: 'Linux',
      ...properties,
      eTag: `"${version}"`,
      provisioningState,
      virtualMachinesProfile: { scale: { manual } },
    },
  };
}
