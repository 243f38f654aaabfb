import { describe, expect, it } from '@jest/globals';
import {
  type CloudProvider,
  findInstance,
  type Operation,
  replaceNodes,
  waitFor,
} from '@nodegroups/core';
import { z } from 'zod';
import { A, at, failureOf, TestSite, W1, W2, W3 } from './site.js';

const timeoutMs = 60 * 60_000;

/** Two workers at the minimum, on the first of `machines`. */
async function setUp(machines: object[], fields = {}) {
  const site = await TestSite.built({
    groups: [{ name: 'workers', minSize: 2, machines, ...fields }],
  });
  const { rack } = site;
  const provider = await site.provider();
  const group = provider.nodeGroup('workers');
  const ids = group.nodes().map(({ id }) => id);
  const wait = (operation: Operation, on = provider) =>
    rack.clock.run(waitFor(on, operation, { timeoutMs }));
  const joined = () =>
    [...rack.cluster.nodes].flatMap(([name, { providerID }]) => (name === A ? [] : providerID));
  const expectAllNew = () => {
    expect(joined()).toHaveLength(2);
    expect(joined().filter((id) => ids.includes(id))).toEqual([]);
    expect(rack.resets).toMatchObject([{ isDrained: true }, { isDrained: true }]);
  };
  return { site, rack, provider, group, ids, wait, joined, expectAllNew };
}

describe('identity', () => {
  it('comes from the state file, and costs no command', async () => {
    const { rack, provider, group } = await setUp([{ address: W1, name: 'w1.lab' }, ...at(W2)]);
    const sent = rack.commands.length;
    const createdAt = expect.any(Number);

    expect(await group.describeNodes?.()).toMatchObject([
      { hostname: 'w1.lab', privateAddresses: [W1], createdAt },
      { privateAddresses: [W2], createdAt },
    ]);
    expect((await findInstance(provider, { hostname: 'W1' }))?.instance.nativeId).toBe(W1);
    expect((await findInstance(provider, { address: W2 }))?.instance.nativeId).toBe(W2);
    expect(await findInstance(provider, { hostname: '10' })).toBeUndefined();
    expect(rack.commands).toHaveLength(sent);
  });

  it('leaves a failed join failed, however old it is', async () => {
    const { site, rack, group, wait } = await setUp(at(W1, W2, W3));
    rack.machine(W3).isDown = true;
    const askedAt = rack.clock.now();
    await wait(await group.increaseSize(1));
    await rack.clock.advance(timeoutMs);

    const later = (await site.provider({ readOnly: true })).nodeGroup('workers');
    expect((await later.describeNodes?.())?.[2]).toMatchObject({
      state: 'creating',
      failure: { code: 'unavailable' },
      createdAt: askedAt,
    });
  });
});

describe('a delete with replace', () => {
  it.each([
    ['no machine is free', at(W1, W2)],
    ['too few are free', at(W1, W2, W3)],
  ])('ends at the same size where the minimum is the maximum, and %s', async (_, machines) => {
    const { group, ids, wait, expectAllNew } = await setUp(machines, { maxSize: 2 });

    const operation = await group.deleteNodes(ids, { replace: true });

    expect([operation.from, operation.to, group.targetSize]).toEqual([2, 2, 2]);
    expect((await wait(operation)).status).toBe('done');
    expectAllNew();
  });

  it('is finished by the next provider, however long the drain takes', async () => {
    const { site, rack, provider, group, ids, wait, expectAllNew } = await setUp(at(W1, W2));
    const node = Object.assign(rack.cluster.nodes.get(W1)!, { isPinned: true });
    const operation = await group.deleteNodes(ids, { replace: true });
    expect((await wait(operation)).status).toBe('timed-out');
    expect((await failureOf(group.increaseSize(1))).code).toBe('out-of-bounds');
    await provider.cleanup();
    node.isPinned = false;

    expect((await wait(operation, await site.provider())).status).toBe('done');
    expectAllNew();
  });

  it('joins nothing if the waiting replacement is deleted', async () => {
    const { site, group, ids, joined } = await setUp(at(W1, W2));
    const { instanceIds = [] } = await group.deleteNodes([ids[0]], { replace: true });

    await group.deleteNodes(instanceIds, { force: true });
    await site.settle();

    expect([joined(), site.state.machines[W1]]).toEqual([[ids[1]], undefined]);
  });

  it('does not let a plain increase count on a machine that is leaving', async () => {
    const { group, ids } = await setUp(at(W1, W2));
    await group.deleteNodes([ids[0]], { force: true });
    expect((await failureOf(group.increaseSize(1))).code).toBe('out-of-capacity');
  });
});

describe.each([
  { how: 'onto a free machine', machines: at(W1, W2, W3), maxUnavailable: 0 },
  { how: 'in place', machines: at(W1, W2), maxUnavailable: 1 },
])('a roll $how', ({ machines, maxUnavailable }) => {
  const roll = (provider: CloudProvider, ids: string[]) =>
    replaceNodes(provider, 'workers', ids, { maxUnavailable, timeoutMs });

  it.each([
    ['kubeadm join', 1],
    ['kubeadm reset', 1],
    ['kubeadm join', 2],
    ['kubeadm reset', 2],
  ])('is finished by the next call if killed in %s number %d', async (command, nth) => {
    const { site, rack, provider, ids, expectAllNew } = await setUp(machines);
    const killed = Promise.withResolvers();
    rack.intercept = (line, _machine, when) => {
      if (when === 'after' && line.includes(command) && --nth === 0)
        killed.resolve(provider.cleanup());
    };
    await rack.clock.run(Promise.all([failureOf(roll(provider, ids)), killed.promise]));

    const next = await site.provider();
    expect(next.nodeGroup('workers').health.rolling).toBe(true);
    expect(await rack.clock.run(roll(next, ids))).toEqual({ replaced: ids, left: [] });

    expectAllNew();
    expect([next.nodeGroup('workers').targetSize, site.state.rolls]).toEqual([2, undefined]);
  });
});

/** What the first release asks of a state file. It drops the fields that it does not know. */
const RELEASED_STATE = z.object({
  version: z.literal(1),
  cluster: z.string(),
  status: z.enum(['initializing', 'running']),
  machines: z.record(
    z.ipv4(),
    z.object({
      conditions: z.record(z.string(), z.enum(['started', 'done', 'skipped', 'blocked', 'failed'])),
      claim: z
        .object({
          group: z.string(),
          providerId: z.string(),
          nodeName: z.string(),
          status: z.enum(['joining', 'running', 'failed', 'leaving']),
        })
        .optional(),
    }),
  ),
});

it('writes, in the middle of a roll, a state file that the first release opens', async () => {
  const { site, rack, provider, ids } = await setUp(at(W1, W2));
  let state;
  const onProgress = ({ replaced }) => {
    if (replaced === 1) state = site.state;
  };
  await rack.clock.run(
    replaceNodes(provider, 'workers', ids, { maxUnavailable: 1, timeoutMs, onProgress }),
  );

  expect(state).toMatchObject({ rolls: [{}], machines: { [W1]: { successor: {} } } });
  expect(RELEASED_STATE.parse(state).machines).toMatchObject({
    [W1]: { claim: { providerId: ids[0], status: 'leaving' } },
    [W2]: { claim: { providerId: ids[1], status: 'running' } },
  });
});
