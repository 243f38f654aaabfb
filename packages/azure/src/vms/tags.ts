import type { VirtualMachine } from '@azure/arm-compute';
import { CloudError } from '@nodegroups/core';
import { PLAIN_TAGS, quote } from '@nodegroups/core/driver';
import { tagValue } from '../template/tags.js';

type Tags = Readonly<Record<string, string>>;

/** Users store them, so they never change. */
export const VM_TAGS = {
  ...PLAIN_TAGS,
  /** A hash of the model that it was built from. */
  model: 'nodegroups-model',
  /** Tells the VMs apart that one name has had, and which process made each. */
  attempt: 'nodegroups-attempt',
} as const;

/** Azure's 50, less ours and a roll's mark. */
const MOST_TAGS = 50 - Object.keys(VM_TAGS).length - 1;
const NAME = /^[^<>%&\\?/]{1,512}$/;
const LONGEST_VALUE = 256;

export const vmTag = ({ tags }: VirtualMachine, name: keyof typeof VM_TAGS): string | undefined =>
  tagValue(tags ?? {}, VM_TAGS[name]);

/** In lower case. A Flexible set's VMs inherit its tags, which may have these names. */
export const groupOf = (vm: VirtualMachine, owner: string): string | undefined =>
  !vm.virtualMachineScaleSet && vmTag(vm, 'owner') === owner
    ? vmTag(vm, 'group')?.toLowerCase()
    : undefined;

/** The later of two names wins, in any letter case. */
export function mergeTags(...all: readonly (Tags | undefined)[]): Tags {
  const entries = all.flatMap((tags) => Object.entries(tags ?? {}));
  return Object.fromEntries(new Map(entries.map((it) => [it[0].toLowerCase(), it])).values());
}

/** No message quotes a value, since any may be a secret. */
export function assertTagsFit(tags: Tags): void {
  const refuse = (message: string): never => {
    throw new CloudError('invalid-argument', message);
  };
  const entries = Object.entries(tags);
  if (entries.length > MOST_TAGS)
    refuse(`a VM has room for ${MOST_TAGS} tags, not ${entries.length}`);
  for (const [name, value] of entries) {
    if (!NAME.test(name))
      refuse(`a tag's name has 1 to 512 characters and none of <>%&\\?/, unlike ${quote(name)}`);
    if (/^nodegroups-/i.test(name)) refuse(`the tag ${quote(name)} is the library's`);
    if (value.length > LONGEST_VALUE)
      refuse(`the tag ${quote(name)} may have at most ${LONGEST_VALUE} characters`);
  }
}
