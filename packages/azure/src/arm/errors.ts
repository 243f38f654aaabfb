import type { PipelinePolicy } from '@azure/core-rest-pipeline';
import { CloudError, type ErrorCode, type Failure } from '@nodegroups/core';
import { type CloudRequest, toCloudError } from '@nodegroups/core/driver';
import { codeOf } from './error-codes.js';

/** An error as ARM writes it, in a reply or in a finished operation. */
export interface ArmFault {
  readonly code?: string;
  readonly message?: string;
  readonly details?: readonly ArmFault[];
}

const STATUSES = new Map<number, ErrorCode>([
  [400, 'invalid-argument'],
  [401, 'permission-denied'],
  [403, 'permission-denied'],
  [404, 'not-found'],
  [408, 'unavailable'],
  [409, 'conflict'],
  [412, 'conflict'],
]);

/** The request never left this machine. */
const UNSENT = new Set(['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN']);
const SIGN_IN_OUTAGE =
  /network_error|Network unreachable|temporarily_unavailable|server_error|endpoints_resolution_error/;
const LONGEST_MESSAGE = 1000;
const DEEPEST_DETAIL = 8;
const LONGEST_RETRY_AFTER_MS = 60 * 60_000;

const knownCode = ({ code, message }: ArmFault): ErrorCode | undefined =>
  codeOf(String(code), String(message));

export const hasRunOut = (code: ErrorCode | undefined): boolean =>
  code === 'out-of-capacity' || code === 'quota-exceeded';

const isShortage = (fault: ArmFault): boolean => hasRunOut(knownCode(fault));

/** AKS quotes the errors of Compute and Network in its own message, as `Code="…"`. */
function shortageQuotedIn(message = ''): ArmFault | undefined {
  const quoted = [...String(message).matchAll(/\bCode="(\w+)"/g)];
  return quoted.map(([, code]) => ({ code, message })).find(isShortage);
}

/** The fault in `{"error": …}`, if `text` is that. */
function faultIn(text: string | null | undefined): ArmFault | undefined {
  try {
    return (JSON.parse(text ?? '') as { error?: ArmFault }).error;
  } catch {
    return undefined;
  }
}

/** The fault and its causes, outermost first. A deployment nests them as JSON inside a message. */
function unfold(fault: ArmFault | undefined, depth = 0): ArmFault[] {
  if (typeof fault !== 'object' || fault === null || depth > DEEPEST_DETAIL) return [];
  const details = Array.isArray(fault.details) ? (fault.details as ArmFault[]) : [];
  const causes = [...details, faultIn(fault.message)];
  return [fault, ...causes.flatMap((cause) => unfold(cause, depth + 1))];
}

/** Azure's own reason: a shortage, else the first cause that we can classify, else the innermost. */
export function failureOf(fault: ArmFault | undefined, otherwise: ErrorCode = 'unknown'): Failure {
  const faults = unfold(fault).filter(({ code }) => typeof code === 'string' && code !== '');
  const reason =
    faults.find(isShortage) ??
    shortageQuotedIn(fault?.message) ??
    faults.find(knownCode) ??
    faults.at(-1) ??
    fault ??
    {};
  return {
    code: knownCode(reason) ?? otherwise,
    message: String(reason.message ?? reason.code ?? 'Azure gave no reason').slice(
      0,
      LONGEST_MESSAGE,
    ),
    ...(reason.code && { cloudCode: reason.code }),
  };
}

export interface ReplyHeaders {
  get(name: string): string | undefined;
}

/** `Retry-After` in either of its forms. */
export function retryAfterOf(headers: ReplyHeaders | undefined, now: number): number | undefined {
  const text = headers?.get('retry-after')?.trim() ?? '';
  const ms = /^\d+$/.test(text) ? Number(text) * 1000 : Date.parse(text) - now;
  return Number.isNaN(ms) ? undefined : Math.min(Math.max(0, ms), LONGEST_RETRY_AFTER_MS);
}

