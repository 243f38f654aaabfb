// The cloud's rate limit, before a write and after it.
import type { CloudError, Operation } from '@nodegroups/core';
import { errorOf, expectSame, expectTrue } from '../expect.js';
import { type Case, OUTAGE_MS, type Trial } from '../trial.js';
import { awaitIncrease, expectHonest, expectHonestDelete } from './writes.js';

const MAP_BY_CODE =
  "map the cloud's rate limit to `throttled` by its code, since its status may be that of a denial";

/** The write may be sent again, and work. Returns its error otherwise. */
async function expectThrottled(
  what: string,
  trial: Trial,
  write: Promise<Operation>,
): Promise<CloudError | undefined> {
  const error = await errorOf(what, write);
  const { code = 'throttled', message = 'it failed' } =
    error ?? (await trial.outcome(await write)).failure ?? {};
  expectSame(`the code of ${what} (${message})`, code, 'throttled');
  return error;
}

export const THROTTLED: Case = {
  mend: MAP_BY_CODE,
  async check(trial) {
    const harness = trial.need('throttleNextWrite');
    await trial.startWith(0);
    harness.throttleNextWrite();
    const error = await expectThrottled('a throttled increase', trial, trial.group.increaseSize(2));
    await expectHonest('after throttling', trial, error);

    const ids = await trial.startWith(2);
    harness.throttleNextWrite();
    const write = trial.group.deleteNodes(ids.slice(0, 1));
    const ofDelete = await expectThrottled('a throttled delete', trial, write);
    await expectHonestDelete('that was throttled', trial, ofDelete, ids);
  },
};

/** Runs `steps`, during which everything after the first write is throttled. Then starts a new provider. */
async function throttledAfterWrite<T>(trial: Trial, steps: () => Promise<T>): Promise<T> {
  const harness = trial.need('throttleAfterNextWrite');
  const end = trial.until(harness.throttleAfterNextWrite());
  const cancel = trial.clock.deadline(OUTAGE_MS, end);
  const result = await steps().finally(cancel);
  await trial.recover();
  return result;
}

export const THROTTLED_AFTER: Case = {
  mend: 'give every error after the write went out the effect `unknown`. `CloudCalls` does, if each request gets `call.signal`',
  async check(trial) {
    trial.need('throttleAfterNextWrite');
    const when = 'before the cloud began to throttle';
    await trial.startWith(0);
    const increase = () => awaitIncrease(() => when, trial);
    await expectHonest(when, trial, await throttledAfterWrite(trial, increase));

    const ids = await trial.startWith(2);
    const remove = () => errorOf('a delete', trial.group.deleteNodes(ids.slice(0, 1)));
    await expectHonestDelete(when, trial, await throttledAfterWrite(trial, remove), ids);
  },
};

export const THROTTLED_READS: Case = {
  mend: `${MAP_BY_CODE}. Reject a throttled read or listing, which says nothing of the group`,
  async check(trial) {
    trial.need('throttleAfterNextWrite');
    const [kept = ''] = await trial.startWith(1);
    const { provider, group } = trial;
    await throttledAfterWrite(trial, async () => {
      await errorOf('an increase', group.increaseSize(1));
      // A refresh meets the listing first, and a write the group's own read.
      for (const [what, read] of [
        ['a refresh', () => provider.refresh({ force: true })],
        ['the read before a write', () => group.increaseSize(1)],
      ] as const) {
        const { code, message } = (await errorOf(what, read())) ?? group.health.error ?? {};
        expectTrue(
          code !== 'permission-denied' && code !== 'not-found',
          `${what} that is throttled reports ${code}: ${message}`,
        );
        expectTrue(
          group.exists && provider.instancePresence(kept) === 'present',
          `a running machine is missing after ${what} that is throttled`,
        );
      }
    });
  },
};
