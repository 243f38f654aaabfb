import { describe, it } from '@jest/globals';
import { createAzureProvider } from '@nodegroups/azure';
import { FakeAzure } from '@nodegroups/testing';
import { assertProtectionHolds } from '../../../test/model/protection.js';
import {
  assertModelHolds,
  assertSurvivesAWeek,
  type ModelAdapter,
} from '../../../test/model/run.js';
import { faultsStruck, KINDS, liveMachines, SIZE_WRITES } from './kinds.js';

const READ_LAG_MS = 10_000;
const LONGEST_PLAN_MS = 15_000;
const LAGGING = ['all', 'groups', 'machines'] as const;
const TARGETS = [{ operation: SIZE_WRITES }, { kind: 'write' }, { kind: 'read' }] as const;

/** An agent pool has no compare-and-set: a deployment has no precondition on the VMs that exist. */
function adapter(
  { kind, add, keepsTarget },
  settings = {},
  compareAndSet = keepsTarget,
): ModelAdapter {
  return {
    compareAndSet,
    readLagMs: READ_LAG_MS,
    create(clock) {
      const azure = new FakeAzure({
        clock,
        latencyMs: 50,
        pageSize: 3,
        // With no target to go by, the model knows of another writer's resize only by its machines.
        listingDelayMs: keepsTarget && !settings.deleteMachinesKeepsCount ? 2000 : 0,
        ...settings,
      });
      const groups = [
        add(azure, 'first', 'Standard_D2s_v5'),
        add(azure, 'second', 'Standard_D8s_v5'),
      ];
      const seen = { 'failed launch': 0, 'lagging read': 0 };
      const onEvent = (event) => {
        if (event.type === 'launch-failed') seen['failed launch']++;
        if (event.type !== 'cloud-call' || event.write) return;
        const lastWrite = azure.calls.findLast(({ write, status = 500 }) => write && status < 300);
        if (lastWrite && clock.now() < lastWrite.at + azure.settings.readLagMs)
          seen['lagging read']++;
      };
      const madeOutside: { name: string; at: number }[] = [];
      /** The documented race: another tool made the VM too late for a deployment's read to show it. */
      const lostIndexRace = (name) =>
        madeOutside.some(
          (made) =>
            made.name === name &&
            azure.calls.some(
              ({ operation, at }) =>
                operation === 'deployments.createOrUpdate' &&
                at >= made.at - azure.settings.latencyMs &&
                at <= made.at + READ_LAG_MS + LONGEST_PLAN_MS,
            ),
        );

      return {
        groups,
        start: (options) =>
          createAzureProvider({
            ...azure.connection,
            readLagMs: READ_LAG_MS,
            ...options,
            onEvent(event) {
              onEvent(event);
              options.onEvent?.(event);
            },
          }),
        async settle() {
          await clock.sleep(45_000);
          if (!azure.settings.deleteMachinesKeepsCount) return;
          // As the docs advise, someone cancels the placeholders that deletes leave.
          for (const group of groups) azure.resize(group, liveMachines(azure, group).length);
          await clock.sleep(45_000);
        },
        machines: (group) => liveMachines(azure, group),
        // A count that deletes do not lower cannot be held against the calls. The machines still are.
        targetSize:
          keepsTarget && !azure.settings.deleteMachinesKeepsCount
            ? (group) => azure.capacity(group)
            : undefined,
        deletesKeepTarget: azure.settings.deleteMachinesKeepsCount,
        removals: () =>
          azure.removals.map(({ id, cause }) => ({
            id,
            cause: cause === 'eviction' ? 'outside' : cause,
          })),
        resizes: () => azure.resizes.map(({ group, from, to }) => ({ groupId: group, from, to })),
        resize(group, size) {
          const before = liveMachines(azure, group);
          azure.resize(group, size);
          for (const { id, name } of azure.machines(group))
            if (!before.includes(id)) madeOutside.push({ name, at: clock.now() });
        },
        evict: (id) => azure.evict(id),
        // The pools share their reads.
        hangNextRead: kind.includes('scale set')
          ? (group) => azure.hangNextReply({ operation: /VMs.list|Machines.list/, url: group })
          : undefined,
        faults: {
          // A VMs pool takes no write at all while a delete runs.
          ...(kind !== 'a VMs pool' && { 'stuck machine': () => azure.spoilNextDelete('never') }),
          'hung read': () => azure.hangNextReply({ kind: 'read' }),
          'failed launch': (group, pick) =>
            azure.runOutOfCapacity(group, { available: pick % 2, leavesVms: pick % 4 < 2 }),
          throttled: (_group, pick) =>
            azure.fail({ ...TARGETS[pick % 3], status: 429, retryAfterSeconds: 1 + (pick % 20) }),
          'server error': (_group, pick) =>
            azure.fail({
              ...TARGETS[pick % 3],
              status: 503,
              times: 1 + (pick % 5),
              applied: pick % 2 === 0,
            }),
          'lost reply': (_group, pick) => azure.loseNextReply(TARGETS[pick % 2]),
          'lagging read': (_group, pick) =>
            Object.assign(azure.settings, {
              readLagMs: READ_LAG_MS / (1 + (pick % 2)),
              laggingReads: LAGGING[pick % 3],
            }),
        },
        fired: () => ({ ...seen, ...faultsStruck(azure, groups) }),
        heal() {
          azure.clearFaults();
          azure.settings.readLagMs = 0;
        },
        leaks: () => [
          ...azure.parts().flatMap(({ id, attached }) => (attached ? [] : [id])),
          ...azure.redeployed.flatMap((name) =>
            lostIndexRace(name) ? [] : `${name} was overwritten`,
          ),
          // This answer excuses a race, but only one that adds a machine.
          ...azure.removals.flatMap(({ id, cause }) =>
            azure.settings.removalsKeepEtag && cause === 'scale-in' ? `${id} was lost` : [],
          ),
        ],
      };
    },
  };
}

