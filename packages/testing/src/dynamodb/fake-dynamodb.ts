import { type Clock, systemClock } from '@nodegroups/core';
import { connectionOver, type FakeAwsConnection } from '../aws/connection.js';
import { DIALECTS } from '../aws/dialects.js';
import { breakConnection, type Interference, neverAnswer } from '../aws/gateway.js';
import { type Document, Refusal } from '../aws/protocol.js';
import { type FakeCallFilter, Faults } from '../simulation/faults.js';
import type { WireReply, WireRequest } from '../simulation/wire.js';
import { ConditionFailed, Table, type TableRequest } from './table.js';

/** DynamoDB speaks the same JSON as the Price List. */
const JSON_DIALECT = DIALECTS.pricing;

/**
 * One DynamoDB table whose key is the string `id`, behind the real `DynamoDBClient`. It answers
 * `GetItem`, `PutItem` and `DeleteItem`. Each fault returns the way to disarm it.
 */
export class FakeDynamoDb {
  /** The table's name. */
  readonly table: string;
  /** For `new DynamoDBClient`. It turns off the SDK's retries, which pause in real time. */
  readonly clientConfig: FakeAwsConnection['clientConfig'] & { readonly maxAttempts: number };
  readonly #clock: Clock;
  readonly #table: Table;
  readonly #faults = new Faults<FakeCallFilter, Interference>();
  readonly #calls: string[] = [];

  constructor(options: { clock?: Clock | undefined; table?: string | undefined } = {}) {
    this.table = options.table ?? 'locks';
    this.#clock = options.clock ?? systemClock;
    this.#table = new Table(this.table);
    const { clientConfig } = connectionOver((request) => this.#answer(request), 'us-east-1', 0);
    this.clientConfig = { ...clientConfig, maxAttempts: 1 };
  }

  /** The IAM action of each request so far, such as `dynamodb:PutItem`. */
  get calls(): string[] {
    return [...this.#calls];
  }

  /** Refuses calls with one of DynamoDB's codes, such as `ThrottlingException`. */
  fail(refusal: FakeCallFilter & { code: string; status?: number | undefined }): () => void {
    const { code, status } = refusal;
    return this.#faults.arm(refusal, ({ refuse }) =>
      refuse(new Refusal(code, 'A simulated fault', status)),
    );
  }

  /** The call takes effect, and then the connection breaks. */
  loseNextReply(filter: FakeCallFilter = {}): () => void {
    return this.#faults.arm(filter, breakConnection);
  }

  /** The call takes effect, and is never answered. */
  hangNextReply(filter: FakeCallFilter = {}): () => void {
    return this.#faults.arm(filter, neverAnswer);
  }

  async #answer(request: WireRequest): Promise<WireReply> {
    const { action } = JSON_DIALECT.parse(request);
    const call = { operation: `dynamodb:${action}`, write: action !== 'GetItem' };
    const requestId = `request-${this.#calls.push(call.operation)}`;

    const reply = (status: number, document: Document): WireReply => {
      const { headers, body } = JSON_DIALECT.result(action, document, requestId);
      const date = new Date(this.#clock.now()).toUTCString();
      return { status, headers: { ...headers, date }, body };
    };
    const refuse = (refusal: Refusal): WireReply =>
      reply(refusal.status, {
        __type: `com.amazonaws.dynamodb.v20120810#${refusal.code}`,
        message: refusal.message,
        Item: refusal instanceof ConditionFailed ? refusal.item : undefined,
      });
    const carryOut = (): WireReply => {
      try {
        return reply(200, this.#table.run(action, JSON.parse(request.body) as TableRequest));
      } catch (thrown) {
        if (thrown instanceof Refusal) return refuse(thrown);
        throw thrown;
      }
    };
    const interfere = this.#faults.take(call, () => true) ?? carryOut;
    return interfere({ dialect: JSON_DIALECT, signal: request.signal, carryOut, refuse });
  }
}
