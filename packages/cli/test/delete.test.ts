import { describe, expect, it } from '@jest/globals';
import { createAwsProvider } from '@nodegroups/aws';
import { CloudError } from '@nodegroups/core';
import { FakeAws, ManualClock } from '@nodegroups/testing';
import { nodegroups } from './support/command.js';
import { onDescribedCloud, onMemoryCloud } from './support/memory.js';
import { offer } from './support/provider-module.js';

describe('delete', () => {
  it.each([['web_2'], ['memory://web/2'], ['web_2', 'memory://web/2', 'web_2']])(
    'removes the one machine named as %s',
    async (...names) => {
      const { run, cloud, web } = onMemoryCloud();
      const { code, stdout } = await run('delete', 'web', ...names);

      expect([code, stdout]).toEqual([
        0,
        'Deleting web_2: the target of "web" goes from 3 to 2.\n',
      ]);
      expect(cloud.removals).toEqual([{ id: 'memory://web/2', cause: 'named' }]);
      expect(web.target).toBe(2);
    },
  );

  it.each([
    [['2'], 'has no node "2": name the machines, not their number'],
    [['web_1', 'web_9'], 'has no node "web_9"'],
    [['web_'], 'has no node "web_"'],
    [[''], 'has no node ""'],
    [['(unfilled)'], 'has no node "(unfilled)"'],
    [['memory://gpu/4'], 'has no node "memory://gpu/4"'],
    [['web_1', 'web_2', 'web_3'], 'target is 4, minimum 2'],
    [[], 'name the nodes to delete'],
  ])('removes nothing for %j', async (names, reason) => {
    const { run, cloud, web, gpu } = onMemoryCloud();
    gpu.seed(1);
    web.setTarget(4);
    const { code, stderr } = await run('delete', 'web', ...names);

    expect(code).not.toBe(0);
    expect(stderr).toContain(reason);
    expect(cloud.writes).toEqual([]);
  });

  it('refuses a name that two machines share', async () => {
    const { run, cloud, web } = onMemoryCloud();
    web.change('memory://web/1', { nativeId: 'web_2' });

    expect((await run('delete', 'web', 'web_2')).stderr).toBe(
      'error: "web_2" could be any of memory://web/1, memory://web/2: give the provider id\n',
    );
    expect(cloud.writes).toEqual([]);
  });

  it('goes below the minimum only with --force', async () => {
    const { run, web } = onMemoryCloud();
    await run('delete', 'web', 'web_1', 'web_3', '--force');
    expect(web.ids).toEqual(['memory://web/2']);
  });

  it('cancels placeholders, and no machine, with --unfilled', async () => {
    const { run, cloud, web } = onMemoryCloud();
    web.held = true;
    web.setTarget(5);

    expect((await run('delete', 'web', '--unfilled')).stdout).toBe(
      'Deleting 2 placeholders: the target of "web" goes from 5 to 3.\n',
    );
    expect((await run('delete', 'web', '--unfilled')).stdout).toMatch(/^Nothing to do/);
    expect([web.target, cloud.removals]).toEqual([3, []]);
  });

  it.each([0, 8000])(
    'leaves an Auto Scaling group as it found it after --unfilled, with reads %d ms late',
    async (readLagMs) => {
      const clock = new ManualClock();
      const aws = new FakeAws({ clock, readLagMs });
      aws.addAutoScalingGroup({ name: 'web', desiredCapacity: 2 });
      aws.runOutOfCapacity('web');
      aws.resize('web', 4);
      await clock.advance(30_000);
      const flags = offer((options) =>
        createAwsProvider({ ...options, ...aws.connection, readLagMs: 10_000 }),
      );

      const args = [...flags, '--nodes', '0:5:web', 'delete', 'web', '--unfilled'];
      expect((await nodegroups(args, { clock })).code).toBe(0);

      expect(aws.calls.map(({ operation }) => operation)).toContain(
        'autoscaling:SetInstanceProtection',
      );
      expect(aws.groupSettings('web')).toMatchObject({ suspendedProcesses: [] });
      expect(aws.groupSettings('web').tags).toEqual({});
      expect(aws.machines('web').map((it) => it.protected)).toEqual([false, false]);
      expect([aws.capacity('web'), aws.removals]).toEqual([2, []]);
    },
  );

  it('with --wait, returns once the machine is gone', async () => {
    const { run, web } = onMemoryCloud();
    const { code, stderr } = await run('delete', 'web', 'web_1', '--wait');

    expect([code, stderr]).toEqual([0, expect.stringMatching(/^0:2\d web_1 gone\n$/)]);
    expect(web.machines).toHaveLength(2);
  });

  it('says so when only part of a delete went through', async () => {
    const { run, cloud, web } = onMemoryCloud();
    cloud.locked.add('memory://web/2');
    const { code, stderr } = await run('delete', 'web', 'web_1', 'web_2', '--force');

    expect(code).toBe(1);
    expect(stderr).toMatch(/^error: .*locked.*\(part of the change was made.*\)\n$/);
    expect(web.ids).toEqual(['memory://web/2', 'memory://web/3']);
  });
});

