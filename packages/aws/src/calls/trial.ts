import type { Clock, DriverCall } from '@nodegroups/core';
import { throwIfAborted, toCloudError, withTimeout } from '@nodegroups/core/driver';
import type { SendOptions } from './aws-api.js';

/** A denied call is tried again this often, so that its warning goes once the policy is mended. */
const RETRY_MS = 10 * 60_000;
/** The longest that a reply may hold up the start. */
const PATIENCE_MS = 3000;

type Send<T> = (subject: T, options: SendOptions) => Promise<unknown>;

/** A call that is made only to see whether it is denied. */
export class Trial<T> {
  denial: string | undefined;
  readonly #clock: Clock;
  readonly #send: Send<T>;
  #dueAt = -Infinity;

  constructor(clock: Clock, send: Send<T>) {
    this.#clock = clock;
    this.#send = send;
  }

  /** Rejects only if aborted. */
  async runIfDue(subject: T | undefined, { signal }: DriverCall): Promise<void> {
    const clock = this.#clock;
    if (subject === undefined || clock.now() < this.#dueAt) return;
    try {
      const limit = { clock, ms: PATIENCE_MS, what: 'the trial', signals: [signal] };
      await withTimeout(limit, (own) =>
        this.#send(subject, { immediate: true, trial: true, signal: own }),
      );
      this.denial = undefined;
      this.#dueAt = Infinity;
    } catch (thrown) {
      throwIfAborted(signal);
      const { code, message } = toCloudError(thrown);
      if (code === 'permission-denied') this.denial = message;
      this.#dueAt = clock.now() + RETRY_MS;
    }
  }
}
