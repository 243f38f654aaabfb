import {
  type ArmReply,
  type ArmRequest,
  bodyOf,
  invalidParameter,
  notFound,
  Refusal,
} from './arm.js';
import { endingOf } from './operations.js';
import type { Route } from './router.js';
import type { ScaleSets } from './scale-sets.js';
import { isUniform, lastSegment, type Vm } from './vm.js';
import { instanceViewOf, protectionOf, renderVm } from './vm-json.js';
import { expands, listVms } from './vm-routes.js';
import type { World } from './world.js';

/** VMs as their scale set shows them. A Flexible set knows little more than their names. */
export function scaleSetVmRoutes(world: World, sets: ScaleSets): Route[] {
  const { fleet, operations, settings } = world;
  const all = `${world.computePath}/virtualMachineScaleSets/{name}/virtualMachines`;
  const renderMember = ({ name, group }: Vm): object => ({
    id: `${sets.idOf(group)}/virtualMachines/${name}`,
    name,
    instanceId: name,
    location: settings.location,
  });
  const render = (vm: Vm, expand = false): object =>
    isUniform(vm)
      ? renderVm(vm, world, expand)
      : {
          ...renderMember(vm),
          properties: settings.flexibleHidesProtection
            ? {}
            : { protectionPolicy: protectionOf(vm) },
        };

  const list = (request: ArmRequest): ArmReply => {
    const { name, flexible } = sets.find(request.param('name'));
    const vms = fleet.of(name, world.lagOf('machines'));
    if (!flexible) return listVms(world, request, vms);
    if (request.url.searchParams.has('$expand')) {
      throw new Refusal(400, {
        code: 'BadRequest',
        message: 'A Flexible scale set cannot expand its instances here.',
      });
    }
    const gone = settings.flexibleListsGoneMembers ? fleet.lastGone(name) : undefined;
    if (gone && !vms.some(({ serial }) => serial === gone.serial)) vms.push(gone);
    return listVms(world, request, vms, renderMember);
  };

  const find = (request: ArmRequest): Vm => {
    const vm = fleet
      .of(sets.find(request.param('name')).name, world.lagOf('machines'))
      .find(({ path }) => lastSegment(path) === request.param('vm'));
    if (!vm) throw notFound(request.param('vm'));
    return vm;
  };
  const get = (request: ArmRequest): ArmReply => ({
    status: 200,
    body: render(find(request), expands(request)),
  });

  const protect = (request: ArmRequest): ArmReply => {
    const vm = sets.findVm(sets.find(request.param('name')), request.param('vm'));
    const { properties } = bodyOf<{
      properties: { protectionPolicy?: { protectFromScaleIn?: boolean } };
    }>(request);
    const on = properties?.protectionPolicy?.protectFromScaleIn;
    if (typeof on !== 'boolean')
      throw invalidParameter('protectionPolicy', 'The simulation can change only the protection.');
    fleet.update(vm, { protected: on });
    const operation = operations.start(() => {
      // Updating a VM moves its set's ETag, but late.
      sets.change(vm.group, {});
      return endingOf(undefined);
    });
    const headers = operations.headersFor(operation, request, 200);
    return { status: 200, headers, body: render({ ...vm, protected: on }) };
  };

  return [
    ...['start', 'deallocate'].map((action): Route => ({
      operation: `virtualMachineScaleSetVMs.${action}`,
      pattern: `POST ${all}/{vm}/${action}`,
      handle(request) {
        const vm = sets.findVm(sets.find(request.param('name')), request.param('vm'));
        const operation = sets.switchVms(vm.group, [vm], action === 'start');
        return { status: 202, headers: operations.headersFor(operation, request, 202) };
      },
    })),
    {
      operation: 'virtualMachineScaleSetVMs.getInstanceView',
      pattern: `GET ${all}/{vm}/instanceView`,
      handle: (request) => ({ status: 200, body: instanceViewOf(find(request)) }),
    },
    { operation: 'virtualMachineScaleSetVMs.list', pattern: `GET ${all}`, handle: list },
    { operation: 'virtualMachineScaleSetVMs.get', pattern: `GET ${all}/{vm}`, handle: get },
    { operation: 'virtualMachineScaleSetVMs.update', pattern: `PUT ${all}/{vm}`, handle: protect },
  ];
}
