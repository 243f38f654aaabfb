import type { GroupSnapshot } from '@nodegroups/core';
import { NodeGroupHandle } from '@nodegroups/core/driver';

/**
 * The VMs that bear an owner's and a group's tags. Its target is their number.
 *
 * - In `launch`, user data becomes the VM's custom data, in place of the model's, and may have 65,535
 *   bytes. A VM may have 44 tags of yours, the model's included.
 * - Besides its owner and group, a VM's tags hold its launch's id (`nodegroups-launch`), a hash of its
 *   model without tags and password (`nodegroups-model`), a random value by which a process knows its own
 *   VM (`nodegroups-attempt`), and a roll's mark.
 * - `stopNodes` deallocates. A stopped VM counts toward the maximum.
 * - A VM is `outdated` if the model has changed since its launch, or its size has left `vmSizes`. With a
 *   `latest` image, `describeNodes` also looks for a newer version.
 */
export class VmGroup extends NodeGroupHandle<
  GroupSnapshot & { readonly model: { readonly sizes: readonly string[] } }
> {
  /** In the order in which a launch tries them. */
  get vmSizes(): readonly string[] {
    return this.snapshot.model.sizes;
  }
}
