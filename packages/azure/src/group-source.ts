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

/**
 * Each kind shows its VMs alike. `Creating` and `Deleting` are `creating` and `deleting`, and
 * `Updating` changes nothing. Any other VM is `running`, even a deallocated one, unless it is a
 * failed launch:
 *
 * - It is `Failed`, and has no power state. A stopped one counts only if it failed within 30
 *   seconds of being made.
 * - Its bootstrap extension failed: `vmssCSE`, `cse-agent-N`, Cluster API's, or any custom script.
 *   The `cloudCode` is then `VMExtensionProvisioningFailed`. This needs the VM's age, which Azure
 *   Stack does not give.
 *
 * A refused write and a failed launch get the same codes:
 *
 * - `out-of-capacity`: a failed allocation, a spot price above the maximum, a size that is not on
 *   offer, or no address or port left.
 * - `quota-exceeded`: any quota, or a scale set's own limit, such as 100 VMs in one placement
 *   group.
 * - `permission-denied`: a missing role, a policy, a lock, or a subscription that is disabled or
 *   not registered.
 * - `conflict`: another operation is under way, or took over.
 * - `invalid-argument`: a fixed property, or a marketplace plan.
 *
 * Any other refusal goes by its HTTP status, and any other failed launch is `unknown`.
 *
 * Every instance has `hostname`, `machineType` and `createdAt`. A scale set's also have `power`,
 * and `healthy` if they run a health extension.
 */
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
