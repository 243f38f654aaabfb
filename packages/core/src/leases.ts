// A `GroupLock` on leases that run out: waiting for one, renewing it, and knowing when it is lost.
import { createHash, randomUUID } from 'node:crypto';
import { abortable, onAbort, throwIfAborted } from './abort.js';
import type { GroupLock } from './api/provider.js';
import { assertNumber } from './arguments.js';
import { type Clock, systemClock, withTimeout } from './clock.js';
import { CloudError, quote, reviseError, toCloudError } from './errors.js';

/** One group's lease in a store. `holder` is a UUID, new for each turn. */
export interface Lease {
  /**
   * Takes it if it is free or has run out. `caller` fires if the caller gives up. Let that cut off
   * reads only: a claim that is dropped half-way blocks everyone until it runs out.
   */
  claim(holder: string, signal: AbortSignal, caller: AbortSignal | undefined): Promise<boolean>;
  /** False if it is no longer this holder's. */
  renew(holder: string, signal: AbortSignal): Promise<boolean>;
  /** Must leave another holder's lease alone. */
  release(holder: string, signal: AbortSignal): Promise<void>;
}

export interface LeaseTerms {
  /** Stands for the group: at most 62 lower-case letters, digits and hyphens. */
  readonly name: string;
  readonly clock: Clock;
  /** For this long after a claim or a renewal, the store must let no other claim succeed. */
  readonly durationMs: number;
}

const DEFAULT_DURATION_MS = 30_000;
const POLL_MS = 250;
const RENEWALS_PER_DURATION = 6;
/** A holder gives up this early, which leaves its last write time to land before another starts. */
const TRUSTED_SHARE = 2 / 3;

/** A lock on one lease for each group. `open` is called once for each, and must make no call. */
export function lockOnLeases(
  options: { clock?: Clock | undefined; durationMs?: number | undefined },
  open: (terms: LeaseTerms) => Lease,
): GroupLock {
  const { clock = systemClock, durationMs = DEFAULT_DURATION_MS } = options;
  assertNumber('durationMs', durationMs, 'a positive integer');
  const claimants = new Map<string, Claimant>();

  return async (groupId, run, { signal }) => {
    const terms = { name: leaseNameOf(groupId), clock, durationMs };
    const claimant = claimants.get(terms.name) ?? new Claimant(open(terms), terms);
    claimants.set(terms.name, claimant);

    const tenure = await claimant.acquire(signal).catch((thrown: unknown) => {
      const error = toCloudError(thrown);
      // Whatever became of the lease, the group is untouched.
      throw reviseError(error, {
        message: `cannot lock ${quote(groupId)}: ${error.message}`,
        effect: 'none',
      });
    });
    try {
      throwIfAborted(signal);
      throwIfAborted(tenure.lost);
      return await run(tenure.lost);
    } finally {
      await tenure.end();
    }
  };
}

/** A valid name for any id. Case is ignored, as Azure ignores it. */
function leaseNameOf(groupId: string): string {
  const id = groupId.toLowerCase();
  const hash = createHash('sha256').update(id).digest('hex').slice(0, 10);
  return `nodegroups-${id.slice(0, 40).replaceAll(/[^a-z0-9]/g, '-')}-${hash}`;
}

/** This process's dealings with one lease. */
class Claimant {
  readonly terms: LeaseTerms;
  readonly #lease: Lease;
  #releasedAt = -Infinity;

  constructor(lease: Lease, terms: LeaseTerms) {
    this.#lease = lease;
    this.terms = terms;
  }

