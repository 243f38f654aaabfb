// What a roll leaves in the cloud while it has moved the target, so that another process can end it.
// Users store it, so a new form needs a new version.
import { CloudError } from '../errors.js';

/** The tag for a driver to keep it in. */
export const ROLL_TAG = 'nodegroups-roll';

/** No step of a roll should take so long. */
const ABANDONED_AFTER_MS = 60 * 60_000;
const FORM = /^v1-(\w{9})-([0-9a-f]{6})((?:-\w{1,7}){6})$/;
/** In base 36 it fits the shortest of the clouds' tags. */
const BASE = 36;

export interface RollMark {
  readonly at: number;
  /** Tells one call of `replaceNodes` from another. */
  readonly rollId: string;
  /** The target without the roll. */
  readonly size: number;
  /** How far above and below that the roll may have left the target. */
  readonly above: number;
  readonly below: number;
  /** How many machines were ready when the roll began. */
  readonly ready: number;
  /** The machines that the roll is not done with were made between these times. */
  readonly since: number;
  readonly until: number;
}

/** The time comes first, so that of two marks the later is the greater. */
export function writeRollMark(mark: RollMark): string {
  const { at, rollId, size, above, below, ready, since, until } = mark;
  const numbers = [size, above, below, ready, Math.floor(since / 1000), Math.floor(until / 1000)];
  const time = Math.floor(at).toString(BASE).padStart(9, '0');
  return ['v1', time, rollId, ...numbers.map((it) => it.toString(BASE))].join('-');
}

export function readRollMark(text: string | undefined): RollMark | undefined {
  const [, time = '', rollId, rest = ''] = FORM.exec(text ?? '') ?? [];
  if (rollId === undefined) return undefined;
  const [at = 0, size = 0, above = 0, below = 0, ready = 0, since = 0, until = 0] = (time + rest)
    .split('-')
    .map((it) => parseInt(it, BASE) || 0);
  return { at, rollId, size, above, below, ready, since: 1000 * since, until: 1000 * until };
}

export const takenOver = (groupId: string): CloudError =>
  new CloudError('conflict', `another roll of "${groupId}" has taken over`);

export function rollWarnings(text: string | undefined, now: number): string[] {
  const mark = readRollMark(text);
  if (!mark || now < mark.at + ABANDONED_AFTER_MS) return [];
  return [
    `a roll that began at a size of ${mark.size} has not ended, and may have left another: run it again`,
  ];
}
