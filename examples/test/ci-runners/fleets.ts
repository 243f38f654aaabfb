import { createAwsProvider } from '@nodegroups/aws';
import { createEc2Provider } from '@nodegroups/aws/ec2';
import { createAzureProvider } from '@nodegroups/azure';
import { createAzureVmProvider } from '@nodegroups/azure/vms';
import { FakeAws, FakeAzure, FakeDynamoDb, ManualClock } from '@nodegroups/testing';
import { FakeCi } from './fake-ci.js';
import { awsThrough, azureThrough, invokeCold } from './lambda.js';

const name = 'runners';
const CONDITIONS = { readLagMs: 2000, latencyMs: 50 };

function onAws(clock, create, add) {
  const cloud = new FakeAws({ clock, ...CONDITIONS });
  const own = add(cloud);
  const { clientConfig, readLagMs } = cloud.connection;
  const connect = (options, wrap) =>
    create({ ...options, ...own, readLagMs, clientConfig: awsThrough(wrap, clientConfig) });
  return { cloud, connect, runOut: () => cloud.runOutOfCapacity(name) };
}

function onAzure(clock, create, add) {
  const cloud = new FakeAzure({ clock, ...CONDITIONS });
  const own = add(cloud);
  const { clientOptions, ...rest } = cloud.connection;
  const connect = (options, wrap) =>
    create({ ...options, ...own, ...rest, clientOptions: azureThrough(wrap, clientOptions) });
  // The simulation knows a group of plain VMs only from its first VM on.
  const runOut = () =>
    cloud.hasGroup(name) ? cloud.runOutOfCapacity(name) : cloud.runOutOf({ spot: true });
  return { cloud, connect, runOut };
}

export const BY_SIZE = {
  'an Auto Scaling group': (clock, { minSize, maxSize }) =>
    onAws(clock, createAwsProvider, (aws) => {
      const suspendedProcesses = ['ReplaceUnhealthy', 'AZRebalance'];
      aws.addAutoScalingGroup({ name, minSize: 0, maxSize, suspendedProcesses });
      return { nodes: [`${minSize}:${maxSize}:${name}`] };
    }),
  'a scale set': (clock, { minSize, maxSize }) =>
    onAzure(clock, createAzureProvider, (azure) => {
      azure.addScaleSet({ name, spot: true });
      return { nodes: [`${minSize}:${maxSize}:${name}`] };
    }),
};

const VM_MODEL = {
  osProfile: { adminUsername: 'runner' },
  storageProfile: {
    imageReference: { publisher: 'Simulated', offer: 'server', sku: 'stable', version: 'latest' },
  },
  networkProfile: {
    networkInterfaceConfigurations: [
      { name: 'nic', ipConfigurations: [{ name: 'ip', subnet: { id: 'subnet' } }] },
    ],
  },
};

export const BY_TOKEN = {
  'plain EC2 instances': (clock, bounds) =>
    onAws(clock, createEc2Provider, (aws) => ({
      owner: 'ci',
      groups: [{ ...aws.addEc2Group({ name }), ...bounds, market: 'spot' }],
    })),
  'plain Azure VMs': (clock, bounds) =>
    onAzure(clock, createAzureVmProvider, () => ({
      owner: 'ci',
      groups: [{ name, ...bounds, vmSizes: ['Standard_D2s_v5'], market: 'spot', model: VM_MODEL }],
    })),
};

/** A fleet that has `idle` runners, each of which has just ended a job. */
export async function setUp(kind, { idle = 0, minSize = 0, maxSize = 8 } = {}) {
  const clock = new ManualClock();
  const { cloud, connect, runOut } = { ...BY_SIZE, ...BY_TOKEN }[kind](clock, { minSize, maxSize });
  const ci = new FakeCi(clock, cloud, { needsToken: kind in BY_TOKEN });
  const warnings = [];
  const warn = (problem) => void warnings.push(String(problem));
  const world = { clock, ci, connect, warn, dynamoDb: new FakeDynamoDb({ clock }) };
  const start = (event, diesWhen) => invokeCold(world, event ?? {}, diesWhen);
  const fleet = {
    clock,
    cloud,
    ci,
    warnings,
    runOut,
    start,
    invoke: (event, diesWhen) => clock.run(start(event, diesWhen)),
    invokeTwice: (event) => clock.run(Promise.all([start(event), start(event)])),
    wait: (minutes) => clock.advance(minutes * 60_000),
    ids: () => cloud.machines(name).flatMap(({ id, state }) => (state === 'deleting' ? [] : id)),
  };
  if (idle > 0) {
    ci.submit(0.5, idle);
    await fleet.invoke();
    await fleet.wait(2);
  }
  return fleet;
}
