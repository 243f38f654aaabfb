import { hostname } from 'node:os';
import { CloudError, type GroupLock } from '@nodegroups/core';
import { lockOnLeases } from '@nodegroups/core/driver';
import { assertPathSegment } from '../api/request.js';
import type { Cluster } from '../cluster.js';
import { GroupLease } from './group-lease.js';

/** Replicas exclude each other if they share the cluster and the namespace. */
export interface LeaseLockOptions {
  /** Where the Leases are kept. Replicas must agree on it. */
  namespace: string;
  /** Shown as the holder. Defaults to the host's name, and need not be unique. */
  identity?: string | undefined;
  /** How long a dead holder keeps the others waiting. Defaults to 30 seconds. */
  durationMs?: number | undefined;
}

/**
 * The providers' `lock` option, on one Kubernetes Lease for each group. A dead holder is replaced
 * once this process has seen its Lease unchanged for `durationMs`.
 */
export function leaseLock(cluster: Cluster, options: LeaseLockOptions): GroupLock {
  assertPathSegment('the namespace of the leases', options?.namespace);
  const { namespace, identity = hostname(), durationMs } = options;
  if (cluster.mode !== 'real') {
    throw new CloudError(
      'invalid-argument',
      `a lock on a ${cluster.mode} cluster would keep nobody out`,
    );
  }
  return lockOnLeases(
    { clock: cluster.clock, durationMs },
    (terms) => new GroupLease(cluster, terms, { namespace, identity }),
  );
}
