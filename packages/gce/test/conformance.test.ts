import { describe, expect, it } from '@jest/globals';
import { createGceProvider } from '@nodegroups/gce';
import {
  conformanceChecks,
  type ConformanceHarness,
  FakeGce,
  ManualClock,
} from '@nodegroups/testing';
import { idsOf, liveIds, SETTLE_MS, ZONES } from './set-up.js';

const YEAR_MS = 365 * 24 * 3_600_000;
const RESIZING = { operation: /(create|delete)Instances/ };
/** A managed instance group has no bounds of its own, and no protection. */
const BEYOND_GCE = ['setMinimum', 'setProtection'];

function harnessOver(settings, description): ConformanceHarness {
  const clock = new ManualClock();
  const gce = new FakeGce({ clock, ...settings });
  const groups = ['first', 'second'] as const;
  for (const name of groups) gce.addManagedInstanceGroup({ name, ...description });
  const untilRestored = (group: string) => () => gce.restoreCapacity(group);
  const onNextWrite = (act: () => unknown) =>
    gce.rewriteReplies(RESIZING, (body) => {
      act();
      return body;
    });
  function failRecreation(id: string) {
    gce.runOutOfCapacity(groups[0], { machine: id });
    gce.evict(id);
  }
  const prices = { 'e2-standard-2': { onDemand: 0.07, spot: 0.02 } };

  let intercept;
  async function fetch(url, request) {
    const reply = await gce.connection.fetch!(url, request);
    const isRead = request.method === 'GET' || /\/(listManagedInstances|wait)\b/.test(url);
    const fault = isRead && (await intercept?.(url));
    if (!fault) return reply;
    if (fault === 'throttled') gce.throttle({ kind: 'read' });
    else gce.fail({ kind: 'read', status: 503 });
    return gce.connection.fetch!(url, request);
  }

  return {
    groups,
    clock,
    start: (options) => createGceProvider({ ...gce.connection, fetch, prices, ...options }),
    settle: () => clock.sleep(SETTLE_MS),
    machines: (group) => liveIds(gce, group),
    calls: () => gce.calls,
    targetSize: (group) => gce.capacity(group),
    resize: (group, size) => gce.resize(group, size),
    removeGroup: (group) => gce.removeGroup(group),
    async useUnknownType(group) {
      gce.setTemplate(group, { machineType: 'z9-huge-1' });
      await clock.sleep(SETTLE_MS);
    },
    failLaunches(group) {
      gce.runOutOfCapacity(group);
      return untilRestored(group);
    },
    holdLaunches(group) {
      gce.holdLaunches(group);
      return untilRestored(group);
    },
    holdRemovals() {
      const { operationMs } = gce.settings;
      gce.settings.operationMs = YEAR_MS;
      return () => {
        gce.settings.operationMs = operationMs;
        gce.finishOperations();
      };
    },
    failReads: (name) => gce.fail({ name, kind: 'read', status: 500, times: Infinity }),
    failListing: () => gce.fail({ operation: /\.list$/, status: 500, times: Infinity }),
    interceptReads(given) {
      intercept = given;
      return () => void (intercept = undefined);
    },
    refuseNextWrite: () => void gce.fail({ kind: 'write', status: 403 }),
    loseNextReply: () => void gce.loseNextReply(),
    refuseRemoval: (id) =>
      void gce.fail({ kind: 'write', name: id.split('/').at(-1), status: 403, times: Infinity }),
    breakMachine: failRecreation,
    failRecreation,
    // The write's operation has yet to act.
    raceNextWrite: (group, size) => void onNextWrite(() => gce.resize(group, size)),
    failNextReply: () => void gce.fail({ ...RESIZING, status: 502, applied: true }),
    failNextOperation() {
      gce.failOperation({ ...RESIZING, status: 403, code: 'PERMISSIONS_ERROR' });
      return 'PERMISSIONS_ERROR';
    },
    throttleNextWrite: () => void gce.throttle(RESIZING),
    throttleAfterNextWrite() {
      onNextWrite(() => gce.throttle({ times: Infinity }));
      return () => gce.clearFaults();
    },
    setPageSize(size) {
      gce.settings.pageSize = size;
      for (const name of groups) gce.configure(name, { listManagedInstancesResults: 'PAGINATED' });
    },
    stopMachine: (id) => gce.act(id, 'stop'),
    detachMachine: (id) => gce.act(id, 'abandon'),
    addStranger(group) {
      const id = gce.addLookalike(group);
      return { id, isRunning: () => gce.strays.includes(id) };
    },
    exists: (id) => [...idsOf(gce.machines(groups[0])), ...gce.strays].includes(id),
    machineSize: () => ({ cores: 2, memoryBytes: 8 * 2 ** 30, diskBytes: 100 * 2 ** 30 }),
    inspect(id) {
      const { name, address, state } = gce.machines(groups[0]).find((it) => it.id === id)!;
      return { hostname: name, privateAddresses: [address!], isStopped: state === 'stopped' };
    },
  };
}

describe.each([
  ['zonal, on a prompt Compute Engine', {}, {}],
  [
    'regional, on a slow one whose reads lag',
    { readLagMs: 8000, latencyMs: 200, schedulingMs: 3000, pageSize: 1 },
    { zones: ZONES, spot: true, properties: { listManagedInstancesResults: 'PAGINATED' } },
  ],
])('ManagedInstanceGroup, %s', (_name, settings, description) => {
  it.each(conformanceChecks(() => harnessOver(settings, description)))('$name', async (check) => {
    const { status, lacks } = await check.run();
    expect([status, lacks.filter((it) => !BEYOND_GCE.includes(it))]).toEqual(['passed', []]);
  });
});
