import type { CallOptions } from '@nodegroups/core';
import type { ObjectRef, Selector } from '../api/request.js';
import type { KubeObject } from '../kinds.js';

/** For a delete, an eviction, or each eviction of a drain. */
export interface DeleteOptions extends CallOptions {
  /** Defaults to the object's own. */
  gracePeriodSeconds?: number | undefined;
}

/**
 * Reads and writes one kind. Writes resolve with the object as it is, or would be, afterwards.
 * Objects are plain JSON: times are read as strings, and no field is dropped for being unknown.
 * There is no default namespace.
 *
 * An integer beyond 2^53 is read as the nearest number. An update, patch or apply that holds one
 * reads the object again, and keeps the stored digits of each that you did not change. If you edit
 * a list in which two entries differ only in such digits, the write is refused.
 */
export interface Control<T extends KubeObject> {
  /** @throws CloudError `not-found`, also if `ref` has a uid and a namesake has taken its place. */
  get(ref: ObjectRef | T, options?: CallOptions): Promise<T>;
  /** As `get`, but undefined if there is no such object. */
  find(ref: ObjectRef | T, options?: CallOptions): Promise<T | undefined>;
  /** Reads every page. */
  list(options?: Selector & CallOptions): Promise<T[]>;
  create(object: T, options?: CallOptions): Promise<T>;
  /**
   * Replaces the object, which must carry the `resourceVersion` that it was read at.
   *
   * @throws CloudError `conflict` if it has changed since.
   */
  update(object: T, options?: CallOptions): Promise<T>;
  updateStatus(object: T, options?: CallOptions): Promise<T>;
  /**
   * Sends what differs outside `status`, or nothing if nothing does. What others have changed since
   * `before` was read is kept, except in the very fields that differ.
   *
   * Nodes, Pods and HorizontalPodAutoscalers get a strategic merge patch where one is enough: it
   * merges conditions by type and containers by name. Other changes get a JSON merge patch.
   *
   * A patch that replaces a list or removes a whole map names the version that it started from. If
   * another writer came first, the change is replayed on a new read, after a random pause of up to
   * 2 seconds. It gives up after 100 lost races, or five conflicts in which the object did not
   * change.
   */
  patch(before: T, after: T, options?: CallOptions): Promise<T>;
  /** As `patch`, for `status` alone. */
  patchStatus(before: T, after: T, options?: CallOptions): Promise<T>;
  /**
   * Server-side apply, by default as the manager `nodegroups`. `force` takes over the fields that
   * another manager owns.
   */
  apply(
    object: T,
    options?: CallOptions & { fieldManager?: string | undefined; force?: boolean | undefined },
  ): Promise<T>;
  /** False if it was already gone. For a pod this ignores disruption budgets: prefer `evict`. */
  delete(ref: ObjectRef | T, options?: DeleteOptions): Promise<boolean>;
}
