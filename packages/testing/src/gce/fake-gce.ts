import { type Clock, CloudError, systemClock } from '@nodegroups/core';
import { given } from '../simulation/given.js';
import { listenOnLoopback } from '../simulation/loopback.js';
import type { FakeRemoval } from '../simulation/removal.js';
import type { Wire } from '../simulation/wire.js';
import type { FakeGceMachineType } from './catalogue.js';
import { connectionOver, connectionTo, type FakeGceConnection } from './connection.js';
import { Gateway, type GceCall, type GceCallFilter } from './gateway.js';
import { groupRoutes } from './group-routes.js';
import { Operations } from './operations.js';
import { projectRoutes } from './project-routes.js';
import { Refusal } from './protocol.js';
import {
  type FakeGceTemplate,
  type FakeManagedInstanceGroup,
  type GceStockOut,
  isLeaving,
  type MemberRecord,
} from './records.js';
import { DEFAULT_SETTINGS, type FakeGceSettings } from './settings.js';
import { SimulatedGroup } from './simulated-group.js';
import { type GceResize, World } from './world.js';

/** A group's member as it truly is, however far reads lag. */
export interface FakeGceMachine {
  /** Its provider id. */
  readonly id: string;
  readonly name: string;
  readonly zone: string;
  /** `creating` until its VM runs, and again while that is recreated. `deleting` also while it is abandoned. */
  readonly state: 'creating' | 'running' | 'stopped' | 'deleting';
  readonly currentAction: string;
  /** The name of its instance template. */
  readonly template: string;
  /** Absent while it has no VM. */
  readonly address: string | undefined;
}

/** The error that `fail` or `failOperation` gives, and the calls that get it. */
export interface GceRefusal extends GceCallFilter {
  readonly status: number;
  /** Google's reason, such as `forbidden`. Defaults to the usual one for the status. */
  readonly code?: string | undefined;
  readonly message?: string | undefined;
}

function stateOf(member: MemberRecord): FakeGceMachine['state'] {
  if (isLeaving(member)) return 'deleting';
  if (member.action === 'CREATING' || member.action === 'RECREATING') return 'creating';
  return member.vm?.status === 'RUNNING' ? 'running' : 'stopped';
}

/**
 * A stateful model of the managed instance groups of one project and region, behind the REST API. A
 * group goes by its name, or by `location/name`. Each method that arms a fault returns the way to disarm it.
 */
export class FakeGce {
  readonly settings: FakeGceSettings;
  readonly #world: World;
  readonly #groups = new Set<SimulatedGroup>();
  readonly #gateway: Gateway;
  readonly #wire: Wire = (request) => this.#gateway.answer(request);

