// Google has no precondition on a size. Writers with no lock must still end within the maximum.
import { describe, expect, it } from '@jest/globals';
import { growWithFallback, replaceNodes, waitFor } from '@nodegroups/core';
import * as fc from 'fast-check';
import { searchSettings, withSeededRandom } from '../../../test/model/search.js';
import { idsOf, justAfter, liveIds, setUp, writesOf, ZONES } from './set-up.js';

const WAIT = { timeoutMs: 600_000 };
const OUT_OF_BOUNDS = { code: 'out-of-bounds', effect: 'none' };

const warningsOf = (events) =>
  events.filter(({ type }) => type === 'warning').map((it) => it.message);

/** Each call is made by its own process, `afterMs` from now. The maximum is 10. */
async function race(description, settings, calls) {
  const scene = await setUp(description, {
    settings: { latencyMs: 50, ...settings },
    options: { readLagMs: 10_000 },
  });
  const { clock, gce, original, run, start } = scene;
  const providers = [];
  while (providers.length < calls.length) providers.push(await start());
  const call = async ([method, number, afterMs = 0], at) => {
    await clock.sleep(afterMs);
    const group = providers[at].nodeGroup('workers');
    const argument = method === 'deleteNodes' ? original.slice(0, number) : number;
    return group[method](argument).catch((error) => error);
  };
  const ran = new Set<string>();
  (function look() {
    for (const { id, state } of gce.machines('workers')) if (state === 'running') ran.add(id);
    clock.deadline(250, look);
  })();
  const outcomes = await withSeededRandom(() => run(Promise.all(calls.map(call))));
  const told = outcomes.flatMap((it) => it.instanceIds ?? it.accepted ?? []);
  const isNew = (id) => !original.includes(id);
  expect(new Set(liveIds(gce).filter(isNew))).toEqual(new Set(told));
  expect(idsOf(gce.removals).filter((id) => isNew(id) && ran.has(id))).toEqual([]);
  return { ...scene, providers, outcomes };
}

describe.each([
  ['a zonal group', {}, {}],
  ['a regional group', { zones: ZONES }, {}],
  ['a group whose reads lag', {}, { readLagMs: 2000 }],
  ['a group whose operations are slow', {}, { schedulingMs: 3000 }],
])('writers that grow %s at the same moment', (_kind, place, settings) => {
  it('all get their machines, if there is room', async () => {
    const { gce, events } = await race({ ...place, targetSize: 2 }, settings, [
      ['increaseSize', 4],
      ['increaseSize', 4],
    ]);
    expect([gce.capacity('workers'), gce.removals, warningsOf(events)]).toEqual([10, [], []]);
  });

  it('fill it, and the rest are refused', async () => {
    const calls = Array(6).fill(['increaseSize', 3]);
    const { gce, outcomes } = await race({ ...place, targetSize: 1 }, settings, calls);
    expect(gce.capacity('workers')).toBe(10);
    expect(outcomes.filter(({ code }) => code)).toMatchObject(Array(3).fill(OUT_OF_BOUNDS));
  });

  it.each([[[6, 6]], [[3, 9]], [[10, 10, 10]]])(
    'end at the maximum for growTo %j',
    async (sizes) => {
      const calls = sizes.map((size) => ['growTo', size]);
      const { gce, outcomes, providers, run } = await race(place, settings, calls);
      expect(gce.capacity('workers')).toBe(10);
      for (const [at, operation] of outcomes.entries()) {
        expect(operation.to - operation.from).toBe(operation.instanceIds?.length ?? 0);
        expect(await run(waitFor(providers[at], operation, WAIT))).toMatchObject({
          status: 'done',
        });
      }
    },
  );
});

it('is not held up by a delete that only the target shows', async () => {
  const { gce } = await race({ targetSize: 3 }, { readLagMs: 5000, laggingReads: 'machines' }, [
    ['increaseSize', 6],
    ['increaseSize', 6],
    ['deleteNodes', 1, 5000],
  ]);
  expect(gce.capacity('workers')).toBeLessThan(11);
});

it('ends within the maximum, and loses no machine that ran, however the calls fall', async () => {
  const call = fc.tuple(
    fc.constantFrom('increaseSize', 'growTo', 'deleteNodes'),
    fc.integer({ min: 1, max: 7 }),
    fc.oneof(fc.nat(1000), fc.nat(9000)),
  );
  const settings = fc.record({
    readLagMs: fc.constantFrom(0, 1000, 3000, 5000, 10_000),
    laggingReads: fc.constantFrom('both', 'groups', 'machines'),
    schedulingMs: fc.constantFrom(500, 3000),
  });
  const calls = fc.array(call, { minLength: 2, maxLength: 6 });
  const story = fc.asyncProperty(settings, calls, async (it, all) => {
    const { gce } = await race({ targetSize: 3 }, it, all);
    // After ten seconds the machines may have booted, and stay.
    if (it.readLagMs + it.schedulingMs < 9000) expect(gce.capacity('workers')).toBeLessThan(11);
  });
  await fc.assert(story, searchSettings(40));
});

