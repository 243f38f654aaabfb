import type { Clock, GroupLock } from '@nodegroups/core';
import type { ManualClock } from '../../manual-clock.js';

/** What the lock checks need to know of a lock and its store. */
export interface LockHarness {
  /**
   * A new replica's lock, on the store that all share. It must take all its time from `clock`: the
   * checks set that wrong, and freeze the replica by holding back its timers.
   */
  connect(clock: Clock): GroupLock | Promise<GroupLock>;
  /** How long a dead holder keeps the others waiting. */
  readonly durationMs: number;
  /** The store's clock, if it is simulated. Without it, a check takes up to two durations. */
  readonly clock?: ManualClock | undefined;
  /** From now on, that replica's calls do not reach the store. */
  cutOff?(lock: GroupLock): void;
  close?(): void | Promise<void>;
}
