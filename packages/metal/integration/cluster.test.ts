// One story on real hosts. Each test goes on from where the last one stopped.
import { X509Certificate } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from '@jest/globals';
import { parseQuantity } from '@nodegroups/core';
import { readKubeconfig } from '@nodegroups/metal';
import { eventually } from '../../../test/rigs/programs.mjs';
import { KUBERNETES_VERSION, PREVIOUS_KUBERNETES_VERSION } from '../../../test/rigs/tools.mjs';
import { CLUSTER } from './lab/cluster-file.mjs';
import { addressOf, Lab } from './lab/lab.mjs';
import { REPOSITORY, run } from './lab/materials.mjs';

const CONTROL_PLANE = [1, 2];
const WORKER = 3;
const NAME = 'api.lab.example';
const UPGRADED = { ...CLUSTER, version: KUBERNETES_VERSION };
const lab = new Lab();
let isOnTrack = true;

const kubectl = (...args: string[]) =>
  lab.run(
    join(lab.folder, `kubernetes-${KUBERNETES_VERSION}/bin/kubectl`),
    '--kubeconfig=kubeconfig',
    // Only the hosts can resolve the endpoint's name.
    `--server=https://${addressOf(1)}:6443`,
    `--tls-server-name=${CLUSTER.vip}`,
    ...args,
  );
const get = async (...args: string[]) => JSON.parse(await kubectl('get', ...args, '-o', 'json'));
const isReady = ({ status }) =>
  status.conditions?.some((c) => c.type === 'Ready' && c.status === 'True');
const steps = ({ progress }) => progress.filter(({ status }) => status === 'working');
const certificate = (host: number, name: string) =>
  new X509Certificate(readFileSync(lab.path(host, `etc/kubernetes/pki/${name}.crt`)));

async function succeed(action: string, ...args: string[]) {
  const outcome = await lab.act(action, args);
  isOnTrack = outcome.exit === 0 && !outcome.error;
  expect({ exit: outcome.exit, error: outcome.error }).toEqual({ exit: 0 });
  return outcome;
}

const untilLockLapses = () =>
  eventually("the killed run's lock to lapse", async () => {
    const { error } = await lab.act('lock');
    return !error?.message.includes('in use by another run');
  });

async function expectReadyNodes(hosts: number[]) {
  const nodes = await eventually('the nodes to be Ready', async () => {
    const { items } = await get('nodes');
    return items.every(isReady) && items;
  });
  expect(nodes.map(({ metadata }) => metadata.name)).toEqual(hosts.map(addressOf));
}

const filesOf = (host: number) =>
  lab.ssh(host, `find /etc /root/.kube -type f -printf '%p %i %T@\\n' | sort; cat /run/*.pid`);

const etcdMembers = async () => {
  const pki = '/etc/kubernetes/pki/etcd';
  const tls = [`--cacert=${pki}/ca.crt`, `--cert=${pki}/peer.crt`, `--key=${pki}/peer.key`];
  const pod = ['-n', 'kube-system', `etcd-${addressOf(1)}`];
  return (await kubectl('exec', ...pod, '--', 'etcdctl', ...tls, 'member', 'list'))
    .trim()
    .split('\n');
};

/** What a kubelet or a container runtime would change, if it could. */
const machineState = () =>
  run('sh', [
    '-c',
    `ip -brief address; ip route; cat /proc/mounts; uname -n
     find /sys/fs/cgroup -type d \\( -name 'kube*' -o -name 'k8s*' \\)
     cd /proc/sys; cat vm/overcommit_memory vm/panic_on_oom kernel/panic kernel/panic_on_oops \
       kernel/keys/root_max* net/ipv4/ip_forward
     ls -d /etc/kubernetes /etc/nodegroups /etc/containerd /etc/cni /var/lib/kubelet \
       /run/containerd /run/nodegroups.lock 2>/dev/null; true`,
  ]);

const asRoot = process.platform === 'linux' && process.getuid?.() === 0 ? describe : describe.skip;

