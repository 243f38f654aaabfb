import { describe, expect, it } from '@jest/globals';
import { findInstance } from '@nodegroups/core';
import { addressOf, hostnameOf } from './memory/extras.js';
import { NO_STOCK } from './memory/group.js';
import { countCalls, idsOf, setUp } from './memory/set-up.js';

const scene = { cloud: { hasExtras: true } };
const described = (cloud) =>
  cloud.calls.flatMap(({ operation, argument }) => (operation === 'describe' ? [argument] : []));

describe('describeNodes', () => {
  it('asks once about each machine, however many callers there are', async () => {
    const { group, real, ids, cloud, run, settle } = await setUp(scene);
    const [first] = await run(
      Promise.all([group.describeNodes!(), group.describeNodes!([ids[0]])]),
    );
    expect(first[0]).toEqual({
      ...group.nodes()[0],
      hostname: hostnameOf(ids[0]),
      privateAddresses: [addressOf(ids[0])],
      tags: {},
    });
    await run(group.increaseSize(1));
    expect(idsOf(await run(group.describeNodes!()))).toEqual(ids);
    await settle();
    await run(group.describeNodes!());
    expect(described(cloud)).toEqual([ids, [real.ids[2]]]);
  });

  it('asks again after five minutes, and after a machine has stopped', async () => {
    const { group, real, ids, cloud, clock, run, settle } = await setUp(scene);
    await run(group.describeNodes!());
    real.change(ids[1], { power: 'off' });
    await settle();
    await run(group.describeNodes!());
    await clock.advance(5 * 60_000);
    await run(group.describeNodes!());
    expect(described(cloud)).toEqual([ids, [ids[1]], ids]);
  });

  it('passes over a machine that has left, reads for a new one, and refuses a stranger', async () => {
    const { group, real, ids, run, settle, failureOf } = await setUp(scene);
    real.remove(ids[0], 'outside');
    await settle();
    const [newest] = real.launch(1);
    expect(idsOf(await run(group.describeNodes!([ids[0], newest])))).toEqual([newest]);
    expect((await failureOf(group.describeNodes!(['memory://x/9']))).code).toBe('not-a-member');
  });

  it('asks about drift each time, where reads do not tell it', async () => {
    let outdated = false;
    const calls = () => ({ drift: async (all) => new Map(all.map(({ id }) => [id, outdated])) });
    const prepare = (a) => a.change(a.ids[0], { outdated: false });
    const { group, run } = await setUp({ ...scene, calls, prepare });
    await run(group.describeNodes!());
    outdated = true;
    expect((await run(group.describeNodes!())).map((it) => it.outdated)).toEqual([false, true]);
  });
});

