import { describe, expect, it } from '@jest/globals';
import { findInstance, replaceNodes, waitFor } from '@nodegroups/core';
import { idsOf, justAfter, liveIds, setUp, statesOf, writesOf, ZONES } from './set-up.js';

const WAIT = { timeoutMs: 600_000 };
const nodeOf = (group, id) => group.nodes().find((node) => node.id === id);

describe('a delete', () => {
  it('takes the rest when another writer has just deleted one of its machines', async () => {
    const { gce, group, run, after, original } = await setUp({ targetSize: 3 });
    justAfter(gce, 'deleteInstances', () => gce.act(original[0]!, 'delete'));
    expect(await run(group.deleteNodes(original.slice(0, 2)))).toMatchObject({ from: 2, to: 1 });
    await after();
    expect([liveIds(gce), group.targetSize]).toEqual([original.slice(2), 1]);
  });

  it('replaces a machine once when two processes ask at the same moment', async () => {
    const { gce, group, run, start, original } = await setUp({ targetSize: 2 });
    const twin = (await start()).nodeGroup('workers');
    const replace = (it) => it.deleteNodes(original.slice(0, 1), { replace: true });
    await run(Promise.all([replace(group), replace(twin)]));
    expect([gce.capacity('workers'), idsOf(gce.removals)]).toEqual([2, original.slice(0, 1)]);
  });

  it('passes over a machine that left before the process began, and refuses one that lives on', async () => {
    const { gce, run, start, clock, original } = await setUp({ targetSize: 3 });
    const [deleted, abandoned, kept] = original as [string, string, string];
    gce.act(deleted, 'delete');
    gce.act(abandoned, 'abandon');
    await clock.advance(60_000);
    const group = (await start()).nodeGroup('workers');

    expect(await run(group.deleteNodes([deleted]))).toMatchObject({ from: 1, to: 1 });
    const strangers = [
      abandoned,
      deleted.replace('workers', 'other'),
      deleted.replace('-a/', '-b/'),
    ];
    for (const id of strangers)
      await expect(run(group.deleteNodes([id]))).rejects.toMatchObject({ code: 'not-a-member' });
    expect(liveIds(gce)).toEqual([kept]);
  });

  it("does not pass over another process's new machine that reads do not show yet", async () => {
    const { gce, group, run, start } = await setUp({}, { settings: { readLagMs: 8000 } });
    const twin = (await start()).nodeGroup('workers');
    gce.holdLaunches('workers');
    const { instanceIds } = await run(group.increaseSize(1));
    await run(twin.deleteNodes(instanceIds!));
    expect(idsOf(gce.removals)).toEqual(instanceIds);
  });

  it('never calls a machine gone that is being abandoned', async () => {
    const { gce, group, provider, run, after, original } = await setUp({ targetSize: 1 });
    gce.act(original[0]!, 'abandon');
    await after(1000);
    expect(group.targetSize).toBe(0);
    await expect(run(group.deleteNodes(original))).rejects.toMatchObject({ code: 'not-a-member' });
    await after();
    expect(provider.instancePresence(original[0]!)).toBe('unknown');
  });
});

it('reads a paged list again if a delete has shifted its pages', async () => {
  const properties = { listManagedInstancesResults: 'PAGINATED' };
  const { gce, group, after } = await setUp(
    { targetSize: 5, properties },
    { settings: { pageSize: 2 } },
  );
  justAfter(gce, 'listManagedInstances', () => {
    gce.act(liveIds(gce).toSorted()[0]!, 'delete');
    gce.finishOperations();
  });
  await after();
  expect([group.targetSize, idsOf(group.nodes()).toSorted()]).toEqual([4, liveIds(gce).toSorted()]);
});

it('misses no machine while one delete after another shifts the pages', async () => {
  const properties = { listManagedInstancesResults: 'PAGINATED' };
  const { gce, group, provider, clock, run, original } = await setUp(
    { targetSize: 40, properties },
    { settings: { pageSize: 5, latencyMs: 100 } },
  );
  for (const id of original.toSorted().slice(0, 25)) {
    gce.act(id, 'delete');
    await clock.advance(300);
  }
  await clock.advance(7400);
  while (gce.machines('workers').length > 15) {
    await run(provider.refresh({ force: true }));
    expect(idsOf(group.nodes())).toEqual(expect.arrayContaining(liveIds(gce)));
  }
});