  constructor({
    clock = systemClock,
    ...settings
  }: { clock?: Clock | undefined } & {
    [K in keyof FakeGceSettings]?: FakeGceSettings[K] | undefined;
  } = {}) {
    this.settings = { ...DEFAULT_SETTINGS, ...given(settings) };
    const world = (this.#world = new World(clock, this.settings));
    const operations = new Operations(world);
    this.#gateway = new Gateway(world, [
      ...groupRoutes(world, this.#groups, operations),
      ...operations.routes,
      ...projectRoutes(world, this.#groups),
    ]);
  }

  /** In this process. */
  get connection(): FakeGceConnection {
    return connectionOver(this.#wire, this.settings);
  }

  /** Serves on 127.0.0.1. It also gives tokens, at `/token`. */
  async listen({ port }: { port?: number | undefined } = {}): Promise<{
    url: string;
    connection: FakeGceConnection;
    close(): Promise<void>;
  }> {
    const server = await listenOnLoopback(this.#wire, { port });
    return { ...server, connection: connectionTo(server.url, this.settings) };
  }

  /** Every request, in order of arrival. A test may empty it, as it may the two lists below. */
  get calls(): GceCall[] {
    return this.#gateway.calls;
  }

  /** A preempted machine is not among them, since it stays a member. */
  get removals(): FakeRemoval[] {
    return this.#now().removals;
  }

  get resizes(): GceResize[] {
    return this.#now().resizes;
  }

  addManagedInstanceGroup(description: FakeManagedInstanceGroup): void {
    const group = new SimulatedGroup(this.#now(), description);
    if ([...this.#groups].some(({ name, place }) => name === group.name && place === group.place))
      throw new CloudError('conflict', `the simulation has a group "${group.name}" already`);
    this.#groups.add(group);
    for (const zone of group.zones) this.#world.zonesInUse.add(zone);
  }

  /** Starts a VM that is named like the group's and is no member. Returns its provider id. */
  addLookalike(group: string): string {
    return this.#world.providerId(this.#group(group).addLookalike());
  }

  /** The provider ids of the VMs that are in no group: lookalikes, and those that were abandoned. */
  get strays(): string[] {
    return this.#now().strays.map((vm) => this.#world.providerId(vm));
  }

  addMachineType(type: FakeGceMachineType): void {
    this.#world.machineTypes.set(type.name, type);
  }

  /** Such as `CPUS`. Quotas are reported, and not enforced: give `runOutOfCapacity` the code for that. */
  setQuota(metric: string, limit: number): void {
    this.#world.quotas.set(metric, limit);
  }

  /** From now on, a call that needs any other IAM permission is denied. */
  allowOnly(permissions: readonly string[]): void {
    this.#gateway.permissions = new Set(permissions);
  }

  /** The truth, however far reads lag. */
  machines(group: string): FakeGceMachine[] {
    return this.#group(group).record.members.map((member) => {
      const { name, zone, template, action: currentAction } = member;
      const id = this.#world.providerId(member);
      return {
        id,
        name,
        zone,
        state: stateOf(member),
        currentAction,
        template,
        address: member.vm?.address,
      };
    });
  }

  /** The targets for running, stopped and suspended machines together. */
  capacity(group: string): number {
    return this.#group(group).staying.length;
  }

  /** The group's settings as the API spells them, such as `description`. */
  properties(group: string): Readonly<Record<string, unknown>> {
    return { ...this.#group(group).record.properties };
  }

  /** The names that have one. */
  perInstanceConfigs(group: string): readonly string[] {
    return this.#group(group).record.configs;
  }

  /** Ends every operation, launch and delete now, without moving the clock. */
  finishOperations(): void {
    this.#world.timeline.catchUp(Infinity);
  }

  /** As another writer would. Lowering removes machines, the oldest first. */
  resize(group: string, size: number): void {
    const found = this.#group(group);
    const { staying } = found;
    if (size > staying.length) found.add(found.ownNames(size - staying.length));
    else found.remove(staying.slice(0, staying.length - size), 'outside');
  }

  /** As an operator would. Each field given, such as `updatePolicy`, is replaced whole. */
  configure(group: string, properties: Readonly<Record<string, unknown>>): void {
    this.#group(group).configure(given(properties));
  }

  /** Gives the group a new instance template. Its machines keep the old one. */
  setTemplate(group: string, template: FakeGceTemplate): void {
    this.#group(group).configure({}, template);
  }

  removeGroup(group: string): void {
    const found = this.#group(group);
    found.remove(found.staying, 'outside');
    this.#groups.delete(found);
  }

  /** Preempts a running machine. Its group keeps the target, and recreates it under the same name. */
  evict(providerId: string): void {
    const [group, member] = this.#member(providerId);
    if (member.target === 'RUNNING' && member.vm?.status === 'RUNNING') group.preempt(member);
  }

  /** Another writer asks the group to do this to one of its machines. An abandoned one lives on outside it. */
  act(providerId: string, action: 'delete' | 'abandon' | 'recreate' | 'stop' | 'suspend'): void {
    const [group, member] = this.#member(providerId);
    if (isLeaving(member)) return;
    if (action === 'delete') group.remove([member], 'outside');
    else if (action === 'abandon') group.abandon(member);
    else if (action === 'recreate') group.recreate([member]);
    else group.rest([member], action === 'stop' ? 'STOPPED' : 'SUSPENDED');
  }

  /** What the group's health check says of it, such as `UNHEALTHY`. */
  setHealth(providerId: string, health: string): void {
    const [group, member] = this.#member(providerId);
    group.edit([member], () => ({ health }));
  }

  /** Makes one machine stateful, as its owner would in its per-instance config. */
  preserveDisk(providerId: string): void {
    const [group, member] = this.#member(providerId);
    group.edit([member], () => ({ keepsDisk: true }));
  }

  /** Increases are accepted, and launches, starts and repairs then fail. The group never gives up. */
  runOutOfCapacity(group: string, stockOut: GceStockOut = {}): void {
    this.#group(group).stockOut = stockOut;
  }

  /** New members are listed, and get no VM until `restoreCapacity`. */
  holdLaunches(group: string): void {
    this.#group(group).isHeld = true;
  }

  restoreCapacity(group: string): void {
    this.#restore(this.#group(group));
  }

  /** With `applied` the request takes effect all the same, as it may behind a gateway's 5xx. */
  fail(refusal: GceRefusal & { readonly applied?: boolean | undefined }): () => void {
    const { status, code, message = 'The request failed.', applied } = refusal;
    const usual = { 403: 'forbidden', 404: 'notFound' }[status];
    const reason = code ?? usual ?? (status >= 500 ? 'backendError' : 'invalid');
    const fault = { refusal: new Refusal(status, reason, message), applied };
    return this.#gateway.faults.arm(refusal, { name: 'refusal', ...fault });
  }

  /** A write is answered with HTTP 200, and its operation then fails. */
  failOperation(refusal: GceRefusal): () => void {
    const { status, code, message = 'The operation failed.' } = refusal;
    const reason = code ?? (status >= 500 ? 'INTERNAL_ERROR' : 'INVALID_USAGE');
    const fault = { name: 'failed-operation', doom: new Refusal(status, reason, message) } as const;
    return this.#gateway.faults.arm({ ...refusal, kind: 'write' }, fault);
  }

  /** As Google does: with a 403, and no `Retry-After`. */
  throttle(filter: GceCallFilter = {}): () => void {
    const refusal = new Refusal(403, 'rateLimitExceeded', 'Quota exceeded for requests a minute.');
    return this.#gateway.faults.arm(filter, { name: 'throttle', refusal });
  }

  /** The next write, or the call that `filter` picks, takes effect, and its connection breaks. */
  loseNextReply(filter: GceCallFilter = { kind: 'write' }): () => void {
    return this.#gateway.faults.arm(filter, { name: 'lost-reply' });
  }

  /** The next call takes effect, and is never answered. */
  hangNextReply(filter: GceCallFilter = {}): () => void {
    return this.#gateway.faults.arm(filter, { name: 'hang' });
  }

  /** Passes the text of replies through `rewrite`: to garble it, or to act just after a call. */
  rewriteReplies(filter: GceCallFilter, rewrite: (body: string) => string): () => void {
    return this.#gateway.faults.arm(filter, { name: 'rewrite', rewrite });
  }

  /** Disarms every injected fault and stock-out. */
  clearFaults(): void {
    this.#now();
    this.#gateway.faults.clear();
    for (const group of this.#groups) this.#restore(group);
  }

  #restore(group: SimulatedGroup): void {
    const afterMs = group.isHeld ? 0 : this.settings.launchRetryMs;
    group.stockOut = undefined;
    group.isHeld = false;
    group.retry(afterMs);
  }

  #now(): World {
    this.#world.timeline.catchUp();
    return this.#world;
  }

  #group(key: string): SimulatedGroup {
    this.#now();
    for (const group of this.#groups)
      if (key === group.name || `${group.place}/${group.name}`.endsWith(`s/${key}`)) return group;
    throw new CloudError('not-found', `the simulation has no group "${key}"`);
  }

  #member(providerId: string): [SimulatedGroup, MemberRecord] {
    const world = this.#now();
    for (const group of this.#groups) {
      const member = group.record.members.find((it) => world.providerId(it) === providerId);
      if (member) return [group, member];
    }
    throw new CloudError('not-found', `the simulation has no machine "${providerId}"`);
  }
}
