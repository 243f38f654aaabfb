import type { Filter } from '@aws-sdk/client-auto-scaling';
import { type Clock, CloudError, type DriverCall } from '@nodegroups/core';
import { collectPages, quote } from '@nodegroups/core/driver';
import type { Action, AwsApi, Input, Output, SendOptions } from '../calls/aws-api.js';
import { required } from '../calls/errors.js';
import { chunksOf } from '../chunks.js';
import { capacityFor, describe, type GroupDescription } from './description.js';
import { readInstancesLightly } from './instance-reader.js';

const LARGEST_PAGE = 100;

type Query = { AutoScalingGroupNames: string[] } | { Filters: Filter[] | undefined };

/** The Auto Scaling service, as the parts of the driver share it. */
export class AutoScaling {
  readonly clock: Clock;
  readonly readLagMs: number;
  /** Known once a group has been described. */
  account: string | undefined;
  readonly #api: AwsApi;

  constructor(api: AwsApi, clock: Clock, readLagMs: number) {
    this.#api = api;
    this.clock = clock;
    this.readLagMs = readLagMs;
  }

  send<A extends Action<'autoScaling'>>(
    action: A,
    input: Input<'autoScaling', A>,
    options: SendOptions,
  ): Promise<Output<'autoScaling', A>> {
    return this.#api.send('autoScaling', action, input, options);
  }

  groupsMatching(
    Filters: Filter[] | undefined,
    { signal }: DriverCall,
  ): Promise<GroupDescription[]> {
    return this.#describe({ Filters }, { signal });
  }

  /** Leaves out those that do not exist. */
  async groupsNamed(names: readonly string[], { signal }: DriverCall): Promise<GroupDescription[]> {
    const groups: GroupDescription[] = [];
    for (const AutoScalingGroupNames of chunksOf(names, LARGEST_PAGE))
      groups.push(...(await this.#describe({ AutoScalingGroupNames }, { signal })));
    return groups;
  }

  /** `onSend` is called as each attempt goes out, after any pause. */
  async group(
    name: string,
    { signal, immediate }: SendOptions,
    onSend?: () => void,
  ): Promise<GroupDescription> {
    const options = { signal, immediate, groupId: name };
    const found = await this.#describe({ AutoScalingGroupNames: [name] }, options, onSend);
    const group = found.find((candidate) => candidate.name === name);
    if (group && !group.isBeingDeleted) return group;
    throw new CloudError(
      'not-found',
      `Auto Scaling group ${quote(name)} ${group ? 'is being deleted' : 'does not exist'}`,
    );
  }

  /** AWS has no precondition, so this never pauses: the size comes from a read that would go stale. */
  async setSize(group: GroupDescription, nodes: number, { signal }: DriverCall): Promise<void> {
    await this.send(
      'SetDesiredCapacity',
      {
        AutoScalingGroupName: group.name,
        DesiredCapacity: capacityFor(group, nodes),
        HonorCooldown: false,
      },
      { signal, groupId: group.name, immediate: true },
    );
  }

  #describe(query: Query, options: SendOptions, onSend?: () => void): Promise<GroupDescription[]> {
    const readAt = this.clock.now();
    let unseen = 'Filters' in query ? Infinity : query.AutoScalingGroupNames.length;
    return collectPages('the list of Auto Scaling groups', async (NextToken) => {
      const input = { ...query, MaxRecords: LARGEST_PAGE, NextToken };
      const page = await this.#api.send(
        'autoScaling',
        'DescribeAutoScalingGroups',
        input,
        options,
        (command, client) => {
          readInstancesLightly(command, client);
          onSend?.();
        },
      );
      const items = required(page.AutoScalingGroups, 'the list of groups').map((group) =>
        describe(group, readAt),
      );
      this.account ??= items[0]?.arn?.split(':')[4];
      unseen -= items.length;
      return { items, next: unseen > 0 ? page.NextToken : undefined };
    });
  }
}
