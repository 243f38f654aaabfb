import { throwIfAborted, withSignals } from '../abort.js';
import type { CallOptions, Instance, NodeGroup, Operation } from '../api/node-group.js';
import type { CloudProvider } from '../api/provider.js';
import { assertNumber, assertProvider } from '../arguments.js';
import { withTimeout } from '../clock.js';
import { CloudError, type Failure, quote, toFailure } from '../errors.js';
import { type Evidence, progressOf } from '../model/progress.js';
import { readTicket, type Ticket } from '../model/ticket.js';
import { type Sighting, type Watcher, watcherOf } from './watcher.js';

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 1000;
/** The last look, at the deadline, gets this long. */
const GRACE_MS = 5000;

export interface WaitResult {
  readonly status: 'done' | 'failed' | 'timed-out';
  /**
   * After an increase or a replacement, its new machines that run. After a delete or shrink, those not
   * yet gone. After a stop or a start, those that have got there.
   */
  readonly instances: readonly Instance[];
  /** How many machines are still missing, or still there. */
  readonly shortfall: number;
  readonly failure?: Failure;
}

/** A group, and the means to keep it current. */
export interface Watched {
  readonly group: NodeGroup;
  readonly watcher: Watcher;
}

/** Looks at the cloud for at most `ms`. A look that fails leaves the last state, which is evidence too. */
export async function gatherEvidence(
  { group, watcher }: Watched,
  ticket: Ticket,
  { force, ms, signal }: { force: boolean; ms: number; signal?: AbortSignal },
): Promise<Evidence> {
  const limit = { clock: watcher.clock, ms, what: `the read of "${group.id}"`, signals: [signal] };
  const sighting = await withTimeout(limit, (bounded) =>
    watcher.look({ cloudToken: ticket.cloudToken, force, signal: bounded }),
  ).catch((): Sighting => ({}));
  throwIfAborted(signal);
  throwIfAborted(watcher.closing);
  const conclusive = group.health.observedAt.getTime() >= ticket.visibleAt && !sighting.resending;
  const { expectation, failure = sighting.failure } = ticket;
  const holdings =
    expectation.kind === 'growth' && group.exists
      ? watcher.holdings?.({ ...ticket, expectation }, conclusive)
      : undefined;
  return { nodes: group.nodes(), conclusive, failure, holdings, underWay: sighting.underWay };
}

export function waitOn(
  watched: Watched,
  operation: Operation,
  options: CallOptions & { timeoutMs: number },
): Promise<WaitResult> {
  const { group, watcher } = watched;
  const { clock } = watcher;
  const ticket = readTicket(operation);
  const deadline = clock.now() + options.timeoutMs;

  return withSignals([options.signal, watcher.closing], async ({ signal }) => {
    for (let pauseMs = 0; ; pauseMs = Math.min(2 * pauseMs || FIRST_PAUSE_MS, LONGEST_PAUSE_MS)) {
      if (pauseMs > 0)
        await clock.sleep(Math.max(0, Math.min(pauseMs, deadline - clock.now())), signal);
      const leftMs = Math.max(0, deadline - clock.now());
      const force = pauseMs === 0 || leftMs === 0;
      const evidence = await gatherEvidence(watched, ticket, {
        force,
        ms: leftMs + GRACE_MS,
        signal,
      });
      const { status, instances, shortfall, failure } = progressOf(ticket, operation.to, evidence);

      if (status === 'done') return { status, instances, shortfall };
      if (!group.exists) {
        const vanished: Failure = { code: 'not-found', message: `"${group.id}" no longer exists` };
        return { status: 'failed', instances, shortfall, failure: vanished };
      }
      if (status === 'failed') return { status, instances, shortfall, failure };
      if (clock.now() >= deadline) {
        const reason = failure ?? group.health.error;
        return {
          status: 'timed-out',
          instances,
          shortfall,
          ...(reason && { failure: toFailure(reason) }),
        };
      }
    }
  });
}

/**
 * Waits until a write's machines run, have stopped, or are gone. It reads only that group, and needs no `refresh`
 * beside it. Running out of capacity or of time is a result, not a rejection, and undoes nothing.
 */
export async function waitFor(
  provider: CloudProvider,
  operation: Operation,
  options: CallOptions & { timeoutMs: number },
): Promise<WaitResult> {
  assertProvider(provider);
  assertNumber('timeoutMs', options?.timeoutMs, 'a number of 0 or more');
  const { cloud } = readTicket(operation);
  const group = provider.nodeGroup(operation.groupId);
  const watcher = watcherOf(provider, group);
  // By the group, since a user's provider may hold the groups of several.
  if (cloud !== undefined && cloud !== (watcher.cloud ?? cloud)) {
    throw new CloudError(
      'invalid-argument',
      `the operation is from the provider ${quote(cloud)}, and cannot be awaited on ${quote(watcher.cloud)}`,
    );
  }
  return waitOn({ group, watcher }, operation, options);
}
