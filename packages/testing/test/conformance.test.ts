import { describe, expect, it } from '@jest/globals';
import { conformanceChecks, conformanceSummary } from '@nodegroups/testing';
import { MemoryCloud } from '../../core/test/memory/cloud.js';
import { CLOUD_KINDS, memoryHarness } from '../../core/test/memory/harness.js';
import { BREACHES, harnessWith } from './conformance-breaches.js';
import { check, runAll, withReleasedHooks, withRequiredHooks } from './conformance-set-up.js';

const ALL_LAWS = Array.from({ length: 29 }, (_, index) => index + 1);

const bareHarness = () => withRequiredHooks(memoryHarness());

describe('the conformance suite', () => {
  it('has one check for each law, and a breach to prove each', () => {
    expect(conformanceChecks(memoryHarness).map(({ law }) => law)).toEqual(ALL_LAWS);
    expect([...new Set(BREACHES.map(([law]) => law))]).toEqual(ALL_LAWS);
  });

  it('passes a sound provider in full', async () => {
    const results = await runAll(() => harnessWith({}));
    expect(results.map(({ status }) => status)).toEqual(ALL_LAWS.map(() => 'passed'));
    expect(results.flatMap(({ lacks }) => lacks)).toEqual([
      'setPageSize',
      'addStranger',
      'failNextOperation',
      'exists',
      'a mark',
    ]);
  });

  it.each(CLOUD_KINDS)('passes a released harness, on a cloud that %s', async (_kind, options) => {
    const results = await runAll(() => withReleasedHooks(memoryHarness(new MemoryCloud(options))));
    expect(results.map(({ status }) => status)).toEqual(ALL_LAWS.map(() => 'passed'));
  });

  it('makes one harness for each check', async () => {
    let made = 0;
    await check(16, () => (++made, memoryHarness())).run();
    expect(made).toBe(1);
  });

  it('skips replacing and rolling for groups that core did not make', async () => {
    const foreign = () => {
      const harness = memoryHarness();
      const copy = (real) =>
        new Proxy({}, { get: (_, name) => real[name]?.bind?.(real) ?? real[name] });
      const start = async (options) => {
        const real = await harness.start(options);
        const nodeGroup = (id) => copy(real.nodeGroup(id));
        return Object.assign(Object.create(copy(real)), { nodeGroup });
      };
      return { ...harness, start };
    };
    for (const law of [28, 29])
      expect(await check(law, foreign).run()).toEqual({
        status: 'skipped',
        lacks: ['createProvider'],
      });
  });

  it.each(BREACHES)('names law %i for %s', async (law, _what, symptom, breach) => {
    const run = check(law, () => harnessWith(breach)).run();
    await expect(run).rejects.toThrow(new RegExp(`^law ${law}: `));
    await expect(run).rejects.toThrow(symptom);
  });

  it('skips the laws that a harness cannot exercise, and says what it lacks', async () => {
    const skipped = {};
    for (const each of conformanceChecks(bareHarness)) {
      const { status, lacks } = await each.run();
      if (status === 'skipped') skipped[each.law] = lacks[0];
    }
    expect(skipped).toEqual({
      1: 'calls',
      3: 'failReads or failListing',
      10: 'failLaunches',
      11: 'failLaunches',
      15: 'resize',
      16: 'loseNextReply',
      22: 'refuseRemoval',
    });
  });

  it('says which part of a law it could not check', async () => {
    expect(await check(23, bareHarness).run()).toEqual({ status: 'passed', lacks: ['setMinimum'] });
  });

  it('closes the harness when the provider cannot start', async () => {
    let closed = 0;
    const start = () => Promise.reject(new Error('no credentials'));
    const run = check(4, () => ({
      ...memoryHarness(),
      start,
      close: () => void (closed += 1),
    })).run();
    await expect(run).rejects.toThrow(/^law 4: .*no credentials$/);
    expect(closed).toBe(1);
  });
});

describe('the summary', () => {
  it('names each untested promise once, with the hook that tests it', async () => {
    const lines = conformanceSummary(await runAll(bareHarness)).split('\n');
    expect(lines[0]).toBe('Checks passed: 22. Skipped: 7.');
    expect(lines).toContain('Untested: every page of a list is read. Add setPageSize.');
    expect(lines).toContain(
      'Untested: a lost reply does not double an increase. Add loseNextReply.',
    );
    expect(
      lines.filter((line) => /Add (holdLaunches|failReads|failListing)\./.test(line)),
    ).toHaveLength(3);
    expect(lines.filter((line) => line.includes('what needs'))).toEqual([]);
  });

  it("says that a decrease can undo another writer's growth, where increases add and nothing has a precondition", async () => {
    const adding = () =>
      harnessWith({
        driver: (real, cloud) => ({
          add: async (count) => cloud.group('a').setTarget(cloud.group('a').target + count),
          resize: (size, call) =>
            real.resize(size, { ...call, snapshot: { ...call.snapshot, version: undefined } }),
        }),
      });
    expect(conformanceSummary([await check(17, adding).run()])).toMatch(
      /Not kept: a decrease can undo/,
    );
  });

  it('says that a driver with no mark cannot finish a killed roll', async () => {
    expect(conformanceSummary([await check(29, memoryHarness).run()])).toMatch(
      /Not kept: a roll .* markGroup/,
    );
  });
});
