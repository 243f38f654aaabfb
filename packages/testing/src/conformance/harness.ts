import type { CloudProvider, ErrorCode, ProviderOptions } from '@nodegroups/core';
import type { ManualClock } from '../manual-clock.js';

type Eventually<T> = T | Promise<T>;

/**
 * A fresh cloud, as the conformance suite drives it. It answers from the cloud itself, never from the
 * provider. What an absent optional member would exercise is skipped.
 */
export interface ConformanceHarness {
  /** Two groups that exist and are empty. Together they never hold more than six machines. */
  readonly groups: readonly [string, string];
  /** The cloud's clock, under whose `run` the whole check runs. Leave it out for real time. */
  readonly clock?: ManualClock | undefined;
  /** Starts a provider with these options, `nodes` and `clock` among them. Only one runs at a time. */
  start(options: ProviderOptions): Promise<CloudProvider>;
  /** Waits until launches and removals have ended, and reads show that. */
  settle(): Promise<void>;
  /** The `spec.providerID` of each machine that is not being deleted, failed ones included. */
  machines(groupId: string): Eventually<readonly string[]>;
  /** Called last, pass or fail. */
  close?(): Eventually<void>;

  /** Every request that has reached the cloud. */
  calls?(): readonly { readonly write: boolean }[];
  /** The cloud's own target, if it keeps one. */
  targetSize?(groupId: string): Eventually<number>;
  /** Grows a group to `size`, as another writer would. */
  resize?(groupId: string, size: number): Eventually<void>;
  /** Deletes an empty group, as another writer would. */
  removeGroup?(groupId: string): Eventually<void>;
  /** Sets the cloud's own minimum. */
  setMinimum?(groupId: string, size: number): Eventually<void>;
  /** Gives the group a machine type of which nothing is known. Called before `start`. */
  useUnknownType?(groupId: string): Eventually<void>;

  /** Increases are accepted and their launches then fail, until the function returned is called. */
  failLaunches?(groupId: string): () => void;
  /** What `failLaunches` must be reported as. Defaults to `out-of-capacity`. */
  readonly launchErrorCode?: ErrorCode | undefined;
  /** The target rises but nothing is launched, until the function returned is called. */
  holdLaunches?(groupId: string): () => void;
  /** Reads of this group alone fail, until the function returned is called. */
  failReads?(groupId: string): () => void;
  /** The listing of groups fails, until the function returned is called. */
  failListing?(): () => void;
  /** The next write is refused for good, as by a missing permission. */
  refuseNextWrite?(): void;
  /** The next write takes effect, but its reply never arrives. */
  loseNextReply?(): void;
  /** A request to remove this machine is refused at once. */
  refuseRemoval?(machineId: string): void;
  /** The cloud reports a provisioning failure on this running machine. */
  breakMachine?(machineId: string): Eventually<void>;
}
