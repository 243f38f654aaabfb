// An increase that adds has no precondition, so only a later read can tell whether it still fits.
import { isLive, type Reading } from './reading.js';
import { among, type Growth, type Ticket } from './ticket.js';
import type { Request } from './write.js';

/** One request's share of a write that added machines by name. */
export interface Addition {
  readonly request: Request;
  /** The size that it was planned to leave. */
  readonly to: number;
  readonly keys: readonly string[];
  readonly ticket: Ticket<Growth>;
}

export interface Race {
  readonly additions: readonly Addition[];
  readonly maxSize: number;
  /** The keys of everyone else's machines. */
  readonly others: readonly string[];
  /** Of those, the ones that were there before, or that we yield to. */
  readonly ahead: readonly string[];
}

/** `first` is the first read to list our machines. Whoever adds after it is later, and answers for that. */
export function raceIn(first: Reading, additions: readonly Addition[], maxSize: number): Race {
  const ours = new Set(additions.flatMap(({ keys }) => keys));
  const others = [...first.machines].filter(([key]) => !ours.has(key));
  // No read tells who was later, and both must not yield. So the order of their names decides.
  const [lowest = ''] = [...ours].sort();
  const isOld = among(
    additions.find(({ keys }) => keys.length > 0)?.ticket.expectation.known ?? '',
  );
  const ahead = others.filter(([key, machine]) => key < lowest || isOld(machine));
  const keysOf = (entries: typeof others) => entries.map(([key]) => key);
  return { additions, maxSize, others: keysOf(others), ahead: keysOf(ahead) };
}

/** The machines that these requests would not have got, had the group been known to have `others`. */
function excessOf(additions: readonly Addition[], others: number, maxSize: number): string[] {
  const excess: string[] = [];
  let size = others;
  for (const { request, to, keys } of additions) {
    // A replacement may have been planned above the maximum.
    const fits = size + keys.length <= Math.max(maxSize, to);
    const missing = request.kind === 'growTo' ? request.size - size : fits ? Infinity : 0;
    const kept = Math.min(Math.max(0, missing), keys.length);
    size += kept;
    excess.push(...keys.slice(kept));
  }
  return excess;
}

/** The keys of our machines that are too many, and whether those behind us could still make room. */
export function judge({ additions, maxSize, others, ahead }: Race, { machines }: Reading) {
  const beside = (keys: readonly string[]): string[] => {
    const live = keys.flatMap((key) => machines.get(key) ?? []).filter(isLive);
    return excessOf(additions, live.length, maxSize);
  };
  const keys = beside(others);
  return { keys, mayWait: beside(ahead).length < keys.length };
}
