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