describe('a node', () => {
  it.each(['host-2', 'HOST-2.lan', '10.0.0.2'])('can be named as %s', async (name) => {
    const { run, cloud } = onDescribedCloud();
    expect((await run('delete', 'web', name)).code).toBe(0);
    expect(cloud.removals).toEqual([{ id: 'memory://web/2', cause: 'named' }]);
  });

  it("keeps its listed name, though another's host name is the same", async () => {
    const { run, web } = onDescribedCloud();
    web.change('memory://web/1', { hostname: 'web_2' });
    await run('delete', 'web', 'web_2');
    expect(web.ids).toEqual(['memory://web/1', 'memory://web/3']);
  });

  it.each([
    ['twin', 2, 'fits more than one machine: memory://web/1 and memory://web/2'],
    ['10.0.0.4', 1, 'it belongs to "gpu"'],
    ['10', 1, 'not their number'],
    ['host-9', 1, 'has no node "host-9"'],
  ])('is never guessed from %s', async (name, code, reason) => {
    const { run, cloud, web, gpu } = onDescribedCloud();
    gpu.seed(1);
    web.change('memory://web/1', { hostname: 'twin.a' });
    web.change('memory://web/2', { hostname: 'twin.b' });
    web.change('memory://web/3', { hostname: '10.lan' });

    expect(await run('delete', 'web', name)).toMatchObject({
      code,
      stderr: expect.stringContaining(reason),
    });
    expect(cloud.writes).toEqual([]);
  });

  it('needs no right to describe, unless it is named by its host', async () => {
    const describe = () => Promise.reject(new CloudError('permission-denied', 'it needs vm:Read'));
    const { run, web } = onDescribedCloud({ describe });

    expect((await run('delete', 'web', 'host-1')).stderr).toContain('it needs vm:Read');
    expect((await run('delete', 'web', 'web_2')).code).toBe(0);
    expect(web.ids).toEqual(['memory://web/1', 'memory://web/3']);
  });
});

describe('delete --replace', () => {
  it('ends at the same size, even past the minimum', async () => {
    const { run, web } = onMemoryCloud();
    const { code, stdout } = await run('delete', 'web', 'web_1', 'web_2', '--replace', '--wait');

    expect(code).toBe(0);
    expect(stdout).toMatch(/^Replacing web_1, web_2: the target of "web" stays at 3.\nDone/);
    expect(web.machines).toMatchObject(
      [3, 4, 5].map((n) => ({ id: `memory://web/${n}`, state: 'running' })),
    );
  });
});

describe.each(['reads show', 'only a call shows'])(
  'delete --unless-protected, where %s it',
  (how) => {
    function setUp() {
      const protectedAmong = async () => ['memory://web/2'];
      const setting = onDescribedCloud(how === 'reads show' ? {} : { protectedAmong });
      if (how === 'reads show') setting.web.change('memory://web/2', { protected: true });
      return setting;
    }
    const args = ['delete', 'web', 'web_1', 'web_2', '--unless-protected'];

    it('says which it passed over', async () => {
      const { run, web } = setUp();
      expect((await run(...args)).stdout).toBe(
        'Deleting web_1: the target of "web" goes from 3 to 2. Passed over as protected: web_2.\n',
      );
      expect(web.ids).toEqual(['memory://web/2', 'memory://web/3']);
    });

    it('says so in a dry run too', async () => {
      const { run, cloud } = setUp();
      const { stdout } = await run(...args, '--dry-run', '-o', 'json');
      expect([JSON.parse(stdout).passedOver, cloud.writes]).toEqual([['memory://web/2'], []]);
    });
  },
);
