// A launch whose machines have their own data, as one call to the driver for each set that shares it.
import pMap from 'p-map';
import { type ErrorCode, type Failure, reviseError, toCloudError } from '../errors.js';
import { batchIdOf, inOrderAsked } from '../model/launches.js';
import type { Receipt } from '../model/ticket.js';
import type { Batch } from '../model/write.js';
import type { Accepted } from '../spi/replies.js';
import { withoutUserData } from '../user-data.js';

/** Enough to use up a cloud's rate of launches, which the driver keeps to. */
const BATCHES_AT_ONCE = 10;
/** Refusals that the remaining batches would meet as well. */
const HOPELESS = new Set<ErrorCode>([
  'out-of-capacity',
  'quota-exceeded',
  'permission-denied',
  'invalid-config',
  'not-found',
]);
const UNEXPLAINED: Failure = {
  code: 'unknown',
  message: 'the cloud made fewer, and gave no reason',
};

/** Rejects if it made no machine, or if what one batch did is not known. */
export async function launchBatches(
  batches: readonly Batch[],
  launchId: string,
  launch: (batch: Batch, writeId: string) => Promise<Accepted | void>,
): Promise<Receipt> {
  const failures: Failure[] = [];
  let doubt: Failure | undefined;
  const replies = await pMap(
    batches,
    async (batch, at): Promise<Accepted> => {
      if (doubt || failures.some(({ code }) => HOPELESS.has(code))) return {};
      try {
        const { failure, ...reply } = (await launch(batch, batchIdOf(launchId, at))) ?? {};
        if (failure) failures.push(withoutUserData(failure, batch.data.userData ?? ''));
        return reply;
      } catch (thrown) {
        const error = toCloudError(thrown, 'unknown');
        if (error.effect === 'none') failures.push(error);
        else doubt ??= error;
        return {};
      }
    },
    { concurrency: BATCHES_AT_ONCE },
  );

  const [failure = UNEXPLAINED] = failures;
  const made = replies.map(({ machineIds }) => machineIds);
  const receipt = inOrderAsked(batches, made, failure);
  if (doubt) throw reviseError(doubt, { effect: 'unknown', accepted: receipt.machineIds });
  if (receipt.machineIds?.length === 0) throw reviseError(failure, { effect: 'none' });
  // One token cannot stand for several operations, so reads tell how those go.
  return replies.length === 1 ? { ...replies[0], ...receipt } : receipt;
}
