import { describe, expect, it } from '@jest/globals';
import { type ConformanceHarness, conformanceChecks } from '@nodegroups/testing';
import { KINDS, liveMachines, SIZE_WRITES } from './kinds.js';
import { simulate } from './set-up.js';
import { tappedClient } from './tapped-client.js';

const FOR_EVER_MS = 24 * 3_600_000;

function harness({ add, keepsTarget }, readLagMs): ConformanceHarness {
  const { azure, clock, start } = simulate({ readLagMs, latencyMs: 50, pageSize: 2 });
  const groups = [
    add(azure, 'first', 'Standard_D4s_v5'),
    add(azure, 'second', 'Standard_Novel_v1'),
  ] as const;
  azure.catalogue.setPrices('Standard_Novel_v1', { onDemand: 0.2 });
  let isOnOffer = true;
  const until = (arm) => {
    arm();
    return () => azure.clearFaults();
  };
  const denyReads = (filter) =>
    azure.fail({ ...filter, kind: 'read', status: 403, times: Infinity });
  let beforeNextWrite;
  const { clientOptions, interceptReads } = tappedClient(azure, (request) => {
    if (request.url.includes('/Microsoft.Resources/tags/')) return;
    beforeNextWrite?.(request);
    beforeNextWrite = undefined;
  });
  return {
    groups,
    clock,
    start(options) {
      if (isOnOffer) azure.catalogue.addSize({ name: 'Standard_Novel_v1', vcpus: 4, memoryGb: 16 });
      return start({ ...options, clientOptions });
    },
    settle: () => clock.sleep(45_000),
    machines: (group) => liveMachines(azure, group),
    calls: () => azure.calls,
    ...(keepsTarget && { targetSize: (group) => azure.capacity(group) }),
    resize: (group, size) => azure.resize(group, size),
    // An agent pool exists for as long as the configuration names it.
    ...(keepsTarget && { removeGroup: (group) => azure.removeGroup(group) }),
    useUnknownType: () => void (isOnOffer = false),
    failLaunches: (group) =>
      until(() => azure.runOutOfCapacity(group, { leavesVms: readLagMs === 0 })),
    ...(keepsTarget && {
      holdLaunches: (group) => until(() => azure.runOutOfCapacity(group, { silent: true })),
    }),
    // Agent pools share every read.
    ...(keepsTarget && {
      failReads: (group) => until(() => denyReads({ url: group.split('/')[0] })),
    }),
    failListing: () =>
      until(() =>
        denyReads({
          operation: keepsTarget ? 'virtualMachineScaleSets.list' : 'virtualMachines.list',
        }),
      ),
    interceptReads,
    refuseNextWrite: () => azure.fail({ operation: SIZE_WRITES, status: 403 }),
    loseNextReply: () => azure.loseNextReply({ operation: SIZE_WRITES }),
    ...(!keepsTarget && {
      refuseRemoval: (id) =>
        azure.fail({
          operation: 'virtualMachines.delete',
          url: `${id.split('/').at(-1)}?`,
          status: 403,
        }),
    }),
    breakMachine: (id) =>
      azure.setCondition(id, { provisioningState: 'Failed', powerState: 'stopped' }),
    raceNextWrite: (group, size) => void (beforeNextWrite = () => azure.resize(group, size)),
    failNextReply: () => azure.fail({ operation: SIZE_WRITES, status: 502, applied: true }),
    failNextOperation() {
      const code = 'InternalExecutionError';
      beforeNextWrite = ({ method }) =>
        method === 'POST' || method === 'DELETE'
          ? azure.spoilNextDelete('failed')
          : azure.runOutOfCapacity(groups[0], { code, once: true });
      return code;
    },
    throttleNextWrite: () => azure.fail({ operation: SIZE_WRITES, status: 429 }),
    throttleAfterNextWrite: () =>
      until(() =>
        azure.rewriteReplies({ operation: SIZE_WRITES }, (body) => {
          azure.fail({ status: 429, times: Infinity });
          return body;
        }),
      ),
    holdRemovals() {
      const { operationMs } = azure.settings;
      azure.settings.operationMs = FOR_EVER_MS;
      return () => {
        azure.settings.operationMs = operationMs;
        azure.finishOperations();
      };
    },
    setPageSize: (size) => void (azure.settings.pageSize = size),
    stopMachine: (id) => azure.setCondition(id, { powerState: 'deallocated' }),
    machineSize: () => ({ cores: 4, memoryBytes: 16 * 2 ** 30, diskBytes: 128 * 2 ** 30 }),
    inspect(id) {
      const { hostname, address, powerState } = azure
        .machines(groups[0])
        .find((it) => it.id === id)!;
      return { hostname, privateAddresses: [address], isStopped: powerState !== 'running' };
    },
  };
}

describe.each(KINDS)('$kind', (kind) => {
  describe.each([0, 5000])('whose reads lag by %i ms', (readLagMs) => {
    it.each(conformanceChecks(() => harness(kind, readLagMs)))('$name', async (check) => {
      // A batch delete is all or nothing, so there is no part to report.
      const cannotArise = check.law === 22 && kind.keepsTarget;
      expect((await check.run()).status).toBe(cannotArise ? 'skipped' : 'passed');
    });
  });
});
