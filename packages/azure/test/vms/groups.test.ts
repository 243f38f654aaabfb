import { describe, expect, it } from '@jest/globals';
import { findInstance, replaceNodes, waitFor } from '@nodegroups/core';
import { documentedRole, undocumentedActions } from '../roles.js';
import { idsOf, warningsIn } from '../set-up.js';
import { definitionOf, LARGE, looseParts, MODEL, runners, SMALL, tagsOf } from './set-up.js';

const TIMEOUT = { timeoutMs: 600_000 };
const withImage = (version) => ({
  ...MODEL,
  storageProfile: { imageReference: { ...MODEL.storageProfile.imageReference, version } },
});
const powerOf = (group) => group.nodes().map(({ power }) => power);

async function withVms(count, definition = {}, settings = {}) {
  const world = await runners(definition, settings);
  await world.clock.run(world.group.increaseSize(count));
  await world.settle(world.provider);
  return { ...world, ids: idsOf(world.group.nodes()) };
}

describe('a definition', () => {
  const { storageProfile, networkProfile } = MODEL;
  it.each([
    [{ vmSizes: [] }, 'vmSizes'],
    [{ vmSize: SMALL }, '"vmSize"'],
    [{ zones: ['eastus-1'] }, 'zones.0: it must be a zone'],
    [{ market: 'cheap' }, 'market'],
    [{ model: undefined }, 'model'],
    [{ model: { properties: MODEL } }, 'model.properties: put its members'],
    [{ model: { ...MODEL, identiy: {} } }, 'identiy'],
    [{ model: { ...MODEL, priority: 'Spot' } }, "use the group's market"],
    [{ model: { ...MODEL, virtualMachineScaleSet: { id: 'x' } } }, 'no scale set'],
    [{ model: { ...MODEL, tags: { 'NodeGroups-Owner': 'x' } } }, "is the library's"],
    [
      { model: { ...MODEL, osProfile: { customData: '#!/bin/sh secret' } } },
      /^(?!.*secret).*customData.*base64/,
    ],
    [
      { model: { ...MODEL, networkProfile: { ...networkProfile, networkInterfaces: [] } } },
      'makes its own',
    ],
    [
      {
        model: {
          ...MODEL,
          storageProfile: { ...storageProfile, dataDisks: [{ createOption: 'Attach' }] },
        },
      },
      'dataDisks.0.createOption',
    ],
    [
      {
        model: {
          ...MODEL,
          storageProfile: { ...storageProfile, osDisk: { deleteOption: 'Detach' } },
        },
      },
      'goes with its VM',
    ],
  ])('is refused with the cause (%#)', async (changes, reason) => {
    await expect(runners(changes)).rejects.toThrow(reason);
  });

  it('may be as a YAML file gives it, with numbers for zones and empty keys', async () => {
    const { vms } = await withVms(1, { zones: [2], market: null, model: { ...MODEL, tags: null } });
    expect(vms()).toMatchObject([{ zone: '2', state: 'running' }]);
  });
});

it("never lists or touches a VM without the tags, another owner's, or a scale set's", async () => {
  const { azure, clock, restart, writes } = await runners();
  azure.addScaleSet({ name: 'set', flexible: true, capacity: 1, tags: tagsOf('runners') });
  const strangers = [
    azure.addVm({ name: 'bare' }),
    azure.addVm({ name: 'half', tags: { 'nodegroups-group': 'runners' } }),
    azure.addVm({ name: 'theirs', tags: tagsOf('runners', 'CI') }),
    azure.addVm({ name: 'undefined', tags: tagsOf('retired') }),
    azure.machines('set')[0].id,
  ];
  const group = (await restart()).nodeGroup('runners');
  expect(group.nodes()).toEqual([]);
  for (const id of strangers) {
    for (const write of [
      () => group.deleteNodes([id], { force: true }),
      () => group.stopNodes([id]),
    ])
      await expect(clock.run(write())).rejects.toMatchObject({ code: 'not-a-member' });
  }
  expect(writes()).toEqual([]);
});

it('refreshes all groups with one list, even while they grow', async () => {
  const { azure, restart, settle } = await runners();
  const provider = await restart({ groups: ['a', 'b', 'c'].map((name) => definitionOf(name)) });
  for (const group of provider.nodeGroups()) await group.increaseSize(2);
  azure.calls.length = 0;
  for (let pass = 0; pass < 3; pass++) await settle(provider);
  expect(azure.calls.map(({ operation }) => operation)).toEqual(
    Array(3).fill('virtualMachines.list'),
  );
  expect(provider.nodeGroups().flatMap(powerOf)).toEqual(Array(6).fill('on'));
});

