import type { Node, Taint } from '@nodegroups/core';
import type { Command } from 'commander';
import { findGroup } from '../group-names.js';
import type { Invocation } from '../invocation.js';
import { type OutputFlags, outputOption, type Terminal } from '../output/terminal.js';

function printNode(terminal: Terminal, { metadata, spec, status }: Node): void {
  const { capacity = {}, allocatable = {} } = status ?? {};
  terminal.table<string>(
    [
      { heading: 'RESOURCE', cell: (name) => name },
      { heading: 'CAPACITY', cell: (name) => capacity[name], numeric: true },
      { heading: 'ALLOCATABLE', cell: (name) => allocatable[name], numeric: true },
    ],
    Object.keys(capacity),
  );

  const labels = metadata?.labels ?? {};
  terminal.line();
  terminal.table<string>(
    [
      { heading: 'LABEL', cell: (key) => key },
      { heading: 'VALUE', cell: (key) => labels[key] },
    ],
    Object.keys(labels).sort(),
  );

  if (!spec?.taints?.length) return;
  terminal.line();
  terminal.table<Taint>(
    [
      { heading: 'TAINT', cell: ({ key }) => key },
      { heading: 'VALUE', cell: ({ value }) => value },
      { heading: 'EFFECT', cell: ({ effect }) => effect },
    ],
    spec.taints,
  );
}

export function addTemplate(program: Command, invocation: Invocation): void {
  const { terminal, signal } = invocation;
  program
    .command('template')
    .description('show the node that a group would start')
    .argument('<group>', "the group's name")
    .addOption(outputOption())
    .action((groupId: string, flags: OutputFlags) =>
      invocation.withProvider({ readOnly: true }, async (provider) => {
        const { node } = await findGroup(provider, groupId).templateNodeInfo({ signal });
        await terminal.result(flags, node, () => printNode(terminal, node));
      }),
    );
}
