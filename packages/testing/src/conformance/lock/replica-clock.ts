import type { Clock } from '@nodegroups/core';
import { abortable } from '@nodegroups/core/driver';

/** One replica's view of time: wrong by a fixed amount, and with timers that can be held back. */
export class ReplicaClock implements Clock {
  readonly #clock: Clock;
  readonly #skewMs: number;
  /** The timers that came due while it was frozen. */
  #overdue: Set<() => void> | undefined;

  constructor(clock: Clock, skewMs: number) {
    this.#clock = clock;
    this.#skewMs = skewMs;
  }

  freeze(): void {
    this.#overdue ??= new Set();
  }

  thaw(): void {
    for (const fire of this.#overdue ?? []) fire();
    this.#overdue = undefined;
  }

  now(): number {
    return this.#clock.now() + this.#skewMs;
  }

  async sleep(ms: number, signal?: AbortSignal): Promise<void> {
    await this.#clock.sleep(ms, signal);
    await abortable(new Promise<void>((resolve) => this.#whenRunning(resolve)), signal);
  }

  deadline(ms: number, onExpiry: () => void): () => void {
    const fire = (): void => onExpiry();
    const cancel = this.#clock.deadline(ms, () => this.#whenRunning(fire));
    return () => {
      cancel();
      this.#overdue?.delete(fire);
    };
  }

  #whenRunning(fire: () => void): void {
    if (this.#overdue) this.#overdue.add(fire);
    else fire();
  }
}
