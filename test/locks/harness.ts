import { expect, it } from '@jest/globals';
import type { Clock, GroupLock } from '@nodegroups/core';
import type { ConformanceCheck, LockHarness } from '@nodegroups/testing';

/** Has `cutOff`. `connect` must call `reach`, which then throws, before each request. */
export function severable(
  connect: (clock: Clock, reach: () => void) => GroupLock | Promise<GroupLock>,
): Pick<LockHarness, 'connect' | 'cutOff'> {
  const cutOff = new Set<GroupLock>();
  return {
    cutOff: (lock) => cutOff.add(lock),
    async connect(clock) {
      const lock: GroupLock = await connect(clock, () => {
        if (cutOff.has(lock)) throw new Error('cut off');
      });
      return lock;
    },
  };
}

/** A middleware for an AWS client, which calls `before` ahead of each command. */
export const calling = (before: () => void) => (next) => (args) => {
  before();
  return next(args);
};

/** One test for each story. They mostly wait for leases to run out, so the first starts them all. */
export function atOnce(stories: [name: string, story: () => Promise<unknown>][]) {
  let outcomes: Promise<PromiseSettledResult<unknown>[]> | undefined;
  it.each(stories.map(([name], index) => [name, index] as const))('%s', async (_name, index) => {
    outcomes ??= Promise.allSettled(stories.map(([, story]) => story()));
    expect((await outcomes)[index]).toEqual({ status: 'fulfilled' });
  });
}

export const passing = (prefix: string, checks: ConformanceCheck[]) =>
  checks.map(({ name, run }): [string, () => Promise<void>] => [
    `${prefix} keeps ${name}`,
    async () => expect(await run()).toEqual({ status: 'passed', lacks: [] }),
  ]);
