import { CloudError, type ErrorCode, type Failure } from '@nodegroups/core';
import { type CloudRequest, reviseError, toCloudError } from '@nodegroups/core/driver';
import {
  CLOUD_CODES,
  LAUNCH_PHRASES,
  NOT_IN_ZONE,
  type Patterns,
  SETTING_MESSAGES,
  VALIDATION_MESSAGES,
} from './error-codes.js';

/** The request never left this machine. */
const UNSENT = new Set(['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN']);
const LONGEST_MESSAGE = 1000;

/** The fields that the SDK puts on what it throws. */
interface SdkError {
  readonly name?: string;
  readonly code?: string;
  readonly $fault?: string;
  readonly $metadata?: { readonly httpStatusCode?: number; readonly requestId?: string };
  readonly $response?: { readonly headers?: Readonly<Record<string, string>> };
}

function match<T>(table: Patterns<T>, text: string): T | undefined {
  return table.find(([, pattern]) => pattern.test(text))?.[0];
}

/** Only the first line: after a bad signature, AWS goes on to echo the session token. */
const brief = (message: string): string =>
  message.slice(0, LONGEST_MESSAGE).split('\n', 1).join('').trim();

function codeOfStatus(status: number | undefined): ErrorCode {
  if (status === undefined || status < 400 || status >= 500) return 'unavailable';
  if (status === 401 || status === 403) return 'permission-denied';
  return status === 429 ? 'throttled' : 'invalid-argument';
}

/**
 * Turns what an AWS SDK threw into a `CloudError`, as `CloudCalls` needs. It keeps no `cause`: the
 * SDK's error holds the exchange, headers and all.
 */
export function classify(thrown: unknown, { operation, kind }: CloudRequest): CloudError {
  const { name = '', code: systemCode, $fault, $metadata, $response } = Object(thrown) as SdkError;
  const message = brief(toCloudError(thrown).message);
  const status = $metadata?.httpStatusCode;
  const named = match(CLOUD_CODES, name.slice(0, LONGEST_MESSAGE));
  const worded = match(
    name === 'ValidationError' ? VALIDATION_MESSAGES : SETTING_MESSAGES,
    message,
  );
  const known = NOT_IN_ZONE.test(message) ? 'out-of-capacity' : (named ?? worded);
  // Only a `write` is planned anew after a conflict. Anything else is simply tried again.
  const isBusy = /^(ResourceContention|IdempotentCallInProgress)/.test(name) && kind !== 'write';
  const code = isBusy ? 'unavailable' : (known ?? codeOfStatus(status));

  const wasRefused = known !== undefined || code !== 'unavailable' || UNSENT.has(systemCode ?? '');
  const cloudCode = $fault === undefined ? systemCode : name;
  const retryAfterMs = 1000 * Number($response?.headers?.['retry-after']);
  const reason = [cloudCode, message].filter(Boolean).join(': ');
  return new CloudError(code, `${operation} failed: ${reason}`, {
    cloudCode,
    requestId: $metadata?.requestId,
    retryAfterMs: retryAfterMs > 0 && retryAfterMs < Infinity ? retryAfterMs : undefined,
    effect: kind === 'read' || wasRefused ? 'none' : 'unknown',
  });
}

export const isShortage = (code: ErrorCode | undefined): boolean =>
  code === 'out-of-capacity' || code === 'quota-exceeded';

function shortageOf(cloudCode = ''): ErrorCode | undefined {
  const code = match(CLOUD_CODES, cloudCode);
  return isShortage(code) ? code : undefined;
}

/** Why a launch failed, in AWS's own words. */
export function launchFailureOf(text: string, givenCode?: string): Failure {
  const message = text.slice(0, LONGEST_MESSAGE);
  const shortage = [givenCode, ...message.split(/\W+/), match(LAUNCH_PHRASES, message)].find(
    shortageOf,
  );
  if (!shortage && NOT_IN_ZONE.test(message))
    return { code: 'out-of-capacity', message, cloudCode: givenCode ?? 'Unsupported' };
  return {
    code: shortageOf(shortage) ?? 'unknown',
    message,
    cloudCode: givenCode ?? shortage ?? 'LaunchFailed',
  };
}

/** A fleet lists among its errors whatever a request to launch could be refused for. */
export function fleetFailureOf(text: string, cloudCode = 'LaunchFailed'): Failure {
  const failure = launchFailureOf(text, cloudCode);
  const code = match(CLOUD_CODES, cloudCode);
  return isShortage(failure.code) || !code ? failure : { ...failure, code };
}

/** A field that AWS always sends. Taking its absence for "none" could cost machines. */
export function required<T>(value: T | undefined, what: string): T {
  if (value !== undefined && !Number.isNaN(value)) return value;
  throw new CloudError('unknown', `AWS's reply is garbled: it lacks ${what}`);
}

/** For a `catch` around a fact that can be done without. A passing fault still fails the call. */
export function unlessRefused(error: unknown): undefined {
  if (['permission-denied', 'not-found', 'invalid-argument'].includes(toCloudError(error).code))
    return undefined;
  throw error;
}

/** Whatever became of a preparatory call, the write that the caller asked for was not sent. */
export const withoutEffect = (thrown: unknown): CloudError =>
  reviseError(toCloudError(thrown), { effect: 'none' });
