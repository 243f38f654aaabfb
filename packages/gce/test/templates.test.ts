import { inspect } from 'node:util';
import { describe, expect, it } from '@jest/globals';
import { parseQuantity } from '@nodegroups/core';
import { setUp } from './set-up.js';

const [MIB, GIB] = [2 ** 20, 2 ** 30];
const SECRET = 'c2VjcmV0LWtleQ';

async function nodeOf(description, scene = {}) {
  const made = await setUp(description, scene);
  const { node } = await made.run(made.group.templateNodeInfo());
  const { capacity, allocatable } = node.status as Record<string, Record<string, string>>;
  const kept = (name) => parseQuantity(capacity![name]!) - parseQuantity(allocatable![name]!);
  return { ...made, node, labels: node.metadata!.labels!, capacity: capacity!, kept };
}
const withEnv = (...lines: string[]) => ({
  metadata: { 'kube-env': [`KUBELET_KEY: ${SECRET}`, ...lines].join('\n') },
});

it('builds a node from the machine type and the boot disk', async () => {
  const { labels, capacity, kept } = await nodeOf({ machineType: 'e2-standard-4' });
  expect(labels).toMatchObject({
    'kubernetes.io/arch': 'amd64',
    'node.kubernetes.io/instance-type': 'e2-standard-4',
    'topology.kubernetes.io/region': 'us-central1',
    'topology.kubernetes.io/zone': 'us-central1-a',
    'topology.gke.io/zone': 'us-central1-a',
  });
  expect(capacity).toMatchObject({ cpu: '4', pods: '110' });
  // 16,384 less 256, 16, 64 and 28.7.
  expect(parseQuantity(capacity.memory!) / MIB).toBeCloseTo(16_019.3, 1);
  expect(parseQuantity(capacity['ephemeral-storage']!) / GIB).toBeCloseTo(94.19, 2);
  expect(kept('memory')).toBe(100 * MIB);
});

it.each([
  [{ machineType: 'custom-6-23040' }, { cpu: '6' }, 23_040],
  [{ machineType: 'n2-custom-4-65536-ext' }, { cpu: '4' }, 65_536],
  [{ machineType: 'e2-custom-small-4096' }, { cpu: '2' }, 4096],
  [{ machineType: 'g2-standard-4' }, { 'nvidia.com/gpu': '1' }, 16_384],
  [
    { machineType: 'a2-highgpu-1g', accelerators: { 'nvidia-tesla-a100': 1 } },
    { 'nvidia.com/gpu': '1' },
    87_040,
  ],
  [
    { machineType: 'n1-standard-8', accelerators: { 'nvidia-tesla-t4': 2 } },
    { 'nvidia.com/gpu': '2' },
    30_720,
  ],
])('knows the size of %j', async (description, expected, memoryMiB) => {
  const { capacity } = await nodeOf(description);
  expect(capacity).toMatchObject(expected);
  expect(parseQuantity(capacity.memory!) / MIB / memoryMiB).toBeCloseTo(0.97, 1);
});

it("takes the smallest of a flexible group's types, and the group's own kube-env", async () => {
  const instanceSelections = {
    first: { machineTypes: ['t2a-standard-8'] },
    second: { machineTypes: ['t2a-standard-16', 't2a-standard-4'] },
  };
  const own = { ...withEnv('NODE_LABELS: from=group'), labels: { team: 'red' } };
  const { labels, capacity, group } = await nodeOf({
    ...withEnv('NODE_LABELS: from=template'),
    labels: { team: 'blue', cost: 'ci' },
    properties: {
      instanceFlexibilityPolicy: { instanceSelections },
      allInstancesConfig: { properties: own },
    },
  });
  expect([capacity.cpu, labels.from, labels['kubernetes.io/arch']]).toEqual([
    '4',
    'group',
    'arm64',
  ]);
  expect(group.tags).toEqual({ team: 'red', cost: 'ci' });
});

it.each([
  [['n2-custom-2-16384', 'n2-custom-8-4096'], 'n2-custom-2-4096'],
  [['g2-standard-4', 'n2-standard-8'], 'n2-standard-4'],
])('promises no more than each of the flexible types %j has', async (machineTypes, like) => {
  const instanceFlexibilityPolicy = { instanceSelections: { any: { machineTypes } } };
  const { capacity } = await nodeOf({ properties: { instanceFlexibilityPolicy } });
  expect(capacity).toEqual((await nodeOf({ machineType: like })).capacity);
});

it.each([
  [{ 'kube-env': 'NODE_TAINTS: a=b:NoSchedule' }, ['template', '64', 1]],
  [{ 'kube-labels': 'from=group' }, ['group', '64', 0]],
  [{ 'kubelet-config': 'maxPods: 16' }, ['template', '16', 0]],
])(
  "lets the group's metadata %j replace only that item of its template's",
  async (own, expected) => {
    const { labels, capacity, node } = await nodeOf({
      metadata: { 'kube-labels': 'from=template', 'kubelet-config': 'maxPods: 64' },
      properties: { allInstancesConfig: { properties: { metadata: own } } },
    });
    expect([labels.from, capacity.pods, node.spec!.taints!.length]).toEqual(expected);
  },
);

