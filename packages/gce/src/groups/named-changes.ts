// The changes that name machines: delete, stop and start.
import { type Accepted, CloudError, type Machine, type PollResult } from '@nodegroups/core';
import { quote, WriteTally } from '@nodegroups/core/driver';
import { batchesOf, type ChangeCall, type ManagerCalls } from '../calls/manager-calls.js';
import { parseProviderId, vmPath } from '../links.js';
import { failureOfMember, type Intent, isWaking } from './machine.js';
import type { GceSnapshot } from './reader.js';

type Change = Parameters<ManagerCalls['change']>[0];

const START_TOKEN = 'start:';

export const vmPathsOf = (ids: readonly string[]): string[] =>
  ids.flatMap((id) => parseProviderId(id) ?? []).map(vmPath);

function membersAmong({ machines }: GceSnapshot, named: readonly Machine[]) {
  const ids = new Set(named.map(({ id }) => id));
  const members = machines.filter(({ id }) => ids.has(id));
  const leaving = members.find(({ intent }) => intent === 'abandon');
  if (!leaving) return members;
  throw new CloudError('not-a-member', `${quote(leaving.id)} is being taken out of its group`);
}

/**
 * Google refuses a whole request if one of its machines has left, or is in the wrong state. That serves
 * as a precondition: core reads again, so two processes never both count one machine as their delete.
 */
function asConflict(error: CloudError): CloudError {
  if (error.code !== 'invalid-argument' && error.code !== 'not-found') return error;
  const { message, cloudCode, requestId, effect } = error;
  return new CloudError('conflict', message, { cloudCode, requestId, effect });
}

async function changeAll(
  group: ManagerCalls,
  changes: readonly (readonly [Change, readonly Machine[]])[],
  call: ChangeCall,
): Promise<void> {
  const tally = new WriteTally();
  for (const [change, machines] of changes) {
    for (const batch of batchesOf(machines)) {
      const instances = vmPathsOf(batch.map(({ id }) => id));
      await group.change(change, { instances }, call).then(
        () => tally.reach(batch),
        (error: CloudError) => tally.fail(asConflict(error)),
      );
    }
  }
  tally.conclude();
}

export function deleteMachines(
  group: ManagerCalls,
  machines: readonly Machine[],
  snapshot: GceSnapshot,
  call: ChangeCall,
): Promise<void> {
  // Google never gives up on a delete, and refuses a second request for it.
  const staying = membersAmong(snapshot, machines).filter(({ intent }) => intent !== 'delete');
  return changeAll(group, [['deleteInstances', staying]], call);
}

/** Google would refuse the whole request. Core tries a conflict again for some seconds. */
function assertNone(unready: Machine | undefined, why: string): void {
  if (unready) throw new CloudError('conflict', `${quote(unready.id)} ${why}`);
}

export async function setPower(
  group: ManagerCalls,
  machines: readonly Machine[],
  on: boolean,
  snapshot: GceSnapshot,
  call: ChangeCall,
): Promise<Accepted> {
  if (snapshot.manager.hasStandbyPool) {
    throw new CloudError(
      'unsupported',
      `"${group.id}" keeps its stopped machines as a pool, which Google starts by itself: set its standby policy to MANUAL`,
    );
  }
  const members = membersAmong(snapshot, machines);
  const meantTo = (intent: Intent) => members.filter((it) => it.intent === intent);
  // One that should run is off if it was preempted, and its group repairs nothing.
  const isDown = ({ power, failure }: Machine): boolean => power === 'off' && !failure;
  if (!on) {
    const { cannotRemove } = snapshot.manager;
    if (cannotRemove)
      throw new CloudError(
        cannotRemove.code,
        `cannot stop a machine of "${group.id}": ${cannotRemove.message}`,
      );
    const stops = meantTo('run').filter((it) => !isDown(it));
    assertNone(
      stops.find(({ isUp }) => !isUp),
      'is not running, and Google stops only a machine that is',
    );
    await changeAll(group, [['stopInstances', stops]], call);
    return {};
  }

  assertNone(
    members.find(({ power }) => power === 'stopping'),
    'is still stopping, and Google starts only a machine that is off',
  );
  const starts = [
    ['startInstances', [...meantTo('stop'), ...meantTo('run').filter(isDown)]],
    ['resumeInstances', meantTo('suspend')],
  ] as const;
  await changeAll(group, starts, call);
  const token = START_TOKEN + members.map(({ hostname }) => hostname).join();
  return { token, retryAfterMs: group.compute.readLagMs };
}

/** A start's operation ends before the start does, whose failure shows only on the members. */
export async function pollStart(
  group: ManagerCalls,
  token: string,
  signal: AbortSignal,
): Promise<PollResult> {
  const names = new Set(token.slice(START_TOKEN.length).split(','));
  const starting = (await group.members(signal)).filter(
    (it) => names.has(it.name ?? '') && isWaking(it),
  );
  const failures = starting.flatMap((it) => failureOfMember(it) ?? []);
  if (failures.length < starting.length) return { status: 'running' };
  return failures[0] ? { status: 'failed', failure: failures[0] } : { status: 'done' };
}
