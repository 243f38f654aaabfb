// Google has no precondition on a size. Writers with no lock must still end as if they had taken turns.
import { describe, expect, it } from '@jest/globals';
import { waitFor } from '@nodegroups/core';
import * as fc from 'fast-check';
import { searchSettings, withSeededRandom } from '../../../test/model/search.js';
import { idsOf, justAfter, liveIds, setUp, writesOf, ZONES } from './set-up.js';

const WAIT = { timeoutMs: 600_000 };
const OUT_OF_BOUNDS = { code: 'out-of-bounds', effect: 'none' };

const warningsOf = (events) =>
  events.filter(({ type }) => type === 'warning').map((it) => it.message);

/** Each call is made by its own process, `afterMs` from now. The maximum is 10. */
async function race(description, settings, calls) {
  const scene = await setUp(description, { settings: { latencyMs: 50, ...settings } });
  const { clock, gce, original, run, start } = scene;
  const providers = [];
  while (providers.length < calls.length) providers.push(await start());
  const call = async ([method, number, afterMs = 0], at) => {
    await clock.sleep(afterMs);
    const group = providers[at].nodeGroup('workers');
    return group[method](number).catch((error) => error);
  };
  const outcomes = await withSeededRandom(() => run(Promise.all(calls.map(call))));
  const told = outcomes.flatMap((it) => it.instanceIds ?? it.accepted ?? []);
  expect(liveIds(gce).toSorted()).toEqual(original.concat(told).toSorted());
  return { ...scene, providers, outcomes };
}

describe.each([
  ['a zonal group', {}, {}],
  ['a regional group', { zones: ZONES }, {}],
  ['a group whose reads lag', {}, { readLagMs: 4000 }],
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

  it.each([[[4, 4]], [[3, 5]], [[5, 3]], [[2, 4, 4, 6]], [[6, 4, 2, 4]]])(
    'add nothing twice for calls of growTo with %j',
    async (sizes) => {
      const calls = sizes.map((size) => ['growTo', size]);
      const { gce, outcomes, providers, run } = await race(place, settings, calls);
      expect(gce.capacity('workers')).toBe(Math.max(...sizes));
      for (const [at, operation] of outcomes.entries()) {
        expect(operation.to - operation.from).toBe(operation.instanceIds?.length ?? 0);
        expect(await run(waitFor(providers[at], operation, WAIT))).toMatchObject({
          status: 'done',
        });
      }
    },
  );
});

