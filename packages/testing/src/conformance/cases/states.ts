// How a read shows a machine that neither starts nor plainly runs.
import { expectSame, expectSameIds, expectTrue } from '../expect.js';
import { type Case, failuresOf, idsOf, OLD_AGE_MS, placeholdersOf, type Trial } from '../trial.js';

const SHOW_DELETING = 'give a machine that the cloud is removing the state `deleting`';

/** Each about twice the last, so that some look falls after a read lag and before the machine is gone. */
const PAUSES_MS = [0, 1000, 2000, 4000, 8000, 16_000, 32_000];

function expectLeaving(when: string, trial: Trial, id: string): void {
  const { state = 'deleting' } = trial.instance(id) ?? {};
  expectSame(`the state of a deleted machine ${when}`, state, 'deleting');
  expectSame(`the target ${when}`, trial.group.targetSize, 1);
}

export const DELETING: Case = {
  mend: `${SHOW_DELETING}, and set \`readLagMs\` to the longest that a read can hide that`,
  async check(trial) {
    const [deleted = ''] = await trial.startWith(2);
    await trial.group.deleteNodes([deleted]);
    for (const ms of PAUSES_MS) {
      await trial.harness.clock?.sleep(ms);
      await trial.provider.refresh({ force: true });
      expectLeaving('while it goes', trial, deleted);
      if (!trial.instance(deleted)) return;
    }
  },
};

export const HELD_REMOVAL: Case = {
  mend: SHOW_DELETING,
  async check(trial) {
    const harness = trial.need('holdRemovals');
    const [deleted = ''] = await trial.startWith(2);
    trial.until(harness.holdRemovals(trial.group.id));
    await trial.group.deleteNodes([deleted]);
    await harness.settle();
    await trial.start();
    expectLeaving('after a restart', trial, deleted);
  },
};

/** A cloud may count it toward its target or not, but the read must agree with itself. */
export function expectStoppedMember(when: string, trial: Trial, id: string, all: string[]): void {
  const { group, provider } = trial;
  expectSameIds(`the instances ${when}`, idsOf(group.nodes()), all);
  expectSame(`the state of the stopped machine ${when}`, trial.instance(id)?.state, 'running');
  expectSame(`its presence ${when}`, provider.instancePresence(id), 'present');
  const counted = group.nodes().filter(({ countsTowardTarget }) => countsTowardTarget);
  expectSame(`the machines that count toward the target ${when}`, counted.length, group.targetSize);
}

export const STOPPED_OUTSIDE: Case = {
  mend: 'list a stopped machine as `running`, and as `standby` just if `targetSize` leaves it out',
  async check(trial) {
    const harness = trial.need('stopMachine');
    const ids = await trial.startWith(2);
    const [stopped = ''] = ids;
    await harness.stopMachine(stopped);
    await trial.settle();
    expectStoppedMember('after one of 2 was stopped', trial, stopped, ids);
    await trial.start();
    expectStoppedMember('after a restart', trial, stopped, ids);

    const all = [...ids, ...(await trial.grow(1))];
    expectStoppedMember('after an increase', trial, stopped, all);
    await trial.group.deleteNodes([stopped]);
    await trial.expectMachines('after deleting the stopped machine', all.slice(1));
  },
};

export const NOT_RECREATED: Case = {
  mend: 'give a machine that the cloud fails to recreate the state `unchanged`, and a `failure`',
  async check(trial) {
    const harness = trial.need('failRecreation');
    const [veteran = ''] = await trial.startWith(1);
    const expectUnhealthy = (when: string): void => {
      const { group } = trial;
      expectSame(`the failed launches ${when}`, idsOf(failuresOf(group)), []);
      expectSame(`the placeholders ${when}`, idsOf(placeholdersOf(group)), []);
      expectSame(`healthy, of that machine ${when}`, trial.instance(veteran)?.healthy, false);
      const isNamed = group.health.warnings.some((warning) => warning.includes(veteran));
      expectTrue(isNamed, `no warning names that machine ${when}`);
    };
    await harness.failRecreation(veteran);
    await trial.settle();
    expectUnhealthy('once a machine cannot be recreated');
    if (!trial.may('clock')) return;
    await harness.clock?.advance(OLD_AGE_MS);
    await trial.start();
    expectUnhealthy('after a restart');
  },
};
