import { type Clock, CloudError, systemClock } from '@nodegroups/core';
import type { FakeRemoval } from '../simulation/removal.js';
import { listenOnLoopback } from '../simulation/loopback.js';
import type { Wire } from '../simulation/wire.js';
import { given } from '../simulation/given.js';
import type { Groups } from './auto-scaling/arguments.js';
import { settingActions } from './auto-scaling/group-settings.js';
import { lifeCycleActions } from './auto-scaling/life-cycle.js';
import { autoScalingReads } from './auto-scaling/reads.js';
import { sizingActions } from './auto-scaling/sizing.js';
import type { FakeAwsCatalogue } from './catalogue.js';
import { connectionOver, connectionTo, type FakeAwsConnection } from './connection.js';
import { instanceReads } from './ec2/instance-reads.js';
import { failHealthCheck, instanceWrites, terminate } from './ec2/instance-writes.js';
import { type Ec2Instance, GROUP_NAME_TAG } from './ec2/instances.js';
import { launchActions } from './ec2/launches.js';
import type { AwsBootFailure, FakeEc2Group, PlainGroup } from './ec2/plain-group.js';
import { asEc2 } from './ec2/rate-limits.js';
import { templateWrites } from './ec2/template-writes.js';
import { ec2Actions } from './ec2-actions.js';
import {
  type AwsCall,
  type AwsCallFilter,
  type AwsHandler,
  breakConnection,
  Gateway,
  type Interference,
  neverAnswer,
} from './gateway.js';
import {
  DEFAULT_GROUP_SETTINGS,
  type FakeAutoScalingGroup,
  type FakeAwsGroupSettings,
  type InstanceRecord,
  providerIdOf,
} from './group-record.js';
import { eksActions, pricingActions, quotaActions } from './json-actions.js';
import { type FakeAwsMachine, toMachine } from './machine.js';
import { ec2Event, type FakeAwsEvent, maintenanceEvent } from './notices.js';
import { Refusal } from './protocol.js';
import { seedGroup } from './seed.js';
import { DEFAULT_SETTINGS, type FakeAwsSettings } from './settings.js';
import type { SimulatedGroup } from './simulated-group.js';
import type { AwsStockOut } from './stock-out.js';
import { updateGroupImage, updateTemplate } from './update-image.js';
import { type AwsResize, World } from './world.js';

const BOOT_FAILURE = {
  code: 'Client.InternalError',
  message: 'Client.InternalError: Client error on launch',
};
const SPOT_WARNING_MS = 2 * 60_000;
const MAINTENANCE_WARNING_MS = 14 * 24 * 3_600_000;

/** The error that `fail` answers with, and the calls that get it. */
export interface AwsRefusal extends AwsCallFilter {
  readonly status: number;
  /** Defaults to the service's usual one for the status. */
  readonly code?: string | undefined;
  readonly message?: string | undefined;
  /** The request takes effect all the same, as it may behind a gateway's 5xx. */
  readonly applied?: boolean | undefined;
}

/**
 * A stateful model of Auto Scaling and EC2 in one account and region, behind the real SDK clients.
 * Each method that arms a fault returns the way to disarm it.
 *
 * It also answers the calls that an autoscaler makes itself: instances by id, tag or address, their
 * tags, status and health, stop, start and terminate, and new launch template versions. It refuses
 * any other action or parameter, unless `handle` answers it.
 *
 * Where AWS documents nothing, it has a setting or takes the worse case: a suspended `Terminate`
 * refuses a named termination, and a protected instance stalls a rebalance or refresh. It guesses
 * how a batch of terminations fails in part, and what a partial `LaunchInstances` does to the
 * desired capacity.
 */
export class FakeAws {
  readonly settings: FakeAwsSettings;
  readonly catalogue: FakeAwsCatalogue;
  readonly #world: World;
  readonly #groups: Groups = new Map();
  readonly #gateway: Gateway;
  readonly #wire: Wire = (request) => this.#gateway.answer(request);

