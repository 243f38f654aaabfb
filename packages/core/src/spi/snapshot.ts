import type { AutoscalingOptions, Instance } from '../api/node-group.js';
import type { Failure } from '../errors.js';
import type { Bounds } from '../parse/node-group-spec.js';

/** One real machine, as a read found it. */
export interface Machine {
  /** Must equal its node's `spec.providerID`, byte for byte. */
  readonly id: string;
  /** `unchanged` stays `creating` if it was, and is otherwise `running`. */
  readonly state: 'creating' | 'running' | 'deleting' | 'unchanged';
  /** A member that does not count toward the target. */
  readonly standby?: boolean;
  /** With state `deleting`: the cloud has stopped removing it, so a delete is sent again. */
  readonly retained?: boolean;
  /** With state `creating`, why it could not be launched. With `unchanged`, why it cannot be brought back. */
  readonly failure?: Failure;
  /**
   * In ms since 1970. Give it if the cloud can report a failure on a machine that has run. Core
   * then takes no failure on a machine over 15 minutes old for a failed launch.
   */
  readonly createdAt?: number;
  readonly nativeId?: string;
  readonly zone?: string;
  readonly spot?: boolean;
  readonly protected?: boolean;
  readonly hostname?: string | undefined;
  readonly machineType?: string | undefined;
  /** Unless it is given, a machine that has run and now has a `failure` is unhealthy. */
  readonly healthy?: boolean | undefined;
  readonly outdated?: boolean | undefined;
  /** Required of a group that can stop and start. */
  readonly power?: Instance['power'] | undefined;
  /** A notice that the read itself shows. */
  readonly notice?: Instance['notice'] | undefined;
  /** That of the launch which made it. Required of a group that takes `machineData`. */
  readonly writeId?: string | undefined;
  /** What `markMachines` has left on it. */
  readonly rollMark?: string | undefined;
}

/** What `describe` adds to a machine. Where a read says the same, the read counts. */
export interface MachineDetails extends Pick<
  Machine,
  'id' | 'createdAt' | 'hostname' | 'machineType' | 'spot'
> {
  readonly privateAddresses: readonly string[];
  readonly imageId?: string | undefined;
  readonly tags: Readonly<Record<string, string>>;
}

/** What one of the cloud's events says of one machine. */
export interface MachineNews {
  /** In any spelling that `machineKey` knows. */
  readonly providerId: string;
  /** Absent if the machine has only changed, which a read will show. */
  readonly notice?: NonNullable<Instance['notice']>['kind'] | undefined;
  /** When the notice strikes, in ms since 1970. */
  readonly at?: number | undefined;
  /** The notice is cancelled, or has passed. */
  readonly isOver?: boolean | undefined;
  /** When the cloud sent it. Of two notices of one kind, the later counts. */
  readonly sentAt?: number | undefined;
}

/**
 * One group, as a read found it. A driver extends this with whatever its later calls need, and gets
 * it back as `call.snapshot`. Keep it small: it is held until the next read.
 */
export interface GroupSnapshot {
  readonly machines: readonly Machine[];
  /** The cloud's target, without deleting machines. Required of a group that resizes. */
  readonly targetSize?: number;
  /** Machines on their way that are not listed yet. Their placeholders cannot be cancelled. */
  readonly launching?: number;
  /**
   * An operation is running, and the cloud does not say which. The missing machines then count as
   * launching, unless every launch that core knows of has ended.
   */
  readonly busy?: boolean;
  /**
   * An increase adds to the cloud's target instead of setting it, and names its machines. Core then
   * leaves machines above the target to the cloud, and does not raise the target to cover them.
   */
  readonly growsByAdding?: boolean;
  /** Why wanted machines are missing, and when it happened. Placeholders asked for later stay clean. */
  readonly launchFailure?: { readonly failure: Failure; readonly at: number };
  /** The cloud's own bounds, which narrow the user's and which even a forced delete cannot pass. */
  readonly limits?: Bounds;
  /** Set while the group cannot grow. Its maximum then reads as its target. */
  readonly cannotGrow?: Failure;
  /** Set while the group cannot shrink. Its minimum then reads as its target. */
  readonly cannotShrink?: Failure;
  /** Set while the group can cancel placeholders, but lose no machine. Its minimum then reads as its machines. */
  readonly cannotRemove?: Failure;
  /** A value that every change of the target replaces, such as an ETag. */
  readonly version?: string;
  /** Changes whenever the machines are likely to have. Compared with the listing's `revision`. */
  readonly revision?: string;
  /** How long an unchanged `revision` may stand in for a read. Defaults to 15 minutes. */
  readonly maxAgeMs?: number;
  /** Every machine is launched protected, so a roll that takes one back does not heed that. */
  readonly protectsNewMachines?: boolean | undefined;
  /** What `markGroup` has left on the group. */
  readonly rollMark?: string | undefined;
  /** Something is left to clean up, so a refresh calls `finish`. */
  readonly unfinished?: boolean;
  readonly autoprovisioned?: boolean;
  readonly tags?: Readonly<Record<string, string>>;
  readonly options?: AutoscalingOptions;
  readonly warnings?: readonly string[];
}

/** What core needs to know from a `peek`. */
export interface PeekQuestion {
  /** A `resize` must carry the peek's `version` as a precondition that the cloud surely enforces. */
  readonly before: 'resize' | 'remove';
  /** Look at each of these, and give it unless it is gone. */
  readonly machines: readonly Machine[];
  /** Give at least so many live machines, if there are. They may show that a minimum is safe. */
  readonly atLeast: number;
  /** Nothing is known to have changed. The last read is then an answer, if every change replaces its `version`. */
  readonly isCalm: boolean;
}
