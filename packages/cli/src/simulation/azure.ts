import { createAzureProvider } from '@nodegroups/azure';
import type { CloudProvider } from '@nodegroups/core';
import { FakeAzure } from '@nodegroups/testing';
import type { OpenOptions } from '../providers/options.js';
import { BOOT_MS, clusterTags, MACHINES, planFleet } from './fleet.js';

const GPU_TAINT = { 'k8s.io_cluster-autoscaler_node-template_taint_sku': 'gpu:NoSchedule' };
const CLUSTER_TAG = /^(aks-managed-)?cluster-autoscaler-(enabled|name)$/i;

export function simulateAzure({ templates, ...options }: OpenOptions): Promise<CloudProvider> {
  const { groups, nodes } = planFleet(options);
  const azure = new FakeAzure({ clock: options.clock, operationMs: BOOT_MS, retryAfterSeconds: 1 });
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
  azure.catalogue.setQuota({
    regionalVcpus: 10_000,
    spotVcpus: 400,
    familyVcpus: { 'Standard NCASv3_T4 Family': 16, StandardNCADSA100v4Family: 96 },
  });
  const { connection } = azure;
  const config = { ...connection.config, maxPods: templates?.maxPods };
  return createAzureProvider({ ...connection, ...options, config, nodes });
}
