import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { refuseSwallowedFlags } from './arguments.js';
import { addAddons } from './commands/addons.js';
import { addCluster } from './commands/cluster.js';
import { addDelete } from './commands/delete.js';
import { addDoctor } from './commands/doctor.js';
import { addGrow } from './commands/grow.js';
import { addInstanceTypes } from './commands/instance-types.js';
import { addList } from './commands/list.js';
import { addNodes } from './commands/nodes.js';
import { addPower } from './commands/power.js';
import { addRoll } from './commands/roll.js';
import { addServe } from './commands/serve.js';
import { addTemplate } from './commands/template.js';
import { addVerify } from './commands/verify.js';
import type { Host } from './host.js';
import { Invocation } from './invocation.js';
import { describeMistake, EXIT, exitCodeOf } from './mistake.js';
import { oneLine } from './output/text.js';
import { addProviderFlags, type ProviderFlags } from './providers/flags.js';

const EXAMPLES = `
Try it, with no account:
  nodegroups --simulate list --prices
  nodegroups --simulate grow web 2 --wait
  nodegroups --simulate roll web --outdated`;

function buildProgram(host: Host): Command {
  const { version } = createRequire(import.meta.url)('#manifest') as { version: string };
  return new Command('nodegroups')
    .description('Look at groups of machines, resize them, and serve them to Cluster Autoscaler.')
    .version(version, '--version', 'print the version')
    .helpOption('-h, --help', 'print help')
    .helpCommand(false)
    .addHelpText('after', EXAMPLES)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      writeOut: (text) => host.stdout.write(text),
      writeErr: (text) => host.stderr.write(text),
      outputError: (text, write) => write(`${oneLine(text)}\n`),
      getOutHelpWidth: () => host.stdout.columns ?? 100,
      getErrHelpWidth: () => host.stderr.columns ?? 100,
    })
    .hook('preAction', (_program, command) => refuseSwallowedFlags(command))
    .exitOverride();
}

/** Runs one command line, and resolves with its exit code. It never rejects. */
export async function run(args: readonly string[], host: Host): Promise<number> {
  const program = addProviderFlags(buildProgram(host));
  const invocation = new Invocation(host, () => program.opts<ProviderFlags>());
  const sections = {
    'Look:': [addList, addNodes, addTemplate, addInstanceTypes, addDoctor],
    'Change:': [addGrow, addDelete, addRoll, addPower, addVerify, addAddons, addCluster],
    'Run:': [addServe],
  };
  for (const [heading, commands] of Object.entries(sections)) {
    program.commandsGroup(heading);
    for (const add of commands) add(program, invocation);
  }

  try {
    await program.parseAsync(args, { from: 'user' });
    return EXIT.done;
  } catch (thrown) {
    // Commander has printed its own line, or the help.
    if (thrown instanceof CommanderError) return thrown.exitCode === 0 ? EXIT.done : EXIT.misused;
    host.stderr.write(describeMistake(thrown, host));
    return exitCodeOf(thrown, host);
  }
}
