// What callers see of a group.
import type { GroupHealth, Instance } from '../api/node-group.js';
import type { CloudError } from '../errors.js';
import type { Bounds } from '../parse/node-group-spec.js';
import { type Env, type GroupModel, growsByAdding, liveCount } from './group.js';
import { rollWarnings } from './roll-mark.js';
import { boundsWithin, effectiveBounds, type Sizes } from './sizing.js';

/** Why the latest listing failed, which leaves every group stale. */
export interface ListingError {
  readonly error: CloudError;
  readonly at: number;
}

export function findNode(model: GroupModel, providerId: string, env: Env): Instance | undefined {
  const member = model.members.get(env.machineKey(providerId) ?? '');
  if (member || model.placeholders.length === 0) return member?.instance;
  return model.nodes.findLast(({ id }) => id === providerId);
}

export const boundsOf = ({ bounds, reading, targetSize }: GroupModel): Bounds =>
  effectiveBounds(bounds, reading.snapshot, targetSize);

/** What the group counts for against the resource limits. */
export const claimedSize = (model: GroupModel): number =>
  Math.max(model.targetSize, liveCount(model), model.writes.reservedSize, model.writes.heldSize);

export function sizesOf(model: GroupModel, env: Env): Sizes {
  const { limits, cannotGrow, cannotShrink, cannotRemove } = model.reading.snapshot;
  return {
    ...boundsWithin(model.bounds, limits),
    groupId: env.groupId,
    target: model.targetSize,
    live: liveCount(model),
    cancellable: env.target.cancellable(model),
    doubtful: env.target.doubtful(model),
    floor: limits?.minSize ?? 0,
    growsByAdding: growsByAdding(model, env),
    cannotGrow,
    cannotShrink,
    cannotRemove,
  };
}

/** Whether nothing is under way that a later read would show. */
export const isSettled = (model: GroupModel): boolean =>
  liveCount(model) === model.targetSize &&
  !model.reading.snapshot.unfinished &&
  model.nodes.every(({ state, failure, power }) => {
    const isSwitching = power === 'starting' || power === 'stopping';
    return failure !== undefined || (state === 'running' && !isSwitching);
  });

export function warningsOf(model: GroupModel): string[] {
  const { minSize, maxSize } = model.bounds;
  const { snapshot, rollMark, began } = model.reading;
  const { limits, warnings: ofDriver = [] } = snapshot;
  const warnings = [...ofDriver, ...model.stuckWarnings, ...rollWarnings(rollMark, began.at)];
  // An infinite maximum leaves the bounds to the cloud.
  if (!limits || maxSize === Infinity || (minSize >= limits.minSize && maxSize <= limits.maxSize))
    return warnings;
  return [
    ...warnings,
    `its bounds, ${minSize} to ${maxSize}, are cut to the cloud's own, ${limits.minSize} to ${limits.maxSize}: change one to match the other`,
  ];
}

export function isUnfinished({ reads, writes, reading }: GroupModel, env: Env): boolean {
  // Only a read can tell whether the latest write left anything.
  const hasUnreadWrite = writes.inFlight !== undefined || reads.shownOrder > reading.began.order;
  return reading.snapshot.unfinished === true || (env.canFinish && hasUnreadWrite);
}

export function healthOf(model: GroupModel, env: Env, listing?: ListingError): GroupHealth {
  const { reads } = model;
  const error =
    reads.error ?? (listing && listing.at >= reads.observedAt ? listing.error : undefined);
  return {
    observedAt: new Date(reads.observedAt),
    ...(error && { error }),
    warnings: warningsOf(model),
    ...(isUnfinished(model, env) && { unfinished: true }),
    ...(model.reading.rollMark !== undefined && { rolling: true }),
  };
}
