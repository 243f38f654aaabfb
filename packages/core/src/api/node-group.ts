import type { CloudError, Failure } from '../errors.js';
import type { Node, NodeRef, Pod } from './kubernetes.js';

export interface CallOptions {
  signal?: AbortSignal | undefined;
}

export interface WriteOptions extends CallOptions {
  /** Checks the write against a fresh read and says what it would do, but sends nothing. */
  dryRun?: boolean | undefined;
}

export interface Instance {
  /** Equals the node's `spec.providerID`. */
  readonly id: string;
  readonly state: 'creating' | 'running' | 'deleting';
  /** A wanted machine that the cloud has not made. */
  readonly placeholder: boolean;
  /** False if it is deleting, or on standby. */
  readonly countsTowardTarget: boolean;
  /** Why it could not be launched. Only ever set while `creating`, and never once it has run. */
  readonly failure?: Failure;
  readonly nativeId?: string;
  readonly zone?: string;
  readonly spot?: boolean;
  readonly protected?: boolean;

  // These come from replies that a refresh reads anyway, and are absent where those do not say.
  /** In ms since 1970. */
  readonly createdAt?: number;
  readonly hostname?: string;
  readonly machineType?: string;
  /** By the cloud's own checks. Also false for a machine that has run, and that the cloud fails to bring back. */
  readonly healthy?: boolean;
  /** It was not built from the group's present template or model. */
  readonly outdated?: boolean;
  /** A stopped machine's `state` is still `running`. */
  readonly power?: 'on' | 'stopping' | 'off' | 'starting';
  /** The most urgent thing that the cloud has announced for it. `at` is when it strikes, in ms since 1970. */
  readonly notice?: {
    readonly kind: 'interruption' | 'rebalance' | 'maintenance';
    readonly at?: number;
  };
}

/** An instance with all that the cloud can tell of it. A new machine may have no address yet. */
export interface InstanceDetails extends Instance {
  readonly privateAddresses: readonly string[];
  readonly imageId?: string;
  readonly tags: Readonly<Record<string, string>>;
}

/** What one machine of a `launch` gets for itself. */
export interface MachineData {
  /** Plain text, which the library encodes. It may hold secrets. */
  readonly userData?: string | undefined;
  readonly tags?: Readonly<Record<string, string>> | undefined;
}

/** An accepted write. It is plain data, which any process can pass to `waitFor` on the same cloud. */
export interface Operation {
  readonly groupId: string;
  /** The target before. */
  readonly from: number;
  /** The target after. */
  readonly to: number;
  /** Opaque and versioned. */
  readonly token: string;
  /** An increase's provider ids, in the order asked for, where the cloud names the machines at once. */
  readonly instanceIds?: readonly string[];
  /** After a partial `launch`: the places in the request that `instanceIds` leaves out, and why. */
  readonly unlaunched?: { readonly indexes: readonly number[]; readonly failure: Failure };
}

/** Cluster Autoscaler's settings that a group can override. */
export interface AutoscalingOptions {
  readonly scaleDownUtilizationThreshold?: number;
  readonly scaleDownGpuUtilizationThreshold?: number;
  readonly scaleDownUnneededTimeMs?: number;
  readonly scaleDownUnreadyTimeMs?: number;
  readonly maxNodeProvisionTimeMs?: number;
  readonly maxNodeStartupTimeMs?: number;
  readonly zeroOrMaxNodeScaling?: boolean;
  readonly ignoreDaemonSetsUtilization?: boolean;
}

export interface GroupHealth {
  /** When the cloud last confirmed this state. */
  readonly observedAt: Date;
  /** Why the latest read failed. While it is set, the group shows its last known state. */
  readonly error?: CloudError;
  /** What is odd about the group's set-up. */
  readonly warnings: readonly string[];
  /** A write may have left a clean-up to later refreshes. A short-lived process should stay for it. */
  readonly unfinished?: boolean;
  /** A `replaceNodes` is under way, or was killed and is left for the next to finish. */
  readonly rolling?: boolean;
}

export interface NodeTemplate {
  readonly node: Node;
  /** The pods that start on every such node. */
  readonly pods: readonly Pod[];
}

export interface Quota {
  readonly instancesLeft: number;
  readonly limitedBy: string;
}

/**
 * A handle that stays valid across refreshes. Reads never call the cloud. Writes start from a fresh
 * read, run in order of arrival, and resolve once the cloud accepts them; the machines follow later.
 * An optional member is absent where the group cannot do it.
 */
