import { CloudError, type Driver } from '@nodegroups/core';
import type { AgentPool } from './agent-pool/agent-pool.js';
import { UNSETTLED_TTL_MS } from './connect.js';
import { Discovery } from './scale-set/discovery.js';
import { type AzureAutoprovisioning, checkAutoprovisioning } from './scale-set/new-scale-set.js';
import type { ScaleSet } from './scale-set/scale-set.js';
import { ScaleSets } from './scale-set/scale-sets.js';
import type { Services } from './services.js';
import { SharedVms } from './shared-vms.js';
import type { VmsPool } from './vms-pool/vms-pool.js';
import { VmsPools } from './vms-pool/vms-pools.js';

export type AzureNodeGroup = ScaleSet | AgentPool | VmsPool;

/** The part of the driver that depends on the kinds of group in use. */
export type GroupSource = {
  readonly [K in 'list' | 'listTtlMs' | 'checkSpec' | 'newGroup']: Driver<AzureNodeGroup>[K];
};

interface SourceOptions {
  readonly autoDiscovery?: readonly string[];
  readonly autoprovisioning?: AzureAutoprovisioning;
}

async function agentPoolSource(
  services: Services,
  { autoDiscovery = [], autoprovisioning }: SourceOptions,
): Promise<GroupSource> {
  if (autoDiscovery.length > 0 || autoprovisioning) {
    throw new CloudError(
      'invalid-argument',
      'auto-discovery and autoprovisioning need vmType vmss: name agent pools in nodes',
    );
  }
  const { AgentPools, checkAgentPoolSpec } = await import('./agent-pool/agent-pools.js');
  const pools = new AgentPools(services);
  return {
    listTtlMs: UNSETTLED_TTL_MS,
    list: (call) => pools.list(call),
    checkSpec: checkAgentPoolSpec,
    newGroup: undefined,
  };
}

function scaleSetSource(
  services: Services,
  { autoDiscovery = [], autoprovisioning }: SourceOptions,
): GroupSource {
  if (autoprovisioning) checkAutoprovisioning(autoprovisioning);
  const scaleSets = new ScaleSets(services, new Discovery(autoDiscovery, autoprovisioning?.owner));
  const vmsPools = new VmsPools(services);
  return {
    get listTtlMs() {
      const isWanted = scaleSets.wantsListing || vmsPools.wantsListing;
      return Math.min(scaleSets.listTtlMs, isWanted ? UNSETTLED_TTL_MS : Infinity);
    },
    async list(call) {
      const shared = new SharedVms(services);
      const pools = vmsPools.list(call, shared);
      return [...(await scaleSets.list(call, shared)), ...pools];
    },
    checkSpec: undefined,
    newGroup:
      autoprovisioning && ((request, call) => scaleSets.plan(autoprovisioning, request, call)),
  };
}

export async function groupSource(
  services: Services,
  options: SourceOptions,
): Promise<GroupSource> {
  return (services.config.vmType === 'standard' ? agentPoolSource : scaleSetSource)(
    services,
    options,
  );
}
