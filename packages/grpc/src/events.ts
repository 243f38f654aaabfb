import type { CloudError } from '@nodegroups/core';

/**
 * What a server tells `onEvent`. Later releases may add kinds. Oversized requests and unknown
 * methods are refused with no event.
 */
export type ServerEvent =
  | {
      readonly type: 'rpc';
      /** Such as `NodeGroupIncreaseSize`. */
      readonly method: string;
      /** As the client sent it, so it may name no group. Do not make it a metric's label. */
      readonly groupId?: string;
      /** The gRPC status by name, such as `OK` or `NOT_FOUND`. */
      readonly status: string;
      readonly durationMs: number;
      /** Also set with `OK`, when a refresh failed and the last state served instead. */
      readonly error?: CloudError;
    }
  | { readonly type: 'tls-reloaded' }
  /**
   * A refused handshake, certificate files that cannot be used, or a close that gave up waiting.
   */
  | { readonly type: 'warning'; readonly message: string };

export type Emit = (event: ServerEvent) => void;
