// What a group's own record says, apart from its members.
import type { Failure } from '@nodegroups/core';
import { type ManagerJson, type MemberJson, preservesAny } from '../calls/shapes.js';
import { type Address, isRegion, lastPart, pathOf } from '../links.js';
import { type NodeMetadata, readNodeMetadata } from '../template/node-metadata.js';

export interface Manager {
  readonly address: Address;
  readonly zones: readonly string[];
  /** What its machines' names begin with. */
  readonly baseName: string;
  readonly description: string;
  readonly fingerprint: string | undefined;
  /** The path of the template that new machines get. */
  readonly template: string;
  /** That, and a canary's. */
  readonly currentTemplates: readonly string[];
  /** These replace the template's type. */
  readonly flexibleTypes: readonly string[];
  /** These beat the template's. */
  readonly labels: Readonly<Record<string, string>> | undefined;
  readonly nodeMetadata: NodeMetadata;
  readonly hasStandbyPool: boolean;
  /** It recreates a machine that is down. */
  readonly repairs: boolean;
  readonly cannotGrow: Failure | undefined;
  readonly cannotRemove: Failure | undefined;
  readonly whyNotRoll: Failure | undefined;
  readonly warnings: readonly string[];
}

export const hasStandbyPool = ({ standbyPolicy }: ManagerJson): boolean =>
  standbyPolicy?.mode === 'SCALE_OUT_POOL';

/** Google counts stopped and suspended machines apart. Here they count, unless Google keeps them as its pool. */
export function targetOf(json: ManagerJson): number {
  const { targetSize, targetStoppedSize = 0, targetSuspendedSize = 0 } = json;
  return targetSize + (hasStandbyPool(json) ? 0 : targetStoppedSize + targetSuspendedSize);
}

const unsupported = (message: string | false | undefined): Failure | undefined =>
  message ? { code: 'unsupported', message } : undefined;

/** Setting the size instead would remove machines whenever another writer raced it. */
function obstaclesOf(json: ManagerJson, { project, location, name }: Address) {
  const { type, replacementMethod, instanceRedistributionType } = json.updatePolicy ?? {};
  const cannotRemove = unsupported(
    isRegion(location) &&
      instanceRedistributionType !== 'NONE' &&
      `it redistributes its machines, so Google refuses to add any by name, and may delete others to even out the zones: run gcloud compute instance-groups managed update ${name} --project=${project} --region=${location} --instance-redistribution-type=none`,
  );
  const substitutes = unsupported(
    type === 'PROACTIVE' &&
      replacementMethod !== 'RECREATE' &&
      'it updates proactively by substitution, so Google refuses to add machines by name: set its update type to OPPORTUNISTIC, or its replacementMethod to RECREATE',
  );
  return { cannotGrow: cannotRemove ?? substitutes, cannotRemove };
}

function whyNotRoll(json: ManagerJson, members: readonly MemberJson[]): Failure | undefined {
  const { status, updatePolicy, versions = [] } = json;
  const isUpdating =
    updatePolicy?.type === 'PROACTIVE' && status?.versionTarget?.isReached === false;
  if (isUpdating) return { code: 'conflict', message: 'Google is updating its machines' };
  if (versions.length > 1)
    return {
      code: 'conflict',
      message: 'it has a canary, and a new machine may get either version',
    };
  const stateful = members.find((it) => preservesAny(it.preservedStateFromConfig));
  const why = isStateful(json)
    ? 'it has a stateful policy'
    : stateful && `its machine ${stateful.name} is stateful`;
  return unsupported(why && `${why}, and a new machine would not get the old state`);
}

const isStateful = ({ statefulPolicy }: ManagerJson): boolean =>
  preservesAny(statefulPolicy?.preservedState);

export async function toManager(
  json: ManagerJson,
  members: readonly MemberJson[],
  address: Address,
): Promise<Manager> {
  const { versions = [], allInstancesConfig, instanceFlexibilityPolicy } = json;
  // The version that has no size of its own gets all the machines that the others leave.
  const main = versions.find(({ targetSize: it }) => (it?.fixed ?? it?.percent) === undefined);
  const template = pathOf(main?.instanceTemplate ?? json.instanceTemplate ?? '');
  const selections = Object.values(instanceFlexibilityPolicy?.instanceSelections ?? {});
  const { metadata, labels } = allInstancesConfig?.properties ?? {};
  const obstacles = obstaclesOf(json, address);
  return {
    address,
    zones: json.distributionPolicy?.zones?.map(({ zone }) => lastPart(zone)) ?? [address.location],
    // A base such as `vm-###` asks Google for serial numbers.
    baseName: (json.baseInstanceName ?? address.name).replace(/-#.*/, ''),
    description: json.description ?? '',
    fingerprint: json.fingerprint,
    template,
    currentTemplates: [template, ...versions.map((it) => pathOf(it.instanceTemplate))],
    flexibleTypes: selections.flatMap(({ machineTypes = [] }) => machineTypes),
    labels,
    nodeMetadata: await readNodeMetadata(metadata),
    hasStandbyPool: hasStandbyPool(json),
    ...obstacles,
    repairs: json.instanceLifecyclePolicy?.defaultActionOnFailure !== 'DO_NOTHING',
    whyNotRoll: whyNotRoll(json, members),
    warnings: [
      obstacles.cannotGrow?.message,
      json.status?.autoscaler &&
        "Google's autoscaler is attached to it, and unless it is off, it blocks increases and picks machines to delete: remove that",
      isStateful(json) &&
        'it has a stateful policy, so a deleted machine may leave its disks and addresses behind',
    ].filter((warning) => typeof warning === 'string'),
  };
}
