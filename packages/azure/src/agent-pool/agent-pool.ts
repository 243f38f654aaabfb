import type { GroupSnapshot } from '@nodegroups/core';
import { NodeGroupHandle } from '@nodegroups/core/driver';

/**
 * Plain VMs that an ARM template makes (`vmType: standard`). Its target is their number.
 *
 * An increase takes the indexes above the highest in use. If that would pass the template's limit,
 * it takes the first free range, and those freed in the last 15 minutes come last. Its deployment
 * is named `cluster-autoscaler-<pool>-<first free index>`.
 *
 * If a delete leaves the VM, the tags `nodegroups-leftover-*` are removed: at once if Azure refused
 * for good, and otherwise after 10 minutes. An empty pool's node template comes from the
 * deployment's parameters, so it has no tags.
 */
export class AgentPool extends NodeGroupHandle<
  GroupSnapshot & { readonly indexes: readonly number[] }
> {
  /** The indexes in its VMs' names, in ascending order. */
  get indexes(): readonly number[] {
    return this.snapshot.indexes;
  }
}
