import { describe, expect, it } from '@jest/globals';
import { A, at, B, C, TestSite, W1, W2 } from '../../metal/test/site.js';
import { nodegroups, start } from './support/command.js';
import { ON_FREE_PORTS, whenServing } from './support/serving.js';

function commandsOn({ rack: { clock, connect }, clusterFile }: TestSite) {
  const flags = ['--cloud-provider', 'metal', '--cloud-config', clusterFile];
  return {
    cluster: (verb: string, ...args: string[]) =>
      nodegroups(['cluster', verb, clusterFile, ...args], { clock, connect }),
    run: (...args: string[]) => nodegroups([...flags, ...args], { clock, connect }),
    serve: () => whenServing(start([...flags, 'serve', ...ON_FREE_PORTS], { clock, connect })),
  };
}

describe('cluster', () => {
  it('validates a file without reaching a machine, and gives each fault a line', async () => {
    const site = new TestSite();
    const { cluster } = commandsOn(site);
    expect((await cluster('validate')).stdout).toBe('The file of the cluster "lab" is valid.\n');

    site.edit({ name: 'Not Valid', controlPlane: at('no address!') });
    const { code, stderr } = await cluster('validate');

    expect(code).toBe(1);
    expect(stderr).toMatch(/^ {2}\W*name\b/m);
    expect(stderr).toMatch(/^ {2}\W*controlPlane\[0\]\.address\b/m);
    expect(site.rack.commands).toEqual([]);
  });

  it('plans without changing anything', async () => {
    const site = new TestSite();
    const { code, stdout } = await commandsOn(site).cluster('plan');

    expect(code).toBe(0);
    expect(stdout).toMatch(new RegExp(`^${A}\\n {2}\\w+`));
    expect(stdout).toMatch(/\d+ phases to run\. Nothing was changed\.\n$/);
    expect(site.rack.takeChanges()).toEqual([]);
  });

  it('fails a plan in which a phase is blocked', async () => {
    const site = new TestSite();
    site.rack.machine(A).isDown = true;
    const { code, stdout } = await commandsOn(site).cluster('plan');
    expect([code, stdout]).toEqual([1, expect.stringMatching(/is blocked: .*EHOSTUNREACH/)]);
  });

  it('builds, showing each phase on each machine and no secret, and then has nothing to do', async () => {
    const site = new TestSite({ groups: [{ name: 'workers', minSize: 1, machines: at(W1) }] });
    const { cluster } = commandsOn(site);
    const { code, stdout, stderr } = await cluster('up');

    expect([code, stdout]).toEqual([0, expect.stringMatching(/^Ran \d+ phases in \d+:\d\d\.\n$/)]);
    for (const machine of [A, W1]) expect(stderr).toMatch(new RegExp(`${machine} \\w+ done\\n`));
    for (const secret of ['hunter2', ...site.rack.secrets]) expect(stderr).not.toContain(secret);
    expect(site.state.status).toBe('running');

    site.rack.takeChanges();
    expect((await cluster('up')).stdout).toBe('Nothing to do.\n');
    expect((await cluster('plan')).stdout).toMatch(/^Nothing to do/);
    expect(site.rack.takeChanges()).toEqual([]);
    expect((await cluster('kubeconfig')).stdout.trim()).toBe(site.state.kubeconfig.trim());
  });

  it.each(['plan', 'up'])('warns in %s of a choice that cannot be undone', async (verb) => {
    const site = new TestSite({ controlPlane: at(A, B, C) });
    expect((await commandsOn(site).cluster(verb)).stderr).toMatch(/^warning: vip: /);
  });

  it('leaves out the phases that --skip names', async () => {
    const { stderr } = await commandsOn(new TestSite()).cluster('up', '--skip', 'ImagesPull');
    expect(stderr).toContain(`${A} ImagesPull skipped\n`);
  });

  it('updates, with only the phase asked for', async () => {
    const site = await TestSite.built();
    const { cluster } = commandsOn(site);
    site.edit({ publicAlternativeNames: ['api.lab.example'] });
    expect((await cluster('plan')).stdout).toContain('"cluster update"');

    expect((await cluster('update', '--phase', 'Nonsense')).code).toBe(2);
    expect(site.rack.takeChanges()).toEqual([]);
    const { code, stderr } = await cluster('update', '--phase', 'APIServerCert');
    expect([code, stderr]).toEqual([0, expect.stringContaining(`${A} APIServerCert done\n`)]);
  });

  it("gives the file's warnings in an update, which goes on", async () => {
    const site = await TestSite.built({ version: '1.34.3' });
    site.edit({ metricsServer: {} });

    const { code, stderr } = await commandsOn(site).cluster('update');

    expect(code).toBe(0);
    expect(stderr).toMatch(/1\.34 gets no more fixes.*MetricsServer skipped: .*InsecureTls/s);
  });

  it('upgrades after showing the plan, which is all that a dry run does', async () => {
    const site = await TestSite.built({ version: '1.35.9' });
    const { cluster } = commandsOn(site);
    site.edit({ version: '1.36.6' });

    const dry = await cluster('upgrade', '--dry-run');
    expect(dry.stdout).toMatch(/kubeadm upgrade apply v1\.36\.6.*Nothing was changed\.\n$/s);
    expect([dry.code, site.rack.takeChanges()]).toEqual([0, []]);

    const { code, stdout } = await cluster('upgrade');
    expect([code, stdout]).toEqual([0, expect.stringMatching(/EtcdSnapshot.*\nRan \d+ phases/s)]);
    expect(site.rack.machine(A).runningKubelet).toBe('1.36.6');
    expect((await cluster('upgrade')).stdout).toBe('Nothing to do.\n');
  });

  it('refuses an upgrade that would lose a pod, until --evict-unmanaged', async () => {
    const site = await TestSite.built({ version: '1.35.9' });
    const { cluster } = commandsOn(site);
    site.edit({ version: '1.36.6' });
    site.rack.cluster.nodes.get(A)!.barePods = ['debug'];

    expect(await cluster('upgrade')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('default/debug'),
    });
    expect(site.rack.takeChanges()).toEqual([]);
    expect((await cluster('upgrade', '--evict-unmanaged')).code).toBe(0);
  });

  it('refuses --simulate, rather than touch real machines', async () => {
    const site = new TestSite();
    expect((await commandsOn(site).cluster('up', '--simulate')).code).toBe(2);
    expect(site.rack.commands).toEqual([]);
  });
});

