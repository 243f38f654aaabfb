import { NodeGroupHandle } from '@nodegroups/core/driver';
import { groupUrl, isRegion } from '../links.js';
import type { GceSnapshot } from './reader.js';

/** A zonal or regional managed instance group. Its `tags` are the labels that its new machines get. */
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
