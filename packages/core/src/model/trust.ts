// Which reads to believe, and which to plan a write from.
import { type Env, type GroupModel, growsByAdding, liveCount } from './group.js';
import { isOlderThan } from './movements.js';
import { isLive, type Moment, type Reading } from './reading.js';
import { isBeingRemoved, mayTrail } from './recent-writes.js';
import type { Sizes } from './sizing.js';
import { sizesOf } from './view.js';
import { grows, needsCurrentRead, type Request, type RequestOf, type SentWrite } from './write.js';
import { kindOf } from './writes/kinds.js';
import { isLeaving } from './writes/remove.js';

/** A stream of deletes must pause for a read that shows them all, or nobody hears the group's news. */
export const LONGEST_UNREAD_MS = 60_000;

/** A read that overlaps a write may or may not show it. One older than the last believed read is no news. */
export const isOvertaken = ({ writes, reads }: GroupModel, began: Moment): boolean =>
  writes.inFlight !== undefined || began.order < reads.shownOrder;

function hidesTarget(
  { before, targetAfter }: SentWrite,
  { target, snapshot }: Reading,
  expectedTarget: number,
): boolean {
  if (targetAfter === before.target) return false;
  // A version tells the old size from the same size that later writes have come back to.
  if (before.version !== undefined)
    return target === before.target && snapshot.version === before.version;
  if (target === expectedTarget) return false;
  // With no precondition to catch it, building on too low a size would take machines away.
  return targetAfter > before.target ? target < expectedTarget : target === before.target;
}

/** A read that lists what our last write added, with a target that can include it, is low only by others' deletes. */
function provesTarget({ writes }: GroupModel, reading: Reading, env: Env): boolean {
  const last = writes.recent.at(-1);
  if (!env.canAdd || !last?.lastMade) return false;
  const isListed = reading.machines.has(env.machineKey(last.lastMade) ?? '');
  return isListed && reading.target >= Math.min(reading.live, last.targetAfter);
}

export function hidesOurWrites(model: GroupModel, reading: Reading, env: Env): boolean {
  const { recent, expectedTarget } = model.writes;
  const isProven = provesTarget(model, reading, env);
  return recent.some(
    (it) =>
      mayTrail(reading, it, env.readLagMs) &&
      ((!isProven && hidesTarget(it, reading, expectedTarget)) ||
        kindOf(it.write).isHiddenBy?.(it.write, reading)),
  );
}

/**
 * Whether a read is older than one of our writes, or than what an earlier read showed. Once the read
 * lag has passed it is believed anyway: then someone else has undone the change.
 */
export const isLagging = (model: GroupModel, reading: Reading, env: Env): boolean =>
  model.reads.movements.some((it) =>
    isOlderThan(it, reading, model.members.get(it.key)?.instance),
  ) || hidesOurWrites(model, reading, env);

/**
 * More live machines than the target usually means that one of the two figures trails a change.
 * An increase could then undo that change, so it waits until the surplus has lasted a read lag.
 */
export const mayGrowFrom = ({ reads, reading }: GroupModel, env: Env): boolean =>
  reads.overfullSince === undefined || reading.began.at >= reads.overfullSince + env.readLagMs;

/** A machine that a shrink has already doomed must not be called safe. */
export const mayProtectFrom = (model: GroupModel, env: Env): boolean =>
  mayGrowFrom(model, env) &&
  !model.writes.recent.some(
    (recent) => recent.write.kind === 'shrink' && mayTrail(model.reading, recent, env.readLagMs),
  );

/**
 * A precondition proves that the target is current, but not that the list of machines is. Lowering the
 * target to a list that trails a launch would remove machines. So the list must have been begun a full
 * read lag after the group was first seen as it is now. Gives the time from which one may begin.
 */
export function untrustedUntil({ reads, reading }: GroupModel, env: Env): number | undefined {
  const trustedFrom = reads.steadySince + env.readLagMs;
  const mayTrailLaunch = env.machinesMayTrail && env.readLagMs > 0;
  return mayTrailLaunch && reading.began.at < trustedFrom ? trustedFrom : undefined;
}

