import type { VirtualMachine, VirtualMachineInstanceView } from '@azure/arm-compute';
import { ignoreNotFound } from './arm/errors.js';
import type { Services } from './services.js';

/** Asks for the VM itself, since a list can miss one that is there. */
export async function getVm(
  { arm, config }: Services,
  name: string,
  request: { groupId: string; signal: AbortSignal },
  expand?: 'instanceView',
): Promise<VirtualMachine | undefined> {
  const compute = await arm.sdk.compute();
  return arm
    .get({ ...request, operation: 'virtualMachines.get' }, (options) =>
      compute.virtualMachines.get(config.resourceGroup, name, { ...options, expand }),
    )
    .catch(ignoreNotFound);
}

export async function getInstanceView(
  { arm, config }: Services,
  name: string,
  signal: AbortSignal,
): Promise<VirtualMachineInstanceView> {
  const compute = await arm.sdk.compute();
  return arm.get({ operation: 'virtualMachines.instanceView', signal }, (options) =>
    compute.virtualMachines.instanceView(config.resourceGroup, name, options),
  );
}
