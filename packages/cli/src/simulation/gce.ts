import type { CloudProvider } from '@nodegroups/core';
import { createGceProvider } from '@nodegroups/gce';
import { FakeGce } from '@nodegroups/testing';
import type { OpenOptions } from '../providers/options.js';
import { BOOT_MS, FLEET, MACHINES, planFleet } from './fleet.js';

const GPU = {
  accelerators: { 'nvidia-tesla-t4': 1 },
  metadata: { 'kube-env': 'AUTOSCALER_ENV_VARS: node_taints=sku=gpu:NoSchedule' },
};
/** Stand-ins, since Google lists no price for a machine type. */
const PRICES = {
  [MACHINES.general.gce]: 0.134,
  [MACHINES.spot.gce]: { onDemand: 0.268, spot: 0.08 },
  [MACHINES.gpu.gce]: 0.54,
  [MACHINES.scarce.gce]: 3.67,
};
const URL_PARTS = /projects\/([^/]+)\/(?:zones|regions)\/(([a-z-]+\d+)(-\w+)?)\/\w+\/([^/]+)/;

const PLAIN_PREFIX = /namePrefix\s*=\s*([a-z][a-z0-9-]{0,56})\s*(?:,|$)/;

/** A prefix that is a cluster's own name finds a fleet of that name. */
function fleetFor(spec: string): typeof FLEET {
  const [, prefix = ''] = PLAIN_PREFIX.exec(spec) ?? [];
  if (FLEET.some(({ name }) => name !== prefix && name.startsWith(prefix))) return [];
  return FLEET.map((group) => ({ ...group, name: prefix + group.name }));
}

export function simulateGce({ templates, ...options }: OpenOptions): Promise<CloudProvider> {
  const { groups: planned, nodes } = planFleet(options);
  const groups = [...(options.autoDiscovery ?? []).flatMap(fleetFor), ...planned];
  // The simulation is wherever the user's own URLs say.
  const urls = groups.map(({ name }) => URL_PARTS.exec(name));
  const [, project, , region] = urls.find(Boolean) ?? [];
  const gce = new FakeGce({ clock: options.clock, project, region, operationMs: BOOT_MS });

  const added = new Set<string>();
  // The user's groups come last, and beat the fleet's own of the same name.
  for (const [at, { name: id, kind, size, isOutdated }] of [...groups.entries()].reverse()) {
    const [, , location = `${gce.settings.region}-a`, , letter, name = id] = urls[at] ?? [];
    const key = `${location}/${name}`;
    if (added.has(key)) continue;
    added.add(key);
    const template = {
      machineType: MACHINES[kind].gce,
      spot: kind === 'spot',
      ...(kind === 'gpu' && GPU),
    };
    const place = urls[at] && !letter ? { zones: [`${location}-a`] } : { zone: location };
    gce.addManagedInstanceGroup({ name, targetSize: size, ...place, ...template });
    if (kind === 'scarce') gce.runOutOfCapacity(key);
    if (isOutdated) gce.setTemplate(key, template);
  }
  gce.setQuota('NVIDIA_T4_GPUS', 4);
  const maxPods = templates?.maxPods;
  const prices = options.prices ?? PRICES;
  return createGceProvider({ ...gce.connection, ...options, maxPods, prices, nodes });
}
