/** How the simulated Compute Engine behaves. A test may change these at any time, through `gce.settings`. */
export interface FakeGceSettings {
  readonly project: string;
  /** Its zones end in `-a`, `-b` and `-c`, or are those that you put a group in. */
  readonly region: string;
  /** The most that one page holds, whatever was asked for. */
  pageSize: number;
  /** The round trip of each request. */
  latencyMs: number;
  /** How long an operation runs. It changes nothing until it ends. A group takes as long to begin a repair. */
  schedulingMs: number;
  /** How long a machine takes to start, to stop or to go, and a launch to fail. */
  operationMs: number;
  /** How long a group takes to try again once there is capacity. */
  launchRetryMs: number;
  /** How far reads of groups trail the truth, at most five minutes. */
  readLagMs: number;
  /** Whether a group's own record trails, or its list of members, or both. */
  laggingReads: 'both' | 'groups' | 'machines';

  // Each of these gives the unfavourable answer to a question that no recording settles.
  /** A request id that was seen before starts a new operation. */
  forgetsRequestIds: boolean;
  /** A delete that fails for one machine has deleted the others. */
  refusedDeleteDeletesSome: boolean;
  /** A machine's per-instance config outlives it. */
  deleteKeepsConfig: boolean;
  /** A member that has no VM is listed without a link, as a queued one is. */
  queuesMembers: boolean;
}

export const DEFAULT_SETTINGS: FakeGceSettings = {
  project: 'simulated',
  region: 'us-central1',
  pageSize: 500,
  latencyMs: 0,
  schedulingMs: 500,
  operationMs: 15_000,
  launchRetryMs: 60_000,
  readLagMs: 0,
  laggingReads: 'both',
  forgetsRequestIds: false,
  refusedDeleteDeletesSome: false,
  deleteKeepsConfig: false,
  queuesMembers: false,
};
