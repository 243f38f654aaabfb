// Storing a roll's mark in the cloud, or removing it.
import type { RequestOf, WriteOf } from '../write.js';
import { type Draft, NOTHING, type Planned, type WriteKind } from './kind.js';
import { isLeaving } from './remove.js';

/** Two, so that one eviction does not lose the mark. */
const BEARERS = 2;

export function planMark({ model, sizes }: Draft, { mark, doomed }: RequestOf<'mark'>): Planned {
  const { machines, rollMark } = model.reading;
  const staying = [...machines.values()].filter((it) => !isLeaving(it));
  const lasting = staying
    .filter(({ id, failure }) => !failure && !doomed.includes(id))
    .sort((a, b) => Number(!a.rollMark) - Number(!b.rollMark));
  // If the roll is about to delete them all, the mark must last as long as any does.
  const bearers = !mark ? [] : lasting.length > 0 ? lasting.slice(0, BEARERS) : staying;
  const stale = staying.filter((it) => it.rollMark !== undefined && !bearers.includes(it));
  const unchanged = { from: sizes.target, to: sizes.target };
  const write = { kind: 'mark', ...unchanged, mark, bearers, stale } as const;
  return { ...unchanged, expectation: NOTHING, write: mark === rollMark ? undefined : write };
}

export const mark: WriteKind<WriteOf<'mark'>> = {
  isHiddenBy: (write, { rollMark }) => rollMark !== write.mark,
  replaces: (_write, earlier) => earlier.kind === 'mark',
  infer: (write, { rollMark }, error) => (rollMark === write.mark ? { inferred: true } : error),
};
