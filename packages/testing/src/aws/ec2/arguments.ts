// What the parameters of EC2's actions name, refused as EC2 refuses them.
import { type Document, pageOf, type Params, Refusal } from '../protocol.js';
import type { World } from '../world.js';
import type { Ec2Instance } from './instances.js';

export const PAGING = ['MaxResults', 'NextToken'];
const MOST_FILTER_VALUES = 200;
const MOST_TAGS = 50;

export const badValue = (message: string): Refusal => new Refusal('InvalidParameterValue', message);

export function paged(
  world: World,
  params: Params,
  name: string,
  all: readonly unknown[],
): Document {
  const size = Math.min(params.count('MaxResults', Infinity), world.settings.pageSize);
  const [items, nextToken] = pageOf(all, size, params.optional('NextToken'));
  return { [name]: items, nextToken };
}

/** One id that EC2 does not know, or does not know yet, fails the whole request. */
export function named(world: World, ids: readonly string[]): Ec2Instance[] {
  return ids.map((id) => {
    const instance = world.instances.get(id, world.settings.readLagMs);
    if (instance) return instance;
    throw new Refusal('InvalidInstanceID.NotFound', `The instance ID '${id}' does not exist`);
  });
}

function patternOf(value: string): string {
  const wildcards = new Map([
    ['*', '.*'],
    ['?', '.'],
  ]);
  return value.replace(
    /\\?[^]/g,
    (it) => wildcards.get(it) ?? it.slice(-1).replace(/[$()*+.?[\\\]^{|}]/, '\\$&'),
  );
}

/** `valuesOf` gives an item's values for a filter, or nothing if that is not simulated. */
export function filtered<T>(
  params: Params,
  all: readonly T[],
  valuesOf: (item: T, filter: string) => readonly (string | undefined)[] | undefined,
): readonly T[] {
  return params.structures('Filter', 'Name').reduce((items, filter) => {
    const [name, wanted] = [filter.text('Name'), filter.texts('Value')];
    if (wanted.length > MOST_FILTER_VALUES)
      throw new Refusal('FilterLimitExceeded', 'A filter has too many values');
    const pattern = new RegExp(`^(?:${wanted.map(patternOf).join('|')})$`, 's');
    return items.filter((item) => {
      const values = valuesOf(item, name);
      if (!values) throw badValue(`The filter '${name}' is not simulated`);
      return values.some((value) => value !== undefined && pattern.test(value));
    });
  }, all);
}

/** `before` with the request's tags. */
export function withTags(params: Params, before: Ec2Instance['tags'] = {}): Record<string, string> {
  const added = params.structures('Tag', 'Key').map((tag) => {
    const [key, value] = [tag.text('Key'), tag.optional('Value') ?? ''];
    if (!/^(?!aws:).{1,128}$/isu.test(key) || !/^.{0,256}$/su.test(value))
      throw badValue(`The tag '${key}' is not valid`);
    return [key, value] as const;
  });
  const tags = { ...before, ...Object.fromEntries(added) };
  if (Object.keys(tags).filter((key) => !key.startsWith('aws:')).length > MOST_TAGS)
    throw new Refusal('TagLimitExceeded', 'The resource has too many tags');
  return tags;
}
