import { type AttributeValue, type DynamoDBClient, PutItemCommand } from '@aws-sdk/client-dynamodb';
import { CloudError } from '@nodegroups/core';
import { type Lease, type LeaseTerms, quote, reviseError } from '@nodegroups/core/driver';
import { classify } from '../calls/errors.js';

type Item = Record<string, AttributeValue>;

interface Condition {
  readonly expression: string;
  readonly values?: Item;
}

/** What a failed condition tells: the item as it is, and DynamoDB's own time. */
interface Refusal {
  readonly item: Item;
  readonly date: string | undefined;
}

interface SdkError {
  readonly name?: string;
  readonly Item?: Item;
  readonly $metadata?: { readonly attempts?: number };
  readonly $response?: { readonly headers?: Readonly<Record<string, string>> };
}

/** HTTP's dates are rounded down to the second. */
const DATE_STEP_MS = 1000;
const FREE: Condition = { expression: 'attribute_not_exists(#holder)' };

const number = (value: number): AttributeValue => ({ N: String(value) });

/**
 * One group's item. Every step is a conditional `PutItem`, so one permission covers them all.
 *
 * DynamoDB lets nothing run out by itself. The first replica to find the item held notes DynamoDB's
 * time in it, as `seenAt`, and a renewal wipes that out. Whoever later finds the note a duration
 * old takes over. So no replica's clock counts, and none has to live for the whole wait.
 */
export class ItemLease implements Lease {
  readonly #client: DynamoDBClient;
  readonly #table: string;
  readonly #terms: LeaseTerms;
  #version = 0;

  constructor(client: DynamoDBClient, table: string, terms: LeaseTerms) {
    this.#client = client;
    this.#table = table;
    this.#terms = terms;
  }

  async claim(holder: string, signal: AbortSignal): Promise<boolean> {
    const refusal = await this.#put(this.#heldBy(holder), FREE, signal);
    if (!refusal) return true;
    const { item } = refusal;
    // The SDK has sent a claim again whose reply was lost.
    if (item.holder?.S === holder) return this.renew(holder, signal);

    const now = Date.parse(refusal.date ?? '');
    if (Number.isNaN(now) || !item.holder || !item.version || !item.durationMs) {
      throw new CloudError(
        'unsupported',
        `${this.#operation} was refused without a Date header or without the lock's item`,
      );
    }
    const unchanged = {
      expression: '#holder = :holder AND #version = :version',
      values: { ':holder': item.holder, ':version': item.version },
    };
    if (!item.seenAt) {
      await this.#put({ ...item, seenAt: number(now + DATE_STEP_MS) }, unchanged, signal);
      return false;
    }
    const hasRunOut = now >= Number(item.seenAt.N) + Number(item.durationMs.N);
    return hasRunOut && !(await this.#put(this.#heldBy(holder), unchanged, signal));
  }

  async renew(holder: string, signal: AbortSignal): Promise<boolean> {
    const item = this.#heldBy(holder);
    // A renewal that arrives late must not bring back a version that a rival has seen.
    const stillOurs = {
      expression: '#holder = :holder AND #version <= :version',
      values: { ':holder': { S: holder }, ':version': item.version },
    };
    return !(await this.#put(item, stillOurs, signal));
  }

  async release(holder: string, signal: AbortSignal): Promise<void> {
    const ours = { expression: '#holder = :holder', values: { ':holder': { S: holder } } };
    await this.#put({}, ours, signal);
  }

  get #operation(): string {
    return `dynamodb:PutItem on the table ${quote(this.#table)}`;
  }

  #heldBy(holder: string): Item & { version: AttributeValue } {
    const durationMs = number(this.#terms.durationMs);
    return { holder: { S: holder }, version: number(++this.#version), durationMs };
  }

  /** Resolves with nothing if the item was written. */
  async #put(
    item: Item,
    { expression, values }: Condition,
    abortSignal: AbortSignal,
  ): Promise<Refusal | undefined> {
    const names = expression.match(/#\w+/g) ?? [];
    const command = new PutItemCommand({
      TableName: this.#table,
      Item: { ...item, id: { S: this.#terms.name } },
      ConditionExpression: expression,
      ExpressionAttributeNames: Object.fromEntries(names.map((name) => [name, name.slice(1)])),
      ExpressionAttributeValues: values,
      ReturnValuesOnConditionCheckFailure: 'ALL_OLD',
    });
    try {
      await this.#client.send(command, { abortSignal });
      return undefined;
    } catch (thrown) {
      const { name, Item = {}, $metadata, $response } = Object(thrown) as SdkError;
      if (name === 'ConditionalCheckFailedException')
        return { item: Item, date: $response?.headers?.date };
      const error = classify(thrown, { operation: this.#operation, kind: 'write' });
      const hint = name === 'ValidationException' ? '. Its only key must be the string "id"' : '';
      // An earlier attempt of the SDK's may have gone through.
      const effect = ($metadata?.attempts ?? 1) > 1 ? 'unknown' : error.effect;
      throw reviseError(error, { message: error.message + hint, effect });
    }
  }
}
