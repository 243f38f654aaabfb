// Lowering the target by placeholders, which must cost no machine.
import type { GroupModel } from '../group.js';
import { withdraw } from '../ownership.js';
import { failedOf, pendingOf, type Placeholder } from '../placeholders.js';
import { afterDecrease, assertMayDelete, lowered } from '../sizing.js';
import type { RequestOf, WriteOf } from '../write.js';
import { doomedMembers, type Draft, NOTHING, type Planned, type WriteKind } from './kind.js';

/** The failed go first, and then the newest. One that the cloud has named a machine for never goes. */
const cancelOrder = (all: readonly Placeholder[]): Placeholder[] => [
  ...failedOf(all),
  ...pendingOf(all)
    .filter(({ named }) => !named)
    .reverse(),
];

function lowerTo({ sizes }: Draft, to: number, placeholderIds: readonly string[]): Planned {
  const from = sizes.target;
  const write = to < from ? ({ kind: 'cancel', from, to, placeholderIds } as const) : undefined;
  return { from, to, expectation: NOTHING, write };
}

export const planDecrease = (draft: Draft, { delta }: RequestOf<'decrease'>): Planned =>
  lowerTo(draft, afterDecrease(draft.sizes, delta, draft.reportedTarget), []);

export function planCancel(draft: Draft, request: RequestOf<'cancel'>): Planned {
  const { sizes } = draft;
  const named = doomedMembers(draft, request).filter(({ state }) => state !== 'deleting');
  assertMayDelete(sizes, named, request);
  const asked = new Set(named.map(({ id }) => id));
  const placeholderIds = cancelOrder(draft.model.placeholders)
    .map(({ id }) => id)
    .filter((id) => asked.has(id));
  const count = Math.min(placeholderIds.length, sizes.cancellable);
  return lowerTo(draft, lowered(sizes, count), placeholderIds);
}

function cancelledBy({ placeholders }: GroupModel, write: WriteOf<'cancel'>): Placeholder[] {
  const asked = new Set(write.placeholderIds);
  return cancelOrder(placeholders)
    .filter(({ id }) => asked.size === 0 || asked.has(id))
    .slice(0, Math.max(0, write.from - write.to));
}

export const cancel: WriteKind<WriteOf<'cancel'>> = {
  show: (model, { write, answeredAt }, _accepted, env) =>
    withdraw(model, cancelledBy(model, write), answeredAt, env),

  suspect(model, { write }) {
    const cancelled = new Set(cancelledBy(model, write));
    const mark = (it: Placeholder) => (cancelled.has(it) ? { ...it, cancelling: true } : it);
    return { ...model, placeholders: model.placeholders.map(mark) };
  },
};