describe('an increase that another tool overtakes', () => {
  /** The tool takes the group from 2 to `size` while Google is carrying out our request. */
  async function overtaken(size, settings = {}, options = {}, properties = {}) {
    const scene = await setUp({ targetSize: 2, properties }, { settings, options });
    const theirs: string[] = [];
    justAfter(scene.gce, 'createInstances', () => {
      scene.gce.resize('workers', size);
      theirs.push(...liveIds(scene.gce));
    });
    return { ...scene, theirs };
  }

  it('withdraws its own launches, says so, and is refused', async () => {
    const { gce, group, run, events, theirs, after } = await overtaken(10);
    await expect(run(group.increaseSize(2))).rejects.toMatchObject(OUT_OF_BOUNDS);
    expect([liveIds(gce), group.targetSize]).toEqual([theirs, 10]);
    expect(warningsOf(events)).toEqual([expect.stringMatching(/withdrew 2 of the 2 launches/)]);
    await after();
    expect([idsOf(group.nodes()), gce.perInstanceConfigs('workers')]).toEqual([theirs, []]);
  });

  it.each([
    ['increaseSize', 5, { status: 'failed', shortfall: 3, failure: { code: 'out-of-bounds' } }],
    ['growTo', 7, { status: 'done' }],
  ])('keeps what there is room for, of %s(%i)', async (method, number, result) => {
    const { gce, group, provider, run } = await overtaken(8);
    const operation = await run(group[method](number));
    const ours = liveIds(gce).slice(8);
    expect([operation.to - operation.from, operation.instanceIds]).toEqual([2, ours]);
    const instances = ours.map((id) => ({ id }));
    expect(await run(waitFor(provider, operation, WAIT))).toMatchObject({ ...result, instances });
  });

  it('takes from the last of the calls that went out as one', async () => {
    const { gce, group, run } = await overtaken(7);
    const calls = [group.increaseSize(2), group.increaseSize(3), group.increaseSize(1)];
    const [first, second, third] = await run(Promise.all(calls.map((it) => it.catch((e) => e))));
    expect([first.instanceIds.length, third]).toMatchObject([2, OUT_OF_BOUNDS]);
    expect(liveIds(gce).slice(7)).toEqual([...first.instanceIds, ...second.instanceIds]);
  });

  it('withdraws them though the target shows late', async () => {
    const { gce, group, run, theirs } = await overtaken(
      10,
      { readLagMs: 8000, laggingReads: 'groups', latencyMs: 50 },
      { readLagMs: 10_000 },
    );
    await expect(run(group.increaseSize(2))).rejects.toMatchObject(OUT_OF_BOUNDS);
    expect(liveIds(gce)).toEqual(theirs);
  });

  it('withdraws them though the first reads fail', async () => {
    const { gce, group, run, clock, theirs } = await overtaken(10);
    clock.deadline(200, () => gce.fail({ operation: /listManaged/, status: 503, times: 4 }));
    await expect(run(group.increaseSize(2))).rejects.toMatchObject(OUT_OF_BOUNDS);
    expect(liveIds(gce)).toEqual(theirs);
  });

  it('keeps the machines of a caller who left before any read listed them, and gives their ids', async () => {
    const { gce, group, clock, run } = await overtaken(10, { readLagMs: 6000 });
    const controller = new AbortController();
    clock.deadline(4500, () => controller.abort());
    const calls = [group.increaseSize(1), group.increaseSize(2, { signal: controller.signal })];
    const [patient, hasty] = await run(Promise.all(calls.map((it) => it.catch((e) => e))));
    expect([patient, hasty.instanceIds]).toMatchObject([OUT_OF_BOUNDS, liveIds(gce).slice(10)]);
  });

  it('withdraws them for a caller who has left without their ids', async () => {
    const { gce, group, clock, run, theirs } = await overtaken(10);
    const controller = new AbortController();
    clock.deadline(200, () => controller.abort());
    const increase = group.increaseSize(1, { signal: controller.signal });
    await expect(run(increase)).rejects.toMatchObject({ code: 'aborted', effect: 'unknown' });
    await clock.advance(10_000);
    expect(liveIds(gce)).toEqual(theirs);
  });

  it('writes no more once its lock is lost', async () => {
    const lost = new AbortController();
    const lock = (_id, work) => work(lost.signal);
    const { gce, group, clock, run } = await overtaken(10, {}, { lock });
    clock.deadline(200, () => lost.abort());
    const { instanceIds } = await run(group.increaseSize(1));
    expect([instanceIds, writesOf(gce)]).toEqual([liveIds(gce).slice(10), ['createInstances']]);
  });

  it('keeps a machine that runs already, and warns', async () => {
    const { gce, group, run, events } = await overtaken(10, { operationMs: 0 });
    const { instanceIds } = await run(group.increaseSize(1));
    expect([instanceIds, gce.removals]).toEqual([liveIds(gce).slice(10), []]);
    expect(warningsOf(events)).toEqual([expect.stringMatching(/0 of the 1 .* run already/)]);
  });

  it('keeps a machine that is up, though Google still checks its health', async () => {
    const healing = { autoHealingPolicies: [{}] };
    const { gce, group, run, clock } = await overtaken(10, {}, {}, healing);
    gce.throttle({ operation: /wait/, times: Infinity });
    clock.deadline(20_000, () => gce.clearFaults());
    const { instanceIds } = await run(group.increaseSize(1));
    expect(gce.machines('workers').at(-1)).toMatchObject({ currentAction: 'VERIFYING' });
    expect([instanceIds, gce.removals]).toEqual([liveIds(gce).slice(10), []]);
  });

  it('tells its caller of those that run, and of the shortfall', async () => {
    const { gce, group, provider, run } = await overtaken(10, { operationMs: 0 });
    gce.runOutOfCapacity('workers', { available: 8 + 1 });
    const operation = await run(group.increaseSize(3));
    expect(operation.instanceIds).toEqual(liveIds(gce).slice(10));
    expect(await run(waitFor(provider, operation, WAIT))).toMatchObject({
      shortfall: 2,
      failure: { message: expect.stringMatching(/another writer grew/) },
    });
  });

  it('tells its caller of machines that Google refuses to withdraw', async () => {
    const { gce, group, run, events } = await overtaken(10);
    gce.fail({ operation: /deleteInstances/, status: 403, times: Infinity });
    const { instanceIds } = await run(group.increaseSize(1));
    expect(instanceIds).toEqual(liveIds(gce).slice(10));
    expect(warningsOf(events)).toEqual([expect.stringMatching(/0 of the 1 .*deleteInstances/)]);
  });

  it('promises no machine whose withdrawal may yet take effect', async () => {
    const { gce, group, run } = await overtaken(10);
    gce.fail({ operation: /deleteInstances/, status: 503, times: Infinity });
    await expect(run(group.increaseSize(1))).rejects.toMatchObject({ effect: 'unknown' });
  });

  it('stops a roll whose surge it cuts short, which leaves no machine and no mark', async () => {
    const { gce, group, provider, run, original, theirs, after } = await overtaken(9);
    const result = await run(replaceNodes(provider, 'workers', original, { ...WAIT, surge: 2 }));
    expect(result.failure?.message).toMatch(/launches above its maximum$/);
    await after();
    expect([liveIds(gce), group.health.rolling]).toEqual([theirs, undefined]);
  });

  it('leaves no machine after an atomic increase', async () => {
    const { gce, group, run, theirs } = await overtaken(9);
    await expect(run(group.atomicIncreaseSize!(2, WAIT))).rejects.toMatchObject(OUT_OF_BOUNDS);
    expect(liveIds(gce)).toEqual(theirs);
  });

  it('leaves the rest of a fallback to the next group', async () => {
    const { gce, provider, run } = await overtaken(9);
    gce.addManagedInstanceGroup({ name: 'spare' });
    await run(provider.registerNodeGroup('0:5:spare'));
    const options = { timeoutPerGroupMs: 600_000 };
    const { instances } = await run(growWithFallback(provider, ['workers', 'spare'], 3, options));
    expect(idsOf(instances)).toEqual([...liveIds(gce).slice(9), ...liveIds(gce, 'spare')]);
    expect([instances.length, gce.capacity('workers')]).toEqual([3, 10]);
  });
});

it('withdraws nothing from a growTo that another writer has built on', async () => {
  const { gce, group, run } = await setUp({ targetSize: 2 });
  justAfter(gce, 'wait', () => gce.resize('workers', 9));
  await run(group.growTo(5));
  expect([gce.capacity('workers'), gce.removals]).toEqual([9, []]);
});

it.each([
  ['hangs', (gce) => gce.hangNextReply({ kind: 'read', operation: /listManaged/ })],
  ['is denied', (gce) => gce.fail({ operation: /listManaged/, status: 403, times: Infinity })],
])('reports an increase as done though the read after it %s', async (_fault, arm) => {
  const { gce, group, run, clock } = await setUp();
  justAfter(gce, 'createInstances', () => arm(gce));
  const increase = group.increaseSize(2);
  await clock.advance(10_000);
  expect((await run(increase)).instanceIds).toEqual(liveIds(gce));
});

it('withdraws nothing from a replacement in a group that is above its maximum', async () => {
  const { gce, group, run, original } = await setUp({ targetSize: 12 });
  await run(group.deleteNodes(original.slice(0, 1), { replace: true }));
  expect([gce.capacity('workers'), idsOf(gce.removals)]).toEqual([12, original.slice(0, 1)]);
});
