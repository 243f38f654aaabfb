import type { CloudProvider, NodeGroup } from '@nodegroups/core';
import { quote, refreshUntilFinished } from '@nodegroups/core/driver';
import type { Invocation } from './invocation.js';

/** Most writes need only one read to show that they left nothing, which is not worth a word. */
const SILENT_MS = 250;
const PATIENCE_MS = 120_000;

/**
 * A write can leave work to later refreshes, such as lifting an Auto Scaling group's scale-in guard.
 * A server has those refreshes; a command must stay for them.
 */
export async function seeCleanUpThrough(
  { terminal, host: { clock } }: Invocation,
  provider: CloudProvider,
  group: NodeGroup,
  signal: AbortSignal | undefined,
): Promise<void> {
  const isUnfinished = (): boolean => group.health.unfinished === true;
  const refresh = (): Promise<void> => provider.refresh({ signal });
  const cleanUp = { clock, signal, isUrgent: true, isUnfinished, refresh };
  await refreshUntilFinished({ ...cleanUp, timeoutMs: SILENT_MS });
  if (isUnfinished()) terminal.note(`Cleaning up in ${quote(group.id)}.`);
  await refreshUntilFinished({ ...cleanUp, timeoutMs: PATIENCE_MS });
  if (isUnfinished())
    terminal.warn(`${quote(group.id)} has a clean-up left, which "delete --unfilled" resumes`);
}