describe('stopping and starting', () => {
  it('shows in this process, in one that waits for it, and in a new one; a stopped VM counts', async () => {
    const { clock, provider, group, ids, vms, restart } = await withVms(
      2,
      { maxSize: 2 },
      { readLagMs: 5000 },
    );
    const other = await restart();
    const operation = await clock.run(group.stopNodes([ids[0]]));
    await clock.advance(30_000);
    for (const it of [provider, other, await restart()]) {
      expect(await clock.run(waitFor(it, operation, TIMEOUT))).toMatchObject({ status: 'done' });
      expect(powerOf(it.nodeGroup('runners'))).toEqual(['off', 'on']);
    }
    await expect(clock.run(group.increaseSize(1))).rejects.toMatchObject({ code: 'out-of-bounds' });

    await clock.run(group.startNodes([ids[0]]).then((it) => waitFor(provider, it, TIMEOUT)));
    expect(vms().map(({ powerState }) => powerState)).toEqual(['running', 'running']);
  });

  it('notices within five minutes a VM that shut itself down', async () => {
    const { azure, clock, provider, group, ids } = await withVms(1);
    azure.setCondition(ids[0], { powerState: 'stopped' });
    await clock.advance(5 * 60_000);
    await provider.refresh();
    expect(powerOf(group)).toEqual(['off']);
  });

  it("asks each VM, and warns, where it may not list the subscription's", async () => {
    const { azure, ids, restart, events } = await withVms(2);
    azure.setCondition(ids[0], { powerState: 'deallocated' });
    azure.fail({ operation: 'virtualMachines.listAll', status: 403 });
    expect(powerOf((await restart()).nodeGroup('runners'))).toEqual(['off', 'on']);
    expect(warningsIn(events)).toEqual([expect.stringContaining('on the subscription')]);
  });
});

describe('drift', () => {
  it.each([
    [
      'nothing but the order of keys, tags and a further size',
      {
        vmSizes: [LARGE, SMALL],
        model: { tags: { a: 'b' }, ...Object.fromEntries(Object.entries(MODEL).reverse()) },
      },
      false,
    ],
    ['the image', { model: withImage('1.0.10') }, true],
    ['the size', { vmSizes: [LARGE] }, true],
  ])('after a change of %s', async (_what, changes, outdated) => {
    const { restart } = await withVms(1);
    const provider = await restart({ groups: [definitionOf('runners', changes)] });
    expect(provider.nodeGroup('runners').nodes()).toMatchObject([{ outdated }]);
  });

  it('from a newer image ends with a roll, which leaves no mark', async () => {
    const { azure, clock, provider, group, ids, vms } = await withVms(2, {
      model: withImage('latest'),
    });
    azure.updateImage('runners');
    expect(await group.describeNodes()).toMatchObject([{ outdated: true }, { outdated: true }]);
    expect(await clock.run(replaceNodes(provider, 'runners', ids, TIMEOUT))).toEqual({
      replaced: ids,
      left: [],
    });
    expect(await group.describeNodes()).toMatchObject([{ outdated: false }, { outdated: false }]);
    expect([vms().filter(({ tags }) => tags['nodegroups-roll']), looseParts(azure)]).toEqual([
      [],
      [],
    ]);
  });
});

it('replaces a VM at the maximum, with a full quota', async () => {
  const { azure, clock, provider, group, ids, vms, settle } = await withVms(1, {
    minSize: 1,
    maxSize: 1,
  });
  azure.catalogue.setQuota({ regionalVcpus: 2 });
  await clock.run(group.deleteNodes(ids, { replace: true }));
  await settle(provider);
  expect(vms()).toMatchObject([{ id: expect.not.stringMatching(ids[0]), state: 'running' }]);
});

it.each([
  ['on-demand', { regionalVcpus: 6 }],
  ['on-demand', { regionalVcpus: 8 }],
  ['spot-first', { spotVcpus: 6 }],
])('replaces several VMs at a full quota, in their market (%s, %j)', async (market, quota) => {
  const { azure, clock, provider, group, ids, vms, settle } = await withVms(3, { market });
  azure.catalogue.setQuota(quota);

  await clock.run(group.deleteNodes(ids, { replace: true }));
  await settle(provider);

  const replacement = { state: 'running', spot: market !== 'on-demand' };
  expect(vms()).toMatchObject([replacement, replacement, replacement]);
  expect([group.targetSize, idsOf(azure.removals), looseParts(azure)]).toEqual([3, ids, []]);
});

