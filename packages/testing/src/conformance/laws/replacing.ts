import { replaceNodes, type RollResult } from '@nodegroups/core';
import { NodeGroupHandle } from '@nodegroups/core/driver';
import { errorOf, expectSame, expectSameIds, expectTrue } from '../expect.js';
import { type Case, idsOf, type Law, OLD_AGE_MS, type Trial, Untestable } from '../trial.js';

const ROLL_TIMEOUT_MS = 3_600_000;

/** Returns 2 machines. A group that core did not make may ignore `replace`, and is rolled on real time. */
async function startReplaceable(trial: Trial, min: number): Promise<string[]> {
  const ids = await trial.startWith(2, { min });
  if (!(trial.group instanceof NodeGroupHandle)) throw new Untestable('createProvider');
  return ids;
}

const roll = (trial: Trial, id: string, ready?: () => Promise<void>): Promise<RollResult> =>
  replaceNodes(trial.provider, trial.group.id, [id], { timeoutMs: ROLL_TIMEOUT_MS, ready });

async function expectReplaced(when: string, trial: Trial, [old, kept = '']: string[], size = 2) {
  await trial.expectGrown(when, [kept], size);
  expectTrue(!(await trial.machines()).includes(old ?? ''), `the old machine stays ${when}`);
}

const KILLED_ROLL: Case = {
  mend: 'store the mark that `markGroup` or `markMachines` is given, read it back as `rollMark`, and remove it for undefined',
  async check(trial) {
    const ids = await startReplaceable(trial, 0);
    const [old = ''] = ids;
    const { promise: hasSurged, resolve } = Promise.withResolvers<void>();
    const neverReady = (): Promise<void> => new Promise(() => resolve());
    const killed = errorOf('a roll', roll(trial, old, neverReady));
    await Promise.race([hasSurged, killed]);
    await trial.start();
    expectSame('how a roll ends when its provider closes', (await killed)?.code, 'aborted');

    const { failure } = await roll(trial, old);
    expectSame('the failure of the roll that follows a killed one', failure?.message, undefined);
    const { events, lacks, group } = trial;
    const isUnmarked = events.some((it) => it.type === 'warning' && /not marked/.test(it.message));
    const isExcused = isUnmarked || events.length === 0;
    const hasExtra = isExcused && group.targetSize === 3;
    if (hasExtra) lacks.add(isUnmarked ? 'a mark' : 'onEvent');
    await expectReplaced('after a killed roll was resumed', trial, ids, hasExtra ? 3 : 2);
  },
};

export const REPLACE_LAWS: readonly Law[] = [
  {
    number: 28,
    title: 'a replacement keeps the target, even at the minimum',
    mend: 'spare the target for each machine in `keepTarget`, or leave out `canKeepTarget`',
    async check(trial) {
      const ids = await startReplaceable(trial, 2);
      const operation = await trial.group.deleteNodes(ids.slice(0, 1), { replace: true });
      expectSame('the target right after a replacement', trial.group.targetSize, 2);
      const { instances } = await trial.outcome(operation);
      await expectReplaced('after replacing one of 2', trial, ids);
      const added = (await trial.machines()).filter((id) => !ids.includes(id));
      expectSameIds('the machines that the wait for it gives', idsOf(instances), added);
    },
  },
  {
    number: 29,
    title: 'a roll ends at the size that it began with, even if it is killed and resumed',
    mend: `let \`whyNotRoll\` pass an idle group; ${KILLED_ROLL.mend}`,
    cases: [KILLED_ROLL],
    async check(trial) {
      const ids = await startReplaceable(trial, 2);
      const { failure } = await roll(trial, ids[0] ?? '');
      expectSame('the failure of a roll', failure?.message, undefined);
      await expectReplaced('after a roll', trial, ids);

      // A mark that was left behind would take this machine for the roll's own.
      const kept = [...(await trial.machines()), ...(await trial.grow(1))];
      await roll(trial, kept.shift() ?? '');
      await trial.expectGrown('after growing, and a second roll', kept, 3);

      // Only an old mark shows, as a warning.
      if (!trial.may('clock')) return;
      await trial.harness.clock?.advance(OLD_AGE_MS);
      await trial.start();
      const unended = trial.group.health.warnings.filter((it) => /roll .* has not ended/.test(it));
      expectSame('the warnings of a mark that is left, an hour after a second roll', unended, []);
    },
  },
];
