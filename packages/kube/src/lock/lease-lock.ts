import { createHash, randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { CloudError, type GroupLock } from '@nodegroups/core';
import {
  assertNumber,
  quote,
  reviseError,
  throwIfAborted,
  toCloudError,
} from '@nodegroups/core/driver';
import { assertPathSegment } from '../api/request.js';
import type { Cluster } from '../cluster.js';
import { GroupLease } from './group-lease.js';
import { Tenure } from './tenure.js';

const DEFAULT_DURATION_MS = 30_000;
const POLL_MS = 250;

/** Replicas exclude each other if they share the cluster and the namespace. */
export interface LeaseLockOptions {
  /** Where the Leases are kept. Replicas must agree on it. */
  namespace: string;
  /** Shown as the holder. Defaults to the host's name, and need not be unique. */
  identity?: string | undefined;
  /** How long a dead holder keeps the others waiting. Defaults to 30 seconds. */
  durationMs?: number | undefined;
}

/** The providers' `lock` option, on one Kubernetes Lease for each group. */
export function leaseLock(cluster: Cluster, options: LeaseLockOptions): GroupLock {
  assertPathSegment('the namespace of the leases', options?.namespace);
  const { namespace, identity = hostname(), durationMs = DEFAULT_DURATION_MS } = options;
  assertNumber('durationMs', durationMs, 'a positive integer');
  if (cluster.mode !== 'real') {
    throw new CloudError(
      'invalid-argument',
      `a lock on a ${cluster.mode} cluster would keep nobody out`,
    );
  }
  const { clock } = cluster;
  const leases = new Map<string, GroupLease>();

  async function acquire(name: string, signal: AbortSignal | undefined): Promise<Tenure> {
    const lease = leases.get(name) ?? new GroupLease(cluster, { name, namespace }, durationMs);
    leases.set(name, lease);
    const holder = `${identity}_${randomUUID()}`;

    // Stands back after a turn, or a busy replica would never let the others in.
    const restMs = Math.min(POLL_MS, lease.releasedAt + POLL_MS - clock.now());
    if (restMs > 0) await clock.sleep(restMs, signal);
    for (;;) {
      const claimedAt = clock.now();
      if (await lease.tryClaim(holder, signal)) {
        return new Tenure({ lease, holder, clock, durationMs }, claimedAt);
      }
      await clock.sleep((POLL_MS * (1 + Math.random())) / 2, signal);
    }
  }

  return async (groupId, run, { signal }) => {
    const tenure = await acquire(leaseNameOf(groupId), signal).catch((thrown: unknown) => {
      const error = toCloudError(thrown);
      // Whatever became of the Lease, the group is untouched.
      throw reviseError(error, {
        message: `cannot lock ${quote(groupId)}: ${error.message}`,
        effect: 'none',
      });
    });
    try {
      throwIfAborted(signal);
      throwIfAborted(tenure.lost);
      return await run(tenure.lost);
    } finally {
      await tenure.end();
    }
  };
}

/** A valid name for any id. Case is ignored, as Azure ignores it. */
function leaseNameOf(groupId: string): string {
  const id = groupId.toLowerCase();
  const hash = createHash('sha256').update(id).digest('hex').slice(0, 10);
  return `nodegroups-${id.slice(0, 40).replaceAll(/[^a-z0-9]/g, '-')}-${hash}`;
}
