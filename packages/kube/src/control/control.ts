import type { CallOptions } from '@nodegroups/core';
import type { ObjectRef, Selector } from '../api/request.js';
import type { KubeObject } from '../kinds.js';

/** For a delete, an eviction, or each eviction of a drain. */
export interface DeleteOptions extends CallOptions {
  /** Defaults to the object's own. */
  gracePeriodSeconds?: number | undefined;
}

/** Reads and writes one kind. Writes resolve with the object as it is, or would be, afterwards. */
export interface Control<T extends KubeObject> {
  /** @throws CloudError `not-found`, also if `ref` has a uid and a namesake has taken its place. */
  get(ref: ObjectRef | T, options?: CallOptions): Promise<T>;
  /** As `get`, but undefined if there is no such object. */
  find(ref: ObjectRef | T, options?: CallOptions): Promise<T | undefined>;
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
   */
  patch(before: T, after: T, options?: CallOptions): Promise<T>;
  /** As `patch`, for `status` alone. */
  patchStatus(before: T, after: T, options?: CallOptions): Promise<T>;
  /** Server-side apply. `force` takes over the fields that another manager owns. */
  apply(
    object: T,
    options?: CallOptions & { fieldManager?: string | undefined; force?: boolean | undefined },
  ): Promise<T>;
  /** False if it was already gone. For a pod this ignores disruption budgets: prefer `evict`. */
  delete(ref: ObjectRef | T, options?: DeleteOptions): Promise<boolean>;
}
