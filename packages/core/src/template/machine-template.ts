import type { Taint } from '../api/kubernetes.js';

/** What a driver knows of the machines that a group would start. Core makes the Node from it. */
export interface MachineTemplate {
  readonly cores: number;
  readonly memoryBytes: number;
  /** Ephemeral storage. */
  readonly diskBytes?: number | undefined;
  /** Defaults to 110. */
  readonly maxPods?: number | undefined;
  /** Counts of extended resources, such as `nvidia.com/gpu`. */
  readonly devices?: Readonly<Record<string, number>> | undefined;
  /** What the system and the eviction thresholds take out of the allocatable. */
  readonly reserved?:
    | {
        readonly cores?: number | undefined;
        readonly memoryBytes?: number | undefined;
        readonly diskBytes?: number | undefined;
      }
    | undefined;
  /** Quantities that replace both capacity and allocatable, as the user wrote them. */
  readonly resourceOverrides?: Readonly<Record<string, string>> | undefined;

  readonly instanceType?: string | undefined;
  /** Defaults to `amd64`. */
  readonly arch?: string | undefined;
  /** Defaults to `linux`. */
  readonly os?: 'linux' | 'windows' | undefined;
  readonly region?: string | undefined;
  readonly zone?: string | undefined;
  readonly spot?: boolean | undefined;
  /** These beat the standard labels made from the fields above. */
  readonly labels?: Readonly<Record<string, string>> | undefined;
  /** These yield to the standard labels. */
  readonly fallbackLabels?: Readonly<Record<string, string>> | undefined;
  /** Of several with one key and effect, the last stands. */
  readonly taints?: readonly Taint[] | undefined;
}
