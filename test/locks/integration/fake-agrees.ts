import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { expect } from '@jest/globals';
import { FakeDynamoDb } from '@nodegroups/testing';

const TableName = 'locks';
const Key = { id: { S: 'agreement' } };
const Item = { ...Key, a: { S: 'x' }, n: { N: '9' } };
const VALUES = { ':x': { S: 'x' }, ':y': { S: 'y' }, ':9': { N: '9' }, ':10': { N: '10' } };

function when(ConditionExpression: string, more = {}) {
  const table = (pattern: RegExp, valueOf) => {
    const names = ConditionExpression.match(pattern);
    return names ? Object.fromEntries(names.map((name) => [name, valueOf(name)])) : undefined;
  };
  return {
    ConditionExpression,
    ExpressionAttributeNames: table(/#\w+/g, (name) => name.slice(1)),
    ExpressionAttributeValues: table(/:\w+/g, (name) => VALUES[name]),
    ReturnValuesOnConditionCheckFailure: 'ALL_OLD',
    ...more,
  };
}

const CONDITIONS = [
  'attribute_exists(#a)',
  'attribute_not_exists(#a)',
  'attribute_not_exists(#b)',
  '#a = :x',
  '#a = :y',
  '#a < :y',
  '#a = :9',
  '#b = :x',
  '#n <= :9',
  '#n < :10',
  '#n > :9',
  '#n >= :10',
  '#a = :x AND #n = :10',
  '#a = :x OR #a = :y AND #n = :10',
];

const STEPS: [string, object][] = [
  ['getItem', { Key }],
  ['putItem', { Item, ...when('#a = :x') }],
  ['putItem', { Item, ...when('attribute_not_exists(#a)') }],
  ...CONDITIONS.map((it): [string, object] => ['putItem', { Item, ...when(it) }]),
  ['putItem', { Item, ...when('#a = :y', { ReturnValuesOnConditionCheckFailure: undefined }) }],
  ['putItem', { Item, ...when('#a = :x', { ExpressionAttributeNames: { '#a': 'a', '#b': 'b' } }) }],
  ['putItem', { Item: { a: Item.a } }],
  ['putItem', { Item: { id: { S: '' } } }],
  ['putItem', { Item, TableName: 'absent' }],
  ['deleteItem', { Key, ...when('#a = :y', { ReturnValuesOnConditionCheckFailure: undefined }) }],
  ['getItem', { Key, ConsistentRead: true }],
  ['putItem', { Item: Key }],
  ['getItem', { Key }],
  ['deleteItem', { Key }],
  ['getItem', { Key }],
];

async function transcriptOf(clientConfig) {
  const client = new DynamoDB(clientConfig);
  const lines: object[] = [];
  for (const [action, input] of STEPS) {
    const { name, Item: item } = await client[action]({ TableName, ...input }).catch((it) => it);
    lines.push({ action, input, name, item });
  }
  return lines;
}

/** Sends the same requests to both, and compares each error's name and each item. */
export async function expectFakeToAgreeWith(clientConfig) {
  const real = await transcriptOf(clientConfig);
  expect(real[4]).toMatchObject({ name: 'ConditionalCheckFailedException', item: Item });
  expect(await transcriptOf(new FakeDynamoDb().clientConfig)).toEqual(real);
}
