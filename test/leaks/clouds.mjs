import { createAwsProvider } from '../../packages/aws/dist/index.js';
import { createAzureProvider } from '../../packages/azure/dist/index.js';
import { createGceProvider } from '../../packages/gce/dist/index.js';
import { FakeAws, FakeAzure, FakeGce } from '../../packages/testing/dist/index.js';

const KINDS = {
  'scale set': [FakeAzure, createAzureProvider, (cloud, name) => cloud.addScaleSet({ name })],
  'agent pool': [FakeAzure, createAzureProvider, (cloud, name) => cloud.addAgentPool({ name })],
  'Auto Scaling group': [
    FakeAws,
    createAwsProvider,
    (cloud, name) => cloud.addAutoScalingGroup({ name }),
  ],
  'managed instance group': [
    FakeGce,
    createGceProvider,
    (cloud, name) => cloud.addManagedInstanceGroup({ name }),
  ],
};

export function setUp(kind, clock, groups) {
  const [Fake, create, addGroup] = KINDS[kind];
  const cloud = new Fake({ clock });
  for (const name of groups) addGroup(cloud, name);
  return {
    create: (options) => create({ ...cloud.connection, ...options }),
    faults: [
      () => cloud.runOutOfCapacity(groups[0]),
      () => cloud.restoreCapacity(groups[0]),
      () => cloud.loseNextReply(),
      () => cloud.fail({ status: 503 }),
      () => cloud.fail({ status: 403 }),
    ],
    forgetCalls: () => void (cloud.calls.length = 0),
    report: () => ({ removed: cloud.removals.length }),
  };
}
