import type { Operation } from '../api/node-group.js';
import { CloudError, reviseError, toCloudError } from '../errors.js';
import { groupOfPlaceholder } from '../model/placeholders.js';
import type { Request, RequestOf } from '../model/write.js';
import type { Caller } from '../runtime/caller.js';
import { write } from '../runtime/submit.js';
import type { Session } from '../runtime/queue.js';
import type { GroupRunner } from '../runtime/runner.js';

export const isPlaceholder = ({ context }: GroupRunner, id: string): boolean =>
  groupOfPlaceholder(context.driver.name, id) !== undefined;

function whyStaying({ id, snapshot }: GroupRunner, count: number, target: number): CloudError {
  const action = `cannot cancel ${count} placeholders of "${id}"`;
  return target <= (snapshot.limits?.minSize ?? -1)
    ? new CloudError(
        'out-of-bounds',
        `${action}: the cloud's own minimum is ${snapshot.limits?.minSize}`,
      )
    : new CloudError('conflict', `${action}: the cloud may be launching their machines`);
}

/**
 * A delete that may name placeholders, which takes two calls. The placeholders go first: removing a
 * machine can set the cloud to filling them.
 */
export async function deleteInSession(
  group: GroupRunner,
  session: Session,
  caller: Caller,
  asked: RequestOf<'remove'>,
  dryRun?: boolean,
): Promise<Operation> {
  const { ids } = asked;
  const send = (request: Request) => write(group, session, caller, request, dryRun);
  const machineIds = ids.filter((id) => !isPlaceholder(group, id));
  const removal = { ...asked, ids: machineIds };
  if (machineIds.length === ids.length) return send(removal);

  const cancelled = await send({ ...asked, kind: 'cancel' });
  const count = cancelled.from - cancelled.to;
  const named = [...new Set(ids)].filter((id) => isPlaceholder(group, id));
  const present = new Set(group.model.placeholders.map(({ id }) => id));
  const staying = named.filter((id) => present.has(id)).length - (dryRun ? count : 0);
  const refusal = staying > 0 ? whyStaying(group, staying, cancelled.to) : undefined;
  const accepted = count > 0 && !dryRun ? named.filter((id) => !present.has(id)) : [];
  const failWith = (error: CloudError, reached: readonly string[]): never => {
    const all = [...accepted, ...reached];
    if (all.length === 0) throw error;
    const effect = error.effect === 'unknown' ? 'unknown' : 'partial';
    throw reviseError(error, { effect, accepted: all });
  };
  if (machineIds.length === 0) return refusal ? failWith(refusal, []) : cancelled;

  const removed = await send(removal).catch((thrown: unknown) => {
    const error = toCloudError(thrown);
    return failWith(error, error.accepted ?? []);
  });
  if (refusal) failWith(refusal, dryRun ? [] : machineIds);
  return dryRun
    ? { ...removed, to: removed.to - count }
    : { ...removed, from: removed.from + count };
}
