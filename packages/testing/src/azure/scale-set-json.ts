import { invalidParameter } from './arm.js';
import { IMAGE } from './images.js';
import type { FakeScaleSet, ScaleSetRecord } from './scale-sets.js';
import type { FakeAzureSettings } from './settings.js';

export interface ScaleSetJson {
  location: string;
  sku: { name?: string; capacity?: number };
  tags: Record<string, string>;
  zones: string[];
  properties: {
    orchestrationMode?: string;
    virtualMachineProfile?: {
      priority?: string;
      osProfile?: { windowsConfiguration?: object; computerNamePrefix?: string };
      storageProfile?: { osDisk?: { diskSizeGB?: number } };
    };
  };
}

export const etagOf = ({ version }: ScaleSetRecord): string => `"${version}"`;

export function renderScaleSet(
  set: ScaleSetRecord,
  id: string,
  { location, cloud }: FakeAzureSettings,
): object {
  const { sizeGb = 128, ephemeral, storageAccountType = 'Premium_LRS' } = set.osDisk ?? {};
  return {
    id,
    name: set.name,
    type: 'Microsoft.Compute/virtualMachineScaleSets',
    location,
    tags: set.tags,
    zones: set.zones,
    etag: cloud === 'AzureStackCloud' ? undefined : etagOf(set),
    sku: { name: set.sku, tier: 'Standard', capacity: set.capacity },
    properties: {
      provisioningState: set.provisioningState,
      orchestrationMode: set.flexible ? 'Flexible' : 'Uniform',
      overprovision: set.flexible ? undefined : false,
      skuProfile: set.vmSizes && { vmSizes: set.vmSizes.map((name) => ({ name })) },
      virtualMachineProfile: {
        ...(set.spot && { priority: 'Spot', evictionPolicy: 'Delete' }),
        osProfile: {
          computerNamePrefix: set.name,
          [set.windows ? 'windowsConfiguration' : 'linuxConfiguration']: {},
        },
        timeCreated:
          cloud === 'AzureStackCloud' ? undefined : new Date(set.profileAt).toISOString(),
        storageProfile: {
          imageReference: { ...IMAGE, version: set.imageVersion },
          osDisk: {
            osType: set.windows ? 'Windows' : 'Linux',
            createOption: 'FromImage',
            diskSizeGB: sizeGb,
            managedDisk: { storageAccountType },
            diffDiskSettings: ephemeral ? { option: 'Local' } : undefined,
          },
        },
      },
      ...set.properties,
    },
  };
}

export function parseCapacity(capacity: unknown): number {
  if (
    typeof capacity === 'number' &&
    Number.isInteger(capacity) &&
    capacity >= 0 &&
    capacity <= 1000
  )
    return capacity;
  throw invalidParameter('sku.capacity', 'The capacity of a scale set must be between 0 and 1000.');
}

export function parseNewScaleSet(
  name: string,
  { location, sku, tags, zones, properties }: Partial<ScaleSetJson>,
): FakeScaleSet {
  const profile = properties?.virtualMachineProfile;
  if (!location) throw invalidParameter('location', 'The location is required.');
  if (!sku?.name) throw invalidParameter('sku.name', 'The size is required.');
  if (!profile?.osProfile?.computerNamePrefix)
    throw invalidParameter('osProfile', 'An OS profile with a computerNamePrefix is required.');
  if (Object.keys(tags ?? {}).some((tag) => /[<>%&\\?/]/.test(tag)))
    throw invalidParameter('tags', 'A tag name has a reserved character.');
  return {
    name,
    sku: sku.name,
    capacity: parseCapacity(sku.capacity),
    tags,
    zones,
    flexible: properties?.orchestrationMode === 'Flexible',
    spot: profile.priority === 'Spot',
    windows: profile.osProfile.windowsConfiguration !== undefined,
    osDisk: { sizeGb: profile.storageProfile?.osDisk?.diskSizeGB },
  };
}