describe('a preempted machine', () => {
  it('is not called stopped while its group is about to recreate it', async () => {
    const settings = { schedulingMs: 60_000 };
    const { gce, group, run, after, original } = await setUp({ targetSize: 1 }, { settings });
    gce.evict(original[0]!);
    await after(20_000);
    await expect(run(group.stopNodes!(original))).rejects.toMatchObject({
      code: 'conflict',
      message: expect.stringContaining(`"${original[0]}" is not running`),
    });
  });

  it('gets a notice, keeps its id and the target, and comes back with a new VM', async () => {
    const { gce, group, after, original } = await setUp({ targetSize: 1, spot: true });
    const { nativeId } = group.nodes()[0]!;
    gce.evict(original[0]!);
    await after(1000);
    const notice = { kind: 'interruption' };
    expect(group.nodes()).toMatchObject([{ state: 'running', healthy: false, spot: true, notice }]);
    await after();
    const [node] = group.nodes();
    expect([node!.id, node!.notice, node!.healthy]).toEqual([original[0], undefined, undefined]);
    expect(node!.nativeId).not.toBe(nativeId);
  });

  it('keeps its type, its notice and its price after the group has a new template', async () => {
    const prices = { 'e2-standard-2': { onDemand: 0.07, spot: 0.02 } };
    const { gce, provider, group, run, after, original } = await setUp(
      { targetSize: 1, spot: true },
      { options: { prices } },
    );
    gce.setTemplate('workers', { machineType: 'n2-standard-8' });
    gce.evict(original[0]!);
    await after(1000);
    expect(group.nodes()).toMatchObject([
      {
        outdated: true,
        spot: true,
        machineType: 'e2-standard-2',
        notice: { kind: 'interruption' },
      },
    ]);
    const labels = { 'node.kubernetes.io/instance-type': 'e2-standard-2' };
    const node = { metadata: { labels }, spec: { providerID: original[0] } };
    expect(await run(provider.pricing!.nodePrice(node, new Date(0), new Date(3_600_000)))).toBe(
      0.02,
    );
  });

  it('is unhealthy, and to no process a failed launch, while it cannot be recreated', async () => {
    const { gce, group, provider, run, clock, start, original } = await setUp({ targetSize: 1 });
    gce.runOutOfCapacity('workers');
    gce.evict(original[0]!);
    for (let pass = 0; pass < 2; pass++) {
      await clock.advance(61_000);
      await run(provider.refresh());
    }
    for (const it of [group, (await start()).nodeGroup('workers')]) {
      expect(it.nodes()).toMatchObject([{ state: 'running', healthy: false }]);
      expect(it.nodes()[0]!.failure).toBeUndefined();
      expect(it.health.warnings.join()).toContain('ZONE_RESOURCE_POOL_EXHAUSTED');
    }
  });

  it('stays off in a group that repairs nothing, until it is started', async () => {
    const properties = { instanceLifecyclePolicy: { defaultActionOnFailure: 'DO_NOTHING' } };
    const { gce, group, run, after, original } = await setUp({ targetSize: 1, properties });
    gce.evict(original[0]!);
    await after();
    expect(group.nodes()).toMatchObject([{ power: 'off', healthy: false }]);
    await run(group.stopNodes!(original));
    expect(writesOf(gce)).toEqual([]);
    await run(group.startNodes!(original));
    await after();
    expect(statesOf(gce)).toEqual(['running']);
  });
});

it('lists a machine whose template has been deleted, with no warning', async () => {
  const prepare = (gce) => {
    gce.setTemplate('workers', {});
    gce.fail({ name: gce.machines('workers')[0].template, status: 404, times: Infinity });
  };
  const { group } = await setUp({ targetSize: 1 }, { prepare });
  const [{ state, outdated, machineType } = {}] = group.nodes();
  expect([state, outdated, machineType]).toEqual(['running', true, undefined]);
  expect(group.health.warnings).toEqual([]);
});

