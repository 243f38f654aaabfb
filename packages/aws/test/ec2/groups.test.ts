import { describe, expect, it } from '@jest/globals';
import { createEc2Provider } from '@nodegroups/aws/ec2';
import { findInstance, replaceNodes, waitFor } from '@nodegroups/core';
import { actionsOf, idsOf, liveIds, writesOf } from '../set-up.js';
import { deny, setUp, SPREAD } from './set-up.js';

const timeoutMs = 600_000;
const nativeIdOf = (id) => id.split('/').at(-1);
const tagList = (tags) => Object.entries<string>(tags).map(([Key, Value]) => ({ Key, Value }));
const OURS = { 'nodegroups-owner': 'ci', 'nodegroups-group': 'workers' };

describe("a group's members", () => {
  it('are only the instances with its tags outside Auto Scaling, even for a forced delete', async () => {
    const { aws, ec2, clock, group, grow, after } = await setUp();
    const [kept, released] = await grow(2);
    const strangers = [released!];
    for (const tags of [
      { Name: 'x' },
      { ...OURS, 'nodegroups-owner': 'CI' },
      { ...OURS, 'nodegroups-group': 'old' },
    ]) {
      const { Instances } = await ec2.runInstances({
        LaunchTemplate: { LaunchTemplateName: 'workers' },
        MinCount: 1,
        MaxCount: 1,
        TagSpecifications: [{ ResourceType: 'instance', Tags: tagList(tags) }],
      });
      strangers.push(`aws:///us-east-1a/${Instances![0]!.InstanceId}`);
    }
    aws.addAutoScalingGroup({ name: 'scaled', desiredCapacity: 1 });
    strangers.push(...liveIds(aws, 'scaled'));
    await ec2.createTags({
      Resources: liveIds(aws, 'scaled').map(nativeIdOf),
      Tags: tagList(OURS),
    });
    await ec2.deleteTags({
      Resources: [nativeIdOf(released)],
      Tags: [{ Key: 'nodegroups-owner' }],
    });
    await after();

    expect(idsOf(group.nodes())).toEqual([kept]);
    await clock.run(group.deleteNodes([released!], { force: true }));
    for (const id of strangers.slice(1))
      await expect(clock.run(group.deleteNodes([id], { force: true }))).rejects.toMatchObject({
        code: 'not-a-member',
      });
    expect(aws.removals).toEqual([]);
  });

  it('are read with one list for all groups, which tells who each is', async () => {
    const { aws, clock, provider, group } = await setUp({ market: 'spot' });
    await clock.run(Promise.all(provider.nodeGroups().map((it) => it.increaseSize(1))));
    const createdAt = clock.now();
    aws.calls.length = 0;

    for (let pass = 0; pass < 4; pass++) {
      await clock.advance(5000);
      await clock.run(provider.refresh());
    }

    const { id, hostname, address } = aws.machines('workers')[0]!;
    expect(group.nodes()).toMatchObject([
      {
        id,
        hostname,
        createdAt,
        state: 'running',
        power: 'on',
        spot: true,
        machineType: 'm5.large',
      },
    ]);
    expect(await findInstance(provider, { hostname })).toMatchObject({ instance: { id } });
    expect(actionsOf(aws)).toEqual(Array(4).fill('DescribeInstances'));
    expect(await clock.run(findInstance(provider, { address }))).toMatchObject({
      instance: { id },
    });
  });

  it('are read in pages, of one list however many groups have them', async () => {
    const { aws, clock, provider, after } = await setUp({}, { settings: { pageSize: 2 } });
    await clock.run(Promise.all(provider.nodeGroups().map((it) => it.increaseSize(3))));
    await after();
    aws.calls.length = 0;
    await after();
    expect(actionsOf(aws)).toEqual(Array(3).fill('DescribeInstances'));
    expect(provider.nodeGroups().map((it) => it.nodes().length)).toEqual([3, 3]);
  });

  it('hear notices, but not those of another account', async () => {
    const { aws, clock, provider, grow, group, after } = await setUp({ market: 'spot' });
    const [id] = await grow(1);
    const event = aws.spotNotice(id!);

    expect(await clock.run(provider.handleEvent!({ ...event, account: '999999999999' }))).toEqual(
      [],
    );
    expect(await clock.run(provider.handleEvent!(event))).toMatchObject([
      { instance: { id, notice: { kind: 'interruption' } } },
    ]);
    await after();
    expect(group.targetSize).toBe(0);
  });
});

