import { randomUUID } from 'node:crypto';
import { type Clock, type GroupLock, systemClock } from '@nodegroups/core';
import { CountingClock } from '../counting-clock.js';
import { expectTrue } from '../expect.js';
import type { LockHarness } from './harness.js';
import { ReplicaClock } from './replica-clock.js';

const LOOKS_PER_DURATION = 100;

export interface Replica {
  readonly lock: GroupLock;
  readonly clock: ReplicaClock;
  readonly timers: CountingClock;
}

/** One call of a lock, whose work lasts until the check ends it. */
export class Turn {
  /** Set when the work begins. */
  lost: AbortSignal | undefined;
  outcome: PromiseSettledResult<unknown> | undefined;
  readonly work = Promise.withResolvers<unknown>();
  readonly caller = new AbortController();

  start(lock: GroupLock, groupId: string): this {
    const run = (lost: AbortSignal): Promise<unknown> => {
      this.lost = lost;
      return this.work.promise;
    };
    const call = async (): Promise<unknown> => lock(groupId, run, { signal: this.caller.signal });
    void Promise.allSettled([call()]).then(([outcome]) => (this.outcome = outcome));
    return this;
  }

  /** Whether the work has begun. Throws what the lock threw instead. */
  get hasBegun(): boolean {
    if (!this.lost && this.outcome?.status === 'rejected') throw this.outcome.reason;
    return this.lost !== undefined;
  }
}

/** The replicas and turns of one check. Times are counted in the lock's durations. */
export class LockTrial {
  readonly harness: LockHarness;
  /** Its own, so that checks can share a store at the same time. */
  readonly groupId = randomUUID();
  readonly #clock: Clock;
  readonly #replicas: Replica[] = [];
  readonly #turns: Turn[] = [];

  constructor(harness: LockHarness) {
    this.harness = harness;
    this.#clock = harness.clock ?? systemClock;
  }

  async replica(skewMs = 0): Promise<Replica> {
    const clock = new ReplicaClock(this.#clock, skewMs);
    const timers = new CountingClock(clock);
    const replica = { lock: await this.harness.connect(timers), clock, timers };
    this.#replicas.push(replica);
    // An SDK's first call reads files, for which a manual clock would not wait later.
    await replica.lock(`${this.#replicas.length}-${this.groupId}`, () => Promise.resolve(), {});
    return replica;
  }

  ask({ lock }: Replica, groupId: string = this.groupId, turn = new Turn()): Turn {
    this.#turns.push(turn);
    return turn.start(lock, groupId);
  }

  async hold(replica: Replica, groupId: string = this.groupId): Promise<Turn> {
    const turn = this.ask(replica, groupId);
    await this.expectSoon(
      () => turn.hasBegun,
      `the free group ${JSON.stringify(groupId)} was not given`,
    );
    return turn;
  }

  async end(turn: Turn, result?: unknown): Promise<void> {
    turn.work.resolve(result);
    await this.expectSoon(() => turn.outcome, 'the call did not end with its work');
  }

  /** Whether `isSo` comes true within that many durations. */
  async within(durations: number, isSo: () => unknown): Promise<boolean> {
    const { durationMs } = this.harness;
    const end = this.#clock.now() + durations * durationMs;
    while (!isSo()) {
      if (this.#clock.now() >= end) return false;
      await this.#clock.sleep(durationMs / LOOKS_PER_DURATION);
    }
    return true;
  }

  /** Sooner than a lease would run out. */
  async expectSoon(isSo: () => unknown, otherwise: string): Promise<void> {
    expectTrue(await this.within(3 / 4, isSo), otherwise);
  }

  async close(): Promise<void> {
    for (const { caller, work } of this.#turns) {
      caller.abort();
      work.resolve(undefined);
    }
    for (const { clock } of this.#replicas) clock.thaw();
    await this.within(2, () => this.#turns.every(({ outcome }) => outcome));
    await this.harness.close?.();
  }
}
