import { describe, expect, it } from '@jest/globals';
import { onDescribedCloud } from './support/memory.js';

const web = (...serials: number[]) => serials.map((serial) => `memory://web/${serial}`);

describe('roll', () => {
  it('replaces every machine, and shows its progress', async () => {
    const { run, cloud } = onDescribedCloud();
    const { code, stdout, stderr } = await run('roll', 'web');

    expect(code).toBe(0);
    expect(stdout).toMatch(/^Rolling "web": web_1, web_2, web_3.\nDone in \d+:\d\d.\n$/);
    expect(stderr).toMatch(/web_4 running.*1 of 3 replaced.*web_1 gone.*3 of 3 replaced/s);
    expect(cloud.resizes.map(({ to }) => to)).toEqual([4, 3, 4, 3, 4, 3]);
    expect(cloud.group('web').ids).toEqual(web(4, 5, 6));
  });

  it('takes names, and gives scripts the result', async () => {
    const { run, cloud } = onDescribedCloud();
    const { stdout } = await run('roll', 'web', 'host-3', '10.0.0.1', '--surge', '2', '-o', 'json');

    expect(JSON.parse(stdout)).toEqual({
      dryRun: false,
      groupId: 'web',
      passedOver: [],
      result: { replaced: web(3, 1), left: [] },
    });
    expect(cloud.resizes.map(({ to }) => to).slice(0, 1)).toEqual([5]);
    expect(cloud.group('web').ids).toEqual(web(2, 4, 5));
  });

  it.each([
    [['web_1', 'web_9'], 1, 'has no node "web_9"'],
    [[''], 1, 'has no node ""'],
    [['--outdated'], 1, 'cannot tell which of its machines are outdated'],
    [['--surge', '0'], 2, 'give --max-unavailable'],
    [['--evict-unmanaged'], 2, 'does nothing without --drain'],
    [['--dry-run'], 0, 'Would roll "web": web_1, web_2, web_3.'],
  ])('changes nothing for %j', async (args, status, text) => {
    const { run, cloud } = onDescribedCloud();
    const { code, stdout, stderr } = await run('roll', 'web', ...args);

    expect([code, stdout + stderr]).toEqual([status, expect.stringContaining(text)]);
    expect([cloud.writes, cloud.group('web').extras]).toEqual([[], {}]);
  });

  it.each([
    [{ protected: true }, 'protected'],
    [{ power: 'off' }, 'stopped'],
    [{ state: 'creating' }, 'starting'],
  ] as const)('passes over a machine with %j, unless it is named', async (facts, reason) => {
    const { run, web: group } = onDescribedCloud();
    group.change('memory://web/2', facts);

    expect(await run('roll', 'web')).toMatchObject({
      code: 0,
      stderr: expect.stringContaining(`warning: web_2 is passed over: it is ${reason}\n`),
    });
    expect(group.ids).toEqual(web(2, 4, 5));
    await run('roll', 'web', 'web_2');
    expect(group.ids).toEqual(web(4, 5, 6));
  });

  it('keeps a machine that is protected while it waits for its turn', async () => {
    const { run, cloud, web: group } = onDescribedCloud();
    cloud.intercept({
      on: 'remove',
      run: () => group.change('memory://web/2', { protected: true }),
    });

    expect(await run('roll', 'web')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/Not replaced: web_2.\nerror: .*has been protected/),
    });
    expect(group.ids).toEqual(web(2, 4, 5));
  });

  it.each([[[]], [['web_1', 'web_2']]])(
    'does not take back a new machine that has been protected, for %j',
    async (names) => {
      const { run, cloud, web: group } = onDescribedCloud();
      group.stock = 1;
      cloud.intercept({
        on: 'read',
        times: Infinity,
        run: () => {
          if (group.ids.includes('memory://web/4'))
            group.change('memory://web/4', { protected: true, state: 'running' });
        },
      });

      expect(await run('roll', 'web', ...names, '--surge', '2')).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('"web" is left with 1 more'),
      });
      expect([group.target, group.ids]).toEqual([4, web(1, 2, 3, 4)]);
    },
  );

  it("stops at a failed launch with the cloud's reason, and the old machines intact", async () => {
    const { run, web: group } = onDescribedCloud();
    group.stock = 1;

    expect(await run('roll', 'web')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/Not replaced: web_2, web_3.\nerror: NoStock/),
    });
    expect([group.target, group.ids]).toEqual([3, web(2, 3, 4)]);
  });

  it('takes its extra machine back when it is interrupted', async () => {
    const { start, cloud, web: group } = onDescribedCloud();
    const command = start('roll', 'web');
    cloud.clock.deadline(10_000, command.interrupt);

    expect((await cloud.clock.run(command.exited)).code).toBe(130);
    expect(cloud.resizes.map(({ to }) => to)).toEqual([4, 3]);
    expect([group.ids, group.extras.rollMark]).toEqual([web(1, 2, 3), undefined]);
  });

  it('takes it back at the timeout too', async () => {
    const { run, web: group } = onDescribedCloud();
    expect((await run('roll', 'web', '--timeout', '10s')).code).toBe(1);
    expect([group.target, group.ids]).toEqual([3, web(1, 2, 3)]);
  });
});
