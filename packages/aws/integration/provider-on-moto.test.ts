import { EKS } from '@aws-sdk/client-eks';
import { describe, expect, it } from '@jest/globals';
import { createAwsProvider } from '@nodegroups/aws';
import { type ConformanceHarness, conformanceChecks } from '@nodegroups/testing';
import { useMoto } from './moto-set-up.js';

const connect = useMoto();
const TAG = 'k8s.io/cluster-autoscaler/node-template';

async function harness(): Promise<ConformanceHarness> {
  const moto = connect();
  const groups = ['first', 'second'] as const;
  // Not a launch template, whose groups grow atomically through LaunchInstances, which moto lacks.
  const LaunchConfigurationName = 'base';
  await moto.autoScaling.createLaunchConfiguration({
    LaunchConfigurationName,
    InstanceType: 'm5.large',
    ImageId: await moto.imageId(),
  });
  for (const name of groups) await moto.addGroup(name, { LaunchConfigurationName });
  // moto answers DescribeInstanceRefreshes with a server error, which no retry mends.
  const clientConfig = { ...moto.connection.clientConfig, maxAttempts: 1 };
  return {
    groups,
    // moto has no Price List.
    start: (options) =>
      createAwsProvider({
        ...moto.connection,
        clientConfig,
        prices: { 'm5.large': 0.1 },
        ...options,
      }),
    settle: async () => {},
    machines: async (name) =>
      (await moto.describe(name)).Instances!.map(
        (it) => `aws:///${it.AvailabilityZone}/${it.InstanceId}`,
      ),
    targetSize: async (name) => (await moto.describe(name)).DesiredCapacity!,
    async resize(AutoScalingGroupName, DesiredCapacity) {
      await moto.autoScaling.setDesiredCapacity({ AutoScalingGroupName, DesiredCapacity });
    },
    async removeGroup(AutoScalingGroupName) {
      await moto.autoScaling.deleteAutoScalingGroup({ AutoScalingGroupName });
    },
  };
}

describe('the provider on moto', () => {
  // moto neither counts calls nor fails on demand, so the laws that need that are skipped.
  it.each(conformanceChecks(harness))('$name', async (check) => {
    const skipped = /^law (1|3|10|11|16|22):/.test(check.name);
    expect(await check.run()).toMatchObject({ status: skipped ? 'skipped' : 'passed' });
  });

  it('discovers a managed group, and builds its template', async () => {
    const moto = connect();
    const eks = new EKS(moto.connection.clientConfig);
    const role = 'arn:aws:iam::123456789012:role/any';
    await eks.createCluster({ name: 'main', roleArn: role, resourcesVpcConfig: {} });
    await eks.createNodegroup({
      clusterName: 'main',
      nodegroupName: 'gpu',
      nodeRole: role,
      subnets: ['subnet-1'],
      diskSize: 50,
      taints: [{ key: 'gpu', effect: 'NO_SCHEDULE' }],
    });
    await moto.ec2.createLaunchTemplate({
      LaunchTemplateName: 'gpu',
      LaunchTemplateData: { InstanceType: 'g4dn.xlarge', ImageId: await moto.imageId() },
    });
    const tags = {
      'eks:cluster-name': 'main',
      'eks:nodegroup-name': 'gpu',
      [`${TAG}/label/a`]: 'b',
    };
    const LaunchTemplate = { LaunchTemplateName: 'gpu', Version: '$Latest' };
    await moto.addGroup('gpu', {
      LaunchTemplate,
      Tags: Object.entries(tags).map(([Key, Value]) => ({ Key, Value })),
    });
    await moto.addGroup('untagged', { LaunchTemplate });

    const provider = await createAwsProvider({
      ...moto.connection,
      autoDiscovery: ['asg:tag=eks:cluster-name=main,eks:nodegroup-name'],
    });

    expect(provider.nodeGroups()).toMatchObject([{ id: 'gpu' }]);
    expect((await provider.nodeGroup('gpu').templateNodeInfo()).node).toMatchObject({
      metadata: {
        labels: { a: 'b', 'topology.k8s.aws/zone-id': expect.stringMatching(/^use1-az/) },
      },
      spec: { taints: [{ key: 'gpu', effect: 'NoSchedule' }] },
      status: { capacity: { cpu: '4', 'nvidia.com/gpu': '1', 'ephemeral-storage': '50Gi' } },
    });
    expect(await provider.getAvailableMachineTypes!()).toContain('g4dn.xlarge');
  });

  it('creates a group, finds it again, shrinks around a protected machine, and deletes it', async () => {
    const moto = connect();
    await moto.ec2.createLaunchTemplate({
      LaunchTemplateName: 'base',
      LaunchTemplateData: { InstanceType: 'm5.large', ImageId: await moto.imageId() },
    });
    const { Subnets } = await moto.ec2.describeSubnets({});
    const autoprovisioning = {
      owner: 'main',
      launchTemplate: { name: 'base' },
      subnetIds: [Subnets![0]!.SubnetId!],
    };
    const start = () => createAwsProvider({ ...moto.connection, autoprovisioning });
    const planned = await (
      await start()
    ).newNodeGroup!({ name: 'new', machineType: 'c5.xlarge', maxSize: 5 });
    await planned.create!();

    const provider = await start();
    const group = provider.nodeGroup('new');
    expect(await group.templateNodeInfo()).toEqual(await planned.templateNodeInfo());
    await group.increaseSize(3);
    await provider.refresh({ force: true });
    const busy = group.nodes()[0]!;
    await group.setProtection!([busy.id], true);
    await group.shrinkTo!(0);
    expect((await moto.describe('new')).Instances).toMatchObject([{ InstanceId: busy.nativeId }]);
    await group.deleteNodes([busy.id]);
    await group.delete!();

    expect(await moto.describe('new')).toBeUndefined();
  });

  it('lifts a guard that another process left', async () => {
    const moto = connect();
    await harness();
    const tag = {
      ResourceId: 'first',
      ResourceType: 'auto-scaling-group',
      PropagateAtLaunch: false,
    };
    await moto.autoScaling.createOrUpdateTags({
      Tags: [{ ...tag, Key: 'nodegroups-scale-in-guard', Value: new Date(0).toISOString() }],
    });
    await moto.autoScaling.suspendProcesses({
      AutoScalingGroupName: 'first',
      ScalingProcesses: ['Terminate', 'AZRebalance'],
    });

    await createAwsProvider({ ...moto.connection, nodes: ['0:1:first'] });

    expect(await moto.describe('first')).toMatchObject({
      Tags: [],
      SuspendedProcesses: [{ ProcessName: 'AZRebalance' }],
    });
  });
});
