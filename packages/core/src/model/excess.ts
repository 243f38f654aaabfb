// An increase that adds has no precondition, so only a later read can tell whether it still fits.
import { isLive, type Reading } from './reading.js';
import { among } from './ticket.js';

export interface Addition {
  /** The keys of the machines that it made. The last are the first to go. */
  readonly keys: readonly string[];
  /** Fingerprints of the machines that it was planned from. */
  readonly known: string;
  readonly maxSize: number;
}

/**
 * The keys of our machines that are above the maximum. No read tells which writer was later, and both
 * must not yield. So the one whose machines sort last does, and the other `mayWait` for that.
 */
export function excessIn({ machines, live }: Reading, { keys, known, maxSize }: Addition) {
  if (live <= maxSize) return { keys: [], mayWait: false };
  const ours = keys.filter((key) => {
    const machine = machines.get(key);
    return machine && isLive(machine);
  });
  const [isOurs, isOld, [lowest = '']] = [new Set(keys), among(known), keys.toSorted()];
  const behind = [...machines].filter(
    ([key, it]) => key > lowest && isLive(it) && !isOurs.has(key) && !isOld(it),
  );
  const excess = ours.slice(-(live - maxSize));
  const mayWait = excess.length > 0 && live - behind.length - maxSize < excess.length;
  return { keys: excess, mayWait };
}
