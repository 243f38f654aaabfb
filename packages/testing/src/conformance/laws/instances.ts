import type { NodeGroup, NodeRef } from '@nodegroups/core';
import { DESCRIBED, STOP_AND_START } from '../cases/abilities.js';
import { DETACHED, PAGED, STRANGER } from '../cases/lists.js';
import { DELETING, HELD_REMOVAL, NOT_RECREATED, STOPPED_OUTSIDE } from '../cases/states.js';
import { expectSame, expectSameIds, expectTrue } from '../expect.js';
import {
  failuresOf,
  FOREIGN_ID,
  idsOf,
  type Law,
  OLD_AGE_MS,
  placeholdersOf,
  type Trial,
} from '../trial.js';

const STRANGERS: readonly NodeRef[] = [
  FOREIGN_ID,
  ...' |/|://|%|__proto__|azure://|aws:///|placeholder://'.split('|'),
  '',
  'x'.repeat(10_000),
  {},
  { metadata: { name: 'no-provider-id' }, spec: {} },
];

function expectPlaceholdersMakeUpTarget(when: string, group: NodeGroup): void {
  const live = group.nodes().filter((node) => !node.placeholder && node.countsTowardTarget);
  expectSame(
    `the placeholders' states ${when}`,
    placeholdersOf(group).map(({ state }) => state),
    Array.from({ length: Math.max(0, group.targetSize - live.length) }, () => 'creating'),
  );
}

async function checkOldFailures(trial: Trial): Promise<void> {
  const { provider, group } = trial;
  const expectAtMost = async (when: string, count: number): Promise<void> => {
    for (const step of [
      async () => {},
      () => provider.refresh({ force: true }),
      () => trial.settle(),
    ]) {
      await step();
      const found = failuresOf(group).length;
      expectTrue(found <= count, `${found} instances carry a failure ${when}; ${count} failed`);
    }
  };
  (await trial.growFailing(1))();
  await group.increaseSize(1);
  await expectAtMost('after a newer increase', 1);
  await group.deleteNodes(idsOf(failuresOf(group)));
  await trial.settle();
  await group.increaseSize(1);
  await expectAtMost('after the failed launch was cleared', 0);
}

