// A process that takes a lock and never gives it up. Asked to write, it says whether it would.
const { clientConfig, connectionString, groupId, durationMs } = JSON.parse(process.argv[2]);

async function onDynamoDb() {
  const { DynamoDBClient } = await import('@aws-sdk/client-dynamodb');
  const { dynamoDbLock } = await import('../../../packages/aws/dist/lock.js');
  return dynamoDbLock({ client: new DynamoDBClient(clientConfig), table: 'locks', durationMs });
}

async function onBlobs() {
  const { ContainerClient } = await import('@azure/storage-blob');
  const { blobLeaseLock } = await import('../../../packages/azure/dist/lock.js');
  return blobLeaseLock({ container: new ContainerClient(connectionString, 'locks'), durationMs });
}

const lock = await (clientConfig ? onDynamoDb() : onBlobs());
process.on('disconnect', () => process.exit());
await lock(
  groupId,
  (lost) => {
    process.on('message', () => process.send(lost.aborted ? 'refuses' : 'writes'));
    process.send('holds');
    return new Promise(() => {});
  },
  {},
);
