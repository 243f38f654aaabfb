import { type Actions, type Document, type Params, Refusal } from '../protocol.js';
import { ACCOUNT } from '../settings.js';
import type { World } from '../world.js';
import { filtered, named, paged, PAGING } from './arguments.js';
import { type Ec2Instance, type Ec2State, isEnding } from './instances.js';

const STATE_CODES = {
  pending: 0,
  running: 16,
  'shutting-down': 32,
  terminated: 48,
  stopping: 64,
  stopped: 80,
};

export const stateDocument = (name: Ec2State): Document => ({ code: STATE_CODES[name], name });

const inSeconds = (ms: number): Date => new Date(Math.floor(ms / 1000) * 1000);

function valuesOf(instance: Ec2Instance, filter: string): (string | undefined)[] | undefined {
  const { tags } = instance;
  const isOnline = instance.state !== 'terminated';
  if (filter.startsWith('tag:')) return [new Map(Object.entries(tags)).get(filter.slice(4))];
  return new Map([
    ['instance-id', [instance.instanceId]],
    ['instance-state-name', [instance.state]],
    ['instance-type', [instance.instanceType]],
    ['instance-lifecycle', instance.spot ? ['spot'] : []],
    ['availability-zone', [instance.zone]],
    ['image-id', [instance.imageId]],
    ['private-ip-address', isOnline ? [instance.address] : []],
    ['private-dns-name', isOnline ? [instance.hostname] : []],
    ['tag-key', Object.keys(tags)],
  ]).get(filter);
}

export function instanceDocument(instance: Ec2Instance): Document {
  const { instanceId, instanceType, imageId, state, address: privateIpAddress } = instance;
  const attachment = { deviceIndex: 0, attachTime: inSeconds(instance.createdAt) };
  return {
    instanceId,
    instanceType,
    imageId,
    instanceState: stateDocument(state),
    stateReason: instance.bootFailure,
    instanceLifecycle: instance.spot ? 'spot' : undefined,
    placement: { availabilityZone: instance.zone },
    launchTime: inSeconds(instance.startedAt),
    privateDnsName: state === 'terminated' ? '' : instance.hostname,
    ...(state !== 'terminated' && {
      privateIpAddress,
      networkInterfaceSet: [{ status: 'in-use', privateIpAddress, attachment }],
    }),
    tagSet: Object.entries(instance.tags).map(([key, value]) => ({ key, value })),
  };
}

function statusDocument(instance: Ec2Instance): Document {
  const { instanceId, zone, state, impaired, maintenanceAt } = instance;
  const ifRunning = (status: string) => ({
    status: state === 'running' ? status : 'not-applicable',
  });
  const isScheduled = maintenanceAt !== undefined && !isEnding(instance);
  return {
    instanceId,
    availabilityZone: zone,
    instanceState: stateDocument(state),
    systemStatus: ifRunning('ok'),
    instanceStatus: ifRunning(impaired ? 'impaired' : 'ok'),
    eventsSet: isScheduled ? [{ code: 'instance-stop', notBefore: new Date(maintenanceAt) }] : [],
  };
}

export function instanceReads(world: World): Actions {
  const chosen = (params: Params): readonly Ec2Instance[] => {
    const ids = params.texts('InstanceId');
    if (ids.length > 0 && params.optional('MaxResults') !== undefined)
      throw new Refusal('InvalidParameterCombination', 'Ids cannot be used with maxResults');
    const all = ids.length > 0 ? named(world, ids) : world.instances.all(world.settings.readLagMs);
    return filtered(params, all, valuesOf);
  };

  return {
    DescribeInstances: {
      takes: ['InstanceId', 'Filter', ...PAGING],
      run(params) {
        const reservations = chosen(params).map((instance) => ({
          ownerId: ACCOUNT,
          instancesSet: [instanceDocument(instance)],
        }));
        return paged(world, params, 'reservationSet', reservations);
      },
    },

    DescribeInstanceStatus: {
      takes: ['InstanceId', 'IncludeAllInstances', ...PAGING],
      run(params) {
        const wantsAll = params.optional('IncludeAllInstances') === 'true';
        const instances = chosen(params).filter(({ state }) => wantsAll || state === 'running');
        return paged(world, params, 'instanceStatusSet', instances.map(statusDocument));
      },
    },
  };
}
