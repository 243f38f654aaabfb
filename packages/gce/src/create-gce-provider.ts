import { type CloudProvider, createProvider, type Driver } from '@nodegroups/core';
import { Compute } from './calls/compute.js';
import { Listing } from './groups/listing.js';
import type { ManagedInstanceGroup } from './groups/managed-instance-group.js';
import { machineKey } from './groups/names.js';
import { SearchArea } from './groups/search-area.js';
import { checkOptions, type GceProviderOptions } from './options.js';
import { connections } from './probe.js';
import { InstanceTemplates } from './template/instance-templates.js';
import { MachineTypes } from './template/machine-types.js';

const GPU = {
  labels: ['cloud.google.com/gke-accelerator'],
  types: [
    ...['p4', 'p100', 'v100', 't4', 'a100'].map((model) => `nvidia-tesla-${model}`),
    ...['a100-80gb', 'l4', 'h100-80gb', 'h200-141gb', 'b200'].map((model) => `nvidia-${model}`),
  ],
};

const SPOT_LABELS = {
  'cloud.google.com/gke-spot': 'true',
  'cloud.google.com/gke-preemptible': 'true',
};

function gceDriver(options: GceProviderOptions, compute: Compute): Driver<ManagedInstanceGroup> {
  const types = new MachineTypes(compute);
  const templates = new InstanceTemplates(compute);
  const area = new SearchArea(compute, options);
  const services = { compute, templates, types, maxPods: options.maxPods };
  const listing = new Listing(services, area, options.autoDiscovery);
  return {
    name: 'gce',
    ownsCalls: true,
    readLagMs: compute.readLagMs,
    listTtlMs: 60_000,
    unsettledTtlMs: 5000,
    gpu: GPU,
    machineKey,
    checkSpec: ({ name }) => listing.checkName(name),
    list: (call) => listing.list(call),
    // Google prices cores and memory, not machine types, so only the user's table has prices.
    pricing: options.prices && { hourlyPrice: async () => undefined, spotLabels: SPOT_LABELS },
    machineTypes: area.isKnown
      ? async (call) => types.namesIn(await area.zones(call), call.signal)
      : undefined,
    close: () => compute.close(),
  };
}

/**
 * Manages the managed instance groups that `nodes` names and `autoDiscovery` finds. It resolves once
 * it has read them, and rejects if it cannot list them. Later, one zone's outage costs only its own groups.
 *
 * The groups are listed once a minute. An idle group's machines are read every five, so a change of health
 * can take as long to show. Google's rate limit is a 403, and is reported as `throttled`.
 */
export async function createGceProvider(
  options: GceProviderOptions = {},
): Promise<CloudProvider<ManagedInstanceGroup>> {
  checkOptions(options);
  const compute = new Compute(options);
  const provider = await createProvider(gceDriver(options, compute), options);
  connections.set(provider, { compute, readOnly: options.readOnly });
  return provider;
}
