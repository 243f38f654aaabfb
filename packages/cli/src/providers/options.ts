import type { AwsProviderOptions } from '@nodegroups/aws';
import { CloudError, type PriceTable, type ProviderOptions } from '@nodegroups/core';
import { isRecord, quote, readDataFile } from '@nodegroups/core/driver';
import type { PhaseProgress } from '@nodegroups/metal';
import type { ProviderFlags } from './flags.js';
import { type GroupsFile, readGroupsFile } from './groups-file.js';

export interface OpenOptions
  extends
    ProviderOptions,
    Partial<GroupsFile>,
    Pick<AwsProviderOptions, 'templates' | 'readLagMs' | 'growth' | 'checkPermissions'> {
  /** The path that `--cloud-config` gave. */
  readonly cloudConfig?: string;
  /** Has AWS list the groups that discovery passes over, which Azure always does. */
  readonly explainDiscovery?: boolean;
  /** Only bare metal calls it. */
  readonly onProgress?: (progress: PhaseProgress) => void;
}

async function readPriceTable(path: string): Promise<PriceTable> {
  const table = await readDataFile(path);
  // Core checks each row.
  if (isRecord(table)) return table as PriceTable;
  throw new CloudError('invalid-config', `${quote(path)} must map instance types to hourly prices`);
}

/** An option that is present, even as `undefined`, would replace a module's own. */
function givenOf<T extends object>(options: T): Partial<T> {
  return Object.fromEntries(
    Object.entries(options).filter(([, value]) => value !== undefined),
  ) as Partial<T>;
}

export async function optionsFrom(
  flags: ProviderFlags,
  checkGroups?: (file: GroupsFile) => Promise<void>,
): Promise<OpenOptions> {
  const { cloudConfig, nodes, nodeGroupAutoDiscovery: autoDiscovery, priceTable } = flags;
  const prices = priceTable === undefined ? undefined : await readPriceTable(priceTable);
  const { maxPods, prefixDelegation, customNetworking, memoryOverhead, readLag, growth } = flags;
  const templates = givenOf({ maxPods, prefixDelegation, customNetworking, memoryOverhead });
  return {
    cloudConfig,
    nodes,
    autoDiscovery,
    prices,
    ...(flags.groups !== undefined && (await readGroupsFile(flags.groups, checkGroups))),
    ...givenOf({ readLagMs: readLag, growth }),
    ...(Object.keys(templates).length > 0 && { templates }),
  };
}
