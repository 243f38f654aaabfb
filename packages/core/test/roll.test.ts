import assert from 'node:assert/strict';
import { describe, expect, it } from '@jest/globals';
import { CloudError, replaceNodes } from '@nodegroups/core';
import { NO_STOCK } from './memory/group.js';
import { idsOf, type Scene, setUp } from './memory/set-up.js';

const HOUR_MS = 3_600_000;
/** One above a size of 3, from the moment at which a manual clock starts. */
const STORED_MARK = 'v1-0mjuohs00-0a1b2c-3-1-0-3-t85s00-t85sp0';

async function setUpRoll({ cloud: kind, ...scene }: Scene = {}) {
  const world = await setUp({ running: 3, cloud: { hasExtras: true, ...kind }, ...scene });
  const { provider, ids, real, run } = world;
  const begin = (options = {}, on = provider, nodes = ids) =>
    replaceNodes(on, 'a', nodes, { timeoutMs: HOUR_MS, ...options });
  return {
    ...world,
    begin,
    roll: (...args: Parameters<typeof begin>) => run(begin(...args)),
    running: () => real.live.filter(({ state }) => state === 'running').length,
  };
}

describe.each([
  ['resizes', {}],
  ['can keep its target', { canKeepTarget: true, readLagMs: 5000, latencyMs: 50 }],
  ['launches', { shape: 'launch' as const, readLagMs: 5000, latencyMs: 50 }],
])('a roll, on a cloud that %s,', (_kind, cloud) => {
  it('retires each old machine only once a new one is ready, and leaves no mark', async () => {
    const { roll, real, ids, clock } = await setUpRoll({ cloud });
    const log: string[] = [];
    const result = await roll({
      ready: () => clock.sleep(60_000).then(() => void log.push('ready')),
      retire: async ({ id }) => void log.push(id),
      onProgress: ({ replaced, left }) => log.push(`${replaced}/${left}`),
    });
    expect(result).toEqual({ replaced: ids, left: [] });
    expect(log).toEqual(['0/3', ...ids.flatMap((id, at) => ['ready', id, `${at + 1}/${2 - at}`])]);
    expect([real.machines.length, real.size]).toEqual([3, 3]);
    expect([real, ...real.machines].filter(({ rollMark }) => rollMark)).toEqual([]);
  });

  it('stops at a failed launch with the old machines intact', async () => {
    const { roll, real, ids, settle } = await setUpRoll({ cloud, prepare: (a) => (a.stock = 1) });
    const result = await roll({ surge: 2 });
    expect(result).toMatchObject({ replaced: [], left: ids, failure: { cloudCode: 'NoStock' } });
    await settle();
    expect([real.ids, real.size]).toEqual([ids, 3]);
  });

  it('rolls a group whose minimum is its maximum, as far as maxUnavailable allows', async () => {
    const { roll, real, ids, running } = await setUpRoll({ cloud, nodes: ['3:3:a'] });
    expect((await roll()).failure?.message).toMatch(/at its maximum of 3.*maxUnavailable/);
    const seen: number[] = [];
    const retire = async () => void seen.push(running());
    expect(await roll({ maxUnavailable: 1, retire })).toEqual({ replaced: ids, left: [] });
    expect([seen, real.size]).toEqual([[3, 3, 3], 3]);
  });

  it('keeps a machine that will not retire, and takes its replacement back', async () => {
    const { roll, real, ids } = await setUpRoll({ cloud });
    const retire = async ({ id }) => {
      if (id === ids[2]) throw new Error('it has a job');
    };
    const { left, failure } = await roll({ retire });
    expect(left).toEqual([ids[2]]);
    expect(failure?.message).toBe(`${ids[2]} was not retired: it has a job`);
    expect(real.ids).toHaveLength(3);
  });

  it('ends at its size when it is killed after any write, and called again', async () => {
    for (let writes = 1; writes <= 16; writes++) {
      const world = await setUpRoll({ cloud });
      const { provider, real, ids } = world;
      let left = writes;
      const run = () => void (--left === 0 && provider.cleanup());
      const stop = world.cloud.intercept({ on: 'write', stage: 'reply', times: Infinity, run });
      await world.roll({ maxUnavailable: writes % 2 }).catch(() => {});
      stop();
      expect(await world.roll({}, await world.start())).toEqual({ replaced: ids, left: [] });
      expect([writes, real.size, real.live.length]).toEqual([writes, 3, 3]);
    }
  });
});

