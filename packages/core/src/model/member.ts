import type { Instance } from '../api/node-group.js';
import { type Failure, toFailure } from '../errors.js';
import type { Machine } from '../spi/snapshot.js';
import type { Claim } from './claim.js';
import { type Notices, shownNotice } from './notices.js';

/** Cluster Autoscaler's own limit for a launch. A failure on an older machine is about something else. */
export const LONGEST_LAUNCH_MS = 15 * 60_000;

/** A real machine, with what only its history can tell. */
export interface Member {
  readonly instance: Instance;
  readonly hasRun: boolean;
  /** Since when it has been `deleting`, or `creating` with no failure. */
  readonly since?: number;
  /** It was `deleting` when first seen. */
  readonly foundDeleting?: boolean;
  readonly claim?: Claim;
  /** It came with no placeholder to fill, as when the cloud launches a replacement ahead of time. */
  readonly surplus?: boolean;
  /** It is `deleting` because this provider asked for that. */
  readonly deletedByUs?: boolean;
  /** It has run, and this is why the cloud cannot bring it back. */
  readonly fault?: Failure;
  readonly notices?: Notices;
}

/** What an instance shows just as the read has it. */
const FACTS = [
  'nativeId',
  'zone',
  'spot',
  'protected',
  'createdAt',
  'hostname',
  'machineType',
  'healthy',
  'outdated',
  'power',
] as const;

/** An autoscaler deletes a failed launch without draining it, so a machine that may have run is never shown as one. */
function judge(
  { state, failure, createdAt }: Machine,
  previous: Member | undefined,
  now: number,
): Pick<Instance, 'state' | 'failure'> {
  const before = previous?.instance;
  if (state === 'unchanged') {
    // Not `deleting`, which may have been only our own word for a removal that then failed.
    const isStarting = before?.state === 'creating' && (!failure || before.failure);
    return isStarting ? before : { state: 'running' };
  }
  if (state !== 'creating' || !failure) return { state };
  const isOld = createdAt !== undefined && now - createdAt > LONGEST_LAUNCH_MS;
  return previous?.hasRun || (isOld && !before?.failure)
    ? { state: 'running' }
    : { state, failure };
}

/** A machine from a read, with what was known of it before. */
export function toMember(machine: Machine, previous: Member | undefined, now: number): Member {
  const before = previous?.instance;
  const { state, failure } = judge(machine, previous, now);
  const instance: { -readonly [K in keyof Instance]: Instance[K] } = {
    id: machine.id,
    state,
    placeholder: false,
    countsTowardTarget: state !== 'deleting' && !machine.standby,
  };
  if (failure) instance.failure = toFailure(failure);
  const facts: Partial<Record<(typeof FACTS)[number], unknown>> = instance;
  for (const fact of FACTS) if (machine[fact] !== undefined) facts[fact] = machine[fact];
  const fault = state === 'running' && !machine.healthy ? machine.failure : undefined;
  if (fault) instance.healthy = false;
  // The driver vouches for it only in case it has run.
  if (instance.failure && instance.healthy) delete instance.healthy;
  const notice = machine.notice ?? shownNotice(previous?.notices, now);
  if (notice) instance.notice = notice;

  const hasRun = state === 'running' || (previous?.hasRun ?? false);
  let member: Member = { ...previous, instance, hasRun };
  if (fault !== previous?.fault) member = { ...member, fault };
  if (previous?.deletedByUs && state !== 'deleting') member = { ...member, deletedByUs: false };
  if (state === 'running' || instance.failure)
    return previous?.since === undefined ? member : { ...member, since: undefined };
  if (state === before?.state) return { ...member, since: previous?.since ?? now };
  const since = state === 'creating' && !hasRun ? (machine.createdAt ?? now) : now;
  return { ...member, since, foundDeleting: state === 'deleting' && !previous };
}

/** A machine that we have asked the cloud to delete, at the time `since`. */
export function asDeleting(member: Member, since: number): Member {
  const { failure: _, ...rest } = member.instance;
  const instance = { ...rest, state: 'deleting', countsTowardTarget: false } as const;
  return { ...member, instance, since, foundDeleting: false, deletedByUs: true };
}
