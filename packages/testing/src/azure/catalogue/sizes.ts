import { type ArmReply, type ArmRequest, invalidParameter, page } from '../arm.js';
import type { FakeAzureSettings } from '../settings.js';

/** A VM size, as the Resource SKUs API describes it. */
export interface FakeAzureSize {
  readonly name: string;
  /** Those of the hardware, which count against quota. */
  readonly vcpus: number;
  readonly memoryGb: number;
  /** Defaults to a family of its own. */
  readonly family?: string | undefined;
  /** Those that the guest of a constrained size sees. */
  readonly vcpusAvailable?: number | undefined;
  readonly gpus?: number | undefined;
  readonly arm64?: boolean | undefined;
  /** Where the subscription may not launch it: in the whole region, or in some of zones 1 to 3. */
  readonly restricted?: 'region' | readonly string[] | undefined;
}

const ZONES = ['1', '2', '3'];

export const familyOf = ({ name, family }: Pick<FakeAzureSize, 'name' | 'family'>): string =>
  family ?? `${name}Family`;

function restrictionsOf({ restricted }: FakeAzureSize, location: string): object[] {
  if (restricted === undefined) return [];
  const where =
    restricted === 'region' ? { type: 'Location' } : { type: 'Zone', zones: restricted };
  return [
    {
      type: where.type,
      values: [location],
      restrictionInfo: { locations: [location], zones: where.zones },
      reasonCode: 'NotAvailableForSubscription',
    },
  ];
}

function renderSize(size: FakeAzureSize, location: string) {
  const capabilities = {
    vCPUs: size.vcpus,
    MemoryGB: size.memoryGb,
    vCPUsAvailable: size.vcpusAvailable,
    GPUs: size.gpus,
    CpuArchitectureType: size.arm64 ? 'Arm64' : 'x64',
  };
  return {
    resourceType: 'virtualMachines',
    name: size.name,
    tier: 'Standard',
    family: familyOf(size),
    locations: [location],
    locationInfo: [{ location, zones: ZONES, zoneDetails: [] }],
    capabilities: Object.entries(capabilities).flatMap(([name, value]) =>
      value === undefined ? [] : [{ name, value: String(value) }],
    ),
    restrictions: restrictionsOf(size, location),
  };
}

/** The Resource SKUs API, which lists disks and the like among the sizes. */
export function listSkus(
  request: ArmRequest,
  { location, pageSize }: FakeAzureSettings,
  sizes: readonly FakeAzureSize[],
): ArmReply {
  const filter = request.url.searchParams.get('$filter');
  const wanted = filter === null ? location : /^location eq '([\w-]+)'$/.exec(filter)?.[1];
  if (wanted === undefined)
    throw invalidParameter('$filter', 'Only a location can be filtered on.');

  const disk = {
    resourceType: 'disks',
    name: 'Premium_LRS',
    locations: [location],
    restrictions: [],
  };
  const skus = [disk, ...sizes.map((size) => renderSize(size, location))];
  return page(request, pageSize, wanted.toLowerCase() === location ? skus : [], {
    keyOf: ({ name }) => name,
    render: (sku) => sku,
  });
}
