import { describe, expect, it } from '@jest/globals';
import { instanceTypes } from '@nodegroups/aws';
import { parseQuantity } from '@nodegroups/core';
import { countOf, setUp } from './set-up.js';

const TAG = 'k8s.io/cluster-autoscaler/node-template';
const managedBy = { clusterName: 'main', nodegroupName: 'batch' };

async function templateOf(...scene: Parameters<typeof setUp>) {
  const { group } = await setUp(...scene);
  const { metadata, spec, status } = (await group.templateNodeInfo()).node;
  return {
    labels: metadata!.labels!,
    taints: spec!.taints,
    capacity: status!.capacity!,
    allocatable: status!.allocatable!,
  };
}

describe('a template', () => {
  it('has the labels of a real node, with the region from the configuration', async () => {
    const { labels } = await templateOf(
      { instanceType: 'm6g.large', zones: ['eu-west-1b', 'eu-west-1a'] },
      { settings: { region: 'eu-west-1' } },
    );

    expect(labels).toEqual({
      'kubernetes.io/arch': 'arm64',
      'kubernetes.io/os': 'linux',
      'kubernetes.io/hostname': 'workers-template',
      'node.kubernetes.io/instance-type': 'm6g.large',
      'topology.kubernetes.io/region': 'eu-west-1',
      'topology.kubernetes.io/zone': 'eu-west-1b',
      'beta.kubernetes.io/arch': 'arm64',
      'beta.kubernetes.io/os': 'linux',
      'beta.kubernetes.io/instance-type': 'm6g.large',
      'failure-domain.beta.kubernetes.io/region': 'eu-west-1',
      'failure-domain.beta.kubernetes.io/zone': 'eu-west-1b',
      'topology.ebs.csi.aws.com/zone': 'eu-west-1b',
      'topology.k8s.aws/zone-id': 'sim1-az5',
    });
  });

  it.each([
    [{ instanceType: 't3.medium' }, { pods: '17', 'ephemeral-storage': '20Gi' }],
    [{ instanceType: 'm5.4xlarge' }, { pods: '234' }],
    [{ instanceType: 'm5.4xlarge', cpuOptions: { coreCount: 3, threadsPerCore: 2 } }, { cpu: '6' }],
    [{ instanceType: 'm5.4xlarge', cpuOptions: { threadsPerCore: 1 } }, { cpu: '8' }],
    [{ instanceType: 'm5.4xlarge', cpuOptions: { coreCount: 2 } }, { cpu: '4' }],
    [{ instanceType: 'm7a.4xlarge', cpuOptions: { threadsPerCore: 1 } }, { cpu: '16' }],
    [{ instanceType: 'm6g.4xlarge', cpuOptions: { coreCount: 2 } }, { cpu: '2' }],
    [{ instanceType: 'm3.medium' }, { cpu: '1' }],
    [
      { instanceType: 'm5.24xlarge', managedBy: { ...managedBy, amiType: 'CUSTOM' } },
      { pods: '737' },
    ],
    [{ image: 'windows' }, { 'ephemeral-storage': '50Gi' }],
    [{ image: 'windows', volumes: { '/dev/sda1': 70 } }, { 'ephemeral-storage': '70Gi' }],
    [{ image: 'bottlerocket', volumes: { '/dev/xvda': 100 } }, { 'ephemeral-storage': '20Gi' }],
    [{ instanceType: 'm5.4xlarge', managedBy }, { pods: '110' }],
    [{ instanceType: 'm5.24xlarge', managedBy }, { pods: '250' }],
    [{ instanceType: 'g6f.large' }, { 'nvidia.com/gpu': '1' }],
    [{ instanceType: 'g4ad.xlarge' }, { 'amd.com/gpu': '1' }],
    [{ instanceType: 'dl1.24xlarge' }, { 'habana.ai/gaudi': '8' }],
    [
      { instanceType: 'trn1.32xlarge' },
      { 'aws.amazon.com/neuron': '16', 'aws.amazon.com/neuroncore': '32' },
    ],
    [
      { instanceType: 'p5.48xlarge', efaInterfaces: 4 },
      { pods: '100', 'nvidia.com/gpu': '8', 'vpc.amazonaws.com/efa': '4' },
    ],
    [{ instanceType: 'c5n.18xlarge', efaInterfaces: 4 }, { 'vpc.amazonaws.com/efa': '1' }],
    [{ volumes: { '/dev/sdf': 500, '/dev/xvda': 50 } }, { 'ephemeral-storage': '50Gi' }],
    [
      { image: 'bottlerocket', volumes: { '/dev/xvda': 4, '/dev/xvdb': 60 } },
      { 'ephemeral-storage': '60Gi' },
    ],
    [{ managedBy: { ...managedBy, diskSize: 100 } }, { 'ephemeral-storage': '100Gi' }],
    [
      { launchConfiguration: true, instanceType: 'c5.xlarge', volumes: { '/dev/xvda': 30 } },
      { cpu: '4', 'ephemeral-storage': '30Gi' },
    ],
  ])('of %j has %j', async (description: object, capacity) => {
    expect((await templateOf(description)).capacity).toMatchObject(capacity);
  });

  it.each([
    [{ customNetworking: true }, { pods: '20' }],
    [{ prefixDelegation: true }, { pods: '110' }],
    [{ maxPods: 64 }, { pods: '64' }],
    [{ memoryOverhead: 0 }, { memory: '8Gi' }],
  ])('with the options %j has %j', async (templates, capacity) => {
    expect((await templateOf({}, { options: { templates } })).capacity).toMatchObject(capacity);
  });

  it.each([
    [{}, { prefixDelegation: true }, 29],
    [{}, { customNetworking: true }, 29],
    [{}, { maxPods: 64 }, 29],
    [{ instanceType: 'm5.4xlarge', managedBy }, {}, 234],
    [{ image: 'bottlerocket' }, { prefixDelegation: true }, 110],
    [
      { instanceType: 'm5.4xlarge', managedBy: { ...managedBy, amiType: 'BOTTLEROCKET_x86_64' } },
      {},
      110,
    ],
    [
      { image: 'bottlerocket', managedBy: { ...managedBy, amiType: 'CUSTOM' } },
      { maxPods: 64 },
      64,
    ],
  ])('of %j with %j reserves memory for %i pods', async (description: object, templates, pods) => {
    const { capacity, allocatable } = await templateOf(description, { options: { templates } });

    expect(parseQuantity(capacity.memory) - parseQuantity(allocatable.memory)).toBe(
      (355 + 11 * pods) * 2 ** 20,
    );
  });

  it('reserves less of each further core', async () => {
    expect((await templateOf({ instanceType: 'm5.4xlarge' })).allocatable.cpu).toBe('15890m');
  });

  it.each([
    { image: 'windows' as const },
    { managedBy: { ...managedBy, amiType: 'WINDOWS_CORE_2022_x86_64' } },
  ])('is for Windows with %j', async (description) => {
    expect(await templateOf(description)).toMatchObject({
      labels: { 'kubernetes.io/os': 'windows' },
      capacity: { pods: '9', 'vpc.amazonaws.com/PrivateIPv4Address': '9' },
    });
  });

  it("follows the group's tags, and EKS over those", async () => {
    const template = await templateOf({
      tags: {
        [`${TAG}/label/team`]: 'tag',
        [`${TAG}/label/example.com/tier`]: 'gold',
        [`${TAG}/taint/dedicated`]: 'tag:NoSchedule',
        [`${TAG}/resources/memory`]: '5Gi',
        [`${TAG}/resources/example.com/dongle`]: '1',
        [`prefixed/${TAG}/label/stray`]: 'x',
      },
      managedBy: {
        ...managedBy,
        capacityType: 'SPOT',
        labels: { team: 'eks' },
        taints: [{ key: 'dedicated', value: 'eks', effect: 'NO_SCHEDULE' }],
        tags: { [`${TAG}/resources/example.com/dongle`]: '2' },
      },
    });

    expect(template).toMatchObject({
      labels: {
        team: 'eks',
        'example.com/tier': 'gold',
        'eks.amazonaws.com/nodegroup': 'batch',
        'eks.amazonaws.com/capacityType': 'SPOT',
      },
      taints: [{ key: 'dedicated', value: 'eks', effect: 'NoSchedule' }],
      capacity: { memory: '5Gi', 'example.com/dongle': '2' },
      allocatable: { memory: '5Gi' },
    });
    expect(template.labels).not.toHaveProperty('stray');
  });

  it('has the least of each resource over the overrides, and warns', async () => {
    const { group, after } = await setUp(
      {
        volumes: { '/dev/xvda': 80 },
        overrides: [
          { instanceType: 'g4dn.xlarge' },
          { instanceType: 'm5.large' },
          { instanceType: 'c5.xlarge', launchTemplate: 'small-disk' },
        ],
      },
      {
        prepare: (aws) =>
          aws.catalogue.addLaunchTemplate('small-disk', { volumes: { '/dev/xvda': 40 } }),
      },
    );

    const { node } = await group.templateNodeInfo();
    await after(0);

    // c5.xlarge has m5.large's memory, and reserves more of it for its 58 pods.
    expect(node.status!.allocatable).toEqual({
      cpu: '1930m',
      memory: '6479Mi',
      pods: '29',
      'ephemeral-storage': '35102Mi',
    });
    expect(group.health.warnings).toEqual([expect.stringContaining('least of each resource')]);
  });

  it.each([
    [
      'the launch template',
      { requirements: { minVCpus: 4, allowedTypes: ['m5.*'] } },
      '4',
      'm5.xlarge',
    ],
    [
      'two overrides',
      {
        overrides: [
          { requirements: { minVCpus: 16 } },
          { requirements: { minVCpus: 8, maxVCpus: 8 } },
        ],
      },
      '8',
      'm5.4xlarge',
    ],
    ['an arm64 image', { image: 'linux-arm64', requirements: { minVCpus: 1 } }, '2', 'm6g.large'],
  ])('meets the requirements of %s', async (_where, description: object, cpu, type) => {
    expect(await templateOf(description, { settings: { pageSize: 1 } })).toMatchObject({
      capacity: { cpu },
      labels: { 'node.kubernetes.io/instance-type': type },
    });
  });

  it('takes the default version unless told, and sees a new latest one within ten minutes', async () => {
    const { aws, clock, provider } = await setUp(
      {},
      {
        options: { nodes: ['0:1:workers', '0:1:pinned'] },
        prepare(it) {
          it.catalogue.addLaunchTemplate('workers', { instanceType: 'm5.4xlarge' });
          it.addAutoScalingGroup({ name: 'pinned', launchTemplate: { name: 'workers' } });
        },
      },
    );
    const cores = () =>
      Promise.all(
        provider
          .nodeGroups()
          .map(async (it) => (await it.templateNodeInfo()).node.status!.capacity!.cpu),
      );
    expect(await cores()).toEqual(['16', '2']);

    aws.catalogue.addLaunchTemplate('workers', { instanceType: 'm5.xlarge' });
    await clock.advance(600_000);

    expect(await cores()).toEqual(['16', '4']);
  });

  it('asks EC2 once about a type that is newer than the table', async () => {
    const { aws, group } = await setUp({ instanceType: 'm99.large' });
    aws.catalogue.addInstanceType({ name: 'm99.large', vcpus: 3, memoryMiB: 10_000 });

    await group.templateNodeInfo();
    const { node } = await group.templateNodeInfo();

    expect(node.status!.capacity).toMatchObject({ cpu: '3', memory: '9290Mi', pods: '29' });
    expect(countOf(aws, 'DescribeInstanceTypes')).toBe(1);
  });

  it("keeps EKS's last answer through an outage, but makes up none", async () => {
    const { aws, clock, group, start } = await setUp({
      managedBy: { ...managedBy, labels: { a: 'b' } },
    });
    await group.templateNodeInfo();
    aws.fail({ operation: 'eks:DescribeNodegroup', status: 500, times: Infinity });
    await clock.advance(3_600_000);

    expect((await clock.run(group.templateNodeInfo())).node.metadata!.labels!.a).toBe('b');
    const restarted = (await start()).nodeGroup('workers');
    await expect(clock.run(restarted.templateNodeInfo())).rejects.toMatchObject({
      code: 'unavailable',
    });
  });

  it('does without the image, the zone id and EKS where IAM denies them', async () => {
    const { aws, group, after } = await setUp({ managedBy, volumes: { '/dev/xvda': 80 } });
    aws.fail({ operation: /Images|Zones|Nodegroup/, status: 403, times: Infinity });

    const { node } = await group.templateNodeInfo();
    await after(0);

    expect(node.status!.capacity).toMatchObject({ cpu: '2', 'ephemeral-storage': '80Gi' });
    expect(group.health.warnings).toEqual(
      ['eks:DescribeNodegroup', 'ec2:DescribeImages', 'ec2:DescribeAvailabilityZones'].map(
        (action) => expect.stringContaining(action),
      ),
    );
    expect(group.managedNodeGroup).toEqual(managedBy);
  });
});

