// The kinds of value in azure.json. Every provider reads them, so they do without zod, which would
// stay loaded: an eighth of the live heap, by which V8 sizes the whole.
import { isRecord, parseBoolean, quote } from '@nodegroups/core/driver';
import { shortLocation } from '../location.js';

/** Reads one value that is not blank. `undefined` means "use the default"; a fault is thrown. */
export type ValueReader<T> = (value: unknown) => T | undefined;

const mustBe = (expected: string): Error => new Error(`must be ${expected}`);

/** Only one short word is quoted back: a longer text may be a secret, or a line that ran into one. */
function mustBeNot(expected: string, value: unknown): Error {
  const harmless = typeof value !== 'string' || /^\S{0,24}$/.test(value);
  return mustBe(harmless ? `${expected}, not ${quote(value)}` : expected);
}

/** Kept exactly as written, and never quoted in a message. */
export function secret(value: unknown): string {
  if (typeof value === 'string' || Number.isFinite(value)) return String(value);
  throw mustBe('text');
}

export function text(value: unknown): string {
  const trimmed = secret(value).trim();
  if (/\p{Cc}/u.test(trimmed)) throw mustBe('one line of text');
  return trimmed;
}

/** A name that ARM accepts as one segment of a path. */
export function resourceName(value: unknown): string {
  const name = text(value);
  if (/^[\p{L}\p{M}\p{N}_().-]+$/u.test(name) && !name.endsWith('.')) return name;
  throw mustBe('a name of letters, digits and _-.() that does not end with a full stop');
}

export function location(value: unknown): string {
  const name = shortLocation(text(value));
  if (/^[a-z0-9-]+$/.test(name)) return name;
  throw mustBe('the name of a region, such as eastus2');
}

export function apiVersion(value: unknown): string {
  const version = text(value);
  if (/^\d{4}-\d\d-\d\d(-[a-z]+)?$/i.test(version)) return version;
  throw mustBeNot('a version such as 2020-06-01', version);
}

/** Tokens are sent there, so plain HTTP is only for this machine. */
export function endpoint(value: unknown): string {
  const url = URL.parse(text(value));
  const local = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url?.hostname ?? '');
  const secure = url?.protocol === 'https:' || (url?.protocol === 'http:' && local);
  if (!url || !secure || url.username || url.password || url.search || url.hash)
    throw mustBe('an https address with no password or query');
  return [url.origin, ...url.pathname.split('/').filter(Boolean)].join('/');
}

/** As Go programs read one. */
export function flag(value: unknown): boolean {
  try {
    return typeof value === 'boolean' ? value : parseBoolean(text(value));
  } catch {
    throw mustBeNot('true or false', value);
  }
}

export function amount(value: unknown): number {
  const decimal = typeof value === 'string' && /^\+?[\d.]+(e[+-]?\d+)?$/i.test(value.trim());
  const number = decimal ? Number(value) : value;
  if (typeof number === 'number' && number >= 0 && number < Infinity) return number;
  throw mustBeNot('a number of 0 or more', value);
}

export function count(value: unknown): number {
  const number = amount(value);
  if (Number.isSafeInteger(number)) return number;
  throw mustBeNot('a whole number', number);
}

/** Go writes 0 for a number that was never set. */
export function unlessZero(read: (value: unknown) => number): ValueReader<number> {
  return (value) => read(value) || undefined;
}

/** In any letter case. */
export function oneOf<const T extends string>(
  names: readonly T[],
  aliases: Readonly<Record<string, NoInfer<T>>> = {},
): ValueReader<T> {
  const spellings = [...names.map((name) => [name, name] as const), ...Object.entries(aliases)];
  return (value) => {
    const given = text(value);
    const match = spellings.find(([spelling]) => spelling.toLowerCase() === given.toLowerCase());
    if (match) return match[1];
    throw mustBeNot(`one of ${names.join(', ')}`, given);
  };
}

export function record(value: unknown): Readonly<Record<string, unknown>> {
  if (isRecord(value)) return value;
  throw mustBe('an object');
}
