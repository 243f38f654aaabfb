import { type CloudProvider, createProvider, type Driver } from '@nodegroups/core';
import { type AzureConnectionOptions, commonDriver, connect, withoutNulls } from './connect.js';
import type { AzureNodeGroup } from './group-source.js';
import { allowProbes } from './probe.js';
import { ProviderIds } from './provider-id.js';
import type { AzureAutoprovisioning } from './scale-set/new-scale-set.js';

export interface AzureProviderOptions extends AzureConnectionOptions {
  /** Gives the provider `newNodeGroup`. */
  autoprovisioning?: AzureAutoprovisioning | undefined;
}

/**
 * Scale sets, agent pools or AKS VMs pools as node groups. It resolves after the first refresh, and
 * rejects if that cannot list them.
 *
 * The calls that it makes for scale sets:
 *
 * - At the start: the list of sets, and each set's list of VMs, 25 at a time.
 * - When idle: the list of sets each minute, and a set's VMs every 10 to 15 minutes.
 * - For a changing set: its model and VMs every 15 seconds, and when its operation ends. Two or
 *   more changing pools share one list of VMs, and so do ten or more Flexible sets if that takes
 *   fewer pages.
 * - For a write: the model, the VMs and the write. If the VMs fill more than one page, most writes
 *   read only the model and a few VMs, and a resize is a `PUT`. If a policy refuses that, the set
 *   is listed and gets a `PATCH` for the next hour.
 * - For `describeNodes`: the VMs and their NICs. One pair of lists serves all Flexible sets and
 *   pools.
 *
 * Reads, protection and clean-ups slow down when ARM says that few requests are left. A 429 holds
 * back what shares its limit: that call for one group, that call for all groups, or every read or
 * every write.
 */
export async function createAzureProvider(
  options: AzureProviderOptions,
): Promise<CloudProvider<AzureNodeGroup>> {
  const given = withoutNulls(options);
  const services = await connect(given);
  // On first use, as the SDK is: the drivers are half of the package's files.
  const { groupSource } = await import('./group-source.js');
  const source = await groupSource(services, given);
  const ids = new ProviderIds(services.config);

  const driver: Driver<AzureNodeGroup> = {
    ...commonDriver(services),
    get listTtlMs() {
      return source.listTtlMs;
    },
    list(call) {
      services.details.forgetOld();
      return source.list(call);
    },
    checkSpec: source.checkSpec,
    newGroup: source.newGroup,
    groupNameOf: (providerId) => ids.scaleSetOf(providerId),
  };
  const provider = await createProvider(driver, given);
  allowProbes(provider, services, given);
  return provider;
}
