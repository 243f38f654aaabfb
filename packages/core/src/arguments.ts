import type { NodeRef } from './api/kubernetes.js';
import { CloudError, quote } from './errors.js';

const RULES = {
  'a positive integer': (value: number) => Number.isSafeInteger(value) && value > 0,
  'a negative integer': (value: number) => Number.isSafeInteger(value) && value < 0,
  'an integer of 0 or more': (value: number) => Number.isSafeInteger(value) && value >= 0,
  'a positive number': (value: number) => value > 0,
  'a number of 0 or more': (value: number) => value >= 0,
};

export function assertNumber(
  what: string,
  value: unknown,
  rule: keyof typeof RULES,
): asserts value is number {
  if (typeof value !== 'number' || !RULES[rule](value)) {
    throw new CloudError('invalid-argument', `${what} must be ${rule}, not ${quote(value)}`);
  }
}

export function assertObject(what: string, value: unknown): void {
  if (typeof value !== 'object' || value === null) {
    throw new CloudError('invalid-argument', `${what} must be an object, not ${quote(value)}`);
  }
}

/** The usual slip is to pass the factory's promise. */
export function assertProvider(provider: unknown): void {
  assertObject('the provider', provider);
  if (typeof (provider as { then?: unknown }).then === 'function')
    throw new CloudError('invalid-argument', 'the provider is a promise: await its factory first');
}

const SAFETY_OPTIONS = new Map(
  ['dryRun', 'readOnly', 'unlessProtected'].map((name) => [name.toLowerCase(), name]),
);

/** Unknown options are ignored. But a safety option that is ignored makes a write real. */
export function refuseMisspeltOptions(options: object | undefined): void {
  for (const key in options) {
    const meant = SAFETY_OPTIONS.get(key.toLowerCase().replace(/[-_ ]/g, ''));
    if (meant !== undefined && meant !== key)
      throw new CloudError('invalid-argument', `there is no option ${quote(key)}: write ${meant}`);
  }
}

/** Text such as `"false"`, as an environment variable gives it, must pass for neither answer. */
export function flagOf(what: string, value: unknown): boolean {
  if (typeof (value ?? false) === 'boolean') return value === true;
  throw new CloudError('invalid-argument', `${what} is true or false, not ${quote(value)}`);
}

/** Whether it is an object of keys and values, and so not a list, a `Map` or a `Date`. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === '[object Object]';
}

export function assertList(what: string, value: unknown): void {
  if (!Array.isArray(value)) {
    throw new CloudError('invalid-argument', `${what} must be a list, not ${quote(value)}`);
  }
}

/** Some writes take `dryRun`, so callers try it on the others. Ignoring it would make the write real. */
export function refuseDryRun(
  options: object | undefined,
  instead = 'this call is always real',
): void {
  refuseMisspeltOptions(options);
  if ((options as { dryRun?: unknown } | undefined)?.dryRun)
    throw new CloudError('invalid-argument', `there is no dryRun option: ${instead}`);
}

/** The provider id that a caller means; empty if there is none. */
export function providerIdOf(node: NodeRef | undefined): string {
  const id = typeof node === 'string' ? node : node?.spec?.providerID;
  return typeof id === 'string' ? id : '';
}

/** The provider ids of the nodes named in a write to a group. */
export function providerIdsOf(nodes: readonly NodeRef[], groupId: string): string[] {
  assertList(`the nodes of "${groupId}"`, nodes);
  return nodes.map((node) => {
    const id = providerIdOf(node);
    if (id !== '') return id;
    const name = typeof node === 'object' ? node?.metadata?.name : undefined;
    throw new CloudError(
      'not-a-member',
      `${quote(name ?? node)} is not a member of "${groupId}": it has no provider id`,
    );
  });
}
