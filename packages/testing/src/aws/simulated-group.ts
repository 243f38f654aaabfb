import { CloudError } from '@nodegroups/core';
import type { FakeRemoval } from '../simulation/removal.js';
import {
  CAPACITY_GAP,
  launchActivities,
  launchIdOf,
  raiseCause,
  REMOVAL_REASONS,
  terminationOf,
  withInstance,
} from './activities.js';
import { type Ec2State, GROUP_NAME_TAG } from './ec2/instances.js';
import {
  type Activity,
  fillsCapacity,
  type GroupRecord,
  type InstanceRecord,
  isLeaving,
  isRetained,
  providerIdOf,
  unitsOf,
} from './group-record.js';
import { Launcher } from './launcher.js';
import { Replacements } from './replacements.js';
import type { World } from './world.js';

const KEPT_ACTIVITIES = 300;
const HEALING_PROCESSES = ['HealthCheck', 'ReplaceUnhealthy', 'Terminate'];

type Task = 'scale-out' | 'scale-in' | 'heal';

/** One Auto Scaling group, which keeps steering its instances toward its desired capacity. */
export class SimulatedGroup {
  record: GroupRecord;
  readonly launcher: Launcher;
  readonly replacements: Replacements = new Replacements(this);
  /** While set, the group is slow to start launches. */
  isHeld = false;
  /** Whether the test, not a client, is why the group has too many. */
  wasLoweredOutside = false;
  readonly #world: World;
  /** Launched, and not listed yet. Lowering the desired capacity does not stop them. */
  #starting: readonly InstanceRecord[] = [];
  readonly #scheduled = new Set<Task | 'retry'>();
  /** The latest raise of the desired capacity, until a launch has given it as its cause. */
  #raise: string | undefined;
  #isGone = false;

  constructor(world: World, record: GroupRecord) {
    this.#world = world;
    this.record = record;
    this.launcher = new Launcher(world);
  }

  /** Makes it a full group that has always been there, so that no read lags behind it. */
  seed(): void {
    const { record } = this;
    const { instances, errors } = this.launcher.launch(
      record,
      record.desiredCapacity,
      record.zones,
    );
    // Otherwise a test would count placeholders where it meant to have machines.
    if (errors[0]) {
      throw new CloudError(
        'invalid-argument',
        `cannot start "${record.name}" with a capacity of ${record.desiredCapacity}: ${errors[0].message}`,
      );
    }
    const inService = instances.map((instance) => ({ ...instance, lifecycleState: 'InService' }));
    this.record = { ...record, instances: inService };
    this.#world.publish(record.name, this.record, -Infinity);
    this.#addToEc2(instances, 'running', -Infinity);
    this.steer();
  }

  change(changes: Partial<GroupRecord>): void {
    this.#set(changes);
    this.steer();
  }

  resize(desiredCapacity: number): void {
    const from = this.record.desiredCapacity;
    if (desiredCapacity > from) this.#raise = raiseCause(from, desiredCapacity);
    this.change({ desiredCapacity });
  }

  changeInstances(ids: readonly string[], changes: Partial<InstanceRecord>): void {
    this.#editInstances(ids, changes);
    this.steer();
  }

