import { createAwsProvider } from '@nodegroups/aws';
import { createEc2Provider, type Ec2GroupDefinition } from '@nodegroups/aws/ec2';
import type { CloudProvider } from '@nodegroups/core';
import { FakeAws } from '@nodegroups/testing';
import type { OpenOptions } from '../providers/options.js';
import { BOOT_MS, clusterTags, FLEET, launchFleet, MACHINES, OWNER, planFleet } from './fleet.js';

const GPU_TAINT = { 'k8s.io/cluster-autoscaler/node-template/taint/sku': 'gpu:NoSchedule' };
const CLUSTER_TAG =
  /^(k8s\.io\/cluster-autoscaler\/[^/]+|kubernetes\.io\/cluster\/.+|eks:cluster-name)$/;

const emptyAws = ({ clock }: OpenOptions): FakeAws =>
  new FakeAws({ clock, operationMs: BOOT_MS, reactionMs: 0, listingDelayMs: 0 });

function setQuotas({ catalogue }: FakeAws): void {
  catalogue.setVCpuQuota('standard', 'spot', 400);
  catalogue.setVCpuQuota('g', 'on-demand', 16);
  catalogue.setVCpuQuota('p', 'on-demand', 384);
}

export function simulateAws(options: OpenOptions): Promise<CloudProvider> {
  const { groups, nodes } = planFleet(options);
  const aws = emptyAws(options);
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
  setQuotas(aws);
  return createAwsProvider({ ...aws.connection, ...options, nodes });
}

/** Gives a user's group a launch template and subnets that the simulation has. */
function adopt(aws: FakeAws, group: Ec2GroupDefinition): Ec2GroupDefinition {
  for (const [at, id] of (group.subnetIds ?? []).entries())
    aws.catalogue.addSubnet(id, aws.settings.region + 'abc'.charAt(at % 3));
  return { ...group, ...aws.addEc2Group({ name: group.name }) };
}

export async function simulateEc2(options: OpenOptions): Promise<CloudProvider> {
  const aws = emptyAws(options);
  setQuotas(aws);
  const { clock, owner = OWNER } = options;
  const open = (groups: Ec2GroupDefinition[], more: OpenOptions) =>
    createEc2Provider({ ...aws.connection, ...more, owner, groups });
  if (options.groups)
    return open(
      options.groups.map((group) => adopt(aws, group)),
      options,
    );

  const groups = FLEET.map(({ name, kind, minSize, maxSize }): Ec2GroupDefinition => ({
    ...aws.addEc2Group({ name, instanceType: MACHINES[kind].aws }),
    minSize,
    maxSize,
    market: kind === 'spot' ? 'spot' : 'on-demand',
    tags: kind === 'gpu' ? GPU_TAINT : {},
  }));
  await launchFleet(open(groups, { clock }));
  aws.finishOperations();
  for (const { name, kind, isOutdated } of FLEET) {
    if (kind === 'scarce') aws.runOutOfCapacity(name);
    if (isOutdated) aws.updateImage(name);
  }
  return open(groups, options);
}
