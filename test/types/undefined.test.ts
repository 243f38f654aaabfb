// An option that is `undefined` counts as absent, wherever options are laid over defaults.
import { expect, it } from '@jest/globals';
import { toClientConfig } from '@nodegroups/aws/cloud';
import { CloudError } from '@nodegroups/core';
import { CloudCalls } from '@nodegroups/core/driver';
import { FakeAws, FakeAzure, ManualClock } from '@nodegroups/testing';
import { setUp } from '../../packages/aws/test/set-up.js';

const unset = (like: object) =>
  Object.fromEntries(Object.keys(like).map((key) => [key, undefined]));

it("keeps the simulations' default settings", () => {
  const [aws, azure] = [new FakeAws().settings, new FakeAzure().settings];
  expect(new FakeAws(unset(aws)).settings).toEqual(aws);
  expect(new FakeAzure(unset(azure)).settings).toEqual(azure);

  const url = 'http://127.0.0.1:1';
  const { config } = FakeAzure.connectTo(url);
  expect(FakeAzure.connectTo(url, { config: unset(config) }).config).toEqual(config);
});

it("keeps a simulated group's settings", () => {
  const aws = new FakeAws({ clock: new ManualClock() });
  aws.addAutoScalingGroup({ name: 'plain', desiredCapacity: 1 });
  const { minSize, maxSize, tags, suspendedProcesses } = aws.groupSettings('plain');
  const settings = { minSize, maxSize, tags, suspendedProcesses };
  const nothing = unset({ ...settings, zones: 0, instanceType: 0 });
  aws.addAutoScalingGroup({ ...nothing, name: 'web', desiredCapacity: 1 });
  aws.configure('web', unset(settings));

  expect(aws.groupSettings('web')).toMatchObject(settings);
  expect(aws.machines('web')).toMatchObject([{ instanceType: 'm5.large', zone: 'us-east-1a' }]);
});

it("keeps a simulated VM's state and protection", () => {
  const azure = new FakeAzure({ clock: new ManualClock() });
  azure.addScaleSet({ name: 'web', capacity: 1 });
  const { id } = azure.machines('web')[0]!;
  azure.setCondition(id, { protected: true });
  azure.setCondition(id, { provisioningState: undefined, protected: undefined });
  expect(azure.machines('web')).toMatchObject([
    { provisioningState: 'Succeeded', protected: true },
  ]);
});

it('keeps the default retry policy', async () => {
  const clock = new ManualClock();
  const retry = { retries: undefined, firstDelayMs: undefined, jitter: 0 };
  const startedAt = clock.now();
  const call = new CloudCalls({ clock, retry }).run({ operation: 'get', kind: 'read' }, () =>
    Promise.reject(new CloudError('unavailable', 'down')),
  );
  await expect(clock.run(call)).rejects.toMatchObject({ code: 'unavailable' });
  expect(clock.now() - startedAt).toBe(500 + 1000 + 2000);
});

it('takes a table of prices that leaves a column open', async () => {
  const prices = { 'm5.large': { onDemand: 2, spot: undefined } };
  const { provider, group, clock } = await setUp({}, { options: { prices } });
  const { node } = await clock.run(group.templateNodeInfo());
  const price = provider.pricing!.nodePrice(node, new Date(0), new Date(3_600_000));
  expect(await clock.run(price)).toBe(2);
});

it("keeps the region and the endpoint that a service's own entry leaves open", async () => {
  const { aws, start } = await setUp({ desiredCapacity: 2 });
  const hosts = new Set();
  const { requestHandler, ...config } = aws.connection.clientConfig;
  const handle = (request, options) => {
    hosts.add(request.hostname);
    return (requestHandler!.handle as Function)(request, options);
  };
  const services = { autoScaling: { endpoint: undefined, region: undefined } };
  const provider = await start({
    clientConfig: { ...config, requestHandler: { handle }, services, logger: undefined },
  });
  expect([provider.nodeGroup('workers').targetSize, ...hosts]).toEqual([2, 'aws.invalid']);
});

it("keeps a cloud config's override of a service", async () => {
  const [region, url] = ['us-east-1', 'https://ec2.invalid'];
  const serviceOverrides = [{ service: 'ec2', region, url, signingRegion: region }];
  const { services } = await toClientConfig(
    { region, serviceOverrides, vpc: undefined },
    { services: { ec2: undefined } },
  );
  expect(services).toEqual({ ec2: { endpoint: url, region } });
});