  /** Schedules whatever closes the gap between desired and actual capacity. */
  steer(): void {
    const { reactionMs, scaleInDelayMs, healthCheckMs } = this.#world.settings;
    this.replacements.advance();
    if (this.record.instances.some(needsHealing))
      this.#schedule('heal', healthCheckMs, () => this.#replaceUnhealthy());
    if (this.#shortfall > 0) this.#schedule('scale-out', reactionMs, () => this.#scaleOut());
    if (this.#excess > 0) this.#schedule('scale-in', scaleInDelayMs, () => this.#scaleIn());
    if (this.#shortfall >= 0) this.wasLoweredOutside = false;
  }

  /** Launches at once, and raises the desired capacity by what came. */
  launchNow(units: number, zone: string): ReturnType<Launcher['launch']> {
    const result = this.launcher.launch(this.record, units, [zone], this.#starting);
    this.#log(launchActivities(this.#world, result, CAPACITY_GAP));
    this.#set({ desiredCapacity: this.record.desiredCapacity + unitsOf(result.instances) });
    this.#list(result.instances);
    return result;
  }

  /** Launches above the desired capacity, which leaves a surplus. */
  launchUnasked(units: number): void {
    this.#start(units, this.record.zones, CAPACITY_GAP);
  }

  launchSpare(reason: string, whenReady: () => void): boolean {
    if (!this.#mayLaunch || this.#start(1, this.record.zones, reason).instances.length === 0)
      return false;
    const { listingDelayMs, operationMs, replacementOverlapMs } = this.#world.settings;
    this.#after(listingDelayMs + operationMs + replacementOverlapMs, whenReady);
    return true;
  }

  retire(instance: InstanceRecord, reason: string): void {
    this.terminate([instance], 'outside', 0, reason);
  }

  terminate(
    instances: readonly InstanceRecord[],
    cause: FakeRemoval['cause'],
    lowerBy = 0,
    reason = REMOVAL_REASONS[cause],
  ): Activity[] {
    const fresh = instances.filter((instance) => !isLeaving(instance) || isRetained(instance));
    const ids = idsOf(fresh);
    const group = this.record.name;
    for (const instance of fresh)
      this.#world.removals.push({ id: providerIdOf(instance), group, cause });

    const message = 'The instance was terminated before it was in service.';
    const unborn = fresh.filter(({ lifecycleState }) => lifecycleState.startsWith('Pending'));
    this.#end(unborn.map(launchIdOf), 'Cancelled', message);
    const activities = instances.map((instance) => terminationOf(this.#world, instance, reason));
    this.#log(activities);
    this.#set({ desiredCapacity: this.record.desiredCapacity - lowerBy });
    this.changeInstances(ids, { lifecycleState: 'Terminating' });
    this.#setInEc2(ids, 'shutting-down');

    this.#after(this.#world.settings.operationMs, () => {
      const kept = idsOf(fresh.filter(({ abandonsHook }) => abandonsHook));
      this.#editInstances(kept, { lifecycleState: 'Terminating:Retained', abandonsHook: false });
      const ended = new Set(this.#idsIn(ids, 'Terminating'));
      this.#set({ instances: this.record.instances.filter((it) => !ended.has(it.instanceId)) });
      this.#setInEc2(ended, 'terminated');
      this.#end(
        activities.map(({ id }) => id),
        'Successful',
      );
    });
    return activities;
  }

  vanish(): void {
    this.#isGone = true;
    this.#setInEc2(idsOf(this.record.instances), 'terminated');
    this.#world.publish(this.record.name, undefined);
  }

  get isLaunching(): boolean {
    return this.#starting.length > 0;
  }

  get #surplus(): number {
    return unitsOf(this.record.instances.filter(fillsCapacity)) - this.record.desiredCapacity;
  }

  /** What a scale-in would take. */
  get #excess(): number {
    return this.#surplus - this.replacements.allowance;
  }

  get #shortfall(): number {
    return -this.#surplus - unitsOf(this.#starting);
  }

  /** Begins launches, whose instances are listed later. */
  #start(units: number, zones: readonly string[], reason: string): ReturnType<Launcher['launch']> {
    const result = this.launcher.launch(this.record, units, zones, this.#starting);
    const { instances } = result;
    this.#log(launchActivities(this.#world, result, reason, this.#raise));
    this.#raise = undefined;
    this.#starting = [...this.#starting, ...instances];
    if (instances.length > 0)
      this.#after(this.#world.settings.listingDelayMs, () => this.#list(instances));
    return result;
  }

  get #mayLaunch(): boolean {
    return !this.isHeld && !this.record.suspendedProcesses.includes('Launch');
  }

  #scaleOut(zones = this.record.zones): void {
    if (this.#shortfall <= 0 || !this.#mayLaunch) return;
    const { nextZoneDelayMs } = this.#world.settings;
    const now = nextZoneDelayMs > 0 ? zones.slice(0, 1) : zones;
    const { errors } = this.#start(this.#shortfall, now, CAPACITY_GAP);
    if (errors.length > 0 && now.length < zones.length)
      return this.#after(nextZoneDelayMs, () => this.#scaleOut(zones.slice(1)));
    if (errors.length === 0 || this.#scheduled.has('retry')) return;
    this.#scheduled.add('retry');
    this.#world.retryLater(() => {
      this.#scheduled.delete('retry');
      if (!this.#isGone) this.#scaleOut();
    });
  }

  #list(instances: readonly InstanceRecord[]): void {
    const arrived = new Map(instances.map((instance) => [launchIdOf(instance), instance]));
    this.#starting = this.#starting.filter((instance) => !arrived.has(launchIdOf(instance)));
    this.#set({
      instances: [...this.record.instances, ...instances],
      activities: this.record.activities.map((activity) => {
        const instance = arrived.get(activity.id);
        return instance ? withInstance(activity, instance) : activity;
      }),
    });
    this.#addToEc2(instances, 'pending');
    if (this.#surplus > 0) this.steer();

    this.#after(this.#world.settings.operationMs, () => {
      const booted = this.#idsIn(idsOf(instances), 'Pending');
      this.#editInstances(booted, { lifecycleState: 'InService' });
      this.#setInEc2(booted, 'running');
      this.#end(
        booted.map((instanceId) => launchIdOf({ instanceId })),
        'Successful',
      );
    });
  }

  #scaleIn(): void {
    const { instances, suspendedProcesses, terminationPolicy } = this.record;
    // Neither protection nor a suspended Terminate shields an instance before it is in service.
    const isShielded = (instance: InstanceRecord): boolean =>
      instance.lifecycleState === 'InService' &&
      (instance.protected || suspendedProcesses.includes('Terminate'));
    const candidates = instances.filter(
      (it) => fillsCapacity(it) && !isShielded(it) && !this.replacements.isReplacing(it),
    );
    if (terminationPolicy === 'NewestInstance') candidates.reverse();

    let surplus = this.#excess;
    const victims = candidates.filter(({ weight = 1 }) => {
      if (weight > surplus) return false;
      surplus -= weight;
      return true;
    });
    if (victims.length > 0)
      this.terminate(victims, this.wasLoweredOutside ? 'outside' : 'scale-in');
  }

  #replaceUnhealthy(): void {
    const { instances, suspendedProcesses } = this.record;
    if (HEALING_PROCESSES.some((process) => suspendedProcesses.includes(process))) return;
    this.terminate(instances.filter(needsHealing), 'eviction');
  }

  #addToEc2(instances: readonly InstanceRecord[], state: Ec2State, at?: number): void {
    const tags = { [GROUP_NAME_TAG]: this.record.name };
    for (const instance of instances) this.#world.instances.add({ ...instance, state, tags }, at);
  }

  #setInEc2(ids: Iterable<string>, state: Ec2State): void {
    for (const id of ids) this.#world.instances.change(id, { state });
  }

  #log(activities: readonly Activity[]): void {
    this.#set({ activities: [...activities, ...this.record.activities].slice(0, KEPT_ACTIVITIES) });
  }

  #end(activityIds: readonly string[], status: string, message?: string): void {
    const ids = new Set(activityIds);
    const ending = { status, message, endedAt: this.#world.timeline.now() };
    this.#set({
      activities: this.record.activities.map((it) => (ids.has(it.id) ? { ...it, ...ending } : it)),
    });
  }

  #idsIn(ids: readonly string[], lifecycleState: string): string[] {
    const inState = this.record.instances.filter((it) => it.lifecycleState === lifecycleState);
    const wanted = new Set(ids);
    return idsOf(inState).filter((id) => wanted.has(id));
  }

  #editInstances(ids: readonly string[], changes: Partial<InstanceRecord>): void {
    const edited = new Set(ids);
    this.#set({
      instances: this.record.instances.map((instance) =>
        edited.has(instance.instanceId) ? { ...instance, ...changes } : instance,
      ),
    });
  }

  #set(changes: Partial<GroupRecord>): void {
    this.record = { ...this.record, ...changes };
    this.#world.publish(this.record.name, this.record);
  }

  #schedule(task: Task, ms: number, run: () => void): void {
    if (this.#scheduled.has(task)) return;
    this.#scheduled.add(task);
    this.#after(ms, () => {
      this.#scheduled.delete(task);
      run();
    });
  }

  #after(ms: number, run: () => void): void {
    this.#world.timeline.after(ms, () => {
      if (!this.#isGone) run();
    });
  }
}

const needsHealing = ({ unhealthy, lifecycleState }: InstanceRecord): boolean =>
  unhealthy === true && lifecycleState === 'InService';

const idsOf = (instances: readonly InstanceRecord[]): string[] =>
  instances.map(({ instanceId }) => instanceId);
