import { AutoScaling } from '@aws-sdk/client-auto-scaling';
import { EC2 } from '@aws-sdk/client-ec2';
import { describe, expect, it } from '@jest/globals';
import { findInstance } from '@nodegroups/core';
import { actionsOf, countOf, liveIds, setUp } from './set-up.js';

const deny = (aws, operation) => aws.fail({ operation, status: 403, times: Infinity });
const outdatedOf = (instances) => instances.map(({ outdated }) => outdated);
const driftOf = async ({ clock, group }) => outdatedOf(await clock.run(group.describeNodes()));

/** Two machines from the template `base`. */
const onTemplate = (version, data = {}, description = {}) =>
  setUp(
    { desiredCapacity: 2, launchTemplate: { name: 'base', version }, ...description },
    {
      prepare: (aws) =>
        aws.catalogue.addLaunchTemplate('base', { instanceType: 'm5.large', ...data }),
    },
  );

describe('a refresh', () => {
  it.each([
    [0, true],
    [100, false],
    [50, undefined],
  ])(
    'shows type and health at no extra call, and the market at %i%% on demand',
    async (onDemandPercentage, spot) => {
      const overrides = [{ instanceType: 'c5.large' }, { instanceType: 'm5.large' }];
      const { aws, group, after } = await setUp({
        desiredCapacity: 2,
        overrides,
        onDemandPercentage,
      });
      aws.makeUnhealthy(liveIds(aws)[1]!);

      await after(0);

      expect(group.nodes().map((it) => [it.machineType, it.healthy, it.spot])).toEqual([
        ['c5.large', true, spot],
        ['m5.large', false, spot],
      ]);
      expect(actionsOf(aws)).toEqual(['DescribeAutoScalingGroups']);
    },
  );

  it.each([
    ['another version', '1', (aws) => aws.updateImage('workers'), true],
    ['an alias', '$Latest', (aws) => aws.updateImage('workers'), undefined],
    [
      'another type',
      '1',
      (aws) => aws.configure('workers', { overrides: [{ instanceType: 'c5.large' }] }),
      true,
    ],
    [
      'another template',
      '$Latest',
      (aws) => {
        aws.catalogue.addLaunchTemplate('other', { instanceType: 'm5.large' });
        aws.configure('workers', { launchTemplate: { name: 'other', version: '$Latest' } });
      },
      true,
    ],
  ])('tells drift only where the reply proves it: %s', async (_, version, change, outdated) => {
    const { aws, group, after } = await onTemplate(version);
    expect(outdatedOf(group.nodes())).toEqual([undefined, undefined]);
    change(aws);
    await after(0);
    expect(outdatedOf(group.nodes())).toEqual([outdated, outdated]);
  });

  it('tells drift from a launch configuration', async () => {
    const { aws, group, after } = await setUp({ desiredCapacity: 1, launchConfiguration: true });
    aws.updateImage('workers');
    aws.resize('workers', 2);
    await after();
    expect(outdatedOf(group.nodes())).toEqual([true, false]);
  });
});

