import type { Clock } from '../clock.js';
import type { Failure } from '../errors.js';
import type { ResourceLimiter, ResourceLimits } from '../resource-limiter.js';
import type { ProviderEvent } from './events.js';
import type { Node, NodeRef, Pod, Taint } from './kubernetes.js';
import type { CallOptions, Instance, NodeGroup } from './node-group.js';

export interface GpuConfig {
  readonly label: string;
  /** The label's value; empty if the node has GPUs and no such label. */
  readonly type: string;
  /** Such as `nvidia.com/gpu`. */
  readonly resourceName: string;
}

/** Prices are in US dollars. One that is not known is a `not-found` error, never zero. */
export interface PricingModel {
  nodePrice(node: Node, start: Date, end: Date, options?: CallOptions): Promise<number>;
  /** The pod's share of the machine on which it would run most cheaply. */
  podPrice(pod: Pod, start: Date, end: Date, options?: CallOptions): Promise<number>;
}

/** Dollars an hour by instance type. A bare number is the on-demand price for Linux. */
export type PriceTable = Readonly<
  Record<
    string,
    | number
    | {
        onDemand?: number | undefined;
        spot?: number | undefined;
        windows?: number | undefined;
        windowsSpot?: number | undefined;
      }
  >
>;

export interface NewNodeGroupRequest {
  /** One is made up if absent. */
  readonly name?: string | undefined;
  readonly machineType: string;
  /** Defaults to 0. */
  readonly minSize?: number | undefined;
  readonly maxSize: number;
  readonly labels?: Readonly<Record<string, string>> | undefined;
  readonly taints?: readonly Taint[] | undefined;
  readonly spot?: boolean | undefined;
}

/** A machine, and the group that it is in. */
export interface Found {
  readonly group: NodeGroup;
  readonly instance: Instance;
}

export interface SkippedGroup {
  readonly id: string;
  readonly reason: Failure;
}

export interface CloudProvider<G extends NodeGroup = NodeGroup> extends AsyncDisposable {
  readonly name: string;
  readonly gpuLabel: string;
  readonly resourceLimiter: ResourceLimiter;
  readonly pricing?: PricingModel;
  /** Groups that were named or seen but are not offered (missing, never readable, bad tags), and why. */
  readonly skipped: readonly SkippedGroup[];

  /**
   * Call before each pass. Reads what is due or unsettled, unless forced. A failed listing rejects
   * and keeps the last state; a group that fails alone says so in its `health`.
   */
  refresh(options?: CallOptions & { force?: boolean | undefined }): Promise<void>;
  /** Sorted by id. */
  nodeGroups(): readonly G[];
  /** @throws CloudError `not-found`, with the reason or the known groups. */
  nodeGroup(id: string): G;
  nodeGroupForNode(node: NodeRef): G | undefined;
  /**
   * Go's HasInstance, which has three answers. A machine outside the groups is never `gone`, and a node
   * annotated `k8s.io/cluster-autoscaler-enabled: "false"` is always `unknown`.
   */
  instancePresence(node: NodeRef): 'present' | 'gone' | 'unknown';
  /** Manages one more group, or changes the bounds of one. `spec` is `min:max:name`. If it fails, nothing changes. */
  registerNodeGroup(spec: string, options?: CallOptions): Promise<G>;
  /** Stops managing a group, even a discovered one, and changes nothing in the cloud. */
  unregisterNodeGroup(id: string): boolean;
  getAvailableGpuTypes(): readonly string[];
  getNodeGpuConfig(node: Node): GpuConfig | undefined;
  /** What this region and account can really launch. */
  getAvailableMachineTypes?(options?: CallOptions): Promise<readonly string[]>;
  /** A group that does not exist until its `create()`. */
  newNodeGroup?(request: NewNodeGroupRequest, options?: CallOptions): Promise<G>;
  /**
   * Takes the cloud's own event as parsed JSON. It puts any notice on the machines concerned, makes
   * their groups due for a read, and gives them: none for an unknown or foreign event.
   */
  handleEvent?(event: unknown, options?: CallOptions): Promise<readonly Found[]>;
  /** Aborts the calls in flight and refuses new ones. Safe to repeat. */
  cleanup(): Promise<void>;
}

/**
 * Keeps replicas from writing to one group at once. It is held until a read shows the write, and
 * must fire `lost` if the holder loses it. What has not been sent then fails with `conflict`.
 */
export type GroupLock = <T>(
  groupId: string,
  run: (lost: AbortSignal) => Promise<T>,
  options: CallOptions,
) => Promise<T>;

/** `signal` covers the start only, not the provider's life. */
export interface ProviderOptions extends CallOptions {
  /** As `--nodes`: `min:max:name`. These bounds beat discovered ones, and are cut to the cloud's own. */
  nodes?: readonly string[] | undefined;
  /** As `--node-group-auto-discovery`. */
  autoDiscovery?: readonly string[] | undefined;
  /** Over all groups. Increases respect the maximums. */
  resourceLimits?: ResourceLimits | undefined;
  /** Negotiated or offline prices, which beat the cloud's list. */
  prices?: PriceTable | undefined;
  /** Refuses every write with `permission-denied`, and leaves unfinished clean-ups alone. Dry runs work. */
  readOnly?: boolean | undefined;
  /** What it throws is ignored. */
  onEvent?: ((event: ProviderEvent) => void) | undefined;
  lock?: GroupLock | undefined;
  clock?: Clock | undefined;
  /** The limit for one request to the cloud. Defaults to 3 minutes. */
  callTimeoutMs?: number | undefined;
}