asRoot('a cluster of real hosts (needs root on Linux)', () => {
  let before: string;

  beforeAll(async () => {
    before = await machineState();
    await lab.start([...CONTROL_PLANE, WORKER]);
    await lab.writeClusterFile(CLUSTER);
  });
  afterAll(() => lab.stop());

  // After a failure, the rest would only wait for what cannot happen.
  beforeEach(() => {
    if (!isOnTrack) throw new Error('an earlier step failed');
  });

  it('is planned without a change', async () => {
    const { result } = await succeed('plan');

    expect(result).toContainEqual(expect.objectContaining({ phase: 'Certs', outcome: 'run' }));
    expect(result.filter(({ outcome }) => outcome === 'blocked')).toEqual([]);
    expect(existsSync(lab.path(1, 'etc/nodegroups'))).toBe(false);
  });

  it('is built by a run that is killed in the middle of a join, and one that resumes', async () => {
    const killed = await lab.act('up', [], async ({ detail }) => {
      if (detail !== 'kubeadm join') return false;
      return eventually('the join to begin', () =>
        existsSync(lab.path(2, 'etc/kubernetes/pki/ca.crt')),
      );
    });
    isOnTrack = killed.exit === 'SIGKILL';
    expect({ exit: killed.exit, error: killed.error }).toEqual({ exit: 'SIGKILL' });
    const authority = certificate(1, 'ca').fingerprint;

    await untilLockLapses();
    const resumed = await succeed('up');

    expect(steps(resumed).filter(({ phase }) => /^(CRI|Certs|KubeadmInit)/.test(phase))).toEqual(
      [],
    );
    expect(CONTROL_PLANE.map((host) => certificate(host, 'ca').fingerprint)).toEqual([
      authority,
      authority,
    ]);
    writeFileSync(join(lab.folder, 'kubeconfig'), await readKubeconfig(lab));
    await expectReadyNodes(CONTROL_PLANE);
    expect(await etcdMembers()).toHaveLength(2);
  });

  it('is not changed by running again', async () => {
    const files = await Promise.all(CONTROL_PLANE.map(filesOf));

    expect((await succeed('plan')).result).toEqual([]);
    expect(steps(await succeed('up'))).toEqual([]);
    expect(steps(await succeed('update'))).toEqual([]);

    expect(await Promise.all(CONTROL_PLANE.map(filesOf))).toEqual(files);
  });

  it('is not wiped by the file of another cluster', async () => {
    await lab.writeClusterFile({ ...CLUSTER, name: 'other' });
    const outcome = await lab.act('up');
    await lab.writeClusterFile(CLUSTER);

    expect(outcome.error).toMatchObject({
      code: 'conflict',
      message: expect.stringContaining('wipe: sha256:'),
    });
    expect(steps(outcome)).toEqual([]);
  });

  it('serves a new certificate name on every control-plane machine', async () => {
    const ask = (host: number) =>
      kubectl(
        `--server=https://${addressOf(host)}:6443`,
        `--tls-server-name=${NAME}`,
        'get',
        '--raw=/readyz',
      );
    await expect(ask(1)).rejects.toThrow(`not ${NAME}`);

    await lab.writeClusterFile({ ...CLUSTER, publicAlternativeNames: [NAME] });
    await succeed('update', 'APIServerCert');

    for (const host of CONTROL_PLANE) expect(await eventually(NAME, () => ask(host))).toBe('ok');
  });

  it('renews its certificates, and restarts what uses them', async () => {
    const expiries = () =>
      CONTROL_PLANE.flatMap((host) =>
        ['apiserver', 'etcd/peer'].map((name) => Date.parse(certificate(host, name).validTo)),
      );
    const containers = async () =>
      (await get('pods', '-n', 'kube-system')).items.map(
        ({ status }) => status.containerStatuses[0].containerID,
      );
    const [oldExpiries, oldContainers] = [expiries(), await containers()];

    await lab.writeClusterFile({
      ...CLUSTER,
      publicAlternativeNames: [NAME],
      renewCertsWithinDays: 400,
    });
    await succeed('update', 'RenewCerts', 'ExtKubeconfig');
    await lab.writeClusterFile(CLUSTER);

    writeFileSync(join(lab.folder, 'kubeconfig'), await readKubeconfig(lab));
    expect(expiries().filter((expiry, index) => expiry <= oldExpiries[index])).toEqual([]);
    expect(certificate(2, 'apiserver').checkHost(NAME)).toBe(NAME);
    // Of the eight, only the two of etcd stay, and they serve the new certificate.
    expect((await containers()).filter((id) => oldContainers.includes(id))).toHaveLength(2);
    for (const host of CONTROL_PLANE) {
      const shown = await lab.ssh(
        host,
        `openssl s_client -connect ${addressOf(host)}:2379 </dev/null; true`,
      );
      expect(new X509Certificate(shown).fingerprint).toBe(
        certificate(host, 'etcd/server').fingerprint,
      );
    }
  });

  it('grows by a worker that runs a pod, and matches its template', async () => {
    const { result } = await succeed('grow');
    expect(result).toMatchObject({ status: 'done' });

    const { spec, status } = await get('node', addressOf(WORKER));
    expect(spec.providerID).toBe(result.instances[0].id);
    for (const name of ['cpu', 'memory', 'pods'])
      expect(parseQuantity(result.template.status.allocatable[name])).toBe(
        parseQuantity(status.allocatable[name]),
      );
    expect(existsSync(lab.path(WORKER, 'etc/kubernetes/admin.conf'))).toBe(false);

    const pod = { spec: { nodeSelector: { tier: 'batch' }, terminationGracePeriodSeconds: 1 } };
    const server = ['busybox', 'httpd', '-f', '-h', '/etc'];
    await kubectl(
      'run',
      'web',
      `--image=${REPOSITORY}/busybox:1`,
      `--overrides=${JSON.stringify(pod)}`,
      '--command',
      '--',
      ...server,
    );
    const page = await eventually('the pod to answer', async () => {
      const { podIP, ...rest } = (await get('pod', 'web')).status;
      if (!podIP) throw new Error(`it has no address: ${JSON.stringify(rest)}`);
      return lab.run(lab.busybox, 'wget', '-qO-', `http://${podIP}/hostname`);
    });
    expect(page.trim()).toBe('web');
  });

  it('is not upgraded past a minor, nor at the cost of a pod that would not come back', async () => {
    await lab.writeClusterFile({ ...CLUSTER, version: '1.35.0' });
    const skipping = await lab.act('upgrade');
    await lab.writeClusterFile(UPGRADED);
    const evicting = await lab.act('upgrade');

    expect(skipping.error.message).toContain('would skip a minor');
    expect(evicting.error.message).toContain('would bring back: default/web. ');
    expect([...steps(skipping), ...steps(evicting)]).toEqual([]);
  });

  it('is upgraded by a run that is killed in the middle, and one that resumes', async () => {
    const hosts = [...CONTROL_PLANE, WORKER];
    const kept = async () =>
      (
        await get(
          'secret/kept',
          'deployment/kept',
          ...hosts.map((host) => `node/${addressOf(host)}`),
        )
      ).items.map(({ metadata, data }) => [metadata.uid, data]);
    const runningPod = () =>
      eventually('the pod to run', async () =>
        (await get('pods', '-l', 'app=kept')).items.find(isReady),
      );
    await kubectl('delete', 'pod', 'web');
    await kubectl('create', 'secret', 'generic', 'kept', '--from-literal=word=swordfish');
    const brief = { spec: { template: { spec: { terminationGracePeriodSeconds: 1 } } } };
    await kubectl(
      'create',
      'deployment',
      'kept',
      `--image=${REPOSITORY}/busybox:1`,
      '--replicas=0',
    );
    await kubectl('patch', 'deployment/kept', '-p', JSON.stringify(brief));
    await kubectl('scale', 'deployment/kept', '--replicas=1');
    const [objects, pod, members] = [await kept(), await runningPod(), await etcdMembers()];
    expect(JSON.parse(await kubectl('get', '--raw=/version')).gitVersion).toBe(
      `v${PREVIOUS_KUBERNETES_VERSION}`,
    );

    const killed = await lab.act('upgrade', [], async ({ detail }) => {
      if (!detail?.startsWith('kubeadm upgrade apply')) return false;
      return eventually('kubeadm to begin', () => lab.ssh(1, 'ls /etc/kubernetes/tmp'));
    });
    isOnTrack = killed.exit === 'SIGKILL';
    expect({ exit: killed.exit, error: killed.error }).toEqual({ exit: 'SIGKILL' });
    await untilLockLapses();
    const resumed = await succeed('upgrade');

    // The first kubeadm outlived its connection, so the upgrade had begun and needs no new snapshot.
    expect(steps(resumed).filter(({ phase }) => phase === 'EtcdSnapshot')).toEqual([]);
    await expectReadyNodes(hosts);
    for (const { spec, status } of (await get('nodes')).items)
      expect([status.nodeInfo.kubeletVersion, spec.unschedulable]).toEqual([
        `v${KUBERNETES_VERSION}`,
        undefined,
      ]);
    const { items } = await get(
      'pods',
      '-n',
      'kube-system',
      '-l',
      'tier=control-plane,component!=etcd',
    );
    expect(items.map(({ spec }) => spec.containers[0].image.split(':')[1])).toEqual(
      Array(6).fill(`v${KUBERNETES_VERSION}`),
    );
    expect([await kept(), await etcdMembers()]).toEqual([objects, members]);
    expect((await runningPod()).metadata.uid).not.toBe(pod.metadata.uid);
    expect(await lab.ssh(1, 'grep -l swordfish /var/lib/nodegroups/snapshots/*')).toMatch(
      /^\S+\.db\n$/,
    );
    expect((await succeed('planUpgrade')).result).toEqual([]);
    expect(steps(await succeed('update'))).toEqual([]);
  });

  it('drains, resets and frees the worker', async () => {
    const { spec } = await get('node', addressOf(WORKER));

    expect((await succeed('delete', spec.providerID)).result).toMatchObject({ status: 'done' });

    await expectReadyNodes(CONTROL_PLANE);
    expect(
      (await get('pods', `--field-selector=spec.nodeName=${addressOf(WORKER)}`)).items,
    ).toEqual([]);
    expect(await lab.ssh(WORKER, 'find /etc/kubernetes -type f; ctr -n k8s.io tasks ls -q')).toBe(
      '',
    );
  });

  it('reinstalls a control-plane machine that has dropped out', async () => {
    const members = await etcdMembers();
    await lab.ssh(2, 'systemctl stop kubelet');
    await kubectl('delete', 'node', addressOf(2));

    await succeed('update', 'MasterNode');

    await expectReadyNodes(CONTROL_PLANE);
    const now = await etcdMembers();
    expect([now.length, new Set([...members, ...now]).size]).toEqual([2, 3]);
  });

  it('accepts the manifests of flannel and metrics-server', async () => {
    // Their images are not here, and without a runtime nothing tries to fetch them.
    for (const host of CONTROL_PLANE) await lab.ssh(host, 'systemctl stop containerd');
    await lab.writeClusterFile({
      ...UPGRADED,
      cni: 'flannel',
      metricsServer: { kubeletInsecureTls: true },
    });

    expect(steps(await succeed('update', 'DeployCni', 'MetricsServer'))).toHaveLength(2);
    expect(steps(await succeed('update', 'DeployCni', 'MetricsServer'))).toEqual([]);

    const { items } = await get(
      '-n',
      'kube-system',
      'daemonset/kube-flannel',
      'deployment/metrics-server',
    );
    expect(items).toHaveLength(2);
  });

  it('leaves the machine as it found it', async () => {
    expect(await machineState()).toBe(before);
    await lab.stop();
    expect(await machineState()).toBe(before);
    expect(existsSync(lab.folder)).toBe(false);
  });
});