it("shows what the group's health check says", async () => {
  const { gce, group, after, original } = await setUp({ targetSize: 3 });
  ['HEALTHY', 'TIMEOUT', 'UNKNOWN'].forEach((health, at) => gce.setHealth(original[at]!, health));
  await after();
  expect(original.map((id) => nodeOf(group, id).healthy)).toEqual([true, false, undefined]);
});

describe('a stopped machine', () => {
  it('counts toward the target, as a suspended one does, and both start again', async () => {
    const { gce, group, provider, run, original } = await setUp({ targetSize: 3 });
    gce.act(original[1]!, 'suspend');
    await run(waitFor(provider, await run(group.stopNodes!(original.slice(0, 2))), WAIT));
    expect([statesOf(gce), group.targetSize]).toEqual([['stopped', 'stopped', 'running'], 3]);

    const result = await run(waitFor(provider, await run(group.startNodes!(original)), WAIT));
    expect([result.status, statesOf(gce)]).toEqual(['done', Array(3).fill('running')]);
    expect(writesOf(gce)).toEqual(['stopInstances', 'startInstances', 'resumeInstances']);
  });

  it('and a suspended one both start when the replies to the first request are lost', async () => {
    const { gce, group, run, after, original } = await setUp({ targetSize: 2 });
    gce.act(original[0]!, 'stop');
    gce.act(original[1]!, 'suspend');
    await after();
    gce.fail({ operation: /startInstances/, status: 503, applied: true, times: 5 });
    await run(group.startNodes!(original));
    await after();
    expect(statesOf(gce)).toEqual(['running', 'running']);
  });

  it('cannot be started while it is stopping, and the error says so', async () => {
    const settings = { operationMs: 60_000 };
    const { gce, group, run, original } = await setUp({ targetSize: 1 }, { settings });
    await run(group.stopNodes!(original));
    await expect(run(group.startNodes!(original))).rejects.toMatchObject({
      code: 'conflict',
      message: expect.stringContaining(`"${original[0]}" is still stopping`),
    });
    expect(writesOf(gce)).toEqual(['stopInstances']);
  });

  it('stops although another writer has just deleted the one named with it', async () => {
    const settings = { readLagMs: 8000 };
    const { gce, group, run, after, original } = await setUp({ targetSize: 2 }, { settings });
    justAfter(gce, 'stopInstances', () => gce.act(original[0]!, 'delete'));
    await run(group.stopNodes!(original));
    await after();
    expect([statesOf(gce), group.targetSize]).toEqual([['stopped'], 1]);
  });

  it("that cannot start gives Google's reason, and is no failed launch", async () => {
    const { gce, group, provider, run, after, events, original } = await setUp({ targetSize: 1 });
    await run(group.stopNodes!(original));
    await after();
    gce.runOutOfCapacity('workers');
    const result = await run(waitFor(provider, await run(group.startNodes!(original)), WAIT));
    expect(result).toMatchObject({ status: 'failed', failure: { code: 'out-of-capacity' } });
    expect(group.nodes()).toMatchObject([{ state: 'running', power: 'off' }]);
    expect(events.map(({ type }) => type).filter((type) => type.endsWith('-failed'))).toEqual([
      'start-failed',
    ]);
  });

  it("in Google's own standby pool does not count, and is left to Google", async () => {
    const properties = { standbyPolicy: { mode: 'SCALE_OUT_POOL' } };
    const { gce, group, run, after, original } = await setUp({ targetSize: 2, properties });
    gce.act(original[0]!, 'stop');
    await after();
    expect([group.targetSize, nodeOf(group, original[0]).countsTowardTarget]).toEqual([1, false]);
    await expect(run(group.startNodes!(original))).rejects.toMatchObject({ code: 'unsupported' });
  });
});

