import assert from 'node:assert/strict';
import { startSimulation } from '../simulation.mjs';

const GROUP_SIZE = 900;
const LATENCY_MS = 300;
/** Timers may fire a little early. */
const SHORTEST_TRIP_MS = LATENCY_MS - 10;
const LONGER_THAN_OPERATIONS_MS = 120_000;

const WRITES = {
  increase: 'Increase in a group of 900',
  nextIncrease: 'Increase, right after another',
  delete: 'Delete in a group of 900',
  nextDelete: 'Delete, right after another',
};

// Only Azure has a precondition that lets a write go without a read. GCE's waits for its operation,
// and an increase then reads whether a rival has taken the room.
const MOST_TRIPS = {
  azure: { increase: 1 },
  gce: { increase: 4, nextIncrease: 4, delete: 3, nextDelete: 3 },
};

/** The longest chain of calls in which each began after the one before it was answered. */
function roundTripsOf(ages) {
  let [trips, lastAge] = [0, Infinity];
  for (const age of ages) {
    if (lastAge - age >= SHORTEST_TRIP_MS) [trips, lastAge] = [trips + 1, age];
  }
  return trips;
}

async function measure(simulation, name, write) {
  const callsBefore = await simulation.countCalls();
  const began = performance.now();
  await write();
  const seconds = (performance.now() - began) / 1000;
  // A call that is still in flight, such as a poll, was not waited for.
  const ages = (await simulation.agesOfCalls(callsBefore)).filter((age) => age >= SHORTEST_TRIP_MS);
  return { [name]: seconds, [`${name}Trips`]: roundTripsOf(ages), [`${name}Calls`]: ages.length };
}

export const writes = {
  measures: (cloud) =>
    Object.entries(WRITES).flatMap(([key, title]) => [
      { key, title, unit: 's' },
      {
        key: `${key}Trips`,
        title: '  round trips',
        unit: '',
        atMost: MOST_TRIPS[cloud]?.[key] ?? 2,
      },
      { key: `${key}Calls`, title: '  cloud calls', unit: 'calls' },
    ]),
  overGrpc: true,
  async run(cloud, startServer) {
    const fleet = { groupCount: 2, groupSize: GROUP_SIZE, latencyMs: LATENCY_MS };
    await using simulation = await startSimulation(cloud, fleet);
    await using server = await startServer(simulation);
    const { client } = server;
    const [growing, shrinking] = simulation.groups;
    await server.pass();
    const [first, second, ...kept] = (await client.instances(shrinking)).map(({ id }) => id);

    const increase = () => client.call('NodeGroupIncreaseSize', { id: growing, delta: 1 });
    const results = {
      ...(await measure(simulation, 'increase', increase)),
      ...(await measure(simulation, 'nextIncrease', increase)),
      ...(await measure(simulation, 'delete', () => client.deleteNodes(shrinking, [first]))),
      ...(await measure(simulation, 'nextDelete', () => client.deleteNodes(shrinking, [second]))),
    };

    await simulation.skip(LONGER_THAN_OPERATIONS_MS);
    assert.equal((await simulation.runningIds(growing)).length, GROUP_SIZE + 2);
    assert.deepEqual(await simulation.runningIds(shrinking), kept.sort());
    return results;
  },
};
