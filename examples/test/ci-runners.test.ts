import { afterEach, describe, expect, it } from '@jest/globals';
import { BY_SIZE, BY_TOKEN, setUp } from './ci-runners/fleets.js';

const ROLL = { roll: true };
const KINDS = Object.keys({ ...BY_SIZE, ...BY_TOKEN });

let fleets = [];
async function fleetOf(kind, options) {
  const fleet = await setUp(kind, options);
  fleets.push(fleet);
  return fleet;
}

function expectNoHarm() {
  const harmed = fleets.flatMap(({ ci }) => (ci.update(), ci.harmed));
  fleets = [];
  expect(harmed).toEqual([]);
}
afterEach(expectNoHarm);

/** Every machine has a runner, and there are `size` of them, of which only `kept` were among `before`. */
function expectRenewed({ ci, ids }, before, { size = before.length, kept = [] } = {}) {
  expect(ids()).toHaveLength(size);
  expect(ids().filter((id) => before.includes(id))).toEqual(kept);
  expect(ci.online.map(({ machineId }) => machineId).sort()).toEqual(ids().sort());
}

/** Plays the story again and again, and kills the invocation after its first change, its second, and so on. */
async function killAtEachChange(prepare, event, check) {
  for (let changes = 1; ; changes++) {
    const fleet = await prepare();
    const { cloud, ci } = fleet;
    const [before, runners] = [fleet.ids(), [...ci.registered.keys()]];
    cloud.calls.length = 0;
    const made = () =>
      cloud.calls.filter(({ write }) => write).length +
      runners.filter((name) => !ci.registered.has(name)).length;
    if (!(await fleet.invoke(event, () => made() >= changes))) return changes - 1;
    await check(fleet, before);
  }
}