describe('--cloud-provider metal', () => {
  it('waits for a join and for a delete, since they would stop with the command', async () => {
    const site = await TestSite.built();
    const { run } = commandsOn(site);
    const grown = await run('grow', 'workers', '2');
    expect(grown).toMatchObject({
      code: 0,
      stderr: expect.stringContaining(`${W2} JoinNode done`),
    });

    const [first, second] = JSON.parse((await run('nodes', 'workers', '-o', 'json')).stdout);
    expect([first.status, second.status]).toEqual(['running', 'running']);
    expect((await run('delete', 'workers', first.name)).code).toBe(0);
    expect(site.rack.resets).toHaveLength(1);
    expect(JSON.parse((await run('nodes', 'workers', '-o', 'json')).stdout)).toEqual([second]);
  });

  it('rolls in place where no machine is free, once it is allowed to', async () => {
    const site = await TestSite.built({
      groups: [{ name: 'workers', minSize: 2, machines: at(W1, W2) }],
    });
    const { run } = commandsOn(site);
    expect((await run('roll', 'workers')).stderr).toContain('give --max-unavailable');
    expect((await run('roll', 'workers', '--outdated')).stderr).toContain('cannot tell');
    expect(site.rack.resets).toEqual([]);

    expect((await run('roll', 'workers', '--max-unavailable', '1')).code).toBe(0);
    expect((await run('delete', 'workers', W1, '--replace')).code).toBe(0);

    expect(site.rack.resets).toHaveLength(3);
    expect([...site.rack.cluster.nodes.keys()].sort()).toEqual([A, W1, W2]);
  });

  it('takes back a join that failed in a roll, before it exits', async () => {
    const site = await TestSite.built({
      groups: [{ name: 'workers', minSize: 1, machines: at(W1, W2) }],
    });
    site.rack.brokenJoins.add(W2);

    expect((await commandsOn(site).run('roll', 'workers')).code).toBe(1);
    expect([W1, W2].map((it) => site.state.machines[it].claim?.status)).toEqual([
      'running',
      undefined,
    ]);
  });

  it('is served, with its ping, and can be listed meanwhile', async () => {
    const { serve, run } = commandsOn(await TestSite.built());
    const { client, http } = await serve();

    expect(await client.groupIds()).toEqual(['workers']);
    expect(await (await http('/provider/baremetal/ping')).text()).toBe('pong');
    expect((await run('list')).stdout).toMatch(/^workers +0 +0 +3 +0$/m);
  });
});
