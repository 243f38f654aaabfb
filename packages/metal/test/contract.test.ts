import { describe, expect, it } from '@jest/globals';
import { type ConformanceHarness, conformanceChecks, ManualClock } from '@nodegroups/testing';
import { assertModelHolds, assertSurvivesAWeek } from '../../../test/model/run.js';
import { MetalCloud } from './model-cloud.js';

function harness(): ConformanceHarness {
  const cloud = new MetalCloud(new ManualClock());
  const { clock, groups, rack } = cloud;
  const setDown = (groupId: string, isDown: boolean) =>
    cloud.hostsOf(groupId).forEach((host) => (host.isDown = isDown));
  return {
    groups,
    clock,
    start: (options) => cloud.start(options),
    async settle() {
      await cloud.settle();
      expect(cloud.leaks()).toEqual([]);
    },
    machines: (groupId) => cloud.machines(groupId),
    calls: () => rack.machines.flatMap(({ changes }) => changes.map(() => ({ write: true }))),
    launchErrorCode: 'unavailable',
    failLaunches(groupId) {
      const free = cloud.hostsOf(groupId).filter((host) => !host.cluster);
      for (const host of free) host.isDown = true;
      return () => setDown(groupId, false);
    },
    useUnknownType: (groupId) => setDown(groupId, true),
    machineSize: (groupId) => ({
      cores: cloud.hostsOf(groupId)[0].cores,
      memoryBytes: 32 * 2 ** 30,
      diskBytes: 100 * 2 ** 30,
    }),
  };
}

/** Reads come from memory, the lock keeps other writers out, and a write is one step with no reply. */
const NOT_ON_METAL = /^law (3|15|16|22):/;

const adapter = {
  create: (clock) => new MetalCloud(clock),
  compareAndSet: true,
  isExclusive: true,
  readLagMs: 0,
};

describe('the metal provider', () => {
  it.each(conformanceChecks(harness))('$name', async (check) => {
    const status = NOT_ON_METAL.test(check.name) ? 'skipped' : 'passed';
    expect(await check.run()).toMatchObject({ status });
  });

  it('keeps the invariants under random writes, faults and restarts', async () => {
    await assertModelHolds(adapter, { runs: 12 });
  });

  it('survives a simulated week', async () => {
    await assertSurvivesAWeek(adapter);
  });
});
