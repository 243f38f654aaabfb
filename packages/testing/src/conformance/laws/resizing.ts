import { KEYED_LAUNCH } from '../cases/abilities.js';
import { FAILED_READ_IN_WRITE } from '../cases/failed-reads.js';
import { RACE, RACE_AFTER_READ, RACED_DECREASE, UNDOING_DECREASE } from '../cases/races.js';
import { THROTTLED, THROTTLED_AFTER, THROTTLED_READS } from '../cases/throttling.js';
import { AWAITED, FAILED_OPERATION, FAILED_REPLY, LOST_DELETE } from '../cases/writes.js';
import { errorOf, expectRejection, expectSame, expectTrue } from '../expect.js';
import { type Law, runningOf } from '../trial.js';

const OWN_KEY =
  'carry out each write as it is given, under its own idempotency key: `call.writeId`';

/** How each of several concurrent writes ended, in a fixed order. */
async function outcomesOf(writes: readonly Promise<unknown>[]): Promise<string[]> {
  const errors = await Promise.all(writes.map((write) => errorOf('a concurrent write', write)));
  return errors.map((error) => error?.code ?? 'accepted').sort();
}

export const RESIZE_LAWS: readonly Law[] = [
  {
    number: 12,
    title: 'an increase is whole, positive and within the maximum',
    mend: OWN_KEY,
    async check(trial) {
      await trial.start({ max: 3 });
      const { group } = trial;
      const ids = await trial.grow(1);
      for (const delta of [0, -1, 1.5, NaN, Infinity]) {
        await trial.expectRefused(`increaseSize(${delta})`, 'invalid-argument', () =>
          group.increaseSize(delta),
        );
      }
      await trial.expectRefused('passing the maximum', 'out-of-bounds', () =>
        group.increaseSize(3),
      );
      await group.increaseSize(2);
      await trial.expectGrown('after growing to the maximum', ids, 3);
    },
  },
  {
    number: 13,
    title: 'a write resolves on acceptance, and no refresh undoes it',
    mend: 'resolve when the cloud accepts a write, and set `readLagMs` to the longest that a read can trail one',
    cases: [AWAITED, FAILED_OPERATION],
    async check(trial) {
      await trial.start();
      const { provider, group } = trial;
      const expectToLast = async (what: string, write: () => Promise<unknown>, target: number) => {
        const earlier = errorOf('a refresh', provider.refresh({ force: true }));
        await write();
        expectSame(`the target right after ${what}`, group.targetSize, target);
        await earlier;
        expectSame(`the target after a refresh begun before ${what}`, group.targetSize, target);
        await provider.refresh({ force: true });
        expectSame(`the target after a refresh that follows ${what}`, group.targetSize, target);
        await trial.expectTarget(`long after ${what}`, target);
      };

      await expectToLast('an increase', () => group.increaseSize(2), 2);
      const ids = await trial.machines();
      await expectToLast('a delete', () => group.deleteNodes(ids.slice(0, 1)), 1);
      const holding = trial.may('holdLaunches');
      if (!holding) return;
      trial.until(holding.holdLaunches(group.id));
      await expectToLast('an increase that stays unfilled', () => group.increaseSize(1), 2);
      expectSame('the machines running', runningOf(group).length, 1);
    },
  },
  {
    number: 14,
    title: 'concurrent writes add up, and respect the bounds together',
    mend: OWN_KEY,
    async check(trial) {
      await trial.start({ min: 1, max: 3 });
      const { group } = trial;
      const increases = await outcomesOf([1, 1, 1, 1].map((delta) => group.increaseSize(delta)));
      const threeOfFour = ['accepted', 'accepted', 'accepted', 'out-of-bounds'];
      expectSame('4 increases of 1, with room for 3', increases, threeOfFour);
      await trial.expectGrown('after concurrent increases', [], 3);

      const ids = await trial.machines();
      const deletes = await outcomesOf(ids.map((id) => group.deleteNodes([id])));
      expectSame('3 deletes of 1, with room for 2', deletes, threeOfFour.slice(1));
      await trial.expectGrown('after concurrent deletes', [], 1);
    },
  },
  {
    number: 15,
    title: 'a write starts from a fresh size',
    mend: 'read the cloud in `read`, never a cache',
    cases: [RACE, RACE_AFTER_READ],
    async check(trial) {
      const harness = trial.need('resize');
      await trial.start();
      await trial.grow(1);
      await harness.resize(trial.group.id, 3);
      await harness.settle();
      const ids = await trial.machines();
      await trial.group.increaseSize(1);
      await trial.expectGrown('after adding 1 to the 3 that another writer left', ids, 4);
    },
  },
  {
    number: 16,
    title: 'a refused write changes nothing, and a lost reply is never resent',
    mend: "turn your SDK's retries off or pass `call.writeId` as the idempotency key, and give the effect `none` only to a refusal",
    cases: [
      FAILED_REPLY,
      THROTTLED,
      THROTTLED_AFTER,
      THROTTLED_READS,
      KEYED_LAUNCH,
      LOST_DELETE,
      FAILED_READ_IN_WRITE,
    ],
    async check(trial) {
      const harness = trial.need('loseNextReply');
      await trial.start();
      const { group } = trial;
      const ids = await trial.grow(1);

      harness.loseNextReply();
      const lost = await errorOf('an increase whose reply is lost', group.increaseSize(2));
      expectTrue(lost?.effect !== 'none', 'an increase that took effect reports the effect "none"');
      await trial.expectGrown('after adding 2 to 1 with a lost reply', ids, 3);

      const refusing = trial.may('refuseNextWrite');
      if (!refusing) return;
      const machines = await trial.machines();
      for (const [what, write] of [
        ['a refused increase', () => group.increaseSize(1)],
        ['a refused delete', () => group.deleteNodes(ids)],
      ] as const) {
        refusing.refuseNextWrite();
        expectSame(`the effect of ${what}`, (await expectRejection(what, write())).effect, 'none');
        expectSame(`the target right after ${what}`, group.targetSize, 3);
        await trial.expectMachines(`after ${what}`, machines);
      }
    },
  },
  {
    number: 17,
    title: 'a decrease cancels placeholders, and removes no machine',
    mend: 'set just the size that `resize` is given, and list every machine that counts toward it',
    cases: [RACED_DECREASE, UNDOING_DECREASE],
    async check(trial) {
      await trial.start();
      const ids = await trial.grow(2);
      const decrease = (delta: number) => () => trial.group.decreaseTargetSize(delta);
      for (const delta of [0, 1, -1.5, NaN])
        await trial.expectRefused(`a decrease by ${delta}`, 'invalid-argument', decrease(delta));
      await trial.expectRefused('a decrease with no placeholder', 'out-of-bounds', decrease(-1));
      await trial.expectMachines('after refused decreases', ids);

      await trial.start({ min: 3 });
      const unfilled = await trial.growUnfilled(2);
      if (!unfilled) return;
      if (unfilled.every(({ placeholder }) => !placeholder)) {
        await trial.expectRefused('a decrease of listed machines', 'out-of-bounds', decrease(-1));
        return trial.expectMachines('after a decrease of listed machines', ids, 4);
      }
      await trial.expectRefused('a decrease past the placeholders', 'out-of-bounds', decrease(-3));
      await trial.expectRefused('a decrease past the minimum', 'out-of-bounds', decrease(-2));
      await decrease(-1)();
      await trial.expectMachines('after cancelling one of 2 placeholders', ids, 3);
    },
  },
];
