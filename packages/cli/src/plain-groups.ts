// A plain group has no target in the cloud. What only this process knows of it is lost when it exits.
import { CloudError, type NodeGroup, type Operation } from '@nodegroups/core';
import { quote, throwIfAborted } from '@nodegroups/core/driver';
import { count, describeFailure } from './output/text.js';

export const isPlain = (group: NodeGroup): boolean => group.launch !== undefined;

/** The next command counts only the machines that reads show, so "grow --to" would launch again. */
export async function stayUntilShown(group: NodeGroup, signal: AbortSignal): Promise<void> {
  // It sends nothing, and is planned from a read that shows every earlier write.
  await group.growTo(0, { dryRun: true, signal }).catch(() => throwIfAborted(signal));
}

/** No later command could tell of the machines that a partial launch left out. */
export function assertAllLaunched(group: NodeGroup, { from, to, instanceIds }: Operation): void {
  const failures = group.nodes().flatMap((it) => (it.placeholder && it.failure) || []);
  const [failure] = failures;
  if (!failure) return;
  const isReplacement = from === to;
  throw new CloudError(
    failure.code,
    `${count(failures.length, 'machine')} of ${quote(group.id)} not launched: ${describeFailure(failure)}`,
    { effect: isReplacement || instanceIds?.length ? 'partial' : 'none' },
  );
}
