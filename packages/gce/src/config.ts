// Cluster Autoscaler's gce.conf, and the variables of Google's own tools.
import { CloudError } from '@nodegroups/core';
import { faultAt, type IniSection, quote, readIniFile } from '@nodegroups/core/driver';
import { isRegion, isZone } from './links.js';
import { faultOf, RULES } from './options.js';

/** Spread it into `createGceProvider`. */
export interface GceConfig {
  readonly project?: string;
  readonly zones?: readonly string[];
  readonly region?: string;
  readonly endpoint?: string;
  readonly tokenUrl?: string;
  readonly tokenBody?: string;
}

/** The file is shared with Kubernetes' cloud controller. Cluster Autoscaler ignores these too. */
const IGNORED_KEYS = new Set([
  'alpha-features',
  'container-api-endpoint',
  'external-instance-groups-prefix',
  'firewall-rules-management',
  'multizone',
  'network-name',
  'network-project-id',
  'node-instance-prefix',
  'node-tags',
  'regional',
  'secondary-range-name',
  'stack-type',
  'subnetwork-name',
]);

type Setting = readonly [
  rule: Parameters<typeof faultOf>[2],
  toConfig: (text: string) => GceConfig,
];

const PROJECT: Setting = [RULES.project, (project) => ({ project })];
const LOCATION: Setting = [
  [(value) => isZone(value) || isRegion(value), 'a zone or a region, such as us-central1-a'],
  (location) => (isZone(location) ? { zones: [location] } : { region: location }),
];

const KEYS = new Map<string, Setting>([
  ['project-id', PROJECT],
  ['local-zone', LOCATION],
  ['api-endpoint', [RULES.url, (endpoint) => ({ endpoint })]],
  ['token-url', [RULES.url, (tokenUrl) => ({ tokenUrl })]],
  ['token-body', [[() => true, 'text'], (tokenBody) => ({ tokenBody })]],
]);

function toConfig(sections: readonly IniSection[]): GceConfig {
  // More likely a failed export than a wish to work in the environment's project.
  if (sections.length === 0) throw faultAt(1, 'the config is empty: it needs at least [global]');
  const stray = sections.find(({ name, label }) => name.toLowerCase() !== 'global' || label);
  if (stray) throw faultAt(stray.line, `the only section is [global], not ${quote(stray.name)}`);

  const config: GceConfig = {};
  const seen = new Map<string, string>();
  for (const { key: spelling, value, line } of sections.flatMap(({ entries }) => entries)) {
    const key = spelling.toLowerCase().replaceAll('_', '-');
    if (IGNORED_KEYS.has(key)) continue;
    const setting = KEYS.get(key);
    if (!setting) throw faultAt(line, `${quote(spelling)} is not a setting of [global]`);
    if (value === undefined) throw faultAt(line, `${key} has no value`);
    // Templates leave unused settings empty, and Kubernetes writes `nil` for no token service.
    if (value === '' || (key === 'token-url' && value === 'nil')) continue;
    const fault = faultOf(key, value, setting[0]);
    if (fault) throw faultAt(line, fault);
    if ((seen.get(key) ?? value) !== value) throw faultAt(line, `${key} is already set`);
    seen.set(key, value);
    Object.assign(config, setting[1](value));
  }
  return config;
}

type Environment = Readonly<Record<string, string | undefined>>;

function firstVariable(env: Environment, names: string[], [rule, read]: Setting): GceConfig {
  const name = names.find((it) => env[it]?.trim());
  const value = name && env[name]?.trim();
  if (!value) return {};
  const fault = faultOf(name, value, rule);
  if (fault) throw new CloudError('invalid-config', fault);
  return read(value);
}

/**
 * Reads Cluster Autoscaler's config file for GCE, if there is one. The environment gives the project
 * and the location where the file does not. The cloud controller's settings are ignored, and an unknown
 * one is an error. Unlike Cluster Autoscaler, it does not ask the metadata server for the project or the zone.
 *
 * @throws CloudError `invalid-config`, naming the line or the variable.
 */
export async function loadGceConfig({
  path,
  env = process.env,
}: {
  path?: string | undefined;
  env?: Readonly<Record<string, string | undefined>> | undefined;
} = {}): Promise<GceConfig> {
  const file = path === undefined ? {} : await readIniFile(path, toConfig);
  return {
    ...(!file.project &&
      firstVariable(env, ['GOOGLE_CLOUD_PROJECT', 'CLOUDSDK_CORE_PROJECT'], PROJECT)),
    ...(!(file.zones ?? file.region) &&
      firstVariable(env, ['CLOUDSDK_COMPUTE_ZONE', 'CLOUDSDK_COMPUTE_REGION'], LOCATION)),
    ...file,
  };
}
