import { createAwsProvider } from '@nodegroups/aws';
import type { CloudProvider } from '@nodegroups/core';
import { FakeAws } from '@nodegroups/testing';
import type { OpenOptions } from '../providers/options.js';
import { BOOT_MS, clusterTags, MACHINES, planFleet } from './fleet.js';

const GPU_TAINT = { 'k8s.io/cluster-autoscaler/node-template/taint/sku': 'gpu:NoSchedule' };
const CLUSTER_TAG =
  /^(k8s\.io\/cluster-autoscaler\/[^/]+|kubernetes\.io\/cluster\/.+|eks:cluster-name)$/;

export function simulateAws(options: OpenOptions): Promise<CloudProvider> {
  const { groups, nodes } = planFleet(options);
  const aws = new FakeAws({
    clock: options.clock,
    operationMs: BOOT_MS,
    reactionMs: 0,
    listingDelayMs: 0,
  });
  for (const { name, kind, size, minSize, maxSize, isOutdated } of groups) {
    aws.addAutoScalingGroup({
      name,
      instanceType: MACHINES[kind].aws,
      spot: kind === 'spot',
      desiredCapacity: size,
      minSize: Math.min(minSize, size),
      maxSize,
      tags: {
        'k8s.io/cluster-autoscaler/enabled': 'true',
        ...clusterTags(options, CLUSTER_TAG),
        ...(kind === 'gpu' && GPU_TAINT),
      },
    });
    if (kind === 'scarce') aws.runOutOfCapacity(name);
    if (isOutdated) aws.updateImage(name);
  }
  aws.catalogue.setVCpuQuota('standard', 'spot', 400);
  aws.catalogue.setVCpuQuota('g', 'on-demand', 16);
  aws.catalogue.setVCpuQuota('p', 'on-demand', 384);
  return createAwsProvider({ ...aws.connection, ...options, nodes });
}
