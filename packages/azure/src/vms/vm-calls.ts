import type { VirtualMachine } from '@azure/arm-compute';
import type { Accepted, CloudError } from '@nodegroups/core';
import { ignoreNotFound } from '../arm/errors.js';
import { needing } from '../permissions/denial.js';
import type { Services } from '../services.js';

export interface VmRequest {
  readonly groupId: string;
  readonly signal: AbortSignal;
}

export type VmAction = 'start' | 'deallocate' | 'delete';

/** The second is what Azure says if it ignores `If-None-Match`, and the VM has another zone or market. */
const NAME_IS_TAKEN = /^(PreconditionFailed|PropertyChangeNotAllowed)$/;

/** Makes the VM unless one has its name, which is what lets the request be repeated. */
export async function createVm(
  { arm, config }: Services,
  name: string,
  vm: VirtualMachine,
  request: VmRequest,
): Promise<Accepted> {
  const compute = await arm.sdk.compute();
  return arm
    .submit(
      { ...request, operation: 'virtualMachines.createOrUpdate', repeatable: true },
      (options) =>
        compute.virtualMachines.createOrUpdate(config.resourceGroup, name, vm, {
          ...options,
          ifNoneMatch: '*',
        }),
    )
    .catch((error: CloudError) =>
      NAME_IS_TAKEN.test(error.cloudCode ?? '') ? {} : Promise.reject(error),
    );
}

/** Only a start needs the VM to be there. */
export async function actOnVm(
  { arm, config }: Services,
  action: VmAction,
  name: string,
  request: VmRequest,
): Promise<Accepted | undefined> {
  const compute = await arm.sdk.compute();
  const acting = arm
    .submit({ ...request, operation: `virtualMachines.${action}`, repeatable: true }, (options) =>
      compute.virtualMachines[action](config.resourceGroup, name, options),
    )
    .catch(
      needing(`Microsoft.Compute/virtualMachines/${action}${action === 'delete' ? '' : '/action'}`),
    );
  return action === 'start' ? acting : acting.catch(ignoreNotFound);
}
