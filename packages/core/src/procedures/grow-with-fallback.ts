import type { CallOptions, Instance } from '../api/node-group.js';
import type { CloudProvider } from '../api/provider.js';
import { assertProvider } from '../arguments.js';
import type { Failure } from '../errors.js';
import { assertFallback, Fallback } from './fallback.js';
import { watcherOf } from './watcher.js';

export interface FallbackResult {
  /** The machines won. All run, except one still starting that may be another process's, and so was left. */
  readonly instances: readonly Instance[];
  readonly shortfall: number;
  /** Why each group that was tried gave less than was missing. */
  readonly failures: ReadonlyMap<string, Failure>;
}

/**
 * Gets `count` machines from the groups, in order. It takes what each can give, and removes the failed
 * machines and placeholders before it moves on, so it never ends with more than `count`. After an outright
 * refusal for bounds, quota or capacity, it asks that group for half as many.
 *
 * @throws CloudError if aborted, after that clean-up, or if it cannot tell or undo what a write did.
 * The error's `accepted` names the machines won until then, which are kept.
 */
export async function growWithFallback(
  provider: CloudProvider,
  groupIds: readonly string[],
  count: number,
  options: CallOptions & { timeoutPerGroupMs: number },
): Promise<FallbackResult> {
  assertProvider(provider);
  assertFallback(groupIds, count, options);
  const failures = new Map<string, Failure>();
  // A group that is skipped is passed over; a name that nobody registered is a mistake.
  const groups = groupIds.flatMap((id) => {
    const reason = provider.skipped.find((skipped) => skipped.id === id)?.reason;
    if (reason) failures.set(id, reason);
    return reason ? [] : [provider.nodeGroup(id)];
  });

  const fallback = new Fallback(count, options);
  await fallback.run(
    [...new Set(groups)].map((group) => ({ group, watcher: watcherOf(provider, group) })),
  );
  for (const [{ id }, failure] of fallback.failures) failures.set(id, failure);
  return {
    instances: fallback.won.map(({ instance }) => instance),
    shortfall: fallback.shortfall,
    failures,
  };
}