describe('describeNodes', () => {
  it('gives what EC2 knows, in pages, and remembers it', async () => {
    const { aws, clock, group } = await setUp({ desiredCapacity: 230, spot: true });
    const createdAt = clock.now();
    await clock.advance(60_000);

    const described = await clock.run(group.describeNodes!());
    await clock.run(group.describeNodes!());

    expect(described).toMatchObject(
      aws.machines('workers').map(({ id, hostname, address, imageId, tags }) => ({
        id,
        hostname,
        imageId,
        tags,
        createdAt,
        privateAddresses: [address],
        spot: true,
        outdated: false,
      })),
    );
    expect(countOf(aws, 'DescribeInstances')).toBe(3);
    expect(countOf(aws, 'DescribeLaunchTemplateVersions')).toBe(1);
  });

  it('keeps the first launch time through a stop and a start', async () => {
    const { aws, clock, group } = await setUp({
      desiredCapacity: 1,
      suspendedProcesses: ['HealthCheck'],
    });
    const [createdAt, ec2] = [clock.now(), new EC2(aws.connection.clientConfig)];
    const InstanceIds = [aws.machines('workers')[0]!.instanceId];
    await ec2.stopInstances({ InstanceIds });
    await clock.advance(3_600_000);
    await ec2.startInstances({ InstanceIds });

    expect(await clock.run(group.describeNodes!())).toMatchObject([{ createdAt }]);
    expect([group.stopNodes, group.startNodes]).toEqual([undefined, undefined]);
  });

  it('is not failed by an instance that EC2 does not show yet', async () => {
    const { aws, clock, group, after } = await setUp({ desiredCapacity: 1 });
    aws.resize('workers', 2);
    await after(3000);
    aws.settings.readLagMs = 5000;

    const described = await clock.run(group.describeNodes!());

    expect(described.map((it) => it.privateAddresses.length)).toEqual([1, 0]);
  });

  it.each([
    ['$Latest', {}],
    ['$Default', {}],
    ['1', {}],
    ['1', { imageId: 'resolve:ssm:/images/worker' }],
    ['$Latest', { imageId: 'resolve:ssm:/images/worker' }],
  ])('tells drift under version %s of %j, and never from a stale answer', async (version, data) => {
    const scene = await onTemplate(version, data);
    expect(await driftOf(scene)).toEqual([false, false]);

    scene.aws.updateImage('workers');
    scene.aws.resize('workers', 3);
    scene.aws.finishOperations();
    await scene.after(0);

    expect(await driftOf(scene)).toEqual([true, true, false]);
  });

  it('follows a default version that is moved back', async () => {
    const scene = await onTemplate('$Default');
    const { aws } = scene;
    const ec2 = new EC2(aws.connection.clientConfig);
    const template = { LaunchTemplateName: 'base' };
    await ec2.createLaunchTemplateVersion({
      ...template,
      SourceVersion: '1',
      LaunchTemplateData: { ImageId: 'ami-new' },
    });
    await ec2.modifyLaunchTemplate({ ...template, DefaultVersion: '2' });
    expect(await driftOf(scene)).toEqual([true, true]);

    await ec2.modifyLaunchTemplate({ ...template, DefaultVersion: '1' });
    aws.resize('workers', 3);
    aws.finishOperations();
    await scene.after(0);

    expect(await driftOf(scene)).toEqual([false, false, false]);
  });

  it("judges each machine by its own override's template", async () => {
    const overrides = [
      { instanceType: 'm5.large' },
      { instanceType: 'm6g.large', launchTemplate: 'arm' },
    ];
    const scene = await setUp(
      { desiredCapacity: 2, overrides },
      { prepare: (aws) => aws.catalogue.addLaunchTemplate('arm', { image: 'linux-arm64' }) },
    );
    scene.aws.updateImage('workers');
    expect(await driftOf(scene)).toEqual([true, false]);
  });

  it("leaves a managed group's drift to EKS", async () => {
    const scene = await onTemplate(
      '1',
      {},
      { managedBy: { clusterName: 'main', nodegroupName: 'workers' } },
    );
    scene.aws.updateImage('workers');
    await scene.after(0);
    expect(await driftOf(scene)).toEqual([undefined, undefined]);
  });

  it('loses only drift if the template may not be read, and names each denial', async () => {
    const scene = await onTemplate('$Latest');
    const { aws, clock, group, after } = scene;
    deny(aws, 'ec2:DescribeLaunchTemplateVersions');
    expect(await driftOf(scene)).toEqual([undefined, undefined]);
    await after(10 * 60_000);
    expect(group.health.warnings).toEqual([
      expect.stringContaining('ec2:DescribeLaunchTemplateVersions'),
    ]);

    deny(aws, 'ec2:DescribeInstances');
    await expect(clock.run(group.describeNodes!())).rejects.toMatchObject({
      code: 'permission-denied',
      message: expect.stringContaining('ec2:DescribeInstances'),
    });
  });
});

