import { CloudError } from '@nodegroups/core';
import { isRecord, quote, readDataFile, toCloudError } from '@nodegroups/core/driver';
import type * as z from 'zod';
import { record } from './values.js';

export type Setting<T> = {
  readonly olderKey?: string;
  /** The first that is set wins. */
  readonly variables?: readonly string[];
} & ({ readonly schema: z.ZodType<T | undefined> } | { readonly keys: Settings<T> });

export type Settings<T> = { readonly [K in keyof T]-?: Setting<NonNullable<T[K]>> };

/** What is wrong, by key, so that a key with a bad value is not also reported as missing. */
export type Faults = Map<string, string>;

/** Where values come from: a setting's candidates, best first, each with the name to blame. */
type Source = (key: string, setting: Setting<unknown>) => (readonly [string, unknown])[];

export const isBlank = (value: unknown): boolean =>
  value === undefined || value === null || (typeof value === 'string' && value.trim() === '');

/** An object's keys, in any case. */
export function fromKeys(object: object, path = ''): Source {
  const given = Object.entries<unknown>({ ...object }).filter(([, value]) => !isBlank(value));
  return (key, { olderKey }) =>
    (olderKey ? [olderKey, key] : [key]).flatMap((name) => {
      const [first, ...others] = given.filter(
        ([own]) => own.trim().toLowerCase() === name.toLowerCase(),
      );
      const rival = others.find(([, value]) => value !== first?.[1]);
      if (rival) throw new Error(`has two values, as ${first?.[0]} and ${rival[0]}`);
      return first ? [[path + name, first[1]] as const] : [];
    });
}

export function fromVariables(env: Readonly<Record<string, string | undefined>>): Source {
  return (_key, { variables = [] }) =>
    variables.flatMap((name) => (isBlank(env[name]) ? [] : [[name, env[name]?.trim()] as const]));
}

function parse<T>(schema: z.ZodType<T>, given: unknown): T {
  const { data, error } = schema.safeParse(given);
  if (error) throw new Error(error.issues[0]?.message);
  return data;
}

/** The settings that `source` gives a value. Every fault is noted, and none stops the rest. */
export function readSettings<T>(
  settings: Settings<T>,
  source: Source,
  faults: Faults,
  path = '',
): Partial<T> {
  const values: Record<string, unknown> = {};
  for (const [key, setting] of Object.entries<Setting<unknown>>(settings)) {
    let blamed = path + key;
    try {
      for (const [name, given] of source(key, setting)) {
        blamed = name;
        const value =
          'schema' in setting
            ? parse(setting.schema, given)
            : readSettings(
                setting.keys,
                fromKeys(parse(record, given), `${name}.`),
                faults,
                `${name}.`,
              );
        if (value !== undefined) values[key] ??= value;
      }
    } catch (error) {
      const fault = `${blamed} ${toCloudError(error).message}`;
      const earlier = faults.get(path + key);
      faults.set(path + key, earlier ? `${earlier}; ${fault}` : fault);
    }
  }
  return values as Partial<T>;
}

export function invalidSettings(what: string, faults: Faults): CloudError {
  const list = [...faults.values()].map((fault) => `\n- ${fault}`).join('');
  return new CloudError('invalid-config', `${what} is not valid:${list}`);
}

/** The keys of a JSON or YAML file. An empty file has none. */
export async function readKeysFile(
  path: string,
  options: { scalarsAsText: boolean },
): Promise<Readonly<Record<string, unknown>>> {
  const data = (await readDataFile(path, options)) ?? {};
  if (isRecord(data)) return data;
  throw new CloudError('invalid-config', `${quote(path)} must hold an object of keys and values`);
}
