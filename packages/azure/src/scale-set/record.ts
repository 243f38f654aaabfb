import type { VirtualMachineScaleSet } from '@azure/arm-compute';
import { type LatestImage, latestImageOf } from '../image-drift.js';
import { type MachineModel, traitsOf } from '../template/machine-model.js';
import { lastingTags, rollMarkOf } from '../template/tags.js';

/** The little that is kept of a scale set's model. */
export interface ScaleSetRecord {
  readonly name: string;
  readonly resourceId: string;
  readonly sku: string | undefined;
  readonly capacity: number | undefined;
  readonly etag: string | undefined;
  /** In lower case. */
  readonly provisioningState: string;
  readonly flexible: boolean;
  readonly overprovision: boolean;
  readonly mayForceDelete: boolean;
  readonly tier: string | undefined;
  /** A `PUT` of its size alone is known to be accepted, and to leave the rest of the model as it is. */
  readonly takesBarePut: boolean;
  readonly zones: readonly string[];
  /** When its VM profile last changed, in ms since 1970. */
  readonly profileAt: number | undefined;
  readonly latestImage: LatestImage | undefined;
  /** Azure may replace or reimage its VMs in batches. */
  readonly upgradesItself: boolean;
  readonly rollMark: string | undefined;
  readonly model: MachineModel;
  readonly warnings: readonly string[];
}

/** Isolated sizes, for which Azure refuses a forced deletion. */
const ISOLATED =
  /^Standard_(E80i(s|ds)_v4|E104i(s|d|ds)?_v5|M192i(s|ms|ds|dms)_v2|F72s_v2|M128ms)$/i;

/** Settings under which Azure removes or stops machines with no drain. */
function hazardsOf(set: VirtualMachineScaleSet): string[] {
  const profile = set.virtualMachineProfile;
  const upgrades = set.upgradePolicy;
  const hazards: [boolean | undefined, string][] = [
    [
      set.overprovision,
      'overprovision is on, so Azure starts extra VMs and deletes some after they may have joined; turn it off',
    ],
    [
      set.automaticRepairsPolicy?.enabled,
      'automatic repairs are on, so Azure replaces unhealthy VMs without a drain',
    ],
    [
      set.resiliencyPolicy?.automaticZoneRebalancingPolicy?.enabled,
      'automatic zone rebalancing is on, so Azure replaces VMs without a drain',
    ],
    [
      upgrades?.automaticOSUpgradePolicy?.enableAutomaticOSUpgrade,
      'automatic OS upgrades are on, so Azure reimages VMs without a drain',
    ],
    [
      upgrades?.mode === 'Automatic',
      'the upgrade mode is Automatic, so a change of the model may restart every VM at once; use Manual',
    ],
    [
      profile?.priority === 'Spot' && profile.evictionPolicy !== 'Delete',
      'evicted spot VMs are only deallocated, and go on counting toward the target; use the eviction policy Delete',
    ],
    [
      set.spotRestorePolicy?.enabled,
      'spot restore is on, so Azure starts VMs by itself, which may race the cancelling of a placeholder; turn it off',
    ],
  ];
  return hazards.flatMap(([applies, message]) => (applies ? [message] : []));
}

function modelOf(set: VirtualMachineScaleSet): MachineModel {
  const names =
    set.sku?.name === 'Mix'
      ? (set.skuProfile?.vmSizes ?? []).map(({ name }) => name)
      : [set.sku?.name];
  return {
    sizes: names.filter((name) => name !== undefined),
    location: set.location,
    ...traitsOf(set.virtualMachineProfile),
    tags: lastingTags(set.tags),
  };
}

export function toRecord(set: VirtualMachineScaleSet): ScaleSetRecord {
  const model = modelOf(set);
  const { virtualMachineProfile: profile, upgradePolicy: upgrades } = set;
  return {
    name: set.name ?? '',
    resourceId: set.id ?? '',
    sku: set.sku?.name,
    capacity: set.sku?.capacity,
    etag: set.etag,
    provisioningState: set.provisioningState?.toLowerCase() ?? '',
    flexible: set.orchestrationMode === 'Flexible',
    overprovision: set.overprovision ?? false,
    mayForceDelete: !set.hostGroup && !model.sizes.some((size) => ISOLATED.test(size)),
    tier: set.sku?.tier,
    takesBarePut: !set.plan && !set.extendedLocation && !set.skuProfile,
    zones: set.zones ?? [],
    profileAt: profile?.timeCreated?.getTime() || undefined,
    latestImage: latestImageOf(profile?.storageProfile?.imageReference),
    upgradesItself:
      upgrades?.mode === 'Rolling' ||
      upgrades?.automaticOSUpgradePolicy?.enableAutomaticOSUpgrade === true,
    rollMark: rollMarkOf(set.tags),
    model,
    warnings: hazardsOf(set),
  };
}

/** Changes whenever the set's VMs are likely to have. */
export function revisionOf({
  etag,
  capacity,
  provisioningState,
  rollMark,
}: ScaleSetRecord): string {
  return `${etag} ${capacity} ${provisioningState} ${rollMark}`;
}
