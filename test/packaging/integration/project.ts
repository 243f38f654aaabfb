import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readManifest, root } from '../../../scripts/workspace.mjs';

/** A user's shell: none of the flags, npm settings and AWS account of the run that this test is part of. */
const USER_ENV = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) =>
      !/^(NODE_OPTIONS|NODE_PATH|NODE_ENV|FORCE_COLOR|JEST_.*|AWS_.*|npm_config_(package|local_prefix))$/.test(
        name,
      ),
  ),
);

export function attempt(cwd: string, [command, ...args]: string[], env = {}) {
  return new Promise<{ ok: boolean; stdout: string; stderr: string }>((resolve) => {
    const options = { cwd, env: { ...USER_ENV, ...env }, maxBuffer: Infinity };
    execFile(command!, args, options, (error, stdout, stderr) =>
      resolve({ ok: !error, stdout, stderr }),
    );
  });
}

/** Resolves with standard output, or rejects with all that the program printed. */
export async function run(cwd: string, command: string[], env = {}) {
  const { ok, stdout, stderr } = await attempt(cwd, command, env);
  if (!ok) throw new Error(`${command.join(' ')} failed:\n${stdout}${stderr}`);
  return stdout;
}

/** The script behind one of the workspace's tools. Its shim would put the workspace on NODE_PATH. */
export function tool(packageName: string, command: string) {
  const directory = join(root, 'node_modules', packageName);
  const { bin } = JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8'));
  return [process.execPath, join(directory, typeof bin === 'string' ? bin : bin[command])];
}

/** Commits the working tree, as it is now, to a new repository. */
export async function snapshotRepository(directory: string) {
  const listed = await run(root, ['git', 'ls-files', '-z', '-co', '--exclude-standard']);
  for (const path of listed.split('\0').filter((each) => each && existsSync(join(root, each))))
    cpSync(join(root, path), join(directory, path));
  const git = ['git', '-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
  await run(directory, [...git, 'init']);
  await run(directory, [...git, 'add', '--all']);
  await run(directory, [...git, 'commit', '--no-gpg-sign', '--no-verify', '--message=Snapshot']);
}

/** Installs `sources` in an empty project, and adds the user's code, with `rename` applied to its imports. */
export async function makeProject(directory: string, sources: string[], rename) {
  mkdirSync(directory);
  writeFileSync(join(directory, 'package.json'), '{ "private": true }');
  await run(directory, [
    'npm',
    'install',
    '--prefer-offline',
    '--no-audit',
    '--no-fund',
    ...sources,
  ]);

  const consumer = join(root, 'test/packaging/consumer');
  for (const file of readdirSync(consumer)) {
    const text = readFileSync(join(consumer, file), 'utf8').replace(/@nodegroups\/[\w/]+/g, rename);
    const names = file === 'typed.ts' ? ['typed.mts', 'typed.cts'] : [file];
    for (const name of names) writeFileSync(join(directory, name), text);
  }
}

/** Fetches the oldest Node that the package supports, and resolves with its folder. */
export async function oldestNode(cwd: string) {
  const version = readManifest(root).engines.node.replace('>=', '');
  const npx = ['npm', 'exec', '--yes', '--prefer-offline', `--package=node@${version}`, '--'];
  const node = (await run(cwd, [...npx, 'node', '--print', 'process.execPath'])).trim();
  const found = await run(cwd, [node, '--version']);
  // With npm's ignore-scripts, the `node` package installs nothing and the host's Node answers.
  if (!found.startsWith(`v${version}.`))
    throw new Error(`asked for Node ${version}, and got ${found}`);
  return dirname(node);
}
