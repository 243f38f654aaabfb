import { describe, expect, it } from '@jest/globals';
import { CloudError } from '@nodegroups/core';
import { parse } from 'yaml';
import { lines, nodegroups, scratchFile } from './support/command.js';
import { onDescribedCloud, onMemoryCloud } from './support/memory.js';

describe('list', () => {
  it('shows each group, and only the states that some machine is in', async () => {
    const { run, web } = onMemoryCloud();
    web.setTarget(5);

    expect(await run('list')).toEqual({
      code: 0,
      stderr: '',
      stdout: lines(
        'GROUP   MIN   TARGET   MAX   RUNNING   STARTING',
        'gpu       0        0     4         0          -',
        'web       2        5    10         3          2',
      ),
    });
  });

  it('shows prices and quota, with a gap and a warning for what is unknown', async () => {
    const quota = (id: string) => async () => {
      if (id === 'gpu') throw new CloudError('permission-denied', 'no right to read quotas');
      return { instancesLeft: 6, limitedBy: 'regional cores' };
    };
    const { run, gpu } = onMemoryCloud({ extend: (id) => ({ quota: quota(id) }) });
    gpu.type = 'rare';

    const { code, stdout, stderr } = await run('list', '--prices', '--quota');

    expect(code).toBe(0);
    expect(stdout).toBe(
      lines(
        'GROUP   MIN   TARGET   MAX   RUNNING   TYPE       $/HOUR EACH   $/HOUR AT TARGET   QUOTA LEFT   LIMITED BY',
        'gpu       0        0     4         0   rare                 -                  -            -   -',
        'web       2        3    10         3   standard        0.2000               0.60            6   regional cores',
      ),
    );
    expect(stderr).toMatch(/^warning: "gpu": its price is unknown: no on-demand linux price/);
    expect(stderr).toContain('"gpu": its quota is unknown: no right to read quotas\n');
  });

  it("prefers the user's price table", async () => {
    const table = scratchFile('prices.yaml', 'standard: 0.125');
    const { stdout } = await onMemoryCloud().run(
      'list',
      '--prices',
      '--price-table',
      table,
      '-ojson',
    );
    expect(JSON.parse(stdout).groups[1]).toMatchObject({ id: 'web', hourlyPrice: 0.125 });
  });

  it('says which named groups are left out, to people and to scripts', async () => {
    const { run } = onMemoryCloud();
    const text = await run('list', '--nodes', '0:1:wbe');
    const json = await run('list', '--nodes', '0:1:wbe', '-o', 'json');

    expect(text.stderr).toBe('warning: "wbe" is left out: the cloud has no group "wbe"\n');
    expect(JSON.parse(json.stdout).skipped).toMatchObject([
      { id: 'wbe', reason: { code: 'not-found' } },
    ]);
  });

  it('colours a terminal', async () => {
    const { stdout } = await nodegroups([...onMemoryCloud().flags(), 'list'], { isTTY: true });
    expect(stdout.startsWith('\x1b[1mGROUP')).toBe(true);
  });

  it('prints each cloud call when asked, away from the result', async () => {
    const { stdout, stderr } = await onMemoryCloud({ latencyMs: 20 }).run(
      'list',
      '--verbose',
      '-ojson',
    );
    expect(stderr).toContain('read web: ok in 40 ms\n');
    expect(JSON.parse(stdout).groups).toHaveLength(2);
  });
});

