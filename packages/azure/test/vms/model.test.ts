import { describe, it } from '@jest/globals';
import { createAzureVmProvider } from '@nodegroups/azure/vms';
import { FakeAzure } from '@nodegroups/testing';
import { assertModelHolds, type ModelAdapter } from '../../../../test/model/run.js';
import { faultsStruck, liveMachines } from '../kinds.js';
import { definitionOf, looseParts, PUT, SMALL, tagsOf } from './set-up.js';

const READ_LAG_MS = 10_000;
const TARGETS = [{ operation: PUT }, { kind: 'write' }, { kind: 'read' }] as const;

function adapter(zones): ModelAdapter {
  return {
    compareAndSet: false,
    readLagMs: READ_LAG_MS,
    create(clock) {
      const azure = new FakeAzure({ clock, latencyMs: 50, pageSize: 3 });
      const groups = [
        definitionOf('first', { zones }),
        definitionOf('second', { zones, vmSizes: ['Standard_D8s_v5'] }),
      ];
      const seen = { 'failed launch': 0, 'lagging read': 0 };
      let strangers = 0;

      // The provider may delete a VM unasked only if the simulation never gave it a host.
      const { clientOptions } = azure.connection;
      const cleanUps: { id: string; removals: number; resizes: number }[] = [];
      const sendRequest = (request) => {
        const all =
          request.method === 'DELETE' ? groups.flatMap(({ name }) => azure.machines(name)) : [];
        const { id, state, powerState } = all.find(({ name }) => request.url.includes(name)) ?? {};
        if (state === 'failed' && !powerState)
          cleanUps.push({ id, removals: azure.removals.length, resizes: azure.resizes.length });
        return clientOptions.httpClient.sendRequest(request);
      };
      /** Whether this is the first record of its VM's name after a clean-up. */
      const followsCleanUp = (list, idKey, at) =>
        cleanUps.some(
          (it) =>
            it.id === azure[list][at][idKey] &&
            azure[list].findIndex(
              (record, index) => index >= it[list] && record[idKey] === it.id,
            ) === at,
        );

      return {
        groups: groups.map(({ name }) => name),
        start: (options) =>
          createAzureVmProvider({
            ...azure.connection,
            clientOptions: { ...clientOptions, httpClient: { sendRequest } },
            readLagMs: READ_LAG_MS,
            owner: 'ci',
            groups,
            ...options,
            onEvent(event) {
              if (event.type === 'launch-failed') seen['failed launch']++;
              if (event.type === 'cloud-call' && azure.settings.readLagMs > 0)
                seen['lagging read']++;
              options.onEvent?.(event);
            },
          }),
        settle: () => clock.sleep(45_000),
        machines: (group) => liveMachines(azure, group),
        removals: () =>
          azure.removals.map((it, at) => ({
            id: it.id,
            cause:
              it.cause === 'eviction' || followsCleanUp('removals', 'id', at)
                ? 'outside'
                : it.cause,
          })),
        // A fallback takes the failed VM's name, and adds nothing.
        resizes: () =>
          azure.resizes.flatMap(({ group, from, to }, at) =>
            followsCleanUp('resizes', 'made', at) ? [] : { groupId: group, from, to },
          ),
        resize(group, size) {
          const live = liveMachines(azure, group);
          for (const id of live.slice(size)) azure.evict(id);
          for (let count = live.length; count < size; count++)
            azure.addVm({ name: `theirs${strangers++}`, size: SMALL, tags: tagsOf(group) });
        },
        evict: (id) => azure.evict(id),
        faults: {
          'stuck machine': () => azure.spoilNextDelete('never'),
          'hung read': () => azure.hangNextReply({ kind: 'read' }),
          'failed launch': (group, pick) =>
            azure.runOutOf(
              { group, zone: pick % 3 === 0 ? zones[0] : undefined },
              { available: pick % 2, leavesVms: pick % 4 < 3 },
            ),
          throttled: (_group, pick) =>
            azure.fail({ ...TARGETS[pick % 3], status: 429, retryAfterSeconds: 1 + (pick % 20) }),
          'server error': (_group, pick) =>
            azure.fail({
              ...TARGETS[pick % 3],
              status: 503,
              times: 1 + (pick % 5),
              applied: pick % 2 === 0,
            }),
          'lost reply': (_group, pick) =>
            azure.loseNextReply({ ...TARGETS[pick % 2], times: 1 + (pick % 5) }),
          'lagging read': (_group, pick) =>
            (azure.settings.readLagMs = READ_LAG_MS / (1 + (pick % 2))),
        },
        fired: () => ({
          ...seen,
          ...faultsStruck(
            azure,
            groups.map(({ name }) => name),
          ),
        }),
        heal() {
          azure.clearFaults();
          azure.settings.readLagMs = 0;
        },
        leaks: () => looseParts(azure),
      };
    },
  };
}

describe.each([
  ['one offer', []],
  ['a choice of zones', ['1', '2']],
])('plain VMs with %s', (_what, zones) => {
  it('keep their promises under concurrent writes and faults', async () => {
    await assertModelHolds(adapter(zones), { runs: 25 });
  });
});
