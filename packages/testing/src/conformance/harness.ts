import type { CloudProvider, ErrorCode, ProviderOptions } from '@nodegroups/core';
import type { ManualClock } from '../manual-clock.js';

type Eventually<T> = T | Promise<T>;

/**
 * A fresh cloud, as the conformance suite drives it. It answers from the cloud itself, never from
 * the provider. What an absent optional member would exercise is skipped.
 *
 * "The next write" is the next request that changes a group's size, not one that prepares for it.
 */
export interface ConformanceHarness {
  /** Two groups that exist and are empty. Together they never hold more than six machines. */
  readonly groups: readonly [string, string];
  /** The cloud's clock, under whose `run` the whole check runs. Leave it out for real time. */
  readonly clock?: ManualClock | undefined;
  /**
   * Starts a provider with these options: `nodes`, `clock`, `onEvent` and the rest. Only one runs
   * at a time.
   */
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
  /**
   * The target rises but nothing is launched, until the function returned is called. The cloud may
   * list each wanted machine meanwhile.
   */
  holdLaunches?(groupId: string): () => void;
  /** Reads of this group alone fail, until the function returned is called. */
  failReads?(groupId: string): () => void;
  /** The listing of groups fails, until the function returned is called. */
  failListing?(): () => void;
  /**
   * Awaits `intercept` between the cloud's answer to each read and its delivery, until the function
   * returned is called. `request` is the same only for a repeat, as a URL is. If it gives a fault,
   * the cloud's own rate limit or server error takes the answer's place.
   */
  interceptReads?(
    intercept: (request: string) => Promise<'throttled' | 'unavailable' | undefined>,
  ): () => void;
  /** The next write is refused for good, as by a missing permission. */
  refuseNextWrite?(): void;
  /** The next write takes effect, but its reply never arrives. */
  loseNextReply?(): void;
  /** A request to remove this machine is refused at once. */
  refuseRemoval?(machineId: string): void;
  /** The cloud reports a provisioning failure on this running machine. */
  breakMachine?(machineId: string): Eventually<void>;
  /** The cloud loses this running machine, keeps it in its group, and fails to recreate it. */
  failRecreation?(machineId: string): Eventually<void>;
  /** Machines stay in deletion, until the function returned is called. `settle` does not wait for them. */
  holdRemovals?(groupId: string): () => void;

  /** Another writer grows the group to `size`, just before the cloud handles the next write. */
  raceNextWrite?(groupId: string, size: number): void;
  /**
   * The cloud has neither a precondition nor a relative write, so a write can undo another writer's.
   * Losing the race is then no failure, and the summary says that the promise is not kept.
   */
  readonly hasNoPrecondition?: boolean | undefined;
  /** The next write takes effect, and is answered with a server error. */
  failNextReply?(): void;
  /** The next write is answered with success, and its operation then fails. Returns the cloud's code for why. */
  failNextOperation?(): string;
  /** The next write is refused as over the rate limit, in the cloud's own words. */
  throttleNextWrite?(): void;
  /** The next write takes effect. Every later request is throttled, until the function returned is called. */
  throttleAfterNextWrite?(): () => void;

  /** From now on, every list comes in pages of this many. */
  setPageSize?(size: number): void;
  /** Stops a machine, as its owner would. It stays in its group, and among `machines`. */
  stopMachine?(machineId: string): Eventually<void>;
  /** Takes a running machine out of its group alive, and lowers the target. Leave it out if nobody can. */
  detachMachine?(machineId: string): Eventually<void>;
  /** Starts a machine that looks like the group's, but lacks the tag or link that makes it a member. */
  addStranger?(
    groupId: string,
  ): Eventually<{ readonly id: string; isRunning(): Eventually<boolean> }>;
  /** Whether the cloud still has this machine, in a group or outside any. */
  exists?(machineId: string): Eventually<boolean>;
  /** The size of the group's machine type, and of the disk that holds its ephemeral storage. */
  machineSize?(groupId: string): Eventually<{
    readonly cores: number;
    readonly memoryBytes: number;
    readonly diskBytes?: number | undefined;
  }>;
  /** What the cloud holds of a machine. Only what is given is compared. */
  inspect?(machineId: string): Eventually<{
    readonly hostname?: string | undefined;
    readonly privateAddresses?: readonly string[] | undefined;
    readonly tags?: Readonly<Record<string, string>> | undefined;
    /** As the machine would read it. */
    readonly userData?: string | undefined;
    readonly isStopped?: boolean | undefined;
  }>;
}
