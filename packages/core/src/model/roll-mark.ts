// What a roll leaves in the cloud while it has moved the target, so that another process can end it.
// Users store it, so a new form needs a new version.
import { CloudError } from '../errors.js';

/** The tag for a driver to keep it in. */
export const ROLL_TAG = 'nodegroups-roll';

/** No step of a roll should take so long. */
const ABANDONED_AFTER_MS = 60 * 60_000;
const FORM = /^v1-(\d{13})-([0-9a-f]{8})-(\d{1,6})-(\d{1,6})-(\d{1,6})-(\d{1,6})$/;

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
}

/** The time comes first, so that of two marks the later is the greater. */
export const writeRollMark = ({ at, rollId, size, above, below, ready }: RollMark): string =>
  ['v1', String(Math.floor(at)).padStart(13, '0'), rollId, size, above, below, ready].join('-');

export function readRollMark(text: string | undefined): RollMark | undefined {
  const [, time, rollId, ...numbers] = FORM.exec(text ?? '') ?? [];
  const [size = 0, above = 0, below = 0, ready = 0] = numbers.map(Number);
  return rollId === undefined ? undefined : { at: Number(time), rollId, size, above, below, ready };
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
