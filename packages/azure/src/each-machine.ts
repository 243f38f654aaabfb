import type { Accepted, Machine, PollResult } from '@nodegroups/core';
import { WriteTally } from '@nodegroups/core/driver';
import pMap from 'p-map';
import type { Arm } from './arm/arm.js';
import { ignoreNotFound } from './arm/errors.js';

const WRITES_AT_ONCE = 10;
const POLLS_AT_ONCE = 10;

/** For writes that Azure takes one VM at a time. It tries them all, and the error names those reached. */
export async function eachMachine(
  machines: readonly Machine[],
  write: (machine: Machine) => Promise<void>,
): Promise<void> {
  const tally = new WriteTally();
  const attempt = (machine: Machine): Promise<void> =>
    write(machine).then(
      () => tally.reach([machine]),
      (thrown: unknown) => tally.fail(thrown),
    );
  await pMap(machines, attempt, { concurrency: WRITES_AT_ONCE });
  tally.conclude();
}

/** Each VM's write is an operation of its own, so the token is a list of links. */
export async function operateEach(
  machines: readonly Machine[],
  write: (machine: Machine) => Promise<Accepted | undefined>,
): Promise<Accepted> {
  const links: string[] = [];
  await eachMachine(machines, async (machine) => {
    const link = (await write(machine))?.token;
    if (link !== undefined) links.push(link);
  });
  return links.length === 0 ? {} : { token: links.join(' ') };
}

export async function pollEach(
  arm: Arm,
  token: string,
  request: { groupId: string; signal: AbortSignal },
): Promise<PollResult> {
  const results = await pMap(
    token.split(' '),
    (link) => arm.poll(link, request).catch(ignoreNotFound),
    { concurrency: POLLS_AT_ONCE },
  );
  const failed = results.find((result) => result?.status === 'failed');
  // Never sent again: the name of a VM that did go may by now be a new VM's.
  if (failed) return { ...failed, retry: false };
  return results.find((result) => result?.status === 'running') ?? { status: 'done' };
}