describe('nodes', () => {
  it('lists machines and placeholders, with why they failed', async () => {
    const { run, web, cloud } = onMemoryCloud();
    web.change('memory://web/2', { protected: true, zone: 'z1' });
    web.change('memory://web/3', { standby: true });
    web.stock = 0;
    web.setTarget(3);
    await cloud.settle();

    expect((await run('nodes', 'web')).stdout).toBe(
      lines(
        'NAME         STATUS    AGE   ZONE   PROTECTED   REASON',
        'web_1        running   32s   -      -           -',
        'web_2        running   32s   z1     yes         -',
        'web_3        standby   32s   -      -           -',
        '(unfilled)   failed    -     -      -           NoStock: the zone has no machines left',
      ),
    );
  });

  it('shows who each machine is, and what is wrong with it', async () => {
    const { run, web, cloud } = onDescribedCloud();
    await cloud.clock.advance(3 * 86_400_000);
    const notice = { kind: 'maintenance', at: cloud.clock.now() + 600_000 } as const;
    web.change('memory://web/1', { machineType: 'big', outdated: true, notice });
    web.change('memory://web/2', { outdated: false, power: 'off' });
    web.change('memory://web/3', { power: 'on', healthy: false });

    expect((await run('nodes', 'web')).stdout).toBe(
      lines(
        'NAME    STATUS    AGE   HOSTNAME     ADDRESS    TYPE   OUTDATED   POWER   HEALTH      NOTICE',
        'web_1   running   3d    host-1.lan   10.0.0.1   big    yes        -       -           maintenance in 10m',
        'web_2   running   3d    host-2.lan   10.0.0.2   -      no         off     -           -',
        'web_3   running   3d    host-3.lan   10.0.0.3   -      -          -       unhealthy   -',
      ),
    );
    expect(JSON.parse((await run('nodes', 'web', '-o', 'json')).stdout)[0]).toMatchObject({
      name: 'web_1',
      hostname: 'host-1.lan',
      privateAddresses: ['10.0.0.1'],
      outdated: true,
      notice,
    });
  });

  it('gives scripts the same data as JSON and as YAML', async () => {
    const { run } = onMemoryCloud();
    const json = JSON.parse((await run('nodes', 'web', '-o', 'json')).stdout);

    expect(json[0]).toMatchObject({ name: 'web_1', id: 'memory://web/1', status: 'running' });
    expect(parse((await run('nodes', 'web', '-o', 'yaml')).stdout)).toEqual(json);
  });

  it("keeps the cloud's text from breaking a line or steering the terminal", async () => {
    const { run, web } = onMemoryCloud();
    web.change('memory://web/1', { zone: 'a\x1b[2J\r\nb\u202e' });
    expect((await run('nodes', 'web')).stdout).toContain('web_1   running   0s    a [2J b\n');
  });

  it.each(['json', 'yaml'])(
    'escapes control and bidi characters in %s, and loses none',
    async (format) => {
      for (const zone of [
        'a\u202eb',
        'two\nlines\u2066',
        '\x1b[2J\x7f\x85\x9b\t\r\u061c\u2028\\é',
      ]) {
        const { run, web } = onMemoryCloud();
        web.change('memory://web/1', { zone });
        const { stdout } = await run('nodes', 'web', '-o', format);
        expect(stdout).toMatch(/^[\n -~é]+$/);
        expect((format === 'json' ? JSON.parse : parse)(stdout)[0].zone).toBe(zone);
      }
    },
  );

  it('keeps standard output empty for an empty group', async () => {
    expect(await onMemoryCloud().run('nodes', 'gpu')).toEqual({
      code: 0,
      stdout: '',
      stderr: '"gpu" has no machines.\n',
    });
  });
});

describe('template', () => {
  const template = async () => ({
    cores: 4,
    memoryBytes: 2 ** 34,
    reserved: { cores: 0.1 },
    labels: { gpu: 'on' },
    taints: [{ key: 'gpu', effect: 'NoSchedule' }],
  });

  it('shows resources, labels and taints at size zero', async () => {
    const { stdout } = await onMemoryCloud({ extend: () => ({ template }) }).run('template', 'gpu');
    expect(stdout).toMatch(/^cpu +4 +3900m$/m);
    expect(stdout).toMatch(/^gpu +on$/m);
    expect(stdout).toMatch(/^gpu +- +NoSchedule$/m);
  });

  it('writes a Node that keeps its text in the YAML that Kubernetes reads', async () => {
    const { run } = onMemoryCloud({ extend: () => ({ template }) });
    const node = parse((await run('template', 'gpu', '-o', 'yaml')).stdout, { version: '1.1' });
    expect(node).toMatchObject({
      kind: 'Node',
      metadata: { labels: { gpu: 'on' } },
      status: { capacity: { cpu: '4' } },
    });
  });
});

describe('a command that only looks', () => {
  const withCleanUpDue = () => {
    const finished: string[] = [];
    const setting = onMemoryCloud({
      extend: (id) => ({ finish: async () => void finished.push(id) }),
    });
    setting.web.extras = { unfinished: true };
    return { ...setting, finished };
  };

  it.each([
    'list --prices --quota',
    'nodes web',
    'template web',
    'doctor',
    'grow web 1 --dry-run',
    'delete web web_1 --dry-run',
  ])('writes nothing, not even a clean-up that is due: %s', async (command) => {
    const { run, cloud, finished } = withCleanUpDue();
    expect((await run(...command.split(' '))).code).toBe(0);
    expect([...cloud.writes, ...finished]).toEqual([]);
  });

  it('differs in that from one that writes', async () => {
    const { run, finished } = withCleanUpDue();
    await run('grow', 'web', '1');
    expect(finished).toContain('web');
  });
});
