import { withSignals } from '../abort.js';
import type { InstanceDetails } from '../api/node-group.js';
import { findNode } from '../model/view.js';
import { namedMembers } from '../model/writes/kind.js';
import { detailsOf } from '../runtime/details.js';
import { askAboutStrangers, membershipOf } from '../runtime/questions.js';
import type { GroupRunner } from '../runtime/runner.js';

/** All the group's machines, or those of `ids` that are still there. */
export function describeNodes(
  group: GroupRunner,
  ids: readonly string[] | undefined,
  caller: AbortSignal | undefined,
): Promise<InstanceDetails[]> {
  const { env, context } = group;
  return withSignals([caller, context.closing], async ({ signal }) => {
    // One may be newer than the last read, as those are that a launch has just named.
    if (ids?.some((id) => !findNode(group.model, id, env))) {
      await group.readFresh(signal);
      await askAboutStrangers(group, ids, signal);
    }
    const { model } = group;
    const named = ids ? namedMembers({ model, env, ...membershipOf(group) }, ids) : model.nodes;
    const machines = model.exists ? named.filter(({ placeholder }) => !placeholder) : [];
    return detailsOf(group).describe(machines, signal);
  });
}