describe('findInstance', () => {
  it.each([
    { hostname: 'host-2.internal' },
    { hostname: 'HOST-2' },
    { hostname: 'host-2.internal.\n' },
    { address: '10.0.0.2' },
    { address: '::ffff:10.0.0.2' },
  ])('finds a machine by %j, and the next time from memory', async (by) => {
    const { provider, group, ids, cloud, run } = await setUp(scene);
    expect(await run(findInstance(provider, by))).toMatchObject({ instance: { id: ids[1] } });
    const calls = cloud.calls.length;
    expect((await run(findInstance(provider, by)))?.group).toBe(group);
    expect(cloud.calls).toHaveLength(calls);
  });

  it('makes no call for what reads show', async () => {
    const prepare = (a) => a.change(a.ids[0], { nativeId: 'i-1', hostname: 'web-1' });
    const { provider, ids, cloud, run } = await setUp({ ...scene, prepare });
    const calls = cloud.calls.length;
    for (const by of [{ nativeId: 'i-1' }, { hostname: 'Web-1.example.com' }])
      expect((await run(findInstance(provider, by)))?.instance.id).toBe(ids[0]);
    expect(cloud.calls).toHaveLength(calls);
  });

  it('finds a machine that is newer than the last read, and describes none twice', async () => {
    const { provider, real, cloud, run } = await setUp(scene);
    expect(await run(findInstance(provider, { hostname: 'host-1.elsewhere' }))).toBeUndefined();
    const [id] = real.launch(1);
    expect((await run(findInstance(provider, { address: addressOf(id) })))?.instance.id).toBe(id);
    expect(countCalls(cloud, 'describe')).toBe(2);
  });

  it('refuses to pick between two machines, unless one is being deleted', async () => {
    const prepare = (a) => a.ids.forEach((id) => a.change(id, { hostname: 'twin' }));
    const { provider, group, ids, run, failureOf } = await setUp({ ...scene, prepare });
    expect((await failureOf(findInstance(provider, { hostname: 'twin' }))).code).toBe('conflict');
    await run(group.deleteNodes([ids[0]]));
    expect((await run(findInstance(provider, { hostname: 'twin' })))?.instance.id).toBe(ids[1]);
  });

  it('finds a machine that another process has launched since a listing that still serves', async () => {
    const { provider, real, clock, run } = await setUp({
      ...scene,
      driver: () => ({ listTtlMs: 60_000 }),
    });
    const [id] = real.launch(1);
    await clock.advance(5000);
    expect((await run(findInstance(provider, { address: addressOf(id) })))?.instance.id).toBe(id);
  });

  it('does not take the only group that it has asked for the only one with that address', async () => {
    const describe = async (all) =>
      all.map(({ id }) => ({ id, privateAddresses: ['10.0.0.1'], tags: {} }));
    const { provider, group, run, failureOf } = await setUp({
      running: 1,
      runningInB: 1,
      calls: () => ({ describe }),
    });
    await run(group.describeNodes!());
    expect((await failureOf(findInstance(provider, { address: '10.0.0.1' }))).code).toBe(
      'conflict',
    );
    expect(await run(findInstance(provider, { hostname: '.internal' }))).toBeUndefined();
  });

  it('says so while a group gives no addresses, and asks again later', async () => {
    let privateAddresses: string[] = [];
    const describe = async (all) => all.map(({ id }) => ({ id, privateAddresses, tags: {} }));
    const { provider, clock, run, failureOf } = await setUp({
      running: 1,
      calls: () => ({ describe }),
    });
    const by = { address: '10.0.0.1' };
    expect((await failureOf(findInstance(provider, by))).message).toMatch(/addresses of "a"/);
    privateAddresses = [by.address];
    await clock.advance(5 * 60_000);
    expect(await run(findInstance(provider, by))).toBeDefined();
  });

  it('looks past a group that cannot be asked, but does not say that a machine is not there', async () => {
    const { provider, cloud, run, failureOf } = await setUp({ ...scene, runningInB: 1 });
    cloud.refuse('describe', 'permission-denied', { groupId: 'a', times: Infinity });
    expect((await run(findInstance(provider, { address: '10.0.0.3' })))?.group.id).toBe('b');
    const error = await failureOf(findInstance(provider, { address: '10.0.0.1' }));
    expect(error.code).toBe('permission-denied');
  });

  it.each([
    {},
    { hostname: '' },
    { address: 'web-1' },
    { name: 'x' },
    { hostname: 'a', nativeId: 'b' },
    'x',
  ])('refuses %j', async (by) => {
    const { provider, failureOf } = await setUp(scene);
    expect((await failureOf(findInstance(provider, by))).code).toBe('invalid-argument');
  });
});

it.each(['creating', 'unchanged'] as const)(
  'shows a machine that has run, and is now %s with a failure, as unhealthy',
  async (state) => {
    const { group, real, ids, settle } = await setUp();
    real.change(ids[0], { state, failure: NO_STOCK });
    await settle();
    expect(group.nodes()[0]).toMatchObject({ state: 'running', healthy: false });
    expect(group.nodes()[0]).not.toHaveProperty('failure');
    expect(group.health.warnings).toEqual([expect.stringContaining(`(NoStock): ${ids[0]}`)]);

    real.change(ids[0], { state: 'running', failure: undefined });
    await settle();
    expect([group.nodes()[0].healthy, group.health.warnings]).toEqual([undefined, []]);
  },
);
