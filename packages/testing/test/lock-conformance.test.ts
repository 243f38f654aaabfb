// The lock checks pass a sound lock, and catch each bug that is planted in it.
import { expect, it } from '@jest/globals';
import type { Clock, GroupLock } from '@nodegroups/core';
import { lockConformanceChecks, type LockHarness, ManualClock } from '@nodegroups/testing';

const DURATION_MS = 30_000;

/** A lock on a table of leases in memory, which shares no code with the library's. */
function harnessWith(bug?: string): LockHarness {
  const storeClock = new ManualClock();
  const leases = new Map<string, { holder: object; until: number }>();
  const cutOff = new Set<GroupLock>();

  function connect(clock: Clock) {
    const self = {};
    const storeNow = () => (bug === "trusts the replicas' clocks" ? clock : storeClock).now();

    const lock: GroupLock = async (groupId, run, { signal }) => {
      const holder = bug === 'lets its own replica in twice' ? self : {};
      let key = groupId;
      if (bug === 'blurs odd characters') key = groupId.replace(/\W/g, '-');
      if (bug === 'cuts long ids short') key = groupId.slice(0, 1024);
      const isMine = () => leases.get(key)?.holder === holder;
      const hasRunOut = (until: number) => bug !== 'never runs out' && until <= storeNow();
      const isFree = () =>
        bug === 'keeps nobody out' ||
        !leases.has(key) ||
        isMine() ||
        hasRunOut(leases.get(key)!.until);

      if (bug !== 'runs an aborted call') signal?.throwIfAborted();
      while (!isFree())
        await clock.sleep(250, bug === 'waits past its signal' ? undefined : signal);

      const lost = new AbortController();
      const trustMs = bug === 'gives up too late' ? DURATION_MS * 1.5 : DURATION_MS / 2;
      let trustedUntil = 0;
      let cancel = () => {};
      const renew = () => {
        if (!cutOff.has(lock)) {
          leases.set(key, { holder, until: storeNow() + DURATION_MS });
          trustedUntil = clock.now() + trustMs;
        }
        if (bug !== 'never renews') cancel = clock.deadline(DURATION_MS / 6, tick);
      };
      const isOverdue = () => clock.now() >= trustedUntil;
      const tick = () => (isOverdue() ? lost.abort() : renew());
      renew();
      if (bug !== 'learns of a freeze only from its timers')
        Object.defineProperty(lost.signal, 'aborted', { get: isOverdue });

      const release = () => {
        if (bug === 'leaves a timer') clock.deadline(DURATION_MS, () => {});
        cancel();
        if (isMine() || bug === "frees another's lease") leases.delete(key);
      };
      try {
        const result = await run(lost.signal);
        release();
        return bug === 'drops the result' ? (undefined as never) : result;
      } catch (error) {
        if (bug !== 'is kept after an error') release();
        throw bug === 'replaces the error' ? new Error('failed') : error;
      }
    };
    return lock;
  }
  return { connect, clock: storeClock, durationMs: DURATION_MS, cutOff: (it) => cutOff.add(it) };
}

it.each(lockConformanceChecks(harnessWith))('a sound lock keeps $name', async ({ run }) => {
  expect(await run()).toEqual({ status: 'passed', lacks: [] });
});

it.each([
  ['drops the result', 1, 'the outcome'],
  ['replaces the error', 1, 'not passed on'],
  ['is kept after an error', 1, 'was not given'],
  ['keeps nobody out', 2, 'at once'],
  ['lets its own replica in twice', 2, 'at once'],
  ['blurs odd characters', 3, 'a b" was not given'],
  ['cuts long ids short', 3, 'x2" was not given'],
  ['never renews', 4, '`lost` fired'],
  ["trusts the replicas' clocks", 4, 'a rival got in'],
  ['runs an aborted call', 5, 'an aborted call ran'],
  ['waits past its signal', 5, 'went on waiting'],
  ['never runs out', 6, 'nobody took over'],
  ["frees another's lease", 6, 'joined the heir'],
  ['learns of a freeze only from its timers', 7, 'is false'],
  ['gives up too late', 8, 'had not fired'],
  ['leaves a timer', 9, 'the timers left'],
])('a lock that %s breaks law %i', async (bug, law, reason) => {
  const check = lockConformanceChecks(() => harnessWith(bug))[law - 1]!;
  await expect(check.run()).rejects.toThrow(new RegExp(`^lock law ${law}: .*${reason}`));
});

it('skips the law that needs `cutOff`, and still closes the harness', async () => {
  const closed: boolean[] = [];
  const { cutOff, ...harness } = harnessWith();
  const check = lockConformanceChecks(() => ({
    ...harness,
    close: () => void closed.push(true),
  }))[7]!;
  expect([await check.run(), closed]).toEqual([{ status: 'skipped', lacks: ['cutOff'] }, [true]]);
});
