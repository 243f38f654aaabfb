import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, it } from '@jest/globals';
import { FakeAws } from '@nodegroups/testing';

const MAIN = fileURLToPath(new URL('../dist/autoscaler/main.js', import.meta.url));
// Nothing is inherited, so no credential of this machine's can be found.
const run = (args: string[], env = {}) =>
  promisify(execFile)(process.execPath, [MAIN, ...args], { env });

it('grows, meets a stock-out, moves on and shrinks, on each simulated cloud', async () => {
  const [, azure, aws, gce] = (await run([])).stdout.split(/^Simulated .*$/m);
  const story = (reason) =>
    new RegExp(
      [
        'spot +target 2 → 7',
        `launch failed: out-of-capacity \\(${reason}\\)`,
        'spot +target 7 → 4',
        'on-demand +target 0 → 3',
        'has 7 workers',
        'on-demand +deleting',
        'has 0 workers',
      ].join('.*'),
      's',
    );
  expect(azure).toMatch(story('ZonalAllocationFailed'));
  expect(aws).toMatch(story('InsufficientInstanceCapacity'));
  expect(gce).toMatch(story('ZONE_RESOURCE_POOL_EXHAUSTED'));
});

it('with flags, drives the cloud that the environment names, and deletes only what it started', async () => {
  const aws = new FakeAws({ reactionMs: 0, listingDelayMs: 0, operationMs: 0 });
  aws.addAutoScalingGroup({ name: 'workers', instanceType: 'm5.large', desiredCapacity: 2 });
  const before = aws.machines('workers');
  const server = await aws.listen();
  const env = {
    AWS_ENDPOINT_URL: server.url,
    AWS_REGION: aws.settings.region,
    AWS_ACCESS_KEY_ID: 'simulated',
    AWS_SECRET_ACCESS_KEY: 'simulated',
    AWS_EC2_METADATA_DISABLED: 'true',
  };
  await run(
    ['--cloud-provider', 'aws', '--nodes', '0:9:workers', '--load', '3,0', '--step', '0s'],
    env,
  ).finally(server.close);

  expect(aws.removals.map(({ cause }) => cause)).toEqual(['named', 'named', 'named']);
  expect(aws.machines('workers')).toEqual(before);
});

it('says what is wrong with a flag', async () => {
  await expect(run(['--load', 'many'])).rejects.toMatchObject({
    code: 1,
    stderr: '--load is a list such as 2,7,3,0, not "many"\n',
  });
});
