import { inspect } from 'node:util';
import { describe, expect, it } from '@jest/globals';
import { CloudError, waitFor } from '@nodegroups/core';
import { countCalls, idsOf, type Scene, setUp } from './memory/set-up.js';

const WAIT = { timeoutMs: 600_000 };
const [A, B, C] = ['token-aaa', 'token-bbb', 'token-ccc'].map((userData) => ({ userData }));

const setUpLaunch = (scene: Scene = {}) =>
  setUp({
    running: 0,
    cloud: { shape: 'launch', hasExtras: true, readLagMs: 5000, latencyMs: 50 },
    ...scene,
  });

it('gives each machine its data, in the order asked, with one call for those that share it', async () => {
  const { group, provider, real, cloud, run } = await setUpLaunch();
  const operation = await run(group.launch!([A, B, A, { ...A, tags: { job: '7' } }]));
  const data = operation.instanceIds!.map((id) => real.data.get(id));
  expect(data).toMatchObject([A, B, A, { ...A, tags: { job: '7' } }]);
  expect([countCalls(cloud, 'launch'), group.targetSize]).toEqual([3, 4]);
  const { instances } = await run(waitFor(provider, operation, WAIT));
  expect(idsOf(instances).sort()).toEqual(operation.instanceIds!.toSorted());
});

it('counts machines that reads do not show yet toward the maximum', async () => {
  const { group, run, failureOf } = await setUpLaunch({ nodes: ['0:2:a'] });
  await run(group.launch!([A, B]));
  expect((await failureOf(group.launch!([C]))).code).toBe('out-of-bounds');
});

it('gives the machines of a partial launch, and the places and the reason of the rest', async () => {
  const { group, provider, real, run } = await setUpLaunch({ prepare: (a) => (a.stock = 2) });
  const operation = await run(group.launch!([A, B, A]));
  expect(operation).toMatchObject({
    instanceIds: real.ids,
    unlaunched: { indexes: [1], failure: { cloudCode: 'NoStock' } },
  });
  const result = await run(waitFor(provider, operation, WAIT));
  expect(result).toMatchObject({
    status: 'failed',
    shortfall: 1,
    failure: { cloudCode: 'NoStock' },
  });
});

it('rejects with the reason if it makes nothing, and does not ask for every machine', async () => {
  const { group, cloud, failureOf } = await setUpLaunch({
    prepare: (a) => (a.stock = 0),
    nodes: ['0:99:a'],
  });
  const machines = Array.from({ length: 50 }, (_, at) => ({ userData: `token ${at}` }));
  const error = await failureOf(group.launch!(machines));
  expect(error).toMatchObject({ code: 'out-of-capacity', effect: 'none' });
  expect([group.targetSize, countCalls(cloud, 'launch')]).toEqual([0, 10]);
});

it('finds its machines after a lost reply', async () => {
  const { group, real, cloud, run } = await setUpLaunch();
  cloud.disconnect('launch');
  const { instanceIds } = await run(group.launch!([A, B]));
  expect(instanceIds!.map((id) => real.data.get(id))).toMatchObject([A, B]);
  expect(real.ids).toHaveLength(2);
});

describe('a key', () => {
  const key = { key: 'job 7' };

  it.each([
    ['this process', false, 0],
    ['another, before reads show the machines', true, 0],
    ['another, later', true, 60_000],
  ])('that is repeated by %s gives the same machines', async (_who, isOther, pauseMs) => {
    const { group, provider, real, clock, start, run } = await setUpLaunch({ nodes: ['0:3:a'] });
    const first = await run(group.launch!([A, B, A], key));
    await clock.advance(pauseMs);
    const repeater = isOther ? await start() : provider;
    const repeat = await run(repeater.nodeGroup('a').launch!([C, A, C], key));
    expect(repeat.instanceIds).toEqual(first.instanceIds);
    const { status, instances } = await run(waitFor(repeater, repeat, WAIT));
    expect([status, idsOf(instances).sort()]).toEqual(['done', real.ids]);
    expect([real.ids.length, repeater.nodeGroup('a').targetSize]).toEqual([3, 3]);
  });

  it('does not bring back a machine that has done its job', async () => {
    const { group, real, start, run, settle } = await setUpLaunch();
    const { instanceIds: [done, working] = [] } = await run(group.launch!([A, B], key));
    await run(group.deleteNodes([done]));
    await settle();
    const repeat = await run((await start()).nodeGroup('a').launch!([A, B], key));
    expect(repeat).toMatchObject({ instanceIds: [working], unlaunched: { indexes: [0] } });
    await run(group.deleteNodes([working]));
    await settle();
    await run(group.launch!([A, B], key));
    expect(real.machines).toEqual([]);
  });

  it('belongs to one group, and keeps the ids that stored machines bear', async () => {
    const { provider, cloud, run } = await setUpLaunch();
    for (const id of ['a', 'b']) await run(provider.nodeGroup(id).launch!([A, B], key));
    expect(cloud.group('a').machines.map(({ writeId }) => writeId)).toEqual([
      '678c777f-7149-8447-826a-344e0e290000',
      '678c777f-7149-8447-826a-344e0e290001',
    ]);
    expect(cloud.group('b').ids).toHaveLength(2);
  });
});

it.each(['thrown', 'returned'])('keeps user data out of a refusal that is %s', async (how) => {
  const userData = '#!/bin/sh\nregister --token=s3cr3t-t0ken';
  const calls = (real) => ({
    async launch(count, call) {
      if (call.machineData.userData !== userData) return real.launch(count, call);
      const message = `bad ${btoa(userData)} near s3cr3t-t0ken`;
      const error = new CloudError('invalid-argument', message, { cause: call });
      if (how === 'thrown') throw error;
      return { machineIds: [], failure: error };
    },
  });
  const { group, run, failureOf, eventsOf } = await setUpLaunch({ calls });
  const error = await failureOf(group.launch!([{ userData }]));
  expect(error.message).toBe('bad [user data] near [user data]');
  const operation = await run(group.launch!([A, { userData }]));
  const token = Buffer.from(operation.token.slice(3), 'base64url').toString();
  const told = [
    error,
    operation,
    token,
    group.nodes(),
    eventsOf('cloud-call'),
    eventsOf('launch-failed'),
  ];
  expect(inspect(told, { depth: 9 })).not.toMatch(/s3cr3t|token-aaa/);
});

it.each<[unknown, unknown, RegExp]>([
  [[], {}, /1 to 1000 machines, not 0/],
  [Array(1001).fill(A), {}, /not 1001/],
  ['token-aaa', {}, /must be a list$/],
  [[A, 'token-aaa'], {}, /machine 1 must be an object/],
  [[{ userdata: 'token-aaa' }], {}, /has "userdata"/],
  [[{ tags: { job: 7 } }], {}, /text for its tag "job"/],
  [[{ tags: { 'NodeGroups-Owner': 'x' } }], {}, /the library's/],
  [[A, { userData: 'x'.repeat(101) }], {}, /machine 1: its user data is too long/],
  [[A], { key: '' }, /the key must be text/],
])('refuses bad input %# before it launches any', async (machines, options, message) => {
  const { group, cloud, failureOf } = await setUpLaunch();
  const error = await failureOf(group.launch!(machines, options));
  expect([error.code, cloud.writes]).toEqual(['invalid-argument', []]);
  expect(error.message).toMatch(message);
});
