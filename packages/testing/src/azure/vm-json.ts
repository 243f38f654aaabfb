import type { ArmFault } from './arm.js';
import { isUniform, lastSegment, type Vm } from './vm.js';
import type { World } from './world.js';

export function failedStatus({ code, message }: ArmFault, at?: number): object {
  return {
    time: at === undefined ? undefined : new Date(at).toISOString(),
    code: `ProvisioningState/failed/${code}`,
    level: 'Error',
    displayStatus: 'Provisioning failed',
    message,
  };
}

export function instanceViewOf({
  provisioningState,
  powerState,
  error,
  extensionError,
  failedAt,
  healthy,
}: Vm): object {
  const provisioning = error
    ? failedStatus(error, failedAt)
    : { code: `ProvisioningState/${provisioningState.toLowerCase()}`, level: 'Info' };
  const extension =
    extensionError === undefined
      ? { code: 'ProvisioningState/succeeded', level: 'Info' }
      : failedStatus({ code: '0', message: extensionError });
  return {
    statuses: [
      provisioning,
      ...(powerState ? [{ code: `PowerState/${powerState}`, level: 'Info' }] : []),
    ],
    extensions: [{ name: 'vmssCSE', statuses: [extension] }],
    vmHealth:
      healthy === undefined
        ? undefined
        : { status: { code: `HealthState/${healthy ? 'healthy' : 'unhealthy'}` } },
  };
}

export const protectionOf = (vm: Vm): object | undefined =>
  vm.protected === undefined ? undefined : { protectFromScaleIn: vm.protected };

export function renderVm(vm: Vm, { computePath, settings }: World, expand: boolean): object {
  return {
    id: `${computePath}/${vm.path}`,
    name: vm.name,
    location: settings.location,
    tags: vm.tags,
    zones: vm.zone && [vm.zone],
    ...(isUniform(vm) && {
      instanceId: lastSegment(vm.path),
      sku: { name: vm.size, tier: 'Standard' },
    }),
    properties: {
      vmId: `00000000-0000-4000-9000-${String(vm.serial).padStart(12, '0')}`,
      provisioningState: vm.provisioningState,
      timeCreated:
        settings.cloud === 'AzureStackCloud' ? undefined : new Date(vm.createdAt).toISOString(),
      hardwareProfile: { vmSize: vm.size },
      osProfile: {
        computerName: vm.hostname ?? vm.name,
        [vm.windows ? 'windowsConfiguration' : 'linuxConfiguration']: {},
      },
      latestModelApplied: isUniform(vm) ? !vm.outdated : undefined,
      storageProfile: {
        imageReference: vm.image,
        osDisk: {
          osType: vm.windows ? 'Windows' : 'Linux',
          createOption: 'FromImage',
          ...vm.osDisk,
        },
        dataDisks:
          vm.dataDiskIds?.map((id, lun) => ({
            lun,
            createOption: 'Attach',
            managedDisk: { id },
          })) ?? [],
      },
      networkProfile: { networkInterfaces: vm.nicIds?.map((id) => ({ id })) ?? [] },
      priority: vm.spot && !isUniform(vm) ? 'Spot' : undefined,
      virtualMachineScaleSet: vm.scaleSetId && { id: vm.scaleSetId },
      protectionPolicy: isUniform(vm) ? protectionOf(vm) : undefined,
      instanceView: expand ? instanceViewOf(vm) : undefined,
    },
  };
}

/** A VM with its instance view, and none of its model. */
export function renderStatus(vm: Vm, { computePath, settings }: World): object {
  return {
    id: `${computePath}/${vm.path}`,
    name: vm.name,
    location: settings.location,
    properties: { instanceView: instanceViewOf(vm) },
  };
}
