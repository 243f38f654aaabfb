import type { Failure } from '../errors.js';

/** What a driver can tell about a write that the cloud accepted. */
export interface Accepted {
  /** Names the cloud's long operation for `poll`. It is stored in `Operation`, so it holds no secret. */
  readonly token?: string | undefined;
  /** When to poll first. */
  readonly retryAfterMs?: number | undefined;
  /** The target that the cloud was left with, if not the one asked for. */
  readonly targetSize?: number | undefined;
  /**
   * The provider ids of the machines that an increase made. Each goes to its own request, in any
   * process.
   */
  readonly machineIds?: readonly string[] | undefined;
  /**
   * Why `machineIds` has fewer than were asked for. The rest become failed placeholders, unless
   * `targetSize` leaves them out.
   */
  readonly failure?: Failure | undefined;
}

export type PollResult =
  | { readonly status: 'running'; readonly retryAfterMs?: number | undefined }
  | { readonly status: 'done' }
  /** With `retry`, core sends a removal again, up to three times. */
  | { readonly status: 'failed'; readonly failure: Failure; readonly retry?: boolean | undefined };
