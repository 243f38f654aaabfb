// Groups that the cloud knows nothing of: a definition, and the machines that bear its tags.
import { assertList, assertNumber, assertObject } from '../arguments.js';
import { CloudError, quote } from '../errors.js';
import { type Bounds, parseBounds } from './node-group-spec.js';

/** Set in the call that launches a machine. `launch` holds the write's id. Users store them, so they never change. */
export const PLAIN_TAGS = {
  owner: 'nodegroups-owner',
  group: 'nodegroups-group',
  launch: 'nodegroups-launch',
} as const;

/** It fits a tag, a filter and a resource's name on any cloud, and has no wildcard. */
const NAME = /^[a-z0-9][\w.-]{0,62}$/i;

export interface PlainGroup extends Bounds {
  readonly name: string;
}

function assertName(what: string, value: unknown): void {
  if (typeof value === 'string' && NAME.test(value)) return;
  if (typeof value === 'number')
    throw new CloudError('invalid-argument', `${what} must be text: put ${value} in quotes`);
  throw new CloudError(
    'invalid-argument',
    `${what} must be 1 to 63 letters, digits, dots, dashes and underscores, not ${quote(value)}`,
  );
}

/** Checks what is the same on every cloud. `settings` are the other keys that a definition may have. */
export function checkPlainGroups(
  options: {
    owner: string;
    groups: readonly PlainGroup[];
    autoDiscovery?: readonly string[] | undefined;
  },
  settings: readonly string[],
): void {
  const refuse = (message: string): never => {
    throw new CloudError('invalid-argument', message);
  };
  assertObject('the options', options);
  assertName('owner', options.owner);
  assertList('groups', options.groups);
  if (options.autoDiscovery?.length)
    refuse('these groups are not discovered: define each in groups');

  const keys = ['name', 'minSize', 'maxSize', ...settings];
  const names = new Set<string>();
  for (const group of options.groups) {
    assertObject('a group', group);
    const { name, minSize, maxSize } = group;
    assertName("a group's name", name);
    const stray = Object.keys(group).find((key) => !keys.includes(key));
    if (stray !== undefined) refuse(`group "${name}" has ${quote(stray)}: use ${keys.join(', ')}`);
    assertNumber(`minSize of "${name}"`, minSize, 'an integer of 0 or more');
    assertNumber(`maxSize of "${name}"`, maxSize, 'an integer of 0 or more');
    parseBounds(`group "${name}"`, String(minSize), String(maxSize));
    if (names.has(name.toLowerCase())) refuse(`group "${name}" is defined twice`);
    names.add(name.toLowerCase());
  }
}
