// The model test and the soak test, which each provider's own tests call with an adapter.
import { ManualClock } from '@nodegroups/testing';
import * as fc from 'fast-check';
import { ACTIONS } from './actions.js';
import type { ModelAdapter } from './adapter.js';
import { assertRollsHold } from './rolls.js';
import { assertAllHappened, searchSettings, SEED, withSeededRandom } from './search.js';
import {
  anyStep,
  type Company,
  SIZING_STEPS,
  type Step,
  storiesFor,
  UPKEEP_STEPS,
} from './steps.js';
import { type Tally, World } from './world.js';

export type { ModelAdapter, ModelCloud, Removal, Resize } from './adapter.js';

const HOUR_MS = 3_600_000;
/** Stories with rolls take longer, so there are fewer. */
const UPKEEP_SHARE = 0.25;

function throwIfViolated({ auditor }: World) {
  auditor.audit();
  if (auditor.violations.length > 0) throw new Error(auditor.violations.join('\n'));
}

async function play(world: World, steps: readonly Step[]) {
  const { cloud, auditor } = world;
  for (const step of steps) {
    await ACTIONS[step.action](world, cloud.groups[step.group % cloud.groups.length]!, step);
    if (step.pause === 'drain') await world.drain();
    else if (step.pause > 0) await auditor.clock.sleep(step.pause);
    throwIfViolated(world);
  }
}

/** Runs one story, and returns the faults and actions that the adapter offers. */
async function inWorld(
  adapter: ModelAdapter,
  company: Company,
  tally: Tally,
  story: (world: World) => Promise<void>,
) {
  const clock = new ManualClock();
  const offered = ['increase', 'growTo', 'delete', 'fallback', 'wait', 'refresh', 'restart'];
  const run = async () => {
    const world = await World.open(adapter, clock, company, tally);
    const { cloud } = world;
    offered.push(...Object.keys(cloud.faults));
    if (cloud.resize) offered.push('outsideResize');
    if (cloud.hangNextRead) offered.push('hang');
    if (cloud.evict) offered.push('evict');
    try {
      await story(world);
      await world.calm();
      await world.proveRecovery();
    } finally {
      await world.close();
    }
    throwIfViolated(world);
  };
  await withSeededRandom(() => clock.run(run()));
  return offered;
}

/**
 * Interleaves random writes, refreshes, faults and restarts, and fails with the shortest story that
 * breaks an invariant. Returns how often each action succeeded and each fault struck.
 */
export async function assertModelHolds(adapter: ModelAdapter, { runs = 30, shrink = true } = {}) {
  const tally: Tally = {};
  const companies: Company[] = adapter.isExclusive
    ? ['alone']
    : ['alone', 'alone', 'locked', 'unlocked'];
  let offered: string[] = [];
  let upkeep: string[] = [];
  const search = (stories: fc.Arbitrary<Step[]>, share: number) =>
    fc.assert(
      fc.property(storiesFor(companies, stories), async ({ company, steps }) => {
        offered = await inWorld(adapter, company, tally, (world) => {
          const [group] = world.provider.nodeGroups();
          upkeep = ['replace', 'roll', 'launch', ...(group?.stopNodes ? ['stop', 'start'] : [])];
          return play(world, steps);
        });
      }),
      { ...searchSettings(runs, share), endOnFailure: !shrink },
    );
  await search(SIZING_STEPS, 1);
  await search(UPKEEP_STEPS, UPKEEP_SHARE);
  assertAllHappened([...offered, ...upkeep, ...companies], tally);
  await assertRollsHold(adapter, { ...searchSettings(runs, UPKEEP_SHARE), endOnFailure: !shrink });
  return tally;
}

/** A week on one cloud: a burst of random steps every hour, and a check for leaks every night. */
export async function assertSurvivesAWeek(adapter: ModelAdapter, { stepsPerHour = 4 } = {}) {
  const tally: Tally = {};
  const hours = 7 * 24;
  const steps = await fc.sample(anyStep, { seed: SEED, numRuns: hours * stepsPerHour });
  const offered = await inWorld(adapter, 'alone', tally, async (world) => {
    const { clock } = world.auditor;
    const began = clock.now();
    for (let hour = 1; hour <= hours; hour++) {
      await play(world, steps.splice(0, stepsPerHour));
      if (hour % 24 === 0) {
        await world.calm();
        await world.proveRecovery();
      }
      await clock.sleep(began + hour * HOUR_MS - clock.now());
    }
  });
  assertAllHappened(offered, tally);
  return tally;
}