it('replaces no more than a failed delete leaves quota for, and does not wait that out', async () => {
  const { azure, clock, group, ids, vms } = await withVms(2);
  azure.catalogue.setQuota({ regionalVcpus: 4 });
  azure.spoilNextDelete('failed');
  const began = clock.now();

  const { instanceIds } = await clock.run(group.deleteNodes(ids, { replace: true }));

  expect(idsOf(vms())).toEqual([ids[0], ...instanceIds]);
  expect([instanceIds.length, clock.now() - began < 60_000]).toEqual([1, true]);
});

it('can be out of capacity before its first VM', async () => {
  const { azure, clock, provider, group, settle } = await runners();
  azure.runOutOfCapacity('runners');
  await group.increaseSize(1);
  await settle(provider);
  azure.restoreCapacity('runners');
  await clock.run(group.increaseSize(1));
  await settle(provider);
  expect(group.nodes().map(({ failure }) => failure?.code)).toEqual(['out-of-capacity', undefined]);
});

it('finds a VM by its address, and hears of its eviction', async () => {
  const { azure, provider, group, ids, vms, settle } = await withVms(2, { market: 'spot' });
  const { instance } = await findInstance(provider, { address: vms()[1].address });
  expect(instance).toMatchObject({ id: ids[1], spot: true, hostname: vms()[1].hostname });
  expect(await provider.handleEvent(azure.spotNotice(ids[1]))).toMatchObject([
    { instance: { id: ids[1], notice: { kind: 'interruption' } } },
  ]);
  await settle(provider);
  expect(idsOf(group.nodes())).toEqual([ids[0]]);
});

it('has a template, a price and a quota while empty', async () => {
  const { azure, provider, group } = await runners({ market: 'spot', zones: [3] });
  azure.catalogue.setQuota({ spotVcpus: 7 });
  const { node } = await group.templateNodeInfo();
  expect(node.metadata.labels).toMatchObject({
    'node.kubernetes.io/instance-type': SMALL,
    'topology.kubernetes.io/zone': 'eastus-3',
  });
  expect(await provider.pricing.nodePrice(node, new Date(0), new Date(3_600_000))).toBe(0.025);
  expect([(await group.quota()).instancesLeft, group.vmSizes]).toEqual([3, [SMALL]]);
});

describe('the documented role', () => {
  it('allows every call in the life of a group', async () => {
    const { azure, clock, provider, group, ids, restart, settle } = await withVms(2, {
      zones: [1, 2],
      model: withImage('latest'),
    });
    for (const step of [
      () =>
        Promise.all([group.describeNodes(), group.templateNodeInfo(), group.quota(), restart()]),
      () => group.stopNodes(ids),
      () => group.startNodes(ids),
      () => azure.runOutOf({ zone: '1' }),
      () => group.launch([{}], { key: 'job' }),
      () => replaceNodes(provider, 'runners', ids, TIMEOUT),
    ]) {
      await clock.run(Promise.resolve(step()));
      await settle(provider);
    }
    expect(group.targetSize).toBe(3);
    expect(undocumentedActions(azure.calls, 'azure-vms.md')).toEqual([]);
  });

  it('passes checkPermissions, which names what a reader lacks', async () => {
    const { azure, restart } = await runners();
    const warningsUnder = async (actions) => {
      azure.settings.roles = [{ actions }];
      return (await restart({ checkPermissions: true })).nodeGroup('runners').health.warnings;
    };
    expect(await warningsUnder(documentedRole('azure-vms.md'))).toEqual([]);
    expect(await warningsUnder(['*/read'])).toContain(
      'it cannot grow: no role allows Microsoft.Compute/virtualMachines/write',
    );
  });
});

it('counts the larger VMs of a mix at their own size in the resource limits', async () => {
  const { clock, group, restart, vms } = await runners({ vmSizes: [LARGE, SMALL] });
  await clock.run(group.increaseSize(2));
  const limited = (await restart({ resourceLimits: { cores: { max: 10 } } })).nodeGroup('runners');
  await expect(clock.run(limited.increaseSize(2))).rejects.toThrow('would be 12');
  expect(vms()).toHaveLength(2);
});
