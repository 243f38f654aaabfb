import { PassThrough } from 'node:stream';
import { describe, expect, it } from '@jest/globals';
import { createAwsProvider, probeAwsGroup } from '@nodegroups/aws';
import { createAzureProvider, probeAzureGroup } from '@nodegroups/azure';
import { onMemoryCloud } from '../support/memory.js';
import {
  agentPool,
  autoScaling,
  EMPTY,
  flexible,
  KINDS,
  TAGS,
  uniform,
  vmsPool,
  when,
  writesOf,
} from './set-up.js';

const idsOf = (machines) => machines.map(({ id }) => id);

describe('verify writes nothing', () => {
  it.each([
    [
      'machines',
      () => uniform({}, { capacity: 1 }),
      '"scratch" has 1 machine: verify needs an empty',
    ],
    [
      'too small a maximum',
      () => uniform({}, { maxSize: 1 }),
      'a maximum of 1: verify needs room for 2',
    ],
    ['too small a MaxSize', () => autoScaling({}, { maxSize: 1 }), 'a maximum of 1'],
    [
      'Terminate suspended',
      () => autoScaling({}, { suspendedProcesses: ['Terminate'] }),
      'the Terminate process',
    ],
    [
      'a target',
      () => {
        const world = autoScaling({ readLagMs: 0 });
        world.cloud.holdLaunches('scratch');
        world.cloud.resize('scratch', 1);
        return world;
      },
      'has a target of 1',
    ],
  ])('to a group with %s', async (_name, setUp, message) => {
    const { cloud, run } = setUp();
    expect(await run('--yes')).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
    expect(writesOf(cloud)).toEqual([]);
  });

  it('to a cloud that it has no checks for', async () => {
    const { code, stderr } = await onMemoryCloud().run('verify', 'gpu', '--yes');
    expect([code, stderr]).toEqual([
      1,
      expect.stringContaining('checks for azure, aws, gce, and none'),
    ]);
  });

  it("through a read-only provider's probe", async () => {
    const [aws, azure] = [autoScaling().cloud, uniform().cloud];
    const options = { nodes: ['0:5:busy'], readOnly: true };
    await using onAws = await createAwsProvider({ ...aws.connection, ...options });
    await using onAzure = await createAzureProvider({ ...azure.connection, ...options });
    await expect((await probeAwsGroup(onAws, 'busy')).setTarget(0)).rejects.toThrow('read-only');
    await expect((await probeAzureGroup(onAzure, 'busy')).patchNothing('*')).rejects.toThrow(
      'read-only',
    );
    expect([...writesOf(aws), ...writesOf(azure)]).toEqual([]);
  });

  it("to another group, even one with a dead process's guard to lift", async () => {
    const { cloud, report } = autoScaling();
    const tags = { 'nodegroups-scale-in-guard': '2025-12-31T00:00:00.000Z' };
    cloud.configure('busy', { tags, suspendedProcesses: ['Terminate'] });
    expect((await report()).passed).toBe(true);
    expect(JSON.stringify(writesOf(cloud))).not.toContain('busy');
  });
});

describe('the question', () => {
  function ask(meanwhile) {
    const world = uniform({ readLagMs: 0 });
    const stdin = Object.assign(new PassThrough(), { isTTY: true });
    const command = world.begin([], { stdin });
    stdin.once('resume', () => meanwhile({ ...world, ...command, stdin }));
    return command.exited.then((exit) => ({ ...exit, wrote: writesOf(world.cloud).length > 0 }));
  }

  it.each([
    ['y\n', 0, true],
    [' YES \r\n', 0, true],
    ['\n', 1, false],
    ['yes, but\n', 1, false],
    ['', 1, false],
  ])('answered with %j exits with %i', async (answer, code, wrote) => {
    const stderr = expect.stringMatching(/an hour .*\nGo ahead\? \[y\/N\] /);
    expect(await ask(({ stdin }) => stdin.end(answer))).toMatchObject({ code, wrote, stderr });
  });

  it('ends at Ctrl-C', async () => {
    expect(await ask(({ interrupt }) => interrupt())).toMatchObject({ code: 130, wrote: false });
  });

  it('does not vouch for a group that filled while it waited', async () => {
    const exit = await ask(({ cloud, stdin }) => {
      cloud.resize('scratch', 1);
      stdin.end('y\n');
    });
    expect(exit).toMatchObject({
      code: 1,
      wrote: false,
      stderr: expect.stringContaining('1 machine'),
    });
  });

  it('needs a terminal, or --yes', async () => {
    const { cloud, begin } = uniform();
    const { code, stderr } = await begin([], { stdin: new PassThrough().end('y\n') }).exited;
    expect([code, stderr, writesOf(cloud)]).toEqual([2, expect.stringContaining('give --yes'), []]);
  });
});

