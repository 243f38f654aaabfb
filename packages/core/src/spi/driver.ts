import type { NodeGroup } from '../api/node-group.js';
import type { NewNodeGroupRequest } from '../api/provider.js';
import type { Failure } from '../errors.js';
import type { Bounds, NodeGroupSpec } from '../parse/node-group-spec.js';
import type { DriverCall, GroupDriver } from './group-driver.js';
import type { GroupSnapshot, MachineNews } from './snapshot.js';

export interface ListCall extends DriverCall {
  /** The groups that the user named. */
  readonly names: readonly string[];
}

/** A group that the cloud has. Core offers it if the user named it or it has `bounds`. */
export interface FoundGroup<G extends NodeGroup = NodeGroup> {
  readonly id: string;
  /** Core keeps the one from the listing that first offered the group. */
  readonly driver: GroupDriver<G>;
  /** Present if auto-discovery matches. A user's spec beats it. */
  readonly bounds?: Bounds | undefined;
  /** While this equals the last snapshot's, the group is not read again. Absent, it always is. */
  readonly revision?: string | undefined;
  /** A cheaper `driver.read`, which may use what the listing has just fetched. */
  read?(call: DriverCall): Promise<GroupSnapshot>;
}

export type ListedGroup<G extends NodeGroup = NodeGroup> =
  | FoundGroup<G>
  /** Named or discovered, but unusable. */
  | { readonly id: string; readonly skipped: Failure }
  /** Why discovery passed it over. Reporting these is optional. */
  | { readonly id: string; readonly ignored: string };

export interface PriceQuery {
  readonly instanceType: string;
  readonly os: 'linux' | 'windows';
  readonly spot: boolean;
  readonly region?: string;
  readonly zone?: string;
}

/**
 * All that a new cloud writes. Core plans each write, and believes what the driver says of the
 * cloud.
 */
export interface Driver<G extends NodeGroup = NodeGroup> {
  readonly name: string;
  /** Finds the named and the discovered groups. It must reject rather than return part of them. */
  list(call: ListCall): Promise<readonly ListedGroup<G>[]>;

  /** How long a listing serves. Defaults to 0: every refresh lists. */
  readonly listTtlMs?: number | undefined;
  /** How long a read of a group that is still changing serves. Defaults to 0. */
  readonly unsettledTtlMs?: number | undefined;
  /**
   * The longest that a read can trail a write. For that long, core drops a read that does not show
   * an accepted write, and the next write waits for one that does. Defaults to 0.
   */
  readonly readLagMs?: number | undefined;
  /**
   * The driver sends its requests through its own `CloudCalls`. Otherwise core times, retries and
   * reports each of its methods as one call.
   */
  readonly ownsCalls?: boolean | undefined;
  /**
   * Its writes make requests that only prepare, such as a tag, and each error that they throw has the
   * effect of the whole write. Core then takes `none` at its word even after a request has gone out.
   */
  readonly judgesEffects?: boolean | undefined;

  readonly groupNamesIgnoreCase?: boolean | undefined;
  /** One form for all spellings of a provider id, or `undefined` for a foreign one. Defaults to the id. */
  machineKey?(providerId: string): string | undefined;
  /** The group's name, where a provider id holds it. A machine then resolves before it is listed. */
  groupNameOf?(providerId: string): string | undefined;
  /** For `handleEvent`. The event may be anything; if this throws, it is about no machine. */
  readEvent?(event: unknown): readonly MachineNews[] | Promise<readonly MachineNews[]>;
  /** Throws if this cloud cannot serve a well-formed spec. */
  checkSpec?(spec: NodeGroupSpec): void;

  readonly gpu?:
    | {
        /** The node label that names a GPU type, followed by its older spellings. */
        readonly labels: readonly string[];
        readonly types: readonly string[];
      }
    | undefined;
  readonly pricing?:
    | {
        /** In US dollars, or `undefined` if the cloud lists none. */
        hourlyPrice(query: PriceQuery, call: DriverCall): Promise<number | undefined>;
        /** Any of these on a node outside the groups marks it as spot. */
        readonly spotLabels?: Readonly<Record<string, string>> | undefined;
      }
    | undefined;
  machineTypes?(call: DriverCall): Promise<readonly string[]>;
  /** Describes a group without making it. Its driver has `create`, and its snapshot is empty. */
  newGroup?(
    request: NewNodeGroupRequest,
    call: DriverCall,
  ): Promise<{ id: string; driver: GroupDriver<G>; snapshot: GroupSnapshot }>;
  /** Called once, by `cleanup` or when the provider fails to start. */
  close?(): Promise<void> | void;
}
