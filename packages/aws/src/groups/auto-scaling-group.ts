import { NodeGroupHandle } from '@nodegroups/core/driver';
import type { AsgSnapshot } from './snapshot.js';
import { managedNodeGroupOf } from './tags.js';

/**
 * An Auto Scaling group. Its sizes are in nodes, whatever weight its instances have. A node may be
 * named as `aws:///us-east-1a/i-…`, `aws:////i-…` or `i-…`. Fargate, HyperPod and hybrid nodes have
 * no group.
 *
 * An instance's state follows its lifecycle state:
 *
 * - `Pending` is `creating`.
 * - `Terminating`, `Terminated` and `Detaching` are `deleting`. One in `Terminating:Retained` runs
 *   and is billed until `deleteNodes` names it.
 * - `Standby` and `EnteringStandby` are `running`, but do not count toward the target.
 * - `Warmed` and `Detached` are not listed. Any other is `running`.
 *
 * A refresh gives `machineType` and `healthy`, and `spot` if a mixed instances policy buys in one
 * market. `describeNodes` and `findInstance` ask EC2 for the rest. A delete passes over an id that
 * this process has never seen, if the group's latest 2,000 activities show its termination.
 *
 * Some settings make writes fail as `unsupported`:
 *
 * - With unequal weights, or a capacity in vCPUs or memory over a range of sizes, it can only be
 *   read.
 * - With `Launch` suspended, it cannot grow, and `maxSize` reads as the target.
 * - With `Terminate` suspended, only placeholders can be deleted, and `minSize` reads as the number
 *   of machines.
 *
 * When a launch fails, the placeholders asked for before it get AWS's message. That lasts 15
 * minutes, or until a launch in that zone succeeds. If one zone lacks capacity, it counts only once
 * every zone has failed, or AWS has launched nothing for 2 minutes. The failure's code is:
 *
 * - `out-of-capacity` if another type, zone, subnet or market may do, as when a spot price is too
 *   low;
 * - `quota-exceeded` for a limit of the account, such as on vCPUs, addresses or storage;
 * - `unknown` for anything else, such as a missing image.
 *
 * If IAM denies `DeleteTags`, a finished roll leaves its tag with the value `lifted`. If it denies
 * `DescribeInstanceRefreshes`, a roll warns, and sees a refresh only once that has replaced an
 * instance.
 */
export class AutoScalingGroup extends NodeGroupHandle {
  /** Absent until the group exists. */
  get arn(): string | undefined {
    return this.#group.arn;
  }

  get zones(): readonly string[] {
    return this.#group.zones;
  }

  /** Set if the group belongs to an EKS managed node group. */
  get managedNodeGroup(): { clusterName: string; nodegroupName: string } | undefined {
    return managedNodeGroupOf(this.tags);
  }

  // A cast and not a type argument, which would make the snapshot's shape public.
  get #group(): AsgSnapshot['group'] {
    return (this.snapshot as AsgSnapshot).group;
  }
}
