// One request fails while the others answer, so that no other failure can hide what is made of it.
import { parseQuantity } from '@nodegroups/core';
import { errorOf, expectSame, expectSameIds } from '../expect.js';
import { type Case, idsOf, OUTAGE_MS, type Trial } from '../trial.js';
import { awaitIncrease, expectHonest, expectHonestDelete } from './writes.js';

/** Each costs a round. Two groups in pages of 1 take few drivers more. */
const MOST_REQUESTS = 16;

/**
 * Plays `round` on a group of `size`, once for each fault and each read that it sends. That read and
 * its repeats fail until the round ends the faults. `cause` says which it is.
 */
async function failEachRead(
  trial: Trial,
  size: number,
  round: (ids: string[], cause: () => string) => Promise<void>,
): Promise<void> {
  const harness = trial.need('interceptReads');
  trial.need('clock');
  for (const fault of ['throttled', 'unavailable'] as const) {
    for (let at = 0; at < MOST_REQUESTS; at++) {
      const ids = await trial.startWith(size);
      const requests: string[] = [];
      const end = trial.until(
        harness.interceptReads(async (request) => {
          if (!requests.includes(request)) requests.push(request);
          return request === requests[at] ? fault : undefined;
        }),
      );
      trial.until(trial.clock.deadline(OUTAGE_MS, end));
      await round(ids, () => `in which ${requests[at] ?? 'nothing'} is ${fault}`);
      if (requests.length <= at) break;
    }
  }
}

export const FAILED_PART: Case = {
  mend: 'reject when any request of a read or a listing fails, and never return an empty or partial one',
  async check(trial) {
    const { harness } = trial;
    harness.setPageSize?.(1);
    await failEachRead(trial, 2, async (ids, cause) => {
      const { provider, group } = trial;
      await errorOf('a refresh', provider.refresh({ force: true }));
      // A refresh does not wait for the last of a read's retries.
      await harness.settle();
      const when = `after a refresh ${cause()}`;
      const groups = provider.nodeGroups().map(({ id }) => id);
      expectSameIds(`the groups ${when}`, groups, harness.groups);
      expectSameIds(`the instances ${when}`, idsOf(group.nodes()), ids);
      expectSame(`the target ${when}`, group.targetSize, 2);
    });
  },
};

export const FAILED_READ_IN_WRITE: Case = {
  mend: 'treat a failed request within a write as an error, and not as an answer: the write may be under way, and its machine still there',
  async check(trial) {
    await failEachRead(trial, 0, async (_ids, cause) => {
      const error = await awaitIncrease(cause, trial);
      await trial.recover();
      await expectHonest(cause(), trial, error);
    });
    await failEachRead(trial, 2, async (ids, cause) => {
      const error = await errorOf('a delete', trial.group.deleteNodes(ids.slice(0, 1)));
      await trial.recover();
      await expectHonestDelete(cause(), trial, error, ids);
    });
  },
};

export const FAILED_TEMPLATE: Case = {
  mend: 'reject when a request of `template` fails, and never guess a size',
  async check(trial) {
    const real = await trial.need('machineSize').machineSize(trial.group.id);
    await failEachRead(trial, 0, async (_ids, cause) => {
      const template = trial.group.templateNodeInfo();
      if (await errorOf('a template', template)) return;
      const cores = parseQuantity((await template).node.status?.capacity?.cpu ?? '0');
      expectSame(`the cores of a template ${cause()}`, cores, real.cores);
    });
  },
};
