import type { Bounds, Failure, GroupSnapshot } from '@nodegroups/core';
import { readTemplateTags, ROLL_TAG } from '@nodegroups/core/driver';
import { type GroupDescription, liveCountOf, targetOf } from './description.js';
import { readGroupTag } from './group-tag.js';
import type { Assessment } from './safeguards.js';
import { TEMPLATE_TAGS } from './tags.js';
import { warningsOf } from './warnings.js';

export type AsgSnapshot = GroupSnapshot & Pick<Assessment, 'group' | 'toKeep'>;

const UNEQUAL_WEIGHTS: Failure = {
  code: 'unsupported',
  message: 'its instance types have unequal weights, so its capacity is no number of nodes',
};

const suspension = (process: string): Failure => ({
  code: 'unsupported',
  message: `its ${process} process is suspended`,
  cloudCode: `${process}Suspended`,
});

/** The group's own bounds, in nodes. */
export function limitsOf(group: GroupDescription): Bounds {
  const { unitsPerNode } = group;
  if (!unitsPerNode) return { minSize: 0, maxSize: Math.max(group.maxSize, liveCountOf(group)) };
  const minSize = Math.ceil(group.minSize / unitsPerNode);
  return { minSize, maxSize: Math.max(minSize, Math.floor(group.maxSize / unitsPerNode)) };
}

export function toSnapshot(
  assessment: Assessment,
  facts: { growsByAdding: boolean; autoprovisioned: boolean; warnings: readonly string[] },
): AsgSnapshot {
  const { group, launches, unfinished } = assessment;
  const obstacle = (process: string): Failure | undefined => {
    if (!group.unitsPerNode) return UNEQUAL_WEIGHTS;
    return group.suspendedProcesses.includes(process) ? suspension(process) : undefined;
  };
  const cannotGrow = obstacle('Launch');
  const cannotRemove = obstacle('Terminate');
  const obstacles = new Set([cannotGrow, cannotRemove].flatMap((it) => it?.message ?? []));
  const { options, warnings: badTags } = readTemplateTags(group.tags, TEMPLATE_TAGS);

  return {
    group,
    toKeep: assessment.toKeep,
    machines: group.machines,
    targetSize: targetOf(group),
    launching: launches.launching,
    launchFailure: launches.launchFailure,
    growsByAdding: facts.growsByAdding,
    limits: limitsOf(group),
    cannotGrow,
    cannotShrink: group.unitsPerNode ? undefined : UNEQUAL_WEIGHTS,
    cannotRemove,
    rollMark: readGroupTag(group.tags, ROLL_TAG),
    unfinished,
    protectsNewMachines: group.protectsNewInstances,
    autoprovisioned: facts.autoprovisioned,
    tags: group.tags,
    options,
    // A denial that was found at the start is found again when it strikes.
    warnings: [
      ...new Set([
        ...obstacles,
        ...warningsOf(group, launches),
        ...badTags,
        ...assessment.warnings,
        ...facts.warnings,
      ]),
    ],
  };
}
