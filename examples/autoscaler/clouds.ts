import { createAwsProvider } from '@nodegroups/aws';
import { createAzureProvider, loadAzureConfig } from '@nodegroups/azure';
import type { Clock, CloudProvider, ProviderOptions } from '@nodegroups/core';
import { createGceProvider, loadGceConfig } from '@nodegroups/gce';
import { FakeAws, FakeAzure, FakeGce } from '@nodegroups/testing';

export type Connect = (options: ProviderOptions) => Promise<CloudProvider>;

export const SIMULATED_GROUPS = ['0:10:spot', '0:10:on-demand'];

/** In each, the spot market has room for four machines and no more. */
export const SIMULATED_CLOUDS: Record<string, (clock: Clock) => Connect> = {
  Azure(clock) {
    const azure = new FakeAzure({ clock, latencyMs: 50, operationMs: 45_000 });
    azure.addScaleSet({ name: 'spot', sku: 'Standard_D4s_v5', spot: true });
    azure.addScaleSet({ name: 'on-demand', sku: 'Standard_D4s_v5' });
    azure.runOutOfCapacity('spot', { available: 4 });
    return (options) => createAzureProvider({ ...azure.connection, ...options });
  },
  AWS(clock) {
    const aws = new FakeAws({ clock, latencyMs: 50, operationMs: 45_000 });
    aws.addAutoScalingGroup({ name: 'spot', instanceType: 'm5.large', spot: true });
    aws.addAutoScalingGroup({ name: 'on-demand', instanceType: 'm5.large' });
    aws.runOutOfCapacity('spot', { available: 4 });
    return (options) => createAwsProvider({ ...aws.connection, ...options });
  },
  GCE(clock) {
    const gce = new FakeGce({ clock, latencyMs: 50, operationMs: 45_000 });
    gce.addManagedInstanceGroup({ name: 'spot', machineType: 'e2-standard-4', spot: true });
    gce.addManagedInstanceGroup({ name: 'on-demand', machineType: 'e2-standard-4' });
    gce.runOutOfCapacity('spot', { available: 4 });
    return (options) => createGceProvider({ ...gce.connection, ...options });
  },
};

export function realCloud(name: string, configPath: string | undefined): Connect {
  if (name === 'azure')
    return async (options) =>
      createAzureProvider({ ...options, config: await loadAzureConfig({ path: configPath }) });
  // The region and the credentials come from the environment, as for any AWS program.
  if (name === 'aws') return createAwsProvider;
  if (name === 'gce')
    return async (options) =>
      createGceProvider({ ...options, ...(await loadGceConfig({ path: configPath })) });
  throw new Error(`--cloud-provider is azure, aws or gce, not "${name}"`);
}
