import { expectSame, expectTrue } from '../expect.js';
import { Untestable } from '../trial.js';
import { type LockTrial, Turn } from './trial.js';

export interface LockLaw {
  readonly title: string;
  check(trial: LockTrial): Promise<void>;
}

/** Within the five minutes by which clouds let a signed request's time be wrong. */
const SKEW_MS = 4 * 60_000;
const ODD_IDS = ['a/b', 'a b', 'a-b', '../?#%"é😀', `${'x'.repeat(2000)}1`, `${'x'.repeat(2000)}2`];

function expectRefused({ lost, outcome }: Turn): void {
  expectTrue(!lost && outcome?.status === 'rejected', 'an aborted call ran, or succeeded');
}

/** A holder whose timers have stopped, and the rival that has taken over. */
async function takeOver(trial: LockTrial) {
  const [holder, rival] = [await trial.replica(SKEW_MS), await trial.replica()];
  const frozen = await trial.hold(holder);
  holder.clock.freeze();
  const heir = trial.ask(rival);
  expectTrue(await trial.within(2, () => heir.hasBegun), 'nobody took over in two durations');
  return { holder, frozen };
}

/** Numbered from 1. */
export const LOCK_LAWS: readonly LockLaw[] = [
  {
    title: 'a call ends as its work does, and frees the group either way',
    async check(trial) {
      const [first, second] = [await trial.replica(), await trial.replica()];
      const succeeding = await trial.hold(first);
      await trial.end(succeeding, 'done');
      expectSame('the outcome', succeeding.outcome, { status: 'fulfilled', value: 'done' });

      const fault = new Error('the work failed');
      const failing = await trial.hold(second);
      await trial.end(failing, Promise.reject(fault));
      const { outcome } = failing;
      expectTrue(
        outcome?.status === 'rejected' && outcome.reason === fault,
        "the work's error was not passed on",
      );
      await trial.hold(first);
    },
  },
  {
    title: 'callers take turns, whether of one replica or of several',
    async check(trial) {
      const replicas = [await trial.replica(), await trial.replica()];
      const waiting = new Set([...replicas, ...replicas].map((replica) => trial.ask(replica)));
      const inside = (): Turn[] => [...waiting].filter(({ hasBegun }) => hasBegun);
      while (waiting.size > 0) {
        await trial.expectSoon(() => inside().length > 0, 'a waiting caller was not let in');
        const isShared = await trial.within(1 / 20, () => inside().length > 1);
        expectTrue(!isShared, 'two callers held the group at once');
        for (const turn of inside()) {
          waiting.delete(turn);
          await trial.end(turn);
        }
      }
    },
  },
  {
    title: 'groups are locked apart, whatever characters their ids have',
    async check(trial) {
      const replica = await trial.replica();
      for (const id of ODD_IDS) await trial.hold(replica, trial.groupId + id);
    },
  },
  {
    title: "a live holder keeps the lock past its duration, even if the replicas' clocks differ",
    async check(trial) {
      const [holder, rival] = [await trial.replica(), await trial.replica(SKEW_MS)];
      const held = await trial.hold(holder);
      const waiting = trial.ask(rival);
      await trial.within(3 / 2, () => waiting.hasBegun || held.lost?.aborted);
      expectTrue(!waiting.hasBegun, 'a rival got in');
      expectTrue(!held.lost?.aborted, '`lost` fired');
    },
  },
  {
    title: 'a caller that gives up is refused, and its work never runs',
    async check(trial) {
      const [holder, rival] = [await trial.replica(), await trial.replica()];
      const early = new Turn();
      early.caller.abort();
      trial.ask(rival, trial.groupId, early);
      await trial.expectSoon(() => early.outcome ?? early.lost, 'an aborted call did not end');
      expectRefused(early);

      const held = await trial.hold(holder);
      const late = trial.ask(rival);
      await trial.within(1 / 20, () => late.hasBegun);
      late.caller.abort();
      await trial.expectSoon(() => late.outcome, 'a call went on waiting after its signal fired');
      await trial.end(held);
      await trial.within(1 / 10, () => late.lost);
      expectRefused(late);
      await trial.hold(holder);
    },
  },
  {
    title: 'a dead holder is replaced, and cannot free the lock of its heir',
    async check(trial) {
      const { holder, frozen } = await takeOver(trial);
      holder.clock.thaw();
      await trial.end(frozen);
      const third = trial.ask(await trial.replica());
      expectTrue(!(await trial.within(1 / 5, () => third.hasBegun)), 'a rival joined the heir');
    },
  },
  {
    title: 'a holder that was frozen finds `lost` fired, even before its timers run',
    async check(trial) {
      const { frozen } = await takeOver(trial);
      expectTrue(
        frozen.lost?.aborted,
        '`lost.aborted` is false while another replica holds the lock',
      );
    },
  },
  {
    title: 'a holder that cannot reach the store is told before anyone takes over',
    async check(trial) {
      if (!trial.harness.cutOff) throw new Untestable('cutOff');
      const [holder, rival] = [await trial.replica(), await trial.replica()];
      const held = await trial.hold(holder);
      const heir = trial.ask(rival);
      let wasInTime: boolean | undefined;
      held.lost?.addEventListener('abort', () => (wasInTime = !heir.lost));
      trial.harness.cutOff(holder.lock);
      await trial.within(2, () => heir.hasBegun || wasInTime);
      expectTrue(wasInTime, '`lost` had not fired');
    },
  },
  {
    title: 'no timer outlives a call',
    async check(trial) {
      const replica = await trial.replica();
      const held = await trial.hold(replica);
      await trial.within(1 / 3, () => false);
      await trial.end(held);
      expectSame('the timers left', replica.timers.pendingTimers, 0);
    },
  },
];
