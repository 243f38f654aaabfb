// Follows docs/getting-started.md as a reader does: it saves each file, and runs each command.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect } from '@jest/globals';
import { FakeAws } from '@nodegroups/testing';
import { codeBlocks } from '../../../scripts/code-blocks.mjs';
import { root } from '../../../scripts/workspace.mjs';
import { run } from './project.js';

const INSTALL = 'npm install git+file:///path/to/nodegroups';

/** What the page shows, where `...` stands for any lines and a duration for any other. */
function patternOf(shown: string) {
  const pattern = shown
    .replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&')
    .replaceAll('\\.\\.\\.\n', '(.*\n)+')
    .replaceAll(/\d+ms/g, '[\\d.]+ms');
  return new RegExp(`^${pattern}$`);
}

/** The reader's account, with the group that the page asks for. Its machines boot at once. */
async function startAccount() {
  const aws = new FakeAws({ reactionMs: 0, listingDelayMs: 0, operationMs: 0 });
  aws.addAutoScalingGroup({ name: 'workers', minSize: 0, maxSize: 2 });
  const { url, close } = await aws.listen();
  const variables = {
    AWS_ENDPOINT_URL: url,
    AWS_REGION: aws.settings.region,
    AWS_ACCESS_KEY_ID: 'simulated',
    AWS_SECRET_ACCESS_KEY: 'simulated',
    AWS_CONFIG_FILE: '/dev/null',
    AWS_SHARED_CREDENTIALS_FILE: '/dev/null',
    AWS_EC2_METADATA_DISABLED: 'true',
  };
  return { aws, variables, close };
}

/**
 * The install in `project` stands in for the page's own, and `imports` gives its name for each
 * entry point. Resolves with the cloud that stood in for the real one.
 */
export async function followGettingStarted(folder: string, { project, nodeFolder, imports }) {
  const { aws, variables, close } = await startAccount();
  const env = {
    ...variables,
    PATH: `${nodeFolder}${delimiter}${process.env.PATH}`,
    // What Node 22 prints on a terminal.
    NODE_OPTIONS: '--test-reporter=spec',
    // Were the command missing, npx would fetch a stranger's.
    npm_config_offline: 'true',
    npm_config_loglevel: 'error',
    npm_config_update_notifier: 'false',
  };
  const shell = (command: string) => run(folder, ['sh', '-c', `${command} 2>&1`], env);

  const save = (fileName: string, code: string) =>
    writeFileSync(
      join(folder, fileName),
      code.replaceAll(/(?<=from ')nodegroups[\w/]*/g, (name) => imports.get(name)),
    );

  async function runCommands(code: string) {
    for (const command of code.trim().split('\n')) {
      if (command !== INSTALL) await shell(command);
      else symlinkSync(join(project, 'node_modules'), join(folder, 'node_modules'));
    }
  }

  async function runSession(code: string) {
    for (const exchange of code.split(/^\$ /m).slice(1)) {
      const [command = '', ...shown] = exchange.split('\n');
      // This cloud's reads do not lag, and waiting as if they did would take minutes.
      const flags = command.includes(' verify ') ? ' --read-lag 1ms' : '';
      expect(await shell(command + flags)).toMatch(patternOf(shown.join('\n')));
    }
  }

  mkdirSync(folder);
  const page = readFileSync(join(root, 'docs/getting-started.md'), 'utf8');
  try {
    for (const { language, code, line, fileName } of codeBlocks(page)) {
      if (fileName) save(fileName, code);
      else if (language === 'sh') await runCommands(code);
      else if (language === 'console') await runSession(code);
      else throw new Error(`the block at line ${line} is neither a named file nor commands`);
    }
  } finally {
    await close();
  }
  return aws;
}
