import type { CallOptions, NodeGroup, Operation } from '../api/node-group.js';
import { type Failure, reviseError, toCloudError } from '../errors.js';
import { write } from '../runtime/submit.js';
import type { GroupRunner } from '../runtime/runner.js';
import { disputeOver, rollBack } from './roll-back.js';
import { countFingerprints, readTicket } from '../model/ticket.js';
import { type Watched, waitOn } from './wait-for.js';
import { watch } from './watcher.js';

interface AtomicIncrease extends CallOptions {
  readonly handle: NodeGroup;
  readonly delta: number;
  readonly timeoutMs: number;
}

/** Why the capacity was not secured, or `undefined` if it was. */
async function secure(
  group: GroupRunner,
  watched: Watched,
  operation: Operation,
  request: AtomicIncrease,
): Promise<Failure | undefined> {
  const { delta, timeoutMs, signal } = request;
  const { made, failure } = readTicket(operation);
  if (group.driver.launchAtOnce && made !== undefined) {
    if (countFingerprints(made) === delta) return undefined;
    if (failure) return failure;
  }
  try {
    const result = await waitOn(watched, operation, { timeoutMs, signal });
    if (result.status === 'done') return undefined;
    return (
      result.failure ?? {
        code: 'timeout',
        message: `${result.shortfall} were not running after ${timeoutMs} ms`,
      }
    );
  } catch (thrown) {
    return toCloudError(thrown);
  }
}

/** All of an increase or none of it. It holds the group's queue only while it writes. */
export async function increaseAtomically(
  group: GroupRunner,
  request: AtomicIncrease,
): Promise<Operation> {
  const { handle, delta, signal } = request;
  const watched = { group: handle, watcher: watch(group) };
  const atOnce = group.driver.launchAtOnce !== undefined;
  const operation = await group.queue.alone({ signal, staysOnceSent: true }, (session, caller) =>
    write(group, session, caller, { kind: 'increase', delta, atOnce, mayRollBack: true }),
  );
  const failure = await secure(group, watched, operation, request);
  if (!failure) return operation;

  const { machines, left, disputed, error } = await rollBack(watched, operation, 'all');
  const message = `cannot add all of ${delta} to "${handle.id}": ${failure.message}`;
  const accepted = machines.map(({ id }) => id);
  if (disputed) {
    const details = { message: `${message}; ${disputeOver(handle)}`, accepted };
    throw reviseError(failure, { ...details, effect: 'unknown' });
  }
  if (left === 0) throw reviseError(failure, { message, effect: 'none' });
  const why = error
    ? `the clean-up failed: ${error.message}`
    : "they may be another process's, or are still being launched";
  throw reviseError(failure, {
    message: `${message}. ${left} of them remain, as ${why}`,
    effect: 'partial',
    accepted,
  });
}
