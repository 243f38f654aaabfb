// `@nodegroups/aws/lock`. It alone needs `@aws-sdk/client-dynamodb`.
import type { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { type Clock, CloudError, type GroupLock } from '@nodegroups/core';
import { lockOnLeases, quote } from '@nodegroups/core/driver';
import { ItemLease } from './lock/item-lease.js';

/** Replicas exclude each other if they share the table. */
export interface DynamoDbLockOptions {
  client: DynamoDBClient;
  /** Its name or ARN. Its partition key is the string `id`, and it has no sort key. */
  table: string;
  /** How long a dead holder keeps the others waiting. Defaults to 30 seconds. */
  durationMs?: number | undefined;
  clock?: Clock | undefined;
}

/**
 * The providers' `lock` option, on one DynamoDB item for each group. A short turn costs two writes,
 * and a waiting caller about five a second.
 *
 * A dead holder is replaced `durationMs` and a second after any rival first found the item held.
 * DynamoDB's clock times that, so callers that live less long can still take over.
 */
export function dynamoDbLock(options: DynamoDbLockOptions): GroupLock {
  const { client, table } = { ...options };
  if (typeof client?.send !== 'function')
    throw new CloudError(
      'invalid-argument',
      `client must be a DynamoDBClient, not ${quote(client)}`,
    );
  if (typeof table !== 'string' || table === '')
    throw new CloudError('invalid-argument', `table must be a table's name, not ${quote(table)}`);
  return lockOnLeases(options, (terms) => new ItemLease(client, table, terms));
}
