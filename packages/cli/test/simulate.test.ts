import { describe, expect, it } from '@jest/globals';
import { nodegroups, start } from './support/command.js';
import { ON_FREE_PORTS, whenServing } from './support/serving.js';

describe.each([
  {
    cloud: 'azure',
    type: 'Standard_NC4as_T4_v3',
    price: 0.5,
    stockOut: 'AllocationFailed',
    discovery: ['label:cluster-autoscaler-enabled=true', 'label:team=blue'],
    usual: [
      'label:cluster-autoscaler-enabled=true,cluster-autoscaler-name=prod-1',
      'label:aks-managed-cluster-autoscaler-enabled=true',
    ],
  },
  {
    cloud: 'aws',
    type: 'g4dn.xlarge',
    price: 0.526,
    stockOut: 'InsufficientInstanceCapacity',
    discovery: ['asg:tag=k8s.io/cluster-autoscaler/enabled', 'asg:tag=team=blue'],
    usual: [
      'asg:tag=k8s.io/cluster-autoscaler/enabled,k8s.io/cluster-autoscaler/prod-1',
      'asg:tag=k8s.io/cluster-autoscaler/enabled=true,k8s.io/cluster-autoscaler/prod-1=owned',
      'asg:tag=k8s.io/cluster-autoscaler/enabled,kubernetes.io/cluster/prod-1',
    ],
  },
])('--simulate on $cloud', ({ cloud, type, price, stockOut, discovery, usual }) => {
  const [everything, nothing] = discovery;
  const flags = ['--simulate', '--cloud-provider', cloud];
  const run = (command: string) => nodegroups([...flags, ...command.split(' ')]);
  const json = async (command: string) => JSON.parse((await run(`${command} -o json`)).stdout);
  const sizes = ({ groups }) => groups.map(({ id, nodes }) => `${id} ${nodes.running}`);

  it('has a fleet, with prices and quota', async () => {
    const list = await json('list --prices --quota');

    expect(sizes(list)).toEqual(['batch 2', 'gpu 0', 'scarce 0', 'web 3']);
    expect(list.groups.flatMap(({ warnings }) => warnings)).toEqual([]);
    expect(list.groups[1]).toMatchObject({
      instanceType: type,
      hourlyPrice: price,
      quota: { instancesLeft: 4 },
    });
  });

  it('makes the groups that --nodes names, and offers only those', async () => {
    expect(sizes(await json('list --nodes 2:4:own --nodes 0:1:web'))).toEqual(['own 2', 'web 1']);
  });

  it('can be discovered, and doctor says why a group is or is not', async () => {
    const flag = '--node-group-auto-discovery';
    expect((await json(`list ${flag} ${everything}`)).groups).toHaveLength(4);
    expect(await json(`doctor ${flag} ${everything} --nodes 0:3:web`)).toEqual(
      expect.arrayContaining([
        { level: 'ok', groupId: 'gpu', message: 'discovered by its tags' },
        { level: 'ok', groupId: 'web', message: 'named by --nodes' },
      ]),
    );
    expect(await json(`doctor ${flag} ${nothing}`)).toContainEqual({
      level: 'note',
      groupId: 'web',
      message: expect.stringMatching(/^not discovered: .*team/),
    });
  });

  it.each(usual)("is discovered by Cluster Autoscaler's usual %s", async (spec) => {
    const list = await json(`list --node-group-auto-discovery ${spec}`);
    expect(sizes(list)).toEqual(['batch 2', 'gpu 0', 'scarce 0', 'web 3']);
  });

  it('gives doctor one thing to warn of', async () => {
    const findings = await json('doctor');
    expect(findings.filter(({ level }) => level !== 'ok' && level !== 'note')).toMatchObject([
      { groupId: 'gpu', level: 'warning', message: expect.stringContaining('stops it at 4') },
    ]);
    const advised = findings.filter(({ level }) => level === 'note').map(({ groupId }) => groupId);
    expect(advised).toEqual(cloud === 'aws' ? ['batch', 'web'] : []);
  });

  it('has a template for the empty GPU group', async () => {
    expect(await json('template gpu')).toMatchObject({
      spec: { taints: [{ key: 'sku', value: 'gpu', effect: 'NoSchedule' }] },
      status: { capacity: { 'nvidia.com/gpu': '1' } },
    });
  });

  it('grows, and runs out of scarce machines', async () => {
    expect((await json('grow gpu 2 --wait')).result).toMatchObject({
      status: 'done',
      instances: [{ state: 'running' }, { state: 'running' }],
    });
    expect(await run('grow scarce 1 --wait')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(new RegExp(`error: .*${stockOut}`)),
    });
  });

  it('deletes a machine by the name that an earlier command listed', async () => {
    const [, { name }] = await json('nodes web');
    expect(await run(`delete web ${name} --wait`)).toMatchObject({
      code: 0,
      stderr: expect.stringContaining(`${name} gone`),
    });
  });

  it('has outdated machines to roll', async () => {
    const ids = (await json('nodes web')).filter(({ outdated }) => outdated).map(({ id }) => id);

    expect(ids).toHaveLength(3);
    expect((await json('roll web --outdated')).result).toEqual({ replaced: ids, left: [] });
    expect((await run('roll batch --outdated')).stdout).toMatch(/^Nothing to do/);
  });

  it('serves', async () => {
    const { client } = await whenServing(start([...flags, 'serve', ...ON_FREE_PORTS]));
    expect(await client.groupIds()).toEqual(['batch', 'gpu', 'scarce', 'web']);
  });

  it('lists what can be launched, with prices', async () => {
    const offered = await json('instance-types --available');
    expect(offered.length).toBeLessThan((await json('instance-types')).length);
    expect(offered).toContainEqual(expect.objectContaining({ name: type, vcpus: 4, gpus: 1 }));
    expect(await json(`instance-types ${type} --prices`)).toMatchObject([{ hourlyPrice: price }]);
    expect((await run('instance-types --prices')).stderr).toContain('narrow the search');
  });

  it.each(['delete web any --drain', 'grow web 1 --lease-namespace a'])(
    'never falls back on the default cluster: %s',
    async (command) => {
      expect((await run(command)).stderr).toContain('name the cluster with --kubeconfig');
    },
  );
});

describe('instance-types', () => {
  it('searches the static table, ignoring case', async () => {
    const args = 'instance-types --simulate --cloud-provider aws G4DN.1'.split(' ');
    expect((await nodegroups(args)).stdout.split('\n')).toEqual([
      'TYPE            ARCH    VCPUS   MEMORY GIB   GPUS',
      'g4dn.12xlarge   amd64      48          192      4',
      'g4dn.16xlarge   amd64      64          256      1',
      '',
    ]);
  });
});
