import { describe, expect, it } from '@jest/globals';
import { createEc2Provider } from '@nodegroups/aws/ec2';
import { findInstance, replaceNodes } from '@nodegroups/core';
import { type ConformanceHarness, conformanceChecks } from '@nodegroups/testing';
import { useMoto } from './moto-set-up.js';

const connect = useMoto();
const names = ['first', 'second'] as const;

async function setUp() {
  const { ec2, connection, ...moto } = connect();
  const LaunchTemplateData = { InstanceType: 'm5.large' as const, ImageId: await moto.imageId() };
  await ec2.createLaunchTemplate({ LaunchTemplateName: 'base', LaunchTemplateData });
  const { Subnets } = await ec2.describeSubnets({});
  const base = { minSize: 0, maxSize: 9, launchTemplate: { name: 'base', version: 1 } };
  const groups = [
    { ...base, name: names[0], instanceTypes: ['c5.large'], subnetIds: [Subnets![1]!.SubnetId!] },
    { ...base, name: names[1] },
  ];
  // moto has no Price List.
  const prices = { 'c5.large': 0.1, 'm5.large': 0.1 };
  const start = (options = {}) =>
    createEc2Provider({ ...connection, owner: 'ci', groups, prices, ...options });
  async function instances(group) {
    const { Reservations } = await ec2.describeInstances({
      Filters: [{ Name: 'tag:nodegroups-group', Values: [group] }],
    });
    return Reservations!
      .flatMap((it) => it.Instances!)
      .filter((it) => it.State!.Name !== 'terminated');
  }
  const machines = async (group) =>
    (await instances(group)).map(
      (it) => `aws:///${it.Placement!.AvailabilityZone}/${it.InstanceId}`,
    );
  return { ec2, start, instances, machines };
}

async function harness(): Promise<ConformanceHarness> {
  const { start, machines } = await setUp();
  return { groups: names, start, machines, settle: async () => {} };
}

describe('plain instances on moto', () => {
  // moto neither counts calls nor fails on demand, so the laws that need that are skipped.
  it.each(conformanceChecks(harness))('$name', async (check) => {
    const skipped = /^law (1|3|10|11|15|16|22):/.test(check.name);
    expect(await check.run()).toMatchObject({ status: skipped ? 'skipped' : 'passed' });
  });

  it('launches with tags and a key, finds, stops, starts and rolls', async () => {
    const { start, instances, machines } = await setUp();
    await using provider = await start();
    const group = provider.nodeGroup('first');
    const asked = [{ tags: { job: '1' } }, { userData: 'echo', tags: { job: '2' } }];

    const { instanceIds: ids = [] } = await group.launch(asked, { key: 'jobs' });
    await using other = await start();
    expect(await other.nodeGroup('first').launch(asked, { key: 'jobs' })).toMatchObject({
      instanceIds: ids,
    });

    expect(await group.describeNodes(ids)).toMatchObject(
      asked.map(({ tags }) => ({ tags, machineType: 'c5.large' })),
    );
    const [{ PrivateIpAddress = '', InstanceId }] = await instances('first');
    expect(await findInstance(provider, { address: PrivateIpAddress })).toMatchObject({
      instance: { nativeId: InstanceId },
    });
    for (const on of [false, true]) {
      await (on ? group.startNodes(ids) : group.stopNodes(ids));
      const Name = on ? 'running' : 'stopped';
      expect(await instances('first')).toMatchObject([{ State: { Name } }, { State: { Name } }]);
    }
    expect(await replaceNodes(provider, 'first', ids, { timeoutMs: 60_000 })).toEqual({
      replaced: ids,
      left: [],
    });
    expect((await machines('first')).map((id) => ids.includes(id))).toEqual([false, false]);
  });
});
