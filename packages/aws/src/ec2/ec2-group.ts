import type { GroupSnapshot } from '@nodegroups/core';
import { NodeGroupHandle } from '@nodegroups/core/driver';
import type { Ec2GroupDefinition } from './options.js';

export interface Ec2Snapshot extends GroupSnapshot {
  readonly definition: Ec2GroupDefinition;
}

/** A group of plain instances. EC2 keeps no target for it, so nothing replaces a machine that is lost. */
export class Ec2Group extends NodeGroupHandle {
  declare readonly launch: NonNullable<NodeGroupHandle['launch']>;
  declare readonly describeNodes: NonNullable<NodeGroupHandle['describeNodes']>;

  get definition(): Ec2GroupDefinition {
    // A cast and not a type argument, which would make the snapshot's shape public.
    return (this.snapshot as Ec2Snapshot).definition;
  }
}
