import type { Instance, NodeGroup } from '@nodegroups/core';

export type Status = 'running' | 'starting' | 'failed' | 'deleting' | 'standby';

export function statusOf({ state, failure, countsTowardTarget }: Instance): Status {
  if (state === 'deleting') return 'deleting';
  if (failure) return 'failed';
  if (!countsTowardTarget) return 'standby';
  return state === 'creating' ? 'starting' : 'running';
}

export function countByStatus(group: NodeGroup): Record<Status, number> {
  const counts = { running: 0, starting: 0, failed: 0, deleting: 0, standby: 0 };
  for (const node of group.nodes()) counts[statusOf(node)]++;
  return counts;
}

/** Those of `machines` that the group still has, and is not deleting, as they are now. */
export function staying(group: NodeGroup, machines: readonly Instance[]): Instance[] {
  const ids = new Set(machines.map(({ id }) => id));
  return group.nodes().filter(({ id, state }) => ids.has(id) && state !== 'deleting');
}
