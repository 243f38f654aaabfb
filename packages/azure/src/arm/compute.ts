// The part of Compute's SDK that we call. Its whole client loads five times as many files.
import type { ComputeManagementClient as Client } from '@azure/arm-compute';
import { createComputeManagement } from '@azure/arm-compute/api';
import * as disks from '@azure/arm-compute/api/disks';
import * as resourceSkus from '@azure/arm-compute/api/resourceSkus';
import * as usage from '@azure/arm-compute/api/usage';
import * as vms from '@azure/arm-compute/api/virtualMachines';
import * as sets from '@azure/arm-compute/api/virtualMachineScaleSets';
import * as setVms from '@azure/arm-compute/api/virtualMachineScaleSetVMs';
import type { TokenCredential } from '@azure/core-auth';
import type { AzureClientOptions } from './clients.js';

/** A user's own `ComputeManagementClient` fits it too. */
export interface Compute {
  readonly pipeline: Client['pipeline'];
  readonly disks: Pick<Client['disks'], 'delete'>;
  readonly resourceSkus: Client['resourceSkus'];
  readonly usage: Client['usage'];
  readonly virtualMachines: Pick<
    Client['virtualMachines'],
    | 'list'
    | 'listAll'
    | 'get'
    | 'instanceView'
    | 'createOrUpdate'
    | 'start'
    | 'deallocate'
    | 'delete'
  >;
  readonly virtualMachineScaleSets: Pick<
    Client['virtualMachineScaleSets'],
    | 'list'
    | 'get'
    | 'getInstanceView'
    | 'createOrUpdate'
    | 'update'
    | 'deleteInstances'
    | 'delete'
    | 'start'
    | 'deallocate'
  >;
  readonly virtualMachineScaleSetVMs: Pick<
    Client['virtualMachineScaleSetVMs'],
    'list' | 'get' | 'update'
  >;
}

export function connectCompute(
  credential: TokenCredential,
  subscriptionId: string,
  options: AzureClientOptions,
): Compute {
  const context = createComputeManagement(credential, subscriptionId, options);
  return {
    pipeline: context.pipeline,
    disks: { delete: disks.$delete.bind(null, context) },
    resourceSkus: { list: resourceSkus.list.bind(null, context) },
    usage: { list: usage.list.bind(null, context) },
    virtualMachines: {
      list: vms.list.bind(null, context),
      get: vms.get.bind(null, context),
      instanceView: vms.instanceView.bind(null, context),
      delete: vms.$delete.bind(null, context),
      listAll: vms.listAll.bind(null, context),
      createOrUpdate: vms.createOrUpdate.bind(null, context),
      start: vms.start.bind(null, context),
      deallocate: vms.deallocate.bind(null, context),
    },
    virtualMachineScaleSets: {
      list: sets.list.bind(null, context),
      get: sets.get.bind(null, context),
      getInstanceView: sets.getInstanceView.bind(null, context),
      createOrUpdate: sets.createOrUpdate.bind(null, context),
      update: sets.update.bind(null, context),
      deleteInstances: sets.deleteInstances.bind(null, context),
      delete: sets.$delete.bind(null, context),
      start: sets.start.bind(null, context),
      deallocate: sets.deallocate.bind(null, context),
    },
    virtualMachineScaleSetVMs: {
      list: setVms.list.bind(null, context),
      get: setVms.get.bind(null, context),
      update: setVms.update.bind(null, context),
    },
  };
}