export interface NodeGroup {
  /** The scale set's, pool's or Auto Scaling group's name. */
  readonly id: string;
  /** While the group cannot shrink, this reads as its target. */
  readonly minSize: number;
  /** While the group cannot grow, this reads as its target. */
  readonly maxSize: number;
  /** Machines wanted: failed ones count, deleting ones do not. Others may put it out of bounds. */
  readonly targetSize: number;
  readonly exists: boolean;
  /** Whether `create` made it. */
  readonly autoprovisioned: boolean;
  readonly tags: Readonly<Record<string, string>>;
  readonly health: GroupHealth;

  /** The machines, followed by a placeholder for each that is wanted and not there. */
  nodes(): readonly Instance[];
  belongs(node: NodeRef): boolean;
  /** `defaults`, overlaid with what the group's tags set. */
  getOptions(defaults: AutoscalingOptions): AutoscalingOptions;
  debug(): string;
  /** Plain Kubernetes JSON for a node as it would start. It works at size zero. */
  templateNodeInfo(options?: CallOptions): Promise<NodeTemplate>;

  /**
   * Adds `delta` machines, and never removes one. On GCE, a race can leave it with fewer.
   *
   * @throws CloudError `out-of-bounds` if that passes the maximum or a resource limit.
   */
  increaseSize(delta: number, options?: WriteOptions): Promise<Operation>;
  /** Raises the target to at least `size`. Safe to repeat after a timeout. */
  growTo(size: number, options?: WriteOptions): Promise<Operation>;
  /**
   * Cancels placeholders; `delta` is negative.
   *
   * @throws CloudError `out-of-bounds` if that would cost a machine or pass the minimum.
   */
  decreaseTargetSize(delta: number, options?: CallOptions): Promise<void>;
  /**
   * Removes these machines and no others, and lowers the target to match. Naming a placeholder
   * cancels it, if no machine has filled it. `force` skips the minimum, and asks again for a
   * machine that is stuck in `deleting`. `replace` keeps the target, so that new machines take their
   * place, and is allowed at the minimum. `unlessProtected` passes over protected machines.
   *
   * @throws CloudError `not-a-member` or `out-of-bounds`, before anything is written; `conflict` if a
   * placeholder stays because its machine is being launched. With `replace`, the effect is `partial` if
   * the machines went and the cloud refused new ones.
   */
  deleteNodes(
    nodes: readonly NodeRef[],
    options?: WriteOptions & {
      force?: boolean | undefined;
      replace?: boolean | undefined;
      unlessProtected?: boolean | undefined;
    },
  ): Promise<Operation>;

  /**
   * All of `delta` or none: it resolves when the capacity is secured, or removes the machines that it
   * made and rejects. Other writes to the group go on meanwhile. `timeoutMs` defaults to 15 minutes.
   */
  atomicIncreaseSize?(
    delta: number,
    options?: CallOptions & { timeoutMs?: number | undefined },
  ): Promise<Operation>;
  /** The one call that lets the cloud pick the victims. It spares protected machines. */
  shrinkTo?(size: number, options?: WriteOptions): Promise<Operation>;
  /**
   * Shields machines from `shrinkTo` and the cloud's own scale-in, but not from `deleteNodes`.
   *
   * @throws CloudError `not-found` for a machine that is leaving. After a shrink, it waits a read lag to know.
   */
  setProtection?(nodes: readonly NodeRef[], on: boolean, options?: CallOptions): Promise<void>;
  /**
   * All real machines, or those named that are still there. It may call the cloud, in pages, and
   * remembers what it learns of a machine for five minutes.
   */
  describeNodes?(
    nodes?: readonly NodeRef[],
    options?: CallOptions,
  ): Promise<readonly InstanceDetails[]>;
  /**
   * An increase in which each machine gets its own data, at most 1,000 at a time. Repeating a `key`,
   * from any process, launches nothing more, and gives the machines of the first launch. The data may
   * differ, but the same machines must share theirs, since each set goes out under an id of its own.
   */
  launch?(
    machines: readonly MachineData[],
    options?: WriteOptions & { key?: string | undefined },
  ): Promise<Operation>;
  /** A stopped machine keeps its disk, and still counts toward the target. */
  stopNodes?(nodes: readonly NodeRef[], options?: WriteOptions): Promise<Operation>;
  /** A start can run out of capacity as a launch does. The machine then stays, stopped. */
  startNodes?(nodes: readonly NodeRef[], options?: WriteOptions): Promise<Operation>;
  /** How many more machines the account's quotas allow, and which one binds. */
  quota?(options?: CallOptions): Promise<Quota>;
  /** Makes a group from `newNodeGroup` real: empty, and tagged so that a restart finds it. It never replaces another. */
  create?(options?: CallOptions): Promise<NodeGroup>;
  /**
   * Deletes the group from the cloud.
   *
   * @throws CloudError `conflict` if it is not empty; `permission-denied` if `create` did not make it.
   */
  delete?(options?: CallOptions): Promise<void>;
}
