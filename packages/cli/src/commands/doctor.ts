import { CloudError } from '@nodegroups/core';
import type { Command } from 'commander';
import { examine } from '../doctor/examine.js';
import type { Finding } from '../doctor/finding.js';
import type { Invocation } from '../invocation.js';
import { type OutputFlags, outputOption, type Style, type Terminal } from '../output/terminal.js';
import { count, hanging, oneLine } from '../output/text.js';

const STYLES: Record<Finding['level'], Style> = {
  ok: 'green',
  note: 'dim',
  warning: 'yellow',
  problem: 'red',
};
const LEVEL_WIDTH = 9;

function printFindings(terminal: Terminal, findings: readonly Finding[]): void {
  for (const [groupId, own] of Map.groupBy(findings, (finding) => finding.groupId)) {
    terminal.line(terminal.styled('bold', oneLine(groupId ?? 'The cloud')));
    for (const { level, message, remedy } of own) {
      const label = terminal.styled(STYLES[level], level.padEnd(LEVEL_WIDTH));
      terminal.line(`  ${label}${hanging(message, LEVEL_WIDTH + 4)}`);
      if (remedy) terminal.line(`  ${' '.repeat(LEVEL_WIDTH)}${remedy}`);
    }
    terminal.line();
  }
}

async function doctor(invocation: Invocation, flags: OutputFlags): Promise<void> {
  const { terminal } = invocation;
  const findings = await examine(invocation);
  const { problem = [], warning = [] } = Object.groupBy(findings, ({ level }) => level);
  const tally = `${count(problem.length, 'problem')} and ${count(warning.length, 'warning')}`;

  await terminal.result(flags, findings, () => {
    printFindings(terminal, findings);
    if (problem.length > 0) return;
    const { unchecked = 'The right to write is not checked.' } = invocation.cloud;
    terminal.line(`Found ${tally}. ${unchecked}`);
  });
  if (problem.length > 0) throw new CloudError('invalid-config', `found ${tally}`);
}

const DETAILS = `
Findings:
  problem  A bad config or credentials, a group that is missing or unreadable, no template (as for
           an unknown instance type), failed launches. The exit code is then 1.
  warning  Bounds that disagree, a maximum that quota cannot reach, malformed tags, settings under
           which the cloud removes machines by itself, settings that weaken a guarantee or are
           ignored, missing rights.
  note     Why discovery passed a group over.`;

export function addDoctor(program: Command, invocation: Invocation): void {
  program
    .command('doctor')
    .description('say what is wrong with the set-up, and how to mend it')
    .addHelpText('after', DETAILS)
    .addOption(outputOption())
    .action((flags: OutputFlags) => doctor(invocation, flags));
}
