import type { MachineData, NodeGroup, Quota } from '../api/node-group.js';
import type { Failure } from '../errors.js';
import type { MachineTemplate } from '../template/machine-template.js';
import type { Accepted, PollResult } from './replies.js';
import type { GroupSnapshot, Machine, MachineDetails, PeekQuestion } from './snapshot.js';

export interface DriverCall {
  readonly signal: AbortSignal;
}

export interface GroupCall<S extends GroupSnapshot = GroupSnapshot> extends DriverCall {
  /** The latest read. For a write it is fresh, and the write was planned from it, or it is a fresh `peek`. */
  readonly snapshot: S;
  /** A UUID, given with every write. Pass it on as the cloud's idempotency key. */
  readonly writeId?: string | undefined;
  /** What each machine of this `launch` gets, in a group that has `checkMachineData`. */
  readonly machineData?: MachineData | undefined;
  /** The ids of the machines, just removed, that this `launch` replaces. It may count on what they will free. */
  readonly replacing?: readonly string[] | undefined;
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
 * After a `conflict` or `throttled` with no effect, core reads again and plans anew. Once a write has
 * gone out through `CloudCalls`, a later error counts as `unknown` too, unless the driver gives its effect.
 */
export interface GroupDriverBase<G extends NodeGroup, S extends GroupSnapshot> {
  /** Reads the cloud, never a cache. Rejects with `not-found` if the group is gone. */
  read(call: DriverCall): Promise<S>;
  /**
   * Removes exactly these machines, and lowers the target for each that is not in `keepTarget`.
   * After a partial failure, the error's `accepted` names those reached.
   */
  remove(machines: readonly Machine[], call: RemoveCall<S>): Promise<Accepted | void>;
  template(call: GroupCall<S>): Promise<MachineTemplate>;
  /** For the resource limits: the template, if the group started only this `machineType`. Only its size is read. */
  templateOfType?(machineType: string, call: GroupCall<S>): Promise<MachineTemplate>;

  /** A machine that is no longer listed has been deleted: none can leave the group alive. */
  readonly unlistedMeansGone?: boolean | undefined;
  /**
   * `remove` only names machines, and sets no size from its snapshot, which may be a minute old. It
   * is then sent without waiting for reads to show earlier writes, unless a minimum depends on
   * them.
   */
  readonly removesByName?: boolean | undefined;
  /**
   * `remove` can spare the target for any machine. While the group has a surplus, core asks for
   * that, and gives the cloud's spares to an increase.
   */
  readonly canKeepTarget?: boolean | undefined;
  /**
   * A read's machines can be older than its target. Core then cancels placeholders, or deletes the
   * group, only after the snapshot's `revision` has stood still for the read lag.
   */
  readonly machinesMayTrail?: boolean | undefined;
  /**
   * For a group that takes many calls to read: a snapshot that has only some of its machines, or
   * none. Core sends an increase or a removal on it where that is safe, and reads otherwise. An
   * increase needs a `version`, and a removal `removesByName`. Give `undefined` if more than the
   * size has changed that a write must heed, such as `limits`.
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
  /** For `unlessProtected`, where reads do not show protection: the ids of those that have it. */
  protectedAmong?(machines: readonly Machine[], call: GroupCall<S>): Promise<readonly string[]>;
  /**
   * For `stopNodes` and `startNodes`. Some of the machines may be in that state already. Reads must
   * give `power`, and count stopped machines in the target.
   */
  setPower?(
    machines: readonly Machine[],
    on: boolean,
    call: GroupCall<S>,
  ): Promise<Accepted | void>;
  /** For `describeNodes`, in pages. Core caches the answers. Leave out a machine that the cloud does not know. */
  describe?(machines: readonly Machine[], call: GroupCall<S>): Promise<readonly MachineDetails[]>;
  /** For `describeNodes`, where reads do not show it: whether each is outdated, by id. Core does not cache this. */
  drift?(machines: readonly Machine[], call: GroupCall<S>): Promise<ReadonlyMap<string, boolean>>;

  /** For `replaceNodes`: why the group must be left alone, as during a managed upgrade. */
  whyNotRoll?(call: GroupCall<S>): Promise<Failure | undefined>;
  /**
   * Stores a roll's mark on the group, or removes it, so that another process can finish the roll. A mark
   * is at most 63 lower-case letters, digits and dashes. Reads give it back as `rollMark`.
   */
  markGroup?(mark: string | undefined, call: GroupCall<S>): Promise<Accepted | void>;
  /** Instead of `markGroup`, where only machines can hold a tag. Pass over one that has gone. */
  markMachines?(
    machines: readonly Machine[],
    mark: string | undefined,
    call: GroupCall<S>,
  ): Promise<void>;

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
  /**
   * Adds `count` machines to the target, and names them if it can. Where there is such a call, every
   * increase takes it, and so undoes no other writer's change. `resize` then only cancels placeholders.
   * If the read that lists them shows that a rival took the room, core calls `remove` for those still `creating`.
   */
  add?(count: number, call: GroupCall<S>): Promise<Accepted | void>;
  launch?: undefined;
}

/** For a cloud that keeps no target: plain VMs, bare metal. */
export interface LaunchDriver<
  G extends NodeGroup = NodeGroup,
  S extends GroupSnapshot = GroupSnapshot,
> extends GroupDriverBase<G, S> {
  /**
   * Starts `count` more machines. Later reads must show them, as machines or as `launching`. Core
   * keeps the placeholders of failed launches until they are deleted, or it restarts.
   */
  launch(count: number, call: GroupCall<S>): Promise<Accepted | void>;
  /**
   * Gives the group `NodeGroup.launch`, and throws if the cloud would refuse this data. Core then calls
   * `launch` for each set of machines that share their `machineData`, several at once. Each call must name
   * its machines, store `writeId` on them as it makes them, and make no more if that id is repeated.
   */
  checkMachineData?(data: MachineData): void;
  /** What it sends for a machine that has no user data of its own. Core keeps it out of errors too. */
  readonly defaultUserData?: string | undefined;
  resize?: undefined;
}

export type GroupDriver<G extends NodeGroup = NodeGroup, S extends GroupSnapshot = GroupSnapshot> =
  ResizeDriver<G, S> | LaunchDriver<G, S>;
