// A group has no labels, so a roll's mark goes at the end of its description.
import { ROLL_TAG } from '@nodegroups/core/driver';

const MARK = new RegExp(` ?\\[${ROLL_TAG}=([a-z0-9-]+)\\]`);

export const rollMarkIn = (description: string): string | undefined => MARK.exec(description)?.[1];

export function withRollMark(description: string, mark: string | undefined): string {
  const own = description.replaceAll(new RegExp(MARK, 'g'), '');
  return mark === undefined ? own : `${own}${own && ' '}[${ROLL_TAG}=${mark}]`;
}
