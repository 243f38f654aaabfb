import { type ArmReply, type ArmRequest, invalidParameter, notFound, page } from './arm.js';
import { endingOf } from './operations.js';
import type { Route } from './router.js';
import { isUniform, type Vm } from './vm.js';
import { instanceViewOf, renderStatus, renderVm } from './vm-json.js';
import type { World } from './world.js';

const BY_SCALE_SET = /^'virtualMachineScaleSet\/id' eq '([^']+)'$/;

export const expands = (request: ArmRequest): boolean =>
  request.url.searchParams.get('$expand')?.toLowerCase() === 'instanceview';

export function listVms(
  world: World,
  request: ArmRequest,
  vms: readonly Vm[],
  render = (vm: Vm): object => renderVm(vm, world, expands(request)),
): ArmReply {
  return page(request, world.settings.pageSize, vms, {
    keyOf: ({ serial }) => String(serial).padStart(12, '0'),
    render,
  });
}

/** VMs that are resources of their own: those of Flexible sets and of pools. */
export function vmRoutes(world: World): Route[] {
  const { fleet, operations, computePath } = world;
  const all = `${computePath}/virtualMachines`;
  const standalone = (lagMs: number): Vm[] => fleet.all(lagMs).filter((vm) => !isUniform(vm));
  const lookUp = (request: ArmRequest, lagMs: number): Vm | undefined =>
    standalone(lagMs).find(
      ({ name }) => name.toLowerCase() === request.param('name').toLowerCase(),
    );
  const find = (request: ArmRequest): Vm => {
    const vm = lookUp(request, world.lagOf('machines'));
    if (!vm) throw notFound(request.param('name'));
    return vm;
  };

  // A VM that one `PUT` makes holds its name at once, and is only listed late.
  const listed = (): Vm[] =>
    standalone(world.lagOf('machines')).filter(
      ({ goesWith, createdAt }) =>
        !goesWith || world.timeline.now() >= createdAt + world.settings.listingDelayMs,
    );
  const listAll = (request: ArmRequest): ArmReply => {
    const isStatusOnly = request.url.searchParams.get('statusOnly') === 'true';
    return listVms(world, request, listed(), (vm) =>
      isStatusOnly ? renderStatus(vm, world) : renderVm(vm, world, false),
    );
  };

  const list = (request: ArmRequest): ArmReply => {
    const filter = request.url.searchParams.get('$filter');
    const setId = BY_SCALE_SET.exec(filter ?? '')?.[1]?.toLowerCase();
    if (setId === undefined && (filter !== null || expands(request))) {
      throw invalidParameter(
        '$filter',
        'Only a filter by scale set is supported, and $expand needs one.',
      );
    }
    const vms = listed();
    return listVms(
      world,
      request,
      setId === undefined ? vms : vms.filter((vm) => vm.scaleSetId?.toLowerCase() === setId),
      expands(request) && world.settings.expandedListLacksModels
        ? (vm) => renderStatus(vm, world)
        : undefined,
    );
  };

  const remove = (request: ArmRequest): ArmReply => {
    const vm = lookUp(request, 0);
    if (!vm) return { status: 204 };
    if (vm.scaleSetId)
      throw invalidParameter(
        'name',
        'The simulation deletes a VM of a scale set only through the set.',
      );
    const end = fleet.beginRemoval(vm.provisioningState === 'Deleting' ? [] : [vm], 'named');
    const fate = operations.deleteFates.shift();
    const operation = operations.start(fate === 'never' ? undefined : () => end(fate));
    return { status: 202, headers: operations.headersFor(operation, request, 202) };
  };

  const switchPower = (request: ArmRequest, on: boolean): ArmReply => {
    const vm = lookUp(request, 0);
    if (!vm) throw notFound(request.param('name'));
    const end = fleet.beginSwitch(fleet.supplyOf(vm), [vm], on);
    const operation = operations.start(() => endingOf(end()));
    return { status: 202, headers: operations.headersFor(operation, request, 202) };
  };

  return [
    ...['start', 'deallocate'].map((action): Route => ({
      operation: `virtualMachines.${action}`,
      pattern: `POST ${all}/{name}/${action}`,
      handle: (request) => switchPower(request, action === 'start'),
    })),
    {
      operation: 'virtualMachines.listAll',
      pattern: 'GET /subscriptions/{subscription}/providers/Microsoft.Compute/virtualMachines',
      handle: listAll,
    },
    { operation: 'virtualMachines.list', pattern: `GET ${all}`, handle: list },
    {
      operation: 'virtualMachines.get',
      pattern: `GET ${all}/{name}`,
      handle: (request) => ({
        status: 200,
        body: renderVm(find(request), world, expands(request)),
      }),
    },
    {
      operation: 'virtualMachines.instanceView',
      pattern: `GET ${all}/{name}/instanceView`,
      handle: (request) => ({ status: 200, body: instanceViewOf(find(request)) }),
    },
    {
      operation: 'virtualMachines.delete',
      pattern: `DELETE ${all}/{name}`,
      handle: remove,
    },
  ];
}
