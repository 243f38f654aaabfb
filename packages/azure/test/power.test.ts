import { describe, expect, it } from '@jest/globals';
import { waitFor } from '@nodegroups/core';
import { KINDS, liveMachines } from './kinds.js';
import { idsOf, oneGroup, oneScaleSet, simulate } from './set-up.js';

const powerOf = (group) => group.nodes().map(({ power }) => power);

describe.each(KINDS.slice(0, 2))('stopping and starting in $kind', (kind) => {
  async function oneStopped(settings = {}) {
    const world = await oneGroup(kind, { settings: { readLagMs: 5000, ...settings } });
    const { clock, provider, group, ids } = world;
    const outcome = (write) =>
      clock.run(write.then((it) => waitFor(provider, it, { timeoutMs: 120_000 })));
    expect(await outcome(group.stopNodes([ids[0]]))).toMatchObject({ status: 'done' });
    return { ...world, outcome };
  }

  it('reaches only the VMs named, and a new process sees it', async () => {
    const { azure, id, group, ids, outcome, restart } = await oneStopped();
    expect(azure.machines(id).map((it) => it.powerState)).toEqual(['deallocated', 'running']);
    expect(powerOf((await restart()).nodeGroup(id))).toEqual(['off', 'on']);

    azure.loseNextReply();
    expect(await outcome(group.startNodes([ids[0]]))).toMatchObject({ status: 'done' });
    expect(azure.machines(id).map((it) => it.powerState)).toEqual(['running', 'running']);
  });

  it('sends nothing for no VM, or for one that has gone', async () => {
    const { azure, clock, group, ids, writes } = await oneGroup(kind);
    azure.evict(ids[0]);
    await clock.run(Promise.all([group.stopNodes([]), group.stopNodes([ids[0]])]));
    expect(writes()).toEqual([]);
  });

  it('leaves a stopped VM counted by every sizing rule', async () => {
    const { azure, clock, id, group, ids, outcome } = await oneStopped();
    await expect(clock.run(group.decreaseTargetSize(-1))).rejects.toMatchObject({
      code: 'out-of-bounds',
    });
    const { instances } = await outcome(group.increaseSize(1));
    expect(liveMachines(azure, id)).toEqual([...ids, instances[0].id]);
    await outcome(group.deleteNodes([ids[0]]));
    expect([azure.capacity(id), idsOf(azure.removals)]).toEqual([2, [ids[0]]]);
  });

  it("never shows a young VM's failed start as a failed launch, even to a new process", async () => {
    const { azure, clock, id, group, ids, outcome, restart, events } = await oneStopped();
    azure.runOutOfCapacity(id);
    expect(await outcome(group.startNodes([ids[0]]))).toMatchObject({
      status: 'failed',
      failure: { code: 'out-of-capacity' },
    });
    await clock.advance(10_000);
    const [seen] = (await restart()).nodeGroup(id).nodes();
    expect(seen).toMatchObject({ state: 'running', power: 'off', healthy: false });
    expect(events.map(({ type }) => type).filter((it) => it.endsWith('-failed'))).toEqual([
      'start-failed',
    ]);

    azure.restoreCapacity(id);
    expect(await outcome(group.startNodes([ids[0]]))).toMatchObject({ status: 'done' });
    expect(group.nodes()[0].healthy).toBeUndefined();
  });

  it('still reports a failed launch that Azure shows as deallocated', async () => {
    const { azure, id, group, outcome } = await oneStopped({ failedLaunchesAreDeallocated: true });
    azure.runOutOfCapacity(id);
    expect(await outcome(group.increaseSize(1))).toMatchObject({ status: 'failed' });
  });

  it('names the right that is missing', async () => {
    const { azure, group, ids } = await oneGroup(kind);
    azure.fail({ kind: 'write', status: 403 });
    await expect(group.stopNodes(ids)).rejects.toThrow('virtualMachineScaleSets/deallocate/action');
  });
});

it('refuses to stop a VM with an ephemeral OS disk', async () => {
  const { group, writes } = await oneScaleSet({ capacity: 1, osDisk: { ephemeral: true } });
  await expect(group.stopNodes(idsOf(group.nodes()))).rejects.toMatchObject({
    code: 'unsupported',
    effect: 'none',
  });
  expect(writes()).toEqual([]);
});

it('keeps the power of Flexible sets that share a list of VMs', async () => {
  const { azure, clock, start, settle } = simulate();
  const names = Array.from({ length: 12 }, (_, at) => `set${at}`);
  for (const name of names) azure.addScaleSet({ name, flexible: true, capacity: 2 });
  const provider = await start({ nodes: names.map((name) => `0:5:${name}`) });
  for (const group of provider.nodeGroups()) {
    azure.runOutOfCapacity(group.id, { silent: true });
    await clock.run(group.increaseSize(1));
  }
  await settle(provider);
  const group = provider.nodeGroup('set0');
  azure.fail({ operation: 'operations.get', status: 403, times: Infinity });
  await clock.run(group.stopNodes([group.nodes()[0].id]));
  for (let pass = 0; pass < 3; pass++) {
    await settle(provider);
    expect(powerOf(group)).toEqual(['off', 'on', undefined]);
  }
});
