import { CloudError, createProvider } from '@nodegroups/core';
import type { ConformanceHarness } from '@nodegroups/testing';
import { MemoryCloud, type MemoryCloudOptions } from './cloud.js';
import { GIB, memoryDriver } from './driver.js';
import { addressOf, hostnameOf } from './extras.js';
import { NO_STOCK } from './group.js';

/** The kinds of cloud that core must fit. */
export const CLOUD_KINDS: [string, MemoryCloudOptions][] = [
  [
    'resizes, with failed machines and ETags',
    { failsAs: 'machine', readLagMs: 10_000, latencyMs: 50 },
  ],
  [
    'resizes, with placeholders and no ETags',
    { compareAndSet: false, readLagMs: 5000, latencyMs: 50 },
  ],
  [
    'launches, with failed machines',
    { shape: 'launch', failsAs: 'machine', readLagMs: 5000, latencyMs: 50 },
  ],
  ['launches, and forgets failures', { shape: 'launch' }],
];

export function memoryHarness(cloud = new MemoryCloud()): ConformanceHarness {
  cloud.addGroup('a');
  cloud.addGroup('b');
  const until = (id: string, fault: object, cure: object) => {
    Object.assign(cloud.group(id), fault);
    return () => Object.assign(cloud.group(id), cure).fillSoon();
  };
  const first = cloud.group('a');
  const afterNextWrite = (run) => cloud.intercept({ on: 'write', stage: 'reply', run });
  return {
    groups: ['a', 'b'],
    clock: cloud.clock,
    start: (options) => createProvider(memoryDriver(cloud), options),
    settle: () => cloud.settle(),
    machines: (id) => cloud.group(id).ids,
    calls: () => cloud.calls,
    resize: (id, size) => cloud.group(id).resize(size),
    removeGroup: (id) => void cloud.groups.delete(id),
    useUnknownType: (id) => void (cloud.group(id).cores = 0),
    failLaunches: (id) => until(id, { stock: 0 }, { stock: Infinity }),
    failReads: (groupId) => cloud.refuse('read', 'unavailable', { groupId, times: Infinity }),
    failListing: () => cloud.refuse('list', 'unavailable', { times: Infinity }),
    interceptReads(intercept) {
      const run = async ({ operation, groupId = 'all' }) => {
        const fault = await intercept(`${operation} ${groupId}`);
        if (fault) throw new CloudError(fault, `the cloud says ${fault}`);
      };
      const ends = ['list', 'read'].map((on) =>
        cloud.intercept({ on, stage: 'reply', times: Infinity, run }),
      );
      return () => ends.forEach((end) => end());
    },
    refuseNextWrite: () => void cloud.refuse('write', 'permission-denied'),
    loseNextReply: () => void cloud.disconnect('write'),
    refuseRemoval: (id) => void cloud.locked.add(id),
    breakMachine: (id) => first.change(id, { state: 'creating', failure: NO_STOCK }),
    failRecreation: (id) => first.change(id, { state: 'unchanged', failure: NO_STOCK }),
    holdRemovals() {
      first.sticks = true;
      return () => {
        first.sticks = false;
        for (const { id, state } of first.machines)
          if (state === 'deleting') first.remove(id, 'named');
      };
    },
    raceNextWrite: (id, size) =>
      void cloud.intercept({ on: 'write', run: () => cloud.group(id).resize(size) }),
    hasNoPrecondition: cloud.shape === 'resize' && !cloud.compareAndSet,
    failNextReply: () =>
      void afterNextWrite(() => {
        throw new CloudError('unavailable', 'HTTP 502', { effect: 'unknown' });
      }),
    throttleNextWrite: () => void cloud.refuse('write', 'throttled'),
    throttleAfterNextWrite() {
      afterNextWrite(() => cloud.refuse('read', 'throttled', { times: Infinity }));
      return () => cloud.clearInterceptions();
    },
    stopMachine: (id) => first.change(id, { power: 'off' }),
    detachMachine(id) {
      first.machines = first.machines.filter((machine) => machine.id !== id);
      first.setTarget(first.live.length);
    },
    machineSize: () => ({ cores: first.cores, memoryBytes: first.cores * 4 * GIB }),
    inspect: (id) => ({
      hostname: hostnameOf(id),
      privateAddresses: [addressOf(id)],
      isStopped: first.live.some((machine) => machine.id === id && machine.power === 'off'),
      ...first.data.get(id),
    }),
    ...(cloud.shape === 'resize' && {
      targetSize: (id) => cloud.group(id).target,
      holdLaunches: (id) => until(id, { held: true }, { held: false }),
      setMinimum: (id, minSize) =>
        void (cloud.group(id).extras = { limits: { minSize, maxSize: 9 } }),
    }),
  };
}
