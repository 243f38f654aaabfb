import {
  type ArmReply,
  type ArmRequest,
  assertEtagMatches,
  bodyOf,
  invalidParameter,
  notFound,
  page,
  Refusal,
} from './arm.js';
import type { Route } from './router.js';
import {
  etagOf,
  parseCapacity,
  parseNewScaleSet,
  renderScaleSet,
  type ScaleSetJson,
} from './scale-set-json.js';
import type { ScaleSetRecord, ScaleSets } from './scale-sets.js';
import { failedStatus } from './vm-json.js';
import type { World } from './world.js';

const PLACEMENT_GROUP_VMS = 100;

export function scaleSetRoutes(world: World, sets: ScaleSets): Route[] {
  const { fleet, operations, settings } = world;
  const all = `${world.computePath}/virtualMachineScaleSets`;
  const render = (set: ScaleSetRecord): object =>
    renderScaleSet(set, sets.idOf(set.name), settings);

  const find = (request: ArmRequest, lagMs = 0): ScaleSetRecord =>
    sets.find(request.param('name'), lagMs);
  const accepted = (
    request: ArmRequest,
    operation: string,
    status: number,
    body?: object,
  ): ArmReply => ({
    status,
    headers: operations.headersFor(operation, request, status),
    body,
  });

  const update = (request: ArmRequest): ArmReply => {
    const set = find(request);
    if (request.method !== 'PATCH' || !settings.patchIgnoresIfMatch)
      assertEtagMatches(request, etagOf(set));
    const { sku, tags, properties } = bodyOf<ScaleSetJson>(request);
    if (request.method === 'PATCH' && properties)
      throw invalidParameter('properties', 'The simulation cannot change the model.');
    const capacity = parseCapacity(sku?.capacity ?? set.capacity);
    if (set.properties?.['singlePlacementGroup'] && capacity > PLACEMENT_GROUP_VMS) {
      throw new Refusal(409, {
        code: 'OperationNotAllowed',
        message: `Unable to create or update Virtual Machine Scale Set '${set.name}' as it exceeds the total limit of '${PLACEMENT_GROUP_VMS}' Virtual Machine instances.`,
      });
    }
    const count = capacity - fleet.live(set.name).length;
    if (capacity > set.capacity)
      world.checkLaunch({ size: set.vmSizes?.[0] ?? set.sku, count, spot: set.spot ?? false });
    if (tags) sets.retag(set.name, tags);
    fleet.resizes.push({ group: set.name, from: set.capacity, to: capacity });
    return accepted(
      request,
      sets.resize(set.name, capacity, 'scale-in'),
      200,
      render(find(request)),
    );
  };

  const createOrUpdate = (request: ArmRequest): ArmReply => {
    if (!sets.has(request.param('name'))) {
      if (request.headers['if-match'] !== undefined)
        throw new Refusal(412, {
          code: 'PreconditionFailed',
          message: 'There is no resource to match.',
        });
      const operation = sets.create(
        parseNewScaleSet(request.param('name'), bodyOf<ScaleSetJson>(request)),
      );
      return accepted(request, operation, 201, render(find(request)));
    }
    if (request.headers['if-none-match'] !== '*') return update(request);
    throw new Refusal(412, { code: 'PreconditionFailed', message: 'The resource exists already.' });
  };

  const deleteInstances = (request: ArmRequest): ArmReply => {
    const set = find(request);
    const { instanceIds } = bodyOf<{ instanceIds: unknown[] }>(request);
    if (!Array.isArray(instanceIds) || instanceIds.length === 0)
      throw invalidParameter('instanceIds', 'No instance was named.');
    if (request.url.searchParams.get('forceDeletion') === 'true' && set.properties?.['hostGroup']) {
      throw new Refusal(409, {
        code: 'OperationNotAllowed',
        message: 'Force deletion is not allowed on a dedicated host.',
      });
    }
    const vms = instanceIds.flatMap((id) =>
      id === '*' ? fleet.of(set.name) : sets.findVm(set, id),
    );
    return accepted(request, sets.deleteVms(set.name, [...new Set(vms)]), 202);
  };

  const switchPower = (request: ArmRequest, on: boolean): ArmReply => {
    const set = find(request);
    const { instanceIds = [] } = request.text ? bodyOf<{ instanceIds: unknown[] }>(request) : {};
    const vms =
      instanceIds.length === 0 || instanceIds.includes('*')
        ? fleet.of(set.name)
        : instanceIds.map((id) => sets.findVm(set, id));
    return accepted(request, sets.switchVms(set.name, vms, on), 202);
  };

  return [
    ...['start', 'deallocate'].map((action): Route => ({
      operation: `virtualMachineScaleSets.${action}`,
      pattern: `POST ${all}/{name}/${action}`,
      handle: (request) => switchPower(request, action === 'start'),
    })),
    {
      operation: 'virtualMachineScaleSetRollingUpgrades.getLatest',
      pattern: `GET ${all}/{name}/rollingUpgrades/latest`,
      handle: () => notFound('latest').reply,
    },
    {
      operation: 'virtualMachineScaleSets.list',
      pattern: `GET ${all}`,
      handle: (request) =>
        page(request, settings.pageSize, sets.records.all(world.lagOf('groups')), {
          keyOf: ({ name }) => name,
          render,
        }),
    },
    {
      operation: 'virtualMachineScaleSets.get',
      pattern: `GET ${all}/{name}`,
      handle: (request) => ({ status: 200, body: render(find(request, world.lagOf('groups'))) }),
    },
    {
      operation: 'virtualMachineScaleSets.getInstanceView',
      pattern: `GET ${all}/{name}/instanceView`,
      handle: (request) => {
        const { error, provisioningState, flexible } = find(request, world.lagOf('groups'));
        if (flexible) {
          throw new Refusal(400, {
            code: 'BadRequest',
            message: 'A Flexible scale set has no instance view.',
          });
        }
        const status = error
          ? failedStatus(error)
          : { code: `ProvisioningState/${provisioningState.toLowerCase()}`, level: 'Info' };
        return { status: 200, body: { statuses: [status] } };
      },
    },
    {
      operation: 'virtualMachineScaleSets.update',
      pattern: `PATCH ${all}/{name}`,
      handle: update,
    },
    {
      operation: 'virtualMachineScaleSets.createOrUpdate',
      pattern: `PUT ${all}/{name}`,
      handle: createOrUpdate,
    },
    {
      operation: 'virtualMachineScaleSets.deleteInstances',
      pattern: `POST ${all}/{name}/delete`,
      handle: deleteInstances,
    },
    {
      operation: 'virtualMachineScaleSets.delete',
      pattern: `DELETE ${all}/{name}`,
      handle: (request) =>
        sets.has(request.param('name'))
          ? accepted(request, sets.delete(find(request).name), 202)
          : { status: 204 },
    },
  ];
}
