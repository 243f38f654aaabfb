import { type Command, Option } from 'commander';
import { durationMs, repeated, share, positiveNumber } from '../arguments.js';

export interface ProviderFlags {
  readonly cloudProvider?: string;
  readonly cloudConfig?: string;
  readonly nodes?: readonly string[];
  readonly nodeGroupAutoDiscovery?: readonly string[];
  readonly groups?: string;
  readonly priceTable?: string;
  readonly maxPods?: number;
  readonly prefixDelegation?: boolean;
  readonly customNetworking?: boolean;
  readonly memoryOverhead?: number;
  readonly readLag?: number;
  readonly growth?: 'resize' | 'launch';
  readonly simulate?: boolean;
  readonly verbose?: boolean;
}

/** The first four are spelt as Cluster Autoscaler spells them. */
export function addProviderFlags(program: Command): Command {
  return program
    .optionsGroup('Which cloud, and which groups:')
    .option(
      '--cloud-provider <name>',
      'azure, azure-vms, aws, ec2, gce, metal, or the path of your own module',
    )
    .option('--cloud-config <file>', "the provider's config file")
    .option('--nodes <min:max:name>', 'a group and its bounds; repeatable', repeated)
    .option(
      '--node-group-auto-discovery <spec>',
      'find groups by their tags or names; repeatable',
      repeated,
    )
    .option('--groups <file>', 'ec2, azure-vms: the owner and the groups, in YAML or JSON')
    .option('--price-table <file>', "your own hourly prices, which beat the cloud's list")
    .option(
      '--simulate',
      'use a simulated cloud, azure by default, which lasts for this one command',
    )
    .option('--verbose', 'print each call to the cloud')
    .optionsGroup("The provider's options:")
    .option(
      '--max-pods <count>',
      "the pods that a template's node holds; it beats Azure's file and variable",
      positiveNumber,
    )
    .option('--prefix-delegation', 'aws, ec2: the VPC CNI assigns prefixes, not single addresses')
    .option(
      '--custom-networking',
      'aws, ec2: the VPC CNI gives pods no address of the first interface',
    )
    .option(
      '--memory-overhead <share>',
      'aws, ec2: the share of memory that the system keeps',
      share,
    )
    .option(
      '--read-lag <duration>',
      "the longest that the cloud's reads trail its writes",
      durationMs,
    )
    .addOption(
      new Option('--growth <way>', 'aws: set the size, or launch instances by name').choices([
        'resize',
        'launch',
      ]),
    );
}
