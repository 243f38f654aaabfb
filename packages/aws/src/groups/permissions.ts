import type { DriverCall } from '@nodegroups/core';
import { Trial } from '../calls/trial.js';
import type { AutoScaling } from './auto-scaling.js';
import type { GroupDescription } from './description.js';
import { launchesUnseen, unguarded } from './warnings.js';

/** Well formed, and no instance's. */
const NO_INSTANCE = 'i-00000000000000000';

/**
 * Finds the denials that would weaken a guarantee without failing a call. One group stands for
 * all, since a policy as a rule covers a whole cluster, and a call for each would slow the start.
 */
export class PermissionCheck {
  readonly #activities: Trial<string>;
  readonly #guard: Trial<string> | undefined;

  constructor(autoScaling: AutoScaling, { mayWrite }: { mayWrite: boolean }) {
    this.#activities = new Trial(autoScaling.clock, (AutoScalingGroupName, options) =>
      autoScaling.send(
        'DescribeScalingActivities',
        { AutoScalingGroupName, MaxRecords: 1 },
        { ...options, groupId: AutoScalingGroupName },
      ),
    );
    // Auto Scaling has no dry run. This names no instance of the group, so it changes nothing.
    const guard = new Trial<string>(autoScaling.clock, (AutoScalingGroupName, options) =>
      autoScaling.send(
        'SetInstanceProtection',
        { AutoScalingGroupName, InstanceIds: [NO_INSTANCE], ProtectedFromScaleIn: true },
        { ...options, groupId: AutoScalingGroupName },
      ),
    );
    this.#guard = mayWrite ? guard : undefined;
  }

  async check(groups: readonly GroupDescription[], call: DriverCall): Promise<void> {
    await Promise.all([
      this.#activities.runIfDue(groups[0]?.name, call),
      this.#guard?.runIfDue(groups.find(needsGuard)?.name, call),
    ]);
  }

  *warningsOf(group: GroupDescription): Generator<string> {
    if (this.#activities.denial) yield launchesUnseen(this.#activities.denial);
    if (this.#guard?.denial && needsGuard(group)) yield unguarded(this.#guard.denial);
  }
}

const needsGuard = (group: GroupDescription): boolean => !group.protectsNewInstances;
