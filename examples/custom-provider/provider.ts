// A complete provider, whose machines are processes on this computer:
//   nodegroups serve --cloud-provider ./examples/dist/custom-provider/provider.js --nodes 0:5:workers
import { randomUUID } from 'node:crypto';
import { join, resolve } from 'node:path';
import {
  type CloudProvider,
  createProvider,
  type Driver,
  type LaunchDriver,
  type Machine,
  type ProviderOptions,
} from '@nodegroups/core';
import { WriteTally } from '@nodegroups/core/driver';
import { listProcesses, type LocalProcess, startProcess, stopProcess } from './processes.js';

const SCHEME = 'process://';

const STATES: Record<LocalProcess['status'], Omit<Machine, 'id'> | undefined> = {
  starting: { state: 'creating' },
  up: { state: 'running' },
  stopping: { state: 'deleting' },
  refused: {
    state: 'creating',
    failure: { code: 'out-of-capacity', message: 'the pool is marked out of stock' },
  },
  crashed: {
    state: 'creating',
    failure: { code: 'unknown', message: 'the process ended before it was ready' },
  },
  // It has run, so it must never be shown as a failed launch.
  exited: undefined,
};

function groupDriver(pool: string): LaunchDriver {
  return {
    // No process can leave its pool alive.
    unlistedMeansGone: true,
    async read() {
      const machines = (await listProcesses(pool)).flatMap(({ name, status }) => {
        const state = STATES[status];
        return state ? [{ id: SCHEME + name, ...state }] : [];
      });
      return { machines };
    },
    // Named after the write, so that sending it again starts nothing more.
    async launch(count, { writeId = randomUUID() }) {
      const names = Array.from({ length: count }, (_, index) => `${writeId}-${index}`);
      for (const name of names) await startProcess(pool, name);
      return { machineIds: names.map((name) => SCHEME + name) };
    },
    async remove(machines) {
      const tally = new WriteTally();
      for (const machine of machines) {
        await stopProcess(pool, machine.id.slice(SCHEME.length)).then(
          () => tally.reach([machine]),
          (thrown: unknown) => tally.fail(thrown),
        );
      }
      tally.conclude();
    },
    template: async () => ({ cores: 1, memoryBytes: 2 ** 30, instanceType: 'process' }),
  };
}

function processDriver(directory: string): Driver {
  // Encoded and prefixed, so that no group's name can lead out of the directory.
  const poolOf = (name: string): string => join(directory, `pool-${encodeURIComponent(name)}`);
  return {
    name: 'process',
    list: async ({ names }) => names.map((id) => ({ id, driver: groupDriver(poolOf(id)) })),
  };
}

/** `cloudConfig`, which `--cloud-config` sets, is the directory that holds the pools. */
export default function createProcessProvider(
  options: ProviderOptions & { cloudConfig?: string },
): Promise<CloudProvider> {
  return createProvider(processDriver(resolve(options.cloudConfig ?? '.cache/processes')), options);
}
