import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { expect, it } from '@jest/globals';
import { dynamoDbLock } from '@nodegroups/aws/lock';
import type { GroupLock } from '@nodegroups/core';
import { FakeDynamoDb, lockConformanceChecks, ManualClock } from '@nodegroups/testing';
import { calling, severable } from '../../../test/locks/harness.js';
import { justAfter, setUp, writesOf } from './set-up.js';

const DURATION_MS = 30_000;
const nothing = async () => {};

/** The SDK's habit of sending a request twice, without its pause. */
const RESENDING = {
  retryStrategy: {
    acquireInitialRetryToken: async () => ({ getRetryCount: () => 0, getRetryDelay: () => 0 }),
    async refreshRetryTokenForRetry(token, { errorType }) {
      if (token.getRetryCount() > 0 || errorType === 'CLIENT_ERROR') throw new Error('no retry');
      return { ...token, getRetryCount: () => 1 };
    },
    recordSuccess() {},
  },
};

function scene(clock = new ManualClock()) {
  const dynamo = new FakeDynamoDb({ clock });
  function replica(options = {}, config = {}) {
    const client = new DynamoDBClient({ ...dynamo.clientConfig, ...config });
    return { client, lock: dynamoDbLock({ client, table: dynamo.table, clock, ...options }) };
  }
  /** Takes the lock on `web`, and keeps it until `release`. */
  async function hold(lock: GroupLock) {
    const [begun, work] = [Promise.withResolvers<AbortSignal>(), Promise.withResolvers<void>()];
    const done = lock('web', (lost) => (begun.resolve(lost), work.promise), {});
    done.catch(begun.reject);
    return { lost: await clock.run(begun.promise), release: () => (work.resolve(), done) };
  }
  /** Whether a new process gets the lock before it gives up. */
  function getsIn(withinMs: number, groupId = 'web') {
    const caller = new AbortController();
    const cancel = clock.deadline(withinMs, () => caller.abort());
    const call = replica().lock(groupId, async () => true, { signal: caller.signal });
    const refused = (error) => (error.code === 'aborted' ? false : Promise.reject(error));
    return clock.run(call.catch(refused).finally(cancel));
  }
  /** A holder whose own clock never moves, as if it had been killed. */
  const dead = (options = {}) => hold(replica({ clock: new ManualClock(), ...options }).lock);
  return { clock, dynamo, replica, hold, getsIn, dead };
}

const checks = lockConformanceChecks(() => {
  const { clock, replica } = scene();
  const replicas = severable((own, reach) => {
    const { client, lock } = replica({ clock: own });
    client.middlewareStack.add(calling(reach));
    return lock;
  });
  return { ...replicas, clock, durationMs: DURATION_MS };
});

it.each(checks)('keeps $name', async ({ run }) => {
  expect(await run()).toEqual({ status: 'passed', lacks: [] });
});

it('lets two providers grow one group at once without losing an increase', async () => {
  const { aws, clock, start } = await setUp(
    { desiredCapacity: 1 },
    { settings: { latencyMs: 200 } },
  );
  const { replica } = scene(clock);
  const providers = [await start({ lock: replica().lock }), await start({ lock: replica().lock })];
  await clock.run(Promise.all(providers.map((it) => it.nodeGroup('workers').increaseSize(2))));
  expect(aws.capacity('workers')).toBe(5);
});

it('stops a provider that wakes between its read and its write, before any timer has run', async () => {
  const { aws, clock, start } = await setUp({ desiredCapacity: 1 });
  const own = new ManualClock();
  const provider = await start({ lock: scene(clock).replica({ clock: own }).lock });
  const wakesAt = own.now() + DURATION_MS;
  justAfter(aws, 'DescribeAutoScalingGroups', () => (own.now = () => wakesAt));

  const increase = clock.run(provider.nodeGroup('workers').increaseSize(1));
  await expect(increase).rejects.toMatchObject({ code: 'conflict', effect: 'none' });
  expect(writesOf(aws)).toEqual([]);
});

it('costs two writes and no time when nobody else wants it', async () => {
  const { clock, dynamo, replica } = scene();
  const startedAt = clock.now();
  const slowWork = async () => {
    for (let turn = 0; turn < 20; turn++) await new Promise((resolve) => setImmediate(resolve));
  };
  await clock.run(replica().lock('web', slowWork, {}));
  expect(dynamo.calls).toEqual(['dynamodb:PutItem', 'dynamodb:PutItem']);
  expect([clock.now() - startedAt, clock.pendingTimers]).toEqual([0, 0]);
});

it('is taken from a dead holder by processes that each live for a second', async () => {
  const { clock, getsIn, dead } = scene();
  await dead();
  expect(await getsIn(1000)).toBe(false);
  await clock.advance(DURATION_MS - 2000);
  expect(await getsIn(1000)).toBe(false);
  await clock.advance(1000);
  expect(await getsIn(1000)).toBe(true);
});

