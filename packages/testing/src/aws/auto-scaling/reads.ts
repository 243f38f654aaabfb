import type { FakeAwsInstanceRequirements } from '../catalogue.js';
import type { Activity, GroupRecord } from '../group-record.js';
import { type Actions, type Document, invalid, pageOf, type Params } from '../protocol.js';
import { ACCOUNT } from '../settings.js';
import type { World } from '../world.js';
import { groupOf, type Groups } from './arguments.js';

const LARGEST_PAGE = 100;

const requirementsDocument = (wanted: FakeAwsInstanceRequirements): Document => ({
  VCpuCount: { Min: wanted.minVCpus, Max: wanted.maxVCpus },
  MemoryMiB: { Min: wanted.minMemoryMiB ?? 0 },
  AllowedInstanceTypes: wanted.allowedTypes,
});

function launchDocument({ catalogue }: World, group: GroupRecord): Document {
  const { launchTemplate, overrides, onDemandPercentage } = group;
  if (!launchTemplate) return { LaunchConfigurationName: group.configurationName ?? group.name };
  const specification = (name: string, Version?: string): Document => ({
    LaunchTemplateId: catalogue.launchTemplate(name).id,
    LaunchTemplateName: name,
    Version,
  });
  const own = specification(launchTemplate.name, launchTemplate.version);
  if (!overrides && onDemandPercentage === undefined) return { LaunchTemplate: own };
  return {
    MixedInstancesPolicy: {
      LaunchTemplate: {
        LaunchTemplateSpecification: own,
        Overrides: (overrides ?? []).map((override) => ({
          InstanceType: override.instanceType,
          WeightedCapacity: override.weight,
          InstanceRequirements:
            override.requirements && requirementsDocument(override.requirements),
          LaunchTemplateSpecification:
            override.launchTemplate && specification(override.launchTemplate),
        })),
      },
      InstancesDistribution: {
        OnDemandBaseCapacity: 0,
        OnDemandPercentageAboveBaseCapacity: onDemandPercentage ?? 100,
      },
    },
  };
}

const groupDocument = (world: World, group: GroupRecord): Document => ({
  AutoScalingGroupName: group.name,
  AutoScalingGroupARN: `arn:aws:autoscaling:${world.settings.region}:${ACCOUNT}:autoScalingGroup:simulated:autoScalingGroupName/${group.name}`,
  ...launchDocument(world, group),
  MinSize: group.minSize,
  MaxSize: group.maxSize,
  DesiredCapacity: group.desiredCapacity,
  DesiredCapacityType: group.desiredCapacityType,
  AvailabilityZones: group.zones,
  Instances: group.instances.map((instance) => ({
    InstanceId: instance.instanceId,
    InstanceType: instance.instanceType,
    AvailabilityZone: instance.zone,
    LifecycleState: instance.lifecycleState,
    HealthStatus: instance.unhealthy ? 'Unhealthy' : 'Healthy',
    LaunchConfigurationName: instance.configurationName,
    LaunchTemplate: instance.template && {
      LaunchTemplateId: instance.template.id,
      LaunchTemplateName: instance.template.name,
      Version: instance.template.number,
    },
    ProtectedFromScaleIn: instance.protected,
    WeightedCapacity: instance.weight,
  })),
  SuspendedProcesses: group.suspendedProcesses.map((ProcessName) => ({ ProcessName })),
  Tags: Object.entries(group.tags).map(([Key, Value]) => ({ Key, Value })),
  TerminationPolicies: [group.terminationPolicy],
  NewInstancesProtectedFromScaleIn: group.protectNewInstances,
  CapacityRebalance: group.capacityRebalance,
  MaxInstanceLifetime: group.maxInstanceLifetimeSeconds,
  WarmPoolConfiguration: group.warmPoolSize && { MinSize: group.warmPoolSize },
  WarmPoolSize: group.warmPoolSize,
  Status: group.isBeingDeleted ? 'Delete in progress' : undefined,
});

