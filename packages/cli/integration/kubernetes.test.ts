// The command against a real control plane, with its machines on the simulated AWS.
import { describe, expect, it } from '@jest/globals';
import { createAwsProvider } from '@nodegroups/aws';
import { systemClock } from '@nodegroups/core';
import { FakeAws, ManualClock } from '@nodegroups/testing';
import { addReadyNode, syncPods } from '../../../test/rigs/fake-nodes.mjs';
import { eventually } from '../../../test/rigs/programs.mjs';
import { PODS, podSpec, usePlane } from '../../kube/integration/harness.js';
import { start } from '../test/support/command.js';
import { offer } from '../test/support/provider-module.js';
import { ON_FREE_PORTS, whenServing } from '../test/support/serving.js';

const plane = usePlane({ controllers: ['serviceaccount'] });
const aws = new FakeAws();
const list = async (path: string) => (await plane.request('GET', path)).items;
const nodeNamed = async (name: string) =>
  (await list('/api/v1/nodes')).find(({ metadata }) => metadata.name === name);

function begin(group: string, command: string, ...more: string[]) {
  const provider = offer((options) => createAwsProvider({ ...options, ...aws.connection }));
  const flags = [...provider, '--nodes', `0:9:${group}`, '--kubeconfig', plane.kubeconfig];
  return start([...command.split(' '), ...more, ...flags], { clock: systemClock });
}

/** Runs the command while the kubelets do their part. */
async function run(group: string, command: string) {
  let result;
  void begin(group, command).exited.then((outcome) => (result = outcome));
  return eventually(command, async () => (await syncPods(plane), result));
}

/** A group of two machines, whose Nodes are NAME-0 and NAME-1, with a pod on the first. */
async function groupWithPod(name: string, { managed = true } = {}, cloud = aws) {
  cloud.addAutoScalingGroup({ name, desiredCapacity: 2 });
  const machines = cloud.machines(name);
  for (const [index, { id }] of machines.entries())
    await addReadyNode(plane, { name: `${name}-${index}`, providerID: id });
  const owner = { apiVersion: 'apps/v1', kind: 'ReplicaSet', name, uid: name, controller: true };
  const pod = {
    metadata: { name, ownerReferences: managed ? [owner] : [] },
    spec: podSpec({ nodeName: `${name}-0` }),
  };
  await eventually('the pod', () => plane.request('POST', PODS, pod));
  await syncPods(plane);
  return machines;
}

const hasPod = async (name: string) =>
  (await list(PODS)).some(({ metadata }) => metadata.name === name && !metadata.deletionTimestamp);
const living = (group: string) => aws.machines(group).filter(({ state }) => state !== 'deleting');

describe('delete --drain', () => {
  it("takes a Node's name, evicts its pods, and removes the machine and the Node", async () => {
    const [first, second] = await groupWithPod('web');

    expect(await run('web', 'delete web web-0 --drain')).toEqual({
      code: 0,
      stdout: `Deleting ${first.instanceId}: the target of "web" goes from 2 to 1.\n`,
      stderr: 'Draining 1 machine.\nEvicted default/web.\n',
    });
    expect(living('web')).toEqual([second]);
    expect([await hasPod('web'), await nodeNamed('web-0')]).toEqual([false, undefined]);
    expect((await nodeNamed('web-1')).spec.unschedulable).toBeUndefined();
  });

  it('changes neither the cluster nor the cloud in a dry run', async () => {
    const machines = await groupWithPod('dry');
    const before = await nodeNamed('dry-0');
    const { stdout } = await run('dry', 'delete dry dry-0 --drain --dry-run -o json');

    expect(JSON.parse(stdout)).toMatchObject({ dryRun: true, drain: { evicted: ['default/dry'] } });
    expect([living('dry'), await hasPod('dry')]).toEqual([machines, true]);
    expect(await nodeNamed('dry-0')).toEqual(before);
  });

  it('refuses an unmanaged pod, and names the flag that allows it', async () => {
    const machines = await groupWithPod('bare', { managed: false });
    const refused = await run('bare', 'delete bare bare-0 --drain');
    expect(refused).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('--evict-unmanaged'),
    });
    expect(living('bare')).toEqual(machines);

    expect((await run('bare', 'delete bare bare-0 --drain --evict-unmanaged')).code).toBe(0);
    expect(living('bare')).toEqual([machines[1]]);
  });

  it("heeds Cluster Autoscaler's annotations, and names the flags that override them", async () => {
    const machines = await groupWithPod('kept');
    const annotate = (path: string, name: string, value: string) =>
      plane.request('PATCH', path, {
        metadata: { annotations: { [`cluster-autoscaler.kubernetes.io/${name}`]: value } },
      });
    await annotate('/api/v1/nodes/kept-0', 'scale-down-disabled', 'true');
    await annotate(`${PODS}/kept`, 'safe-to-evict', 'false');

    let command = 'delete kept kept-0 --drain';
    for (const flag of ['--ignore-scale-down-disabled', '--ignore-safe-to-evict']) {
      expect((await run('kept', command)).stderr).toContain(`(see ${flag})`);
      command += ` ${flag}`;
    }
    expect(living('kept')).toEqual(machines);
    expect((await run('kept', command)).code).toBe(0);
    expect(living('kept')).toEqual([machines[1]]);
  });

  it('keeps the machine, and lifts the cordon, when it is interrupted', async () => {
    const machines = await groupWithPod('slow');
    const command = begin('slow', 'delete slow slow-0 --drain');
    await eventually('the eviction', async () => !(await hasPod('slow')));
    command.interrupt();

    expect((await command.exited).code).toBe(130);
    expect(living('slow')).toEqual(machines);
    expect((await nodeNamed('slow-0')).spec.unschedulable).toBeUndefined();
  });

  it("refuses another group's Node, and a machine that this cluster does not know", async () => {
    await groupWithPod('other');
    aws.addAutoScalingGroup({ name: 'lone', desiredCapacity: 1 });
    const machines = aws.machines('lone');
    const unknown = await run('lone', `delete lone ${machines[0].instanceId} --drain`);

    expect((await run('lone', 'delete lone other-0 --drain')).stderr).toContain('has no node');
    expect(unknown.stderr).toContain('--allow-unregistered');
    expect([living('lone'), await hasPod('other')]).toEqual([machines, true]);
  });
});

