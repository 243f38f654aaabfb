// DynamoDB's condition expressions, as far as comparisons and tests of presence, joined by AND and OR.
import { Refusal } from '../aws/protocol.js';

export type Value = Readonly<{ S?: string; N?: string }>;
export type Item = Readonly<Record<string, Value>>;

export interface Conditional {
  readonly ConditionExpression?: string;
  readonly ExpressionAttributeNames?: Readonly<Record<string, string>>;
  readonly ExpressionAttributeValues?: Item;
}

export const invalid = (message: string): Refusal => new Refusal('ValidationException', message);

const ORDERS = new Map([
  ['=', [0]],
  ['<', [-1]],
  ['<=', [-1, 0]],
  ['>', [1]],
  ['>=', [0, 1]],
]);

/** NaN if one is missing or they differ in type, and then no comparison holds. */
function order(left: Value | undefined, right: Value | undefined): number {
  if (left?.S !== undefined && right?.S !== undefined)
    return Buffer.compare(Buffer.from(left.S), Buffer.from(right.S));
  return Math.sign(Number(left?.N) - Number(right?.N));
}

function assertPlaceholders(request: Conditional): void {
  const used = new Set(request.ConditionExpression?.match(/[#:]\w+/g));
  const defined = new Set(
    Object.keys({ ...request.ExpressionAttributeNames, ...request.ExpressionAttributeValues }),
  );
  const stray = [...used, ...defined].find((name) => used.has(name) !== defined.has(name));
  if (stray) throw invalid(`${stray} must be both defined and used in the expression`);
}

/** Whether the request's condition holds for `item`, which is empty if there is none. */
export function holds(request: Conditional, item: Item): boolean {
  assertPlaceholders(request);
  const { ConditionExpression, ExpressionAttributeNames, ExpressionAttributeValues } = request;
  if (ConditionExpression === undefined) return true;
  const stored = (name = ''): Value | undefined => item[ExpressionAttributeNames?.[name] ?? ''];

  const test = (term: string): boolean => {
    const presence = /^attribute_(not_)?exists\((#\w+)\)$/.exec(term);
    if (presence) return (stored(presence[2]) === undefined) === (presence[1] !== undefined);
    const [, name, operator = '', value = ''] = /^(#\w+) *([<=>]+) *(:\w+)$/.exec(term) ?? [];
    const orders = ORDERS.get(operator);
    if (!orders) throw invalid(`The condition "${term}" is not simulated`);
    return orders.includes(order(stored(name), ExpressionAttributeValues?.[value]));
  };
  // Every term is tested, so that a faulty one is refused whatever the item holds.
  return ConditionExpression.trim()
    .split(/\s+OR\s+/i)
    .map((all) => all.split(/\s+AND\s+/i).map(test))
    .some((results) => results.every(Boolean));
}