describe('deleteNodes', () => {
  it('deletes a machine that was launched a moment ago, and again from a new process', async () => {
    const { aws, clock, group, start, after } = await setUp();
    const { instanceIds } = await clock.run(group.launch([{}]));
    await clock.run(group.deleteNodes(instanceIds!));
    await after();

    await clock.run((await start()).group.deleteNodes(instanceIds!));

    expect(liveIds(aws)).toEqual([]);
    expect(writesOf(aws)).toEqual(['CreateFleet', 'TerminateInstances']);
  });

  it('does not take an id that the write does not know yet for one that is gone', async () => {
    const { aws, clock, group, grow } = await setUp();
    const ids = await grow(1);
    aws.fail({ kind: 'write', status: 400, code: 'InvalidInstanceID.NotFound' });
    await clock.run(group.deleteNodes(ids));
    expect(liveIds(aws)).toEqual([]);
  });

  it('deletes all but a machine that refuses, and says which', async () => {
    const { aws, ec2, clock, group, grow } = await setUp();
    const [first, refusing, ...rest] = await grow(5);
    await ec2.modifyInstanceAttribute({
      InstanceId: nativeIdOf(refusing),
      DisableApiTermination: { Value: true },
    });

    await expect(clock.run(group.deleteNodes(liveIds(aws)))).rejects.toMatchObject({
      effect: 'partial',
      cloudCode: 'OperationNotPermitted',
      accepted: [first, ...rest],
    });
    expect([liveIds(aws), group.targetSize]).toEqual([[refusing], 1]);
  });

  it('passes over what another process has protected, until that is lifted', async () => {
    const { aws, clock, group, grow, start, after } = await setUp();
    const ids = await grow(2);
    const other = (await start()).group;
    for (const on of [true, false]) {
      await clock.run(other.setProtection!(ids.slice(0, 1), on));
      await after(4000);
      await clock.run(group.deleteNodes(ids, { unlessProtected: true }));
      expect(liveIds(aws)).toEqual(on ? ids.slice(0, 1) : []);
    }
  });

  it.each([
    ['on-demand', 6],
    ['on-demand', 8],
    ['spot-first', 6],
  ])('replaces several at a full quota, in their market (%s, %i vCPUs)', async (market, vcpus) => {
    const settings = { shuttingDownHoldsQuota: true };
    const { aws, clock, group, grow, after } = await setUp({ market }, { settings });
    const spot = market !== 'on-demand';
    aws.catalogue.setVCpuQuota('standard', spot ? 'spot' : 'on-demand', vcpus);
    const olds = await grow(3);

    const { instanceIds } = await clock.run(group.deleteNodes(olds, { replace: true }));
    await after();

    expect(aws.machines('workers')).toMatchObject([{ spot }, { spot }, { spot }]);
    expect([idsOf(group.nodes()), idsOf(aws.removals)]).toEqual([instanceIds, olds]);
  });

  it('replaces where the minimum is the maximum', async () => {
    const { aws, clock, group, grow, after } = await setUp({ minSize: 2, maxSize: 2 });
    const [old, kept] = await grow(2);
    const { instanceIds } = await clock.run(group.deleteNodes([old!], { replace: true }));
    await after();
    expect(liveIds(aws)).toEqual([kept, ...instanceIds!]);
    expect(group.targetSize).toBe(2);
  });
});

describe('a stopped machine', () => {
  it('counts, keeps its age, stays after a start that finds no capacity, and is never a new launch', async () => {
    const { aws, clock, provider, group, grow, start, after } = await setUp({ maxSize: 1 });
    const ids = await grow(1);
    const { createdAt } = group.nodes()[0]!;
    const stop = await clock.run(group.stopNodes(ids));
    expect(await clock.run(waitFor(provider, stop, { timeoutMs }))).toMatchObject({
      status: 'done',
    });
    await expect(clock.run(group.increaseSize(1))).rejects.toMatchObject({ code: 'out-of-bounds' });

    aws.runOutOfCapacity('workers');
    await expect(clock.run(group.startNodes(ids))).rejects.toMatchObject({
      code: 'out-of-capacity',
      effect: 'none',
    });
    expect(aws.machines('workers')).toMatchObject([{ lifecycleState: 'stopped' }]);
    aws.restoreCapacity('workers');
    await clock.run(group.startNodes(ids));
    await after(5000);

    expect((await start()).group.nodes()).toMatchObject([
      { state: 'running', power: 'starting', createdAt },
    ]);
  });

  it('cannot be a spot machine', async () => {
    expect((await setUp({ market: 'spot' })).group.stopNodes).toBeUndefined();
    const { clock, group, grow } = await setUp({ market: 'spot-first' });
    await expect(clock.run(group.stopNodes(await grow(1)))).rejects.toMatchObject({
      code: 'unsupported',
    });
  });
});

describe('replaceNodes', () => {
  it('rolls an image and ends at its size, when killed at any call and called again', async () => {
    for (let calls = 1, wasKilled = true; wasKilled; calls++) {
      const settings = { readLagMs: 1000, operationMs: 2000 };
      const { aws, clock, provider, group, grow, start } = await setUp({}, { settings });
      await grow(2);
      aws.updateImage('workers');
      const olds = idsOf((await clock.run(group.describeNodes())).filter((it) => it.outdated));
      aws.calls.length = 0;
      wasKilled = false;
      const disarm = aws.rewriteReplies({ times: calls }, (body) => {
        if (aws.calls.length >= calls) wasKilled = provider.cleanup() !== undefined;
        return body;
      });
      await clock.run(replaceNodes(provider, 'workers', olds, { timeoutMs })).catch(() => {});
      disarm();

      const next = await start();
      expect(await clock.run(replaceNodes(next.provider, 'workers', olds, { timeoutMs }))).toEqual({
        replaced: olds,
        left: [],
      });

      await clock.advance(60_000);
      await clock.run(next.provider.refresh({ force: true }));
      expect(await clock.run(next.group.describeNodes())).toMatchObject([
        { outdated: false },
        { outdated: false },
      ]);
      expect(idsOf(aws.removals)).toEqual(olds);
      expect(aws.machines('workers').map(({ tags }) => tags['nodegroups-roll'])).toEqual([
        undefined,
        undefined,
      ]);
    }
  });
});

