import type { NodeGroup, WriteOptions } from '@nodegroups/core';
import { quote } from '@nodegroups/core/driver';
import type { Command } from 'commander';
import { wholeNumber } from '../arguments.js';
import { addChangeFlags, type ChangeFlags, makeChange, type Written } from '../change.js';
import type { Invocation } from '../invocation.js';

interface GrowFlags extends ChangeFlags {
  readonly to?: boolean;
}

async function grow(
  group: NodeGroup,
  amount: number,
  flags: GrowFlags,
  options: WriteOptions,
): Promise<Written> {
  const operation = await (flags.to
    ? group.growTo(amount, options)
    : group.increaseSize(amount, options));
  const { from, to } = operation;
  const summary =
    from === to
      ? `Nothing to do: the target of ${quote(group.id)} is already ${to}.`
      : `${options.dryRun ? 'Would grow' : 'Growing'} ${quote(group.id)} from ${from} to ${to}.`;
  return { operation, summary };
}

export function addGrow(program: Command, invocation: Invocation): void {
  const command = program
    .command('grow')
    .description('add machines to a group; it never removes one')
    .argument('<group>', "the group's name")
    .argument('<n>', 'how many to add', wholeNumber)
    .option('--to', 'take <n> as the size to reach, which is safe to repeat');
  addChangeFlags(command).action((groupId: string, amount: number, flags: GrowFlags) =>
    makeChange(invocation, flags, {
      groupId,
      goal: 'running',
      write: ({ group }, options) => grow(group, amount, flags, options),
    }),
  );
}
