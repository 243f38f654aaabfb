/** What went wrong, the same on every cloud. Later releases may add codes. */
export type ErrorCode =
  | 'invalid-argument'
  | 'invalid-config'
  | 'out-of-bounds'
  | 'not-found'
  | 'not-a-member'
  | 'conflict'
  | 'out-of-capacity'
  | 'quota-exceeded'
  | 'throttled'
  | 'permission-denied'
  | 'unavailable'
  | 'unsupported'
  | 'timeout'
  | 'aborted'
  | 'unknown';

export interface Failure {
  readonly code: ErrorCode;
  readonly message: string;
  /** The cloud's own name for it, such as `ZonalAllocationFailed`. */
  readonly cloudCode?: string;
}

export interface CloudErrorDetails {
  readonly cloudCode?: string | undefined;
  readonly requestId?: string | undefined;
  readonly retryAfterMs?: number | undefined;
  /** Defaults to `none`. */
  readonly effect?: 'none' | 'partial' | 'unknown' | undefined;
  readonly accepted?: readonly string[] | undefined;
  readonly cause?: unknown;
}

const BRAND = Symbol.for('nodegroups.CloudError');

/** Errors whose effect was given, and is not merely the default, or that of one request. */
export const STATED_EFFECTS = new WeakSet<Failure>();

/** Outside the class, since bundlers rename one that refers to itself, and Node prints that name. */
const isSubclass = (type: unknown): boolean => type !== CloudError;

/** The only error that the library throws. `instanceof` survives two installed copies. */
export class CloudError extends Error implements Failure {
  override readonly name = 'CloudError';
  readonly code: ErrorCode;
  /** Whether the cloud changed. */
  readonly effect: 'none' | 'partial' | 'unknown';
  declare readonly cloudCode?: string;
  declare readonly requestId?: string;
  declare readonly retryAfterMs?: number;
  /** The instance ids that a partly failed write did reach. */
  declare readonly accepted?: readonly string[];

  constructor(code: ErrorCode, message: string, details: CloudErrorDetails = {}) {
    const { cause, effect = 'none', cloudCode, requestId, retryAfterMs, accepted } = details;
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    this.effect = effect;
    if (cloudCode !== undefined) this.cloudCode = cloudCode;
    if (requestId !== undefined) this.requestId = requestId;
    if (retryAfterMs !== undefined) this.retryAfterMs = retryAfterMs;
    if (accepted !== undefined) this.accepted = accepted;
    if (details.effect !== undefined) STATED_EFFECTS.add(this);
    Object.defineProperty(this, BRAND, { value: true });
  }

  /** An error's message is otherwise left out of JSON. Its `cause` stays out. */
  toJSON?(): Failure & Omit<CloudErrorDetails, 'cause'> {
    return Object.assign({}, this, { message: this.message });
  }

  static override [Symbol.hasInstance](value: unknown): boolean {
    // A subclass inherits this method, and must not claim every CloudError.
    if (isSubclass(this)) return Function.prototype[Symbol.hasInstance].call(this, value);
    return typeof value === 'object' && value !== null && BRAND in value;
  }
}

/** Passes a `CloudError` through, and wraps anything else as `unknown`. */
export function toCloudError(thrown: unknown, effect: CloudError['effect'] = 'none'): CloudError {
  if (thrown instanceof CloudError) return thrown;
  // Not `instanceof Error`: errors from another realm, such as Node's own inside jest, fail it.
  const hasMessage = typeof thrown === 'object' && thrown !== null && 'message' in thrown;
  return new CloudError('unknown', String(hasMessage ? thrown.message : thrown), {
    effect,
    cause: thrown,
  });
}

/** A failure as an error, with the given details replaced. */
export function reviseError(
  failure: Failure,
  changes: CloudErrorDetails & { message?: string | undefined } = {},
): CloudError {
  const cause = failure instanceof CloudError ? failure.cause : undefined;
  const error = new CloudError(failure.code, changes.message ?? failure.message, {
    ...failure,
    cause,
    ...changes,
  });
  if (changes.effect === undefined && !STATED_EFFECTS.has(failure)) STATED_EFFECTS.delete(error);
  return error;
}

/** Plain data, with nothing of the request in it. */
export function toFailure({ code, message, cloudCode }: Failure): Failure {
  return cloudCode === undefined ? { code, message } : { code, message, cloudCode };
}

const LONGEST_QUOTE = 300;

/** A caller's value as it should appear in a message: on one line, and not endless. */
export function quote(value: unknown): string {
  if (typeof value === 'object' && value !== null)
    return Array.isArray(value) ? 'a list' : 'an object';
  if (typeof value !== 'string') return String(value);
  return JSON.stringify(value.length > LONGEST_QUOTE ? `${value.slice(0, LONGEST_QUOTE)}…` : value);
}
