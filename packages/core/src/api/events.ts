import type { CloudError, Failure } from '../errors.js';
import type { Instance } from './node-group.js';

/** What a provider tells `onEvent`. Later releases may add kinds. */
export type ProviderEvent =
  | { readonly type: 'group-added'; readonly groupId: string }
  | { readonly type: 'group-removed'; readonly groupId: string; readonly reason: string }
  /** Named or discovered, but not offered. */
  | { readonly type: 'group-skipped'; readonly groupId: string; readonly reason: Failure }
  /** Seen, but neither named nor discovered. */
  | { readonly type: 'group-ignored'; readonly groupId: string; readonly reason: string }
  | {
      readonly type: 'target-changed';
      readonly groupId: string;
      readonly from: number;
      readonly to: number;
      /** Whether this provider wrote the change, or found it in a read. */
      readonly cause: 'write' | 'read';
    }
  /** A machine appeared or changed state. Placeholders, and a group's first read, raise none. */
  | {
      readonly type: 'instance-changed';
      readonly groupId: string;
      readonly instance: Instance;
      readonly previousState?: Instance['state'];
    }
  | {
      readonly type: 'instance-removed';
      readonly groupId: string;
      readonly instance: Instance;
      /** Where it is known: this provider deleted it, or the cloud did as its notice said. */
      readonly cause?: 'deleted' | 'interruption' | 'maintenance';
    }
  /** A machine has a new `notice`. A repeat raises none. */
  | { readonly type: 'instance-notice'; readonly groupId: string; readonly instance: Instance }
  /** The machines stay as they were. */
  | {
      readonly type: 'start-failed' | 'stop-failed';
      readonly groupId: string;
      readonly failure: Failure;
      readonly instanceIds: readonly string[];
    }
  | {
      readonly type: 'launch-failed' | 'delete-failed';
      readonly groupId: string;
      readonly failure: Failure;
      /** Empty if a failed launch left neither machine nor placeholder. */
      readonly instanceIds: readonly string[];
    }
  /** Without `groupId`, the listing failed. */
  | { readonly type: 'refresh-failed'; readonly groupId?: string; readonly error: CloudError }
  | { readonly type: 'warning'; readonly groupId?: string; readonly message: string }
  /** One attempt at one request. */
  | {
      readonly type: 'cloud-call';
      readonly operation: string;
      readonly groupId?: string;
      readonly write: boolean;
      readonly durationMs: number;
      readonly error?: CloudError;
    };