it("waits for the holder's duration, not for its own", async () => {
  const { getsIn, dead } = scene();
  await dead({ durationMs: 2 * DURATION_MS });
  expect([await getsIn(2 * DURATION_MS), await getsIn(2000)]).toEqual([false, true]);
});

it('is not taken from a live holder on the strength of an old look, in any spelling', async () => {
  const { clock, replica, hold, getsIn } = scene();
  const { lost } = await hold(replica().lock);
  expect(await getsIn(1000)).toBe(false);
  await clock.advance(2 * DURATION_MS);
  expect([await getsIn(1000, 'WEB'), lost.aborted]).toEqual([false, false]);
});

it('is not taken if the holder renews just ahead of the take-over', async () => {
  const { clock, replica, hold, getsIn } = scene();
  const slow = new ManualClock();
  await hold(replica({ clock: slow }).lock);
  await getsIn(1000);
  await clock.advance(2 * DURATION_MS);

  const { client, lock } = replica();
  const caller = new AbortController();
  let sent = 0;
  client.middlewareStack.add((next) => async (args) => {
    if (++sent === 2) await slow.advance(DURATION_MS / 6);
    if (sent === 3) caller.abort();
    return next(args);
  });
  const call = lock('web', () => Promise.reject(new Error('ran')), { signal: caller.signal });
  await expect(clock.run(call)).rejects.toMatchObject({ code: 'aborted' });
});

it.each([
  ['lost', 'loseNextReply', 'unavailable'],
  ['never sent', 'hangNextReply', 'timeout'],
])('gives back a claim whose reply is %s', async (_how, fault, code) => {
  const { clock, dynamo, replica, getsIn } = scene();
  const { lock } = replica();
  await lock('other', nothing, {});
  dynamo[fault]();
  const call = lock('web', () => Promise.reject(new Error('ran')), {}).catch((error) => error);
  await clock.advance(DURATION_MS);
  expect(await call).toMatchObject({ code, effect: 'none' });
  expect(await getsIn(1000)).toBe(true);
});

it('knows its own claim when the SDK sends it twice', async () => {
  const { clock, dynamo, replica, hold, getsIn } = scene();
  const startedAt = clock.now();
  dynamo.loseNextReply();
  const { release } = await hold(replica({}, RESENDING).lock);
  expect([clock.now() - startedAt, await getsIn(1000)]).toEqual([0, false]);
  await release();
  expect(await getsIn(1000)).toBe(true);
});

it.each(['loseNextReply', 'hangNextReply'])('outlives a renewal struck by %s', async (fault) => {
  const { clock, dynamo, replica, hold, getsIn } = scene();
  const { lost, release } = await hold(replica().lock);
  dynamo[fault]();
  await clock.advance(DURATION_MS / 6);
  expect([await getsIn(2 * DURATION_MS), lost.aborted]).toEqual([false, false]);
  await release();
  expect(clock.pendingTimers).toBe(0);
});

it('waits out throttling for one duration, and then reports it', async () => {
  const { clock, dynamo, replica, getsIn } = scene();
  const code = 'ProvisionedThroughputExceededException';
  dynamo.fail({ code, times: 3 });
  expect(await getsIn(5000)).toBe(true);

  dynamo.fail({ code, times: Infinity });
  const before = dynamo.calls.length;
  const call = clock.run(replica().lock('web', nothing, {}));
  await expect(call).rejects.toMatchObject({ code: 'throttled', cloudCode: code });
  expect(dynamo.calls.length - before).toBeLessThan(25);
});

it('leaves a lost lease to run out', async () => {
  const { clock, dynamo, replica, hold, getsIn } = scene();
  const { lost, release } = await hold(replica().lock);
  const mend = dynamo.fail({ code: 'ThrottlingException', times: Infinity });
  await clock.advance((DURATION_MS * 2) / 3);
  expect(() => lost.throwIfAborted()).toThrow('could not be renewed in time');
  mend();
  await release();
  expect([clock.pendingTimers, await getsIn(1000)]).toEqual([0, false]);
});

it.each([
  ['ResourceNotFoundException', 'not-found', 'ResourceNotFoundException'],
  ['AccessDeniedException', 'permission-denied', 'AccessDeniedException'],
  ['ValidationException', 'invalid-argument', 'Its only key must be the string "id"'],
])('names the group, the action and the table after a %s', async (cloudCode, code, words) => {
  const { dynamo, replica } = scene();
  dynamo.fail({ code: cloudCode });
  const error = await replica()
    .lock('web', nothing, {})
    .catch((thrown) => thrown);
  expect(error).toMatchObject({ code, cloudCode, message: expect.stringContaining(words) });
  expect(error.message).toMatch(/^cannot lock "web": dynamodb:PutItem on the table "locks" failed/);
});

it.each([
  [{ client: {} }, 'client must be a DynamoDBClient'],
  [{ table: undefined }, "table must be a table's name"],
  [{ durationMs: 0 }, 'durationMs must be a positive integer'],
])('refuses the option %j', (options, message) => {
  expect(() => scene().replica(options)).toThrow(message);
});
