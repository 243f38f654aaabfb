import type { GroupSnapshot } from '@nodegroups/core';
import { NodeGroupHandle } from '@nodegroups/core/driver';
import type { Ec2GroupDefinition } from './options.js';

export interface Ec2Snapshot extends GroupSnapshot {
  readonly definition: Ec2GroupDefinition;
}

/**
 * A group of plain instances. EC2 keeps no target for it, so nothing replaces a machine that is lost.
 *
 * - A stopped machine counts toward the target. A spot machine cannot be stopped, so a `spot` group has
 *   no `stopNodes`.
 * - `healthy` is absent, since EC2's list has no status checks.
 * - `setProtection` sets the tag `nodegroups-protected`, which `unlessProtected` heeds. EC2's own
 *   termination protection fails that machine's delete, and the others are deleted.
 * - A roll keeps its progress in the tag `nodegroups-roll` of up to two members.
 */
export class Ec2Group extends NodeGroupHandle {
  /** User data replaces the template's, and may have 16 KB. A machine may have 45 tags, less the template's. */
  declare readonly launch: NonNullable<NodeGroupHandle['launch']>;
  declare readonly describeNodes: NonNullable<NodeGroupHandle['describeNodes']>;

  get definition(): Ec2GroupDefinition {
    // A cast and not a type argument, which would make the snapshot's shape public.
    return (this.snapshot as Ec2Snapshot).definition;
  }
}
