// `@nodegroups/azure/lock`. It alone needs `@azure/storage-blob`.
import type { ContainerClient } from '@azure/storage-blob';
import { type Clock, CloudError, type GroupLock } from '@nodegroups/core';
import { lockOnLeases, quote } from '@nodegroups/core/driver';
import { BlobLease } from './lock/blob-lease.js';

/** Replicas exclude each other if they share the container. */
export interface BlobLeaseLockOptions {
  /** It must exist. */
  container: ContainerClient;
  /** How long a dead holder keeps the others waiting: from 15 to 60 seconds, and by default 30. */
  durationMs?: number | undefined;
  clock?: Clock | undefined;
}

/**
 * The providers' `lock` option, on the lease of one empty blob for each group. A dead holder is
 * replaced `durationMs` after its last renewal, by Azure's clock.
 */
export function blobLeaseLock(options: BlobLeaseLockOptions): GroupLock {
  const { container, durationMs } = { ...options };
  if (
    typeof container?.getBlockBlobClient !== 'function' ||
    typeof container.listBlobsFlat !== 'function'
  ) {
    throw new CloudError(
      'invalid-argument',
      `container must be a ContainerClient, not ${quote(container)}`,
    );
  }
  if (durationMs !== undefined && !(durationMs >= 15_000 && durationMs <= 60_000)) {
    throw new CloudError(
      'invalid-argument',
      `durationMs must be from 15000 to 60000, as Azure's leases are, not ${quote(durationMs)}`,
    );
  }
  return lockOnLeases(options, (terms) => new BlobLease(container, terms));
}