it('ends at a size that the calls could have left in turn, however they fall', async () => {
  const call = fc.tuple(
    fc.constantFrom('increaseSize', 'growTo'),
    fc.integer({ min: 1, max: 7 }),
    fc.integer({ min: 0, max: 1500 }),
  );
  const story = fc.asyncProperty(
    fc.array(call, { minLength: 2, maxLength: 5 }),
    fc.constantFrom(0, 1000, 3000, 8000),
    fc.constantFrom('both', 'groups', 'machines'),
    async (calls, readLagMs, laggingReads) => {
      const { gce, outcomes } = await race({ targetSize: 3 }, { readLagMs, laggingReads }, calls);
      const granted = (method) =>
        calls.filter(([it], at) => it === method && !outcomes[at].code).map(([, size]) => size);
      const added = granted('increaseSize').reduce((a, b) => a + b, 0);
      const reached = Math.max(3, ...granted('growTo'));
      expect(gce.capacity('workers')).toBeLessThanOrEqual(Math.min(10, reached + added));
      expect(gce.capacity('workers')).toBeGreaterThanOrEqual(3 + added);
      // Beyond this, a `growTo` may count on launches that a third writer then withdraws.
      if (calls.length > 2) return;
      expect(gce.capacity('workers')).toBeGreaterThanOrEqual(reached);
      expect(outcomes.some(({ code }) => !code)).toBe(true);
    },
  );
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
    const { gce, group, run, events, theirs, after } = await overtaken(9);
    await expect(run(group.increaseSize(2))).rejects.toMatchObject(OUT_OF_BOUNDS);
    expect([liveIds(gce), group.targetSize]).toEqual([theirs, 9]);
    expect(warningsOf(events)).toEqual([expect.stringMatching(/withdrew 2 of the 2 launches/)]);
    await after();
    expect([idsOf(group.nodes()), gce.perInstanceConfigs('workers')]).toEqual([theirs, []]);
  });

  it('keeps what a growTo still needs', async () => {
    const { gce, group, provider, run, theirs } = await overtaken(4);
    const operation = await run(group.growTo(7));
    const ours = liveIds(gce).slice(theirs.length);
    expect(operation).toMatchObject({ from: 4, to: 7, instanceIds: ours });
    const { status, instances } = await run(waitFor(provider, operation, WAIT));
    expect([status, idsOf(instances), gce.capacity('workers')]).toEqual(['done', ours, 7]);
  });

  it('judges each of the calls that went out as one', async () => {
    const { gce, group, run } = await overtaken(7);
    const calls = [group.increaseSize(2), group.increaseSize(3), group.increaseSize(1)];
    const [first, second, third] = await run(Promise.all(calls.map((it) => it.catch((e) => e))));
    expect(second).toMatchObject(OUT_OF_BOUNDS);
    expect(liveIds(gce).slice(7)).toEqual([...first.instanceIds, ...third.instanceIds]);
  });

  it.each([7, 8])('still meets a growTo of %i that counted on a refused call', async (size) => {
    const { gce, group, run } = await overtaken(6);
    const calls = [group.increaseSize(5).catch((error) => error), group.growTo(size)];
    expect(await run(Promise.all(calls))).toMatchObject([OUT_OF_BOUNDS, { to: size }]);
    expect(gce.capacity('workers')).toBe(size);
  });

  it('withdraws them even if its caller has left', async () => {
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

  it('keeps a machine that has long been up, though Google still checks its health', async () => {
    const healing = { autoHealingPolicies: [{}] };
    const { gce, group, run, clock } = await overtaken(10, { operationMs: 40_000 }, {}, healing);
    gce.throttle({ operation: /wait/, times: Infinity });
    clock.deadline(45_000, () => gce.clearFaults());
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
      failure: { code: 'conflict', message: expect.stringMatching(/another writer grew/) },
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

  it('leaves no machine after an atomic increase', async () => {
    const { gce, group, run, theirs } = await overtaken(9);
    await expect(run(group.atomicIncreaseSize!(2, WAIT))).rejects.toMatchObject(OUT_OF_BOUNDS);
    expect(liveIds(gce)).toEqual(theirs);
  });
});

it('withdraws nothing for machines that came after a read had listed its own', async () => {
  const { gce, group, run, clock } = await setUp({}, { settings: { latencyMs: 50 } });
  justAfter(gce, 'createInstances', () => gce.resize('workers', 1));
  clock.deadline(2000, () => gce.resize('workers', 9));
  await run(group.growTo(3));
  await clock.advance(2000);
  expect(gce.removals.length).toBe(1);
});

it.each([
  ['hangs', (gce) => gce.hangNextReply({ kind: 'read', operation: /listManaged/ })],
  ['is denied', (gce) => gce.fail({ operation: /listManaged/, status: 403, times: Infinity })],
])('reports an increase as done though the read after it %s', async (_fault, arm) => {
  const { gce, group, run, clock } = await setUp();
  justAfter(gce, 'createInstances', () => arm(gce));
  const increase = group.increaseSize(2);
  await clock.advance(16_000);
  expect((await run(increase)).instanceIds).toEqual(liveIds(gce));
});

it('withdraws nothing from a replacement in a group that is above its maximum', async () => {
  const { gce, group, run, original } = await setUp({ targetSize: 12 });
  await run(group.deleteNodes(original.slice(0, 1), { replace: true }));
  expect([gce.capacity('workers'), idsOf(gce.removals)]).toEqual([12, original.slice(0, 1)]);
});
