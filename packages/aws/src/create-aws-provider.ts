import { type CloudProvider, createProvider, type Driver, systemClock } from '@nodegroups/core';
import { safeEmitter } from '@nodegroups/core/driver';
import { AwsApi } from './calls/aws-api.js';
import { commonDriver } from './common-driver.js';
import type { AutoScalingGroup } from './groups/auto-scaling-group.js';
import { AutoScaling } from './groups/auto-scaling.js';
import { parseDiscoverySpec } from './groups/discovery.js';
import { GroupDrivers } from './groups/group-drivers.js';
import { listGroups } from './groups/listing.js';
import { planGroup } from './groups/new-group.js';
import { PermissionCheck } from './groups/permissions.js';
import { OWNER_TAG } from './groups/tags.js';
import { type AwsProviderOptions, checkOptions, DEFAULT_READ_LAG_MS } from './options.js';
import { allowProbes } from './probe.js';
import { servicesOf } from './services/services.js';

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
  const services = servicesOf(api, clock, options.templates);
  const { types, templates, quotas } = services;
  const drivers = new GroupDrivers({
    api,
    autoScaling,
    templates,
    quotas,
    owner: base?.owner,
    growth: options.growth,
    isLocked: options.lock !== undefined,
    emit: safeEmitter(options.onEvent),
  });

  return {
    ...commonDriver(api, services, () => autoScaling.account),
    name: 'aws',
    readLagMs,
    listTtlMs: 60_000,
    unsettledTtlMs: 5000,
    list: (call) => listGroups({ autoScaling, drivers, permissions, specs, owned, explain }, call),
    newGroup:
      base &&
      ((request, call) => planGroup({ api, autoScaling, drivers, types, base }, request, call)),
  };
}

/**
 * Manages the Auto Scaling groups that `nodes` names and `autoDiscovery` finds, in one region. It
 * resolves once it has read them, and rejects if it cannot list them. Each SDK loads on first use.
 *
 * The calls that it makes:
 *
 * - Idle groups: each minute, one for each 100 groups of a discovery spec, and of the other named
 *   groups.
 * - A changing group: at most every 5 seconds, one, or two if it is off its target. While it is
 *   `unfinished`, each refresh reads it twice.
 * - An increase: two, or three if the group is off its target.
 * - A delete: one, and one for each 100 nodes; later two more, to see that it left no surplus.
 *   Where AWS refuses batches, one for each node, for the next hour.
 * - Cancelling placeholders: six, and one for each 50 instances. About as many lift the guard.
 * - `describeNodes`: one for each 200 machines not seen in 5 minutes, and one for each launch
 *   template.
 * - A template: none once cached. A numbered version is kept for good, `$Latest` and `$Default` for
 *   10 minutes, and EKS's answer for 6.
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