describe.each(KINDS)('the CI autoscaler on %s', (kind) => {
  it('adds one machine for each job, however often the job is delivered', async () => {
    const { ci, ids, invoke, invokeTwice, wait, warnings } = await fleetOf(kind);
    ci.submit(5, 3);
    await invokeTwice();
    await invoke();
    await wait(2);
    await invoke();

    expect(ids()).toHaveLength(3);
    expect(ci.busy).toHaveLength(3);
    expect(warnings).toEqual([]);
  });

  it('stops at the maximum', async () => {
    const { ci, ids, invoke, wait } = await fleetOf(kind, { maxSize: 2 });
    ci.submit(1, 5);
    await invoke();
    await wait(5);
    expect([ids().length, ci.finished.length]).toEqual([2, 5]);
  });

  it('reaps runners that have been idle for ten minutes', async () => {
    const { ci, ids, invoke, invokeTwice, wait } = await fleetOf(kind, { idle: 3 });
    ci.submit(60);
    await wait(8);
    await invoke();
    expect(ids()).toHaveLength(3);

    await wait(2);
    await invokeTwice();
    await wait(2);
    expect(ids()).toEqual(ci.busy);
    expect(ids()).toHaveLength(1);
  });

  it('spares a runner that gets a job just after it was listed as idle', async () => {
    const { ci, ids, invoke, wait } = await fleetOf(kind, { idle: 2 });
    await wait(11);
    ci.lastMomentJob = () => (ci.busy.length === 0 ? 60 : 0);
    await invoke();
    expect(ids()).toEqual(ci.busy);
    expect(ids()).toHaveLength(1);
  });

  it('waits for a slow machine, reaps one that never registers, and serves its job', async () => {
    const fleet = await fleetOf(kind);
    const { ci, ids, invoke, wait } = fleet;
    const boots = [9 * 60_000, Infinity];
    ci.bootMs = () => boots.shift() ?? 0;
    ci.submit(60, 2);
    await invoke();
    await wait(8);
    const before = ids();
    await invoke();
    expect(ids()).toEqual(before);

    await wait(8);
    const kept = ci.busy;
    await invoke();
    await wait(2);
    expectRenewed(fleet, before, { kept });
    expect(ci.busy).toHaveLength(2);
  });

  it('reaps nothing as unregistered while a runner fits no machine', async () => {
    const { ci, ids, invoke, wait, warnings } = await fleetOf(kind);
    ci.nameOf = () => 'misnamed';
    ci.submit(60);
    await invoke();
    await wait(20);
    await invoke();
    expect(ids()).toEqual(ci.busy);
    expect(warnings).toEqual(['found no machine for misnamed']);
  });

  it('removes nothing while the CI service is down', async () => {
    const { ci, ids, invoke, wait } = await fleetOf(kind, { idle: 2 });
    await wait(20);
    ci.isDown = true;
    await expect(invoke()).rejects.toThrow('the CI service is down');
    expect(ids()).toHaveLength(2);
  });

  it('reports a failed launch, and serves the job when there is room again', async () => {
    const { ci, cloud, ids, invoke, runOut, wait, warnings } = await fleetOf(kind);
    runOut();
    ci.submit(60);
    await invoke();
    await wait(3);
    await invoke();
    expect(warnings).toContainEqual(expect.stringMatching(/capacity/i));

    cloud.clearFaults();
    await wait(15);
    await invoke();
    await wait(2);
    expect(ci.busy).toHaveLength(1);
    expect(ids()).toEqual(ci.busy);
  });

  it('replaces a machine whose runner has gone offline', async () => {
    const fleet = await fleetOf(kind, { idle: 1 });
    const before = fleet.ids();
    fleet.ci.online[0].online = false;
    await fleet.wait(15);
    await fleet.invoke();
    await fleet.wait(2);
    expectRenewed(fleet, before);
  });

  it('replaces an idle machine on a spot notice, though that comes twice', async () => {
    const fleet = await fleetOf(kind, { idle: 2 });
    const { cloud, ids, invokeTwice, wait } = fleet;
    const [doomed, other] = ids();
    await invokeTwice(cloud.spotNotice(doomed));
    await wait(3);
    expect(cloud.removals).toMatchObject([{ id: doomed, cause: 'named' }]);
    expectRenewed(fleet, [doomed, other], { kept: [other] });
  });

  it('leaves a busy machine with a spot notice to the cloud, and serves its job again', async () => {
    const { ci, cloud, ids, invoke, wait } = await fleetOf(kind, { idle: 1 });
    ci.submit(10);
    const [doomed] = ids();
    await invoke(cloud.spotNotice(doomed));
    await wait(3);
    await invoke();
    await wait(12);
    expect(cloud.removals).toMatchObject([{ id: doomed, cause: 'eviction' }]);
    expect(ci.finished).toHaveLength(2);
  });

  it('rolls an image around a runner that gets a job meanwhile', async () => {
    const fleet = await fleetOf(kind, { idle: 3 });
    const { ci, cloud, ids, invoke, wait } = fleet;
    const before = ids();
    cloud.updateImage('runners');
    ci.lastMomentJob = () => (ci.submitted === 3 ? 9 : 0);
    await wait(0.5);
    await invoke(ROLL);
    await wait(1.5);
    expect(ci.busy).toHaveLength(1);
    expectRenewed(fleet, before, { kept: ci.busy });

    await wait(9);
    await invoke(ROLL);
    await wait(2);
    expectRenewed(fleet, before);
  });

  it('rolls once when told to twice at once', async () => {
    const fleet = await fleetOf(kind, { idle: 2 });
    const before = fleet.ids();
    fleet.cloud.updateImage('runners');
    await fleet.wait(0.5);
    await fleet.invokeTwice(ROLL);
    await fleet.wait(2);
    expectRenewed(fleet, before);
  });

  it('finishes a reap that was killed', async () => {
    const prepare = async () => {
      const fleet = await fleetOf(kind, { idle: 3 });
      fleet.ci.submit(60);
      await fleet.wait(15);
      return fleet;
    };
    const kills = await killAtEachChange(prepare, {}, async ({ ci, ids, invoke, wait }) => {
      await invoke();
      await wait(2);
      expect(ids()).toEqual(ci.busy);
      expect(ids()).toHaveLength(1);
    });
    expect(kills).toBeGreaterThanOrEqual(3);
  });

  it('finishes a roll that was killed', async () => {
    const prepare = async () => {
      const fleet = await fleetOf(kind, { idle: 2 });
      fleet.cloud.updateImage('runners');
      await fleet.wait(0.5);
      return fleet;
    };
    const kills = await killAtEachChange(prepare, ROLL, async (fleet, before) => {
      await fleet.wait(15);
      await fleet.invoke(ROLL);
      await fleet.wait(2);
      expectRenewed(fleet, before);
    });
    expect(kills).toBeGreaterThanOrEqual(6);
  });

  it('runs every job of a busy hour, and then leaves no machine', async () => {
    const { ci, clock, cloud, ids, invoke, start, wait } = await fleetOf(kind);
    let seed = 7;
    const below = (limit) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
    const anyRunner = () => ci.online[below(Math.max(1, ci.online.length))]?.machineId;
    const invocations: Promise<unknown>[] = [];
    const send = (event) => {
      const diesAt = below(8) === 0 ? clock.now() + below(3000) : Infinity;
      invocations.push(start(event, () => clock.now() >= diesAt));
    };
    ci.bootMs = () => (below(10) === 0 ? Infinity : below(90_000));
    ci.lastMomentJob = () => (below(4) === 0 ? 2 : 0);

    for (let minute = 0; minute < 60; minute++) {
      send({});
      if (minute % 15 === 14) send(ROLL);
      if (minute === 10) cloud.updateImage('runners');
      await clock.advance(below(2000));
      // There is a lull, so that runners are reaped just as the next rush begins.
      for (let count = minute % 30 < 15 ? below(3) : 0; count > 0; count--) {
        ci.submit(1 + below(6));
        send({});
      }
      const victim = anyRunner();
      if (victim && minute % 10 === 4) send(cloud.spotNotice(victim));
      if (victim && minute % 20 === 8) cloud.makeUnhealthy(victim);
      await wait(1);
    }
    const killed = await clock.run(Promise.all(invocations));

    ci.bootMs = ci.lastMomentJob = () => 0;
    for (const event of [ROLL, {}, {}, {}]) {
      await invoke(event);
      await wait(20);
    }
    expect(killed).toContain(true);
    expect(ci.finished).toHaveLength(ci.submitted);
    expect(ids()).toEqual([]);
    expect(cloud.removals.filter(({ cause }) => cause === 'named').length).toBeGreaterThan(8);
  });
});

