import { CloudError } from '@nodegroups/core';
import { quote } from '@nodegroups/core/driver';
import type { Command } from 'commander';
import { addChangeFlags, type Change, type ChangeFlags, makeChange } from '../change.js';
import type { Invocation } from '../invocation.js';
import { findNodes, NODE_HELP, nodeNames } from '../node-names.js';

const SWITCHES = [
  {
    verb: 'stop',
    doing: 'Stopping',
    goal: 'stopped',
    help: 'stop machines, which keep their disks',
  },
  { verb: 'start', doing: 'Starting', goal: 'running', help: 'start stopped machines' },
] as const;

export function addPower(program: Command, invocation: Invocation): void {
  for (const { verb, doing, goal, help } of SWITCHES) {
    const command = program
      .command(verb)
      .description(help)
      .argument('<group>', "the group's name")
      .argument('<node...>', NODE_HELP);
    addChangeFlags(command).action((groupId: string, names: string[], flags: ChangeFlags) => {
      const write: Change['write'] = async (session, options) => {
        const { group } = session;
        const setPower = group[`${verb}Nodes`]?.bind(group);
        if (!setPower)
          throw new CloudError('unsupported', `${quote(group.id)} cannot ${verb} its machines`);
        const machines = await findNodes(session, names, options);
        const operation = await setPower(
          machines.map(({ id }) => id),
          options,
        );
        const action = options.dryRun ? `Would ${verb}` : doing;
        return { operation, summary: `${action} ${nodeNames(group.id, machines)}.` };
      };
      return makeChange(invocation, flags, { groupId, goal, write });
    });
  }
}
