import { CloudError } from '@nodegroups/core';
import type { MachineModel } from './template/machine-model.js';

/** Azure's name for the change. @throws CloudError if the group's VMs cannot make it. */
export function powerAction(
  groupId: string,
  { osDisk }: MachineModel,
  on: boolean,
): 'start' | 'deallocate' {
  if (on) return 'start';
  if (!osDisk?.ephemeral) return 'deallocate';
  throw new CloudError(
    'unsupported',
    `cannot stop VMs of "${groupId}": Azure does not deallocate a VM with an ephemeral OS disk`,
  );
}
