import { ResourceManagementClient } from '@azure/arm-resources';
import { describe, expect, it } from '@jest/globals';
import { replaceNodes, waitFor } from '@nodegroups/core';
import { KINDS, liveMachines } from './kinds.js';
import { dyingAt, idsOf, oneGroup, oneScaleSet, warningsIn } from './set-up.js';

const [UNIFORM, FLEXIBLE, , VMS_POOL] = KINDS;
const TIMEOUT = { timeoutMs: 3_600_000 };

/** A set's mark is its own tag, and a pool's is on its VMs. */
async function marksIn({ connection }, group) {
  const { resourceGroup, subscriptionId } = connection.config;
  const { resources } = new ResourceManagementClient(
    connection.credential,
    subscriptionId,
    connection.clientOptions,
  );
  const tagged = resources.listByResourceGroup(resourceGroup, {
    filter: "tagName eq 'nodegroups-roll'",
  });
  return idsOf(await Array.fromAsync(tagged)).filter((id) => id === (group.resourceId ?? id));
}

/** An agent pool may give an old id to a new machine, but never an old address. */
const addressesOf = (azure, id) =>
  azure.machines(id).flatMap((it) => (it.state === 'running' ? it.address : []));

async function expectReplaced(world, arm = () => {}) {
  const { azure, clock, id, provider, group, ids, settle } = world;
  const [old, kept] = addressesOf(azure, id);
  arm();
  const operation = await clock.run(group.deleteNodes([ids[0]], { replace: true }));
  await clock.run(waitFor(provider, operation, TIMEOUT));
  for (let pass = 0; pass < 3; pass++) await settle(provider);

  const after = addressesOf(azure, id);
  expect([after.length, after.includes(old), after.includes(kept)]).toEqual([2, false, true]);
  expect([azure.capacity(id), group.targetSize, idsOf(azure.removals)]).toEqual([2, 2, [ids[0]]]);
}

describe.each(KINDS)('a delete with replace in $kind', (kind) => {
  it.each(['0:9', '2:2'])('ends at the same size, with bounds of %s', async (bounds) => {
    await expectReplaced(await oneGroup(kind, { bounds, settings: { readLagMs: 5000 } }));
  });

  it('waits for the quota that the old VM holds', async () => {
    const world = await oneGroup(kind, { bounds: '2:2' });
    await expectReplaced(world, () => world.azure.catalogue.setQuota({ regionalVcpus: 4 }));
  });
});

describe('a delete with replace ends at the same size', () => {
  it.each([UNIFORM, FLEXIBLE])('if it is preempted in $kind', async (kind) => {
    const world = await oneGroup(kind, { bounds: '2:2' });
    await expectReplaced(world, () => world.azure.spoilNextDelete('preempted'));
  });

  it.each([
    ['patchIgnoresIfMatch', UNIFORM],
    ['removalsKeepEtag', UNIFORM],
    ['expandedListLacksModels', FLEXIBLE],
    ['flexibleListsGoneMembers', FLEXIBLE],
    ['flexibleHidesProtection', FLEXIBLE],
  ])('under %s', async (setting, kind) => {
    for (const bounds of ['0:9', '2:2'])
      await expectReplaced(await oneGroup(kind, { bounds, settings: { [setting]: true } }));
  });
});

describe('under deleteMachinesKeepsCount, a delete with replace costs what the docs say', () => {
  const settings = { deleteMachinesKeepsCount: true };

  it('a VM more, and none lost', async () => {
    const { azure, clock, id, group, ids } = await oneGroup(VMS_POOL, { settings });
    await clock.run(group.deleteNodes([ids[0]], { replace: true }));
    expect([liveMachines(azure, id).length, idsOf(azure.removals)]).toEqual([3, [ids[0]]]);
  });

  it('or, at the maximum, an error that says so', async () => {
    const { azure, clock, id, group, ids } = await oneGroup(VMS_POOL, { settings, bounds: '2:2' });
    await expect(clock.run(group.deleteNodes([ids[0]], { replace: true }))).rejects.toMatchObject({
      effect: 'partial',
      message: expect.stringContaining('cannot be replaced'),
    });
    expect([liveMachines(azure, id), azure.capacity(id)]).toEqual([[ids[1]], 2]);
  });
});

