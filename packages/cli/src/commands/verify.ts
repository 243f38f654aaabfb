import { CloudError, type CloudProvider, type NodeGroup } from '@nodegroups/core';
import { quote, throwIfAborted, toCloudError } from '@nodegroups/core/driver';
import type { Command } from 'commander';
import { timeoutOption } from '../change.js';
import { confirm } from '../confirm.js';
import { findGroup } from '../group-names.js';
import type { Invocation } from '../invocation.js';
import { nodeName } from '../node-names.js';
import { type OutputFlags, outputOption, type Style, type Terminal } from '../output/terminal.js';
import { describeFailure } from '../output/text.js';
import { assertIsScratch, describePlan } from '../verify/preflight.js';
import { type Result, runChecks } from '../verify/run-checks.js';
import { MACHINES, ScratchGroup } from '../verify/scratch-group.js';
import { suiteFor } from '../verify/suites.js';

interface VerifyFlags extends OutputFlags {
  readonly yes?: boolean;
  readonly timeout: number;
}

const STYLES: Record<Result['outcome'], Style> = {
  confirmed: 'green',
  refuted: 'red',
  untested: 'dim',
  failed: 'red',
};
const OUTCOME_WIDTH = 11;

function print(terminal: Terminal, { output }: OutputFlags, result: Result): void {
  const { id, claim, outcome, reason } = result;
  const label = outcome.padEnd(OUTCOME_WIDTH);
  const text = `${id}: ${claim.replaceAll('`', '')}${reason ? ` - ${reason}` : ''}`;
  if (output === 'text') terminal.line(terminal.styled(STYLES[outcome], label) + text);
  else terminal.note(`${label}${id}`);
}

/** Puts the group back, and resolves with what keeps it from being as it was found. */
async function restore(scratch: ScratchGroup, group: NodeGroup): Promise<CloudError | undefined> {
  const fault = await scratch.restore().catch(toCloudError);
  if (!fault && !scratch.ownership.isContested) return undefined;
  const names = group.nodes().map((node) => nodeName(group.id, node));
  const why = fault
    ? `the clean-up failed (${describeFailure(fault)})`
    : 'someone else added machines, so verify deleted only those that were surely its own';
  return new CloudError(
    fault?.code ?? 'conflict',
    `${why}. Machines that verify started may still be billed: look at "nodes ${group.id}", last seen with ${names.join(', ') || 'none'}`,
  );
}

async function exercise(
  { terminal, host: { clock, signal } }: Invocation,
  provider: CloudProvider,
  group: NodeGroup,
  flags: VerifyFlags,
): Promise<void> {
  const suite = await suiteFor(provider, group);
  // The question may have waited long for its answer.
  assertIsScratch(group);
  const timeoutMs = flags.timeout;
  const scratch = new ScratchGroup({ provider, group, traits: suite, clock, timeoutMs, signal });
  const checks: Result[] = [];
  const error = await runChecks(scratch, suite.checks, (result) => {
    checks.push(result);
    print(terminal, flags, result);
  });
  terminal.note(
    `Emptying ${quote(group.id)}.${signal.aborted ? ' Another Ctrl-C would leave its machines running.' : ''}`,
  );
  const leftover = await restore(scratch, group);

  const wrong = checks.flatMap(({ id, outcome }) =>
    outcome === 'refuted' || outcome === 'failed' ? [id] : [],
  );
  const passed = wrong.length === 0 && !error && !leftover;
  const report = { cloud: provider.name, kind: suite.kind, passed, restored: !leftover, checks };
  await terminal.result(flags, report, () => {
    if (!leftover) terminal.line(`${quote(group.id)} is empty again.`);
  });
  if (leftover && error && error.code !== 'aborted') terminal.warn(describeFailure(error));
  if (leftover) throw leftover;
  throwIfAborted(signal);
  // Whatever it changed has been undone.
  if (error) throw new CloudError('unknown', describeFailure(error), { cause: error });
  if (!passed) throw new CloudError('unknown', `not as expected: ${wrong.join(', ')}`);
}

async function verify(invocation: Invocation, name: string, flags: VerifyFlags): Promise<void> {
  const { terminal, host, signal } = invocation;
  const id = await invocation.withProvider({ readOnly: true }, async (provider) => {
    const group = findGroup(provider, name);
    await suiteFor(provider, group);
    assertIsScratch(group);
    await group.increaseSize(MACHINES, { dryRun: true, signal });
    for (const line of await describePlan(provider, group, host)) terminal.note(line);
    return group.id;
  });
  if (!flags.yes) await confirm(host);

  // A provider that may write finishes clean-ups in every group that it has, so it gets only this one.
  const access = { readOnly: false, nodes: [`0:${MACHINES}:${id}`], autoDiscovery: [] };
  await invocation.withProvider(access, (provider) =>
    exercise(invocation, provider, provider.nodeGroup(id), flags),
  );
}

const DETAILS = `
Outcomes:
  confirmed  The cloud did as assumed.
  refuted    It did not. The assumption's row in the manual says what follows from that.
  untested   This group, or these rights, cannot show it. The line says why.
  failed     The check met an error or ran out of time, which ends the run.

It exits with 1 if a check is refuted or failed, or the group is not left empty. It refuses a group
with machines or a target above 0, and on AWS one whose Launch or Terminate is suspended.

On a spot group, an eviction can fail a check. Azure's assumptions take a Flexible scale set and a
VMs pool between them. AWS shows short-launch-adds-no-target only if a zone has no instance to give.
AWS's replacement for one of its instances counts as its own, if it may read the group's activities.`;

export function addVerify(program: Command, invocation: Invocation): void {
  program
    .command('verify')
    .description('test what the library assumes of your cloud, on an empty scratch group')
    .addHelpText('after', DETAILS)
    .argument('<group>', "the group's name; machines are started in it, and deleted again")
    .option('--yes', 'start the machines without asking; needed where there is no terminal')
    .addOption(timeoutOption('how long each wait for machines may take, also that of the clean-up'))
    .addOption(outputOption())
    .action((name: string, flags: VerifyFlags) => verify(invocation, name, flags));
}
