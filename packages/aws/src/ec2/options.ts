import { CloudError } from '@nodegroups/core';
import { checkPlainGroups, isRecord, quote } from '@nodegroups/core/driver';
import { type AwsProviderOptions, check, checkOptions, isName } from '../options.js';

/** A group is this definition, and the instances that bear its owner's and its own name as tags. */
export interface Ec2GroupDefinition {
  readonly name: string;
  readonly minSize: number;
  readonly maxSize: number;
  /** By name or by id. The version defaults to `$Default`. */
  readonly launchTemplate: {
    readonly name?: string | undefined;
    readonly id?: string | undefined;
    readonly version?: string | number | undefined;
  };
  /** In order of preference. Defaults to the template's. */
  readonly instanceTypes?: readonly string[] | undefined;
  /** In order of preference. Defaults to the template's, or the default VPC's. */
  readonly subnetIds?: readonly string[] | undefined;
  /** Defaults to `on-demand`. `spot-first` buys on demand what spot cannot give. */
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

function checkList(what: string, list: unknown, form: RegExp, example: string): void {
  if (list === undefined) return;
  check(what, list, Array.isArray(list) && list.length > 0, 'a list of one or more');
  for (const item of list as unknown[])
    check(
      `each of the ${what}`,
      item,
      typeof item === 'string' && form.test(item),
      `like ${example}`,
    );
}

function checkDefinition(group: Ec2GroupDefinition): void {
  const { launchTemplate: template, market = 'on-demand', tags = {} } = group;
  const of = `of "${group.name}"`;
  const namesOne = isRecord(template) && isName(template.id) !== isName(template.name);
  check(`launchTemplate ${of}`, template, namesOne, 'either { id } or { name }');
  // A misspelt version would quietly launch the default one.
  const stray = Object.keys(template).find((key) => !['id', 'name', 'version'].includes(key));
  if (stray !== undefined)
    throw new CloudError(
      'invalid-argument',
      `launchTemplate ${of} has ${quote(stray)}: use id, name, version`,
    );
  const { version = '$Default' } = template;
  check(
    `launchTemplate.version ${of}`,
    version,
    VERSION.test(String(version)),
    'a number, $Latest or $Default',
  );
  checkList(`instanceTypes ${of}`, group.instanceTypes, /^[a-z0-9-]+\.[a-z0-9-]+$/, 'm5.large');
  checkList(`subnetIds ${of}`, group.subnetIds, /^subnet-[\w-]+$/, 'subnet-0abc');
  check(`market ${of}`, market, MARKETS.includes(market), `one of ${MARKETS.join(', ')}`);
  check(`tags ${of}`, tags, isRecord(tags), 'an object');
  for (const [key, value] of Object.entries(tags))
    check(`the tag ${quote(key)} ${of}`, value, typeof value === 'string', 'text');
}

export function checkEc2Options(options: Ec2ProviderOptions): void {
  checkPlainGroups(options, ['launchTemplate', 'instanceTypes', 'subnetIds', 'market', 'tags']);
  checkOptions(options);
  for (const group of options.groups) checkDefinition(group);
}
