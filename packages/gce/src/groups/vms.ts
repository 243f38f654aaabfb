// What only the VMs themselves can tell. A group's list of members has no address and no age.
import type { GroupCall, Machine, MachineDetails } from '@nodegroups/core';
import type { ManagerCalls } from '../calls/manager-calls.js';
import { isSpot, type VmJson } from '../calls/shapes.js';
import { type Address, lastPart, parseProviderId, placePath, providerIdOf } from '../links.js';
import type { InstanceTemplates } from '../template/instance-templates.js';
import { namePrefixOf } from './names.js';
import type { GceSnapshot } from './reader.js';

/** Not the metadata, which is large and may hold secrets. */
const FIELDS =
  'nextPageToken,items(name,creationTimestamp,machineType,labels,scheduling,networkInterfaces)';

const commonPrefix = (names: readonly string[]): string =>
  names.reduce((prefix, name) => {
    while (!name.startsWith(prefix)) prefix = prefix.slice(0, -1);
    return prefix;
  });

/** These VMs and perhaps others, by provider id, with one list for each zone. */
async function findVms(
  group: ManagerCalls,
  vms: readonly Address[],
  signal: AbortSignal,
): Promise<Map<string, VmJson>> {
  const { project } = group.address;
  const lists = Array.from(
    Map.groupBy(vms, ({ location }) => location),
    async ([location, own]) => {
      const found = await group.compute.list<VmJson>({
        operation: 'instances.list',
        path: `${placePath({ project, location })}/instances`,
        query: { filter: `name eq ${commonPrefix(own.map(({ name }) => name))}.*`, fields: FIELDS },
        groupId: group.id,
        signal,
      });
      return found.map((vm) => [providerIdOf({ project, location, name: vm.name }), vm] as const);
    },
  );
  return new Map((await Promise.all(lists)).flat());
}

export async function describeMachines(
  group: ManagerCalls,
  templates: InstanceTemplates,
  machines: readonly Machine[],
  { snapshot, signal }: GroupCall<GceSnapshot>,
): Promise<MachineDetails[]> {
  const wanted = new Set(machines.map(({ id }) => id));
  const members = snapshot.machines.filter(({ id }) => wanted.has(id));
  const addresses = members.flatMap(({ id }) => parseProviderId(id) ?? []);
  const vms = await findVms(group, addresses, signal);
  // A VM does not name its image. Its template does, unless that has been deleted or may not be read.
  const images = new Map<string | undefined, string | undefined>();
  for (const path of new Set(members.flatMap(({ template }) => template ?? [])))
    images.set(path, (await templates.get(path, signal).catch(() => undefined))?.image);

  return members.flatMap(({ id, template }) => {
    const vm = vms.get(id);
    if (!vm) return [];
    return {
      id,
      createdAt: Date.parse(vm.creationTimestamp),
      machineType: lastPart(vm.machineType),
      spot: isSpot(vm.scheduling),
      privateAddresses: (vm.networkInterfaces ?? []).flatMap(({ networkIP, ipv6Address }) =>
        [networkIP, ipv6Address].flatMap((address) => address ?? []),
      ),
      imageId: images.get(template),
      tags: vm.labels ?? {},
    };
  });
}

/** Those that are named as this group names its machines, and that have no VM. */
export async function departedMachines(
  group: ManagerCalls,
  ids: readonly string[],
  { snapshot: { manager }, signal }: GroupCall<GceSnapshot>,
): Promise<string[]> {
  const { clock, readLagMs } = group.compute;
  const prefix = namePrefixOf(manager);
  const ours = ids
    .flatMap((id) => parseProviderId(id) ?? [])
    .filter(({ project }) => project === group.address.project)
    .filter(({ location, name }) => manager.zones.includes(location) && name.startsWith(prefix));
  const vms = await findVms(group, ours, signal);
  const missing = ours.map(providerIdOf).filter((id) => !vms.has(id));
  // A member that another process has just added has no VM either. Core's next read must be able to show it.
  if (missing.length > 0) await clock.sleep(readLagMs, signal);
  return missing;
}
