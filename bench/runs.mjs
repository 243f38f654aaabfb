// Which servers each scenario runs against, and when. A measure is of the command unless it names
// another `server`. A scenario that `watches` spends minutes in pauses.
import { setTimeout as sleep } from 'node:timers/promises';
import { CLOUDS } from './clouds.mjs';

/** Longer than a start takes, and out of step with the passes, so that watches seldom work at once. */
const BETWEEN_WATCHES_MS = 3300;

export function planOf(scenario, cloud, starters) {
  const measures = scenario.measures(cloud).map((measure) => ({ server: 'command', ...measure }));
  const servers = new Set(measures.map(({ server }) => server));
  if (scenario.overGrpc && starters.peer && CLOUDS[cloud].peerSettings) servers.add('peer');
  const trials = [...servers].map((server) => ({
    server,
    isWatch: scenario.watches && server !== 'command',
    run: () => scenario.run(cloud, starters[server]),
    results: [],
  }));
  return { cloud, measures, trials, once: scenario.once };
}

/** Makes the runs that take real minutes, side by side. */
export async function runWatches(plans) {
  const watches = plans.flatMap(({ trials }) => trials.filter(({ isWatch }) => isWatch));
  await Promise.all(
    watches.map(async ({ run, results }, index) => {
      await sleep(index * BETWEEN_WATCHES_MS);
      results.push(await run());
    }),
  );
}

/** Makes the runs that are still missing, and gives the results by server. */
export async function runPlan({ trials, once }, runs) {
  // In turns, so that a change in the machine's load strikes all alike.
  for (let turn = 0; turn < (once ? 1 : runs); turn++)
    for (const { run, results } of trials) results[turn] ??= await run();
  return Object.fromEntries(trials.map(({ server, results }) => [server, results]));
}