it.each([UNIFORM, FLEXIBLE])(
  'unlessProtected heeds what another process has protected in $kind',
  async (kind) => {
    const { azure, clock, id, group, ids } = await oneGroup(kind);
    azure.setCondition(ids[0], { protected: true });
    await clock.run(group.deleteNodes(ids, { unlessProtected: true }));
    expect([liveMachines(azure, id), azure.capacity(id)]).toEqual([[ids[0]], 1]);
  },
);

it.each(KINDS.slice(2))(
  'unlessProtected deletes all in $kind, which has no protection',
  async (kind) => {
    const { azure, clock, id, group, ids } = await oneGroup(kind);
    await clock.run(group.deleteNodes(ids, { unlessProtected: true }));
    expect(liveMachines(azure, id)).toEqual([]);
  },
);

describe.each(KINDS)('a roll of $kind', (kind) => {
  async function expectRolled({ azure, clock, id, provider, ids, settle }, old, options = {}) {
    const result = await clock.run(replaceNodes(provider, id, ids, { ...TIMEOUT, ...options }));
    await settle(provider);
    expect(result).toEqual({ replaced: ids, left: [] });
    expect(addressesOf(azure, id).filter((it) => !old.includes(it))).toHaveLength(old.length);
    expect([azure.capacity(id), azure.removals.length]).toEqual([old.length, old.length]);
    expect(await marksIn(azure, provider.nodeGroup(id))).toEqual([]);
  }

  it('retires each machine only while all the others run, and leaves no mark', async () => {
    const world = await oneGroup(kind, { settings: { readLagMs: 5000 } });
    const running: number[] = [];
    const retire = async () => {
      running.push(addressesOf(world.azure, world.id).length);
      expect(await marksIn(world.azure, world.group)).not.toEqual([]);
    };
    await expectRolled(world, addressesOf(world.azure, world.id), { retire });
    expect([running, warningsIn(world.events)]).toEqual([[3, 3], []]);
  });

  it('works without the right to tag, and names it', async () => {
    const world = await oneGroup(kind);
    world.azure.fail({
      operation: 'tags.updateAtScope',
      url: '/virtualMachine',
      status: 403,
      times: Infinity,
    });
    await expectRolled(world, addressesOf(world.azure, world.id));
    expect(warningsIn(world.events)).toEqual([
      expect.stringContaining('Microsoft.Resources/tags/write'),
    ]);
  });

  it('ends at its size if killed at any call and called again', async () => {
    let last = 0;
    for (let wasKilled = true; wasKilled; last++) {
      const world = await oneGroup(kind, {
        size: 1,
        settings: { operationMs: 5000, retryAfterSeconds: 0 },
      });
      const { azure, clock, id, ids, restart } = world;
      const old = addressesOf(azure, id);
      let calls = -Infinity;
      const { death, clientOptions } = dyingAt(azure, () => calls++ === last);
      const doomed = await restart({ clientOptions, readLagMs: 0 });
      calls = 0;
      const rolling = replaceNodes(doomed, id, ids, TIMEOUT).catch(() => {});
      wasKilled = await clock.run(
        Promise.race([death.then(() => true), rolling.then(() => false)]),
      );
      await clock.run(doomed.cleanup());
      await expectRolled({ ...world, provider: await restart({ readLagMs: 0 }) }, old);
    }
    expect(last).toBeGreaterThan(10);
  });
});