  constructor({
    clock = systemClock,
    ...settings
  }: { clock?: Clock | undefined } & {
    [K in keyof FakeAwsSettings]?: FakeAwsSettings[K] | undefined;
  } = {}) {
    const world = (this.#world = new World(clock, { ...DEFAULT_SETTINGS, ...given(settings) }));
    this.settings = world.settings;
    this.catalogue = world.catalogue;
    this.#gateway = new Gateway(world, {
      autoscaling: {
        ...autoScalingReads(world, this.#groups),
        ...sizingActions(world, this.#groups),
        ...settingActions(this.#groups),
        ...lifeCycleActions(world, this.#groups),
      },
      ec2: asEc2(world, {
        ...launchActions(world),
        ...ec2Actions(world),
        ...instanceReads(world),
        ...instanceWrites(world, this.#groups),
        ...templateWrites(world),
      }),
      eks: eksActions(world),
      pricing: pricingActions(world),
      servicequotas: quotaActions(world),
    });
  }

  /** A connection to a simulation that listens in another process. */
  static connectTo(
    url: string,
    { region = DEFAULT_SETTINGS.region, readLagMs = 0 } = {},
  ): FakeAwsConnection {
    return connectionTo(url, region, readLagMs);
  }

  /** In this process. */
  get connection(): FakeAwsConnection {
    return connectionOver(this.#wire, this.settings.region, this.settings.readLagMs);
  }

  /** Serves on 127.0.0.1. */
  async listen({ port }: { port?: number | undefined } = {}): Promise<{
    url: string;
    connection: FakeAwsConnection;
    close(): Promise<void>;
  }> {
    const server = await listenOnLoopback(this.#wire, { port });
    return { ...server, connection: FakeAws.connectTo(server.url, this.settings) };
  }

  /** Every request, in order of arrival. A test may empty it, as it may the two lists below. */
  get calls(): AwsCall[] {
    return this.#gateway.calls;
  }

  get removals(): FakeRemoval[] {
    return this.#current.removals;
  }

  get resizes(): AwsResize[] {
    return this.#current.resizes;
  }

  addAutoScalingGroup(description: FakeAutoScalingGroup): void {
    const { name } = description;
    this.#assertFree(name);
    this.#groups.set(name, seedGroup(this.#world, description));
  }

  /**
   * Prepares for a group of plain instances. `machines`, `updateImage` and the stock-outs then take its
   * name. Spread the result into the group's definition. As on EC2, each action has its rate limit, a write
   * refuses an id that reads do not show yet, and a fleet spends its token even if it launches nothing.
   */
  addEc2Group({ name, ...data }: FakeEc2Group): { name: string; launchTemplate: { name: string } } {
    this.#assertFree(name);
    const instanceType = data.requirements ? undefined : 'm5.large';
    this.catalogue.addLaunchTemplate(name, { instanceType, ...given(data) });
    this.#world.plainGroups.set(name, { stockOuts: [] });
    return { name, launchTemplate: { name } };
  }

  hasGroup(name: string): boolean {
    return this.#current.record(name) !== undefined;
  }

  /** The truth, however far reads lag. */
  machines(group: string): FakeAwsMachine[] {
    if (this.#plain(group)) return this.#world.plainInstances(group).map((it) => toMachine(it));
    return this.#group(group).record.instances.flatMap((member) => {
      const instance = this.#world.instances.get(member.instanceId);
      return instance ? toMachine(instance, member) : [];
    });
  }

  /** The desired capacity. */
  capacity(group: string): number {
    return this.#group(group).record.desiredCapacity;
  }

  groupSettings(group: string): FakeAwsGroupSettings {
    return this.#group(group).record;
  }

  /** Ends every launch, termination and scale-in now, without moving the clock. */
  finishOperations(): void {
    this.#world.finishOperations();
  }

  /** As another writer would. Lowering removes machines. */
  resize(group: string, desiredCapacity: number): void {
    const found = this.#group(group);
    found.wasLoweredOutside ||= desiredCapacity < found.record.desiredCapacity;
    found.resize(desiredCapacity);
  }

  /** As an operator would. Each setting given is replaced whole; `undefined` removes one that a group can lack. */
  configure(
    group: string,
    settings: { [K in keyof FakeAwsGroupSettings]?: FakeAwsGroupSettings[K] | undefined },
  ): void {
    const found = this.#group(group);
    const isChange = ([name, value]: [string, unknown]): boolean =>
      value !== undefined || !Object.hasOwn(DEFAULT_GROUP_SETTINGS, name);
    const changes = Object.fromEntries(Object.entries(settings).filter(isChange));
    const { minSize, maxSize, desiredCapacity } = { ...found.record, ...changes };
    found.change(changes);
    this.resize(group, Math.min(maxSize, Math.max(minSize, desiredCapacity)));
  }

  removeGroup(group: string): void {
    const found = this.#group(group);
    found.terminate(found.record.instances, 'outside');
    found.vanish();
    this.#groups.delete(group);
  }

  /** Takes a machine away, as EC2 does a spot instance. Its group then launches another. */
  evict(providerId: string): void {
    terminate(this.#world, this.#groups, this.#inEc2(providerId), 'eviction');
  }

  /** The warning that EC2 sends. Two minutes later it takes the machine away. */
  spotNotice(providerId: string): FakeAwsEvent {
    const instance = this.#inEc2(providerId);
    const { timeline, instances } = this.#world;
    timeline.after(SPOT_WARNING_MS, () => {
      const doomed = instances.get(instance.instanceId);
      if (doomed) terminate(this.#world, this.#groups, doomed, 'eviction');
    });
    const detail = { 'instance-action': 'terminate' };
    return ec2Event(this.#world, instance, 'EC2 Spot Instance Interruption Warning', detail);
  }

  /** EC2's advice to move off a spot machine. A group with `capacityRebalance` follows it. */
  rebalanceNotice(providerId: string): FakeAwsEvent {
    const instance = this.#inEc2(providerId);
    const group = this.#groups.get(instance.tags[GROUP_NAME_TAG] ?? '');
    if (group?.record.capacityRebalance) group.replacements.rebalance(instance.instanceId);
    return ec2Event(this.#world, instance, 'EC2 Instance Rebalance Recommendation');
  }

  /** AWS Health's word of a stop in two weeks. The instance's status shows it, and it never comes. */
  maintenanceNotice(providerId: string): FakeAwsEvent {
    const instance = this.#inEc2(providerId);
    const maintenanceAt = this.#world.clock.now() + MAINTENANCE_WARNING_MS;
    this.#world.instances.change(instance.instanceId, { maintenanceAt });
    return maintenanceEvent(this.#world, instance, maintenanceAt);
  }

  /** The group launches a new image from now on, which makes its machines outdated. */
  updateImage(group: string): void {
    if (this.#plain(group)) updateTemplate(this.#world.catalogue, group);
    else updateGroupImage(this.#world.catalogue, this.#group(group));
  }

  /** Launches a replacement, and terminates the machine later if the group then has too many. */
  rebalance(providerId: string): void {
    const [group, { instanceId }] = this.#instance(providerId);
    group.replacements.rebalance(instanceId);
  }

  /** Starts an instance refresh, which replaces each machine in turn, launching first. */
  refreshInstances(group: string): void {
    this.#group(group).replacements.refresh();
  }

  /**
   * It fails its status checks. An Auto Scaling group replaces it, protected or not, unless a process
   * that this needs is suspended.
   */
  makeUnhealthy(providerId: string): void {
    const instance = this.#inEc2(providerId);
    this.#world.instances.change(instance.instanceId, { impaired: true });
    failHealthCheck(this.#groups, instance);
  }

  /** The earlier name of `makeUnhealthy`. */
  markUnhealthy(providerId: string): void {
    this.makeUnhealthy(providerId);
  }

  /** Its next termination stops at `Terminating:Retained`, until a request names it again. */
  retainOnTermination(providerId: string): void {
    const [group, { instanceId }] = this.#instance(providerId);
    group.changeInstances([instanceId], { abandonsHook: true });
  }

  /** The instance stays in that state, as if held by a hook. The desired capacity is left alone. */
  setLifecycleState(providerId: string, lifecycleState: string): void {
    const [group, { instanceId }] = this.#instance(providerId);
    group.changeInstances([instanceId], { lifecycleState });
  }

  /**
   * Increases are accepted, and their launches fail. An Auto Scaling group keeps trying, and has one
   * stock-out at a time. A plain group's add up, and keep its stopped instances from starting too.
   */
  runOutOfCapacity(group: string, stockOut: AwsStockOut = {}): void {
    const plain = this.#plain(group);
    if (plain) plain.stockOuts.unshift(stockOut);
    else this.#group(group).launcher.stockOuts = [stockOut];
  }

  /** EC2 accepts a plain group's launches and terminates the instances before they run, until `restoreCapacity`. */
  failBoots(group: string, failure: AwsBootFailure = BOOT_FAILURE): void {
    const plain = this.#plain(group);
    if (!plain) throw new CloudError('not-found', `the simulation has no plain group "${group}"`);
    plain.bootFailure = failure;
  }

  /** Increases are accepted, and nothing is launched until `restoreCapacity`. */
  holdLaunches(group: string): void {
    this.#group(group).isHeld = true;
  }

  restoreCapacity(group: string): void {
    if (this.#plain(group)) {
      this.#world.plainGroups.set(group, { stockOuts: [] });
      return;
    }
    const found = this.#group(group);
    found.launcher.stockOuts = [];
    found.isHeld = false;
    found.steer();
  }

  fail({ status, code, message, applied, ...filter }: AwsRefusal): () => void {
    return this.#arm('refusal', filter, ({ dialect, carryOut, refuse }) => {
      if (applied) carryOut();
      const unlessDenied = status >= 500 ? 'InternalFailure' : 'ValidationError';
      const name = code ?? (status === 403 ? dialect.denied.code : unlessDenied);
      return refuse(new Refusal(name, message ?? 'The request failed.', status));
    });
  }

  /** Refuses as each service does when its rate limit is passed. */
  throttle(filter: AwsCallFilter = {}): () => void {
    return this.#arm('throttle', filter, ({ dialect, refuse }) => refuse(dialect.throttled));
  }

  /** The next write, or the call that `filter` picks, takes effect, and its connection breaks. */
  loseNextReply(filter: AwsCallFilter = { kind: 'write' }): () => void {
    return this.#arm('lost-reply', filter, breakConnection);
  }

  /** The next call takes effect, and is never answered. */
  hangNextReply(filter: AwsCallFilter = {}): () => void {
    return this.#arm('hang', filter, neverAnswer);
  }

  /** Passes the text of replies through `rewrite`: to garble it, or to act just after a call. */
  rewriteReplies(filter: AwsCallFilter, rewrite: (body: string) => string): () => void {
    return this.#arm('rewrite', filter, ({ carryOut }) => {
      const reply = carryOut();
      return { ...reply, body: rewrite(reply.body) };
    });
  }

  /** Answers an action, such as `ssm:PutParameter`, in place of the simulation. Faults strike it too. */
  handle(action: string, handler: AwsHandler): () => void {
    if (!/^[\w-]+:\w+$/.test(action))
      throw new CloudError(
        'invalid-argument',
        `name "${action}" as IAM does, like ec2:RebootInstances`,
      );
    const { handlers } = this.#gateway;
    handlers.set(action, handler);
    return () => {
      if (handlers.get(action) === handler) handlers.delete(action);
    };
  }

  /** Disarms every injected fault and stock-out. */
  clearFaults(): void {
    this.#gateway.faults.clear();
    for (const { name } of this.#current.records()) this.restoreCapacity(name);
    for (const name of this.#world.plainGroups.keys()) this.restoreCapacity(name);
  }

  #arm(name: AwsCall['fault'], filter: AwsCallFilter, interfere: Interference): () => void {
    return this.#gateway.faults.arm(filter, { name, interfere });
  }

  get #current(): World {
    this.#world.timeline.catchUp();
    return this.#world;
  }

  #assertFree(name: string): void {
    if (this.hasGroup(name) || this.#plain(name))
      throw new CloudError('conflict', `the simulation has a group "${name}" already`);
  }

  #plain(name: string): PlainGroup | undefined {
    return this.#current.plainGroups.get(name);
  }

  #group(name: string): SimulatedGroup {
    const group = this.hasGroup(name) && this.#groups.get(name);
    if (group) return group;
    throw new CloudError('not-found', `the simulation has no group "${name}"`);
  }

  #inEc2(providerId: string): Ec2Instance {
    const instance = this.#current.instances.get(providerId.split('/').at(-1) ?? '');
    if (instance && instance.state !== 'terminated') return instance;
    throw new CloudError('not-found', `the simulation has no machine "${providerId}"`);
  }

  #instance(providerId: string): [SimulatedGroup, InstanceRecord] {
    for (const { name, instances } of this.#current.records()) {
      const instance = instances.find((candidate) => providerIdOf(candidate) === providerId);
      if (instance) return [this.#group(name), instance];
    }
    throw new CloudError('not-found', `the simulation has no machine "${providerId}"`);
  }
}