/** What the SDKs throw, and what `Arm` throws for its own requests. */
export interface HttpFailure {
  readonly name?: string;
  readonly code?: string;
  readonly message?: string;
  readonly statusCode?: number;
  readonly request?: object;
  readonly response?: { readonly headers?: ReplyHeaders };
  readonly details?: { readonly error?: ArmFault };
}

const refusals = new WeakMap<object, ArmFault | undefined>();

/** For a refused list, the SDK throws words of its own and drops Azure's. This keeps them for `classify`. */
export const keepRefusals: PipelinePolicy = {
  name: 'nodegroupsKeepRefusals',
  sendRequest: async (request, next) => {
    const response = await next(request);
    if (response.status >= 400) refusals.set(request, faultIn(response.bodyAsText));
    return response;
  },
};

function fromReply(
  thrown: HttpFailure,
  status: number,
  { operation, kind }: CloudRequest,
  now: number,
): CloudError {
  // The parser's own message quotes the body, which may hold a secret.
  const message = thrown.code === 'PARSE_ERROR' ? 'its reply is not valid JSON' : thrown.message;
  const fault = (thrown.request && refusals.get(thrown.request)) ?? {
    code: thrown.code,
    message,
    details: thrown.details?.error?.details,
  };
  const byStatus =
    STATUSES.get(status) ?? (status >= 500 || status < 300 ? 'unavailable' : 'unknown');
  // Compute calls throttling `OperationNotAllowed`, so the status comes first.
  const failure =
    status === 429
      ? { ...failureOf(fault), code: 'throttled' as const }
      : failureOf(fault, byStatus);
  const surelyRefused = status >= 400 && status < 500 && status !== 408;
  const headers = thrown.response?.headers;
  return new CloudError(
    failure.code,
    `${operation} failed with ${[status, failure.cloudCode].join(' ').trim()}: ${failure.message}`,
    {
      cloudCode: failure.cloudCode,
      requestId: headers?.get('x-ms-request-id'),
      retryAfterMs: retryAfterOf(headers, now),
      effect: kind === 'read' || surelyRefused ? 'none' : 'unknown',
    },
  );
}

/** The SDK's error is never kept as the cause: it holds the request, and with it the token. */
export function classify(thrown: unknown, request: CloudRequest, now: number): CloudError {
  const failure: HttpFailure = typeof thrown === 'object' && thrown !== null ? thrown : {};
  const { message } = toCloudError(thrown);
  if (/^(Authentication|CredentialUnavailable|AggregateAuthentication)/.test(failure.name ?? '')) {
    const code = SIGN_IN_OUTAGE.test(message) ? 'unavailable' : 'permission-denied';
    return new CloudError(code, `cannot sign in to Azure: ${message.slice(0, LONGEST_MESSAGE)}`);
  }
  if (failure.statusCode !== undefined) return fromReply(failure, failure.statusCode, request, now);

  const effect = request.kind === 'read' || UNSENT.has(failure.code ?? '') ? 'none' : 'unknown';
  const code =
    failure.name === 'RestError' || failure.name === 'AbortError' ? 'unavailable' : 'unknown';
  return new CloudError(code, `${request.operation} failed: ${message.slice(0, LONGEST_MESSAGE)}`, {
    effect,
  });
}

/** For a delete, of which a missing resource is the goal. */
export function ignoreNotFound(error: unknown): undefined {
  if (error instanceof CloudError && error.code === 'not-found') return undefined;
  throw error;
}

/** Compute and AKS answer a write to a machine that has gone with 400, not 404. */
export const namesGoneMachine = ({ cloudCode, message }: CloudError): boolean =>
  cloudCode === 'InvalidParameter' && /instanceId|machine ?name/i.test(message);

/** One machine that has just gone fails a whole delete. After a conflict, core reads again and leaves it out. */
export function staleIdsAsConflict(thrown: unknown): never {
  const error = toCloudError(thrown, 'unknown');
  throw namesGoneMachine(error) ? new CloudError('conflict', error.message, error) : error;
}
