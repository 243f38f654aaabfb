import { describe, expect, it } from '@jest/globals';
import { CloudError, waitFor } from '@nodegroups/core';
import { NO_STOCK } from './memory/group.js';
import { idsOf, placeholdersOf, setUp, writesTo } from './memory/set-up.js';

const WAIT = { timeoutMs: 600_000 };
const LAGGING = { readLagMs: 5000, latencyMs: 50 };

describe.each([
  ['lowers its target for a delete', LAGGING],
  ['can keep its target', { ...LAGGING, canKeepTarget: true }],
  ['keeps no target', { ...LAGGING, shape: 'launch' as const }],
])('replacing, on a cloud that %s,', (_kind, cloud) => {
  it('ends at the same size where the minimum is the maximum, and gives the new machine', async () => {
    const { group, real, ids, provider, run } = await setUp({ cloud, nodes: ['2:2:a'] });
    const operation = await run(group.deleteNodes([ids[0]], { replace: true }));
    expect([operation.from, operation.to, group.targetSize]).toEqual([2, 2, 2]);

    const { status, instances } = await run(waitFor(provider, operation, WAIT));
    expect(status).toBe('done');
    expect(idsOf(real.machines)).toEqual([ids[1], ...idsOf(instances)]);
    expect(instances).toHaveLength(1);
  });

  it('can be awaited in another process', async () => {
    const { group, real, ids, start, run } = await setUp({ cloud });
    const operation = await run(group.deleteNodes(ids, { replace: true }));
    const { instances } = await run(waitFor(await start(), operation, WAIT));
    expect(idsOf(instances)).toEqual(real.ids);
    expect(real.ids).toHaveLength(2);
  });

  it('launches once however often it is asked', async () => {
    const { group, real, ids, run, settle } = await setUp({ cloud });
    await run(Promise.all([1, 2, 3].map(() => group.deleteNodes([ids[0]], { replace: true }))));
    await settle();
    expect(real.ids).toHaveLength(2);
  });

  it('keeps a target that is above the maximum', async () => {
    const { group, real, ids, run, settle } = await setUp({ cloud, running: 4, nodes: ['0:2:a'] });
    await run(group.deleteNodes([ids[0]], { replace: true }));
    await settle();
    expect(real.ids).toHaveLength(4);
  });

  it('deletes nothing if the group cannot grow', async () => {
    const prepare = (a) => (a.extras = { cannotGrow: NO_STOCK });
    const { group, ids, failureOf, cloud: real } = await setUp({ cloud, prepare });
    const error = await failureOf(group.deleteNodes([ids[0]], { replace: true }));
    expect(error).toMatchObject({
      effect: 'none',
      message: expect.stringMatching(/cannot replace/),
    });
    expect(real.writes).toEqual([]);
  });

  it('replaces the machines that a partly refused delete reached', async () => {
    const { group, real, ids, failureOf, settle, cloud: it } = await setUp({ cloud });
    it.locked.add(ids[1]);
    const error = await failureOf(group.deleteNodes(ids, { replace: true }));
    expect(error).toMatchObject({ effect: 'partial', accepted: [ids[0]] });
    await settle();
    expect(real.ids).toEqual([ids[1], expect.any(String)]);
  });

  it('heals a lost reply', async () => {
    const { group, real, ids, run, provider, cloud: it } = await setUp({ cloud });
    it.disconnect('remove');
    const operation = await run(group.deleteNodes([ids[0]], { replace: true }));
    expect((await run(waitFor(provider, operation, WAIT))).status).toBe('done');
    expect(real.ids).toHaveLength(2);
  });

  it('sends nothing in a dry run', async () => {
    const { group, ids, run, cloud: real } = await setUp({ cloud, nodes: ['2:2:a'] });
    const { from, to } = await run(group.deleteNodes(ids, { replace: true, dryRun: true }));
    expect([from, to, real.writes]).toEqual([2, 2, []]);
  });
});