/** The least that the cloud's target can be once it shows our writes, going by a read that does not. */
function lowestTarget({ writes, targetSize }: GroupModel, lagging: Reading): number {
  let target = lagging.target;
  for (const { write } of writes.recent) {
    if (write.kind === 'cancel') target -= write.from - write.to;
    if (write.kind !== 'remove') continue;
    const machines = Array.from(write.machines.keys(), (key) => lagging.machines.get(key));
    target -= machines.filter((machine) => machine && isLive(machine)).length;
  }
  return Math.min(target, targetSize);
}

export const removalKeys = (removals: readonly RequestOf<'remove'>[], env: Env): Set<string> =>
  new Set(removals.flatMap(({ ids }) => ids.map((id) => env.machineKey(id) ?? id)));

/** Whether no minimum has a say in removals that leave a target of `left`. */
export function sparesMinimum(
  { minSize, floor }: Sizes,
  left: number,
  removals: readonly RequestOf<'remove'>[],
): boolean {
  const isBound = minSize > 0 && removals.some(({ force }) => !force);
  return !(isBound && left < minSize) && !(floor > 0 && left <= floor);
}

/**
 * A delete by name sets no size, so it need not wait for reads to show our other writes. It does wait
 * if the lagging read disagrees about its machines, or if a minimum or a surplus depends on the size.
 */
export function mayRemoveFrom(
  model: GroupModel,
  lagging: Reading,
  removals: readonly RequestOf<'remove'>[],
  env: Env,
): boolean {
  if (!env.removesByName || lagging.began.at > model.reading.began.at + LONGEST_UNREAD_MS)
    return false;
  if (model.writes.recent.some(({ write, inDoubt }) => inDoubt || write.kind === 'shrink'))
    return false;
  if (env.canKeepTarget && (lagging.live > lagging.target || liveCount(model) > model.targetSize))
    return false;

  const keys = removalKeys(removals, env);
  for (const key of keys) {
    const [instance, machine] = [model.members.get(key)?.instance, lagging.machines.get(key)];
    // A removal of ours that has failed leaves its machines `deleting` until a read is believed.
    const isLeft = isLeaving(machine) || isBeingRemoved(model, key);
    if (instance ? instance.state === 'deleting' && isLeft : !machine) continue;
    if (!instance?.countsTowardTarget || !machine || !isLive(machine)) return false;
  }

  const sizes = sizesOf(model, env);
  return sparesMinimum(sizes, lowestTarget(model, lagging) - sizes.doubtful - keys.size, removals);
}

/** Whether two writes met a conflict on what the latest read still shows, which then probably lags. */
export function isStuckOn({ reading }: GroupModel, conflicts: readonly Reading[]): boolean {
  const { revision } = reading.snapshot;
  const same = conflicts.filter(
    (it) => it.snapshot.revision === revision && it.live === reading.live,
  );
  return revision !== undefined && same.length > 1;
}

/** Whether a request names a machine that the cloud has launched for us, and that reads may not list yet. */
function namesUnlisted(
  { placeholders, reading }: GroupModel,
  requests: readonly Request[],
  env: Env,
): boolean {
  const awaited = new Set(
    placeholders.flatMap(({ named }) =>
      named && reading.began.at < named.visibleAt ? named.key : [],
    ),
  );
  const isAwaited = (id: string): boolean => awaited.has(env.machineKey(id) ?? id);
  return awaited.size > 0 && requests.some((it) => 'ids' in it && it.ids.some(isAwaited));
}

/** Whether the read that has just ended is good enough for these requests. `isCurrent` if it shows all our writes. */
export function mayPlanFrom(
  model: GroupModel,
  requests: readonly Request[],
  isCurrent: boolean,
  env: Env,
): boolean {
  if (namesUnlisted(model, requests, env)) return false;
  if (!isCurrent) {
    if (requests.some(needsCurrentRead)) return false;
    const { lagging } = model.reads;
    const removals = requests.filter((request) => request.kind === 'remove');
    const onlyRemoves = removals.length > 0 && removals.length === requests.length;
    return onlyRemoves && lagging !== undefined && mayRemoveFrom(model, lagging, removals, env);
  }
  if (requests.some((it) => it.kind === 'protect' && it.on)) return mayProtectFrom(model, env);
  // An increase that adds sets no size, and so can undo nothing.
  const setsSize = requests.some(grows) && !growsByAdding(model, env);
  return !setsSize || mayGrowFrom(model, env);
}