it('describes machines with one list a zone, and finds one by its address', async () => {
  const { gce, group, provider, run, clock } = await setUp({
    zones: ZONES,
    targetSize: 6,
    labels: { team: 'blue' },
  });
  const all = await run(group.describeNodes!());
  const { id, name, zone, template } = gce.machines('workers')[1]!;
  const details = all.find((it) => it.id === id)!;
  expect(details).toMatchObject({
    hostname: name,
    zone,
    nativeId: expect.stringMatching(/^\d{19}$/),
    createdAt: clock.now(),
    machineType: 'e2-standard-2',
    imageId: `projects/simulated/global/images/image-of-${template}`,
    tags: { team: 'blue' },
    outdated: false,
  });
  const found = await run(findInstance(provider, { address: details.privateAddresses[0]! }));
  expect(found?.instance.id).toBe(id);
  expect(gce.calls.map(({ operation }) => operation)).toEqual(['instances.list', 'instances.list']);
});

describe('a roll', () => {
  it('replaces the outdated machines, and leaves the description as others have made it', async () => {
    const properties = { description: 'Our workers' };
    const { gce, group, provider, run, after } = await setUp({ targetSize: 2, properties });
    gce.setTemplate('workers', { machineType: 'e2-standard-4' });
    await run(group.increaseSize(1));
    await after();
    const outdated = idsOf(group.nodes().filter((node) => node.outdated));
    justAfter(gce, 'patch', () => gce.configure('workers', { description: 'Edited' }));
    const seen = new Set();
    const retire = async () => void seen.add(gce.properties('workers').description);

    const result = await run(replaceNodes(provider, 'workers', outdated, { ...WAIT, retire }));
    await after();
    expect([result.failure, result.replaced.length]).toEqual([undefined, 2]);
    expect(group.nodes().map((it) => [it.outdated, it.machineType])).toEqual(
      Array.from({ length: 3 }, () => [false, 'e2-standard-4']),
    );
    expect([...seen][0]).toMatch(/^Edited \[nodegroups-roll=v1-[\w-]+\]$/);
    expect(gce.properties('workers').description).toBe('Edited');
  });

  it.each(['', 'Ends in a space ', 'Two\nlines, $& and [brackets]'])(
    'leaves the description %j as it was',
    async (description) => {
      const properties = { description };
      const { gce, provider, run, original } = await setUp({ targetSize: 1, properties });
      const { replaced } = await run(replaceNodes(provider, 'workers', original, WAIT));
      expect([replaced, gce.properties('workers').description ?? '']).toEqual([
        original,
        description,
      ]);
    },
  );

  it('takes out a mark that an edit has doubled', async () => {
    const properties = { description: 'Ours [nodegroups-roll=a] too [nodegroups-roll=b]' };
    const { gce, provider, run, original } = await setUp({ targetSize: 1, properties });
    const { replaced } = await run(replaceNodes(provider, 'workers', original, WAIT));
    expect([replaced, gce.properties('workers').description]).toEqual([original, 'Ours too']);
  });

  it('leaves a group alone in which one machine has state of its own', async () => {
    const { gce, provider, run, original } = await setUp({ targetSize: 2 });
    gce.preserveDisk(original[1]!);
    const { failure } = await run(replaceNodes(provider, 'workers', original, WAIT));
    expect([failure?.message, writesOf(gce)]).toEqual([expect.stringMatching(/stateful/), []]);
  });

  it.each([
    [/by substitution/, { updatePolicy: { type: 'PROACTIVE', replacementMethod: 'SUBSTITUTE' } }],
    [/Google is updating/, { updatePolicy: { type: 'PROACTIVE', replacementMethod: 'RECREATE' } }],
    [/stateful/, { statefulPolicy: { preservedState: { disks: { data: {} } } } }],
    [/canary/, { versions: [{ instanceTemplate: 'a' }, { instanceTemplate: 'b' }] }],
  ])('leaves a group alone: %s', async (reason, properties) => {
    const { gce, provider, run, original } = await setUp({ targetSize: 1 });
    gce.setTemplate('workers', {});
    gce.configure('workers', properties);
    const { failure } = await run(replaceNodes(provider, 'workers', original, WAIT));
    expect([failure?.message, writesOf(gce)]).toEqual([expect.stringMatching(reason), []]);
  });
});