describe('delete --drain with protection', () => {
  it('does not drain a protected machine, and keeps the target with --replace', async () => {
    const [first, second] = await groupWithPod('busy');
    await using provider = await createAwsProvider({ ...aws.connection, nodes: ['0:9:busy'] });
    await provider.nodeGroup('busy').setProtection?.([first.id], true);

    const { stdout } = await run(
      'busy',
      'delete busy busy-0 busy-1 --drain --replace --unless-protected',
    );

    expect(stdout).toContain(`Passed over as protected: ${first.instanceId}.`);
    expect(aws.removals.filter(({ id }) => [first.id, second.id].includes(id))).toMatchObject([
      { id: second.id },
    ]);
    expect([aws.capacity('busy'), await hasPod('busy'), await nodeNamed('busy-1')]).toEqual([
      2,
      true,
      undefined,
    ]);
  });
});

describe('roll --drain', () => {
  const clock = new ManualClock();
  // In a region of its own, so that no other test's Node has one of its provider ids.
  const cloud = new FakeAws({ clock, region: 'eu-west-1' });

  /** A roll on a clock that the test moves. A new machine's Node joins half a minute after it runs. */
  async function rolling(name: string, flags: string, pod = {}) {
    const olds = await groupWithPod(name, pod, cloud);
    const provider = offer((options) => createAwsProvider({ ...options, ...cloud.connection }));
    const args = `roll ${name} --drain ${flags} --nodes 0:9:${name} --kubeconfig`.split(/ +/);
    const command = start([...provider, ...args, plane.kubeconfig], { clock });
    const joinsAt = new Map(olds.map(({ id }) => [id, Infinity]));
    const ready = new Set(joinsAt.keys());
    let [result, fewestReady] = [undefined, 2];
    void command.exited.then((outcome) => (result = outcome));

    const until = async (isDone: () => unknown, { syncs = true } = {}) => {
      while (!(await isDone())) {
        const running = cloud.machines(name).filter(({ state }) => state === 'running');
        for (const { id, instanceId } of running) {
          if (!joinsAt.has(id)) joinsAt.set(id, clock.now() + 30_000);
          if (clock.now() < joinsAt.get(id)! || ready.has(id)) continue;
          ready.add(id);
          await addReadyNode(plane, { name: `${name}-${instanceId}`, providerID: id });
        }
        const ids = new Set(running.map(({ id }) => id));
        const serving = (await list('/api/v1/nodes')).filter(
          ({ spec }) => ids.has(spec.providerID) && !spec.unschedulable,
        );
        fewestReady = Math.min(fewestReady, serving.length);
        if (syncs) await syncPods(plane);
        await clock.advance(1000);
      }
    };
    const end = async (options = {}) => (
      await until(() => result, options),
      { ...result, fewestReady }
    );
    const ids = () =>
      cloud
        .machines(name)
        .filter(({ state }) => state !== 'deleting')
        .map(({ id }) => id);
    return { olds: olds.map(({ id }) => id), ids, until, end, interrupt: command.interrupt };
  }

  it('drains each old Node only once a new one is Ready, and removes it', async () => {
    const { olds, ids, end } = await rolling('fresh', '');

    expect(await end()).toMatchObject({
      code: 0,
      fewestReady: 2,
      stderr: expect.stringContaining('Evicted default/fresh.'),
    });
    expect([cloud.capacity('fresh'), ids().filter((id) => olds.includes(id))]).toEqual([2, []]);
    expect([await nodeNamed('fresh-0'), await nodeNamed('fresh-1')]).toEqual([
      undefined,
      undefined,
    ]);
  });

  it('keeps and uncordons a Node that it cannot drain, and rolls the rest', async () => {
    const { olds, ids, end } = await rolling('held', '--drain-timeout 30s');

    expect(await end({ syncs: false })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('default/held has not stopped'),
    });
    expect([cloud.capacity('held'), ids().filter((id) => olds.includes(id))]).toEqual([
      2,
      [olds[0]],
    ]);
    expect((await nodeNamed('held-0')).spec.unschedulable).toBeUndefined();
  });

  it('lifts the cordon and takes the new machine back when it is interrupted', async () => {
    const { olds, ids, until, end, interrupt } = await rolling('halted', '');
    await until(async () => !(await hasPod('halted')), { syncs: false });
    interrupt();

    expect((await end({ syncs: false })).code).toBe(130);
    expect([cloud.capacity('halted'), ids()]).toEqual([2, olds]);
    expect((await nodeNamed('halted-0')).spec.unschedulable).toBeUndefined();
  });

  it('names in a dry run the pod that would stop it', async () => {
    const { end } = await rolling('tried', '--dry-run', { managed: false });
    expect(await end()).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('--evict-unmanaged'),
    });
    expect([cloud.capacity('tried'), await hasPod('tried')]).toEqual([2, true]);
  });

  it('launches nothing for a cluster that knows none of the machines', async () => {
    aws.addAutoScalingGroup({ name: 'far', desiredCapacity: 1 });
    expect((await run('far', 'roll far --drain')).stderr).toContain('has a Node in this cluster');
    expect(aws.machines('far')).toHaveLength(1);
  });
});

