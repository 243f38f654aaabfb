import {
  CloudError,
  type GroupLock,
  type NodeGroup,
  parseQuantity,
  waitFor,
} from '@nodegroups/core';
import type { ManualClock } from '@nodegroups/testing';
import type { ModelAdapter, ModelCloud } from './adapter.js';
import { Auditor, type WriteKind } from './auditor.js';
import { Books } from './books.js';
import { Process, sharedLock } from './process.js';
import type { Company, Step } from './steps.js';

export type Tally = Record<string, number>;

const MIN_SIZE = 1;
/** The resource limit, as a share of what the groups' maximums add up to: it must bind often. */
const CORE_SHARE = 0.7;
/** Longer than any `Retry-After` that a fault leaves behind. */
const RECOVERY_MS = 10 * 60_000;
const LONGEST_LAUNCH_MS = 15 * 60_000;
const FOREVER_MS = 24 * 60 * 60_000;
const BUGS = ['TypeError', 'RangeError', 'ReferenceError'];

const sorted = (ids: readonly string[]) => ids.toSorted().join(', ');

async function coresOfGroups(cloud: ModelCloud, clock: ManualClock) {
  const provider = await cloud.start({ clock, nodes: cloud.groups.map((id) => `0:1:${id}`) });
  const cores = new Map<string, number>();
  for (const id of cloud.groups) {
    const { node } = await provider.nodeGroup(id).templateNodeInfo();
    cores.set(id, parseQuantity(node.status!.capacity!.cpu!));
  }
  await provider.cleanup();
  return cores;
}

/** One run: a simulation, the processes on it, and the calls in flight. */
export class World {
  readonly cloud: ModelCloud;
  readonly books: Books;
  readonly #processes: Process[];
  readonly #lock: GroupLock | undefined;
  readonly #firstSeenAt = new Map<string, number>();
  /** Evicted machines that the cloud kept in its target. */
  readonly #replaced = new Set<string>();
  #changes = 0;

