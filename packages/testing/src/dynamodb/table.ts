import { type Document, Refusal } from '../aws/protocol.js';
import { type Conditional, holds, invalid, type Item } from './condition.js';

export interface TableRequest extends Conditional {
  readonly TableName?: string;
  readonly Key?: Item;
  readonly Item?: Item;
  readonly ReturnValuesOnConditionCheckFailure?: string;
}

export class ConditionFailed extends Refusal {
  /** The item as it is, if the request asked for it. */
  readonly item: Item | undefined;

  constructor(item: Item | undefined) {
    super('ConditionalCheckFailedException', 'The conditional request failed');
    this.item = item;
  }
}

const CONDITIONAL = [
  'ConditionExpression',
  'ExpressionAttributeNames',
  'ExpressionAttributeValues',
  'ReturnValuesOnConditionCheckFailure',
];
const PARAMETERS = new Map([
  ['GetItem', ['TableName', 'Key', 'ConsistentRead']],
  ['PutItem', ['TableName', 'Item', ...CONDITIONAL]],
  ['DeleteItem', ['TableName', 'Key', ...CONDITIONAL]],
]);

/** A table whose only key is the string `id`. */
export class Table {
  readonly #name: string;
  readonly #items = new Map<string, Item>();

  constructor(name: string) {
    this.#name = name;
  }

  /** Throws a `Refusal` for an error reply. */
  run(action: string, request: TableRequest): Document {
    const takes = PARAMETERS.get(action);
    if (!takes)
      throw new Refusal('UnknownOperationException', `The action ${action} is not simulated`);
    const unknown = Object.keys(request).find((name) => !takes.includes(name));
    if (unknown) throw invalid(`The parameter ${unknown} of ${action} is not simulated`);
    if (request.TableName !== this.#name)
      throw new Refusal('ResourceNotFoundException', 'Requested resource not found');
    const id = (request.Item ?? request.Key)?.id?.S;
    if (!id) throw invalid('The key id must be a string that is not empty');

    const found = this.#items.get(id);
    if (action === 'GetItem') return { Item: found };
    if (!holds(request, found ?? {})) {
      const wantsItem = request.ReturnValuesOnConditionCheckFailure === 'ALL_OLD';
      throw new ConditionFailed(wantsItem ? found : undefined);
    }
    if (request.Item) this.#items.set(id, request.Item);
    else this.#items.delete(id);
    return {};
  }
}
