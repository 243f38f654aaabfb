import type { NodeGroup, Quota } from '../api/node-group.js';
import type { MachineTemplate } from '../template/machine-template.js';
import type { Accepted, PollResult } from './replies.js';
import type { GroupSnapshot, Machine, PeekQuestion } from './snapshot.js';

export interface DriverCall {
  readonly signal: AbortSignal;
}

export interface GroupCall<S extends GroupSnapshot = GroupSnapshot> extends DriverCall {
  /** The latest read. For a write it is fresh, and the write was planned from it, or it is a fresh `peek`. */
  readonly snapshot: S;
}

export interface RemoveCall<S extends GroupSnapshot = GroupSnapshot> extends GroupCall<S> {
  /** Ids whose removal must not lower the target: on standby, deleting already, surplus, or at the cloud's own minimum. */
  readonly keepTarget: ReadonlySet<string>;
}

export interface PeekCall<S extends GroupSnapshot = GroupSnapshot>
  extends GroupCall<S>, PeekQuestion {}

/** Core's side of a group, to pass on to `NodeGroupHandle`. Opaque. */
export interface GroupBinding<S extends GroupSnapshot = GroupSnapshot> {
  readonly snapshot: S;
}

/**
 * The calls for one group. Core has checked each write before it arrives, and sends one at a time.
 *
 * A write resolves on acceptance. It rejects with a `CloudError` whose `effect` is `none` only if the
 * cloud surely did not change; any other error counts as `unknown`, and core reads to find out.
 * After a `conflict` or `throttled` with no effect, core reads again and plans anew.
 */
export interface GroupDriverBase<G extends NodeGroup, S extends GroupSnapshot> {
  /** Reads the cloud, never a cache. Rejects with `not-found` if the group is gone. */
  read(call: DriverCall): Promise<S>;
  /** Removes exactly these machines. After a partial failure, the error's `accepted` names those reached. */
  remove(machines: readonly Machine[], call: RemoveCall<S>): Promise<Accepted | void>;
  template(call: GroupCall<S>): Promise<MachineTemplate>;

  /** A machine that is no longer listed has been deleted: none can leave the group alive. */
  readonly unlistedMeansGone?: boolean | undefined;
  /**
   * `remove` only names machines, and sets no size from its snapshot. It is then sent without waiting
   * for reads to show earlier writes, unless a minimum depends on them.
   */
  readonly removesByName?: boolean | undefined;
  /** `remove` can spare the target for any machine. While the group has a surplus, core asks for that. */
  readonly canKeepTarget?: boolean | undefined;
  /**
   * A read's machines can be older than its target. Core then cancels placeholders, or deletes the
   * group, only after the snapshot's `revision` has stood still for the read lag.
   */
  readonly machinesMayTrail?: boolean | undefined;
  /**
   * For a group that takes many calls to read: a snapshot that has only some of its machines, or none.
   * Core sends an increase or a removal on it where that is safe, and reads otherwise. Give `undefined`
   * if more than the size has changed that a write must heed, such as `limits`.
   */
  peek?(call: PeekCall<S>): Promise<S | undefined>;
  /**
   * Of ids that no group lists, those that have surely left this group or no longer exist. A delete
   * passes over them, and refuses the rest as strangers.
   */
  departed?(providerIds: readonly string[], call: GroupCall<S>): Promise<readonly string[]>;
  /** Wraps the group in the driver's own subclass of `NodeGroupHandle`. Needed if `G` is one. */
  handle?(binding: GroupBinding<S>): G;
  /** The token may come from another process: check where it points. */
  poll?(token: string, call: DriverCall): Promise<PollResult>;
  /** Completes what a snapshot reports as `unfinished`. It runs in the group's queue and lock. */
  finish?(call: GroupCall<S>): Promise<Pick<Accepted, 'targetSize'> | void>;

  /** False withdraws `atomicIncreaseSize`, which core otherwise builds from the other calls. */
  readonly atomicGrowth?: boolean | undefined;
  /** For `atomicIncreaseSize`: launches now, names the machines, and raises the target by their number. */
  launchAtOnce?(count: number, call: GroupCall<S>): Promise<Accepted>;
  /** For `shrinkTo`: lowers the target and lets the cloud pick unprotected victims. */
  shrink?(size: number, call: GroupCall<S>): Promise<Accepted | void>;
  protect?(machines: readonly Machine[], on: boolean, call: GroupCall<S>): Promise<void>;
  quota?(call: GroupCall<S>): Promise<Quota>;
  /** Makes a group from `Driver.newGroup`, empty, so that later listings discover it. It never overwrites one. */
  create?(call: GroupCall<S>): Promise<void>;
  /** Deletes the group, which core has found empty and autoprovisioned. */
  destroy?(call: GroupCall<S>): Promise<void>;
}

/** For a cloud that keeps a target: scale sets, Auto Scaling groups. */
export interface ResizeDriver<
  G extends NodeGroup = NodeGroup,
  S extends GroupSnapshot = GroupSnapshot,
> extends GroupDriverBase<G, S> {
  /**
   * Sets the target, which is never below the snapshot's live machines. Use a precondition if the
   * cloud has one. When lowering, see to it that a machine launched since the read costs no other:
   * `machinesMayTrail` does that for a cloud with a precondition.
   */
  resize(size: number, call: GroupCall<S>): Promise<Accepted | void>;
  launch?: undefined;
}

/** For a cloud that keeps no target: plain VMs, bare metal. */
export interface LaunchDriver<
  G extends NodeGroup = NodeGroup,
  S extends GroupSnapshot = GroupSnapshot,
> extends GroupDriverBase<G, S> {
  /** Starts `count` more machines. Later reads must show them, as machines or as `launching`. */
  launch(count: number, call: GroupCall<S>): Promise<Accepted | void>;
  resize?: undefined;
}

export type GroupDriver<G extends NodeGroup = NodeGroup, S extends GroupSnapshot = GroupSnapshot> =
  ResizeDriver<G, S> | LaunchDriver<G, S>;
