// A delete that keeps the target. Where the cloud lowers it for each machine, a second write restores it.
import type { NodeGroup, Operation, WriteOptions } from '../api/node-group.js';
import { CloudError, reviseError, toCloudError } from '../errors.js';
import { fingerprints, readTicket } from '../model/ticket.js';
import { findNode } from '../model/view.js';
import type { RequestOf } from '../model/write.js';
import type { Caller } from '../runtime/caller.js';
import { operationOf } from '../runtime/commit.js';
import type { Session } from '../runtime/queue.js';
import type { GroupRunner } from '../runtime/runner.js';
import { submit, write } from '../runtime/submit.js';
import { deleteInSession, isPlaceholder } from './delete-nodes.js';
import { waitOn } from './wait-for.js';
import { watch } from './watcher.js';

/** The restoring outlives its caller's abort, so the wait for room has a limit of its own. */
const REMOVAL_TIMEOUT_MS = 10 * 60_000;

interface Removal {
  /** Its `from` and `to` say how far the target fell. */
  readonly operation: Operation;
  /** Set if the delete reached only some of the machines. */
  readonly error?: CloudError;
}

async function remove(
  group: GroupRunner,
  session: Session,
  caller: Caller,
  request: RequestOf<'remove'>,
): Promise<Removal> {
  const { model, env } = group;
  try {
    return { operation: await deleteInSession(group, session, caller, request) };
  } catch (thrown) {
    const error = toCloudError(thrown);
    if (error.effect !== 'partial') throw error;
    const reached = (error.accepted ?? []).map((id) => ({ id }));
    const counted = reached.filter(
      ({ id }) => findNode(model, id, env)?.countsTowardTarget ?? true,
    );
    const to = group.model.targetSize;
    const expectation = { kind: 'removal', named: fingerprints(reached) } as const;
    return {
      operation: operationOf(group, { from: to + counted.length, to, expectation }, {}),
      error,
    };
  }
}

function restoring(operation: Operation, delta = operation.from - operation.to) {
  const { expectation } = readTicket(operation);
  const replaces = expectation.kind === 'removal' ? expectation.named : '';
  return { kind: 'increase', delta, replaces } as const;
}

/** The old machines may hold the quota or the host that the new ones need, or keep the group busy. */
async function restoreOnceGone(
  group: GroupRunner,
  handle: NodeGroup,
  operation: Operation,
): Promise<Operation> {
  const watched = { group: handle, watcher: watch(group) };
  const result = await waitOn(watched, operation, { timeoutMs: REMOVAL_TIMEOUT_MS });
  // A machine whose delete has failed counts toward the target again.
  const delta = operation.from - operation.to - (result.status === 'failed' ? result.shortfall : 0);
  return delta > 0 ? submit(group, restoring(operation, delta)) : operation;
}

async function removeAndRestore(
  group: GroupRunner,
  handle: NodeGroup,
  request: RequestOf<'remove'>,
  signal: AbortSignal | undefined,
): Promise<Operation> {
  const { operation, error, first } = await group.queue.alone(
    { signal, staysOnceSent: true },
    async (session, caller) => {
      const removal = await remove(group, session, caller, request);
      const increase = { ...restoring(removal.operation), replacing: request.ids };
      if (increase.delta <= 0) return { ...removal, first: removal.operation };
      return {
        ...removal,
        first: await write(group, session, caller, increase).catch(toCloudError),
      };
    },
  );
  const isRefused = first instanceof CloudError && first.effect === 'none';
  const restored = isRefused
    ? await restoreOnceGone(group, handle, operation).catch(toCloudError)
    : first;

  if (restored instanceof CloudError) {
    const isGone = (id: string): boolean =>
      (findNode(group.model, id, group.env)?.state ?? 'deleting') === 'deleting';
    throw reviseError(restored, {
      message: `${operation.from - operation.to} of "${group.id}" were deleted, and cannot be replaced: ${restored.message}`,
      effect: restored.effect === 'unknown' ? 'unknown' : 'partial',
      accepted: request.ids.filter(isGone),
    });
  }
  if (error) throw error;
  return { ...restored, from: restored.to };
}

export async function deleteAndReplace(
  group: GroupRunner,
  handle: NodeGroup,
  asked: RequestOf<'remove'>,
  { signal, dryRun }: WriteOptions,
): Promise<Operation> {
  const { model, env } = group;
  // A placeholder is on its way already. A failed one is asked for again, unless the cloud does that itself.
  const ids = asked.ids.filter(
    (id) => !isPlaceholder(group, id) || (!env.canKeepTarget && findNode(model, id, env)?.failure),
  );
  const request = { ...asked, ids };
  if (env.canKeepTarget) return submit(group, request, { signal, dryRun });
  if (dryRun) {
    const planned = await group.queue.alone({ signal, dryRun }, (session, caller) =>
      deleteInSession(group, session, caller, request, dryRun),
    );
    return { ...planned, to: planned.from };
  }
  return removeAndRestore(group, handle, request, signal).finally(() =>
    group.apply({ type: 'replaced' }),
  );
}
