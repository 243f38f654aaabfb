/** What the model has asked of one group, and what else has happened to it. */
export class Account {
  /** The most that the increases asked for can add, and what the cloud has seen added. */
  allowed = 0;
  raised = 0;
  /** The most that the deletes, decreases and rollbacks asked for can still take away. */
  mayLower = 0;
  size = 0;
  writesInFlight = 0;
  changedOutsideAt = -Infinity;
  /** A write in flight may have been planned from a size that someone else has changed. */
  isRacing = false;
  /** Such a write was still on its way to the cloud when its process ended. */
  isRacingLate = false;
  /** Any write was. */
  hasOrphan = false;
  /** A write has been sent in the one race that a cloud without compare-and-set is allowed to lose. */
  hasLostARace = false;
  /** For each process: its writes in flight, and when the last one ended. */
  readonly writers = new Map<object, { count: number; endedAt: number }>();
  /** A delete has been sent that the minimum does not bind. */
  mayPassMinimum = false;
  /** The machines that were there before the first roll that may have left a mark. */
  beforeRolls: Set<string> | undefined;
  rolls = 0;
  /** For each replacement in flight: the largest that the group has been since it began. */
  readonly holds = new Set<{ size: number }>();
  /** For each call in flight that takes back its own machines: those that are older than it. */
  readonly rollbacks = new Set<Set<string>>();
}
