import { type CloudProvider, createProvider, type Driver, systemClock } from '@nodegroups/core';
import { safeEmitter } from '@nodegroups/core/driver';
import { AwsApi } from './calls/aws-api.js';
import type { AutoScalingGroup } from './groups/auto-scaling-group.js';
import { AutoScaling } from './groups/auto-scaling.js';
import { parseDiscoverySpec } from './groups/discovery.js';
import { GroupDrivers } from './groups/group-drivers.js';
import { listGroups } from './groups/listing.js';
import { planGroup } from './groups/new-group.js';
import { PermissionCheck } from './groups/permissions.js';
import { OWNER_TAG } from './groups/tags.js';
import { InstanceTypeCatalogue } from './instance-types/catalogue.js';
import { readEvent } from './instances/events.js';
import { type AwsProviderOptions, checkOptions } from './options.js';
import { allowProbes } from './probe.js';
import { instanceIdOf } from './provider-id.js';
import { Prices } from './services/prices.js';
import { Quotas } from './services/quotas.js';
import { Candidates } from './template/candidates.js';
import { CAPACITY_TYPE_LABEL } from './template/managed-node-group.js';
import { Templates } from './template/templates.js';

const DEFAULT_READ_LAG_MS = 10_000;

const GPU = {
  labels: ['k8s.amazonaws.com/accelerator'],
  types: [
    ...['k80', 'p100', 'v100', 't4', 'a100'].map((model) => `nvidia-tesla-${model}`),
    ...['a10g', 'l4', 'l40s'].map((model) => `nvidia-${model}`),
  ],
};

const SPOT_LABELS = { [CAPACITY_TYPE_LABEL]: 'SPOT', 'karpenter.sh/capacity-type': 'spot' };

function awsDriver(
  options: AwsProviderOptions,
  api: AwsApi,
  autoScaling: AutoScaling,
): Driver<AutoScalingGroup> {
  const { clock, readLagMs } = autoScaling;
  const { autoprovisioning: base } = options;
  const specs = (options.autoDiscovery ?? []).map(parseDiscoverySpec);
  const explain = options.explainDiscovery === true;
  const owned = base && [[OWNER_TAG, base.owner] as const];

  const permissions = options.checkPermissions
    ? new PermissionCheck(autoScaling, { mayWrite: !options.readOnly })
    : undefined;
  const types = new InstanceTypeCatalogue(api, clock);
  const candidates = new Candidates(api, clock, types);
  const prices = new Prices(api, clock);
  const drivers = new GroupDrivers({
    api,
    autoScaling,
    templates: new Templates(api, clock, candidates, options.templates),
    quotas: new Quotas(api, clock, types, candidates),
    owner: base?.owner,
    growth: options.growth,
    isLocked: options.lock !== undefined,
    emit: safeEmitter(options.onEvent),
  });

  return {
    name: 'aws',
    ownsCalls: true,
    judgesEffects: true,
    readLagMs,
    listTtlMs: 60_000,
    unsettledTtlMs: 5000,
    gpu: GPU,
    machineKey: instanceIdOf,
    readEvent: async (event) =>
      readEvent(event, { region: await api.region('autoScaling'), account: autoScaling.account }),
    list: (call) => listGroups({ autoScaling, drivers, permissions, specs, owned, explain }, call),
    pricing: {
      hourlyPrice: (query, call) => prices.hourlyPrice(query, call),
      spotLabels: SPOT_LABELS,
    },
    machineTypes: (call) => types.offered(call),
    newGroup:
      base &&
      ((request, call) => planGroup({ api, autoScaling, drivers, types, base }, request, call)),
    close: () => api.close(),
  };
}

/**
 * Manages the Auto Scaling groups that `nodes` names and `autoDiscovery` finds, in one region.
 * It resolves once it has read them, and rejects if it cannot list them.
 */
export async function createAwsProvider(
  options: AwsProviderOptions = {},
): Promise<CloudProvider<AutoScalingGroup>> {
  checkOptions(options);
  const { clock = systemClock, readLagMs = DEFAULT_READ_LAG_MS } = options;
  const api = new AwsApi(options);
  const autoScaling = new AutoScaling(api, clock, readLagMs);
  const provider = await createProvider(awsDriver(options, api, autoScaling), options);
  allowProbes(provider, autoScaling, options);
  return provider;
}
