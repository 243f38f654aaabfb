import { type Action, type Actions, invalid } from '../protocol.js';
import { groupOf, type Groups, groupWith, membersOf, tagsOf } from './arguments.js';

const PROCESSES = ['Launch', 'Terminate', 'AZRebalance', 'HealthCheck', 'ReplaceUnhealthy'];

export function settingActions(groups: Groups): Actions {
  const switchProcesses = (suspend: boolean): Action => ({
    takes: ['AutoScalingGroupName', 'ScalingProcesses'],
    run(params) {
      const group = groupOf(groups, params);
      const named = params.texts('ScalingProcesses.member');
      if (named.some((name) => !PROCESSES.includes(name))) throw invalid('Unknown process');
      const switched = named.length > 0 ? named : PROCESSES;
      const others = group.record.suspendedProcesses.filter((name) => !switched.includes(name));
      group.change({ suspendedProcesses: suspend ? [...others, ...switched] : others });
    },
  });

  return {
    SuspendProcesses: switchProcesses(true),
    ResumeProcesses: switchProcesses(false),

    CreateOrUpdateTags: {
      takes: ['Tags'],
      run(params) {
        for (const [tag, key, value] of tagsOf(params)) {
          tag.flag('PropagateAtLaunch');
          const group = groupOf(groups, tag, 'ResourceId');
          group.change({ tags: { ...group.record.tags, [key]: value } });
        }
      },
    },

    DeleteTags: {
      takes: ['Tags'],
      run(params) {
        for (const [tag, key] of tagsOf(params)) {
          const group = groupOf(groups, tag, 'ResourceId');
          const kept = Object.entries(group.record.tags).filter(([name]) => name !== key);
          group.change({ tags: Object.fromEntries(kept) });
        }
      },
    },

    SetInstanceHealth: {
      takes: ['InstanceId', 'HealthStatus', 'ShouldRespectGracePeriod'],
      run(params) {
        const [id, status] = [params.text('InstanceId'), params.text('HealthStatus')];
        if (!/^(Healthy|Unhealthy)$/.test(status)) throw invalid('Unknown health status');
        const group = groupWith(groups, id);
        membersOf(group, [id]);
        group?.changeInstances([id], { unhealthy: status === 'Unhealthy' });
      },
    },

    SetInstanceProtection: {
      takes: ['AutoScalingGroupName', 'InstanceIds', 'ProtectedFromScaleIn'],
      run(params) {
        const group = groupOf(groups, params);
        const ids = params.texts('InstanceIds.member');
        if (ids.length > 50) throw invalid('At most 50 instances can be named');
        for (const { instanceId, lifecycleState } of membersOf(group, ids)) {
          if (/InService|Standby/.test(lifecycleState)) continue;
          throw invalid(
            `The instance ${instanceId} is not in InService or EnteringStandby or Standby.`,
          );
        }
        group.changeInstances(ids, { protected: params.flag('ProtectedFromScaleIn') });
      },
    },
  };
}
