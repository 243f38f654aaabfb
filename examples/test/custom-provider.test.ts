import { describe, expect, it } from '@jest/globals';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { waitFor } from '@nodegroups/core';
import { conformanceChecks, type ConformanceHarness } from '@nodegroups/testing';
import { connect } from '../../packages/grpc/test/support/client.js';
// The build's copy, since the workers are real Node processes.
import { listProcesses, startProcess } from '../dist/custom-provider/processes.js';
import createProcessProvider from '../dist/custom-provider/provider.js';

/** Nothing lies between this provider and its processes that could lose or refuse a request. */
const NOT_EXERCISED = [16, 22];

async function until(holds: () => Promise<boolean>) {
  while (!(await holds())) await setTimeout(20);
}

function processHarness() {
  const directory = mkdtempSync(join(tmpdir(), 'nodegroups-'));
  const pool = (group) => join(directory, `pool-${group}`);
  const calls: { write: boolean }[] = [];
  const namesOf = async (group, ...statuses) =>
    (await listProcesses(pool(group)))
      .filter(({ status }) => statuses.includes(status))
      .map(({ name }) => name);
  const plant = (group, ...path) => {
    const planted = join(pool(group), ...path);
    mkdirSync(join(planted, '..'), { recursive: true });
    writeFileSync(planted, '');
    return () => rmSync(join(pool(group), path[0]), { recursive: true });
  };

  const harness = {
    groups: ['a', 'b'],
    start: (options) =>
      createProcessProvider({
        ...options,
        cloudConfig: directory,
        onEvent(event) {
          if (event.type === 'cloud-call') calls.push(event);
          options.onEvent?.(event);
        },
      }),
    settle: async () => {
      for (const group of ['a', 'b'])
        await until(async () => (await namesOf(group, 'starting', 'stopping')).length === 0);
    },
    machines: async (group) =>
      (await namesOf(group, 'starting', 'up', 'refused')).map((name) => `process://${name}`),
    calls: () => calls,
    async resize(group, size) {
      for (let count = (await namesOf(group, 'up')).length; count < size; count++)
        await startProcess(pool(group), `theirs-${count}`);
    },
    failLaunches: (group) => plant(group, 'out-of-stock'),
    failReads: (group) => plant(group, 'broken', 'pid', 'is-a-folder'),
    // A worker stops when its folder goes.
    close: () => rmSync(directory, { recursive: true, force: true, maxRetries: 5 }),
  } satisfies ConformanceHarness;
  return { ...harness, directory, pool };
}

describe('the custom provider', () => {
  it.each(conformanceChecks(processHarness))('keeps $name', async (check) => {
    expect((await check.run()).status).toBe(
      NOT_EXERCISED.includes(check.law) ? 'skipped' : 'passed',
    );
  });

  it('starts a real process, ends it, and keeps any group inside its directory', async () => {
    const { start, close, directory, pool } = processHarness();
    const provider = await start({ nodes: ['0:1:../up'] });
    try {
      const group = provider.nodeGroup('../up');
      const wait = { timeoutMs: 120_000 };
      const { instances } = await waitFor(provider, await group.increaseSize(1), wait);
      const folder = join(pool('..%2Fup'), instances[0]!.id.slice('process://'.length));
      const pid = Number(readFileSync(join(folder, 'pid'), 'utf8'));
      expect([readdirSync(directory), process.kill(pid, 0)]).toEqual([['pool-..%2Fup'], true]);

      expect(
        (await waitFor(provider, await group.deleteNodes([instances[0]!.id]), wait)).status,
      ).toBe('done');
      expect(existsSync(folder)).toBe(false);
      await until(() =>
        Promise.resolve(pid)
          .then((id) => !process.kill(id, 0))
          .catch(() => true),
      );
    } finally {
      await provider.cleanup();
      close();
    }
  });

  it('starts one process for a name that is sent twice', async () => {
    const { pool, settle, machines, close } = processHarness();
    try {
      const pid = () => readFileSync(join(pool('a'), 'once', 'pid'), 'utf8');
      await startProcess(pool('a'), 'once');
      const first = pid();
      await startProcess(pool('a'), 'once');
      await settle();
      expect([await machines('a'), pid()]).toEqual([['process://once'], first]);
    } finally {
      close();
    }
  });

  it('runs under nodegroups serve', async () => {
    const { directory, machines, settle, close } = processHarness();
    const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
    const flags = {
      '--cloud-provider': path('../dist/custom-provider/provider.js'),
      '--cloud-config': directory,
      '--nodes': '0:5:a',
      '--address': '127.0.0.1:0',
      '--http-address': '127.0.0.1:0',
    };
    const server = spawn(
      process.execPath,
      [path('../../packages/cli/dist/bin.js'), 'serve', ...Object.entries(flags).flat()],
      { stdio: ['ignore', 'pipe', 'inherit'] },
    );
    const exited = once(server, 'exit');
    const serving = new Promise<string>((resolve, reject) => {
      createInterface(server.stdout).on(
        'line',
        (line) => line.includes('"serving"') && resolve(JSON.parse(line).address),
      );
      exited.then(() => reject(new Error('serve has ended')), reject);
    });
    let client;
    try {
      client = connect(Number((await serving).split(':')[1]));
      await client.call('NodeGroupIncreaseSize', { id: 'a', delta: 2 });
      await settle();
      const [victim, kept] = await machines('a');
      await client.call('NodeGroupDeleteNodes', { id: 'a', nodes: [{ providerID: victim }] });
      await settle();
      await client.call('Refresh');

      expect(await machines('a')).toEqual([kept]);
      expect((await client.call('NodeGroupNodes', { id: 'a' })).instances).toMatchObject([
        { id: kept },
      ]);
    } finally {
      client?.close();
      server.kill();
      await exited;
      close();
    }
  });
});
