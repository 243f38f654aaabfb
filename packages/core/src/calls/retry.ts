import pRetry from 'p-retry';
import type { Clock } from '../clock.js';
import { defined } from '../defined.js';
import { type CloudError, toCloudError } from '../errors.js';

export interface RetryPolicy {
  readonly retries: number;
  readonly firstDelayMs: number;
  /** Each delay is this many times the last. */
  readonly factor: number;
  /** Each delay is lengthened at random by up to this share of it. */
  readonly jitter: number;
  /** A `Retry-After` beyond this is reported to the caller instead of waited for. */
  readonly longestWaitMs: number;
}

export const DEFAULT_RETRY_POLICY: RetryPolicy = {
  retries: 3,
  firstDelayMs: 500,
  factor: 2,
  jitter: 0.2,
  longestWaitMs: 10_000,
};

export function withDefaults(policy?: Partial<RetryPolicy>): RetryPolicy {
  return { ...DEFAULT_RETRY_POLICY, ...defined({ ...policy }) };
}

interface Retrying {
  readonly policy: RetryPolicy;
  readonly clock: Clock;
  readonly signal: AbortSignal;
  readonly when: (error: CloudError) => boolean;
}

/**
 * p-retry counts the attempts. It can pause only on `setTimeout`, and knows no `Retry-After`, so the
 * pauses are taken here, on the injected clock.
 */
export function retry<T>(
  { policy, clock, signal, when }: Retrying,
  attempt: () => Promise<T>,
): Promise<T> {
  return pRetry(() => attempt().catch((thrown: unknown) => Promise.reject(toCloudError(thrown))), {
    retries: policy.retries,
    minTimeout: 0,
    async shouldRetry({ error: thrown, retriesConsumed }) {
      const error = toCloudError(thrown);
      if (signal.aborted || !when(error) || (error.retryAfterMs ?? 0) > policy.longestWaitMs)
        return false;
      const backoffMs =
        policy.firstDelayMs *
        policy.factor ** retriesConsumed *
        (1 + policy.jitter * Math.random());
      const delayMs = error.retryAfterMs ?? backoffMs;
      if (delayMs > 0) await clock.sleep(delayMs, signal);
      return true;
    },
  });
}
