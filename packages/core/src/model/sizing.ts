// The arithmetic of every write, with no I/O. Each function returns the new target, or throws.
import type { Instance } from '../api/node-group.js';
import { CloudError, type Failure, reviseError } from '../errors.js';
import type { Bounds } from '../parse/node-group-spec.js';
import type { GroupSnapshot } from '../spi/snapshot.js';
import { isLive, LARGEST_GROUP } from './reading.js';
import type { RemovalOptions } from './write.js';

export interface Sizes extends Bounds {
  readonly groupId: string;
  readonly target: number;
  readonly live: number;
  /** Placeholders that no launch in flight will fill. */
  readonly cancellable: number;
  /** Placeholders that may be no launch, but a removal that the cloud's target does not show yet. */
  readonly doubtful: number;
  /** The cloud's own minimum, below which it will not lower the target. */
  readonly floor: number;
  readonly growsByAdding?: boolean;
  readonly cannotGrow?: Failure;
  readonly cannotShrink?: Failure;
  readonly cannotRemove?: Failure;
}

/** The user's bounds, within the cloud's own. */
export function boundsWithin(wanted: Bounds, limits: Bounds | undefined): Bounds {
  const maxSize = Math.min(wanted.maxSize, limits?.maxSize ?? Infinity);
  return { minSize: Math.min(maxSize, Math.max(wanted.minSize, limits?.minSize ?? 0)), maxSize };
}

/** The bounds to report: a group that cannot move one way says so, and an autoscaler picks another. */
export function effectiveBounds(wanted: Bounds, snapshot: GroupSnapshot, target: number): Bounds {
  const bounds = boundsWithin(wanted, snapshot.limits);
  const maxSize = snapshot.cannotGrow ? Math.min(bounds.maxSize, target) : bounds.maxSize;
  const kept = snapshot.cannotRemove
    ? Math.min(target, snapshot.machines.filter(isLive).length)
    : 0;
  const minSize = Math.max(bounds.minSize, snapshot.cannotShrink ? target : kept);
  return { minSize: Math.min(minSize, maxSize), maxSize };
}

function refuse(action: string, reason: string): never {
  throw new CloudError('out-of-bounds', `cannot ${action}: ${reason}`);
}

function assertAble(action: string, obstacle: Failure | undefined): void {
  if (obstacle) throw reviseError(obstacle, { message: `cannot ${action}: ${obstacle.message}` });
}

/** What an increase adds to. Setting a target below the live machines would cost some. */
export const growthBase = ({ target, live, growsByAdding }: Sizes): number =>
  growsByAdding ? target : Math.max(target, live);

function raise(sizes: Sizes, action: string, size: number): number {
  assertAble(action, sizes.cannotGrow);
  const max = Math.min(sizes.maxSize, LARGEST_GROUP);
  const now =
    growthBase(sizes) > sizes.target
      ? `it has ${sizes.live} machines`
      : `target is ${sizes.target}`;
  if (size > max) refuse(action, `${now}, maximum ${max}`);
  return size;
}

/** `spares` are machines above the target that count toward `delta`. */
export function afterIncrease(sizes: Sizes, delta: number, spares: number): number {
  return raise(sizes, `add ${delta} to "${sizes.groupId}"`, growthBase(sizes) + delta - spares);
}

export function afterGrowTo(sizes: Sizes, size: number): number {
  if (size <= sizes.target) return sizes.target;
  return raise(sizes, `grow "${sizes.groupId}" to ${size}`, Math.max(size, growthBase(sizes)));
}

/** `reported` is the target that the caller saw: what has gone since then counts toward `delta`. */
export function afterDecrease(sizes: Sizes, delta: number, reported: number): number {
  const { groupId, target, live, minSize, cancellable } = sizes;
  const goal = Math.max(reported, target) + delta;
  if (goal >= target) return target;

  const action = `lower the target of "${groupId}" by ${-delta}, from ${target} to ${goal}`;
  assertAble(action, sizes.cannotShrink);
  if (goal < live) refuse(action, `it has ${live} machines, and only deleteNodes removes one`);
  if (goal < minSize) refuse(action, `its minimum is ${minSize}`);
  if (target - goal > cancellable) {
    throw new CloudError(
      'conflict',
      `cannot ${action}: ${target - live - cancellable} machines are being launched`,
    );
  }
  return goal;
}

/** Checks a whole delete, of which the `counted` lower the target. The minimum protects working machines, not failed launches or placeholders. */
export function assertMayDelete(
  sizes: Sizes,
  instances: readonly Instance[],
  { force, replace }: RemovalOptions,
  counted = instances.filter(({ countsTowardTarget }) => countsTowardTarget),
): void {
  if (instances.length === 0) return;
  const action = `delete ${instances.length} from "${sizes.groupId}"`;
  assertAble(action, sizes.cannotShrink);
  if (instances.some(({ placeholder }) => !placeholder)) assertAble(action, sizes.cannotRemove);
  if (replace)
    return assertAble(`replace ${instances.length} in "${sizes.groupId}"`, sizes.cannotGrow);
  const costsWorkingMachine = counted.some(({ placeholder, failure }) => !placeholder && !failure);
  if (!costsWorkingMachine || force) return;
  const { target, doubtful, minSize } = sizes;
  if (target - counted.length < minSize) refuse(action, `target is ${target}, minimum ${minSize}`);
  if (target - doubtful - counted.length < minSize)
    refuse(
      action,
      `target is ${target}, which may count ${doubtful} being deleted, minimum ${minSize}`,
    );
}

/** The target without `count` machines or placeholders, as far as the cloud lets it fall. */
export function lowered({ target, floor }: Sizes, count: number): number {
  return target - Math.min(count, Math.max(0, target - floor));
}

export function afterShrink(sizes: Sizes, size: number, protectedCount: number): number {
  if (size >= sizes.target) return sizes.target;
  const action = `shrink "${sizes.groupId}" to ${size}`;
  assertAble(action, sizes.cannotShrink ?? sizes.cannotRemove);
  if (size < sizes.minSize) refuse(action, `its minimum is ${sizes.minSize}`);
  // As far as it can: a queue worker calls this while some of its machines are busy.
  return Math.min(sizes.target, Math.max(size, protectedCount));
}
