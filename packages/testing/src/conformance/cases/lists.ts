// Which machines a read shows as the group's.
import { errorOf, expectSame, expectSameIds, expectTrue } from '../expect.js';
import { type Case, idsOf } from '../trial.js';

export const PAGED: Case = {
  mend: 'follow every list to its last page, as `collectPages` does',
  async check(trial) {
    const harness = trial.need('setPageSize');
    const ids = await trial.startWith(3);
    harness.setPageSize(1);
    await trial.start();
    const groups = trial.provider.nodeGroups().map(({ id }) => id);
    expectSameIds('the groups, in pages of 1', groups, harness.groups);
    expectSameIds('the instances, in pages of 1', idsOf(trial.group.nodes()), ids);
    // Whatever the order of the pages, one of these is not on the first.
    await trial.group.deleteNodes(ids.slice(1));
    await trial.expectMachines('after a delete, with lists in pages of 1', ids.slice(0, 1));
  },
};

export const STRANGER: Case = {
  mend: 'tell members by the tag or link that makes them so, never by their name or place, in `departed` too',
  async check(trial) {
    const harness = trial.need('addStranger');
    const ids = await trial.startWith(1);
    const { provider, group } = trial;
    const stranger = await harness.addStranger(group.id);
    await trial.settle();
    expectSameIds('the instances, with a stranger beside them', idsOf(group.nodes()), ids);
    expectSame('the group of a stranger', provider.nodeGroupForNode(stranger.id)?.id, undefined);

    const error = await errorOf(
      'deleting a stranger',
      group.deleteNodes([stranger.id], { force: true }),
    );
    await group.deleteNodes(ids);
    await trial.expectMachines('after deleting the only member', []);
    expectTrue(await stranger.isRunning(), 'a machine that is no member was removed');
    expectTrue(error, 'the delete of a running machine that never was a member is reported done');
  },
};

export const DESTROYED: Case = {
  mend: 'have `remove` destroy the machine. One that only leaves its group still costs money',
  async check(trial) {
    const harness = trial.need('exists');
    const [deleted = '', kept = ''] = await trial.startWith(2);
    await trial.group.deleteNodes([deleted]);
    await trial.settle();
    expectSame('whether a deleted machine exists', await harness.exists(deleted), false);
    expectSame('whether the other exists', await harness.exists(kept), true);
  },
};

export const DETACHED: Case = {
  mend: 'leave out `unlistedMeansGone`, and do not call a machine `deleting` that leaves alive',
  async check(trial) {
    const harness = trial.need('detachMachine');
    const [detached = '', kept = ''] = await trial.startWith(2);
    await harness.detachMachine(detached);
    await trial.expectMachines('after one of 2 was detached', [kept]);
    const presence = trial.provider.instancePresence(detached);
    expectTrue(presence !== 'gone', 'a machine that left its group alive is called gone');
  },
};
