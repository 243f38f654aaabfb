// A user's ES module. It prints the machines that each simulated cloud ends with.
import { createRequire } from 'node:module';
import { createAwsProvider } from '@nodegroups/aws';
import { createAzureProvider } from '@nodegroups/azure';
import { CloudError, createProvider, waitFor } from '@nodegroups/core';
import { createGceProvider } from '@nodegroups/gce';
import { FakeAws, FakeAzure, FakeGce, ManualClock } from '@nodegroups/testing';

const clock = new ManualClock();
const options = { nodes: ['0:5:web'], clock };
const azure = new FakeAzure({ clock });
const aws = new FakeAws({ clock });
const gce = new FakeGce({ clock });
azure.addScaleSet({ name: 'web' });
aws.addAutoScalingGroup({ name: 'web' });
gce.addManagedInstanceGroup({ name: 'web' });

for (const provider of [
  await createAzureProvider({ ...azure.connection, ...options }),
  await createAwsProvider({ ...aws.connection, ...options }),
  await createGceProvider({ ...gce.connection, ...options }),
]) {
  const operation = await clock.run(provider.nodeGroup('web').increaseSize(2));
  const { failure } = await clock.run(waitFor(provider, operation, { timeoutMs: 600_000 }));
  if (failure) throw new CloudError(failure.code, failure.message);
}

const required = createRequire(import.meta.url)('@nodegroups/core');
console.log(
  JSON.stringify({
    azure: azure.machines('web').map(({ state }) => state),
    aws: aws.machines('web').map(({ state }) => state),
    gce: gce.machines('web').map(({ state }) => state),
    requireSharesTheModule: required.createProvider === createProvider,
  }),
);
