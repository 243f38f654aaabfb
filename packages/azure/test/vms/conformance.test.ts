import { describe, expect, it } from '@jest/globals';
import { createAzureVmProvider } from '@nodegroups/azure/vms';
import { type ConformanceHarness, conformanceChecks } from '@nodegroups/testing';
import { liveMachines } from '../kinds.js';
import { simulate } from '../set-up.js';
import { definitionOf, tagsOf } from './set-up.js';

function harness(zones, readLagMs): ConformanceHarness {
  const { azure, clock } = simulate({ readLagMs, latencyMs: 50, pageSize: 2 });
  const groups = [definitionOf('first', { zones }), definitionOf('second', { zones })];
  return {
    groups: ['first', 'second'],
    clock,
    start: (options) =>
      createAzureVmProvider({ ...azure.connection, owner: 'ci', groups, ...options }),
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
    refuseNextWrite: () => azure.fail({ kind: 'write', status: 403 }),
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
      expect((await check.run()).status).toBe('passed');
    });
  });
});
