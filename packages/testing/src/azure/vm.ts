/** What can be wrong with a VM, which a test may set. */
export interface AzureVmCondition {
  readonly provisioningState: 'Creating' | 'Succeeded' | 'Updating' | 'Failed' | 'Deleting';
  /** Such as `running` or `deallocated`. A VM that was never allocated has none. */
  readonly powerState?: string | undefined;
  /** Shown as `ProvisioningState/failed/<code>`. */
  readonly error?: { readonly code: string; readonly message: string } | undefined;
  /** The message of a failed `vmssCSE` extension. */
  readonly extensionError?: string | undefined;
  readonly protected?: boolean;
}

export interface Vm extends AzureVmCondition {
  /** Its scale set or pool, as a provider names that. */
  readonly group: string;
  readonly name: string;
  /** Where it is not the VM's name. */
  readonly hostname?: string;
  /** Below `Microsoft.Compute/`. */
  readonly path: string;
  readonly serial: number;
  readonly size: string;
  readonly createdAt: number;
  readonly zone?: string | undefined;
  readonly spot?: boolean;
  readonly windows?: boolean;
  readonly tags?: Readonly<Record<string, string>>;
  /** The id of the Flexible set that holds it. */
  readonly scaleSetId?: string;
  readonly nicIds?: readonly string[];
  readonly osDisk?: Readonly<Record<string, unknown>>;
  readonly dataDiskIds?: readonly string[];
  /** Its `imageReference`, with the `exactVersion`. */
  readonly image?: Readonly<Record<string, unknown>>;
  /** It is a uniform set's, whose model has changed since. */
  readonly outdated?: boolean;
  /** What a health extension says, if it has one. */
  readonly healthy?: boolean;
  /** Its custom data, decoded. */
  readonly userData?: string | undefined;
  /** The ids of the NICs, disks and addresses that are deleted with it. */
  readonly goesWith?: readonly string[];
  /** When `error` struck. */
  readonly failedAt?: number | undefined;
}

export const DEFAULT_SIZE = 'Standard_D4s_v5';
export const RUNNING = { provisioningState: 'Succeeded', powerState: 'running' } as const;
export const DEALLOCATED = { provisioningState: 'Succeeded', powerState: 'deallocated' } as const;

export function addressOf({ serial }: Vm): string {
  const host = serial + 3;
  return [10, 224 + (host >> 16), (host >> 8) & 255, host & 255].join('.');
}

export const lastSegment = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
export const isUniform = ({ path }: Vm): boolean => path.startsWith('virtualMachineScaleSets/');