describe('kube-env', () => {
  it("gives what Cluster Autoscaler's variables say", async () => {
    const variables = [
      'node_labels=pool=ml,clusterautoscaler-nodetemplate-resources.fpga=2',
      'node_taints=gpu=yes:NoSchedule,gpu=yes:NoExecute,bare:PreferNoSchedule',
      'kube_reserved=cpu=80m,memory=1Gi,ephemeral-storage=10Gi',
      'evictionHard=memory.available=200Mi,nodefs.available=0%',
      'extended_resources=example.com/dongle=3',
      'autoscaling_options=scaledownunneededtime=5m,scaledownutilizationthreshold=0.3',
      'ephemeral_storage_local_ssd_count=2',
      'arch=arm64',
    ];
    const { node, labels, capacity, kept, group } = await nodeOf(
      withEnv('NODE_LABELS: old=yes', `AUTOSCALER_ENV_VARS: ${variables.join(';')}`),
    );
    expect([labels.pool, labels.old, labels['kubernetes.io/arch']]).toEqual([
      'ml',
      undefined,
      'arm64',
    ]);
    expect(node.spec!.taints).toEqual([
      { key: 'gpu', value: 'yes', effect: 'NoSchedule' },
      { key: 'gpu', value: 'yes', effect: 'NoExecute' },
      { key: 'bare', effect: 'PreferNoSchedule' },
    ]);
    expect(capacity).toMatchObject({ fpga: '2', 'example.com/dongle': '3' });
    expect(parseQuantity(capacity['ephemeral-storage']!) / GIB).toBeCloseTo(736, 0);
    expect(kept('cpu')).toBeCloseTo(0.08);
    expect([kept('memory'), kept('ephemeral-storage')]).toEqual([1224 * MIB, 10 * GIB]);
    expect([group.getOptions({}), group.health.warnings]).toEqual([
      { scaleDownUnneededTimeMs: 300_000, scaleDownUtilizationThreshold: 0.3 },
      [],
    ]);
  });

  it('falls back on the older variables', async () => {
    const { node, labels, capacity, kept } = await nodeOf(
      withEnv(
        'NODE_LABELS: a=1.10',
        "NODE_TAINTS: 'b=c:NoSchedule'",
        'KUBELET_TEST_ARGS: --max-pods=32 --kube-reserved=cpu=1000m,memory=300Mi --v=2',
        'AUTOSCALER_ENV_VARS: os=windows;BLOCK_EPH_STORAGE_BOOT_DISK=true',
      ),
    );
    expect([labels.a, labels['kubernetes.io/os'], node.spec!.taints!.length]).toEqual([
      '1.10',
      'windows',
      1,
    ]);
    expect([capacity, kept('cpu')]).toEqual([{ cpu: '2', memory: '8Gi', pods: '32' }, 1]);
  });

  it.each([
    ['KUBELET_ARGS: --max-pods 32', 'KUBELET_ARGS: --max-pods=32'],
    [`KUBELET_ARGS: --max-pods --token=${SECRET}`, 'KUBELET_ARGS: --v=2'],
    ['KUBELET_ARGS: --max-pods=0', 'KUBELET_ARGS: --max-pods=110'],
    [
      'KUBELET_ARGS: --kube-reserved="cpu=1,memory=1Gi"',
      'AUTOSCALER_ENV_VARS: kube_reserved=cpu=1,memory=1Gi',
    ],
    [
      "KUBELET_ARGS: --eviction-hard='memory.available<1Gi,nodefs.available<5%'",
      'AUTOSCALER_ENV_VARS: evictionHard=memory.available=1Gi,nodefs.available=5%',
    ],
    [
      'AUTOSCALER_ENV_VARS: os_distribution=ubuntu_containerd',
      'AUTOSCALER_ENV_VARS: os_distribution=ubuntu',
    ],
  ])('reads %j as %j', async (typed, clean) => {
    const { node, group } = await nodeOf(withEnv(typed));
    expect(node.status).toEqual((await nodeOf(withEnv(clean))).node.status);
    expect(group.health.warnings).toEqual([]);
  });

  it("is filled in from GKE's kube-labels and kubelet-config, and yields to maxPods", async () => {
    const metadata = {
      'kube-labels': 'cloud.google.com/gke-nodepool=main',
      'kubelet-config': 'maxPods: 64\nkubeReserved:\n  memory: 900Mi\n',
    };
    const { labels, capacity, kept } = await nodeOf({ metadata });
    expect([labels['cloud.google.com/gke-nodepool'], capacity.pods]).toEqual(['main', '64']);
    expect(kept('memory')).toBe(1000 * MIB);
    expect((await nodeOf({ metadata }, { options: { maxPods: 20 } })).capacity.pods).toBe('20');
  });

  it.each([
    [[`BROKEN: "${SECRET}`], /kube-env is ignored: it is not a YAML map/],
    [['NODE_TAINTS: a=b:Never'], /kube-env's "taint\/a" is ignored/],
    [['AUTOSCALER_ENV_VARS: kube_reserved=memory=lots'], /reserved memory is ignored: "lots"/],
    [['AUTOSCALER_ENV_VARS: os=Windows'], /os is ignored: "Windows" is not linux or windows/],
    [['AUTOSCALER_ENV_VARS: arch=aarch64'], /arch is ignored: "aarch64"/],
    [['AUTOSCALER_ENV_VARS: evictionHard=nodefs.available=150%'], /"150" is not a percentage/],
    [['AUTOSCALER_ENV_VARS: ephemeral_storage_local_ssd_count=1.5'], /"1.5" is not an integer/],
    [['KUBELET_ARGS: --max-pods=1.5'], /maxPods is ignored: "1.5"/],
  ])('with %j costs a warning, which holds no secret', async (lines, warning) => {
    const { group, node, events, provider } = await nodeOf(withEnv(...lines));
    expect(group.health.warnings).toEqual([expect.stringMatching(warning)]);
    expect(node.status).toEqual((await nodeOf({})).node.status);
    const told = [group.health, node, events, provider, group];
    expect(inspect(told, { depth: 9, showHidden: true })).not.toContain(SECRET);
  });
});

it.each([
  ['is denied', (gce) => gce.fail({ operation: /Templates/, status: 403, times: Infinity })],
  ['hangs', (gce) => gce.hangNextReply({ operation: /Templates/ })],
])('grows a group whose template %s', async (_name, arm) => {
  const { gce, group, run, clock } = await setUp();
  gce.setTemplate('workers', {});
  arm(gce);
  await run(Promise.all([group.increaseSize(1), clock.sleep(6000)]));
  expect(gce.capacity('workers')).toBe(1);
  expect(group.health.warnings).toEqual([expect.stringMatching(/template cannot be read/)]);
});

describe('quota', () => {
  const T4 = { machineType: 'n1-standard-4', accelerators: { 'nvidia-tesla-t4': 2 } };
  it.each([
    [{}, { CPUS: 11 }, 3, 'CPUS in us-central1'],
    [{ machineType: 'n2-standard-4' }, { CPUS: 0, N2_CPUS: 24 }, 4, 'N2_CPUS in us-central1'],
    [{ spot: true }, { CPUS: 8 }, 2, 'CPUS in us-central1'],
    [{ spot: true }, { CPUS: 0, PREEMPTIBLE_CPUS: 20 }, 8, 'PREEMPTIBLE_CPUS in us-central1'],
    [T4, {}, 6, 'NVIDIA_T4_GPUS in us-central1'],
    [T4, { GPUS_ALL_REGIONS: 0 }, 0, 'GPUS_ALL_REGIONS in the project'],
    [{ bootDiskGb: 500 }, { DISKS_TOTAL_GB: 2048 }, 2, 'DISKS_TOTAL_GB in us-central1'],
  ])('for %j under %j', async (description, limits, instancesLeft, limitedBy) => {
    const { gce, group, run } = await setUp({ ...description, targetSize: 2 });
    for (const [metric, limit] of Object.entries<number>(limits)) gce.setQuota(metric, limit);
    expect(await run(group.quota!())).toEqual({ instancesLeft, limitedBy });
  });

  it('is not guessed for a family that Google does not list', async () => {
    const { group, run } = await setUp({ machineType: 'n4-standard-2' });
    await expect(run(group.quota!())).rejects.toMatchObject({ code: 'unsupported' });
  });
});

it("has prices only from the user's table", async () => {
  const prices = { 'e2-standard-2': { onDemand: 0.07, spot: 0.02 } };
  const { provider, node, run } = await nodeOf({ spot: true }, { options: { prices } });
  expect(await run(provider.pricing!.nodePrice(node, new Date(0), new Date(3_600_000)))).toBe(0.02);
  expect((await setUp()).provider.pricing).toBeUndefined();
});

it('counts machines of an older, larger template at their own size in the resource limits', async () => {
  const { gce, group, run, after } = await setUp(
    { targetSize: 2, machineType: 'e2-standard-16' },
    { options: { resourceLimits: { cores: { max: 36 } } } },
  );
  gce.setTemplate('workers', { machineType: 'e2-standard-2' });
  await after();
  await expect(run(group.increaseSize(3))).rejects.toThrow('would be 38, and the limit is 36');
  await run(group.increaseSize(2));
  expect(gce.capacity('workers')).toBe(4);
});
