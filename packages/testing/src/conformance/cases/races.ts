// Another writer acts between the read that a write is planned from, and the write.
import { errorOf, expectSame, expectTrue } from '../expect.js';
import type { Case, Trial } from '../trial.js';

/** Each costs a round, and few drivers make more before a write. */
const MOST_READS = 6;

const SAME_READ =
  'send the precondition from the same reply as the size in `call.snapshot`, and never a newer one';

const GUARD_DECREASE = `guard a \`resize\` that lowers the target too: ${SAME_READ}`;

export const RACE: Case = {
  mend:
    'grow with `add` and remove by name, or send a precondition and throw `conflict`. ' +
    'If the cloud has neither, set `hasNoPrecondition` in the harness',
  async check(trial) {
    const { hasNoPrecondition } = trial.harness;
    if (hasNoPrecondition) trial.lacks.add('a precondition');
    const harness = trial.need('raceNextWrite');
    for (const [what, delta] of [
      ['an increase', 1],
      ['a delete', -1],
    ] as const) {
      const [kept = '', named = ''] = await trial.startWith(2);
      const { group } = trial;
      harness.raceNextWrite(group.id, 4);
      const write = delta > 0 ? group.increaseSize(1) : group.deleteNodes([named]);
      const error = await errorOf(`${what} in a race`, write);
      const when = `after ${what} of 1 raced another writer's growth from 2 to 4`;
      await trial.settle();
      const sizes = !error ? [4 + delta] : error.effect === 'none' ? [4] : [4, 4 + delta];
      const machines = await trial.machines();
      expectTrue(
        hasNoPrecondition || (sizes.includes(machines.length) && machines.includes(kept)),
        `the cloud's machines ${when}: expected ${sizes.join(' or ')}, found ${machines.length}`,
      );
      expectSame(`the target ${when}`, group.targetSize, machines.length);
    }
  },
};

/**
 * Sends `write`, and has another writer `act` just after the read of that number. Returns false if the
 * write went out before so many reads.
 */
async function raceAfterRead(
  trial: Trial,
  number: number,
  act: () => Promise<void> | void,
  write: () => Promise<unknown>,
): Promise<boolean> {
  let readsLeft = number;
  let acting: Promise<void> | undefined;
  const countRead = () => (--readsLeft === 0 ? (acting = (async () => act())()) : undefined);
  // Events show only whole calls of a driver without `CloudCalls`, and cannot hold a reply back.
  const end = trial.may('interceptReads')?.interceptReads(async () => {
    await countRead();
    return undefined;
  });
  trial.listener = (event) => {
    if (event.type !== 'cloud-call') return;
    if (event.write) readsLeft = Infinity;
    else if (!end) void countRead();
  };
  await errorOf('a write in a race', write()).finally(end);
  trial.listener = undefined;
  if (!trial.events.some(({ type }) => type === 'cloud-call')) trial.lacks.add('onEvent');
  await acting;
  await trial.settle();
  return acting !== undefined;
}

/** These take many rounds, which only a manual clock makes cheap. A cloud that loses `RACE` loses them too. */
function harnessForRounds(trial: Trial) {
  trial.need('raceNextWrite');
  trial.need('clock');
  return trial.harness.hasNoPrecondition ? undefined : trial.need('resize');
}

export const RACE_AFTER_READ: Case = {
  mend: SAME_READ,
  async check(trial) {
    const harness = harnessForRounds(trial);
    for (let read = 1; harness && read <= MOST_READS; read++) {
      const ids = await trial.startWith(2);
      const { group } = trial;
      const grow = () => harness.resize(group.id, 4);
      if (!(await raceAfterRead(trial, read, grow, () => group.increaseSize(1)))) return;
      const machines = await trial.machines();
      expectTrue(
        machines.length >= 4 && ids.every((id) => machines.includes(id)),
        `an increase undid a growth from 2 to 4 that came after its read ${read}: ${machines.length} machines are left`,
      );
    }
  },
};

export const RACED_DECREASE: Case = {
  mend: GUARD_DECREASE,
  async check(trial) {
    const harness = harnessForRounds(trial);
    for (let read = 1; harness && read <= MOST_READS; read++) {
      const ids = await trial.startWith(2);
      const unfilled = await trial.growUnfilled(1);
      if (!unfilled?.[0]?.placeholder) return;
      const { group } = trial;
      const fill = async () => {
        trial.endFaults();
        await harness.resize(group.id, 4);
        // The reply is held, so their machines come before the write.
        if (harness.interceptReads) await harness.settle();
      };
      if (!(await raceAfterRead(trial, read, fill, () => group.decreaseTargetSize(-1)))) return;
      const machines = await trial.machines();
      const lost = ids.filter((id) => !machines.includes(id));
      expectSame(
        `the machines lost by a decrease that a growth raced after its read ${read}`,
        lost,
        [],
      );
    }
  },
};

/** A cloud whose increases add may have none, and still keep `RACE`. */
async function showsPrecondition(trial: Trial): Promise<boolean> {
  await trial.startWith(2);
  const before = trial.events.length;
  trial.need('raceNextWrite').raceNextWrite(trial.group.id, 4);
  await errorOf('an increase in a race', trial.group.increaseSize(1));
  return trial.events
    .slice(before)
    .some((event) => event.type === 'cloud-call' && event.error?.code === 'conflict');
}

export const UNDOING_DECREASE: Case = {
  mend: GUARD_DECREASE,
  async check(trial) {
    const harness = trial.need('raceNextWrite');
    if (harness.hasNoPrecondition) return;
    await trial.startWith(2);
    // Only a target that the cloud keeps is lowered by a write.
    if (!harness.holdLaunches || !(await trial.growUnfilled(1))?.[0]?.placeholder) return;
    const { group } = trial;
    harness.raceNextWrite(group.id, 4);
    await errorOf('a decrease in a race', group.decreaseTargetSize(-1));
    await trial.settle();
    const { targetSize } = group;
    if (targetSize >= 3) return;
    expectTrue(
      !(await showsPrecondition(trial)),
      `a decrease of 1 undid another writer's growth from 3 to 4: the target is ${targetSize}`,
    );
    trial.lacks.add('a guarded decrease');
  },
};
