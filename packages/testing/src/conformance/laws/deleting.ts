import { PROTECTED } from '../cases/abilities.js';
import { DESTROYED } from '../cases/lists.js';
import { expectRejection, expectSame, expectSameIds } from '../expect.js';
import { failuresOf, FOREIGN_ID, idsOf, type Law, placeholdersOf } from '../trial.js';

export const DELETE_LAWS: readonly Law[] = [
  {
    number: 18,
    title: 'a delete removes only the machines named, and lowers the target to match',
    mend: 'remove machines by name, and lower the target for each that is not in `keepTarget`',
    cases: [DESTROYED, PROTECTED],
    async check(trial) {
      await trial.start();
      const { group } = trial;
      const [first = '', second = '', third = '', fourth = ''] = await trial.grow(4);
      await trial.expectNoWrite('deleting an empty list', () => group.deleteNodes([]));
      // The middle ones: a cloud left to choose takes the oldest or the newest.
      await group.deleteNodes([second, { spec: { providerID: third } }]);
      await trial.expectMachines('after deleting 2 of 4', [first, fourth]);
    },
  },
  {
    number: 19,
    title: 'a whole delete is checked first, and the minimum protects only working machines',
    mend: 'remove each machine that `remove` is given, even a protected or failed one, and name only real departures in `departed`',
    async check(trial) {
      await trial.start({ min: 2 });
      const { group, other } = trial;
      const [theirs = ''] = await trial.grow(1, other);
      const ids = await trial.grow(3);
      const [ours = '', ...rest] = ids;
      const remove = (nodes: readonly string[]) => () => group.deleteNodes(nodes);

      await trial.expectRefused('a delete past the minimum', 'out-of-bounds', remove(rest));
      await trial.expectRefused("naming another group's", 'not-a-member', remove([ours, theirs]));
      await trial.expectRefused('naming a foreign id', 'not-a-member', remove([ours, FOREIGN_ID]));
      await trial.expectMachines('after refused deletes', ids);
      expectSameIds("the other group's machines", await trial.machines(other), [theirs]);

      if (group.setProtection) await group.setProtection([ours], true);
      else trial.lacks.add('setProtection');
      await remove([ours])();
      await trial.expectMachines('after deleting a machine, protected if it can be', rest);
      await trial.expectNoWrite('deleting a machine that has left', remove([ours]));

      if (!trial.may('failLaunches')) return;
      await trial.start({ min: 3 });
      await trial.growFailing(1);
      await trial.group.deleteNodes(idsOf(failuresOf(trial.group)));
      await trial.expectMachines('after clearing a failed launch at the minimum', rest);
    },
  },
  {
    number: 20,
    title: 'deleting a machine twice lowers the target once',
    mend: 'lower the target once for each machine, and give one that is being deleted the state `deleting`',
    async check(trial) {
      await trial.start();
      const { provider, group } = trial;
      const [first = '', second = '', ...rest] = await trial.grow(4);
      await group.deleteNodes([first, first]);
      expectSame('the target after naming one of 4 twice', group.targetSize, 3);
      await group.deleteNodes([first]);
      await provider.refresh({ force: true });
      await Promise.all([group.deleteNodes([first, second]), group.deleteNodes([second])]);
      await trial.expectMachines('after deleting 2 of 4, again and again', rest);
    },
  },
  {
    number: 21,
    title: 'deleting a placeholder cancels it, unless it has filled',
    mend: 'set just the size that `resize` is given, and remove by name a machine that is listed before it exists',
    async check(trial) {
      await trial.start();
      const { group } = trial;
      await group.increaseSize(2);
      const filled = idsOf(placeholdersOf(group));
      await trial.harness.settle();
      const ids = await trial.machines();
      await group.deleteNodes(filled);
      await trial.expectMachines('after deleting placeholders that had filled', ids, 2);

      const unfilled = await trial.growUnfilled(2);
      if (!unfilled) return;
      const [cancelled = '', ...kept] = idsOf(unfilled);
      await group.deleteNodes([cancelled]);
      await trial.expectMachines('after deleting one of 2 placeholders', ids, 3);
      const wanted = group.nodes().filter(({ state }) => state === 'creating');
      expectSameIds('the placeholders left', idsOf(wanted), kept);
      await trial.expectNoWrite('deleting it again', () => group.deleteNodes([cancelled]));
    },
  },
  {
    number: 22,
    title: 'a partly failed delete names the part that was accepted',
    mend: 'give the error the effect `partial` and the machines reached in `accepted`, as `WriteTally` does',
    async check(trial) {
      const harness = trial.need('refuseRemoval');
      await trial.start();
      const ids = await trial.grow(3);
      harness.refuseRemoval(ids[1] ?? '');
      const { effect, accepted = [] } = await expectRejection(
        'a delete of which the cloud refuses a part',
        trial.group.deleteNodes(ids.slice(0, 2)),
      );
      const left = ids.filter((id) => !accepted.includes(id));
      expectSame('the effect', effect, accepted.length > 0 ? 'partial' : 'none');
      expectSame('the target right after it', trial.group.targetSize, left.length);
      await trial.expectMachines('beside those that the error names as accepted', left);
    },
  },
  {
    number: 23,
    title: 'a forced delete skips the minimum, never membership',
    mend: "give the cloud's own bounds as `limits`, and spare the target for the machines in `keepTarget`",
    async check(trial) {
      await trial.start({ min: 3 });
      const { group, other } = trial;
      const theirs = await trial.grow(1, other);
      const [first = '', second = '', third = ''] = await trial.grow(3);
      const force = (nodes: readonly string[]) => group.deleteNodes(nodes, { force: true });

      await trial.expectRefused("forcing out another group's", 'not-a-member', () => force(theirs));
      await force([first]);
      await trial.expectMachines('after a forced delete at the minimum', [second, third]);

      const harness = trial.may('setMinimum');
      if (!harness) return;
      await harness.setMinimum(group.id, 2);
      await trial.settle();
      await force([second]);
      await trial.expectGrown("after a forced delete at the cloud's own minimum", [third], 2);
      expectSame('whether that machine stayed', (await trial.machines()).includes(second), false);
    },
  },
];