describe.each(KINDS)('$kind', (kind) => {
  it('keeps its promises under concurrent writes and faults', async () => {
    await assertModelHolds(adapter(kind), { runs: 25 });
  });

  it('loses no machine and leaks nothing in a week', async () => {
    await assertSurvivesAWeek(adapter(kind));
  });
});

it('a uniform scale set spares the machines that it says are protected', async () => {
  await assertProtectionHolds(adapter(KINDS[0]));
});

it('a Flexible set spares them too, even if no read shows their protection', async () => {
  await assertProtectionHolds(adapter(KINDS[1], { flexibleHidesProtection: true }), { runs: 10 });
});

describe('with pages so small that most writes go out on a peek', () => {
  const [uniform, flexible] = KINDS;
  it.each([
    ['a uniform set', uniform, {}, true],
    ['a Flexible set', flexible, {}, true],
    ['a set whose ETag a delete leaves', uniform, { removalsKeepEtag: true }, false],
  ])('%s keeps its promises', async (_what, kind, settings, compareAndSet) => {
    await assertModelHolds(adapter(kind, { ...settings, pageSize: 1 }, compareAndSet), {
      runs: 15,
    });
  });
});

describe('the unfavourable answer to an assumption', () => {
  const [uniform, flexible, , vmsPool] = KINDS;
  // assumptions.test.ts shows what the first three cost.
  it.each([
    ['patchIgnoresIfMatch', uniform, false],
    ['removalsKeepEtag', uniform, false],
    ['deleteMachinesKeepsCount', vmsPool, true],
    ['expandedListLacksModels', flexible, true],
    ['flexibleListsGoneMembers', flexible, true],
  ])('%s costs no more than the docs say', async (setting, kind, compareAndSet) => {
    await assertModelHolds(adapter(kind, { [setting]: true }, compareAndSet), {
      runs: 15,
      shrink: false,
    });
  });
});
