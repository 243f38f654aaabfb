// Installs the real programs that integration tests run, from conda-forge or npm, once per machine.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readlink, rm, symlink } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export const KUBERNETES_VERSION = '1.34.3';
/** One minor older, for an upgrade to start from. */
export const PREVIOUS_KUBERNETES_VERSION = '1.33.4';
export const ETCD_VERSION = '3.4.16';

const kubernetes = (version) =>
  ['server', 'client', 'node'].map((part) => `kubernetes-${part}=${version}`);

const CONDA = {
  program: 'micromamba',
  args: ['create', '--yes', '--quiet', '--override-channels', '--channel', 'conda-forge'],
  bin: 'bin',
};
const NPM = {
  program: 'npm',
  args: ['install', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'],
  bin: 'node_modules/.bin',
};
/** Those that their makers publish on npm. */
const FROM_NPM = new Set(['azurite']);

/** Each tool has its own prefix, so that a test downloads only what it runs. */
const TOOLS = new Map([
  ['etcd', [`etcd=${ETCD_VERSION}`]],
  ['kubernetes', kubernetes(KUBERNETES_VERSION)],
  ['previous-kubernetes', kubernetes(PREVIOUS_KUBERNETES_VERSION)],
  ['helm', ['kubernetes-helm=4.2.0']],
  ['moto', ['moto=5.1.22', 'flask=3.1.3', 'flask-cors=6.0.2', 'python=3.12']],
  ['azurite', ['azurite@3.37.0']],
]);

/** Where programs are installed: `NODEGROUPS_TOOLS_DIR`, or the ignored `.cache/tools`. */
export function toolsDirectory() {
  return resolve(
    process.env.NODEGROUPS_TOOLS_DIR ||
      fileURLToPath(new URL('../../.cache/tools', import.meta.url)),
  );
}

/**
 * Resolves with the folder that holds a tool's programs, installing it if need be.
 *
 * @param {'etcd' | 'kubernetes' | 'previous-kubernetes' | 'helm' | 'moto' | 'azurite'} name
 */
export async function installTool(name) {
  const packages = TOOLS.get(name);
  if (!packages) throw new Error(`no tool "${name}"; there are ${[...TOOLS.keys()].join(', ')}`);

  const source = FROM_NPM.has(name) ? NPM : CONDA;
  const pins = createHash('sha256').update(packages.join(' ')).digest('hex').slice(0, 8);
  const link = join(toolsDirectory(), `${name}-${pins}`);
  if (!existsSync(link)) {
    await mkdir(toolsDirectory(), { recursive: true });
    await oneInstallerAtATime(async () => {
      if (!existsSync(link)) await install(source, packages, link);
    });
  }
  return join(link, source.bin);
}

// A conda prefix cannot be moved, so a link publishes it: nobody sees half an installation.
async function install({ program, args }, packages, link) {
  const attempt = await mkdtemp(`${link}.`);
  try {
    await promisify(execFile)(program, [...args, '--prefix', join(attempt, 'env'), ...packages], {
      maxBuffer: Infinity,
    });
    await symlink(join(basename(attempt), 'env'), link);
  } catch (cause) {
    await rm(attempt, { recursive: true, force: true });
    if (cause.code === 'EEXIST') return;
    const reason =
      cause.code === 'ENOENT'
        ? `${program} is not on PATH. Integration tests use it to fetch programs`
        : cause.message;
    throw new Error(`cannot install ${packages.join(', ')}: ${reason}`, { cause });
  }
}

// Only saves downloads: two processes that both take over a dead one's lock still install safely.
async function oneInstallerAtATime(run) {
  const lock = join(toolsDirectory(), 'installer.pid');
  for (;;) {
    try {
      await symlink(String(process.pid), lock);
      break;
    } catch (error) {
      if (error.code !== 'EEXIST') throw error;
    }
    const holder = await readlink(lock).catch(() => undefined);
    if (holder !== undefined && !isAlive(Number(holder))) await rm(lock, { force: true });
    else await sleep(250);
  }
  try {
    await run();
  } finally {
    await rm(lock, { force: true });
  }
}

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return error.code === 'EPERM';
  }
}
