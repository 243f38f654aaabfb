import { ComputeManagementClient } from '@azure/arm-compute';
import { describe, expect, it } from '@jest/globals';
import { findInstance } from '@nodegroups/core';
import { KINDS } from './kinds.js';
import { idsOf, oneGroup, oneScaleSet, simulate, warningsIn } from './set-up.js';

const SETS = KINDS.slice(0, 2);
const outdatedOf = (instances) => instances.map(({ outdated }) => outdated);

describe.each(KINDS)('the machines of $kind', (kind) => {
  it('show their host name, size and age', async () => {
    const { azure, id, group } = await oneGroup(kind);
    expect(group.nodes()).toMatchObject(
      azure.machines(id).map(({ hostname }) => ({
        hostname,
        machineType: 'Standard_D2s_v5',
        createdAt: expect.any(Number),
      })),
    );
  });

  it('are described in pages, with their addresses and tags', async () => {
    const { azure, id, group } = await oneGroup(kind, { size: 6, settings: { pageSize: 3 } });
    azure.calls.length = 0;
    const details = await group.describeNodes();
    expect(details).toMatchObject(
      azure
        .machines(id)
        .map((it) => ({ id: it.id, privateAddresses: [it.address], tags: it.tags })),
    );
    expect(azure.calls).toHaveLength(4);
  });

  it('are found by host name with no call, and by address even if new', async () => {
    const { azure, clock, id, provider, group } = await oneGroup(kind);
    const [, old] = azure.machines(id);
    azure.calls.length = 0;
    expect(
      (await findInstance(provider, { hostname: old.hostname.toUpperCase() })).instance.id,
    ).toBe(old.id);
    expect(azure.calls).toEqual([]);
    expect((await findInstance(provider, { address: old.address })).instance.id).toBe(old.id);

    await group.increaseSize(1);
    await clock.advance(20_000);
    const added = azure.machines(id).at(-1);
    expect((await findInstance(provider, { address: added.address })).instance.id).toBe(added.id);
    expect(await findInstance(provider, { address: '10.9.9.9' })).toBeUndefined();
  });

  it('lose only their addresses without the right to read NICs', async () => {
    const { azure, group, events } = await oneGroup(kind);
    azure.fail({ operation: /^networkInterfaces/, status: 403, times: Infinity });
    expect(await group.describeNodes()).toMatchObject([{ privateAddresses: [] }, {}]);
    expect(warningsIn(events)).toEqual([expect.stringMatching(/networkInterfaces\/read$/)]);
  });
});

it('describes all Flexible sets and pools from one pair of lists', async () => {
  const { azure, start } = simulate();
  for (const name of ['a', 'b']) azure.addScaleSet({ name, flexible: true, capacity: 2 });
  azure.addVmsPool({ name: 'c', sizes: { Standard_D2s_v5: 2 } });
  const provider = await start({ nodes: ['0:5:a', '0:5:b', '0:5:c/Standard_D2s_v5'] });
  azure.calls.length = 0;
  for (const group of provider.nodeGroups()) expect(await group.describeNodes()).toHaveLength(2);
  expect(azure.calls).toHaveLength(2);
});

it("describes and stops through a user's own client, and in a sovereign cloud", async () => {
  const { azure, startWith } = simulate();
  azure.addScaleSet({ name: 'pool', capacity: 2 });
  const { credential, config, clientOptions } = azure.connection;
  const compute = new ComputeManagementClient(credential, config.subscriptionId, clientOptions);
  for (const [at, options] of [{ clients: { compute } }, {}].entries()) {
    const provider = await startWith(
      { cloud: 'AzureChinaCloud' },
      { nodes: ['0:5:pool'], ...options },
    );
    const group = provider.nodeGroup('pool');
    const [{ id }] = (await group.describeNodes()).filter(
      (it) => it.power === 'on' && it.privateAddresses[0],
    );
    await group.stopNodes([id]);
    expect(azure.machines('pool').filter((it) => it.powerState !== 'running')).toHaveLength(at + 1);
  }
});

