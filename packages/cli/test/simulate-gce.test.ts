import { describe, expect, it } from '@jest/globals';
import { nodegroups, start } from './support/command.js';
import { ON_FREE_PORTS, whenServing } from './support/serving.js';

const FLAGS = ['--simulate', '--cloud-provider', 'gce'];
const run = (command: string) => nodegroups([...FLAGS, ...command.split(' ')]);
const json = async (command: string) => JSON.parse((await run(`${command} -o json`)).stdout);
const sizes = ({ groups }) => groups.map(({ id, nodes }) => `${id} ${nodes.running}`);

describe('--simulate on gce', () => {
  it('has a fleet, with prices, quota and a GPU template', async () => {
    const list = await json('list --prices --quota');
    expect(sizes(list)).toEqual(['batch 2', 'gpu 0', 'scarce 0', 'web 3']);
    expect(list.groups[1]).toMatchObject({ hourlyPrice: 0.54, quota: { instancesLeft: 4 } });
    expect(await json('template gpu --max-pods 30')).toMatchObject({
      spec: { taints: [{ key: 'sku', value: 'gpu', effect: 'NoSchedule' }] },
      status: { capacity: { 'nvidia.com/gpu': '1', pods: '30' } },
    });
  });

  it("makes the groups that Cluster Autoscaler's --nodes names", async () => {
    const urls = ['regions/europe-west4', 'zones/europe-west4-a', 'zones/europe-west4-b'].map(
      (place) => `https://www.googleapis.com/compute/v1/projects/own/${place}/instanceGroups/web`,
    );
    const list = await json(`list ${urls.map((url) => `--nodes 2:4:${url}`).join(' ')}`);
    expect(sizes(list)).toEqual(urls.map((url) => `${url} 2`));
  });

  it("has a group in any zone of the region, and a fleet for a cluster's own prefix", async () => {
    const url = 'projects/own/zones/us-central1-f/instanceGroups/pool';
    expect(sizes(await json(`list --nodes 1:4:${url}`))).toEqual([`${url} 1`]);
    const found = await json('list --node-group-auto-discovery mig:namePrefix=k8s-,min=0,max=10');
    expect(sizes(found).map((it) => it.split('/').at(-1))).toEqual([
      'k8s-batch 2',
      'k8s-gpu 0',
      'k8s-scarce 0',
      'k8s-web 3',
    ]);
  });

  it('takes the name of a group whose id is a URL, unless two have it', async () => {
    const [first, second] = ['a', 'b'].map(
      (zone) => `projects/own/zones/europe-west4-${zone}/instanceGroups/pool`,
    );
    const one = `--nodes 0:4:${first}`;
    expect((await json(`grow pool 1 ${one}`)).operation).toMatchObject({ groupId: first, to: 1 });
    for (const command of ['nodes pool', 'template pool', 'verify pool --yes'])
      expect((await run(`${command} ${one}`)).code).toBe(0);
    const { code, stderr } = await run(`grow pool 1 ${one} --nodes 0:4:${second}`);
    expect([code, stderr]).toEqual([2, expect.stringContaining(`any of ${first}, ${second}`)]);
  });

  it('has doctor say why a group is discovered or not, and where quota ends', async () => {
    const findings = await json('doctor --node-group-auto-discovery mig:namePrefix=g,max=8');
    expect(findings.map(({ message }) => message)).toEqual(
      expect.arrayContaining([
        'discovered by its name',
        'not discovered: its name is not "g" followed by more',
        expect.stringContaining('stops it at 4'),
      ]),
    );
  });

  it('grows, and runs out of scarce machines', async () => {
    expect((await json('grow gpu 2 --wait')).result.status).toBe('done');
    const { code, stderr } = await run('grow scarce 1 --wait');
    expect([code, stderr]).toEqual([1, expect.stringContaining('ZONE_RESOURCE_POOL_EXHAUSTED')]);
  });

  it("stops, deletes and rolls machines, which go by Google's names", async () => {
    const nodes = await json('nodes web');
    const { name, id } = nodes[1];
    expect(id).toBe(`gce://simulated/us-central1-a/${name}`);
    expect((await json(`stop web ${name} --wait`)).result.instances).toMatchObject([
      { id, power: 'off' },
    ]);
    expect((await run(`delete web ${name} --wait`)).stderr).toContain(`${name} gone`);
    expect((await json('roll web --outdated')).result).toEqual({
      replaced: nodes.map((node) => node.id),
      left: [],
    });
  });

  it('lists machine types, passes verify, and serves', async () => {
    expect(await json('instance-types a2-')).toEqual([{ name: 'a2-highgpu-1g' }]);
    expect(await json('verify gpu --yes')).toMatchObject({ passed: true, restored: true });
    const { client } = await whenServing(start([...FLAGS, 'serve', ...ON_FREE_PORTS]));
    expect(await client.groupIds()).toEqual(['batch', 'gpu', 'scarce', 'web']);
  });
});
