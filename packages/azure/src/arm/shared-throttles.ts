import type { Clock, CloudError } from '@nodegroups/core';
import { type CloudRequest, reviseError } from '@nodegroups/core/driver';
import type { ReplyHeaders } from './errors.js';

const directionOf = ({ kind }: CloudRequest): string => (kind === 'read' ? 'reads' : 'writes');

interface Bucket {
  readonly policy: string;
  readonly left: number;
}

/** Compute lists the buckets that it charged a request to, each as `{policy};{left}`. */
export const bucketsOf = (headers: ReplyHeaders | undefined): Bucket[] | undefined =>
  headers
    ?.get('x-ms-ratelimit-remaining-resource')
    ?.split(',')
    .map((bucket) => bucket.split(';'))
    .map(([policy = '', left = '']) => ({ policy, left: parseInt(left) }));

/** Whether it belongs to a single resource. */
export const isOwnBucket = ({ policy }: Bucket): boolean => /Resource$/i.test(policy);

/** Who else shares the limit behind a 429. With no buckets listed, the limit is ARM's own. */
function sharedBy(request: CloudRequest, headers: ReplyHeaders | undefined): string | undefined {
  // Their services have limits of their own, and nothing may wait for a check.
  if (/^(permissions|activityLogs)\./.test(request.operation)) return undefined;
  const empty = bucketsOf(headers)?.filter(({ left }) => left === 0);
  if (!empty) return directionOf(request);
  return empty.length > 0 && empty.every(isOwnBucket) ? undefined : request.operation;
}

/** The 429s that hold back more than the resource that got them, which its `throttleClass` holds back. */
export class SharedThrottles {
  readonly #clock: Clock;
  readonly #holds = new Map<string, { until: number; error: CloudError }>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  note(request: CloudRequest, error: CloudError, headers: ReplyHeaders | undefined): void {
    const scope = error.code === 'throttled' ? sharedBy(request, headers) : undefined;
    if (scope === undefined) return;
    const until = this.#clock.now() + (error.retryAfterMs ?? 0);
    if (until > (this.#holds.get(scope)?.until ?? 0)) this.#holds.set(scope, { until, error });
  }

  assertClear(request: CloudRequest): void {
    for (const scope of [directionOf(request), request.operation]) {
      const hold = this.#holds.get(scope);
      if (!hold) continue;
      const retryAfterMs = hold.until - this.#clock.now();
      if (retryAfterMs > 0) throw reviseError(hold.error, { retryAfterMs, effect: 'none' });
    }
  }
}
