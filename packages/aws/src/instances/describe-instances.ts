// EC2's own description of instances, which has what Auto Scaling's lacks.
import type { Filter, Instance } from '@aws-sdk/client-ec2';
import type { Machine, MachineDetails } from '@nodegroups/core';
import { collectPages } from '@nodegroups/core/driver';
import type { AwsApi, SendOptions } from '../calls/aws-api.js';
import { required } from '../calls/errors.js';
import { chunksOf } from '../chunks.js';
import { tagsOf } from '../groups/tags.js';
import { instanceIdOf } from '../provider-id.js';

const MOST_FILTER_VALUES = 200;
const LARGEST_PAGE = 1000;

/** Makes a small record of an instance, or leaves it out. */
type Reduce<T> = (instance: Instance, account: string | undefined) => T | [];

export function listInstances<T>(
  api: AwsApi,
  Filters: Filter[],
  options: SendOptions,
  reduce: Reduce<T>,
): Promise<T[]> {
  return collectPages('the list of instances', async (NextToken) => {
    const input = { Filters, MaxResults: LARGEST_PAGE, NextToken };
    const page = await api.send('ec2', 'DescribeInstances', input, options);
    const items = required(page.Reservations, 'the instances').flatMap(({ Instances, OwnerId }) =>
      required(Instances, "a reservation's instances").flatMap((it) => reduce(it, OwnerId)),
    );
    return { items, next: page.NextToken };
  });
}

/** By a filter, since one unknown entry in `InstanceIds` would fail the whole request. */
export async function listInstancesById<T>(
  api: AwsApi,
  providerIds: readonly string[],
  options: SendOptions,
  reduce: (instance: Instance, providerId: string) => T | [],
): Promise<T[]> {
  const asked = new Map(providerIds.map((id) => [instanceIdOf(id) ?? '', id]));
  const ifAsked: Reduce<T> = (instance) => {
    const id = asked.get(instance.InstanceId ?? '');
    return id === undefined ? [] : reduce(instance, id);
  };
  const found: T[] = [];
  for (const Values of chunksOf([...asked.keys()], MOST_FILTER_VALUES))
    found.push(...(await listInstances(api, [{ Name: 'instance-id', Values }], options, ifAsked)));
  return found;
}

/** `LaunchTime` moves with each start. The first interface was attached at the first. */
export function firstLaunchOf({ NetworkInterfaces, LaunchTime }: Instance): number | undefined {
  const first = NetworkInterfaces?.find(({ Attachment }) => Attachment?.DeviceIndex === 0);
  return (first?.Attachment?.AttachTime ?? LaunchTime)?.getTime();
}

/** Only each interface's own: the others may be pods', which move between machines. */
function addressesOf({ PrivateIpAddress, NetworkInterfaces = [] }: Instance): string[] {
  const own = NetworkInterfaces.flatMap((it) => [
    it.PrivateIpAddress,
    it.Ipv6Addresses?.[0]?.Ipv6Address,
  ]);
  return [...new Set([PrivateIpAddress, ...own].flatMap((address) => address || []))];
}

export function describeMachines(
  api: AwsApi,
  machines: readonly Machine[],
  options: SendOptions,
): Promise<MachineDetails[]> {
  const ids = machines.map(({ id }) => id);
  return listInstancesById(api, ids, options, (instance, id) => ({
    id,
    createdAt: firstLaunchOf(instance),
    hostname: instance.PrivateDnsName || undefined,
    machineType: instance.InstanceType,
    spot: instance.InstanceLifecycle === 'spot',
    privateAddresses: addressesOf(instance),
    imageId: instance.ImageId,
    tags: tagsOf(instance),
  }));
}