  async acquire(caller: AbortSignal | undefined): Promise<Tenure> {
    const { clock, durationMs } = this.terms;
    const holder = randomUUID();
    throwIfAborted(caller);
    // Stands back after a turn, or a busy replica would never let the others in.
    const restMs = Math.min(POLL_MS, this.#releasedAt + POLL_MS - clock.now());
    if (restMs > 0) await clock.sleep(restMs, caller);

    for (let answeredAt = clock.now(); ;) {
      const sentAt = clock.now();
      let pauseMs = POLL_MS;
      try {
        const claim = (signal: AbortSignal) => this.#lease.claim(holder, signal, caller);
        if (await this.#call('the claim', durationMs, claim))
          return new Tenure(this, holder, sentAt);
        answeredAt = clock.now();
      } catch (thrown) {
        const error = toCloudError(thrown, 'unknown');
        if (error.effect === 'unknown' || error.code === 'timeout') await this.release(holder);
        const throttledMs = clock.now() - answeredAt;
        if (error.code !== 'throttled' || throttledMs >= durationMs) throw error;
        // Ever longer, since the holder's renewals are throttled with us.
        pauseMs += throttledMs / 2;
      }
      await clock.sleep((pauseMs * (1 + Math.random())) / 2, caller);
    }
  }

  renew(holder: string, limitMs: number, lost: AbortSignal): Promise<boolean> {
    return this.#call('the renewal', limitMs, (signal) => this.#lease.renew(holder, signal), lost);
  }

  /** Never rejects: a lease that is not released runs out. */
  async release(holder: string): Promise<void> {
    const release = (signal: AbortSignal) => this.#lease.release(holder, signal);
    await this.#call('the release', this.terms.durationMs, release).catch(() => {});
    this.#releasedAt = this.terms.clock.now();
  }

  #call<T>(
    what: string,
    ms: number,
    send: (signal: AbortSignal) => Promise<T>,
    stop?: AbortSignal,
  ): Promise<T> {
    const limit = { clock: this.terms.clock, ms, what, signals: [stop] };
    return withTimeout(limit, (signal) => abortable(send(signal), signal));
  }
}

/** A claimed lease, renewed until `end`. */
class Tenure {
  readonly lost: AbortSignal;
  readonly #claimant: Claimant;
  readonly #holder: string;
  readonly #loss = new AbortController();
  readonly #ended = new AbortController();
  readonly #renewing: Promise<void>;
  #isLost = false;
  #trustedUntil = Infinity;
  #cancelExpiry = (): void => {};

  constructor(claimant: Claimant, holder: string, claimedAt: number) {
    this.#claimant = claimant;
    this.#holder = holder;
    // A process that was frozen runs other code before its overdue timers, which may not even have
    // counted the pause. So each look at the signal looks at the clock.
    this.lost = Object.defineProperties(this.#loss.signal, {
      aborted: { get: () => this.#checkLost() },
      throwIfAborted: { value: () => throwIfAborted(this.lost) },
    });
    this.#trustFrom(claimedAt);
    this.#renewing = this.#renewUntilEnded(claimedAt);
  }

  /** A lost lease is left to run out: a write that was cut off may still be on its way. */
  async end(): Promise<void> {
    this.#ended.abort();
    await this.#renewing;
    this.#cancelExpiry();
    if (this.#checkLost()) return;
    this.#trustedUntil = Infinity;
    await this.#claimant.release(this.#holder);
  }

  async #renewUntilEnded(claimedAt: number): Promise<void> {
    const { clock, durationMs } = this.#claimant.terms;
    const intervalMs = durationMs / RENEWALS_PER_DURATION;

    // From one sending to the next, so that a renewal that hangs leaves time for another.
    let sentAt = claimedAt;
    const pauseMs = (): number =>
      Math.min(intervalMs, Math.max(0, sentAt + intervalMs - clock.now()));
    while (!this.#checkLost() && (await this.#outlasts(pauseMs()))) {
      try {
        sentAt = clock.now();
        if (await this.#claimant.renew(this.#holder, 2 * intervalMs, this.lost))
          this.#trustFrom(sentAt);
        else this.#lose('another replica has taken the lease');
      } catch {
        // The next renewal may work. If none does, the expiry fires.
      }
    }
  }

  /** Not a sleep: most turns end first, and a manual clock would skip ahead to every renewal. */
  #outlasts(ms: number): Promise<boolean> {
    return new Promise((resolve) => {
      const cancel = this.#claimant.terms.clock.deadline(ms, () => {
        stop();
        resolve(true);
      });
      const stop = onAbort(this.#ended.signal, () => {
        cancel();
        resolve(false);
      });
    });
  }

  /** From when the request was sent, which is before the store or any other replica saw it. */
  #trustFrom(sentAt: number): void {
    const { clock, durationMs } = this.#claimant.terms;
    this.#trustedUntil = sentAt + durationMs * TRUSTED_SHARE;
    this.#cancelExpiry();
    if (!this.#checkLost())
      this.#cancelExpiry = clock.deadline(this.#trustedUntil - clock.now(), () => this.#expire());
  }

  #checkLost(): boolean {
    if (this.#claimant.terms.clock.now() >= this.#trustedUntil) this.#expire();
    return this.#isLost;
  }

  #expire(): void {
    this.#lose('the lease could not be renewed in time');
  }

  #lose(reason: string): void {
    if (this.#isLost) return;
    this.#isLost = true;
    this.#loss.abort(new CloudError('conflict', reason));
  }
}