describe('a definition', () => {
  it('gives a template, a price and a quota, with no call to Auto Scaling', async () => {
    const tags = { 'k8s.io/cluster-autoscaler/node-template/label/team': 'ci' };
    const { aws, clock, provider, group, grow } = await setUp({
      ...SPREAD,
      market: 'spot-first',
      tags,
    });
    aws.catalogue.setVCpuQuota('standard', 'spot', 4);
    aws.catalogue.setVCpuQuota('standard', 'on-demand', 6);
    await grow(1);

    const { node } = await clock.run(group.templateNodeInfo());

    expect(node.metadata!.labels).toMatchObject({
      team: 'ci',
      'topology.kubernetes.io/zone': 'us-east-1a',
      'node.kubernetes.io/instance-type': 'm5.large',
    });
    expect(
      await clock.run(provider.pricing!.nodePrice(node, new Date(0), new Date(3_600_000))),
    ).toBeCloseTo(0.096);
    expect(await clock.run(group.quota!())).toMatchObject({ instancesLeft: 4 });
    expect(aws.calls.filter(({ operation }) => operation.startsWith('autoscaling'))).toEqual([]);
  });

  it('takes a version as the number that YAML makes of it', async () => {
    const { aws, group, grow, start } = await setUp({
      launchTemplate: { name: 'workers', version: 1 },
    });
    aws.updateImage('workers');
    await grow(1);
    expect(aws.machines('workers')).toMatchObject([{ imageId: 'ami-linux' }]);
    const groups = [{ ...group.definition, launchTemplate: { name: 'workers', version: 2 } }];
    expect((await start({ groups })).group.nodes()).toMatchObject([{ outdated: true }]);
  });

  it('takes a key that YAML leaves empty as absent', async () => {
    const empty = { market: null, tags: null, subnetIds: null };
    const { aws, grow } = await setUp({
      ...empty,
      launchTemplate: { name: 'workers', version: null },
    });
    await grow(1);
    expect(aws.machines('workers')).toMatchObject([{ spot: false }]);
  });

  it.each([
    [{ launchTemplate: { id: 5, name: 'a' } }, /either/],
    [{ launchTemplate: { name: 2024 } }, /launchTemplate.name of "a" must be text/],
    [{ launchTemplate: undefined }, /launchTemplate of "a" must be either/],
    [{ launchTemplate: { name: 'a', id: 'lt-1' } }, /either/],
    [{ launchTemplate: { name: 'a', Version: 2 } }, /"Version"/],
    [{ launchTemplate: { name: 'a', version: 'latest' } }, /\$Latest/],
    [{ instanceTypes: 'm5.large' }, /a list/],
    [{ subnetIds: ['subnet-1,subnet-2'] }, /subnet-1,subnet-2/],
    [{ market: 'Spot' }, /spot-first/],
    [{ tags: { price: 1 } }, /"price"/],
    [{ subnets: [] }, /"subnets"/],
  ])('with %j is refused', async (fault, message) => {
    const { aws } = await setUp();
    const groups = [{ name: 'a', minSize: 0, maxSize: 1, launchTemplate: { name: 'a' }, ...fault }];
    await expect(createEc2Provider({ ...aws.connection, owner: 'ci', groups })).rejects.toThrow(
      message,
    );
    expect(aws.calls).toEqual([]);
  });
});

describe('checkPermissions', () => {
  it.each(['ec2:CreateFleet', 'ec2:RunInstances', 'ec2:TerminateInstances', 'nothing'])(
    'warns if %s is denied, and changes nothing',
    async (operation) => {
      const { aws, grow, start } = await setUp(SPREAD);
      const ids = await grow(1);
      deny(aws, operation);

      const { group } = await start({ checkPermissions: true });

      expect(group.health.warnings).toEqual(
        operation === 'nothing' ? [] : [expect.stringContaining(operation)],
      );
      expect(liveIds(aws)).toEqual(ids);
    },
  );
});

it('counts the larger instances of a mix at their own size in the resource limits', async () => {
  const options = { resourceLimits: { cores: { max: 18 } } };
  const definition = { instanceTypes: ['m5.2xlarge', 'm5.large'] };
  const { aws, clock, group, grow } = await setUp(definition, { options });
  await grow(2);
  await expect(clock.run(group.increaseSize(2))).rejects.toThrow('would be 20');
  expect(aws.machines('workers')).toHaveLength(2);
});
