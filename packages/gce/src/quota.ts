import { CloudError, type Quota } from '@nodegroups/core';
import type { Compute } from './calls/compute.js';
import type { RegionJson } from './calls/shapes.js';
import { type Address, placePath, regionOf } from './links.js';
import { countOf, type Shape } from './template/shape.js';

/** These families share the quota `CPUS`. Each other has its own. */
const COMMON_FAMILY = /^(e2|n1|f1|g1|custom)-/;
const DISK_METRICS = new Map([
  ['pd-standard', 'DISKS_TOTAL_GB'],
  ['pd-balanced', 'SSD_TOTAL_GB'],
  ['pd-ssd', 'SSD_TOTAL_GB'],
]);

/** A metric, and how much of it one machine takes. */
type Need = readonly [metric: string | undefined, each: number];

/** `nvidia-tesla-t4` has `NVIDIA_T4_GPUS`. */
const gpuMetricOf = (type: string): string =>
  `${type.replace('tesla-', '').replaceAll('-', '_').toUpperCase()}_GPUS`;

export async function quotaOf(
  compute: Compute,
  { project, location }: Address,
  { template, type, gpus }: Shape,
  signal: AbortSignal,
): Promise<Quota> {
  const region = regionOf(location);
  async function read(operation: string, path: string, scope: string) {
    const query = { fields: 'quotas' };
    const { quotas = [] } = await compute.send<RegionJson>({ operation, path, query, signal });
    return quotas.map((quota) => [quota.metric, { ...quota, scope }] as const);
  }
  const lists = await Promise.all([
    read('projects.get', `projects/${project}`, 'the project'),
    read('regions.get', placePath({ project, location: region }), region),
  ]);
  const quotas = new Map(lists.flat());

  // Spot machines draw on the standard quota until the project is granted a preemptible one.
  const orPreemptible = (metric: string, name = metric): string =>
    template.spot && quotas.get(`PREEMPTIBLE_${name}`)?.limit ? `PREEMPTIBLE_${name}` : metric;
  const family = COMMON_FAMILY.test(type.name) ? '' : `${type.name.split('-')[0]}_`.toUpperCase();
  const main: Need[] = [
    [orPreemptible(`${family}CPUS`, 'CPUS'), type.cores],
    ...gpus.map(({ type: gpu, count }): Need => [orPreemptible(gpuMetricOf(gpu)), count]),
  ];
  if (!main.some(([metric = '']) => quotas.has(metric))) {
    throw new CloudError(
      'unsupported',
      `Compute Engine does not list the quota for ${type.name} in ${region}: see the console's Quotas page`,
    );
  }

  const needs: Need[] = [
    ...main,
    ['CPUS_ALL_REGIONS', type.cores],
    ['GPUS_ALL_REGIONS', countOf(gpus)],
    ['INSTANCES', 1],
    ['IN_USE_ADDRESSES', template.externalAddresses],
    [DISK_METRICS.get(template.bootDiskType), template.bootDiskGiB ?? 0],
  ];
  return needs
    .flatMap(([metric = '', each]): Quota[] => {
      const quota = quotas.get(metric);
      // A limit of -1 is none.
      if (!quota || quota.limit < 0 || each === 0) return [];
      const instancesLeft = Math.max(0, Math.floor((quota.limit - quota.usage) / each));
      return [{ instancesLeft, limitedBy: `${metric} in ${quota.scope}` }];
    })
    .reduce((least, it) => (it.instancesLeft < least.instancesLeft ? it : least), {
      instancesLeft: Infinity,
      limitedBy: 'nothing',
    });
}
