// Resource Manager merges one tag into the others. A write to the resource itself would replace them all.
import { type Clock, CloudError, type Machine } from '@nodegroups/core';
import { reviseError, ROLL_TAG } from '@nodegroups/core/driver';
import type { Arm } from './arm/arm.js';
import { ignoreNotFound } from './arm/errors.js';
import { eachMachine } from './each-machine.js';
import { needing } from './permissions/denial.js';
import { resourcePathOf } from './provider-id.js';

const TAGS_API = '2021-04-01';
const MOST_LOOKS = 10;
const LOOK_PAUSE_MS = 3000;

interface Connection {
  readonly arm: Arm;
  readonly clock: Clock;
}

interface Request {
  readonly groupId: string;
  readonly signal: AbortSignal;
}

/** Core rolls without a mark where the quota of tags is used up. */
function fullAsQuota(error: CloudError): never {
  const isFull = error.code === 'invalid-argument' && /\b50\b|too many tags/i.test(error.message);
  throw isFull ? new CloudError('quota-exceeded', error.message, error) : error;
}

/** Removing goes by the old value, and so spares a mark that another roll has just left. */
export async function markResource(
  { arm, clock }: Connection,
  path: string,
  { from, to }: { from: string | undefined; to: string | undefined },
  request: Request,
): Promise<void> {
  const tags = { [ROLL_TAG]: to ?? from };
  let { response } = await arm
    .send(
      { ...request, operation: 'tags.updateAtScope', kind: 'repeatable-write' },
      {
        method: 'PATCH',
        url: `${path}/providers/Microsoft.Resources/tags/default?api-version=${TAGS_API}`,
        body: { operation: to === undefined ? 'Delete' : 'Merge', properties: { tags } },
      },
    )
    .catch(fullAsQuota)
    .catch(needing('Microsoft.Resources/tags/write'));

  // The roll's next write is refused unless reads show the mark within their lag.
  const url = response.headers.get('location');
  for (let looks = 0; url && response.status === 202 && looks < MOST_LOOKS; looks++) {
    await clock.sleep(LOOK_PAUSE_MS, request.signal);
    ({ response } = await arm
      .send({ ...request, operation: 'operations.get', kind: 'read' }, { url })
      .catch((error: CloudError) => Promise.reject(reviseError(error, { effect: 'unknown' }))));
  }
}

export function markVms(
  connection: Connection,
  machines: readonly Machine[],
  to: string | undefined,
  request: Request,
): Promise<void> {
  return eachMachine(machines, ({ id, rollMark: from }) =>
    markResource(connection, resourcePathOf(id), { from, to }, request).catch(ignoreNotFound),
  );
}