describe('a roll', () => {
  it('removes a new machine that is not ready, and stops', async () => {
    const { roll, real, ids } = await setUpRoll();
    const { failure } = await roll({ ready: () => Promise.reject(new Error('no agent')) });
    expect(failure?.message).toMatch(/did not become ready: no agent$/);
    expect(real.ids).toEqual(ids);
  });

  it('takes its surge back when time runs out, even if a hook never ends', async () => {
    const { roll, real, ids } = await setUpRoll();
    const { failure } = await roll({ ready: () => new Promise(() => {}), timeoutMs: 120_000 });
    expect([failure?.code, real.ids, real.rollMark]).toEqual(['timeout', ids, undefined]);
  });

  it.each([
    ['still shows as starting', { timeoutMs: 10_000 }],
    ['is said not to be ready', { ready: () => Promise.reject(new Error('the check is down')) }],
  ])('takes back no new machine that has a job, even one that %s', async (_what, options) => {
    const { roll, cloud } = await setUpRoll();
    const { failure } = await roll({ ...options, retire: () => Promise.reject(new Error('busy')) });
    expect([failure?.message, cloud.removals]).toEqual([expect.stringMatching(/1 more/), []]);
  });

  it("fires its hooks' signal when it ends", async () => {
    const { roll } = await setUpRoll({ running: 1 });
    const signals: AbortSignal[] = [];
    await roll({ ready: async (_machine, { signal }) => signals.push(signal) });
    expect(signals.map(({ aborted }) => aborted)).toEqual([true]);
  });

  it('cleans up before it rejects an abort', async () => {
    const { begin, real, ids, clock, failureOf } = await setUpRoll();
    const controller = new AbortController();
    clock.deadline(70_000, () => controller.abort());
    const error = await failureOf(begin({ signal: controller.signal }));
    expect(error).toMatchObject({ code: 'aborted', effect: 'partial', accepted: [ids[0]] });
    expect(real.target).toBe(3);
  });

  it('takes the new machine back if an aborted drain needs a moment to undo itself', async () => {
    const { begin, real, ids, clock, failureOf } = await setUpRoll();
    const controller = new AbortController();
    async function retire({ id }) {
      if (!ids.includes(id)) return;
      controller.abort();
      await clock.sleep(3000);
      throw new Error('the drain was cut short');
    }
    const error = await failureOf(begin({ retire, signal: controller.signal }));
    expect([error.effect, real.ids]).toEqual(['none', ids]);
  });

  it('leaves a new machine that has taken a job, says so, and lets the next roll use it', async () => {
    const { roll, real, ids, cloud } = await setUpRoll({ running: 1 });
    const { failure } = await roll({ retire: () => Promise.reject(new Error('busy')) });
    expect(failure?.message).toMatch(/"a" is left with 1 more/);
    const [, spare] = real.ids;
    expect(await roll()).toEqual({ replaced: ids, left: [] });
    expect([real.ids, cloud.removals.length]).toEqual([[spare], 1]);
  });

  it('holds no queue while it waits, and keeps what others add and remove meanwhile', async () => {
    const { roll, group, real, ids } = await setUpRoll();
    const changes = [() => group.increaseSize(3), () => group.deleteNodes([ids[2]])];
    const retire = async () => changes.shift()?.();
    expect(await roll({ retire }, undefined, ids.slice(0, 2))).toMatchObject({ left: [] });
    expect(real.target).toBe(5);
  });

  it('waits for an evicted machine to be replaced before it takes another', async () => {
    const { roll, real, ids, running } = await setUpRoll({ cloud: { canKeepTarget: true } });
    let victim: string | undefined = ids[2];
    const ready = async () => {
      if (victim) real.remove(victim, 'outside', false);
      victim = undefined;
    };
    const seen: number[] = [];
    await roll({ ready, retire: async () => void seen.push(running()) }, undefined, [ids[0]]);
    expect([seen, real.target]).toEqual([[4], 3]);
  });

  it.each([
    ['replaces it', false],
    ['forgets it', true],
  ])('ends at its size if an old machine is evicted, and the cloud %s', async (_what, lowers) => {
    const { roll, real, ids, clock, settle } = await setUpRoll({ running: 1 });
    clock.deadline(1000, () => real.remove(ids[0], 'outside', lowers));
    const { left, failure } = await roll();
    await settle();
    expect(left).toEqual([]);
    expect([real.target, failure]).toEqual([1, undefined]);
  });

  it('gives way to a later one, so that two never count on one new machine', async () => {
    const { begin, real, ids, start, clock, run } = await setUpRoll();
    const [other, ready] = [await start(), () => clock.sleep(60_000)];
    const first = begin({ ready }, undefined, [ids[0]]);
    await run(clock.sleep(10_000));
    const [stopped, finished] = await run(Promise.all([first, begin({ ready }, other, [ids[1]])]));
    expect(stopped).toMatchObject({ left: [ids[0]], failure: { code: 'conflict' } });
    expect(finished).toEqual({ replaced: [ids[1]], left: [] });
    expect(real.target).toBe(3);
  });

  it.each(['ready', 'retire'])(
    'launches anew if another has used its machine during %s',
    async (hook) => {
      const { begin, real, ids, start, clock, run, settle } = await setUpRoll();
      const other = await start();
      const first = begin({ [hook]: () => clock.sleep(300_000) }, undefined, [ids[0]]);
      await run(clock.sleep(50_000));
      const results = await run(Promise.all([first, begin({}, other, [ids[1]])]));
      await settle();
      expect(results.map(({ replaced }) => replaced)).toEqual([[ids[0]], [ids[1]]]);
      expect([real.target, real.ids.length, real.rollMark]).toEqual([3, 3, undefined]);
    },
  );

  it('goes on if a tool removes its mark', async () => {
    const { roll, real, ids } = await setUpRoll();
    const unmark = async () => real.mark(undefined);
    expect(await roll({ ready: unmark, retire: unmark })).toEqual({ replaced: ids, left: [] });
    expect(real.target).toBe(3);
  });

  it('costs no more good machines when it is run again on a bad image', async () => {
    const { roll, real, ids, group } = await setUpRoll();
    const ready = async ({ id }) => assert(ids.includes(id), 'bad image');
    for (let again = 0; again < 3; again++)
      await roll({ surge: 0, maxUnavailable: 1, ready }, undefined, idsOf(group.nodes()));
    expect([real.ids.filter((id) => ids.includes(id)).length, real.target]).toEqual([2, 3]);
  });

  it('keeps the size of a group that ignores the option to replace', async () => {
    const { roll, real, group, provider } = await setUpRoll();
    const deleteNodes = group.deleteNodes.bind(group);
    group.deleteNodes = (nodes, options) => deleteNodes(nodes, { ...options, replace: false });
    expect((await roll({ surge: 0, maxUnavailable: 1 }, provider)).left).toEqual([]);
    expect(real.ids).toHaveLength(3);
  });

  it.each([
    [false, 4],
    [true, 3],
  ])(
    'heeds the protection of a new machine, unless all have it: %s',
    async (protectsNewMachines, size) => {
      const { roll, real } = await setUpRoll({
        prepare: (a) => (a.extras = { protectsNewMachines }),
      });
      const ready = async ({ id }) => {
        real.change(id, { protected: true });
        throw new Error('no agent');
      };
      await roll({ ready });
      expect(real.target).toBe(size);
    },
  );

  it("does not take another's later machine for a surge that has been removed", async () => {
    const { roll, real, ids, clock, settle } = await setUpRoll({ running: 1 });
    await clock.advance(HOUR_MS);
    await roll({ retire: () => Promise.reject(new Error('busy')) });
    real.remove(real.ids[1], 'outside');
    real.setTarget(3);
    await settle();
    expect(await roll()).toEqual({ replaced: ids, left: [] });
    expect(real.target).toBe(3);
  });

  it('keeps what another adds after it is killed during a delete', async () => {
    const { roll, real, provider, clock, start } = await setUpRoll();
    const onProgress = ({ replaced }) =>
      replaced && clock.deadline(5000, () => void provider.cleanup());
    await roll({ onProgress }).catch(() => {});
    real.setTarget(5);
    expect((await roll({}, await start())).left).toEqual([]);
    expect(real.target).toBe(5);
  });

  it('takes back the machine of a killed roll that does not become ready', async () => {
    const { roll, real, ids, provider, clock, start } = await setUpRoll();
    await clock.advance(HOUR_MS);
    await roll({ ready: () => provider.cleanup() }).catch(() => {});
    const { failure } = await roll(
      { ready: () => Promise.reject(new Error('no agent')) },
      await start(),
    );
    expect([failure?.message, real.ids]).toEqual([expect.stringMatching(/no agent$/), ids]);
  });

  it('keeps the replacement of a machine that a killed roll may have drained', async () => {
    const { roll, real, ids, provider, clock, start } = await setUpRoll();
    await clock.advance(HOUR_MS);
    await roll({ retire: () => provider.cleanup() }).catch(() => {});
    const later = await start();
    const controller = new AbortController();
    const ready = async () => controller.abort();
    const retired: string[] = [];
    const retire = async ({ id }) => void retired.push(id);
    await expect(roll({ ready, retire, signal: controller.signal }, later)).rejects.toThrow(
      '"a" is left with 1 more',
    );
    expect([retired, real.ids.length]).toEqual([[], 4]);
    expect(await roll({}, later)).toEqual({ replaced: ids, left: [] });
    expect(real.ids).toHaveLength(3);
  });

  it('replaces a new machine that is evicted during the drain', async () => {
    const { roll, real, ids } = await setUpRoll();
    await roll({ retire: async () => real.remove(real.ids[3], 'outside') }, undefined, [ids[0]]);
    expect([real.target, real.ids.length, real.rollMark]).toEqual([3, 3, undefined]);
  });

  it('says what it was waiting for, and keeps the replacement of a machine that may be drained', async () => {
    const { roll, real, ids } = await setUpRoll();
    const { failure } = await roll({ retire: () => new Promise(() => {}), timeoutMs: 120_000 });
    expect(failure?.message).toContain(
      `it was waiting for ${ids[0]} to be retired; "a" is left with 1 more`,
    );
    expect(real.ids).toHaveLength(4);
  });

  it('is not held up by a machine that someone stops, or by a delete that sticks', async () => {
    const { roll, real, ids } = await setUpRoll();
    const ready = async () => real.change(ids[2], { power: 'off' });
    const retire = async () => void (real.sticks = true);
    expect(await roll({ ready, retire }, undefined, [ids[0]])).toEqual({
      replaced: [ids[0]],
      left: [],
    });
  });

  it('lets machines go first if it may, and the quota has no room for a surge', async () => {
    const { roll, real, ids, cloud } = await setUpRoll();
    const run = ({ argument }) =>
      assert(argument <= 3, new CloudError('quota-exceeded', 'no cores'));
    cloud.intercept({ on: 'resize', times: Infinity, run });
    expect(await roll({ maxUnavailable: 1 })).toEqual({ replaced: ids, left: [] });
    expect(real.ids).toHaveLength(3);
  });

  it('leaves a group alone that its driver says is being upgraded', async () => {
    const calls = () => ({
      whyNotRoll: async () => ({ code: 'conflict', message: 'an upgrade runs' }),
    });
    const { roll, cloud } = await setUpRoll({ calls });
    for (const dryRun of [true, false])
      expect((await roll({ dryRun })).failure?.message).toBe('cannot roll "a": an upgrade runs');
    expect(cloud.writes).toEqual([]);
  });

  it.each(['cannotGrow', 'cannotShrink', 'cannotRemove'])(
    'gives the reason of a group that %s',
    async (fact) => {
      const { roll, cloud } = await setUpRoll({
        prepare: (a) => (a.extras = { [fact]: NO_STOCK }),
      });
      expect([(await roll()).failure?.cloudCode, cloud.writes]).toEqual(['NoStock', []]);
    },
  );

  it('goes on with a warning where it may not mark the group', async () => {
    const { roll, cloud, eventsOf } = await setUpRoll();
    cloud.refuse('mark', 'permission-denied', { times: Infinity });
    expect((await roll()).left).toEqual([]);
    expect(eventsOf('warning')).toMatchObject([{ message: expect.stringMatching(/not marked/) }]);
  });

  it('finishes from a stored mark of the first version, and warns of it after an hour', async () => {
    const { roll, real, ids, group, clock, settle } = await setUpRoll({ running: 4 });
    real.mark(STORED_MARK);
    await clock.advance(HOUR_MS);
    await settle();
    expect(group.health.warnings).toEqual([
      expect.stringMatching(/roll that began at a size of 3/),
    ]);
    await roll({}, undefined, [ids[0]]);
    expect([real.ids, real.rollMark]).toEqual([ids.slice(1), undefined]);
  });

  it('does not act on a mark that is days old', async () => {
    const { roll, real, ids, clock } = await setUpRoll({ running: 4 });
    real.mark(STORED_MARK);
    await clock.advance(72 * HOUR_MS);
    await roll({}, undefined, [ids[0]]);
    expect([real.target, real.rollMark]).toEqual([4, undefined]);
  });

  it.each<[string, (world) => unknown[], string]>([
    ['no time limit', () => [{ timeoutMs: undefined }], 'invalid-argument'],
    ['no room to move', () => [{ surge: 0 }], 'invalid-argument'],
    ['a hook that is none', () => [{ retire: true }], 'invalid-argument'],
    ['a misspelt dry run', () => [{ dryrun: true }], 'invalid-argument'],
    [
      "another group's machine",
      ({ provider }) => [{}, provider, idsOf(provider.nodeGroup('b').nodes())],
      'not-a-member',
    ],
  ])('refuses %s', async (_what, argumentsOf, code) => {
    const world = await setUpRoll({ runningInB: 1 });
    expect((await world.failureOf(world.begin(...argumentsOf(world)))).code).toBe(code);
    expect(world.cloud.writes).toEqual([]);
  });
});
