// The value of the guard's tag, by which another process can lift a guard: `<time> <list> <marks>`.
// A tag holds 256 characters, so each instance is a short hash, and the shorter list is the one kept.
import { createHash } from 'node:crypto';

const MARK_LENGTH = 5;
const MOST_MARKS = 44;
const FORMAT = /^(\S+) (only|except|some) ?([\w-]*)$/;

export interface GuardTag {
  /** `NaN` if garbled. */
  readonly since: number;
  /**
   * The guard protected `only` the instances listed, all `except` them, or `some` more than fit.
   * Version 0.1.0 wrote the time alone, and suspended `Terminate` instead.
   */
  readonly kind: 'only' | 'except' | 'some' | 'suspension';
  lists(id: string): boolean;
}

const markOf = (id: string): string =>
  createHash('sha256').update(id).digest('base64url').slice(0, MARK_LENGTH);

/** `guarded` are the provider ids that the guard protects, and `others` those that the user does. */
export function writeGuardTag(
  since: number,
  guarded: readonly string[],
  others: readonly string[],
): string {
  const value = (kind: GuardTag['kind'], ids: readonly string[]): string =>
    `${new Date(since).toISOString()} ${kind} ${ids.map(markOf).join('')}`;
  if (guarded.length <= MOST_MARKS) return value('only', guarded).trim();
  if (others.length <= MOST_MARKS) return value('except', others).trim();
  return value('some', guarded.slice(0, MOST_MARKS));
}

export function readGuardTag(value: string): GuardTag {
  const [, time = value, kind = 'suspension', list = ''] = FORMAT.exec(value) ?? [];
  const marks = new Set(list.match(new RegExp(`.{${MARK_LENGTH}}`, 'g')));
  return {
    since: Date.parse(time),
    kind: kind as GuardTag['kind'],
    lists: (id) => marks.has(markOf(id)),
  };
}
