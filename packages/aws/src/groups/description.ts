// What is kept of the SDK's description of a group.
import type { AutoScalingGroup } from '@aws-sdk/client-auto-scaling';
import { required } from '../calls/errors.js';
import { type AwsMachine, isOutdated, originSharer } from '../instances/origin.js';
import { providerIdOf } from '../provider-id.js';
import type { LaunchPlan, LaunchSource, Market } from '../template/launch-plan.js';
import type { ListedInstance } from './instance-reader.js';
import { isLive, standingOf } from './lifecycle-state.js';
import { managedNodeGroupOf, tagsOf } from './tags.js';

/** Its three sizes are in AWS's capacity units. */
export interface GroupDescription extends LaunchPlan {
  readonly arn?: string;
  /** When the request for it began. */
  readonly readAt: number;
  readonly minSize: number;
  readonly maxSize: number;
  readonly desiredCapacity: number;
  /** `undefined` if the instances weigh differently. */
  readonly unitsPerNode: number | undefined;
  readonly machines: readonly AwsMachine[];
  readonly suspendedProcesses: readonly string[];
  readonly isBeingDeleted?: boolean;
  readonly protectsNewInstances?: boolean;
  readonly hasWarmPool?: boolean;
  readonly rebalancesCapacity?: boolean;
  readonly maxInstanceLifetimeSeconds?: number;
  readonly healthCheckType?: string;
}

function machinesOf(instances: readonly ListedInstance[], plan: LaunchPlan): AwsMachine[] {
  const share = originSharer();
  const spot = plan.market && plan.market !== 'both' ? plan.market === 'spot' : undefined;
  // A managed group's drift is EKS's to mend, so its instances are never called outdated.
  const isManaged = managedNodeGroupOf(plan.tags) !== undefined;
  return instances.flatMap((instance) => {
    const standing = standingOf(required(instance.LifecycleState, "an instance's state"));
    const nativeId = required(instance.InstanceId, "an instance's id");
    const zone = required(instance.AvailabilityZone, "an instance's zone");
    if (!standing) return [];
    const { InstanceType: machineType, HealthStatus: health, LaunchTemplate: template } = instance;
    const origin = isManaged
      ? undefined
      : share({
          templateId: template?.LaunchTemplateId,
          version: template?.Version,
          configurationName: instance.LaunchConfigurationName,
          imageId: instance.ImageId,
        });
    return {
      id: providerIdOf(zone, nativeId),
      nativeId,
      zone,
      protected: instance.ProtectedFromScaleIn ?? false,
      machineType,
      spot,
      healthy: health ? /^healthy$/i.test(health) : undefined,
      outdated: isOutdated(plan.sources, origin, machineType),
      origin,
      ...standing,
    };
  });
}

function sourcesOf(group: Partial<AutoScalingGroup>): LaunchSource[] {
  const policy = group.MixedInstancesPolicy?.LaunchTemplate;
  const template = policy?.LaunchTemplateSpecification ?? group.LaunchTemplate;
  if (!policy?.Overrides?.length)
    return [{ template, configurationName: group.LaunchConfigurationName }];
  return policy.Overrides.map((override) => ({
    template: override.LaunchTemplateSpecification ?? template,
    instanceType: override.InstanceType,
    requirements: override.InstanceRequirements,
    imageId: override.ImageId,
  }));
}

function marketOf({ MixedInstancesPolicy: policy }: Partial<AutoScalingGroup>): Market | undefined {
  if (!policy) return undefined;
  const { OnDemandBaseCapacity: base = 0, OnDemandPercentageAboveBaseCapacity: share = 100 } =
    policy.InstancesDistribution ?? {};
  if (share === 100) return 'on-demand';
  return share === 0 && base === 0 ? 'spot' : 'both';
}

function unitsPerNodeOf(group: Partial<AutoScalingGroup>): number | undefined {
  const overrides = group.MixedInstancesPolicy?.LaunchTemplate?.Overrides ?? [];
  const unit = group.DesiredCapacityType ?? 'units';
  const future = (overrides.length > 0 ? overrides : [{}]).map((override) => {
    if (unit === 'units') return Number(override.WeightedCapacity ?? 1);
    const range = override.InstanceRequirements?.[unit === 'vcpu' ? 'VCpuCount' : 'MemoryMiB'];
    return range?.Min === range?.Max ? range?.Min : undefined;
  });
  const present = (group.Instances ?? []).flatMap(({ WeightedCapacity, LifecycleState = '' }) => {
    const standing = standingOf(LifecycleState);
    return WeightedCapacity && standing && isLive(standing) ? Number(WeightedCapacity) : [];
  });
  const [weight, ...others] = new Set([...future, ...present]);
  return others.length === 0 && weight !== undefined && weight >= 1 ? weight : undefined;
}

export function describe(group: Partial<AutoScalingGroup>, readAt: number): GroupDescription {
  const plan = {
    name: required(group.AutoScalingGroupName, "a group's name"),
    zones: group.AvailabilityZones ?? [],
    tags: tagsOf(group),
    sources: sourcesOf(group),
    market: marketOf(group),
  };
  return {
    ...plan,
    arn: group.AutoScalingGroupARN,
    readAt,
    minSize: required(group.MinSize, "a group's minimum"),
    maxSize: required(group.MaxSize, "a group's maximum"),
    desiredCapacity: required(group.DesiredCapacity, "a group's desired capacity"),
    unitsPerNode: unitsPerNodeOf(group),
    machines: machinesOf(required(group.Instances, "a group's instances"), plan),
    suspendedProcesses: (group.SuspendedProcesses ?? []).flatMap((it) => it.ProcessName ?? []),
    isBeingDeleted: Boolean(group.Status),
    protectsNewInstances: group.NewInstancesProtectedFromScaleIn,
    hasWarmPool: group.WarmPoolConfiguration !== undefined,
    rebalancesCapacity: group.CapacityRebalance,
    maxInstanceLifetimeSeconds: group.MaxInstanceLifetime,
    healthCheckType: group.HealthCheckType,
  };
}

export const liveCountOf = ({ machines }: GroupDescription): number =>
  machines.filter(isLive).length;

/** The desired capacity in nodes. AWS rounds up too. Unequal weights leave only the nodes to count. */
export const targetOf = (group: GroupDescription): number =>
  group.unitsPerNode ? Math.ceil(group.desiredCapacity / group.unitsPerNode) : liveCountOf(group);

/** The capacity that AWS meets with exactly this many nodes, as near as its maximum allows. */
export const capacityFor = (group: GroupDescription, nodes: number): number =>
  Math.min(nodes * (group.unitsPerNode ?? 1), group.maxSize);
