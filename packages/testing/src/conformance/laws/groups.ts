import { FAILED_PART } from '../cases/failed-reads.js';
import { errorOf, expectRejection, expectSame, expectSameIds, expectTrue } from '../expect.js';
import { FOREIGN_ID, idsOf, type Law, runningOf, type Trial, Untestable } from '../trial.js';

const offered = ({ provider }: Trial): string[] => provider.nodeGroups().map(({ id }) => id);

export const GROUP_LAWS: readonly Law[] = [
  {
    number: 1,
    title: 'reads make no cloud call',
    mend: 'make calls only when core calls the driver',
    async check(trial) {
      const harness = trial.need('calls');
      await trial.start({ min: 1, max: 4 });
      const ids = await trial.grow(2);
      // Long enough for any cache to expire.
      await harness.clock?.advance(3_600_000);
      const { provider, group } = trial;
      const before = harness.calls().length;

      expectSameIds('the groups', offered(trial), harness.groups);
      expectSame('bounds and target', [group.minSize, group.maxSize, group.targetSize], [1, 4, 2]);
      expectSame('the number of instances', group.nodes().length, 2);
      for (const id of [...ids, FOREIGN_ID]) {
        provider.nodeGroupForNode(id);
        provider.instancePresence(id);
        group.belongs(id);
      }
      await harness.settle();
      expectSame('the calls that reads made', harness.calls().length - before, 0);
    },
  },
  {
    number: 2,
    title: 'group ids are unique and stable, and a vanished group refuses writes',
    mend: 'give a group the same id in every listing, and leave one out only when it is gone',
    async check(trial) {
      await trial.start();
      const { provider, group, other } = trial;
      const { groups } = trial.harness;
      await trial.grow(1);
      expectSameIds('the groups after a refresh', offered(trial), groups);
      expectSame('the target on a handle from before it', group.targetSize, 1);

      provider.unregisterNodeGroup(other.id);
      await trial.settle();
      expectSameIds('the groups after unregistering one', offered(trial), [group.id]);
      const registered = await provider.registerNodeGroup(`0:2:${other.id}`);
      expectSameIds('the groups after registering it again', offered(trial), groups);

      const harness = trial.may('removeGroup');
      if (!harness) return;
      await harness.removeGroup(other.id);
      await harness.settle();
      expectSameIds('the groups before the next refresh', offered(trial), groups);
      await trial.settle();
      expectSameIds('the groups after one vanished', offered(trial), [group.id]);
      expectSame('exists, of the vanished group', registered.exists, false);
      await trial.expectRefused('growing it', 'not-found', () => registered.increaseSize(1));
    },
  },
  {
    number: 3,
    title: 'a failed refresh keeps the last state, marked stale',
    mend: 'reject when a read or a listing fails, and never return an empty or partial one',
    cases: [FAILED_PART],
    async check(trial) {
      const [reads, listing] = [trial.may('failReads'), trial.may('failListing')];
      if (!reads && !listing) throw new Untestable('failReads or failListing');
      await trial.start();
      const ids = await trial.grow(2);
      const { provider, group, other, harness } = trial;
      const expectStale = (when: string): void => {
        expectSameIds(`the groups ${when}`, offered(trial), harness.groups);
        expectSameIds(`the instances ${when}`, idsOf(group.nodes()), ids);
        expectSame(`the target ${when}`, group.targetSize, 2);
        expectTrue(group.health.error, `health.error is not set ${when}`);
      };
      const expectRecovery = async (restore: () => void): Promise<void> => {
        restore();
        await trial.settle();
        expectSame('health.error once the fault is over', group.health.error?.message, undefined);
      };

      if (reads) {
        await other.increaseSize(1);
        await harness.settle();
        const restore = reads.failReads(group.id);
        const error = await errorOf('a refresh', provider.refresh({ force: true }));
        expectSame('the error of a refresh in which one group fails', error?.message, undefined);
        expectStale('after a failed read');
        expectSame("the other group's running machines", runningOf(other).length, 1);
        await expectRecovery(restore);
      }
      if (listing) {
        const restore = listing.failListing();
        await expectRejection('a refresh whose listing fails', provider.refresh({ force: true }));
        expectStale('after a failed listing');
        await expectRecovery(restore);
      }
    },
  },
];
