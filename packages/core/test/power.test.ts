import { expect, it } from '@jest/globals';
import { waitFor } from '@nodegroups/core';
import { idsOf, placeholdersOf, setUp } from './memory/set-up.js';

const WAIT = { timeoutMs: 600_000 };
const scene = { cloud: { hasExtras: true, readLagMs: 5000, latencyMs: 50 }, nodes: ['2:5:a'] };

it('stops a machine at the minimum and starts it again, and the target never moves', async () => {
  const { group, provider, real, ids, cloud, start, run } = await setUp(scene);
  const stopping = await run(group.stopNodes!([ids[0]]));
  await run(provider.refresh({ force: true }));
  expect(group.nodes()[0]).toMatchObject({ power: 'stopping', countsTowardTarget: true });
  const stopped = await run(waitFor(await start(), stopping, WAIT));
  expect([stopped.status, idsOf(stopped.instances)]).toEqual(['done', [ids[0]]]);
  expect(real.machines.map(({ power }) => power)).toEqual(['off', 'on']);

  const starting = await run(group.startNodes!(ids));
  expect(group.nodes().map(({ power }) => power)).toEqual(['starting', 'on']);
  expect((await run(waitFor(provider, starting, WAIT))).status).toBe('done');
  expect([real.machines[0].power, cloud.resizes]).toEqual(['on', []]);
});

it('reports a start that finds no capacity, and never as a failed launch', async () => {
  const prepare = (a) => {
    a.change(a.ids[0], { power: 'off' });
    a.stock = 0;
  };
  const { group, provider, ids, run, eventsOf } = await setUp({
    cloud: { hasExtras: true },
    prepare,
  });
  const result = await run(waitFor(provider, await run(group.startNodes!([ids[0]])), WAIT));
  expect(result).toMatchObject({
    status: 'failed',
    shortfall: 1,
    failure: { cloudCode: 'NoStock' },
  });
  expect(group.nodes()[0]).toMatchObject({ state: 'running', power: 'off' });
  expect(eventsOf('start-failed')).toMatchObject([{ instanceIds: [ids[0]] }]);
  expect(eventsOf('launch-failed')).toEqual([]);
});

it('finds out what a stop did whose reply was lost', async () => {
  const { group, ids, cloud, run } = await setUp(scene);
  cloud.disconnect('power');
  await run(group.stopNodes!(ids));
  expect(cloud.writes).toHaveLength(1);
});

it('fails a start whose machine is deleted meanwhile', async () => {
  const { group, provider, real, ids, run, settle } = await setUp(scene);
  await run(group.stopNodes!([ids[0]]));
  await settle();
  const starting = await run(group.startNodes!([ids[0]]));
  real.remove(ids[0], 'outside');
  expect((await run(waitFor(provider, starting, WAIT))).status).toBe('failed');
});

it('refuses a placeholder, a stranger, and the start of a machine that is going', async () => {
  const { group, ids, cloud, run, failureOf } = await setUp(scene);
  await run(group.deleteNodes([ids[0]], { force: true }));
  cloud.group('a').held = true;
  await run(group.increaseSize(1));
  expect((await failureOf(group.stopNodes!(placeholdersOf(group)))).code).toBe('invalid-argument');
  expect((await failureOf(group.stopNodes!(['memory://x/9']))).code).toBe('not-a-member');
  expect((await failureOf(group.startNodes!([ids[0]]))).code).toBe('not-found');
  await run(group.stopNodes!([ids[0]]));
  expect(cloud.writes).toHaveLength(2);
});

it('is not offered where the driver cannot do it', async () => {
  const { group } = await setUp();
  expect(
    ['stopNodes', 'startNodes', 'launch', 'describeNodes'].filter((it) => it in group),
  ).toEqual([]);
});
