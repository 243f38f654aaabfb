// The DynamoDB lock against moto, and the blob lock against Azurite, in real time.
import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { CreateTableCommand, DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { ContainerClient } from '@azure/storage-blob';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { dynamoDbLock } from '@nodegroups/aws/lock';
import { blobLeaseLock } from '@nodegroups/azure/lock';
import { lockConformanceChecks } from '@nodegroups/testing';
import { startAzurite } from '../../rigs/azurite.mjs';
import { startMoto } from '../../rigs/moto.mjs';
import { eventually } from '../../rigs/programs.mjs';
import { atOnce, calling, passing, severable } from '../harness.js';
import { expectFakeToAgreeWith } from './fake-agrees.js';

/** The shortest lease that Azure gives. */
const durationMs = 15_000;
const nothing = async () => {};
const children: ChildProcess[] = [];
let moto: Awaited<ReturnType<typeof startMoto>>;
let azurite: Awaited<ReturnType<typeof startAzurite>>;

const createTable = (TableName: string, AttributeName: string) =>
  new DynamoDBClient(moto.clientConfig).send(
    new CreateTableCommand({
      TableName,
      BillingMode: 'PAY_PER_REQUEST',
      AttributeDefinitions: [{ AttributeName, AttributeType: 'S' }],
      KeySchema: [{ AttributeName, KeyType: 'HASH' }],
    }),
  );

beforeAll(async () => {
  moto = await startMoto();
  await createTable('locks', 'id');
  azurite = await startAzurite();
  await new ContainerClient(azurite.connectionString, 'locks').create();
});
afterAll(async () => {
  for (const child of children) child.kill('SIGKILL');
  await Promise.all([moto?.stop(), azurite?.stop()]);
});

function onDynamoDb({ clock = undefined as never, reach = () => {}, table = 'locks' } = {}) {
  const client = new DynamoDBClient(moto.clientConfig);
  client.middlewareStack.add(calling(reach));
  return dynamoDbLock({ client, table, clock, durationMs });
}

function onBlobs({ clock = undefined as never, reach = () => {}, name = 'locks' } = {}) {
  const container = new ContainerClient(azurite.connectionString, name);
  const getBlob = container.getBlockBlobClient.bind(container);
  container.getBlockBlobClient = (blobName) =>
    new Proxy(getBlob(blobName), { get: (blob, key) => (reach(), Reflect.get(blob, key)) });
  return blobLeaseLock({ container, clock, durationMs });
}

const STORES = [
  { name: 'DynamoDB', connect: onDynamoDb, address: () => ({ clientConfig: moto.clientConfig }) },
  {
    name: 'a blob',
    connect: onBlobs,
    address: () => ({ connectionString: azurite.connectionString }),
  },
];

async function nextWordOf(child: ChildProcess) {
  const [word] = await Promise.race([once(child, 'message'), once(child, 'exit')]);
  return word;
}

async function startHolder({ address }, groupId: string) {
  const argument = JSON.stringify({ ...address(), groupId, durationMs });
  const child = fork(new URL('holder.mjs', import.meta.url), [argument], { env: {}, execArgv: [] });
  children.push(child);
  expect(await nextWordOf(child)).toBe('holds');
  return child;
}

async function frozenHolder(store) {
  const holder = await startHolder(store, 'frozen');
  holder.send('write');
  expect(await nextWordOf(holder)).toBe('writes');

  holder.kill('SIGSTOP');
  const heir = await startHolder(store, 'frozen');
  // It is the first thing that the holder finds when it wakes.
  holder.send('write');
  holder.kill('SIGCONT');
  expect(await nextWordOf(holder)).toBe('refuses');
  heir.send('write');
  expect(await nextWordOf(heir)).toBe('writes');
}

async function killedHolder(store) {
  (await startHolder(store, 'killed')).kill('SIGKILL');
  // Each attempt starts with no memory and gives up soon, as a new Lambda would.
  const attempt = () =>
    store.connect()('killed', async () => true, { signal: AbortSignal.timeout(2000) });
  await expect(attempt()).rejects.toMatchObject({ code: 'aborted' });
  expect(await eventually('a take-over', attempt)).toBe(true);
}

it('names a missing table, a wrong key and a missing container', async () => {
  await createTable('other-key', 'pk');
  const locks = [
    onDynamoDb({ table: 'absent' }),
    onDynamoDb({ table: 'other-key' }),
    onBlobs({ name: 'absent' }),
  ];
  const errors = await Promise.all(locks.map((lock) => lock('web', nothing, {}).catch((it) => it)));
  expect(errors).toMatchObject([
    { code: 'not-found', message: expect.stringContaining('the table "absent"') },
    { code: 'invalid-argument', message: expect.stringContaining('must be the string "id"') },
    { code: 'not-found', message: expect.stringMatching(/container "absent".*ContainerNotFound/) },
  ]);
});

it("tells a blob's holder when an operator breaks its lease", async () => {
  const container = new ContainerClient(azurite.connectionString, 'broken');
  await container.create();
  const breakLease = async (lost: AbortSignal) => {
    for await (const { name } of container.listBlobsFlat())
      await container.getBlobClient(name).getBlobLeaseClient().breakLease(0);
    await once(lost, 'abort');
    return lost.reason.message;
  };
  expect(await onBlobs({ name: 'broken' })('web', breakLease, {})).toMatch(/has taken the lease/);
});

it('FakeDynamoDb answers as moto does', () => expectFakeToAgreeWith(moto.clientConfig));

atOnce(
  STORES.flatMap((store) => [
    [`on ${store.name}, a frozen process does not write when it wakes`, () => frozenHolder(store)],
    [
      `on ${store.name}, short-lived callers take over from a killed process`,
      () => killedHolder(store),
    ],
    ...passing(
      `the lock on ${store.name}`,
      lockConformanceChecks(() => ({
        ...severable((clock, reach) => store.connect({ clock: clock as never, reach })),
        durationMs,
      })),
    ),
  ]),
);
