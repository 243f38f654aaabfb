import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import {
  allInOneName,
  entryPoints,
  readManifest,
  root,
  workspacePackages,
} from '../../../scripts/workspace.mjs';
import { followGettingStarted } from './getting-started.js';
import { attempt, makeProject, oldestNode, run, snapshotRepository, tool } from './project.js';

const scratch = mkdtempSync(join(tmpdir(), 'nodegroups-install-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

const ENTRY_POINTS = workspacePackages().flatMap(({ manifest }) =>
  entryPoints(manifest).map((stem) => `${manifest.name}/${stem}`.replace(/\/index$/, '')),
);

/** The SDKs that a user adds to use a lock. */
const PEERS = Object.entries(readManifest(root).peerDependencies).map((peer) => peer.join('@'));

async function expectCleanTarball(tarball: string, { hasTypes }) {
  const files = await run(scratch, ['tar', '-tzf', tarball]);
  expect(files.split('\n')).toEqual(
    expect.arrayContaining(['package/LICENSE', 'package/README.md']),
  );
  expect(files).not.toMatch(/tsbuildinfo|\/src\/|\/test\//);
  expect(await run(scratch, [...tool('publint', 'publint'), '--strict', tarball])).toContain(
    'All good',
  );
  if (!hasTypes) return;
  const attw = tool('@arethetypeswrong/cli', 'attw');
  expect(await run(scratch, [...attw, '--no-definitely-typed', tarball])).toContain(
    'No problems found',
  );
}

function itServesAUser(project: string, rename: (name: string) => string) {
  const names = ENTRY_POINTS.map(rename);

  it('scales a group on each cloud from an ES module', async () => {
    expect(JSON.parse(await run(project, [process.execPath, 'scale.mjs']))).toEqual({
      azure: ['running', 'running'],
      aws: ['running', 'running'],
      gce: ['running', 'running'],
      requireSharesTheModule: true,
    });
  });

  it('loads every entry point with `import` and with `require`, and no SDK with core', async () => {
    const script = `require(${JSON.stringify(rename('@nodegroups/core'))});
      const sdks = Object.keys(require.cache).filter((path) => /@azure|@aws-sdk|google-auth|@grpc|ssh2/.test(path));
      const names = ${JSON.stringify(names)};
      Promise.all(names.map(async (name) => require(name) === await import(name)))
        .then((same) => console.log(JSON.stringify({ sdks, same })));`;
    expect(JSON.parse(await run(project, [process.execPath, '--eval', script]))).toEqual({
      sdks: [],
      same: names.map(() => true),
    });
  });

  it('scales a group on each cloud from a default jest', async () => {
    const jest = [...tool('jest', 'jest'), '--json', `--cacheDirectory=${join(scratch, 'jest')}`];
    const report = await run(project, jest, { ENTRY_POINTS: JSON.stringify(names) });
    expect(JSON.parse(report).numPassedTests).toBe(3 + names.length);
  });

  it('has sound types, as an ES module and as CommonJS', async () => {
    const all = names.map((name, index) => `export * as entry${index} from '${name}';`).join('\n');
    for (const file of ['all.mts', 'all.cts']) writeFileSync(join(project, file), all);
    const { ok, stdout } = await attempt(project, [
      ...tool('typescript', 'tsc'),
      ...'--noEmit --strict --module nodenext --target es2023 --types node'.split(' '),
      ...`typed.mts typed.cts all.mts all.cts --typeRoots`.split(' '),
      join(root, 'node_modules/@types'),
    ]);
    // Declarations are checked too, but only ours are ours to answer for.
    const isTheirs = (line) => /^node_modules\/(?!@?nodegroups)/.test(line);
    const errors = stdout.split('\n').filter((line) => line.includes('error TS'));
    expect(errors.filter((line) => !isTheirs(line))).toEqual([]);
    expect(ok || errors.length > 0).toBe(true);
  });

  it("leaves the locks' SDKs to those who use them", async () => {
    const query = await run(project, ['npm', 'query', '[name*="nodegroups"]']);
    const optional = JSON.parse(query).flatMap(({ dependencies, peerDependenciesMeta = {} }) =>
      Object.keys(peerDependenciesMeta).filter(
        (name) => peerDependenciesMeta[name].optional && !dependencies[name],
      ),
    );
    expect(new Set(optional)).toEqual(new Set(['@aws-sdk/client-dynamodb', '@azure/storage-blob']));
  });

  it('has the command', async () => {
    const command = join(project, 'node_modules/.bin/nodegroups');
    expect(await run(project, [command, '--version'])).toBe(`${readManifest(root).version}\n`);
    for (const cloud of ['azure', 'aws', 'gce']) {
      const grow = [command, '--simulate', '--cloud-provider', cloud, 'grow', 'web', '2'];
      expect(await run(project, grow)).toBe('Growing "web" from 3 to 5.\n');
    }
  });
}

/** An install that is made once, by the first test that needs it. */
function install(name: string, rename: (name: string) => string, sources: () => Promise<string[]>) {
  const project = join(scratch, name);
  let made: Promise<void> | undefined;
  const make = () =>
    (made ??= sources().then((ours) => makeProject(project, [...ours, ...PEERS], rename)));
  return { name, project, rename, make };
}

const release = join(scratch, 'release');
const fromTarballs = install(
  'from-tarballs',
  (name) => name,
  async () => {
    await run(root, [process.execPath, 'scripts/pack.mjs', release]);
    return readdirSync(release).map((file) => join(release, file));
  },
);
const fromGit = install('from-git', allInOneName, async () => {
  const repository = join(scratch, 'repository');
  await snapshotRepository(repository);
  return [`git+${pathToFileURL(repository).href}`];
});

describe('the tarballs', () => {
  const { project, rename, make } = fromTarballs;
  beforeAll(make);

  itServesAUser(project, rename);

  it.each(workspacePackages())('pass publint and attw: $name', async ({ name, manifest }) => {
    const tarball = join(release, `nodegroups-${name}-${manifest.version}.tgz`);
    await expectCleanTarball(tarball, { hasTypes: 'exports' in manifest });
  });

  it.each([
    ['core', []],
    ['testing', []],
    ['azure', ['@azure']],
    ['aws', ['@aws-sdk']],
    ['gce', ['google-auth-library']],
  ])('bring with %s only the SDKs %j', async (name, sdks) => {
    const query = await run(project, ['npm', 'query', `[name="@nodegroups/${name}"] *`]);
    const brought = new Set(JSON.parse(query).map((found) => found.name.split('/')[0]));
    const heavy = ['@azure', '@aws-sdk', 'google-auth-library', '@grpc', '@kubernetes', 'ssh2'];

    expect(brought).toContain('p-retry');
    expect(heavy.filter((sdk) => brought.has(sdk))).toEqual(sdks);
  });
});

describe('an install from git', () => {
  const { project, rename, make } = fromGit;
  beforeAll(make);

  itServesAUser(project, rename);

  it('passes publint and attw', async () => {
    // By tar, since `npm pack` would run the build again.
    await run(project, ['cp', '-R', 'node_modules/nodegroups', join(scratch, 'package')]);
    await run(scratch, ['tar', '-czf', 'nodegroups.tgz', '--exclude=node_modules', 'package']);
    await expectCleanTarball(join(scratch, 'nodegroups.tgz'), { hasTypes: true });
  });
});

describe('the getting-started page', () => {
  let nodeFolder: string;
  beforeAll(async () => {
    nodeFolder = await oldestNode(scratch);
  });

  // Side by side, since `verify` mostly waits.
  it.concurrent.each([fromTarballs, fromGit])(
    'works on the oldest Node, and shows what it prints: $name',
    async ({ name, project, rename, make }) => {
      await make();
      const aws = await followGettingStarted(join(scratch, `reader-${name}`), {
        project,
        nodeFolder,
        imports: new Map(ENTRY_POINTS.map((point) => [allInOneName(point), rename(point)])),
      });

      expect([aws.capacity('workers'), aws.machines('workers')]).toEqual([0, []]);
      expect(new Set(aws.removals.map(({ cause }) => cause))).toEqual(new Set(['named']));
    },
  );
});