export const activityDocument = (group: string, activity: Activity): Document => ({
  ActivityId: activity.id,
  AutoScalingGroupName: group,
  Description: activity.description,
  Cause: activity.cause,
  Details: JSON.stringify({ 'Availability Zone': activity.zone }),
  StatusCode: activity.status,
  StatusMessage: activity.message,
  StartTime: new Date(activity.startedAt),
  EndTime: activity.endedAt === undefined ? undefined : new Date(activity.endedAt),
});

function filtersOf(params: Params): [name: string, values: string[]][] {
  return params
    .structures('Filters.member', 'Name')
    .map((filter) => [filter.text('Name'), filter.texts('Values.member')]);
}

function passes({ tags }: GroupRecord, name: string, values: readonly string[]): boolean {
  if (name === 'tag-key') return values.some((key) => Object.hasOwn(tags, key));
  if (name.startsWith('tag:')) return values.some((value) => tags[name.slice(4)] === value);
  throw invalid(`The filter ${name} is not known`);
}

export function autoScalingReads(world: World, groups: Groups): Actions {
  const { settings } = world;
  const page = <T>(params: Params, all: readonly T[], usualSize: number) => {
    const size = params.count('MaxRecords', usualSize);
    if (size < 1 || size > LARGEST_PAGE) throw invalid('MaxRecords must be from 1 to 100');
    return pageOf(all, Math.min(size, settings.pageSize), params.optional('NextToken'));
  };

  return {
    DescribeAutoScalingGroups: {
      takes: ['AutoScalingGroupNames', 'Filters', 'MaxRecords', 'NextToken'],
      run(params) {
        const names = new Set(params.texts('AutoScalingGroupNames.member'));
        if (names.size > params.count('MaxRecords', 50))
          throw invalid('The number of group names that may be passed in is limited');
        const filters = filtersOf(params);
        const found = world
          .records(settings.readLagMs)
          .filter(({ name }) => names.size === 0 || names.has(name))
          .filter((group) => filters.every(([name, values]) => passes(group, name, values)));
        const [shown, NextToken] = page(params, found, 50);
        return { AutoScalingGroups: shown.map((group) => groupDocument(world, group)), NextToken };
      },
    },

    DescribeScalingActivities: {
      takes: ['AutoScalingGroupName', 'Filters', 'MaxRecords', 'NextToken'],
      run(params) {
        const group = params.text('AutoScalingGroupName');
        let found = world.record(group, settings.readLagMs)?.activities ?? [];
        for (const [name, [value = '']] of filtersOf(params)) {
          if (name !== 'StartTimeLowerBound') throw invalid(`The filter ${name} is not known`);
          found = found.filter(({ startedAt }) => startedAt >= Date.parse(value));
        }
        const [activities, NextToken] = page(params, found, LARGEST_PAGE);
        return { Activities: activities.map((it) => activityDocument(group, it)), NextToken };
      },
    },

    DescribeInstanceRefreshes: {
      takes: ['AutoScalingGroupName', 'MaxRecords', 'NextToken'],
      run(params) {
        const [refreshes, NextToken] = page(
          params,
          groupOf(groups, params).replacements.refreshes,
          50,
        );
        const InstanceRefreshes = refreshes.map(({ number, isRunning }) => ({
          InstanceRefreshId: `refresh-${number}`,
          Status: isRunning ? 'InProgress' : 'Successful',
        }));
        return { InstanceRefreshes, NextToken };
      },
    },

    DescribeLaunchConfigurations: {
      takes: ['LaunchConfigurationNames'],
      run: (params) => ({
        LaunchConfigurations: params.texts('LaunchConfigurationNames.member').flatMap((name) => {
          const data = world.catalogue.launchConfigurations.get(name);
          if (!data) return [];
          return {
            LaunchConfigurationName: name,
            InstanceType: data.instanceType,
            ImageId: world.catalogue.imageIdOf(data),
            SpotPrice: data.spot ? '1.0' : undefined,
            BlockDeviceMappings: Object.entries(data.volumes ?? {}).map(
              ([DeviceName, VolumeSize]) => ({ DeviceName, Ebs: { VolumeSize } }),
            ),
          };
        }),
      }),
    },
  };
}
