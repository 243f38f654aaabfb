import { CloudError } from '@nodegroups/core';
import {
  faultAt,
  type IniEntry,
  type IniSection,
  parseIni,
  quote,
  readIniFile,
} from '@nodegroups/core/driver';
import type * as z from 'zod';
import {
  checkCloudConfig,
  type CloudConfig,
  globalSchema,
  overrideSchema,
} from './cloud-config.js';

/** Settings that real files carry, and that change nothing here. */
const IGNORED_KEYS = new Set([
  'disablestrictzonecheck',
  'supportedtopologyinstancetypepattern',
  'signingmethod',
  'signingname',
]);

const FLAGS = new Map([
  ...['true', 'yes', 'on', '1'].map((word) => [word, true] as const),
  ...['false', 'no', 'off', '0'].map((word) => [word, false] as const),
]);

const spelledAs =
  (...words: string[]) =>
  (text: string): string =>
    words.find((word) => word.toLowerCase() === text.toLowerCase()) ?? text;

/** How the settings that are not plain text are read. What does not fit is left for the schema. */
const READERS = new Map<string, (text: string) => unknown>([
  ['disableSecurityGroupIngress', (text) => FLAGS.get(text.toLowerCase()) ?? text],
  ['nodeIpFamilies', (text) => text.toLowerCase().match(/[^\s,]+/g) ?? []],
  ['nlbSecurityGroupMode', spelledAs('Managed')],
  ['clusterServiceLoadBalancerHealthProbeMode', spelledAs('ServiceNodePort', 'Shared')],
  [
    'clusterServiceSharedLoadBalancerHealthProbePort',
    (text) => (/^\d+$/.test(text) ? Number(text) : text),
  ],
]);

const fold = (name: string): string => name.toLowerCase().replace(/[_-]/g, '');

function readSettings(
  entries: readonly IniEntry[],
  shape: Readonly<Record<string, z.ZodType>>,
): Record<string, unknown> {
  const fields = new Map(Object.entries(shape).map((field) => [fold(field[0]), field]));
  const settings: Record<string, unknown> = {};

  for (const { key, value: text, line } of entries) {
    if (IGNORED_KEYS.has(fold(key))) continue;
    const field = fields.get(fold(key));
    if (!field) throw faultAt(line, `${quote(key)} is not a setting of this section`);
    // Templates leave the settings that they have no value for empty.
    if (text === '') continue;

    const [name, schema] = field;
    const value = text === undefined ? true : (READERS.get(name)?.(text) ?? text);
    const [issue] = schema.safeParse(value).error?.issues ?? [];
    if (issue) throw faultAt(line, `${key} ${issue.message}, not ${quote(text ?? '')}`);

    const earlier = settings[name];
    if (Array.isArray(value)) settings[name] = [...new Set([earlier ?? [], value].flat())];
    else if (earlier === undefined || earlier === value) settings[name] = value;
    else throw faultAt(line, `${key} is already set to ${quote(earlier)}`);
  }
  return settings;
}

function readOverride({ label, line, entries }: IniSection): Record<string, unknown> {
  const override = readSettings(entries, overrideSchema.shape);
  const missing = ['Service', 'Region', 'URL', 'SigningRegion'].find(
    (key) => !Object.keys(override).map(fold).includes(fold(key)),
  );
  if (missing) throw faultAt(line, `ServiceOverride ${quote(label ?? '')} has no ${missing}`);
  return override;
}

function toCloudConfig(sections: readonly IniSection[]): CloudConfig {
  const globals: IniSection[] = [];
  const overrides: IniSection[] = [];
  // More likely a failed export than a wish to lose the role and work in the default account.
  if (sections.length === 0) throw faultAt(1, 'the config is empty: it needs at least [Global]');

  for (const section of sections) {
    const { name, label, line } = section;
    if (fold(name) === 'global' && label === undefined) globals.push(section);
    else if (fold(name) === 'serviceoverride') overrides.push(section);
    else throw faultAt(line, `${quote(name)} is neither [Global] nor [ServiceOverride "…"]`);
  }
  return checkCloudConfig({
    ...readSettings(
      globals.flatMap(({ entries }) => entries),
      globalSchema.shape,
    ),
    ...(overrides.length > 0 && { serviceOverrides: overrides.map(readOverride) }),
  });
}

/**
 * Reads the text of an INI cloud config. Names are read in any case, `;` and `#` start comments,
 * values may be quoted, and an empty value means none.
 *
 * An unknown key, a bad value, two values for one setting and a text with no section are refused.
 * The keys `SigningName`, `SigningMethod`, `DisableStrictZoneCheck` and
 * `SupportedTopologyInstanceTypePattern` are ignored.
 *
 * @throws CloudError `invalid-config`, naming the line and the setting.
 */
export function parseCloudConfig(text: string): CloudConfig {
  if (typeof text !== 'string')
    throw new CloudError('invalid-argument', `a cloud config must be text, not ${quote(text)}`);
  return toCloudConfig(parseIni(text));
}

/** Reads an INI cloud config from a file, in any encoding that editors save. */
export function loadCloudConfig(path: string): Promise<CloudConfig> {
  return readIniFile(path, toCloudConfig);
}