// EC2's list of plain instances has no status checks, so there only an offline runner tells.
describe.each(KINDS.filter((kind) => !kind.includes('EC2')))(
  'the CI autoscaler and the health checks of %s',
  (kind) => {
    it('replaces an unhealthy machine, once its job has ended', async () => {
      const fleet = await fleetOf(kind, { idle: 2 });
      const { ci, cloud, ids, invoke, invokeTwice, wait } = fleet;
      ci.submit(3);
      const [before, [sick]] = [ids(), ci.busy];
      cloud.makeUnhealthy(sick);
      await wait(1);
      await invoke();
      expect(ids()).toEqual(before);

      await wait(3);
      await invokeTwice();
      await wait(2);
      expectRenewed(fleet, before, { kept: before.filter((id) => id !== sick) });
    });
  },
);

describe.each(Object.keys(BY_SIZE))('the CI autoscaler on %s with a minimum', (kind) => {
  it('keeps that many idle runners', async () => {
    const { ci, ids, invokeTwice, wait } = await fleetOf(kind, { idle: 4, minSize: 2 });
    const before = ids();
    await wait(11);
    await invokeTwice();
    await wait(2);
    expect(ci.online).toHaveLength(2);
    expect(before).toEqual(expect.arrayContaining(ids()));
  });

  it('keeps the old runner if the new image never registers', async () => {
    const fleet = await fleetOf(kind, { idle: 1, minSize: 1 });
    const { ci, cloud, ids, invoke, wait, warnings } = fleet;
    const before = ids();
    cloud.updateImage('runners');
    ci.bootMs = () => Infinity;
    await wait(0.5);
    await invoke(ROLL);
    expect(warnings).toContainEqual(expect.stringContaining('did not finish'));

    await invoke();
    await wait(10);
    await invoke();
    expectRenewed(fleet, before, { kept: before });
  });

  it('keeps a new machine that got a job while the CI service did not answer', async () => {
    const fleet = await fleetOf(kind, { idle: 1, minSize: 1 });
    const { ci, clock, cloud, ids, invoke, wait } = fleet;
    cloud.updateImage('runners');
    await wait(0.5);
    clock.deadline(12_000, () => {
      ci.isDown = true;
      ci.submit(60, 2);
    });
    clock.deadline(120_000, () => (ci.isDown = false));
    await invoke(ROLL);
    expect(ci.busy).toHaveLength(2);
    expect(ids()).toHaveLength(2);
  });
});

describe.each(Object.keys(BY_TOKEN))('the CI autoscaler with tokens on %s', (kind) => {
  it('gives each machine its own, a replacement too', async () => {
    const { ci, cloud, ids, invoke, wait } = await fleetOf(kind, { idle: 2 });
    await invoke(cloud.spotNotice(ids()[0]));
    await wait(3);
    expect(new Set(ci.spent).size).toBe(3);
    expect(ci.online).toHaveLength(2);
  });

  it('launches nothing twice when the first invocation dies before it hears the reply', async () => {
    const { ci, cloud, ids, invoke, wait } = await fleetOf(kind);
    ci.submit(60);
    expect(await invoke({}, () => cloud.calls.some(({ write }) => write))).toBe(true);
    await invoke();
    await wait(2);
    expect(ids()).toEqual(ci.busy);
    expect(ci.spent).toHaveLength(1);
  });

  it('replaces a machine at the maximum as soon as a job needs it', async () => {
    const fleet = await fleetOf(kind, { idle: 1, maxSize: 1 });
    const { ci, cloud, ids, invoke, wait } = fleet;
    const before = ids();
    await invoke(cloud.spotNotice(before[0]));
    await wait(0.5);
    ci.submit(60);
    await invoke();
    await wait(2);
    expectRenewed(fleet, before);
  });
});
