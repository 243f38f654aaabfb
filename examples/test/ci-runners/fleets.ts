import { createAwsProvider } from '@nodegroups/aws';
import { createAzureProvider } from '@nodegroups/azure';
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
  return { cloud, connect };
}

function onAzure(clock, create, add) {
  const cloud = new FakeAzure({ clock, ...CONDITIONS });
  const own = add(cloud);
  const { clientOptions, ...rest } = cloud.connection;
  const connect = (options, wrap) =>
    create({ ...options, ...own, ...rest, clientOptions: azureThrough(wrap, clientOptions) });
  return { cloud, connect };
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

export const BY_TOKEN = {};

/** A fleet that has `idle` runners, each of which has just ended a job. */
export async function setUp(kind, { idle = 0, minSize = 0, maxSize = 8 } = {}) {
  const clock = new ManualClock();
  const { cloud, connect } = { ...BY_SIZE, ...BY_TOKEN }[kind](clock, { minSize, maxSize });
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
