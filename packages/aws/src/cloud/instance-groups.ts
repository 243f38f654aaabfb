import type { AutoScalingClient, AutoScalingGroup } from '@aws-sdk/client-auto-scaling';
import { type CallOptions, type Clock, CloudError } from '@nodegroups/core';
import { assertNumber, quote, refuseDryRun } from '@nodegroups/core/driver';
import { AwsApi } from '../calls/aws-api.js';
import { required } from '../calls/errors.js';
import { isLive, standingOf } from '../groups/lifecycle-state.js';

/** An Auto Scaling group's sizes, as one read showed them. */
export interface InstanceGroup {
  readonly name: string;
  readonly minSize: number;
  readonly maxSize: number;
  /** The desired capacity. */
  readonly targetSize: number;
  /** The instances that are starting or in service. */
  readonly currentSize: number;
}

/** By default, a size that would cost a machine is refused. */
export interface ResizeOptions extends CallOptions {
  /** Lets the size fall below the live instances, so that AWS terminates some of its own choosing. */
  allowTermination?: boolean | undefined;
}

/** Auto Scaling groups, without a provider's bookkeeping. */
export interface InstanceGroups {
  /** `null` if there is no such group. */
  describe(name: string, options?: CallOptions): Promise<InstanceGroup | null>;
  /**
   * Sets the desired capacity, within the group's bounds. A weighted group is refused. An instance
   * that starts between the read and the write is not counted, and may be terminated.
   */
  resize(name: string, size: number, options?: ResizeOptions): Promise<void>;
}

async function readGroup(api: AwsApi, name: string, signal: AbortSignal | undefined) {
  // An empty name would list every group.
  if (typeof name !== 'string' || name === '')
    throw new CloudError('invalid-argument', `${quote(name)} is not a group's name`);
  const input = { AutoScalingGroupNames: [name] };
  const reply = await api.send('autoScaling', 'DescribeAutoScalingGroups', input, { signal });
  const groups = required(reply.AutoScalingGroups, 'the list of groups');
  return groups.find(({ AutoScalingGroupName }) => AutoScalingGroupName === name);
}

function liveInstancesOf({ Instances }: AutoScalingGroup) {
  return required(Instances, "the group's instances").filter(({ LifecycleState = '' }) => {
    const standing = standingOf(LifecycleState);
    return standing !== undefined && isLive(standing);
  });
}

const summarize = (name: string, group: AutoScalingGroup): InstanceGroup => ({
  name,
  minSize: required(group.MinSize, "the group's minimum"),
  maxSize: required(group.MaxSize, "the group's maximum"),
  targetSize: required(group.DesiredCapacity, "the group's desired capacity"),
  currentSize: liveInstancesOf(group).length,
});

function assertCanResize(name: string, group: AutoScalingGroup, size: number, mayKill: boolean) {
  const { minSize, maxSize, currentSize } = summarize(name, group);
  const cannot = `cannot resize ${quote(name)} to ${size}`;
  const isWeighted =
    (group.DesiredCapacityType ?? 'units') !== 'units' ||
    [...(group.MixedInstancesPolicy?.LaunchTemplate?.Overrides ?? []), ...liveInstancesOf(group)]
      .map(({ WeightedCapacity }) => Number(WeightedCapacity ?? 1))
      .some((weight) => weight !== 1);

  if (isWeighted)
    throw new CloudError('unsupported', `${cannot}: its capacity is not counted in instances`);
  if (size < minSize || size > maxSize)
    throw new CloudError('out-of-bounds', `${cannot}: its bounds are ${minSize} and ${maxSize}`);
  if (size < currentSize && !mayKill) {
    throw new CloudError(
      'out-of-bounds',
      `${cannot}: AWS would terminate ${currentSize - size} of its ${currentSize} instances, which needs allowTermination`,
    );
  }
}

export function createInstanceGroups(api: AwsApi): InstanceGroups {
  return {
    async describe(name, { signal } = {}) {
      const group = await readGroup(api, name, signal);
      return group ? summarize(name, group) : null;
    },

    async resize(name, size, options = {}) {
      const { signal, allowTermination } = options;
      refuseDryRun(options);
      assertNumber('size', size, 'an integer of 0 or more');
      const group = await readGroup(api, name, signal);
      if (!group) throw new CloudError('not-found', `there is no group ${quote(name)}`);
      if (group.DesiredCapacity === size) return;
      assertCanResize(name, group, size, allowTermination === true);

      const input = { AutoScalingGroupName: name, DesiredCapacity: size, HonorCooldown: false };
      await api.send('autoScaling', 'SetDesiredCapacity', input, { signal, immediate: true });
    },
  };
}

const through = (autoScaling: AutoScalingClient, { clock }: { clock?: Clock }): InstanceGroups =>
  createInstanceGroups(new AwsApi({ clients: { autoScaling }, clock }));

/** `instanceGroups.describe`, with nothing but a client. */
export async function describeInstanceGroup(
  client: AutoScalingClient,
  name: string,
  options: CallOptions & { clock?: Clock | undefined } = {},
): Promise<InstanceGroup | null> {
  return through(client, options).describe(name, options);
}

/** `instanceGroups.resize`, with nothing but a client. */
export async function resizeInstanceGroup(
  client: AutoScalingClient,
  name: string,
  size: number,
  options: ResizeOptions & { clock?: Clock | undefined } = {},
): Promise<void> {
  return through(client, options).resize(name, size, options);
}
