import { NodeGroupHandle } from '@nodegroups/core/driver';
import { groupUrl, isRegion } from '../links.js';
import type { GceSnapshot } from './reader.js';

/**
 * A zonal or regional managed instance group. Its `tags` are the labels that its new machines get.
 *
 * Each added machine gets an empty per-instance config, which holds its name and goes with it. A regional
 * group can queue a machine with no zone: that is a placeholder, and cannot be cancelled until it has one.
 * A spot machine has an `interruption` notice while it shuts down, if a read falls in that half minute.
 * `outdated` means that a machine was built from another instance template than the group's.
 *
 * A start that finds no capacity is reported, and Google keeps trying. Machines in Google's own standby
 * pool do not count toward the target, and cannot be started.
 *
 * A template has the machine type's cores, memory and GPUs, and the boot disk, less what the system keeps.
 * A custom type is read from its name. A flexible group gets the least of each that its types have, and a
 * regional group its first zone. Of `AUTOSCALER_ENV_VARS` in the metadata `kube-env`, it reads `node_labels`, `node_taints`,
 * `kube_reserved`, `evictionHard`, `extended_resources`, `autoscaling_options`, `os`, `os_distribution`,
 * `arch`, `ephemeral_storage_local_ssd_count` and `BLOCK_EPH_STORAGE_BOOT_DISK`. Without them it uses
 * `NODE_LABELS`, `NODE_TAINTS`, the kubelet's arguments, and GKE's `kube-labels` and `kubelet-config`.
 *
 * `quota()` checks cores, GPUs, instances, external addresses and the boot disk. It rejects for a newer
 * family whose quota the region does not list.
 */
export class ManagedInstanceGroup extends NodeGroupHandle {
  /** As Cluster Autoscaler spells it, however the group was named. */
  get url(): string {
    return groupUrl(this.#manager.address);
  }

  get regional(): boolean {
    return isRegion(this.#manager.address.location);
  }

  get zones(): readonly string[] {
    return this.#manager.zones;
  }

  // A cast and not a type argument, which would make the snapshot's shape public.
  get #manager(): GceSnapshot['manager'] {
    return (this.snapshot as GceSnapshot).manager;
  }
}