describe.each(SETS)('in $kind', (kind) => {
  const flexible = kind === SETS[1];

  it('a VM shows what its health extension says', async () => {
    const { azure, provider, group, ids } = await oneGroup(kind);
    azure.makeUnhealthy(ids[0]);
    await provider.refresh({ force: true });
    expect(group.nodes().map(({ healthy }) => healthy)).toEqual([false, undefined]);
  });

  it('a script that fails when run again leaves a VM healthy, and one that fails at first does not', async () => {
    const { azure, id, provider, group, ids } = await oneGroup(kind, { size: 1 });
    await group.increaseSize(1);
    azure.finishOperations();
    for (const it of azure.machines(id)) azure.setCondition(it.id, { extensionError: 'exit 1' });
    await provider.refresh({ force: true });
    const [old, added] = group.nodes();
    expect(old).toMatchObject({ id: ids[0], state: 'running', healthy: true });
    expect([added.failure.message, added.healthy]).toEqual(['exit 1', undefined]);
    expect(group.health.warnings).toEqual([]);
  });

  it('VMs from before a change of the model are outdated', async () => {
    const { azure, id, provider, group, settle } = await oneGroup(kind);
    expect(outdatedOf(group.nodes())).toEqual([false, false]);
    azure.updateImage(id);
    await group.increaseSize(1);
    await settle(provider);
    expect(outdatedOf(group.nodes())).toEqual([true, true, false]);
    expect((await group.describeNodes())[2].imageId).toBe('Simulated:server:stable:1.0.10');
  });

  it('a newer version of the latest image shows in describeNodes', async () => {
    const { azure, provider, group, settle, events } = await oneScaleSet({
      flexible,
      capacity: 1,
      latestImage: true,
    });
    expect(outdatedOf(await group.describeNodes())).toEqual([false]);
    azure.updateImage('pool');
    await group.increaseSize(1);
    await settle(provider);
    expect(outdatedOf(group.nodes())).toEqual([undefined, undefined]);
    expect(outdatedOf(await group.describeNodes())).toEqual([true, false]);

    azure.fail({ operation: 'virtualMachineImages.list', status: 403 });
    expect(outdatedOf(await group.describeNodes())).toEqual([undefined, undefined]);
    expect(warningsIn(events)).toEqual([expect.stringMatching(/versions\/read$/)]);
  });

  it("an AKS pool's VMs are never outdated", async () => {
    const { azure, provider, group } = await oneScaleSet({
      flexible,
      capacity: 1,
      tags: { 'aks-managed-poolName': 'a' },
    });
    azure.updateImage('pool');
    await provider.refresh({ force: true });
    expect(outdatedOf(await group.describeNodes())).toEqual([undefined]);
  });
});

it("passes over a gallery's versions that a new VM would not get", async () => {
  const imageReference = {
    id: '/subscriptions/s/resourceGroups/r/providers/Microsoft.Compute/galleries/g/images/i',
  };
  const { azure, group } = await oneScaleSet({
    capacity: 1,
    properties: { virtualMachineProfile: { storageProfile: { imageReference } } },
  });
  const value = [
    { name: '1.0.9' },
    { name: '2.0.0', properties: { provisioningState: 'Creating' } },
    { name: '2.0.1', properties: { publishingProfile: { excludeFromLatest: true } } },
    { name: '2.0.2', properties: { publishingProfile: { targetRegions: [{ name: 'West US' }] } } },
  ];
  azure.handle('galleryImageVersions.listByGalleryImage', () => ({ body: { value } }));
  expect(outdatedOf(await group.describeNodes())).toEqual([false]);
  value.push({
    name: '2.0.3',
    properties: { publishingProfile: { targetRegions: [{ name: 'East US' }] } },
  });
  expect(outdatedOf(await group.describeNodes())).toEqual([true]);
});

