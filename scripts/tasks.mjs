// What each npm script does, once run.mjs has provided the toolchain.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { root, workspacePackages } from './workspace.mjs';

function run(command, args, options = {}) {
  const { status } = spawnSync(command, args, { cwd: root, stdio: 'inherit', ...options });
  if (status !== 0) process.exit(status ?? 1);
}

const node = (args, options) => run(process.execPath, args, options);
const tool = (args, options) => run('pnpm', ['exec', ...args], options);

// Standard output belongs to the task, so that it can be piped.
const TO_STDERR = { stdio: ['ignore', 2, 2] };

function installAndBuild() {
  const flags = ['--frozen-lockfile', '--ignore-scripts', '--prod=false', '--loglevel=error'];
  run('pnpm', ['install', ...flags, '--config.confirmModulesPurge=false'], TO_STDERR);
  const projects = [
    ...workspacePackages().map(({ directory }) => directory),
    join(root, 'examples'),
  ];
  tool(
    ['tsc', '-b', ...projects.filter((path) => existsSync(join(path, 'tsconfig.json')))],
    TO_STDERR,
  );
  // In a process of its own, since this one began before the install.
  node(['scripts/join-core.mjs']);
}

function jest(args, env = {}) {
  const flags = ['--experimental-vm-modules', '--disable-warning=ExperimentalWarning'];
  node([...flags, 'node_modules/jest/bin/jest.js', ...args], { env: { ...process.env, ...env } });
}

const callersDirectory = process.env.NODEGROUPS_CALLED_FROM ?? root;

const TASKS = {
  start(args) {
    if (args.length === 0) return node(['examples/dist/autoscaler/main.js']);
    // npm moves to the root, but the user's paths start from where they typed the command.
    node([join(root, 'packages/cli/dist/bin.js'), ...args], { cwd: callersDirectory });
  },
  pack: () => node(['scripts/pack.mjs']),
  bench: (args) => node(['bench/main.mjs', ...args]),
  test: (args) => jest(args),
  // The bare-metal lab mostly waits, for longer than all the rest take, so they run beside it.
  'test:integration': (args) => jest(['--maxWorkers=2', ...args], { NODEGROUPS_INTEGRATION: '1' }),
  check() {
    tool(['prettier', '--check', '--log-level=warn', '.']);
    tool(['oxlint', '--type-aware', '--deny-warnings']);
    tool(['depcruise', ...workspacePackages().map(({ name }) => `packages/${name}/src`)]);
    node(['scripts/root-manifest.mjs']);
    node(['scripts/api-reports.mjs']);
    node(['scripts/api-reference.mjs']);
    node(['scripts/check-types.mjs']);
    node(['scripts/check-docs.mjs']);
  },
  fix() {
    node(['scripts/root-manifest.mjs', '--update']);
    run('pnpm', ['install', '--no-frozen-lockfile', '--ignore-scripts', '--loglevel=error']);
    tool(['prettier', '--write', '--log-level=warn', '.']);
    node(['scripts/api-reports.mjs', '--update']);
    node(['scripts/api-reference.mjs', '--update']);
  },
};

export function perform(task, args) {
  // Two tasks that run side by side must not both install.
  if (!process.env.NODEGROUPS_IS_BUILT) installAndBuild();
  TASKS[task](args);
}
