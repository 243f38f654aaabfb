import { type ArmReply, type ArmRequest, notFound, page, Refusal } from './arm.js';
import type { Route } from './router.js';
import { addressOf, isUniform, lastSegment, type Vm } from './vm.js';
import type { World } from './world.js';

/** A uniform set's NICs are Network's, under a path of Compute's, and have no later version. */
const NEWEST_SET_VERSION = '2018-10-01';

/** Each VM's primary NIC, which has its address. */
export function nicRoutes(world: World): Route[] {
  const { fleet, settings, computePath, groupPath } = world;
  const all = `${groupPath}/providers/Microsoft.Network/networkInterfaces`;
  const idOf = (vm: Vm): string =>
    vm.nicIds?.[0] ??
    (isUniform(vm) ? `${computePath}/${vm.path}/networkInterfaces/nic` : `${all}/${vm.name}-nic`);
  const render = (vm: Vm): object => ({
    id: idOf(vm),
    name: lastSegment(idOf(vm)),
    properties: {
      primary: true,
      // Network does not keep Compute's letter case.
      virtualMachine: { id: `${computePath.toUpperCase()}/${vm.path}` },
      ipConfigurations: [
        { name: 'ipconfig1', properties: { primary: true, privateIPAddress: addressOf(vm) } },
      ],
    },
  });
  const list = (request: ArmRequest, vms: readonly Vm[]): ArmReply =>
    page(request, settings.pageSize, vms, { keyOf: idOf, render });
  const standalone = (): Vm[] => fleet.all(world.lagOf('machines')).filter((vm) => !isUniform(vm));

  return [
    {
      operation: 'networkInterfaces.list',
      pattern: `GET ${all}`,
      handle: (request) => list(request, standalone()),
    },
    {
      operation: 'networkInterfaces.get',
      pattern: `GET ${all}/{name}`,
      handle(request) {
        const id = `${all}/${request.param('name')}`.toLowerCase();
        const vm = standalone().find((it) => idOf(it).toLowerCase() === id);
        if (!vm) throw notFound(request.param('name'));
        return { status: 200, body: render(vm) };
      },
    },
    {
      operation: 'networkInterfaces.listVirtualMachineScaleSetNetworkInterfaces',
      pattern: `GET ${computePath}/virtualMachineScaleSets/{name}/networkInterfaces`,
      handle(request) {
        if ((request.url.searchParams.get('api-version') ?? '') > NEWEST_SET_VERSION) {
          const message = `The supported api-versions end at '${NEWEST_SET_VERSION}'.`;
          throw new Refusal(400, { code: 'NoRegisteredProviderFound', message });
        }
        return list(
          request,
          fleet.of(request.param('name'), world.lagOf('machines')).filter(isUniform),
        );
      },
    },
  ];
}
