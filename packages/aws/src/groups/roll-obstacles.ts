import type { DriverCall, Failure } from '@nodegroups/core';
import { toCloudError } from '@nodegroups/core/driver';
import type { AwsApi, SendOptions } from '../calls/aws-api.js';
import { required } from '../calls/errors.js';
import { recentActivities } from './activities.js';
import type { AutoScaling } from './auto-scaling.js';
import type { GroupDescription } from './description.js';
import { launchesIn } from './launches.js';
import { managedNodeGroupOf } from './tags.js';

const ENDED = /^(Successful|Failed|Cancelled|RollbackFailed|RollbackSuccessful)$/;

const conflict = (message: string): Failure => ({ code: 'conflict', message });

/** Finds out whether AWS is replacing a group's instances itself, and so counts on its size. */
export class RollObstacles {
  readonly #api: AwsApi;
  readonly #autoScaling: AutoScaling;
  readonly #warn: (groupId: string, message: string) => void;
  readonly #warned = new Set<string>();

  constructor(
    api: AwsApi,
    autoScaling: AutoScaling,
    warn: (groupId: string, message: string) => void,
  ) {
    this.#api = api;
    this.#autoScaling = autoScaling;
    this.#warn = warn;
  }

  async of(group: GroupDescription, { signal }: DriverCall): Promise<Failure | undefined> {
    const options = { signal, groupId: group.name };
    return (await this.#update(group, options)) ?? this.#refresh(group, options);
  }

  /** Nothing else shows an update, so a group is not rolled if EKS cannot be asked. */
  async #update({ tags }: GroupDescription, options: SendOptions): Promise<Failure | undefined> {
    const name = managedNodeGroupOf(tags);
    if (!name) return undefined;
    try {
      const { nodegroup } = await this.#api.send('eks', 'DescribeNodegroup', name, options);
      const { status = '' } = required(nodegroup, 'the node group');
      return status.endsWith('ING') ? conflict(`EKS is ${status.toLowerCase()} it`) : undefined;
    } catch (thrown) {
      if (toCloudError(thrown).code !== 'not-found') throw thrown;
      return undefined;
    }
  }

  async #refresh(group: GroupDescription, options: SendOptions): Promise<Failure | undefined> {
    const autoScaling = this.#autoScaling;
    try {
      // The newest comes first, and only one can be under way.
      const input = { AutoScalingGroupName: group.name, MaxRecords: 1 };
      const reply = await autoScaling.send('DescribeInstanceRefreshes', input, options);
      const [latest] = required(reply.InstanceRefreshes, 'the instance refreshes');
      if (!latest || ENDED.test(latest.Status ?? '')) return undefined;
      return conflict(`the instance refresh ${latest.InstanceRefreshId} is under way`);
    } catch (thrown) {
      const { code, message } = toCloudError(thrown);
      if (code === 'aborted' || code === 'not-found') throw thrown;
      const warning = `a roll of "${group.name}" sees an instance refresh only once that has replaced an instance: ${message}`;
      if (!this.#warned.has(group.name)) this.#warn(group.name, warning);
      this.#warned.add(group.name);
    }
    const activities = await recentActivities(autoScaling, group, options);
    const { isRefreshing } = launchesIn(activities, group, autoScaling.readLagMs);
    return isRefreshing ? conflict('an instance refresh is running or has just ended') : undefined;
  }
}
