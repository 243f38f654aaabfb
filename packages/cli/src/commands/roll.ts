import { CloudError, type Failure, replaceNodes, type RollResult } from '@nodegroups/core';
import { quote } from '@nodegroups/core/driver';
import type { Cluster, DrainResult } from '@nodegroups/kube';
import type { Command } from 'commander';
import { durationMs, wholeNumber } from '../arguments.js';
import { type Session, withSession } from '../change.js';
import {
  addDrainFlags,
  assertDrainIsAsked,
  drainAndDelete,
  type DrainFlags,
  reportDrain,
} from '../drain.js';
import type { Invocation } from '../invocation.js';
import { addLockFlags, connect } from '../kubernetes.js';
import { misuse } from '../mistake.js';
import { NODE_HELP, nodeName, nodeNames } from '../node-names.js';
import { staying } from '../node-status.js';
import { type OutputFlags, outputOption } from '../output/terminal.js';
import { describeFailure, oneLine } from '../output/text.js';
import { chooseMachines } from '../roll/choose.js';
import { nodeStatesIn } from '../roll/ready.js';
import { type Plan, runRoll } from '../roll/run-roll.js';

interface RollFlags extends OutputFlags, DrainFlags {
  readonly outdated?: boolean;
  readonly dryRun?: boolean;
  readonly surge: number;
  readonly maxUnavailable: number;
  readonly timeout?: number;
}

const TIMEOUT_PER_MACHINE_MS = 30 * 60_000;

function summarize(
  { group }: Session,
  { machines }: Plan,
  { dryRun, outdated }: RollFlags,
): string {
  const names = nodeNames(group.id, staying(group, machines));
  if (names) return `${dryRun ? 'Would roll' : 'Rolling'} ${quote(group.id)}: ${names}.`;
  if (group.health.rolling)
    return `${dryRun ? 'Would end' : 'Ending'} the earlier roll of ${quote(group.id)}.`;
  return `Nothing to do: ${quote(group.id)} has no ${outdated ? 'outdated ' : ''}machine to roll.`;
}

/** With the wrong kubeconfig, a machine would be launched and waited for in vain. */
async function assertKnownTo(
  cluster: Cluster,
  { group }: Session,
  signal: AbortSignal,
): Promise<void> {
  const stateOf = await nodeStatesIn(cluster, signal);
  const running = group.nodes().filter(({ state }) => state === 'running');
  if (running.length === 0 || running.some((machine) => stateOf(machine))) return;
  throw new CloudError(
    'not-found',
    `no machine of ${quote(group.id)} has a Node in this cluster (see --allow-unregistered)`,
  );
}

async function rehearse(
  { terminal, signal }: Invocation,
  { provider, group }: Session,
  { machines, cluster, limits }: Plan,
  flags: RollFlags,
): Promise<{ result: RollResult; drain?: DrainResult }> {
  const ids = machines.map(({ id }) => id);
  const options = { signal, dryRun: true };
  const { failure, ...tally } = await replaceNodes(provider, group.id, ids, {
    ...limits,
    ...options,
  });
  if (failure) return { result: { ...tally, failure } };
  if (!cluster) return { result: tally };

  const deleteNothing = () => group.deleteNodes([], options);
  const { operation: _, ...drain } = await drainAndDelete(
    cluster,
    group,
    deleteNothing,
    tally.left,
    { ...flags, ...options },
  );
  reportDrain(terminal, drain, true);
  return { result: tally, drain };
}

const errorOf = (failure: Failure): CloudError =>
  new CloudError(
    failure.code,
    describeFailure(failure).replace('allow maxUnavailable', 'give --max-unavailable'),
  );

