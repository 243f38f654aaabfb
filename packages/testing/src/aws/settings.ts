/** How the simulated AWS behaves. A test may change these at any time, through `aws.settings`. */
export interface FakeAwsSettings {
  readonly region: string;
  /** The most that one page holds, whatever was asked for. */
  pageSize: number;
  /** The round trip of each request. */
  latencyMs: number;
  /** How long a group takes to notice that it is short. */
  reactionMs: number;
  /** How long a launch is only an activity, before its instance is listed. */
  listingDelayMs: number;
  /** How long an instance is `Pending`, and how long `Terminating`. */
  operationMs: number;
  /**
   * How long a group may hold more than its desired capacity before it picks victims: 20 s at
   * first.
   */
  scaleInDelayMs: number;
  /** How far reads of groups, activities and instances trail the truth, at most five minutes. */
  readLagMs: number;
  /** False refuses `InstanceIds` in a terminate call, as older endpoints do. */
  batchTermination: boolean;
  /** False leaves the desired capacity alone when a request names an instance that is terminating. */
  repeatedTerminationLowers?: boolean;
  /** False refuses a request to terminate that names an instance which is still `Pending`. */
  terminatesLaunching?: boolean;
  /** Above 0, a group tries its zones one at a time, and pauses this long after one fails. */
  nextZoneDelayMs?: number;
  /** How long a group waits to try again once every zone has failed: 60 s at first. */
  launchRetryMs?: number;
  /** How long an instance stays after its replacement is in service: 60 s at first. */
  replacementOverlapMs?: number;
  /** How long an unhealthy instance stays: 60 s at first. */
  healthCheckMs?: number;
  /** Whether EC2 throttles requests and launches at its documented rates. */
  limitsEc2Rates?: boolean;
  /** How long an instant fleet can be described. Its token lasts a day. */
  fleetRecordMs?: number;

  // Each of these gives the unfavourable answer to a question that no recording settles.
  /** A batch of terminations that is refused for one id has terminated the instances before it. */
  refusedBatchTerminatesSome?: boolean;
  /** An instance terminated with no decrement is replaced, even if the group had too many. */
  replacesSurplus?: boolean;
  /** `LaunchInstances` launches again for a token that it has seen. */
  repeatedTokenLaunches?: boolean;
  /** `LaunchInstances` raises the desired capacity by all that was asked, whatever came. */
  shortLaunchRaisesInFull?: boolean;
  /** A plain instance counts against its quota until it has been terminated. */
  shuttingDownHoldsQuota?: boolean;
}

export const ACCOUNT = '123456789012';
export const LONGEST_LAG_MS = 5 * 60_000;

export const DEFAULT_SETTINGS: Required<FakeAwsSettings> = {
  region: 'us-east-1',
  pageSize: 100,
  latencyMs: 0,
  reactionMs: 1000,
  listingDelayMs: 1000,
  operationMs: 15_000,
  scaleInDelayMs: 20_000,
  readLagMs: 0,
  batchTermination: true,
  repeatedTerminationLowers: true,
  terminatesLaunching: true,
  nextZoneDelayMs: 0,
  launchRetryMs: 60_000,
  replacementOverlapMs: 60_000,
  healthCheckMs: 60_000,
  limitsEc2Rates: true,
  fleetRecordMs: 4 * 3_600_000,
  refusedBatchTerminatesSome: false,
  replacesSurplus: false,
  repeatedTokenLaunches: false,
  shortLaunchRaisesInFull: false,
  shuttingDownHoldsQuota: false,
};
