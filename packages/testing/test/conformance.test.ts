import { describe, expect, it } from '@jest/globals';
import { conformanceChecks } from '@nodegroups/testing';
import { memoryHarness } from '../../core/test/memory/harness.js';
import { BREACHES, harnessWith } from './conformance-breaches.js';

const ALL_LAWS = Array.from({ length: 29 }, (_, index) => index + 1);

const check = (law, createHarness) =>
  conformanceChecks(createHarness).find((each) => each.law === law)!;

function bareHarness() {
  const { groups, clock, ...full } = memoryHarness();
  return {
    groups,
    clock,
    start: (options) => full.start(options),
    settle: () => full.settle(),
    machines: (id) => full.machines(id),
  };
}

describe('the conformance suite', () => {
  it('has one check for each law, and a breach to prove each', () => {
    expect(conformanceChecks(memoryHarness).map(({ law }) => law)).toEqual(ALL_LAWS);
    expect([...new Set(BREACHES.map(([law]) => law))]).toEqual(ALL_LAWS);
  });

  it('passes a sound provider in full', async () => {
    for (const each of conformanceChecks(() => harnessWith({})))
      expect(await each.run()).toMatchObject({ status: 'passed' });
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
