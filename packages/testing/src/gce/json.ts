// Groups, members, templates and VMs as the API sends them.
import type { FakeGceTemplate, MemberRecord } from './records.js';
import type { SimulatedGroup } from './simulated-group.js';
import type { World } from './world.js';

const ACTIONS =
  'none creating creatingWithoutRetries verifying recreating deleting abandoning restarting refreshing suspending resuming stopping starting'.split(
    ' ',
  );
const PACIFIC_OFFSET_MS = 8 * 3_600_000;
export const DEFAULT_MACHINE_TYPE = 'e2-standard-2';
export const DEFAULT_DISK_GB = 100;

/** Google gives its times in Pacific time. */
export const timestamp = (ms: number): string =>
  new Date(ms - PACIFIC_OFFSET_MS).toISOString().replace('Z', '-08:00');

/** An empty list is left out. */
export const unlessEmpty = <T>(items: readonly T[]): readonly T[] | undefined =>
  items.length > 0 ? items : undefined;

export function managerJson(world: World, group: SimulatedGroup): object {
  const { properties, template, fingerprint, members } = group.shown('groups');
  const { name, place, zones } = group;
  const count = (target: string) => members.filter((it) => it.target === target).length;
  // A link keeps the API version that it was given with.
  const instanceTemplate = world.link(`global/instanceTemplates/${template}`, 'beta');
  const location = place.startsWith('regions/')
    ? {
        region: world.link(place),
        distributionPolicy: {
          targetShape: 'EVEN',
          zones: zones.map((zone) => ({ zone: world.link(`zones/${zone}`, 'beta') })),
          ...properties.distributionPolicy,
        },
      }
    : { zone: world.link(place) };
  return {
    kind: 'compute#instanceGroupManager',
    id: group.id,
    name,
    creationTimestamp: timestamp(group.createdAt),
    instanceTemplate,
    versions: [{ instanceTemplate, targetSize: { calculated: count('RUNNING') } }],
    standbyPolicy: { mode: 'MANUAL' },
    ...properties,
    ...location,
    instanceGroup: world.link(`${place}/instanceGroups/${name}`),
    selfLink: world.link(`${place}/instanceGroupManagers/${name}`),
    fingerprint,
    currentActions: Object.fromEntries(
      ACTIONS.map((action) => [
        action,
        members.filter((it) => it.action === action.toUpperCase()).length,
      ]),
    ),
    status: {
      isStable: members.every(({ action }) => action === 'NONE'),
      versionTarget: { isReached: members.every((it) => it.template === template) },
      stateful: { hasStatefulConfig: false, perInstanceConfigs: { allEffective: true } },
      ...properties.status,
    },
    targetSize: count('RUNNING'),
    targetStoppedSize: count('STOPPED'),
    targetSuspendedSize: count('SUSPENDED'),
  };
}

export function memberJson(world: World, member: MemberRecord): object {
  const { name, zone, template, action, target, vm, lastError, health, keepsDisk } = member;
  const isQueued = world.settings.queuesMembers && action === 'CREATING' && !vm;
  const instanceTemplate = world.link(`global/instanceTemplates/${template}`);
  return {
    name,
    instance: isQueued ? undefined : world.link(`zones/${zone}/instances/${name}`),
    id: vm?.id,
    instanceStatus: vm?.status,
    currentAction: action,
    targetStatus: target,
    version: action === 'DELETING' || action === 'ABANDONING' ? undefined : { instanceTemplate },
    lastAttempt: lastError && { errors: { errors: [lastError] } },
    preservedStateFromConfig: keepsDisk && { disks: { data: { autoDelete: 'NEVER' } } },
    instanceHealth: health && [{ detailedHealthState: health }],
  };
}

/** What a template and its VMs spell alike. */
function common({ spot, labels, metadata = {}, accelerators = {} }: FakeGceTemplate) {
  const items = Object.entries(metadata).map(([key, value]) => ({ key, value }));
  return {
    labels,
    metadata: { kind: 'compute#metadata', items: unlessEmpty(items) },
    scheduling: { preemptible: false, provisioningModel: spot ? 'SPOT' : 'STANDARD' },
    guestAccelerators: unlessEmpty(
      Object.entries(accelerators).map(([acceleratorType, acceleratorCount]) => ({
        acceleratorType,
        acceleratorCount,
      })),
    ),
  };
}

export function templateJson(world: World, name: string, template: FakeGceTemplate): object {
  const initializeParams = {
    diskSizeGb: String(template.bootDiskGb ?? DEFAULT_DISK_GB),
    diskType: 'pd-standard',
    sourceImage: world.link(`global/images/image-of-${name}`),
  };
  return {
    kind: 'compute#instanceTemplate',
    name,
    selfLink: world.link(`global/instanceTemplates/${name}`),
    properties: {
      ...common(template),
      machineType: template.machineType ?? DEFAULT_MACHINE_TYPE,
      disks: [{ kind: 'compute#attachedDisk', type: 'PERSISTENT', boot: true, initializeParams }],
      networkInterfaces: [{ name: 'nic0', network: world.link('global/networks/default') }],
    },
  };
}

export function vmJson(world: World, { name, zone, template: from, vm }: MemberRecord): object {
  const template = world.templates.get(from) ?? {};
  const type = template.machineType ?? DEFAULT_MACHINE_TYPE;
  return {
    kind: 'compute#instance',
    id: vm?.id,
    name,
    status: vm?.status,
    creationTimestamp: timestamp(vm?.createdAt ?? 0),
    zone: world.link(`zones/${zone}`),
    machineType: world.link(`zones/${zone}/machineTypes/${type}`),
    networkInterfaces: [{ name: 'nic0', networkIP: vm?.address }],
    selfLink: world.link(`zones/${zone}/instances/${name}`),
    ...common(template),
  };
}