describe('findInstance', () => {
  it('finds a machine by its short host name, its address or its id, with one call', async () => {
    const { aws, clock, provider } = await setUp({ desiredCapacity: 3 });
    const { id, hostname, address, instanceId } = aws.machines('workers')[1]!;
    const find = async (by) => (await clock.run(findInstance(provider, by)))?.instance.id;

    expect(await find({ nativeId: instanceId })).toBe(id);
    expect(await find({ hostname: hostname.split('.')[0]!.toUpperCase() })).toBe(id);
    expect(await find({ address })).toBe(id);
    expect(actionsOf(aws)).toEqual(['DescribeInstances']);
    expect(await find({ address: '10.9.9.9' })).toBeUndefined();
  });
});

describe("FakeAws, to a user's own calls", () => {
  it('finds instances by id, tag and address, and tags them', async () => {
    const { aws } = await setUp({ desiredCapacity: 2 });
    const ec2 = new EC2(aws.connection.clientConfig);
    const { instanceId, address } = aws.machines('workers')[1]!;
    const find = async (input) =>
      (await ec2.describeInstances(input)).Reservations!.map((it) => it.Instances![0]!.InstanceId);
    const byTag = { Filters: [{ Name: 'tag:job', Values: ['build.*'] }] };

    await ec2.createTags({ Resources: [instanceId], Tags: [{ Key: 'job', Value: 'build.7' }] });
    const byAddress = { Filters: [{ Name: 'private-ip-address', Values: [address] }] };
    for (const input of [byTag, byAddress, { InstanceIds: [instanceId] }])
      expect(await find(input)).toEqual([instanceId]);
    await ec2.deleteTags({ Resources: [instanceId], Tags: [{ Key: 'job' }] });
    expect(await find(byTag)).toEqual([]);
    await expect(find({ InstanceIds: [instanceId, 'i-0123456789abcdef0'] })).rejects.toMatchObject({
      name: 'InvalidInstanceID.NotFound',
    });
  });

  it('shows status, and replaces an instance that is unhealthy or stopped', async () => {
    const { aws, clock } = await setUp({ desiredCapacity: 4 });
    const ec2 = new EC2(aws.connection.clientConfig);
    const [reported, stopped, impaired, sound] = aws.machines('workers');
    await new AutoScaling(aws.connection.clientConfig).setInstanceHealth({
      InstanceId: reported!.instanceId,
      HealthStatus: 'Unhealthy',
    });
    await ec2.stopInstances({ InstanceIds: [stopped!.instanceId] });
    aws.makeUnhealthy(impaired!.id);
    aws.maintenanceNotice(sound!.id);

    expect((await ec2.describeInstanceStatus({})).InstanceStatuses).toMatchObject([
      { InstanceStatus: { Status: 'ok' } },
      { InstanceStatus: { Status: 'impaired' } },
      { Events: [{ Code: 'instance-stop' }] },
    ]);
    await clock.advance(3 * 60_000);
    expect(aws.removals.map(({ id }) => id)).toEqual([reported!.id, stopped!.id, impaired!.id]);
  });

  it('answers any other action through a handler', async () => {
    const { aws } = await setUp();
    const ec2 = new EC2({ ...aws.connection.clientConfig, maxAttempts: 1 });
    const remove = aws.handle('ec2:GetConsoleOutput', ({ InstanceId }) => {
      if (InstanceId === 'i-1') return { output: 'booted' };
      throw Object.assign(new Error('no such instance'), { code: 'InvalidInstanceID.NotFound' });
    });
    const ask = (InstanceId) =>
      ec2.getConsoleOutput({ InstanceId }).then(
        (it) => it.Output,
        (it) => it.name,
      );

    expect([await ask('i-1'), await ask('i-2')]).toEqual(['booted', 'InvalidInstanceID.NotFound']);
    remove();
    expect(await ask('i-1')).toBe('InvalidAction');
  });
});
