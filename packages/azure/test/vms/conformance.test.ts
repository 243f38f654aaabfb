import { describe, expect, it } from '@jest/globals';
import { createAzureVmProvider } from '@nodegroups/azure/vms';
import { type ConformanceHarness, conformanceChecks } from '@nodegroups/testing';
import { liveMachines } from '../kinds.js';
import { simulate } from '../set-up.js';
import { tappedClient } from '../tapped-client.js';
import { definitionOf, tagsOf } from './set-up.js';

function harness(zones, readLagMs): ConformanceHarness {
  const { azure, clock } = simulate({ readLagMs, latencyMs: 50, pageSize: 2 });
  const groups = [definitionOf('first', { zones }), definitionOf('second', { zones })];
  let beforeNextWrite;
  const { clientOptions, interceptReads } = tappedClient(azure, (request) => {
    beforeNextWrite?.(request);
    beforeNextWrite = undefined;
  });
  return {
    groups: ['first', 'second'],
    clock,
    start: (options) =>
      createAzureVmProvider({
        ...azure.connection,
        clientOptions,
        owner: 'ci',
        groups,
        ...options,
      }),
    settle: () => clock.sleep(45_000),
    machines: (group) => liveMachines(azure, group),
    calls: () => azure.calls,
    resize(group, size) {
      for (let at = liveMachines(azure, group).length; at < size; at++)
        azure.addVm({ name: `theirs${at}`, tags: tagsOf(group) });
    },
    useUnknownType: () => void (groups[1].vmSizes = ['Standard_Novel_v1']),
    failLaunches: (group) => azure.runOutOf({ group }),
    failListing: () =>
      azure.fail({ operation: 'virtualMachines.list', status: 403, times: Infinity }),
    interceptReads,
    refuseNextWrite: () => azure.fail({ kind: 'write', status: 403 }),
    failNextReply: () => azure.fail({ kind: 'write', status: 502, applied: true }),
    throttleNextWrite: () => azure.fail({ kind: 'write', status: 429 }),
    throttleAfterNextWrite() {
      azure.rewriteReplies({ kind: 'write' }, (body) => {
        azure.fail({ status: 429, times: Infinity });
        return body;
      });
      return () => azure.clearFaults();
    },
    failNextOperation() {
      const code = 'InternalExecutionError';
      beforeNextWrite = ({ method }) =>
        method === 'DELETE'
          ? azure.spoilNextDelete('failed')
          : azure.runOutOf({}, { code, once: true });
      return code;
    },
    holdRemovals() {
      const { operationMs } = azure.settings;
      azure.settings.operationMs = 24 * 3_600_000;
      return () => {
        azure.settings.operationMs = operationMs;
        azure.finishOperations();
      };
    },
    setPageSize: (size) => void (azure.settings.pageSize = size),
    stopMachine: (id) => azure.setCondition(id, { powerState: 'deallocated' }),
    machineSize: () => ({ cores: 2, memoryBytes: 8 * 2 ** 30 }),
    inspect(id) {
      const { hostname, address, powerState, userData, tags } = azure
        .machines('first')
        .find((it) => it.id === id)!;
      return {
        hostname,
        privateAddresses: [address],
        isStopped: powerState !== 'running',
        userData,
        tags,
      };
    },
    loseNextReply: () => azure.loseNextReply(),
    refuseRemoval: (id) =>
      azure.fail({ operation: 'virtualMachines.delete', url: id.split('/').at(-1), status: 403 }),
    breakMachine: (id) =>
      azure.setCondition(id, { provisioningState: 'Failed', powerState: 'stopped' }),
  };
}

describe.each([
  ['one offer', []],
  ['a choice of zones', [1, 2]],
])('plain VMs with %s', (_what, zones) => {
  describe.each([0, 5000])('whose reads lag by %i ms', (readLagMs) => {
    it.each(conformanceChecks(() => harness(zones, readLagMs)))('$name', async (check) => {
      expect(await check.run()).toMatchObject({ status: 'passed' });
    });
  });
});