export const INSTANCE_LAWS: readonly Law[] = [
  {
    number: 4,
    title: "an instance id equals its node's provider id",
    mend: "give each machine its node's `spec.providerID` as its id, and read every page",
    cases: [PAGED, DESCRIBED],
    async check(trial) {
      await trial.start();
      const ids = await trial.grow(2);
      expectSameIds('the instance ids', idsOf(trial.group.nodes()), ids);
      await trial.start();
      expectSameIds('the instance ids after a restart', idsOf(trial.group.nodes()), ids);
    },
  },
  {
    number: 5,
    title: 'each listed id maps to exactly one group',
    mend: "list only the group's own machines in `read`",
    async check(trial) {
      await trial.start();
      const { provider, group, other } = trial;
      await trial.grow(1, other);
      await trial.grow(1);
      await group.increaseSize(1);
      for (const owner of [group, other]) {
        for (const { id } of owner.nodes()) {
          for (const node of [id, { spec: { providerID: id } }]) {
            expectSame(`the group of ${id}`, provider.nodeGroupForNode(node)?.id, owner.id);
            const claimants = [group, other].filter((each) => each.belongs(node));
            expectSame(
              `the groups that claim ${id}`,
              claimants.map((each) => each.id),
              [owner.id],
            );
          }
        }
      }
    },
  },
  {
    number: 6,
    title: 'a foreign, empty or malformed id maps to no group',
    mend: 'make `machineKey` and `groupNameOf` return undefined for an id that is not yours',
    cases: [STRANGER],
    async check(trial) {
      await trial.start();
      await trial.grow(1);
      for (const node of STRANGERS) {
        const name = JSON.stringify(node).slice(0, 60);
        expectSame(`the group of ${name}`, trial.provider.nodeGroupForNode(node)?.id, undefined);
        expectSame(`belongs(${name})`, trial.group.belongs(node), false);
      }
    },
  },
  {
    number: 7,
    title: 'a machine is present, gone or unknown, and an unmanaged one is never gone',
    mend: 'give a machine that is being deleted the state `deleting`, and list every other',
    cases: [DELETING, HELD_REMOVAL, DETACHED],
    async check(trial) {
      await trial.start();
      const { provider, group } = trial;
      const [kept = '', deleted = ''] = await trial.grow(2);
      const expectPresence = (what: string, id: string, presence: string): void =>
        expectSame(`the presence of ${what}`, provider.instancePresence(id), presence);

      await group.deleteNodes([deleted]);
      expectPresence('a machine that is being deleted', deleted, 'gone');
      await trial.settle();
      expectPresence('a deleted machine', deleted, 'gone');
      expectPresence('a running machine', kept, 'present');
      expectPresence('a foreign machine', FOREIGN_ID, 'unknown');
      provider.unregisterNodeGroup(group.id);
      expectPresence('a machine of an unregistered group', kept, 'unknown');
    },
  },
  {
    number: 8,
    title: 'the target counts wanted machines, and is never clamped',
    mend: "give the cloud's own target as `targetSize`, with failed launches and without deleting machines",
    cases: [STOPPED_OUTSIDE, STOP_AND_START],
    async check(trial) {
      await trial.start();
      const ids = await trial.grow(3);
      await trial.start({ max: 2 });
      expectSame('a target above the maximum', trial.group.targetSize, 3);
      await trial.start({ min: 4 });
      expectSame('a target below the minimum', trial.group.targetSize, 3);

      await trial.start();
      await trial.group.deleteNodes(ids.slice(0, 1));
      await trial.provider.refresh({ force: true });
      expectSame('the target while one of 3 is deleting', trial.group.targetSize, 2);
      await trial.settle();
      if (!trial.may('failLaunches')) return;
      await trial.growFailing(1);
      expectSame('the target with 2 running and 1 failed', trial.group.targetSize, 3);
    },
  },
  {
    number: 9,
    title: 'placeholders make up the target, with ids that last and are never reused',
    mend: "give the cloud's own target as `targetSize`, and not the number of its machines",
    async check(trial) {
      await trial.start();
      await trial.group.increaseSize(2);
      expectPlaceholdersMakeUpTarget('after an increase', trial.group);
      const used = idsOf(placeholdersOf(trial.group));
      await trial.settle();
      expectPlaceholdersMakeUpTarget('once the machines run', trial.group);

      await trial.start();
      const unfilled = await trial.growUnfilled(2);
      if (!unfilled) await trial.group.increaseSize(1);
      expectPlaceholdersMakeUpTarget('after another increase', trial.group);
      const placeholders = idsOf(placeholdersOf(trial.group));
      const all = [...used, ...placeholders];
      expectSame(`the distinct ids among ${all.join(', ')}`, new Set(all).size, all.length);
      if (!unfilled) return;
      await trial.settle();
      expectSameIds(
        'the placeholders after a refresh',
        idsOf(placeholdersOf(trial.group)),
        placeholders,
      );
    },
  },
  {
    number: 10,
    title: 'a failed launch is listed as creating, with the reason',
    mend: "give a failed launch the state `creating` and a `failure`, with the cloud's code mapped to ours",
    async check(trial) {
      const { launchErrorCode = 'out-of-capacity' } = trial.need('failLaunches');
      await trial.start();
      await trial.grow(1);
      await trial.growFailing(2);
      const failed = failuresOf(trial.group);
      expectSame('the number of failed instances', failed.length, 2);
      for (const { state, failure } of failed) {
        expectSame('the state of a failed launch', state, 'creating');
        expectSame('the code of its failure', failure?.code, launchErrorCode);
        expectTrue(failure?.message, 'a failure has no message');
      }
    },
  },
  {
    number: 11,
    title: 'a failure taints neither a newer request nor a machine that has run',
    mend: 'give `launchFailure` its time, and a broken machine its `createdAt` or the state `unchanged`',
    cases: [NOT_RECREATED],
    async check(trial) {
      trial.need('failLaunches');
      await trial.start();
      const [veteran = ''] = await trial.grow(1);
      await checkOldFailures(trial);

      const harness = trial.may('breakMachine');
      if (!harness) return;
      await harness.breakMachine(veteran);
      await trial.settle();
      expectSame('failures once a running machine breaks', idsOf(failuresOf(trial.group)), []);
      if (!trial.may('clock')) return;
      await harness.clock?.advance(OLD_AGE_MS);
      await trial.start();
      expectSame('failures after a restart', idsOf(failuresOf(trial.group)), []);
    },
  },
];
