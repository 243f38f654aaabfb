// What becomes of a write after it has left the driver.
import { type CloudError, type Failure, type Operation, waitFor } from '@nodegroups/core';
import { advising, errorOf, expectSame, expectSameIds, expectTrue } from '../expect.js';
import { type Case, idsOf, type Trial } from '../trial.js';

/** Long enough for a poll and its retries. */
const POLLING_MS = 60_000;

const REJECT_POLL =
  'have `poll` reject when its request fails, which says nothing of the operation';

async function pollAWhile({ harness, provider }: Trial, operation: Operation) {
  return harness.clock && waitFor(provider, operation, { timeoutMs: POLLING_MS });
}

export const AWAITED: Case = {
  mend: 'give provider ids in `machineIds`, and have `poll` say `done` when the operation has succeeded',
  async check(trial) {
    await trial.startWith(0);
    const increase = await trial.group.increaseSize(2);
    const grown = await trial.outcome(increase);
    const ids = await trial.machines();
    expectSameIds('the ids that an increase names', increase.instanceIds ?? ids, ids);
    expectSame('the wait for an increase', [grown.status, grown.failure], ['done', undefined]);
    expectSameIds('the machines that it gives', idsOf(grown.instances), ids);

    const shrunk = await trial.outcome(await trial.group.deleteNodes(ids));
    expectSame('the wait for a delete', [shrunk.status, shrunk.failure], ['done', undefined]);
  },
};

/** Why a write failed, whether its caller is told at once or on waiting. */
async function failureOf(trial: Trial, write: Promise<Operation>): Promise<Failure | undefined> {
  const error = await errorOf('a write', write);
  if (error) return error;
  // The reason must outlast polls that cannot learn it.
  const end = trial.may('interceptReads')?.interceptReads(async () => 'throttled');
  await pollAWhile(trial, await write).finally(end);
  const { status, failure } = await trial.outcome(await write);
  expectTrue(status !== 'timed-out', 'the wait for a write whose operation has failed timed out');
  return failure;
}

export const FAILED_OPERATION: Case = {
  mend: `look at how the cloud's operation ends: await it, or return a \`token\` and ${REJECT_POLL}`,
  async check(trial) {
    const harness = trial.need('failNextOperation');
    const ids = await trial.startWith(1);
    const expectTold = async (what: string, write: () => Promise<Operation>, size: number) => {
      const code = harness.failNextOperation();
      const failure = await failureOf(trial, write());
      // It may have been sent again, and have worked.
      if (!failure) return trial.expectGrown(`after ${what} that is reported done`, [], size);
      expectTrue(
        failure.cloudCode === code || failure.message.includes(code),
        `${what} whose operation failed with ${code} is reported as "${failure.message}"`,
      );
    };
    await expectTold('a delete', () => trial.group.deleteNodes(ids), 0);
    await trial.startWith(0);
    await expectTold('an increase', () => trial.group.increaseSize(1), 1);
  },
};

/** Whatever the caller of an increase of 2 is told, it is true, and no more than 2 came. */
export async function expectHonest(when: string, trial: Trial, error: CloudError | undefined) {
  await trial.settle();
  const { length } = await trial.machines();
  expectTrue(length <= 2, `an increase of 2 made ${length} machines ${when}`);
  expectTrue(
    error?.effect !== 'none' || length === 0,
    `an increase that made ${length} machines ${when} reports the effect "none"`,
  );
  if (!error) await trial.expectTarget(when, 2);
}

/** Whatever the caller of a delete of `named` is told, it is true, and `kept` stays. */
export async function expectHonestDelete(
  when: string,
  trial: Trial,
  error: CloudError | undefined,
  [named = '', kept = '']: readonly string[],
) {
  await trial.settle();
  const stays = (await trial.machines()).includes(named);
  expectTrue(
    error?.effect !== 'none' || stays,
    `a delete that removed its machine ${when} reports the effect "none"`,
  );
  await trial.expectMachines(`after a delete ${when}`, error && stays ? [named, kept] : [kept]);
}

/** Asks for 2 machines while reads fail, and waits until after that. Returns the error of the increase itself. */
export async function awaitIncrease(
  when: () => string,
  trial: Trial,
): Promise<CloudError | undefined> {
  const before = trial.events.length;
  const write = trial.group.increaseSize(2);
  const error = await errorOf('an increase', write);
  if (error) return error;
  const early = await pollAWhile(trial, await write);
  trial.endFaults();
  const results = [early, await trial.outcome(await write)];
  const isFailed =
    results.some((result) => result?.status === 'failed') ||
    trial.events.slice(before).some(({ type }) => type === 'launch-failed');
  const { length } = await trial.machines();
  await advising(REJECT_POLL, async () =>
    expectTrue(
      !isFailed || length < 2,
      `an increase that made its machines ${when()} is reported as failed`,
    ),
  );
  return undefined;
}

export const FAILED_REPLY: Case = {
  mend: 'give a server error on a write the effect `unknown`, and resend only under the same idempotency key',
  async check(trial) {
    const harness = trial.need('failNextReply');
    await trial.startWith(0);
    harness.failNextReply();
    const error = await errorOf('an increase', trial.group.increaseSize(2));
    await expectHonest('behind a server error', trial, error);

    const ids = await trial.startWith(2);
    harness.failNextReply();
    const ofDelete = await errorOf('a delete', trial.group.deleteNodes(ids.slice(0, 1)));
    await expectHonestDelete('behind a server error', trial, ofDelete, ids);
  },
};

export const LOST_DELETE: Case = {
  mend: "give a broken connection the effect `unknown`, and do not take a resent delete's refusal for the first one's",
  async check(trial) {
    const harness = trial.need('loseNextReply');
    const ids = await trial.startWith(2);
    harness.loseNextReply();
    const error = await errorOf('a delete', trial.group.deleteNodes(ids.slice(0, 1)));
    await expectHonestDelete('with a lost reply', trial, error, ids);
  },
};