describe.each(KINDS)('on %s, verify', (_kind, setUp) => {
  /** Runs it once for each write that it makes and each delay, with `act` that long after the write. */
  async function afterEachWrite(act, check, delaysMs = [0]) {
    const plain = setUp();
    await plain.run('--yes');
    const writes = [...new Set(writesOf(plain.cloud).map(({ at }) => at))];
    for (const [at, delayMs] of writes.flatMap((at) => delaysMs.map((ms) => [at, ms]))) {
      const world = setUp();
      const command = world.begin(['--yes', '-o', 'json']);
      when(
        world,
        () => writesOf(world.cloud).some((call) => call.at >= at),
        () => void world.clock.sleep(delayMs).then(() => act(world, command)),
      );
      const exit = await command.exited;
      const atExit = world.state();
      await world.clock.advance(600_000);
      check(world, exit, atExit);
    }
  }

  it('empties the group after Ctrl-C at any stage', async () => {
    await afterEachWrite(
      (_world, { interrupt }) => interrupt(),
      ({ state }, { code, stdout }, atExit) => {
        expect([code, JSON.parse(stdout).restored]).toEqual([130, true]);
        expect([atExit, state()]).toEqual([EMPTY, EMPTY]);
        expect(stdout).not.toContain('"failed"');
      },
    );
  });

  it("stops for someone else's machine at any stage, and does not delete it", async () => {
    let theirs = [];
    await afterEachWrite(
      ({ cloud, scratch }) => {
        const before = idsOf(cloud.machines(scratch));
        cloud.resize(scratch, cloud.capacity(scratch) + 1);
        theirs = () => idsOf(cloud.machines(scratch)).filter((id) => !before.includes(id));
      },
      ({ cloud, scratch }, { code, stdout, stderr }) => {
        expect([code, JSON.parse(stdout).restored]).toEqual([1, false]);
        expect(stderr).toContain('error: someone else added machines');
        expect(Math.min(theirs().length, cloud.capacity(scratch))).toBeGreaterThanOrEqual(1);
      },
    );
  });

  it("deletes nobody else's machine that comes just as one of its own is evicted", async () => {
    let known;
    let raced = 0;
    await afterEachWrite(
      ({ cloud, scratch }) => {
        known = undefined;
        const victim = cloud.machines(scratch).find(({ state }) => state !== 'deleting');
        if (!victim) return;
        known = idsOf([...cloud.machines(scratch), ...cloud.removals]);
        cloud.evict(victim.id);
        cloud.resize(scratch, cloud.capacity(scratch) + 1);
      },
      ({ cloud, scratch }, { stderr }) => {
        if (!known) return;
        raced++;
        expect(stderr).toContain('error: someone else added machines');
        expect(known).toEqual(expect.arrayContaining(idsOf(cloud.removals)));
        expect(known).not.toEqual(expect.arrayContaining(idsOf(cloud.machines(scratch))));
      },
      // A machine that no read could have listed leaves no trace.
      [2500, 14_000],
    );
    expect(raced).toBeGreaterThan(0);
  });

  it('takes back a launch that fails, and shares only the codes', async () => {
    const { cloud, scratch, report, state } = setUp();
    const message = 'We currently do not have sufficient m5.large capacity for 123456789012.';
    cloud.runOutOfCapacity(scratch, { available: 1, message });
    const { code, stdout, stderr, having, restored } = await report();
    expect([code, having('failed'), restored, state()]).toEqual([1, ['life-cycle'], true, EMPTY]);
    expect(stderr).toContain('123456789012');
    expect(stdout).toContain('out-of-capacity');
    expect(stdout).not.toMatch(/\d{4}|scratch|simulated/i);
  });

  it('empties the group although the reply to its increase was lost', async () => {
    const { cloud, report, state } = setUp();
    cloud.loseNextReply();
    expect([(await report()).restored, state()]).toEqual([true, EMPTY]);
  });
});

