import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { startControlPlane } from '../../../test/rigs/control-plane.mjs';
import { connect } from '../test/support/client.js';
import { afterThisTest } from '../test/support/set-up.js';
import { admitPod, helm, install, isAllowed, LEAST_VALUES } from './support/chart.js';
import { startSidecar } from './support/sidecar.js';

let plane;
beforeAll(async () => {
  plane = await startControlPlane();
});
afterAll(() => plane?.stop());

const EVERY_VALUE = {
  cloudProvider: 'azure',
  nodes: ['0:5:web', '1:2:a "b": #c $(HOME)'],
  autoDiscovery: ['label:team=ml,min=0,max=9'],
  cloudConfig: { secretName: 'azure', key: 'config.json' },
  replicas: 3,
  server: {
    image: 'registry.invalid/nodegroups:1',
    leaseLock: false,
    extraArgs: ['--log-level=debug'],
    env: [{ name: 'ARM_VM_TYPE', value: 'vmss' }],
    envFrom: [{ secretRef: { name: 'more' } }],
  },
  autoscaler: { image: 'registry.invalid/ca:1', grpcTimeout: '1m', extraArgs: ['--v=4'] },
  serviceAccountAnnotations: { 'azure.workload.identity/client-id': '1234' },
  podLabels: { 'azure.workload.identity/use': 'true', 'app.kubernetes.io/name': 'other' },
  podAnnotations: { 'prometheus.io/port': '8087' },
  imagePullSecrets: [{ name: 'pull' }],
  tolerations: [{ key: 'CriticalAddonsOnly', operator: 'Exists' }],
};

const lease = (namespace, name) => ({
  group: 'coordination.k8s.io',
  resource: 'leases',
  verb: 'update',
  namespace,
  name,
});

it('installs with the least values, as restricted pods with no needless rights', async () => {
  const { spec } = await admitPod(plane, 'least', await install(plane, 'least', LEAST_VALUES));

  expect(spec.containers[0].image).toMatch(/cluster-autoscaler:v1\.34\.0$/);
  expect(spec.initContainers[0]).toMatchObject({
    restartPolicy: 'Always',
    args: expect.arrayContaining(['--address=127.0.0.1:8086', '--lease-namespace=least']),
  });
  expect(await isAllowed(plane, 'least', lease('least', 'any-group'))).toBe(true);
  for (const needless of [
    lease('kube-system', 'kube-scheduler'),
    { resource: 'secrets', verb: 'get', namespace: 'least' },
    { resource: 'configmaps', verb: 'list', namespace: 'kube-system' },
    { resource: 'nodes', verb: 'delete' },
    { resource: 'pods', verb: 'create', namespace: 'least' },
    { resource: 'pods', verb: 'delete', namespace: 'default' },
  ])
    expect([needless, await isAllowed(plane, 'least', needless)]).toEqual([needless, false]);
});

it("installs with every value, and keeps the user's text as it is", async () => {
  const { metadata, spec } = await admitPod(
    plane,
    'every',
    await install(plane, 'every', EVERY_VALUE),
  );

  expect(spec.initContainers[0].args).toEqual([
    'serve',
    '--cloud-provider=azure',
    '--address=127.0.0.1:8086',
    '--http-address=0.0.0.0:8087',
    '--nodes=0:5:web',
    '--nodes=1:2:a "b": #c $$(HOME)',
    '--node-group-auto-discovery=label:team=ml,min=0,max=9',
    '--cloud-config=/etc/nodegroups/cloud-config',
    '--log-level=debug',
  ]);
  expect(metadata.labels).toMatchObject({
    'azure.workload.identity/use': 'true',
    'app.kubernetes.io/name': 'nodegroups',
  });
  expect(spec.containers[0].volumeMounts.map(({ name }) => name)).toEqual(['client-config']);
  expect(await isAllowed(plane, 'every', lease('every', 'cluster-autoscaler'))).toBe(true);
  expect(await isAllowed(plane, 'every', lease('every', 'any-group'))).toBe(false);
});

it('gives the server arguments that it accepts, a probe that it answers and rights to lock', async () => {
  const [sidecar] = (await install(plane, 'running', LEAST_VALUES)).spec.initContainers;
  const grpcPort = await startSidecar(plane, 'running', sidecar);

  const client = connect(grpcPort);
  afterThisTest(() => client.close());
  const before = await client.targetSize('web');
  await client.call('NodeGroupIncreaseSize', { id: 'web', delta: 1 });
  expect(await client.targetSize('web')).toBe(before + 1);
  const leases = await plane.request(
    'GET',
    '/apis/coordination.k8s.io/v1/namespaces/running/leases',
  );
  expect(leases.items).toHaveLength(1);
});

it('gives the server its groups of plain machines', async () => {
  const groups = [{ name: 'runners', minSize: 0, maxSize: 5, launchTemplate: { name: 'runner' } }];
  const values = { ...LEAST_VALUES, cloudProvider: 'ec2', nodes: [], owner: 'ci', groups };
  const { spec } = await install(plane, 'plain', values);
  const [sidecar] = spec.initContainers;
  const [{ name, mountPath }] = sidecar.volumeMounts;
  const { configMap } = spec.volumes.find((volume) => volume.name === name);
  const path = `/api/v1/namespaces/plain/configmaps/${configMap.name}`;
  const { data } = await plane.request('GET', path);
  const mounted = { [`${mountPath}/groups.json`]: data['groups.json'] };

  const client = connect(await startSidecar(plane, 'plain', sidecar, mounted));
  afterThisTest(() => client.close());
  expect(await client.groupIds()).toEqual(['runners']);
  expect(spec.containers[0].args).toContain('--balancing-ignore-label=lifecycle');
});

it.each([
  [{ cloudProvider: '' }, 'set cloudProvider'],
  [{ nodes: [] }, 'set nodes or autoDiscovery'],
  [{ server: {} }, 'set server.image'],
  [{ nodes: ['web'] }, '/nodes/0'],
  [{ replica: 1 }, "'replica' not allowed"],
])('refuses the values %j', async (values, reason) => {
  await expect(helm(plane, 'template', 'default', { ...LEAST_VALUES, ...values })).rejects.toThrow(
    reason,
  );
});
