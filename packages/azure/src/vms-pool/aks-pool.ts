import { CloudError, type Failure } from '@nodegroups/core';
import { collectPages } from '@nodegroups/core/driver';
import { groupPath, lastSegment } from '../provider-id.js';
import type { Services } from '../services.js';
import type { MachineModel } from '../template/machine-model.js';

const API_VERSION = '2025-05-01';

export interface ScaleProfile {
  readonly size?: string;
  readonly count?: number;
}

/** The fields that are read. A write sends back the whole resource, so the rest must be kept too. */
export interface AksPool {
  readonly name?: string;
  readonly properties?: {
    readonly eTag?: string;
    readonly provisioningState?: string;
    readonly virtualMachinesProfile?: {
      readonly scale?: { readonly manual?: readonly ScaleProfile[] };
    };
    readonly availabilityZones?: readonly string[];
    readonly mode?: string;
    readonly orchestratorVersion?: string;
    readonly osType?: string;
    readonly osDiskSizeGB?: number;
    readonly osDiskType?: string;
    readonly scaleSetPriority?: string;
    readonly maxPods?: number;
    readonly nodeLabels?: Readonly<Record<string, string>>;
    readonly nodeTaints?: readonly string[];
    readonly tags?: Readonly<Record<string, string>>;
  };
}

interface MachinePage {
  readonly value?: readonly ({ name?: string; properties?: { resourceId?: string } } | null)[];
  readonly nextLink?: string;
}

export function clusterPath({ config }: Services): string {
  const group = groupPath(config.subscriptionId, config.clusterResourceGroup ?? '');
  return `${group}/providers/Microsoft.ContainerService/managedClusters/${encodeURIComponent(config.clusterName ?? '')}`;
}

export function poolUrl(services: Services, pool: string, action = ''): string {
  return `${clusterPath(services)}/agentPools/${encodeURIComponent(pool)}${action}?api-version=${API_VERSION}`;
}

export async function getAksPool(
  services: Services,
  name: string,
  signal: AbortSignal,
): Promise<AksPool> {
  const { body } = await services.arm.send(
    { operation: 'agentPools.get', kind: 'read', signal },
    { url: poolUrl(services, name) },
  );
  const pool = body as AksPool | undefined;
  if (!pool?.properties)
    throw new CloudError('unknown', `Azure's reply does not describe the pool "${name}"`);
  if (pool.properties.provisioningState === 'Deleting')
    throw new CloudError('not-found', `pool "${name}" is being deleted`);
  return pool;
}

/** The names of the pool's VMs, of every size, as AKS knows them. */
export function listMemberNames(
  services: Services,
  name: string,
  signal: AbortSignal,
): Promise<string[]> {
  const operation = 'agentPools.listMachines';
  return collectPages(operation, async (url = poolUrl(services, name, '/machines')) => {
    const { body } = await services.arm.send(
      { operation, kind: 'read', signal },
      { url: String(url) },
    );
    const { value, nextLink } = (body ?? {}) as MachinePage;
    if (!Array.isArray(value))
      throw new CloudError('unknown', `Azure's reply does not list the machines of "${name}"`);
    // A machine's own name is its host's, which on Windows is not the VM's.
    const items = (value as NonNullable<MachinePage['value']>).map((machine) =>
      lastSegment(String(machine?.properties?.resourceId ?? machine?.name)),
    );
    return { items, next: nextLink };
  });
}

/** AKS replaces the pool's VMs itself meanwhile, with a surge of its own. */
export function upgradeOf({ name, properties }: AksPool): Failure | undefined {
  const state = properties?.provisioningState ?? '';
  if (!/upgrad|updating|migrat|rotat/i.test(state)) return undefined;
  return { code: 'conflict', message: `AKS is upgrading the pool "${name}" (${state})` };
}

export function profileOf({ properties }: AksPool, size: string): ScaleProfile | undefined {
  return properties?.virtualMachinesProfile?.scale?.manual?.find(
    (profile) => profile.size?.toLowerCase() === size.toLowerCase(),
  );
}

export function withCount(pool: AksPool, size: string, count: number): AksPool {
  const { virtualMachinesProfile } = pool.properties ?? {};
  const changed = profileOf(pool, size);
  const manual = virtualMachinesProfile?.scale?.manual?.map((profile) =>
    profile === changed ? { ...profile, count } : profile,
  );
  return {
    ...pool,
    properties: {
      ...pool.properties,
      virtualMachinesProfile: {
        ...virtualMachinesProfile,
        scale: { ...virtualMachinesProfile?.scale, manual },
      },
    },
  };
}

export function modelOf(
  { properties = {} }: AksPool,
  poolName: string,
  size: string,
): MachineModel {
  return {
    sizes: [size],
    poolName,
    os: properties.osType === 'Windows' ? 'windows' : 'linux',
    spot: properties.scaleSetPriority === 'Spot',
    osDisk: { sizeGiB: properties.osDiskSizeGB, ephemeral: properties.osDiskType === 'Ephemeral' },
    tags: properties.tags ?? {},
    aksPool: {
      labels: properties.nodeLabels,
      taints: properties.nodeTaints,
      maxPods: properties.maxPods,
      mode: properties.mode,
      version: properties.orchestratorVersion,
    },
  };
}