describe('a group', () => {
  it('takes its autoscaling options from tags', async () => {
    const { group } = await setUp({
      tags: { [`${TAG}/autoscaling-options/scaledownunneededtime`]: '1h30m' },
    });

    expect(group.getOptions({ scaleDownUnneededTimeMs: 1, maxNodeStartupTimeMs: 2 })).toEqual({
      scaleDownUnneededTimeMs: 5_400_000,
      maxNodeStartupTimeMs: 2,
    });
  });
});

describe('instanceTypes', () => {
  it('has over 1,100 types, each with a size and limits', () => {
    const incomplete = [...instanceTypes.values()].filter(
      (it) =>
        !(
          it.vcpus &&
          it.memoryMiB &&
          it.networkInterfaces &&
          it.ipv4PerInterface &&
          it.maxEbsAttachments
        ),
    );

    expect(instanceTypes.size).toBeGreaterThan(1100);
    expect(incomplete).toEqual([]);
    expect(instanceTypes.get('m7i.large')).toMatchObject({
      maxEbsAttachments: 32,
      ebsAttachmentsShared: false,
    });
  });
});

it('counts the larger instances of a mix at their own size in the resource limits', async () => {
  const overrides = [{ instanceType: 'm5.2xlarge' }, { instanceType: 'm5.large' }];
  const { aws, clock, group } = await setUp(
    { desiredCapacity: 2, overrides },
    { options: { resourceLimits: { cores: { max: 12 } } } },
  );
  await expect(clock.run(group.increaseSize(2))).rejects.toThrow('would be 14');
  expect(aws.capacity('workers')).toBe(2);
});
