import { checkPlainGroups, isRecord, quote } from '@nodegroups/core/driver';
import { type AwsProviderOptions, check, isName } from '../options.js';

/** A group is this definition, and the instances that bear its owner's and its own name as tags. */
export interface Ec2GroupDefinition {
  readonly name: string;
  readonly minSize: number;
  readonly maxSize: number;
  /** By name or by id. The version defaults to `$Default`. Leave the market out of the template. */
  readonly launchTemplate: {
    readonly name?: string | undefined;
    readonly id?: string | undefined;
    readonly version?: string | number | undefined;
  };
  /** In order of preference, though for spot EC2 may favour pools with more room. Defaults to the template's. */
  readonly instanceTypes?: readonly string[] | undefined;
  /**
   * In order of preference. Defaults to the template's, or the default VPC's. A fleet takes one subnet in
   * each zone, so a second subnet there costs a further fleet.
   */
  readonly subnetIds?: readonly string[] | undefined;
  /** Defaults to `on-demand`. `spot-first` buys on demand, in a second fleet, what spot cannot give. */
  readonly market?: 'on-demand' | 'spot' | 'spot-first' | undefined;
  /** Stand in for an Auto Scaling group's tags: node labels, taints, options, a price. Instances do not get them. */
  readonly tags?: Readonly<Record<string, string>> | undefined;
}

export interface Ec2ProviderOptions extends Omit<
  AwsProviderOptions,
  'growth' | 'explainDiscovery' | 'autoprovisioning'
> {
  /** Tells this provider's instances from any other's in the account and region. */
  owner: string;
  groups: readonly Ec2GroupDefinition[];
}

const MARKETS = ['on-demand', 'spot', 'spot-first'];
const VERSION = /^([1-9]\d*|\$Latest|\$Default)$/;
const LISTS = [
  ['instanceTypes', /^[a-z0-9-]+\.[a-z0-9-]+$/, 'like m5.large'],
  ['subnetIds', /^subnet-[\w-]+$/, 'like subnet-0abc'],
] as const;

/** Our own copy, which has been checked. */
export function checkDefinition(given: Ec2GroupDefinition): Ec2GroupDefinition {
  // A key with no value is how YAML leaves one out.
  const text = JSON.stringify(given, (_, value: unknown) => value ?? undefined);
  const group = JSON.parse(text) as Ec2GroupDefinition;
  const { launchTemplate: template, market = 'on-demand', tags = {} } = group;
  const demand = (what: string, value: unknown, isValid: boolean, rule: string): void =>
    check(`${what} of "${group.name}"`, value, isValid, rule);

  demand('launchTemplate', template, isRecord(template), 'either { id } or { name }');
  const { id, name, version = '$Default', ...others } = template;
  // A misspelt version would quietly launch the default one.
  const [stray] = Object.keys(others);
  demand('each key in launchTemplate', stray, stray === undefined, 'id, name or version');
  demand('launchTemplate', template, !id !== !name, 'either { id } or { name }');
  demand(`launchTemplate.${id ? 'id' : 'name'}`, id || name, isName(id || name), 'text');
  const isVersion = VERSION.test(String(version));
  demand('launchTemplate.version', version, isVersion, 'a number, $Latest or $Default');
  for (const [key, form, rule] of LISTS) {
    const list = group[key];
    if (list === undefined) continue;
    demand(key, list, Array.isArray(list) && list.length > 0, 'a list of one or more');
    for (const it of list) demand(`each of the ${key}`, it, isName(it) && form.test(it), rule);
  }
  demand('market', market, MARKETS.includes(market), `one of ${MARKETS.join(', ')}`);
  demand('tags', tags, isRecord(tags), 'an object');
  for (const [key, value] of Object.entries(tags))
    demand(`the tag ${quote(key)}`, value, typeof value === 'string', 'text');
  return group;
}

/**
 * Checks `owner` and `groups` as `createEc2Provider` does, with no call to AWS.
 *
 * @throws CloudError `invalid-argument`, which names the group and the key.
 */
export function checkEc2Groups(options: Pick<Ec2ProviderOptions, 'owner' | 'groups'>): void {
  checkPlainGroups(options, ['launchTemplate', 'instanceTypes', 'subnetIds', 'market', 'tags']);
  for (const group of options.groups) checkDefinition(group);
}
