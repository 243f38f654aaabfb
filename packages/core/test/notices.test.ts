import { expect, it } from '@jest/globals';
import { countCalls, setUp } from './memory/set-up.js';

async function setUpNotices() {
  const driver = () => ({ listTtlMs: 60_000, readEvent: (event) => [{ ...event.news }] });
  const world = await setUp({ driver });
  const { provider, ids, clock, run } = world;
  const tell = (news) =>
    run(provider.handleEvent!({ news: { providerId: ids[0], sentAt: clock.now(), ...news } }));
  return { ...world, tell, now: clock.now() };
}

it('marks the machine, raises one event however often it comes, and makes the group due', async () => {
  const { tell, group, provider, cloud, now, run, eventsOf } = await setUpNotices();
  const notice = { kind: 'interruption', at: now + 120_000 };
  for (let repeat = 0; repeat < 3; repeat++) {
    const [found] = await tell({ notice: notice.kind, at: notice.at });
    expect([found.group === group, found.instance.notice]).toEqual([true, notice]);
  }
  const reads = countCalls(cloud, 'read');
  await run(provider.refresh());
  expect(countCalls(cloud, 'read')).toBe(reads + 1);
  expect(group.nodes().map((it) => it.notice)).toEqual([notice, undefined]);
  expect(eventsOf('instance-notice')).toHaveLength(1);
});

it.each<[string, object[], string | undefined]>([
  [
    'the more urgent',
    [{ notice: 'interruption' }, { notice: 'rebalance', after: 1 }],
    'interruption',
  ],
  [
    'none once it is over',
    [{ notice: 'maintenance' }, { notice: 'maintenance', isOver: true, after: 1 }],
    undefined,
  ],
  [
    'one that is planned anew',
    [
      { notice: 'maintenance', isOver: true },
      { notice: 'maintenance', after: 1 },
    ],
    'maintenance',
  ],
  ['none for an earlier machine of that id', [{ notice: 'interruption', after: -1 }], undefined],
])('shows %s, in either order', async (_what, events, kind) => {
  for (const order of [events, events.toReversed()]) {
    const { tell, group, now } = await setUpNotices();
    for (const { after = 0, ...news } of order) await tell({ ...news, sentAt: now + after });
    expect(group.nodes()[0].notice?.kind).toBe(kind);
  }
});

it('forgets a notice that its machine has outlived', async () => {
  const { tell, group, clock, now, settle } = await setUpNotices();
  await tell({ notice: 'interruption', at: now });
  await clock.advance(3_600_000);
  await settle();
  expect(group.nodes()[0]).not.toHaveProperty('notice');
});

it('keeps a notice for a machine that no read has listed yet', async () => {
  const { tell, real, group, settle, eventsOf } = await setUpNotices();
  const [providerId] = real.launch(1);
  expect(await tell({ providerId, notice: 'rebalance' })).toEqual([]);
  await settle();
  expect(group.nodes()[2].notice).toEqual({ kind: 'rebalance' });
  expect(eventsOf('instance-notice')).toHaveLength(1);
});

it('lists the groups again for a notice about a machine that it does not know', async () => {
  const { tell, real, clock } = await setUpNotices();
  const [providerId] = real.launch(1);
  await clock.advance(5000);
  expect(await tell({ providerId, notice: 'interruption' })).toHaveLength(1);
});

it('gives nothing, and calls nobody, for rubbish or a foreign machine', async () => {
  const { tell, provider, cloud, run } = await setUpNotices();
  const calls = cloud.calls.length;
  for (const event of [undefined, null, 7, {}, { news: { providerId: 7 } }])
    expect(await run(provider.handleEvent!(event))).toEqual([]);
  expect(await tell({ providerId: 'memory://other/1', notice: 'interruption' })).toEqual([]);
  expect(cloud.calls).toHaveLength(calls);
});

it('says why a machine was removed, where that is known', async () => {
  const { tell, real, group, ids, run, settle, eventsOf } = await setUpNotices();
  const [unexplained] = real.launch(1);
  await settle();
  await tell({ notice: 'interruption' });
  await run(group.deleteNodes([ids[1]]));
  for (const id of [ids[0], unexplained]) real.remove(id, 'outside', false);
  await settle();
  const causes = eventsOf('instance-removed').map(({ cause }) => cause);
  expect(causes).toEqual(['interruption', 'deleted', undefined]);
});
