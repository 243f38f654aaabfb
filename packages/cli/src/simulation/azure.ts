import { createAzureProvider } from '@nodegroups/azure';
import { createAzureVmProvider, type VmGroupDefinition } from '@nodegroups/azure/vms';
import type { CloudProvider } from '@nodegroups/core';
import { FakeAzure } from '@nodegroups/testing';
import type { OpenOptions } from '../providers/options.js';
import { BOOT_MS, clusterTags, FLEET, launchFleet, MACHINES, OWNER, planFleet } from './fleet.js';

const GPU_TAINT = { 'k8s.io_cluster-autoscaler_node-template_taint_sku': 'gpu:NoSchedule' };
const CLUSTER_TAG = /^(aks-managed-)?cluster-autoscaler-(enabled|name)$/i;

/** The simulation, and the options that lead a provider to it. */
function emptyAzure({ templates, ...options }: OpenOptions) {
  const azure = new FakeAzure({ clock: options.clock, operationMs: BOOT_MS, retryAfterSeconds: 1 });
  azure.catalogue.setQuota({
    regionalVcpus: 10_000,
    spotVcpus: 400,
    familyVcpus: { 'Standard NCASv3_T4 Family': 16, StandardNCADSA100v4Family: 96 },
  });
  const { connection } = azure;
  const config = { ...connection.config, maxPods: templates?.maxPods };
  return { azure, connected: { ...connection, ...options, config } };
}

export function simulateAzure(options: OpenOptions): Promise<CloudProvider> {
  const { groups, nodes } = planFleet(options);
  const { azure, connected } = emptyAzure(options);
  for (const { name, kind, size, minSize, maxSize, isOutdated } of groups) {
    azure.addScaleSet({
      name,
      sku: MACHINES[kind].azure,
      capacity: size,
      zones: ['1', '2', '3'],
      spot: kind === 'spot',
      tags: {
        'cluster-autoscaler-enabled': 'true',
        ...clusterTags(options, CLUSTER_TAG),
        min: String(minSize),
        max: String(maxSize),
        ...(kind === 'gpu' && GPU_TAINT),
      },
    });
    if (kind === 'scarce') azure.runOutOfCapacity(name);
    if (isOutdated) azure.updateImage(name);
  }
  return createAzureProvider({ ...connected, nodes });
}

function vmGroups({ beforeUpdate = false } = {}): VmGroupDefinition[] {
  const nic = { name: 'nic', ipConfigurations: [{ name: 'ip', subnet: { id: 'subnet' } }] };
  return FLEET.map(({ name, kind, minSize, maxSize, isOutdated }) => ({
    name,
    minSize,
    maxSize,
    vmSizes: [MACHINES[kind].azure],
    market: kind === 'spot' ? 'spot' : 'on-demand',
    model: {
      tags: kind === 'gpu' ? GPU_TAINT : {},
      osProfile: { adminUsername: 'azureuser' },
      storageProfile: { imageReference: { id: isOutdated && beforeUpdate ? 'old' : 'new' } },
      networkProfile: { networkInterfaceConfigurations: [nic] },
    },
  }));
}

export async function simulateAzureVms(options: OpenOptions): Promise<CloudProvider> {
  const { azure, connected } = emptyAzure(options);
  const { clock, owner = OWNER, groups } = options;
  if (groups) return createAzureVmProvider({ ...connected, owner, groups });

  const earlier = vmGroups({ beforeUpdate: true });
  await launchFleet(createAzureVmProvider({ ...azure.connection, clock, owner, groups: earlier }));
  azure.finishOperations();
  for (const { name, kind } of FLEET) if (kind === 'scarce') azure.runOutOfCapacity(name);
  return createAzureVmProvider({ ...connected, owner, groups: vmGroups() });
}
