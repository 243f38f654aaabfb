import {
  type CloudProvider,
  type NodeGroupSpec,
  parseNodeGroupSpec,
  type ProviderOptions,
} from '@nodegroups/core';

export const MACHINES = {
  general: { azure: 'Standard_D4s_v5', aws: 'm5.xlarge', gce: 'e2-standard-4' },
  spot: { azure: 'Standard_D8s_v5', aws: 'm5.2xlarge', gce: 'e2-standard-8' },
  gpu: { azure: 'Standard_NC4as_T4_v3', aws: 'g4dn.xlarge', gce: 'n1-standard-4' },
  scarce: { azure: 'Standard_NC24ads_A100_v4', aws: 'p5.48xlarge', gce: 'a2-highgpu-1g' },
};

interface SimulatedGroup extends NodeGroupSpec {
  readonly size: number;
  readonly kind: keyof typeof MACHINES;
  /** Its image has changed since its machines were made. */
  readonly isOutdated?: boolean;
}

/** Short enough to watch. */
export const BOOT_MS = 3000;
const LARGEST_START = 1000;

/** Something for each command to show: quota stops `gpu` early, and `scarce` never gets a machine. */
export const FLEET: readonly SimulatedGroup[] = [
  { name: 'web', kind: 'general', minSize: 1, size: 3, maxSize: 10, isOutdated: true },
  { name: 'batch', kind: 'spot', minSize: 0, size: 2, maxSize: 20 },
  { name: 'gpu', kind: 'gpu', minSize: 0, size: 0, maxSize: 8 },
  { name: 'scarce', kind: 'scarce', minSize: 0, size: 0, maxSize: 2 },
];

/**
 * The tags by which a real cluster's groups are discovered, as far as the specs ask for them. The
 * simulated cluster thus has whatever name the user gives it. Other tags still find nothing.
 */
export function clusterTags(
  { autoDiscovery = [] }: ProviderOptions,
  usual: RegExp,
): Record<string, string> {
  const items = autoDiscovery.flatMap((spec) =>
    spec.replace(/^\s*(asg:tag=|label:)/, '').split(','),
  );
  const tags: Record<string, string> = {};
  for (const item of items) {
    const [key = '', ...value] = item.split('=').map((part) => part.trim());
    if (usual.test(key)) tags[key] ||= value.join('=');
  }
  return tags;
}

/** What the simulated cloud holds, which includes any group that the user names, and what to manage. */
export function planFleet({ nodes, autoDiscovery }: ProviderOptions) {
  const groups = new Map(FLEET.map((group) => [group.name, group]));
  for (const spec of (nodes ?? []).map(parseNodeGroupSpec)) {
    const key = spec.name.toLowerCase();
    const { kind, size, isOutdated } = groups.get(key) ?? { kind: 'general', size: 0 };
    const start = Math.min(Math.max(size, spec.minSize), spec.maxSize, LARGEST_START);
    groups.set(key, { ...spec, kind, size: start, isOutdated });
  }
  const wholeFleet = FLEET.map(({ minSize, maxSize, name }) => `${minSize}:${maxSize}:${name}`);
  return { groups: [...groups.values()], nodes: nodes ?? (autoDiscovery ? [] : wholeFleet) };
}

export const OWNER = 'simulated';

/** Plain groups get their first machines as any others. The key gives them the same names in every run. */
export async function launchFleet(opening: Promise<CloudProvider>): Promise<void> {
  const provider = await opening;
  for (const { name, size } of FLEET.filter((group) => group.size > 0)) {
    const machines = Array.from({ length: size }, () => ({}));
    await provider.nodeGroup(name).launch?.(machines, { key: OWNER });
  }
  await provider.cleanup();
}
