import type { VirtualMachine, VirtualMachineScaleSetVMProfile } from '@azure/arm-compute';

/** What a group's next VM would be like. Scale sets, agent pools and VMs pools all fill it. */
export interface MachineModel {
  /** One size, or those of an instance mix. */
  readonly sizes: readonly string[];
  /** Defaults to the configured one, else the resource group's. */
  readonly location?: string;
  /** The group's zones, such as `1`, with the number of its VMs in each. */
  readonly zones?: ReadonlyMap<string, number>;
  readonly os: 'linux' | 'windows';
  readonly spot?: boolean;
  readonly osDisk?: {
    readonly sizeGiB?: number;
    readonly ephemeral?: boolean;
    /** Such as `Premium_LRS`. */
    readonly storageTier?: string;
  };
  /** The IPv4 addresses of the primary network interface, less the VM's own. */
  readonly secondaryAddresses?: number;
  readonly tags: Readonly<Record<string, string>>;
  /** Defaults to the one in the tags. */
  readonly poolName?: string;
  /** What an AKS VMs pool says of its own nodes. */
  readonly aksPool?: {
    readonly labels?: Readonly<Record<string, string>>;
    /** As AKS writes them: `key=value:Effect`. */
    readonly taints?: readonly string[];
    readonly maxPods?: number;
    /** `System` or `User`. */
    readonly mode?: string;
    /** Of Kubernetes, such as `1.33`. */
    readonly version?: string;
  };
}

/** What a scale set's VM profile and a plain VM's model say alike. */
export function traitsOf(
  profile: VirtualMachineScaleSetVMProfile | Partial<VirtualMachine> | undefined,
): Pick<MachineModel, 'os' | 'spot' | 'osDisk' | 'secondaryAddresses'> {
  const disk = profile?.storageProfile?.osDisk;
  const nics = profile?.networkProfile?.networkInterfaceConfigurations;
  const addresses = (nics?.find(({ primary }) => primary) ?? nics?.[0])?.ipConfigurations?.filter(
    ({ privateIPAddressVersion }) => privateIPAddressVersion !== 'IPv6',
  );
  return {
    os:
      profile?.osProfile?.windowsConfiguration || disk?.osType === 'Windows' ? 'windows' : 'linux',
    spot: profile?.priority === 'Spot',
    osDisk: {
      sizeGiB: disk?.diskSizeGB,
      ephemeral: disk?.diffDiskSettings?.option === 'Local',
      storageTier: disk?.managedDisk?.storageAccountType,
    },
    secondaryAddresses: addresses && addresses.length - 1,
  };
}
