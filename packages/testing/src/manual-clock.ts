import { setImmediate } from 'node:timers';
import type { Clock } from '@nodegroups/core';
import { onAbort, throwIfAborted } from '@nodegroups/core/driver';

interface Timer {
  readonly at: number;
  readonly fire: () => void;
  /** A sleep is meant to run out; a deadline is not. */
  readonly isSleep: boolean;
}

// Node's streams, which the SDKs read their replies from, take a few turns of the event loop.
const TURNS_TO_SETTLE = 3;

async function letWorkRun(): Promise<void> {
  for (let turn = 0; turn < TURNS_TO_SETTLE; turn++)
    await new Promise((resolve) => setImmediate(resolve));
}

/**
 * A clock that moves only when told to. Give the same one to a simulated cloud and to its provider.
 * It starts at 2026-01-01, unless you pass a date.
 */
export class ManualClock implements Clock {
  #now: number;
  readonly #timers = new Set<Timer>();
  readonly #sleepListeners = new Set<() => void>();

  constructor(start: Date = new Date('2026-01-01T00:00:00Z')) {
    this.#now = start.getTime();
  }

  /** Sleeps and deadlines that have neither fired nor been cancelled. */
  get pendingTimers(): number {
    return this.#timers.size;
  }

  now(): number {
    return this.#now;
  }

  sleep(ms: number, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      throwIfAborted(signal);
      const cancel = this.#set(ms, true, () => {
        stop();
        resolve();
      });
      const stop = onAbort(signal, (error) => {
        cancel();
        reject(error);
      });
      for (const listener of this.#sleepListeners) listener();
    });
  }

  deadline(ms: number, onExpiry: () => void): () => void {
    return this.#set(ms, false, onExpiry);
  }

  /** Moves time on, firing each timer on the way and letting the work that it wakes run. */
  async advance(ms: number): Promise<void> {
    const end = this.#now + ms;
    await letWorkRun();
    while (this.#fireNext(end)) await letWorkRun();
    this.#now = Math.max(this.#now, end);
  }

  /**
   * Awaits `work`, and skips time whenever something sleeps: a retry's pause, a simulated latency,
   * `waitFor`. It never skips to a deadline alone; to let a call time out, use `advance`.
   */
  async run<T>(work: PromiseLike<T>): Promise<T> {
    let isDone = false;
    let wake = (): void => {};
    const listener = (): void => wake();
    const finish = (): void => {
      isDone = true;
      wake();
    };
    const result = Promise.resolve(work);
    result.then(finish, finish);

    this.#sleepListeners.add(listener);
    for (await letWorkRun(); !isDone; await letWorkRun()) {
      if ([...this.#timers].some(({ isSleep }) => isSleep)) this.#fireNext(Infinity);
      else await new Promise<void>((resolve) => (wake = resolve));
    }
    this.#sleepListeners.delete(listener);
    return result;
  }

  #set(ms: number, isSleep: boolean, fire: () => void): () => void {
    const timer = { at: this.#now + Math.max(0, ms), fire, isSleep };
    this.#timers.add(timer);
    return () => void this.#timers.delete(timer);
  }

  /** Fires the earliest timers, if they are due by `limit`. */
  #fireNext(limit: number): boolean {
    let at = Infinity;
    for (const timer of this.#timers) at = Math.min(at, timer.at);
    if (at === Infinity || at > limit) return false;
    this.#now = Math.max(this.#now, at);
    for (const timer of Array.from(this.#timers)) {
      if (timer.at === at && this.#timers.delete(timer)) timer.fire();
    }
    return true;
  }
}
