import { CloudError, type ErrorCode, type Failure } from '@nodegroups/core';
import { type CloudRequest, isRecord, toCloudError } from '@nodegroups/core/driver';
import { type Errors, textOf } from './shapes.js';

/** A refusal spells a reason `rateLimitExceeded`, and an operation `RATE_LIMIT_EXCEEDED`. The first match counts. */
const REASONS: readonly (readonly [RegExp, ErrorCode])[] = [
  // These come as a 403, like a denial.
  [/rate_?(limit_?)?exceeded/i, 'throttled'],
  [/quota/i, 'quota-exceeded'],
  [/resource_?pool_?exhausted|insufficient_?capacity|ip_?space_?exhausted/i, 'out-of-capacity'],
  [/permission|forbidden/i, 'permission-denied'],
  [/not_?ready|already_?exists/i, 'conflict'],
  [/internal_?error|backend_?error|service_?unavailable/i, 'unavailable'],
];

const STATUSES = new Map<number, ErrorCode>([
  [400, 'invalid-argument'],
  [401, 'permission-denied'],
  [403, 'permission-denied'],
  [404, 'not-found'],
  [409, 'conflict'],
  [412, 'conflict'],
  [429, 'throttled'],
]);

/** The request never left this machine. */
const UNSENT = new Set(['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'UND_ERR_CONNECT_TIMEOUT']);

function codeOf(reason: string | undefined, status: number): ErrorCode {
  const known = REASONS.find(([pattern]) => pattern.test(reason ?? ''))?.[1];
  return known ?? STATUSES.get(status) ?? (status >= 500 ? 'unavailable' : 'unknown');
}

const fieldsOf = (thrown: unknown) => Object(thrown) as Record<string, unknown>;

/** Only a 4xx says that a write changed nothing. */
export const effectOf = (status: number): 'none' | 'unknown' =>
  status >= 400 && status < 500 && status !== 408 ? 'none' : 'unknown';

/** For a reply that is no success. A proxy's may not be Google's JSON. */
export function refusalOf(
  { operation, kind }: CloudRequest,
  status: number,
  body: unknown,
): CloudError {
  const error = isRecord(body) && isRecord(body.error) ? body.error : {};
  const [first] = Array.isArray(error.errors) ? (error.errors as unknown[]) : [];
  const cloudCode = textOf(isRecord(first) ? first.reason : error.status);
  const message = `${operation}: ${textOf(error.message) ?? `HTTP ${status}`}`;
  const effect = kind === 'read' ? 'none' : effectOf(status);
  return new CloudError(codeOf(cloudCode, status), message, { cloudCode, effect });
}

/** What an operation, or a member's last attempt, ended with. Of several errors, one that we know leads. */
export function failureOf({ errors = [] }: Errors = {}, status = 0): Failure | undefined {
  const lead = errors.find(({ code }) => codeOf(code, 0) !== 'unknown') ?? errors[0];
  if (!lead) return undefined;
  const { code: cloudCode, message = cloudCode ?? 'Google gives no reason' } = lead;
  return { code: codeOf(cloudCode, status), message, ...(cloudCode && { cloudCode }) };
}

/** For an operation that failed, and lists no error. */
export const unexplained = (status: number): Failure => ({
  code: codeOf(undefined, status),
  message: `it ended with HTTP ${status}, and Google gives no reason`,
});

/** For a request that got no reply. It keeps no cause, which might hold the token. */
export function brokenConnection(thrown: unknown, { operation, kind }: CloudRequest): CloudError {
  const cause = fieldsOf(thrown).cause ?? thrown;
  const cloudCode = textOf(fieldsOf(cause).code);
  const effect = kind === 'read' || UNSENT.has(cloudCode ?? '') ? 'none' : 'unknown';
  const message = `${operation}: ${toCloudError(cause).message || cloudCode}`;
  return new CloudError('unavailable', message, { cloudCode, effect });
}

/** For a failure to get a token. Google's library puts its request in the error, so that is not kept. */
export function signInFailure(thrown: unknown): CloudError {
  const { status, code } = fieldsOf(thrown);
  const isPassing =
    typeof status === 'number' ? status >= 500 || status === 429 : /^E[A-Z_]+$/.test(String(code));
  return new CloudError(
    isPassing && code !== 'ENOENT' ? 'unavailable' : 'permission-denied',
    `cannot sign in to Google Cloud: ${toCloudError(thrown).message}`,
  );
}
