// The kinds of value in azure.json. A schema that gives `undefined` means "use the default".
import { isRecord, quote } from '@nodegroups/core/driver';
import * as z from 'zod';
import { shortLocation } from '../location.js';

/** Only one short word is quoted back: a longer text may be a secret, or a line that ran into one. */
const mustBe = (expected: string) => ({
  error: ({ input }: { input?: unknown }): string =>
    typeof input !== 'string' || /^\S{0,24}$/.test(input)
      ? `must be ${expected}, not ${quote(input)}`
      : `must be ${expected}`,
});

/** Kept exactly as written, and never quoted in a message. */
export const secret = z.union([z.string(), z.number()], 'must be text').transform(String);

export const text = secret.pipe(
  z
    .string()
    .trim()
    .regex(/^\P{Cc}*$/u, 'must be one line of text'),
);

/** A name that ARM accepts as one segment of a path. */
export const resourceName = text.refine(
  (name) => /^[\p{L}\p{M}\p{N}_().-]+$/u.test(name) && !name.endsWith('.'),
  'must be a name of letters, digits and _-.() that does not end with a full stop',
);

export const location = text
  .transform(shortLocation)
  .pipe(z.string().regex(/^[a-z0-9-]+$/, 'must be the name of a region, such as eastus2'));

export const apiVersion = text.pipe(
  z.string().regex(/^\d{4}-\d\d-\d\d(-[a-z]+)?$/i, mustBe('a version such as 2020-06-01')),
);

/** Tokens are sent there, so plain HTTP is only for this machine. */
function isSafeAddress(address: string): boolean {
  const url = URL.parse(address);
  if (!url || url.username || url.password || url.search || url.hash) return false;
  const local = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
  return url.protocol === 'https:' || (url.protocol === 'http:' && local);
}

export const endpoint = text
  .refine(isSafeAddress, 'must be an https address with no password or query')
  .transform((address) => {
    const { origin, pathname } = new URL(address);
    return [origin, ...pathname.split('/').filter(Boolean)].join('/');
  });

/** As Go programs read one. */
export const flag = z.union(
  [
    z.boolean(),
    text.pipe(z.stringbool({ truthy: ['1', 't', 'true'], falsy: ['0', 'f', 'false'] })),
  ],
  mustBe('true or false'),
);

const decimal = z
  .string()
  .trim()
  .regex(/^\+?[\d.]+(e[+-]?\d+)?$/i)
  .pipe(z.coerce.number<string>());
const AN_AMOUNT = mustBe('a number of 0 or more');

export const amount = z.union([z.number().nonnegative(AN_AMOUNT), decimal], AN_AMOUNT);

export const count = amount.pipe(z.int(mustBe('a whole number')));

/** Go writes 0 for a number that was never set. */
export const unlessZero = (number: z.ZodType<number>): z.ZodType<number | undefined> =>
  number.transform((value) => value || undefined);

/** In any letter case. */
export function oneOf<const T extends string>(
  names: readonly T[],
  aliases: Readonly<Record<string, NoInfer<T>>> = {},
): z.ZodType<T> {
  const spellings = [...names.map((name) => [name, name] as const), ...Object.entries(aliases)];
  const byLowerCase = new Map(spellings.map(([spelling, name]) => [spelling.toLowerCase(), name]));
  return text
    .transform((given): string => byLowerCase.get(given.toLowerCase()) ?? given)
    .pipe(z.literal(names, mustBe(`one of ${names.join(', ')}`)));
}

export const record = z.custom<Readonly<Record<string, unknown>>>(isRecord, 'must be an object');
