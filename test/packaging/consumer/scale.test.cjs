// A user's test, for a jest with no config and no flags, which can load only CommonJS.
const { createAwsProvider } = require('@nodegroups/aws');
const { createAzureProvider } = require('@nodegroups/azure');
const { waitFor } = require('@nodegroups/core');
const { NodeGroupHandle } = require('@nodegroups/core/driver');
const { createGceProvider } = require('@nodegroups/gce');
const { FakeAws, FakeAzure, FakeGce, ManualClock } = require('@nodegroups/testing');

jest.setTimeout(300_000);

test.each([
  ['Azure', FakeAzure, 'addScaleSet', createAzureProvider],
  ['AWS', FakeAws, 'addAutoScalingGroup', createAwsProvider],
  ['GCE', FakeGce, 'addManagedInstanceGroup', createGceProvider],
])('scales a group on %s', async (_name, Fake, add, create) => {
  const clock = new ManualClock();
  const cloud = new Fake({ clock });
  cloud[add]({ name: 'web' });
  const provider = await create({ ...cloud.connection, nodes: ['0:5:web'], clock });
  const group = provider.nodeGroup('web');

  const operation = await clock.run(group.increaseSize(2));
  await clock.run(waitFor(provider, operation, { timeoutMs: 600_000 }));

  expect(cloud.machines('web').map(({ state }) => state)).toEqual(['running', 'running']);
  expect(group).toBeInstanceOf(NodeGroupHandle);
  expect((await group.templateNodeInfo()).node.kind).toBe('Node');
});

test.each(JSON.parse(process.env.ENTRY_POINTS))('loads %s', (entryPoint) => {
  expect(Object.keys(require(entryPoint))).not.toEqual([]);
});
