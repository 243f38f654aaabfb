import { type CallOptions, type Clock, systemClock } from '@nodegroups/core';

/** So that one throttled request at start-up does not look like a total outage. */
const ASSUMED_REQUESTS = 4;
const DECAY_PERIOD_SECONDS = 20;
const DECAY_PER_PERIOD = 0.8;
/** Below this share of throttled requests, retries alone cope. */
const TOLERATED_SHARE = 0.1;
const LONGEST_DELAY_SECONDS = 60;

/** Works out a pause from the share of recent requests that were throttled. */
export class Backoff {
  readonly #clock: Clock;
  #requests = ASSUMED_REQUESTS;
  #throttled = 0;
  #decayedAt: number;

  constructor({ clock = systemClock }: { clock?: Clock | undefined } = {}) {
    this.#clock = clock;
    this.#decayedAt = clock.now();
  }

  /** Counts a request, and returns how long it should wait: from nothing to a minute. */
  nextDelayMs(): number {
    this.#decay();
    this.#requests++;
    if (this.#throttled / this.#requests < TOLERATED_SHARE) return 0;
    const seconds = Math.floor((LONGEST_DELAY_SECONDS * this.#throttled) / this.#requests);
    return 1000 * Math.min(seconds, LONGEST_DELAY_SECONDS);
  }

  reportThrottled(): void {
    this.#throttled++;
  }

  #decay(): void {
    const now = this.#clock.now();
    const seconds = Math.floor((now - this.#decayedAt) / 1000);
    if (seconds <= DECAY_PERIOD_SECONDS) return;
    const kept = DECAY_PER_PERIOD ** (seconds / DECAY_PERIOD_SECONDS);
    this.#requests *= kept;
    this.#throttled *= kept;
    this.#decayedAt = now;
  }
}

/**
 * Slows every request to a service once some are throttled, since AWS counts them all against one
 * limit for the account and region. Give one to all the providers that share those.
 *
 * Once a tenth of the recent requests were throttled, each request first waits that share of a
 * minute. A provider does not count a throttled reply that is the only one in a minute. Nor does it
 * pause between a write and the read that it was planned from.
 */
export class CrossRequestRetryDelay {
  readonly #clock: Clock;
  readonly #backoffs = new Map<string, Backoff>();

  constructor({ clock = systemClock }: { clock?: Clock | undefined } = {}) {
    this.#clock = clock;
  }

  /** Await it before each attempt. */
  async wait(service: string, { signal }: CallOptions = {}): Promise<void> {
    const delayMs = this.backoff(service).nextDelayMs();
    if (delayMs > 0) await this.#clock.sleep(delayMs, signal);
  }

  backoff(service: string): Backoff {
    const backoff = this.#backoffs.get(service) ?? new Backoff({ clock: this.#clock });
    this.#backoffs.set(service, backoff);
    return backoff;
  }
}