describe('--lease-namespace', () => {
  it('makes a server and people at terminals take turns, so that their increases add up', async () => {
    aws.addAutoScalingGroup({ name: 'shared', maxSize: 9 });
    const locked = '--lease-namespace default';
    const { client } = await whenServing(begin('shared', `serve ${locked}`, ...ON_FREE_PORTS));
    const leases = () => list('/apis/coordination.k8s.io/v1/namespaces/default/leases');

    await client.call('NodeGroupIncreaseSize', { id: 'shared', delta: 1 });
    expect(await leases()).toHaveLength(1);
    aws.settings.latencyMs = 100;
    const results = await Promise.all(
      [1, 2, 3].map((n) => run('shared', `grow shared ${n} ${locked}`)),
    );

    expect(results.map(({ code }) => code)).toEqual([0, 0, 0]);
    expect(aws.capacity('shared')).toBe(7);
  });
});

describe('addons', () => {
  const daemonSets = () => list('/apis/apps/v1/namespaces/kube-system/daemonsets');
  const addons = (command: string) =>
    start(
      `--simulate --cloud-provider aws addons ${command} --kubeconfig`
        .split(' ')
        .concat(plane.kubeconfig),
      { clock: systemClock },
    ).exited;

  it('finds nothing to do for ordinary groups', async () => {
    expect((await addons('apply --nodes 0:5:web')).stdout).toBe(
      'No group needs a device plugin.\n',
    );
    expect(await daemonSets()).toEqual([]);
  });

  it('writes nothing if a group is missing or an image is for no plugin', async () => {
    aws.addAutoScalingGroup({ name: 'gpu', instanceType: 'g4dn.xlarge' });
    const missing = await run('gpu', 'addons apply --nodes 0:1:typo');
    expect(missing.stderr).toContain('cannot tell which plugins "typo" needs');
    expect((await addons('apply --image nvida=example.com/plugin:v1')).stderr).toContain('"nvida"');
    expect(await daemonSets()).toEqual([]);
  });

  it("plans, applies with the group's taint tolerated, and then changes nothing", async () => {
    const options = '--nodes 0:5:gpu --image nvidia=example.com/plugin:v1';
    const plan = await addons(`plan ${options}`);
    expect(plan.stdout).toMatch(/create DaemonSet kube-system\/nvidia[^]*example\.com\/plugin:v1/);
    expect(await daemonSets()).toEqual([]);

    expect(await addons(`apply ${options}`)).toMatchObject({ code: 0, stderr: '' });
    const applied = await daemonSets();
    expect(applied.map(({ spec }) => spec.template.spec)).toMatchObject([
      {
        containers: [{ image: 'example.com/plugin:v1' }],
        tolerations: expect.arrayContaining([expect.objectContaining({ key: 'sku' })]),
      },
    ]);

    const [again] = JSON.parse((await addons(`apply ${options} -o json`)).stdout);
    expect(again.changes).toMatchObject([{ action: 'unchanged' }]);
    expect(await daemonSets()).toEqual(applied);
  });

  it('removes a plugin, but not in a dry run', async () => {
    await addons('apply --nodes 0:5:gpu');
    expect((await addons('remove nvidia --dry-run')).stdout).toMatch(/plan[^]*delete DaemonSet/);
    expect(await daemonSets()).toHaveLength(1);

    expect(await addons('remove nvidia')).toMatchObject({ code: 0, stderr: '' });
    expect(await daemonSets()).toEqual([]);
    expect((await addons('remove nvidia')).stdout).toContain('nothing to remove');
  });
});