describe('a roll of a scale set', () => {
  const roll = ({ clock, provider, group }, options = {}) =>
    clock.run(replaceNodes(provider, 'pool', idsOf(group.nodes()), { ...TIMEOUT, ...options }));

  it("keeps other writers' tags, and makes no new VM look outdated", async () => {
    const world = await oneScaleSet({
      capacity: 2,
      tags: { team: 'a' },
      settings: { tagsOutdateVms: true },
    });
    const { azure, clock, provider, group, callsTo } = world;
    azure.updateImage('pool');
    await clock.advance(5000);
    const retire = async () => {
      expect(group.tags).not.toHaveProperty('nodegroups-roll');
      const mark = JSON.parse(callsTo('tags.updateAtScope').at(-1).body).properties.tags;
      azure.setTags('pool', { team: 'a', cost: 'b', ...mark });
    };
    expect((await roll(world, { retire })).failure).toBeUndefined();
    await provider.refresh({ force: true });
    expect(group.tags).toEqual({ team: 'a', cost: 'b' });
    expect(group.nodes().map(({ outdated }) => outdated)).toEqual([false, false]);
  });

  it('lets a running operation end before it tags, but not a stuck one', async () => {
    const world = await oneScaleSet({ capacity: 3, settings: { operationMs: 20_000 } });
    const { azure, clock, group, callsTo } = world;
    const began = clock.now();
    await group.deleteNodes([group.nodes()[0].id]);
    await roll(world);
    expect(callsTo('tags.updateAtScope')[0].at).toBeGreaterThanOrEqual(began + 20_000);

    azure.spoilNextDelete('never');
    await clock.run(group.deleteNodes([group.nodes()[0].id]));
    const ids = liveMachines(azure, 'pool');
    expect(await clock.run(replaceNodes(world.provider, 'pool', ids, TIMEOUT))).toEqual({
      replaced: ids,
      left: [],
    });
  });

  it('goes on unmarked if the set has no room for a tag', async () => {
    const tags = Object.fromEntries(Array.from({ length: 50 }, (_, at) => [`tag${at}`, '']));
    const world = await oneScaleSet({ capacity: 1, tags });
    expect((await roll(world)).failure).toBeUndefined();
    expect(warningsIn(world.events)).toEqual([expect.stringContaining('is not marked')]);
  });

  it.each([
    [
      'a rolling upgrade',
      { properties: { upgradePolicy: { mode: 'Rolling' } } },
      'virtualMachineScaleSetRollingUpgrades.getLatest',
      { runningStatus: { code: 'RollingForward' } },
    ],
    [
      'an AKS upgrade',
      {
        tags: { 'aks-managed-poolName': 'a' },
        config: { clusterName: 'simulated', clusterResourceGroup: 'Simulated' },
      },
      'agentPools.get',
      { provisioningState: 'UpgradingNodeImageVersion' },
    ],
  ])('leaves %s alone, and warns if it may not look', async (_what, set, operation, properties) => {
    const world = await oneScaleSet({ capacity: 1, ...set });
    world.azure.handle(operation, () => ({ body: { properties } }));
    expect((await roll(world)).failure).toMatchObject({
      code: 'conflict',
      message: expect.stringContaining('upgrad'),
    });
    expect(world.writes()).toEqual([]);

    world.azure.fail({ operation, status: 403, times: Infinity });
    expect((await roll(world)).failure).toBeUndefined();
    expect(warningsIn(world.events)).toEqual([expect.stringMatching(/does not notice.*\/read$/)]);
  });
});

it('a roll leaves a VMs pool alone while AKS upgrades it', async () => {
  const { azure, clock, id, provider, ids, writes } = await oneGroup(VMS_POOL);
  azure.rewriteReplies({ operation: 'agentPools.get', times: Infinity }, (it) =>
    it.replace('Succeeded', 'Upgrading'),
  );
  expect((await clock.run(replaceNodes(provider, id, ids, TIMEOUT))).failure.message).toContain(
    'AKS is upgrading',
  );
  expect(writes()).toEqual([]);
});