  static async open(adapter: ModelAdapter, clock: ManualClock, company: Company, tally: Tally) {
    const cloud = await adapter.create(clock);
    const { maxSize = 5 } = adapter;
    const coresEach = await coresOfGroups(cloud, clock);
    const each = [...coresEach.values()];
    const maxCores = Math.max(
      CORE_SHARE * maxSize * each.reduce((a, b) => a + b),
      2 * Math.max(...each),
    );
    const limits = { minSize: MIN_SIZE, maxSize, coresEach, maxCores };
    const world = new World(new Auditor(adapter, cloud, clock, limits, company), tally);
    for (const process of world.#processes) await world.#start(process);
    world.#count(company);
    return world;
  }

  private constructor(
    readonly auditor: Auditor,
    readonly tally: Tally,
  ) {
    this.cloud = auditor.cloud;
    this.books = new Books(auditor);
    const length = auditor.company === 'alone' ? 1 : 2;
    this.#processes = Array.from({ length }, () => new Process(auditor.clock));
    this.#lock = auditor.company === 'locked' ? sharedLock() : undefined;
  }

  get provider() {
    return this.#processes[0]!.provider;
  }

  processOf({ process }: Step) {
    return this.#processes[process % this.#processes.length]!;
  }

  machinesOlderThan(ms: number) {
    const seenBy = this.auditor.clock.now() - ms;
    return [...this.#firstSeenAt].flatMap(([id, at]) => (at < seenBy ? id : []));
  }

  groupOf(machineId: string) {
    return this.auditor.groupOf.get(machineId)!;
  }

  /** Starts a call, and does not wait for it. */
  track<T>(step: Step, call: () => Promise<T>, onEnd = (_outcome: T | CloudError) => {}) {
    const { action } = step;
    const { inFlight } = this.processOf(step);
    const ended = (async () => call())()
      .then(
        (value) => {
          this.#count(action);
          onEnd(value);
        },
        (error) => {
          this.auditor.require(error instanceof CloudError, `${action} threw ${error?.stack}`);
          this.#requireNoBug(error);
          onEnd(error);
        },
      )
      .finally(() => inFlight.delete(ended));
    inFlight.add(ended);
  }

  write<T>(
    step: Step,
    groupIds: readonly string[],
    options: WriteKind,
    call: (group: NodeGroup) => Promise<T>,
    onEnd = (_outcome: T | CloudError) => {},
  ) {
    this.#changes++;
    const process = this.processOf(step);
    const end = this.auditor.beginWrite(process, groupIds, options);
    this.track(
      step,
      () => call(process.provider.nodeGroup(groupIds[0]!)),
      (outcome) => {
        onEnd(outcome);
        const isCutOff = outcome instanceof CloudError && outcome.code === 'aborted';
        end(isCutOff ? outcome.effect : undefined);
      },
    );
  }

  outside(action: string, groupId: string, act: () => void, evicted?: string) {
    const { auditor } = this;
    this.#changes++;
    this.#count(action);
    const before = auditor.sizeOf(groupId);
    // What a roll-back loses, its caller is never told of. And an increase may keep what a resize doomed.
    const isSure =
      evicted !== undefined &&
      !auditor.mayBeRolledBack(evicted) &&
      !this.#isUnseen(groupId, evicted);
    auditor.outside(groupId, act);
    const change = auditor.sizeOf(groupId) - before;
    if (evicted !== undefined && change === 0) this.#replaced.add(evicted);
    if (change > 0 || isSure) this.books.explain(groupId, change);
  }

  /** Call before a write. The result tells whether that write has had the cloud to itself. */
  watchForCompany() {
    const wasIdle = this.#processes.every(({ inFlight }) => inFlight.size === 0);
    const expected = this.#changes + 1;
    return () => wasIdle && this.#changes === expected;
  }

  drain(processes = this.#processes) {
    return this.#await(Promise.all(processes.flatMap(({ inFlight }) => [...inFlight])));
  }

  async restart(process: Process) {
    await this.#stop(process);
    this.auditor.noteRestart();
    this.#count('restart');
    try {
      await this.#start(process);
    } catch (error) {
      if (!(error instanceof CloudError)) throw error;
      this.cloud.heal();
      await this.auditor.clock.sleep(RECOVERY_MS);
      await this.#start(process);
    }
  }

  /** Stops the faults. A forced refresh must then agree with the cloud. */
  async calm() {
    const { cloud, auditor } = this;
    cloud.heal();
    await this.drain();
    await auditor.clock.sleep(RECOVERY_MS);
    await this.#settle();
    this.books.balance();
    auditor.noteCalm();
    for (const group of this.#processes.flatMap(({ provider }) => provider.nodeGroups())) {
      const { id } = group;
      const counted = group.nodes().filter((node) => node.countsTowardTarget);
      const shown = sorted(counted.filter((node) => !node.placeholder).map((node) => node.id));
      const real = sorted(cloud.machines(id));
      const target = cloud.targetSize?.(id) ?? counted.length;
      auditor.require(shown === real, `"${id}" shows [${shown}], and the cloud has [${real}]`);
      auditor.require(
        group.targetSize === target,
        `"${id}" shows a target of ${group.targetSize}, not ${target}`,
      );
      auditor.require(
        !group.health.error,
        `"${id}" is still stale: ${group.health.error?.message}`,
      );
    }
  }

  /** After `calm`, every valid write must succeed. It leaves the groups empty, and nothing behind. */
  async proveRecovery() {
    const { cloud, auditor } = this;
    for (const id of cloud.groups) await this.#empty(id);
    for (const id of cloud.groups) {
      auditor.account(id).allowed += 2;
      const operation = await this.provider.nodeGroup(id).increaseSize(2);
      await this.#settle();
      const { status } = await waitFor(this.provider, operation, { timeoutMs: RECOVERY_MS });
      const size = cloud.machines(id).length;
      auditor.require(
        status === 'done' && size === 2,
        `adding 2 to the empty "${id}" is ${status}, with ${size}`,
      );
      await this.#empty(id);
    }
    auditor.noteCalm();
    this.books.forget();
    const leaks = cloud.leaks?.() ?? [];
    auditor.require(leaks.length === 0, `left in the cloud: ${sorted(leaks)}`);
  }

  async close() {
    for (const process of this.#processes) await this.#stop(process);
    for (const [fault, times] of Object.entries(this.cloud.fired())) this.#count(fault, times);
    await this.cloud.close?.();
  }

  async #empty(groupId: string) {
    const group = this.provider.nodeGroup(groupId);
    const ids = group.nodes().map(({ id }) => id);
    const resizes = this.cloud.resizes().length;
    this.auditor.noteNamed(groupId, ids);
    this.auditor.account(groupId).mayPassMinimum = true;
    await group.deleteNodes(ids, { force: true }).catch(async (error) => {
      // A delete that is stuck keeps a group busy, and what else it does cannot be told for a while.
      const isStuck = group.nodes().some(({ state }) => state === 'deleting');
      if (error.code !== 'conflict' || !isStuck) throw error;
      await this.auditor.clock.sleep(LONGEST_LAUNCH_MS);
      await group.deleteNodes(ids, { force: true });
    });
    await this.#settle();
    // The kept surplus: a spare that the cloud launched just then stays, and the caller is warned.
    if (
      this.cloud
        .resizes()
        .slice(resizes)
        .some(({ kept }) => kept)
    )
      await this.#empty(groupId);
    const left = Math.max(group.targetSize, this.auditor.sizeOf(groupId));
    this.auditor.require(left === 0, `"${groupId}" has ${left} after all were deleted`);
  }

  /** Twice, since a refresh may itself send the last step of a write. */
  async #settle() {
    for (let round = 0; round < 2; round++) {
      await this.cloud.settle();
      for (const { provider } of this.#processes) await provider.refresh({ force: true });
    }
  }

  async #start(process: Process) {
    const { minSize, maxSize, maxCores } = this.auditor.limits;
    let wroteAt: number | undefined;
    const starting = this.cloud.start({
      clock: process.clock,
      lock: this.#lock,
      nodes: this.cloud.groups.map((id) => `${minSize}:${maxSize}:${id}`),
      resourceLimits: { cores: { max: maxCores } },
      onEvent: (event) => {
        if (event.type === 'launch-failed')
          for (const id of event.instanceIds) this.auditor.failedLaunches.add(id);
        // Its caller has been told that the machines stay.
        if (event.type === 'delete-failed')
          this.books.explain(event.groupId, event.instanceIds.length);
        if (event.type === 'target-changed' && event.cause === 'write')
          wroteAt = process.clock.now();
        if (event.type === 'instance-changed' && wroteAt === process.clock.now())
          this.#noteDeleted(event);
        if (event.type === 'instance-changed')
          this.auditor.groupOf.set(event.instance.id, event.groupId);
        if (event.type === 'instance-changed' && !event.previousState)
          this.#firstSeenAt.set(event.instance.id, process.clock.now());
        if ('error' in event) this.#requireNoBug(event.error);
      },
    });
    process.provider = await this.#await(starting);
  }

  /** The clock never skips to a time limit alone, so a call that hangs needs someone asleep. */
  async #await<T>(work: Promise<T>) {
    const ended = new AbortController();
    this.auditor.clock.sleep(FOREVER_MS, ended.signal).catch(() => {});
    return work.finally(() => ended.abort());
  }

  /** The unseen machine: where there is no target to fall, nothing tells whose launch it was. */
  #isUnseen(groupId: string, id: string) {
    if (this.cloud.targetSize) return false;
    const groups = this.#processes.flatMap(({ provider }) => provider.nodeGroups());
    return groups.some(
      (group) => group.id === groupId && !group.nodes().some((node) => node.id === id),
    );
  }

  /** The reclaimed machine: a delete that names one lowers nothing, and its replacement stays. */
  #noteDeleted({ groupId, instance }) {
    if (instance.state === 'deleting' && this.#replaced.delete(instance.id))
      this.books.explain(groupId, 1);
  }

  #requireNoBug(error) {
    for (let cause = error; cause; cause = cause.cause)
      this.auditor.require(!BUGS.includes(cause.name), `an error was caused by ${cause.stack}`);
  }

  async #stop(process: Process) {
    if (this.auditor.withdrawals) this.auditor.withdrawals.restarts++;
    await process.provider.cleanup();
    await this.drain([process]);
    const timers = process.clock.pendingTimers;
    this.auditor.require(timers === 0, `${timers} timers outlived cleanup`);
  }

  #count(what: string, times = 1) {
    this.tally[what] = (this.tally[what] ?? 0) + times;
  }
}
