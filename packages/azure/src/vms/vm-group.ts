import type { GroupSnapshot } from '@nodegroups/core';
import { NodeGroupHandle } from '@nodegroups/core/driver';

/** The VMs that bear an owner's and a group's tags. Its target is their number. */
export class VmGroup extends NodeGroupHandle<
  GroupSnapshot & { readonly model: { readonly sizes: readonly string[] } }
> {
  /** In the order in which a launch tries them. */
  get vmSizes(): readonly string[] {
    return this.snapshot.model.sizes;
  }
}
