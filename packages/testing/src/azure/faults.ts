import type { FakeCallFilter } from '../simulation/faults.js';
import { Refusal } from './arm.js';
import { throttled } from './limits.js';

/** A request that reached the simulation. */
export interface AzureCall {
  /** As the SDK names it, such as `virtualMachineScaleSets.update`. */
  readonly operation: string;
  readonly method: string;
  readonly url: string;
  readonly headers: Readonly<Record<string, string | undefined>>;
  readonly body: string;
  readonly write: boolean;
  readonly at: number;
  /** Absent while it is in flight. */
  status?: number;
  /** The injected fault that struck it. */
  fault?: 'refusal' | 'lost-reply' | 'hang' | 'rewrite';
}

/** Can also aim a fault by what the request names. */
export interface AzureCallFilter extends FakeCallFilter {
  /** A part of the URL, such as a scale set's name. */
  readonly url?: string | undefined;
}

/** The error that `fail` answers with, and the calls that get it. */
export interface AzureRefusal extends AzureCallFilter {
  readonly status: number;
  readonly code?: string | undefined;
  readonly message?: string | undefined;
  readonly retryAfterSeconds?: number | undefined;
  /** More of the reply's, in lower case, such as `x-ms-ratelimit-remaining-resource`. */
  readonly headers?: Readonly<Record<string, string>> | undefined;
  /** The request takes effect all the same, as it may behind a gateway's 5xx. */
  readonly applied?: boolean | undefined;
}

export type Fault =
  | { readonly effect: 'refusal'; readonly refusal: AzureRefusal }
  | { readonly effect: 'lost-reply' | 'hang' }
  | { readonly effect: 'rewrite'; readonly rewrite: (body: string) => string };

export function refusalOf(refusal: AzureRefusal): Refusal {
  const { status, code, message, retryAfterSeconds } = refusal;
  const headers = {
    ...(retryAfterSeconds !== undefined && { 'retry-after': String(retryAfterSeconds) }),
    ...refusal.headers,
  };
  if (status === 429 && code === undefined) return throttled(headers);
  const usual =
    status === 403 ? 'AuthorizationFailed' : status >= 500 ? 'InternalServerError' : 'BadRequest';
  return new Refusal(
    status,
    { code: code ?? usual, message: message ?? `The request failed: ${code ?? usual}.` },
    headers,
  );
}