describe('the clean-up', () => {
  it.each([uniform, autoScaling])(
    'deletes what was ours before someone else came',
    async (setUp) => {
      const world = setUp();
      const { cloud, report, state } = world;
      let ours;
      when(
        world,
        () => cloud.removals.length > 0,
        () => {
          ours = idsOf(cloud.machines('scratch'));
          cloud.resize('scratch', cloud.capacity('scratch') + 1);
        },
      );
      const { stderr } = await report();
      expect(idsOf(cloud.removals).sort()).toEqual(ours.sort());
      expect(state()).toMatchObject({ capacity: 1, machines: [{ state: 'running' }] });
      const [{ name, instanceId }] = state().machines;
      expect(stderr).toContain(`last seen with ${name ?? instanceId}\n`);
    },
  );

  it('takes the replacement of a reclaimed instance for ours', async () => {
    const world = autoScaling();
    const { cloud, report, state } = world;
    when(
      world,
      () => cloud.machines('scratch').length > 0,
      () => cloud.evict(cloud.machines('scratch')[0].id),
    );
    expect([(await report()).restored, state()]).toEqual([true, EMPTY]);
  });

  it('spares an instance that someone else put in the place of ours', async () => {
    const { cloud, clock, report, state } = autoScaling();
    let ours;
    const swap = async () => {
      ours = idsOf(cloud.machines('scratch'));
      const options = { ...cloud.connection, nodes: ['0:5:scratch'] };
      await using other = await createAwsProvider(options);
      await other.nodeGroup('scratch').deleteNodes([ours[0]]);
      cloud.resize('scratch', 2);
    };
    void clock.sleep(15_000).then(swap);
    const { stderr } = await report();
    expect(stderr).toContain('error: someone else added machines');
    expect(ours).toEqual(expect.arrayContaining(idsOf(cloud.removals)));
    expect(ours).not.toEqual(expect.arrayContaining(idsOf(state().machines)));
  });

  it.each([uniform, flexible, vmsPool, agentPool])('outlasts an eviction', async (setUp) => {
    const { cloud, clock, scratch, report, state } = setUp();
    void clock.sleep(15_000).then(() => cloud.evict(cloud.machines(scratch)[0].id));
    expect([(await report()).restored, state()]).toEqual([true, EMPTY]);
    expect(cloud.removals[0].cause).toBe('eviction');
  });

  it('lifts the guard that cancelling a launch needs', async () => {
    const { cloud, report } = autoScaling();
    cloud.runOutOfCapacity('scratch', { available: 1 });
    await report();
    expect(cloud.groupSettings('scratch')).toMatchObject({ tags: TAGS, suspendedProcesses: [] });
  });

  it('cancels launches that never come, at the timeout', async () => {
    const { cloud, run, state } = autoScaling();
    cloud.holdLaunches('scratch');
    const { code, stderr } = await run('--yes', '--timeout', '2m');
    expect([code, state()]).toEqual([1, EMPTY]);
    expect(stderr).toContain('timed out waiting for the machines to run');
  });

  it("leaves none of an agent pool's disks or NICs", async () => {
    const { cloud, run } = agentPool();
    const before = cloud.parts();
    await run('--yes');
    expect(cloud.parts()).toEqual(before);
  });

  it('outlasts an outage', async () => {
    const world = uniform();
    when(
      world,
      () => world.cloud.removals.length > 0,
      () => world.cloud.fail({ status: 503, times: 30 }),
    );
    expect([(await world.report()).restored, world.state()]).toEqual([true, EMPTY]);
  });

  it('names the machines that it may not delete', async () => {
    const { cloud, report } = uniform();
    cloud.fail({ status: 403, operation: /deleteInstances/, times: Infinity });
    const { code, stderr, restored } = await report();
    expect([code, restored]).toEqual([1, false]);
    expect(stderr).toMatch(/the clean-up failed .*may still be billed.*scratch_0, scratch_1\n/);
  });
});
