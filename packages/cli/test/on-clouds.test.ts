// The commands that know machines, on the real providers and both simulations.
import { describe, expect, it } from '@jest/globals';
import { createAwsProvider } from '@nodegroups/aws';
import { createAzureProvider } from '@nodegroups/azure';
import type { CloudProvider } from '@nodegroups/core';
import { FakeAws, FakeAzure, ManualClock } from '@nodegroups/testing';
import { nodegroups } from './support/command.js';
import { offer } from './support/provider-module.js';

function commandOn<T extends FakeAws | FakeAzure>(cloud: T, clock: ManualClock, create) {
  let provider: CloudProvider;
  const flags = offer(
    async (options) => (provider = await create({ ...options, ...cloud.connection })),
  );
  const run = (command: string) =>
    nodegroups([...flags, '--nodes', '2:3:web', ...command.split(' ')], { clock });
  return {
    cloud,
    clock,
    run,
    json: async (command: string) => JSON.parse((await run(`${command} -o json`)).stdout),
    ids: () =>
      cloud
        .machines('web')
        .filter(({ state }) => state !== 'deleting')
        .map(({ id }) => id),
    /** A closed provider writes no more, as a killed process would not. */
    kill: () => provider.cleanup(),
  };
}

function onAzure(scaleSet = {}) {
  const clock = new ManualClock();
  const azure = new FakeAzure({ clock });
  azure.addScaleSet({ name: 'web', capacity: 2, ...scaleSet });
  return commandOn(azure, clock, createAzureProvider);
}

function onAws(group = {}) {
  const clock = new ManualClock();
  const aws = new FakeAws({ clock });
  aws.addAutoScalingGroup({ name: 'web', desiredCapacity: 2, ...group });
  return commandOn(aws, clock, createAwsProvider);
}

describe.each([
  {
    name: 'Azure',
    setUp: onAzure,
    operation: 'networkInterfaces.listVirtualMachineScaleSetNetworkInterfaces',
    right: 'networkInterfaces/read',
  },
  { name: 'AWS', setUp: onAws, operation: 'ec2:DescribeInstances', right: 'ec2:DescribeInstances' },
])('on $name', ({ setUp, operation, right }) => {
  it('nodes shows age, host name, type and drift', async () => {
    const { cloud, run } = setUp();
    cloud.updateImage('web');
    const [{ hostname, address }] = cloud.machines('web');

    expect((await run('nodes web')).stdout).toMatch(
      new RegExp(
        `^NAME +STATUS +AGE +HOSTNAME +ADDRESS +TYPE .*OUTDATED\\n\\S+ +running +\\d+\\w +${hostname} +${address} .* yes\\n`,
      ),
    );
  });

  it('nodes names the right that it lacks, and lists the machines all the same', async () => {
    const { cloud, run, ids } = setUp();
    cloud.fail({ operation, status: 403, times: Infinity });
    const { code, stdout, stderr } = await run('nodes web -o json');

    expect([code, stderr]).toEqual([0, expect.stringMatching(new RegExp(`^warning: .*${right}`))]);
    expect(JSON.parse(stdout).map(({ id }) => id)).toEqual(ids());
  });

  it.each(['hostname', 'address'])('delete --replace takes a %s', async (member) => {
    const { cloud, run, ids } = setUp();
    const [first, second] = cloud.machines('web');

    expect((await run(`delete web ${second[member]} --replace --wait`)).code).toBe(0);
    expect([cloud.capacity('web'), ids().length]).toEqual([2, 2]);
    expect(cloud.removals).toMatchObject([{ id: second.id }]);
    expect(ids()).toContain(first.id);
  });

  describe.each(['', '--outdated', 'HOSTS', '--outdated --surge 0 --max-unavailable 1'])(
    'roll %s',
    (given) => {
      it.each([
        { when: 'it has first moved the target', gone: 0, isResized: true },
        { when: 'one machine has gone', gone: 1, isResized: false },
        { when: 'the last is going', gone: 2, isResized: false },
      ])(
        'ends at its first size, if killed when $when and run again',
        async ({ gone, isResized }) => {
          const { cloud, clock, run, ids, kill, json } = setUp();
          cloud.updateImage('web');
          const olds = ids();
          const hosts = cloud.machines('web').map(({ hostname }) => hostname);
          const command = `roll web ${given.replace('HOSTS', hosts.join(' '))}`.trim();
          const isDue = () =>
            olds.filter((id) => !ids().includes(id)).length >= gone &&
            (!isResized || cloud.capacity('web') !== 2 || cloud.removals.length > 0);
          const watch = () => (isDue() ? void kill() : void clock.deadline(500, watch));
          watch();
          expect((await run(command)).code).toBe(1);
          await clock.advance(gone * 200_000);

          expect(await run(command)).toMatchObject({
            code: 0,
            stderr: expect.stringContaining('An earlier roll'),
          });

          expect([cloud.capacity('web'), ids().length]).toEqual([2, 2]);
          expect(ids().filter((id) => olds.includes(id))).toEqual([]);
          expect(cloud.removals.filter(({ cause }) => cause !== 'named')).toEqual([]);
          if (given) expect(cloud.removals).toHaveLength(2);
          expect((await json('nodes web')).map(({ outdated }) => outdated)).toEqual([false, false]);
          expect((await run('roll web --outdated')).stdout).toMatch(/^Nothing to do/);
        },
      );
    },
  );
});

describe('stop and start', () => {
  it("switch a scale set's machine, and leave its size", async () => {
    const { cloud, run, json } = onAzure();
    const powers = async () => (await json('nodes web')).map(({ power }) => power);
    const [{ hostname }] = cloud.machines('web');

    expect((await run(`stop web ${hostname} --dry-run`)).stdout).toBe('Would stop web_0.\n');
    expect(await powers()).toEqual(['on', 'on']);
    expect((await run(`stop web ${hostname} --wait`)).code).toBe(0);
    expect(await powers()).toEqual(['off', 'on']);
    expect((await run('start web web_0 --wait')).code).toBe(0);
    expect([await powers(), cloud.capacity('web')]).toEqual([['on', 'on'], 2]);
  });

  it('are refused by an Auto Scaling group', async () => {
    const { run, ids } = onAws();
    expect(await run(`stop web ${ids()[0]}`)).toMatchObject({
      code: 1,
      stderr: 'error: "web" cannot stop its machines\n',
    });
  });
});

describe('roll leaves alone a group that is being upgraded', () => {
  function onEks() {
    return onAws({ managedBy: { clusterName: 'prod', nodegroupName: 'web', status: 'UPDATING' } });
  }
  function onAks() {
    const setting = onAzure({ tags: { 'aks-managed-poolName': 'pool' } });
    setting.cloud.addVmsPool({ name: 'pool', sizes: { Standard_D4s_v5: 0 } });
    setting.cloud.rewriteReplies({ operation: 'agentPools.get', times: Infinity }, (body) =>
      body.replace('Succeeded', 'Upgrading'),
    );
    return setting;
  }

  it.each([
    ['EKS is updating', onEks],
    ['AKS is upgrading', onAks],
  ])('and says that %s it', async (reason, setUp) => {
    const { cloud, run } = setUp();
    for (const command of ['roll web', 'roll web --dry-run']) {
      expect(await run(command)).toMatchObject({
        code: 1,
        stderr: expect.stringContaining(`error: cannot roll "web": ${reason}`),
      });
    }
    expect(cloud.calls.filter(({ write }) => write)).toEqual([]);
  });
});
