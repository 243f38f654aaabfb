import {
  CloudError,
  type Instance,
  type NodeGroup,
  type Operation,
  type WriteOptions,
} from '@nodegroups/core';
import { quote } from '@nodegroups/core/driver';
import { type Command, Option } from 'commander';
import {
  addChangeFlags,
  type ChangeFlags,
  makeChange,
  type Session,
  type Written,
} from '../change.js';
import {
  addDrainFlags,
  assertDrainIsAsked,
  drainAndDelete,
  type DrainFlags,
  providerIdsByNodeName,
  reportDrain,
} from '../drain.js';
import type { Invocation } from '../invocation.js';
import { connect } from '../kubernetes.js';
import { misuse } from '../mistake.js';
import { findNodes, NODE_HELP, nodeName, nodeNames } from '../node-names.js';
import { staying } from '../node-status.js';
import { count } from '../output/text.js';
import { protectedAmong } from '../protection.js';

interface DeleteFlags extends ChangeFlags, DrainFlags {
  readonly unfilled?: boolean;
  readonly force?: boolean;
  readonly replace?: boolean;
  readonly unlessProtected?: boolean;
}

function summarize(
  doomed: readonly Instance[],
  passedOver: readonly Instance[],
  { groupId, from, to }: Operation,
  { dryRun, replace }: DeleteFlags,
): string {
  const machines = doomed.filter(({ placeholder }) => !placeholder);
  const parts = machines.map((machine) => nodeName(groupId, machine));
  if (doomed.length > machines.length)
    parts.push(count(doomed.length - machines.length, 'placeholder'));
  const spared =
    passedOver.length > 0 ? ` Passed over as protected: ${nodeNames(groupId, passedOver)}.` : '';
  if (parts.length === 0)
    return spared
      ? `Nothing to do.${spared}`
      : `Nothing to do: ${quote(groupId)} has no placeholders.`;
  const [would, doing] = replace ? ['Would replace', 'Replacing'] : ['Would delete', 'Deleting'];
  const target = from === to ? `stays at ${to}` : `goes from ${from} to ${to}`;
  return `${dryRun ? would : doing} ${parts.join(', ')}: the target of ${quote(groupId)} ${target}.${spared}`;
}

/** A machine that was protected during its drain stays. The error has its Node kept, and uncordoned. */
function assertAllWent(group: NodeGroup, doomed: readonly Instance[]): void {
  const kept = staying(group, doomed);
  if (kept.length === 0) return;
  const accepted = doomed.map(({ id }) => id).filter((id) => !kept.some((it) => it.id === id));
  const message = `protected during the drain, and so kept: ${nodeNames(group.id, kept)}`;
  throw new CloudError('conflict', message, { effect: accepted[0] ? 'partial' : 'none', accepted });
}

async function deleteNamed(
  invocation: Invocation,
  session: Session,
  names: readonly string[],
  options: DeleteFlags & WriteOptions,
): Promise<Written> {
  const { terminal } = invocation;
  const { group } = session;
  const { signal, dryRun, force, replace, unlessProtected } = options;
  const cluster = options.drain ? await connect(invocation, options) : undefined;
  const idsOfNodes = cluster && (await providerIdsByNodeName(cluster, signal));
  const named = await findNodes(session, names, { signal, idsOfNodes });
  const spared = unlessProtected ? await protectedAmong(group, named, signal) : [];
  const machines = named.filter((machine) => !spared.includes(machine));
  const placeholders = options.unfilled
    ? group.nodes().filter(({ placeholder }) => placeholder)
    : [];
  const ids = [...machines, ...placeholders].map(({ id }) => id);
  const how = { force, replace, unlessProtected };
  const written = (operation: Operation, details?: object): Written => {
    // One may have been protected since we looked.
    const passedOver = unlessProtected && !dryRun ? staying(group, named) : spared;
    const going = machines.filter(({ id }) => !passedOver.some((it) => it.id === id));
    return {
      operation,
      summary: summarize([...going, ...placeholders], passedOver, operation, options),
      details: { ...details, passedOver: unlessProtected && passedOver.map(({ id }) => id) },
    };
  };
  if (!cluster) return written(await group.deleteNodes(ids, { ...how, signal, dryRun }));

  const deleteNodes: NodeGroup['deleteNodes'] = async (nodes, given) => {
    const operation = await group.deleteNodes(nodes, { ...given, ...how });
    if (unlessProtected && !given?.dryRun && nodes.length > 0) assertAllWent(group, machines);
    return operation;
  };
  if (!dryRun) terminal.note(`Draining ${count(machines.length, 'machine')}.`);
  const { operation, ...drain } = await drainAndDelete(cluster, group, deleteNodes, ids, options);
  reportDrain(terminal, drain, dryRun);
  return written(operation, { drain });
}

export function addDelete(program: Command, invocation: Invocation): void {
  const command = program
    .command('delete')
    .description('delete the named machines, and no others')
    .argument('<group>', "the group's name")
    .argument('[node...]', `${NODE_HELP}; with --drain, Node names too`)
    .option('--unfilled', 'also cancel the placeholders that the cloud has not filled')
    .addOption(
      new Option(
        '--replace',
        'keep the target, so that new machines take their place; allowed at the minimum',
      ).conflicts('unfilled'),
    )
    .option(
      '--unless-protected',
      'pass over protected machines, and name them: in JSON, as passedOver',
    )
    .option('--force', "go below the group's minimum");
  addDrainFlags(addChangeFlags(command)).action(
    (groupId: string, names: string[], flags: DeleteFlags) => {
      if (names.length === 0 && !flags.unfilled)
        throw misuse('name the nodes to delete, or give --unfilled');
      assertDrainIsAsked(flags);
      return makeChange(invocation, flags, {
        groupId,
        goal: flags.replace ? 'replaced' : 'gone',
        cancelsPlaceholders: flags.unfilled,
        write: (session, options) =>
          deleteNamed(invocation, session, names, { ...flags, ...options }),
      });
    },
  );
}
