import type { GroupSnapshot } from '@nodegroups/core';
import { NodeGroupHandle } from '@nodegroups/core/driver';

/**
 * A virtual machine scale set, uniform or Flexible. Its target is the set's capacity. A Flexible
 * set needs a VM profile.
 *
 * Any resize makes Azure try again for all missing VMs. So no placeholder can be cancelled until
 * the last resize has ended. Another writer's counts as running until the set is idle, for at most
 * 15 minutes.
 *
 * A Flexible set keeps no reason for a launch that left no VM. A process that did not follow the
 * operation shows `provisioning-state-failed`, after a minute.
 *
 * A uniform set's VM is `outdated` if Azure says that it lacks the latest model, unless only the
 * set's tags have changed. A Flexible set's is if it has an earlier VM profile, or another size.
 *
 * `stopNodes` deallocates. A stopped VM counts toward the target and the quota, and its disks are
 * billed. One with an ephemeral OS disk cannot be stopped. If someone else stops a VM, that may
 * take 15 minutes to show.
 *
 * `setProtection` writes one VM at a time, about 10 a second after the first 150, and the group's
 * other writes wait. It waits out a conflict, or a 429 of up to a minute. It passes over a VM that
 * has gone, and reports it as `not-found`. Any other refusal ends the call.
 *
 * No list shows the protection of a Flexible set's VMs. So `shrinkTo`, except in a dry run, asks
 * about each VM, and `unlessProtected` about each that is named. An instance has `protected` only
 * for 5 minutes after this process wrote or read it.
 */
export class ScaleSet extends NodeGroupHandle<
  GroupSnapshot & {
    readonly set: { readonly resourceId: string; readonly flexible: boolean };
    readonly model: { readonly sizes: readonly string[]; readonly spot?: boolean };
  }
> {
  get resourceId(): string {
    return this.snapshot.set.resourceId;
  }

  get orchestrationMode(): 'Uniform' | 'Flexible' {
    return this.snapshot.set.flexible ? 'Flexible' : 'Uniform';
  }

  /** One size, or those of an instance mix. */
  get vmSizes(): readonly string[] {
    return this.snapshot.model.sizes;
  }

  get spot(): boolean {
    return this.snapshot.model.spot ?? false;
  }
}
