import { describe, expect, it } from '@jest/globals';
import { replaceNodes } from '@nodegroups/core';
import { idsOf, liveIds, setUp, SETTLE_MS, writesOf } from './set-up.js';

const timeoutMs = 3_600_000;
const deny = (aws, operation) => aws.fail({ operation, status: 403, times: Infinity });
const roll = ({ clock, provider }, ids, options = {}) =>
  clock.run(replaceNodes(provider, 'workers', ids, { timeoutMs, ...options }));

/** The old machines have gone by name, no other has, and the group is as it was. */
async function expectReplaced({ aws, clock }, olds, size = olds.length) {
  await clock.advance(SETTLE_MS);
  expect(aws.removals.map(({ id, cause }) => `${id} ${cause}`).sort()).toEqual(
    olds.map((id) => `${id} named`).sort(),
  );
  expect([aws.capacity('workers'), liveIds(aws).length]).toEqual([size, size]);
}

describe('deleteNodes', () => {
  it.each([[{}], [{ minSize: 3, maxSize: 3 }]])(
    'replaces in one write, with bounds %j',
    async (bounds) => {
      const scene = await setUp({ desiredCapacity: 3, ...bounds });
      const olds = liveIds(scene.aws).slice(1);

      const operation = await scene.clock.run(scene.group.deleteNodes(olds, { replace: true }));

      expect(operation).toMatchObject({ from: 3, to: 3 });
      expect(writesOf(scene.aws)).toEqual(['TerminateInstanceInAutoScalingGroup']);
      await expectReplaced(scene, olds, 3);
    },
  );

  it('passes over a machine that another process has just protected', async () => {
    const scene = await setUp({ desiredCapacity: 3 });
    const [busy, idle] = liveIds(scene.aws);
    const other = (await scene.start()).nodeGroup('workers');
    await scene.clock.run(other.setProtection!([busy!], true));

    await scene.clock.run(scene.group.deleteNodes([busy!, idle!], { unlessProtected: true }));

    await expectReplaced(scene, [idle], 2);
  });
});

describe('replaceNodes', () => {
  it('rolls an image with all machines running, leaves no tag, and can be repeated by a new process', async () => {
    const scene = await setUp({ desiredCapacity: 3 }, { settings: { readLagMs: 4000 } });
    const { aws, clock, group } = scene;
    aws.updateImage('workers');
    const olds = idsOf((await clock.run(group.describeNodes!())).filter((it) => it.outdated));
    const running: number[] = [];
    const retire = async () =>
      void running.push(aws.machines('workers').filter((it) => it.state === 'running').length);

    expect(await roll(scene, olds, { retire })).toEqual({ replaced: olds, left: [] });

    expect(running).toEqual([4, 4, 4]);
    await expectReplaced(scene, olds, 3);
    expect(aws.groupSettings('workers').tags).toEqual({});
    const tagging = aws.calls.find(({ operation }) => operation.endsWith('CreateOrUpdateTags'));
    expect(tagging!.params).toMatchObject({
      'Tags.member.1.Key': 'nodegroups-roll',
      'Tags.member.1.PropagateAtLaunch': 'false',
    });
    const provider = await scene.start();
    expect(await roll({ clock, provider }, olds)).toEqual({ replaced: olds, left: [] });
    await expectReplaced(scene, olds, 3);
  });

  it('rolls a group whose minimum is its maximum', async () => {
    const scene = await setUp({ desiredCapacity: 2, minSize: 2, maxSize: 2 });
    const olds = liveIds(scene.aws);
    expect(await roll(scene, olds, { maxUnavailable: 1 })).toEqual({ replaced: olds, left: [] });
    await expectReplaced(scene, olds);
  });

  it('stops at a failed launch with the old machines intact', async () => {
    const scene = await setUp({ desiredCapacity: 2 });
    const olds = liveIds(scene.aws);
    scene.aws.runOutOfCapacity('workers');
    expect(await roll(scene, olds)).toMatchObject({
      left: olds,
      failure: { code: 'out-of-capacity' },
    });
    await expectReplaced(scene, [], 2);
  });

  it.each([[{}], [{ surge: 0, maxUnavailable: 1 }]])(
    'ends at its size when killed at any call, with %j',
    async (options) => {
      for (let calls = 1, wasKilled = true; wasKilled; calls++) {
        const scene = await setUp(
          { desiredCapacity: 2 },
          { settings: { readLagMs: 1000, operationMs: 3000 } },
        );
        const { aws, clock, provider } = scene;
        const olds = liveIds(aws);
        wasKilled = false;
        const disarm = aws.rewriteReplies({ times: calls }, (body) => {
          if (aws.calls.length >= calls) wasKilled = provider.cleanup() !== undefined;
          return body;
        });
        await roll(scene, olds, options).catch(() => {});
        disarm();

        expect(await roll({ clock, provider: await scene.start() }, olds, options)).toEqual({
          replaced: olds,
          left: [],
        });
        await expectReplaced(scene, olds);
        expect(aws.groupSettings('workers').tags).toEqual({});
      }
    },
  );

  it.each([
    ['autoscaling:DeleteTags', { 'nodegroups-roll': 'lifted' }, []],
    ['autoscaling:CreateOrUpdateTags', {}, [expect.stringContaining('CreateOrUpdateTags')]],
    [
      'autoscaling:DescribeInstanceRefreshes',
      {},
      [expect.stringContaining('DescribeInstanceRefreshes')],
    ],
  ])('works where %s is denied', async (operation, tags, warnings) => {
    const scene = await setUp({ desiredCapacity: 2 });
    const olds = liveIds(scene.aws);
    deny(scene.aws, operation);

    expect(await roll(scene, olds)).toEqual({ replaced: olds, left: [] });

    await expectReplaced(scene, olds);
    expect(scene.aws.groupSettings('workers').tags).toEqual(tags);
    expect(scene.events.flatMap((it) => (it.type === 'warning' ? it.message : []))).toEqual(
      warnings,
    );
  });

  it('goes on by the activities while instance refreshes cannot be read', async () => {
    const scene = await setUp({ desiredCapacity: 1 });
    const olds = liveIds(scene.aws);
    scene.aws.fail({ operation: /Refreshes/, status: 500, times: Infinity });
    expect(await roll(scene, olds)).toEqual({ replaced: olds, left: [] });
    await expectReplaced(scene, olds);
  });

  const managedBy = { clusterName: 'main', nodegroupName: 'workers' };
  it.each([
    ['an instance refresh', {}, (aws) => aws.refreshInstances('workers'), /refresh/],
    [
      'a refresh that only activities show',
      {},
      (aws) => [deny(aws, /Refreshes/), aws.refreshInstances('workers')],
      /refresh/,
    ],
    [
      'an EKS update',
      { managedBy: { ...managedBy, status: 'UPDATING' } },
      () => {},
      /EKS is updating/,
    ],
    ['what EKS may not tell', { managedBy }, (aws) => deny(aws, /eks:/), /eks:DescribeNodegroup/],
  ])('leaves %s alone', async (_, description, begin, message) => {
    const scene = await setUp({ desiredCapacity: 2, ...description });
    const olds = liveIds(scene.aws);
    begin(scene.aws);

    expect(await roll(scene, olds)).toMatchObject({
      left: olds,
      failure: { message: expect.stringMatching(message) },
    });
    expect(writesOf(scene.aws)).toEqual([]);
  });
});