async function roll(
  invocation: Invocation,
  session: Session,
  names: readonly string[],
  flags: RollFlags,
): Promise<void> {
  const { terminal, signal } = invocation;
  const { group, elapsed } = session;
  const { dryRun = false, outdated, surge, maxUnavailable } = flags;
  const cluster = flags.drain ? await connect(invocation, flags) : undefined;
  if (cluster && !flags.allowUnregistered) await assertKnownTo(cluster, session, signal);
  if (group.health.rolling) terminal.note(`An earlier roll of ${quote(group.id)} has not ended.`);

  const choice = await chooseMachines(invocation, session, { names, outdated, cluster });
  const { machines } = choice;
  for (const { machine, reason } of choice.passedOver)
    terminal.warn(`${nodeName(group.id, machine)} is passed over: it is ${reason}`);
  const timeoutMs = flags.timeout ?? TIMEOUT_PER_MACHINE_MS * Math.max(1, machines.length);
  const limits = { surge, maxUnavailable, timeoutMs };
  const plan = { machines, sparesProtected: names.length === 0, cluster, limits };
  const summary = summarize(session, plan, flags);
  if (flags.output === 'text') terminal.line(oneLine(summary));
  else if (!dryRun) terminal.note(summary);

  const passedOver = choice.passedOver.map(({ machine: { id }, reason }) => ({ id, reason }));
  const report = (outcome: { result: RollResult }, asText = (): void => {}): Promise<void> =>
    terminal.result(flags, { dryRun, groupId: group.id, passedOver, ...outcome }, asText);
  if (machines.length === 0 && !group.health.rolling)
    return report({ result: { replaced: [], left: [] } });

  const outcome = dryRun
    ? await rehearse(invocation, session, plan, flags)
    : {
        result: await runRoll(invocation, session, plan, flags).finally(() => {
          const left = nodeNames(group.id, staying(group, machines));
          if (left) terminal.note(`Not replaced: ${left}.`);
        }),
      };
  const { failure } = outcome.result;
  await report(outcome, () => {
    if (!failure && !dryRun) terminal.line(`Done in ${elapsed()}.`);
  });
  if (failure) throw errorOf(failure);
}

const DETAILS = `
With no names it takes every machine, oldest first. It passes over, with a warning, those that are
protected, stopped, on standby or still starting. Name a protected or stopped machine to have it
replaced by one that runs.

The surge must fit under the maximum. A group at its maximum needs --max-unavailable 1 or more.
With --drain, it waits up to 15 minutes for each new Node to be Ready, and drains each old one.
-o json gives passedOver, and a result with the provider ids replaced and left, and any failure.

Run again after a kill, it replaces:
  with --outdated  what is still outdated. If nothing is, it restores the size and removes its mark.
  with names       those still there. It warns of an unknown name, which may have been replaced.
  with neither     every machine, and last the first run's new ones. With --drain it passes over
                   those whose Node is not Ready.`;

export function addRoll(program: Command, invocation: Invocation): void {
  const command = program
    .command('roll')
    .description('replace machines a few at a time, and end at the same size')
    .addHelpText('after', DETAILS)
    .argument('<group>', "the group's name")
    .argument('[node...]', `${NODE_HELP}; all machines by default`)
    .option('--outdated', "only those not built from the group's present template or model")
    .option('--surge <n>', 'how many machines the group may have beyond its size', wholeNumber, 1)
    .option(
      '--max-unavailable <n>',
      'how many fewer may be ready than at the start',
      wholeNumber,
      0,
    )
    .option('--dry-run', 'check it against the cloud, and change nothing')
    .option(
      '--timeout <duration>',
      'for the whole roll (default: 30m for each machine)',
      durationMs,
    )
    .addOption(outputOption());
  addDrainFlags(addLockFlags(command)).action(
    (groupId: string, names: string[], flags: RollFlags) => {
      assertDrainIsAsked(flags);
      if (flags.surge + flags.maxUnavailable === 0)
        throw misuse('with --surge 0, give --max-unavailable of 1 or more');
      return withSession(invocation, flags, groupId, (session) =>
        roll(invocation, session, names, flags),
      );
    },
  );
}
