import { launchIdOf } from '../activities.js';
import {
  fillsCapacity,
  type GroupRecord,
  type InstanceRecord,
  isLeaving,
  unitsOf,
} from '../group-record.js';
import { type Actions, type Document, invalid, type Params, Refusal } from '../protocol.js';
import type { SimulatedGroup } from '../simulated-group.js';
import type { World } from '../world.js';
import { assertWithinBounds, groupOf, type Groups, groupWith, membersOf } from './arguments.js';
import { activityDocument } from './reads.js';

export function sizingActions(world: World, groups: Groups): Actions {
  const launches = new Map<string, Document>();
  const noteResize = ({ record }: SimulatedGroup, before: GroupRecord): void => {
    const [from, to] = [before.desiredCapacity, record.desiredCapacity];
    const filled = unitsOf(before.instances.filter(fillsCapacity));
    if (to !== from) world.resizes.push({ group: record.name, from, to, filled });
  };
  const resize = (group: SimulatedGroup, desiredCapacity: number): void => {
    const before = group.record;
    group.resize(desiredCapacity);
    noteResize(group, before);
  };
  const terminate = (group: SimulatedGroup, instances: InstanceRecord[], params: Params) => {
    const { name, desiredCapacity, minSize, suspendedProcesses } = group.record;
    // AWS does not say what happens here, so a client is held to the worse answer.
    if (suspendedProcesses.includes('Terminate')) throw invalid('Terminate is suspended');
    const { terminatesLaunching, repeatedTerminationLowers } = world.settings;
    const launching = instances.find(({ lifecycleState }) => lifecycleState.startsWith('Pending'));
    if (launching && !terminatesLaunching)
      throw new Refusal(
        'ScalingActivityInProgress',
        `Activity ${launchIdOf(launching)} blocks this action`,
      );
    const counted = instances.filter((it) => repeatedTerminationLowers || !isLeaving(it));
    const units = params.flag('ShouldDecrementDesiredCapacity') ? unitsOf(counted) : 0;
    if (desiredCapacity - units < minSize) {
      throw invalid(
        `Currently, desiredSize equals minSize (${minSize}). Terminating instance without replacement will violate group's min size constraint.`,
      );
    }
    const before = group.record;
    const activities = group.terminate(instances, 'named', units);
    noteResize(group, before);
    const hadSurplus = unitsOf(before.instances.filter(fillsCapacity)) > desiredCapacity;
    if (world.settings.replacesSurplus && hadSurplus && units === 0)
      group.launchUnasked(unitsOf(instances));
    return activities.map((activity) => activityDocument(name, activity));
  };

  return {
    SetDesiredCapacity: {
      takes: ['AutoScalingGroupName', 'DesiredCapacity', 'HonorCooldown'],
      run(params) {
        const group = groupOf(groups, params);
        assertWithinBounds(group, params.count('DesiredCapacity'));
        resize(group, params.count('DesiredCapacity'));
      },
    },

    TerminateInstanceInAutoScalingGroup: {
      takes: [
        'InstanceId',
        'InstanceIds',
        'AutoScalingGroupName',
        'ShouldDecrementDesiredCapacity',
      ],
      run(params) {
        const ids = params.texts('InstanceIds.member');
        if (ids.length > 100) throw invalid('At most 100 instances can be terminated at once');
        if (ids.length > 0 && world.settings.batchTermination) {
          const group = groupOf(groups, params);
          const members = new Set(group.record.instances.map(({ instanceId }) => instanceId));
          const firstBad = ids.findIndex((id) => !members.has(id));
          if (world.settings.refusedBatchTerminatesSome && firstBad > 0)
            terminate(group, membersOf(group, ids.slice(0, firstBad)), params);
          return { Activities: terminate(group, membersOf(group, ids), params) };
        }
        const id = params.text('InstanceId');
        const group = groupWith(groups, id);
        const instances = membersOf(group, [id]);
        return { Activity: group && terminate(group, instances, params)[0] };
      },
    },

    LaunchInstances: {
      takes: [
        'AutoScalingGroupName',
        'RequestedCapacity',
        'ClientToken',
        'AvailabilityZones',
        'RetryStrategy',
      ],
      run(params) {
        const token = params.text('ClientToken');
        if (launches.has(token) && !world.settings.repeatedTokenLaunches)
          return launches.get(token);
        const group = groupOf(groups, params);
        const { zones, launchTemplate, warmPoolSize, desiredCapacity } = group.record;
        const { onDemandPercentage = 100 } = group.record;
        if (!launchTemplate || warmPoolSize || onDemandPercentage % 100 !== 0)
          throw new Refusal('UnsupportedOperation', 'The group cannot launch synchronously');
        const named = params.texts('AvailabilityZones.member');
        const [zone = '', ...others] = named.length > 0 ? named : zones;
        if (others.length > 0 || !zones.includes(zone))
          throw invalid("Exactly one of the group's Availability Zones is needed");
        if ((params.optional('RetryStrategy') ?? 'none') !== 'none')
          throw invalid('That RetryStrategy is not simulated');
        const units = params.count('RequestedCapacity');
        if (units > 100 * (group.record.overrides?.[0]?.weight ?? 1))
          throw invalid('At most 100 instances can be launched at once');
        assertWithinBounds(group, desiredCapacity + units);

        const before = group.record;
        const { instances, errors } = group.launchNow(units, zone);
        if (world.settings.shortLaunchRaisesInFull && errors.length > 0)
          group.change({ desiredCapacity: desiredCapacity + units });
        noteResize(group, before);
        const result = {
          Instances: instances.map(({ instanceType, instanceId }) => ({
            InstanceType: instanceType,
            AvailabilityZone: zone,
            InstanceIds: [instanceId],
          })),
          Errors: errors.map(({ code, message }) => ({ ErrorCode: code, ErrorMessage: message })),
        };
        launches.set(token, result);
        return result;
      },
    },
  };
}
