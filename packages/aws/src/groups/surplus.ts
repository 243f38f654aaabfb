// Which instances above the desired capacity are kept, by raising it before AWS picks victims.
import { type GroupDescription, liveCountOf, targetOf } from './description.js';
import type { Launches } from './launches.js';
import { isLive } from './lifecycle-state.js';

/** Without activities to read, a launch is given this long to be listed. */
const BLIND_MS = 30_000;
/** By then a late launch has been listed, and AWS has scaled in if it can. */
const SURPLUS_LASTS_MS = 5 * 60_000;

/** A write that lowered the desired capacity, from a read that may have missed something. */
export interface Lowering {
  /** The machines that it knew of. Any other is a latecomer. */
  readonly known: readonly string[];
  /** The machines that it terminated. AWS or another process may have done so already. */
  readonly named: readonly string[];
  readonly by: number;
  /** The target that it left, if that is known. */
  readonly to?: number;
  /** No read before this can end the watch. */
  readonly watchUntil: number;
}

/** The part of a lowering that took effect. A machine that AWS refused stays, and may be in the surplus. */
export function narrow(lowering: Lowering, reached: readonly string[]): Lowering {
  const { by, to } = lowering;
  const named = lowering.named.filter((id) => reached.includes(id));
  const missed = lowering.named.length - named.length;
  return { ...lowering, named, by: by - missed, to: to === undefined ? to : to + missed };
}

interface Watch extends Lowering {
  /** From then on, reads show the write. */
  readonly shownAt: number;
  /** When the write was made, or the group last read. */
  readonly seenAt: number;
  readonly kept: number;
}

/**
 * Watches one group after a lowering, until reads show that it left no surplus. AWS documents no way to
 * make a termination conditional. What is kept may be the spare of a rebalance that had just begun.
 */
export class SurplusWatch {
  readonly #readLagMs: number;
  #watch: Watch | undefined;

  constructor(readLagMs: number) {
    this.#readLagMs = readLagMs;
  }

  get isOpen(): boolean {
    return this.#watch !== undefined;
  }

  /** The target that our writes have left, which a read may not show yet. */
  get target(): number | undefined {
    return this.#watch?.to;
  }

  open(lowering: Lowering, at: number): void {
    const earlier = this.#watch;
    this.#watch = {
      known: earlier?.known ?? lowering.known,
      named: [...(earlier?.named ?? []), ...lowering.named],
      by: (earlier?.by ?? 0) + lowering.by,
      to: lowering.to,
      watchUntil: Math.max(earlier?.watchUntil ?? 0, lowering.watchUntil),
      shownAt: at + this.#readLagMs,
      seenAt: Math.max(earlier?.seenAt ?? 0, at),
      kept: earlier?.kept ?? 0,
    };
  }

  /** After a long gap AWS has dealt with any surplus of ours, so one that shows now is another writer's. */
  noteRead(group: GroupDescription): void {
    const watch = this.#watch;
    if (!watch) return;
    const isOver = group.readAt > watch.seenAt + SURPLUS_LASTS_MS && canScaleIn(group);
    const seenAt = Math.max(watch.seenAt, group.readAt);
    this.#watch = { ...watch, seenAt, by: isOver ? watch.kept : watch.by };
  }

  noteKept(to: number, kept: number): void {
    if (this.#watch) this.#watch = { ...this.#watch, to, kept: this.#watch.kept + kept };
  }

  close(): void {
    this.#watch = undefined;
  }

  /** No more than our own writes can have caused, so that another writer's scale-in goes ahead. */
  toKeep(group: GroupDescription): number {
    if (!this.#watch) return 0;
    const { by, kept, shownAt } = this.#watch;
    const [known, named] = [new Set(this.#watch.known), new Set(this.#watch.named)];
    // One that is still live when reads must show the write was not reached by it.
    const isGoing = (id: string): boolean => named.has(id) && group.readAt < shownAt;
    const staying = group.machines.filter((it) => isLive(it) && !isGoing(it.id));
    const latecomers = staying.filter(({ id }) => !known.has(id)).length;
    const ours = Math.min(by, latecomers + named.size) - kept;
    return Math.max(0, Math.min(ours, keepable(group, staying.length)));
  }

  /** Whether only a launch under way could still leave a surplus. */
  mayClose(group: GroupDescription): boolean {
    const watch = this.#watch;
    if (!watch || group.readAt < watch.watchUntil || this.toKeep(group) > 0) return false;
    const named = new Set(watch.named);
    const showsWrite =
      targetOf(group) === watch.to && !group.machines.some((it) => isLive(it) && named.has(it.id));
    return showsWrite || group.readAt >= watch.shownAt;
  }

  closeIfClear(group: GroupDescription, { launching }: Launches): void {
    if (!this.#watch || !this.mayClose(group)) return;
    const isClear =
      launching === undefined
        ? group.readAt >= this.#watch.shownAt + BLIND_MS
        : launching === 0 || liveCountOf(group) + launching <= targetOf(group);
    if (isClear) this.close();
  }
}

const canScaleIn = ({ machines, suspendedProcesses }: GroupDescription): boolean =>
  !suspendedProcesses.includes('Terminate') && machines.some((it) => isLive(it) && !it.protected);

/** How far the target can rise toward that many machines. */
const keepable = (group: GroupDescription, machines: number): number =>
  Math.min(machines, Math.ceil(group.maxSize / (group.unitsPerNode ?? 1))) - targetOf(group);

/**
 * The surplus of a group that protects all its instances. AWS cannot remove it, and would meanwhile
 * replace no machine that is lost. One that a replacement made is AWS's own to resolve.
 */
export function protectedSurplusOf(group: GroupDescription, { isReplacing }: Launches): number {
  const live = group.machines.filter(isLive);
  const isStuck =
    group.protectsNewInstances &&
    isReplacing === false &&
    live.every((machine) => machine.protected && machine.state === 'running');
  return isStuck ? Math.max(0, keepable(group, live.length)) : 0;
}
