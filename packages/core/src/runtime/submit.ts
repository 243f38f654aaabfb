// How a request enters a group's queue.
import type { Operation, WriteOptions } from '../api/node-group.js';
import { refuseMisspeltOptions } from '../arguments.js';
import { CloudError } from '../errors.js';
import { mergeClassOf, type Request } from '../model/write.js';
import type { Caller } from './caller.js';
import type { Session } from './queue.js';
import type { GroupRunner } from './runner.js';
import { commitWithinMaximum } from './withdraw.js';

/** Carries out one request, in a session that the caller holds. */
export async function write(
  group: GroupRunner,
  session: Session,
  caller: Caller,
  request: Request,
  dryRun?: boolean,
): Promise<Operation> {
  const outcome = (
    await commitWithinMaximum(group, session, new Map([[caller, request]]), dryRun)
  ).get(caller);
  if (outcome === undefined) throw new CloudError('aborted', 'the call was aborted');
  if (outcome instanceof CloudError) throw outcome;
  return outcome;
}

/** Queues a request. Increases that wait together go out as one call, and so do removals. */
export function submit(
  group: GroupRunner,
  request: Request,
  options?: WriteOptions,
): Promise<Operation> {
  refuseMisspeltOptions(options);
  const { signal, dryRun } = options ?? {};
  const mergeClass = dryRun ? undefined : mergeClassOf(request);
  if (mergeClass)
    return group.queue.merge(request, mergeClass, { signal }, (session, all) =>
      commitWithinMaximum(group, session, all),
    );
  return group.queue.alone({ signal, dryRun }, (session, caller) =>
    write(group, session, caller, request, dryRun),
  );
}
