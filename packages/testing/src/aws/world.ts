import type { Clock } from '@nodegroups/core';
import type { FakeRemoval } from '../simulation/removal.js';
import { Timeline } from '../simulation/timeline.js';
import { Catalogue } from './catalogue.js';
import { type Ec2Instance, GROUP_NAME_TAG, Instances, isEnding } from './ec2/instances.js';
import { PLAIN_GROUP_TAG, type PlainGroup } from './ec2/plain-group.js';
import type { FakeManagedNodeGroup, GroupRecord } from './group-record.js';
import { type FakeAwsSettings, LONGEST_LAG_MS } from './settings.js';

/** A change of a group's desired capacity, or of a plain group's instances, that the cloud accepted from a client. */
export interface AwsResize {
  readonly group: string;
  readonly from: number;
  readonly to: number;
  /** The capacity that instances filled just before. A raise up to this launches nothing. */
  readonly filled: number;
}

/** The state of one account in one region. */
export class World {
  readonly clock: Clock;
  readonly settings: Required<FakeAwsSettings>;
  readonly timeline: Timeline;
  readonly instances: Instances;
  readonly catalogue = new Catalogue();
  readonly managedNodeGroups: FakeManagedNodeGroup[] = [];
  readonly plainGroups = new Map<string, PlainGroup>();
  readonly removals: FakeRemoval[] = [];
  readonly resizes: AwsResize[] = [];
  /** Each group's recent states, oldest first. `undefined` is its deletion. */
  readonly #histories = new Map<string, { at: number; record: GroupRecord | undefined }[]>();
  #heldRetries: (() => void)[] | undefined;
  #serial = 0;

  constructor(clock: Clock, settings: Required<FakeAwsSettings>) {
    this.clock = clock;
    this.settings = settings;
    this.timeline = new Timeline(clock);
    this.instances = new Instances(this.timeline, settings);
  }

  /** Hexadecimal, and as long as the tail of an instance id. */
  nextId(): string {
    return (++this.#serial).toString(16).padStart(17, '0');
  }

  publish(name: string, record: GroupRecord | undefined, at = this.timeline.now()): void {
    const history = this.#histories.get(name) ?? [];
    if (history.at(-1)?.at === at) history.pop();
    history.push({ at, record });
    while ((history[1]?.at ?? at) < at - LONGEST_LAG_MS) history.shift();
    this.#histories.set(name, history);
  }

  /** The groups as they were `lagMs` ago. */
  records(lagMs = 0): GroupRecord[] {
    return [...this.#histories.keys()].flatMap((name) => this.record(name, lagMs) ?? []);
  }

  record(name: string, lagMs = 0): GroupRecord | undefined {
    const then = this.timeline.now() - lagMs;
    return this.#histories.get(name)?.findLast(({ at }) => at <= then)?.record;
  }

  /** The instances outside Auto Scaling that have not been terminated: all, or those of one group. */
  plainInstances(group?: string): Ec2Instance[] {
    return this.instances
      .all()
      .filter(({ state, tags }) => state !== 'terminated' && !Object.hasOwn(tags, GROUP_NAME_TAG))
      .filter(({ tags }) => group === undefined || tags[PLAIN_GROUP_TAG] === group);
  }

  liveIn(group: string): number {
    return this.plainInstances(group).filter((it) => !isEnding(it)).length;
  }

  /** After a client's request to a plain group that had `from` live instances. */
  noteResize(group: string, from: number): void {
    const to = this.liveIn(group);
    if (to !== from) this.resizes.push({ group, from, to, filled: from });
  }

  /** Schedules another try at a launch that failed. */
  retryLater(run: () => void): void {
    if (this.#heldRetries) this.#heldRetries.push(run);
    else this.timeline.after(this.settings.launchRetryMs, run);
  }

  /** Runs all that is scheduled. A launch that fails again waits as usual, or this would never end. */
  finishOperations(): void {
    this.timeline.catchUp();
    const held: (() => void)[] = (this.#heldRetries = []);
    this.timeline.catchUp(Infinity);
    this.#heldRetries = undefined;
    for (const run of held) this.retryLater(run);
  }
}
