// The rights that each kind of group needs, beyond those without which it could not be listed.

/** Each action, and what is lost without it. */
export type Rights = Readonly<Record<string, string>>;

/** One resource, which may have roles of its own. */
export interface Resource {
  readonly path: string;
  readonly rights: Rights;
  /** It is in the resource group, so it has that one's roles too. */
  readonly inherits: boolean;
}

export interface Needs {
  /** On the resource group. */
  readonly here: Rights;
  readonly on?: Resource;
}

const GROWING = 'it cannot grow';
const DELETING = 'its VMs cannot be deleted';
/** Azure leaves the VMs that may not be read out of a list, and reports no error. */
const LOOSE_VMS = { 'Microsoft.Compute/virtualMachines/read': 'some of its VMs may be hidden' };

export function scaleSetNeeds({
  resourceId,
  flexible,
}: {
  resourceId: string;
  flexible: boolean;
}): Needs {
  const rights = {
    'Microsoft.Compute/virtualMachineScaleSets/write': GROWING,
    'Microsoft.Compute/virtualMachineScaleSets/delete/action': DELETING,
    ...(!flexible && {
      'Microsoft.Compute/virtualMachineScaleSets/instanceView/read':
        "a failed launch may lack Azure's reason",
    }),
  };
  return { here: flexible ? LOOSE_VMS : {}, on: { path: resourceId, rights, inherits: true } };
}

export function vmsPoolNeeds(clusterPath: string): Needs {
  const rights = {
    'Microsoft.ContainerService/managedClusters/agentPools/write': GROWING,
    'Microsoft.ContainerService/managedClusters/agentPools/deleteMachines/action': DELETING,
    'Microsoft.ContainerService/managedClusters/agentPools/machines/read':
      'its placeholders cannot be cancelled',
  };
  return { here: LOOSE_VMS, on: { path: clusterPath, rights, inherits: false } };
}

export const AGENT_POOL_NEEDS: Needs = {
  here: {
    ...LOOSE_VMS,
    'Microsoft.Resources/deployments/write': GROWING,
    'Microsoft.Compute/virtualMachines/write': GROWING,
    'Microsoft.Compute/virtualMachines/delete': DELETING,
    'Microsoft.Compute/disks/delete': "a deleted VM's disk is left behind",
    'Microsoft.Network/networkInterfaces/delete': "a deleted VM's NICs are left behind",
  },
};

export const PLAIN_VM_NEEDS: Needs = {
  here: {
    ...LOOSE_VMS,
    'Microsoft.Compute/virtualMachines/instanceView/read': 'a failed launch is not noticed',
    'Microsoft.Compute/virtualMachines/write': GROWING,
    'Microsoft.Network/networkInterfaces/write': GROWING,
    'Microsoft.Compute/virtualMachines/delete': DELETING,
  },
};