describe('the second write of a replacement', () => {
  it('is sent although the caller aborts after the first', async () => {
    const { group, real, ids, cloud, run } = await setUp();
    const controller = new AbortController();
    cloud.intercept({ on: 'remove', stage: 'reply', run: () => controller.abort() });
    await run(group.deleteNodes([ids[0]], { replace: true, signal: controller.signal }));
    expect(real.target).toBe(2);
  });

  it('waits for the old machine to free its quota, and holds no queue meanwhile', async () => {
    const { group, real, ids, cloud, run } = await setUp();
    const refuse = () => {
      if (real.machines.length === 2) throw new CloudError('quota-exceeded', 'no cores');
    };
    cloud.intercept({ on: 'resize', times: Infinity, run: refuse });
    const replacing = group.deleteNodes([ids[0]], { replace: true });
    await run(group.setProtection!([ids[1]], true));
    expect(real.target).toBe(1);
    await run(replacing);
    expect(real.target).toBe(2);
  });

  it('says what went if it is refused for good', async () => {
    const { group, real, ids, cloud, failureOf } = await setUp();
    cloud.refuse('resize', 'permission-denied', { times: Infinity });
    const error = await failureOf(group.deleteNodes([ids[0]], { replace: true }));
    expect(error).toMatchObject({
      code: 'permission-denied',
      effect: 'partial',
      accepted: [ids[0]],
    });
    expect(real.target).toBe(1);
  });

  it('keeps its room under the resource limits from other groups', async () => {
    const resourceLimits = { cores: { max: 8 } };
    const { group, provider, real, ids, cloud, run, failureOf } = await setUp({ resourceLimits });
    const removal = cloud.pause('remove', 'reply');
    const replacing = group.deleteNodes([ids[0]], { replace: true });
    await run(removal.reached);
    const reading = cloud.pause('read');
    removal.release();
    await run(reading.reached);
    expect((await failureOf(provider.nodeGroup('b').increaseSize(1))).code).toBe('out-of-bounds');
    reading.release();
    await run(replacing);
    expect(real.target).toBe(2);
  });

  it('asks again for a failed placeholder, and leaves one that is on its way', async () => {
    const prepare = (a) => (a.stock = 0);
    const { group, real, run, settle } = await setUp({ cloud: { shape: 'launch' }, prepare });
    await run(group.increaseSize(1));
    await settle();
    real.stock = Infinity;
    await run(group.deleteNodes(placeholdersOf(group), { replace: true }));
    await run(group.deleteNodes(placeholdersOf(group), { replace: true }));
    await settle();
    expect([real.ids.length, group.targetSize]).toEqual([3, 3]);
  });
});

describe('unlessProtected', () => {
  const options = { unlessProtected: true };

  it('passes over a machine that was protected since the last read, also for the minimum', async () => {
    const { group, real, ids, run, provider } = await setUp({ nodes: ['1:5:a'] });
    real.change(ids[0], { protected: true });
    const operation = await run(group.deleteNodes(ids, options));
    expect((await run(waitFor(provider, operation, WAIT))).status).toBe('done');
    expect([real.ids, real.target]).toEqual([[ids[0]], 1]);
  });

  it('shields no machine from a plain delete that waits beside it', async () => {
    const { group, real, ids, run } = await setUp();
    for (const id of ids) real.change(id, { protected: true });
    await run(Promise.all([group.deleteNodes([ids[0]], options), group.deleteNodes([ids[1]])]));
    expect(real.ids).toEqual([ids[0]]);
  });

  it('asks a driver whose reads do not show protection', async () => {
    const calls = (_real, a) => ({ protectedAmong: async () => [a.ids[0]] });
    const { group, ids, run, cloud } = await setUp({ calls });
    await run(group.deleteNodes(ids, { ...options, replace: true }));
    expect(writesTo(cloud)).toEqual([`remove ${ids[1]}`, 'resize 2']);
  });

  it.each([{ unless_protected: true }, { unlessProtected: 'true' }, { replace: 'false' }])(
    'refuses %j, which would otherwise delete the wrong way',
    async (slip) => {
      const { group, ids, failureOf, cloud } = await setUp();
      expect((await failureOf(group.deleteNodes(ids, slip))).code).toBe('invalid-argument');
      expect(cloud.writes).toEqual([]);
    },
  );
});