describe.each(KINDS)('a notice in $kind', (kind) => {
  const asCloudEvent = ({ eventType, eventTime, topic, ...rest }) => ({
    ...rest,
    type: eventType,
    time: eventTime,
    source: topic,
  });

  it.each([
    ['an event', (event) => event],
    ['a list with rubbish in it', (event) => [null, 7, { eventType: [] }, event, event]],
    ['a CloudEvent as text', (event) => JSON.stringify(asCloudEvent(event))],
  ])('marks the one machine, from %s, and explains its going', async (_form, shape) => {
    const { azure, clock, provider, group, ids, events, settle } = await oneGroup(kind);
    const notice = { kind: 'interruption', at: clock.now() + 30_000 };
    const found = await provider.handleEvent(shape(azure.spotNotice(ids[1])));
    expect(found).toMatchObject([{ instance: { id: ids[1], notice } }]);
    expect(group.nodes().map((it) => it.notice)).toEqual([undefined, notice]);

    await clock.advance(30_000);
    await settle(provider);
    expect(idsOf(group.nodes())).toEqual([ids[0]]);
    expect(events.filter(({ type }) => type === 'instance-removed')).toMatchObject([
      { cause: 'interruption' },
    ]);
  });

  it('of maintenance ends when cancelled, even if the first event comes again', async () => {
    const { azure, provider, group, ids } = await oneGroup(kind);
    const event = azure.maintenanceNotice(ids[0]);
    await provider.handleEvent(event);
    expect(group.nodes()[0].notice.kind).toBe('maintenance');
    await provider.handleEvent([
      JSON.parse(JSON.stringify(event).replace('"Scheduled"', '"Canceled"')),
      event,
    ]);
    expect(group.nodes()[0].notice).toBeUndefined();
  });

  it('comes from a health event too, and from no foreign or broken one', async () => {
    const { azure, provider, group, ids } = await oneGroup(kind);
    const foreign = JSON.stringify(azure.maintenanceNotice(ids[0])).replaceAll(
      /mc_simulated/gi,
      'other',
    );
    for (const event of [foreign, '{', undefined, [[]], { type: 'x', subject: ids[0].slice(8) }])
      expect(await provider.handleEvent(event)).toEqual([]);

    const health = (id, properties) => ({
      type: 'Microsoft.ResourceNotifications.HealthResources.ResourceAnnotated',
      subject: id.slice('azure://'.length),
      data: { resourceInfo: { properties } },
    });
    const found = await provider.handleEvent([
      health(ids[0], { annotationName: 'VirtualMachineRestarted' }),
      health(ids[1], { annotationName: 'VirtualMachinePreempted' }),
    ]);
    expect(found).toHaveLength(2);
    expect(group.nodes().map(({ notice }) => notice?.kind)).toEqual([undefined, 'interruption']);
  });
});

it("FakeAzure answers a user's own calls, and hands any other to a handler", async () => {
  const { azure, ids } = await oneGroup(KINDS[1]);
  const { credential, config, clientOptions } = azure.connection;
  const { resourceGroup, subscriptionId } = config;
  const { virtualMachines, disks } = new ComputeManagementClient(
    credential,
    subscriptionId,
    clientOptions,
  );
  const name = ids[0].split('/').at(-1);
  await virtualMachines.deallocate(resourceGroup, name).submitted();
  azure.finishOperations();
  expect((await virtualMachines.instanceView(resourceGroup, name)).statuses[1].code).toBe(
    'PowerState/deallocated',
  );

  const stop = azure.handle('GET /{scope*}/disks/{name}', (request) => ({
    body: { name: request.param('name') },
  }));
  expect((await disks.get(resourceGroup, 'data')).name).toBe('data');
  stop();
  await expect(disks.get(resourceGroup, 'data')).rejects.toMatchObject({ statusCode: 400 });
  expect(() => azure.handle('disks.gte', () => ({}))).toThrow('no operation "disks.gte"');
});
