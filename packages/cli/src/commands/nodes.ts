import type { Instance, InstanceDetails, NodeGroup } from '@nodegroups/core';
import { quote, throwIfAborted, toCloudError } from '@nodegroups/core/driver';
import type { Command } from 'commander';
import { findGroup } from '../group-names.js';
import type { Access, Invocation } from '../invocation.js';
import { nodeName } from '../node-names.js';
import { type Status, statusOf } from '../node-status.js';
import type { Column } from '../output/table.js';
import { type OutputFlags, outputOption } from '../output/terminal.js';
import { describeFailure, roughDuration } from '../output/text.js';
import { warningsAbout } from '../warnings.js';

type Row = Instance & Partial<InstanceDetails> & { readonly name: string; readonly status: Status };

function columnsAt(now: number): Column<Row>[] {
  const yesIf = (fact: boolean | undefined) => (fact ? 'yes' : undefined);
  const optional: Record<string, Column<Row>['cell']> = {
    AGE: ({ createdAt }) => (createdAt === undefined ? undefined : roughDuration(now - createdAt)),
    HOSTNAME: (row) => row.hostname,
    ADDRESS: ({ privateAddresses, name }) => privateAddresses?.find((it) => it !== name),
    TYPE: (row) => row.machineType,
    ZONE: (row) => row.zone,
    SPOT: (row) => yesIf(row.spot),
    PROTECTED: (row) => yesIf(row.protected),
    OUTDATED: ({ outdated }) => (outdated === false ? 'no' : yesIf(outdated)),
    POWER: ({ power }) => (power === 'on' ? undefined : power),
    HEALTH: ({ healthy }) => (healthy === false ? 'unhealthy' : undefined),
    NOTICE: ({ notice }) =>
      notice?.at === undefined
        ? notice?.kind
        : `${notice.kind} in ${roughDuration(notice.at - now)}`,
    REASON: (row) => row.failure && describeFailure(row.failure),
  };
  return [
    { heading: 'NAME', cell: (row) => row.name },
    { heading: 'STATUS', cell: (row) => row.status },
    ...Object.entries(optional).map(([heading, cell]) => ({ heading, cell, optional: true })),
  ];
}

/** The details take further calls and rights, and the list is of use without them. */
async function rowsOf({ terminal, signal }: Invocation, group: NodeGroup): Promise<Row[]> {
  const described = await group.describeNodes?.(undefined, { signal }).catch((thrown: unknown) => {
    throwIfAborted(signal);
    terminal.warn(`some details are left out: ${describeFailure(toCloudError(thrown))}`);
    return [];
  });
  const details = new Map(described?.map((it) => [it.id, it]));
  return group.nodes().map((node) => ({
    name: nodeName(group.id, node),
    status: statusOf(node),
    ...node,
    ...details.get(node.id),
  }));
}

const DETAILS = `
A column appears only if some machine has a value for it. With its key in JSON:
  AGE       createdAt         the time since it was made; in JSON, ms since 1970
  HOSTNAME  hostname
  ADDRESS   privateAddresses  the first private one
  TYPE      machineType
  ZONE, SPOT, PROTECTED       zone, spot, protected
  OUTDATED  outdated          it was not built from the group's present template or model
  POWER     power             stopping, off or starting
  HEALTH    healthy           unhealthy, by the cloud's own checks
  NOTICE    notice            what the cloud has announced for it, and how soon
  REASON    failure           why it could not be launched

JSON also has the provider id, the image and the tags. Some details take further calls. If those
fail, the rest is listed, with a warning that names any missing right.`;

export function addNodes(program: Command, invocation: Invocation): void {
  const { terminal, host } = invocation;
  program
    .command('nodes')
    .description("list a group's machines")
    .addHelpText('after', DETAILS)
    .argument('<group>', "the group's name")
    .addOption(outputOption())
    .action((groupId: string, flags: OutputFlags) => {
      let warn: Access['onEvent'];
      return invocation.withProvider(
        { readOnly: true, onEvent: (it) => warn?.(it) },
        async (provider) => {
          const group = findGroup(provider, groupId);
          warn = warningsAbout(group.id, terminal);
          const rows = await rowsOf(invocation, group);
          return terminal.result(flags, rows, () => {
            if (rows.length > 0) terminal.table(columnsAt(host.clock.now()), rows);
            else terminal.note(`${quote(group.id)} has no machines.`);
          });
        },
      );
    });
}
