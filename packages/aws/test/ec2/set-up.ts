import { EC2 } from '@aws-sdk/client-ec2';
import { createEc2Provider } from '@nodegroups/aws/ec2';
import type { ProviderEvent } from '@nodegroups/core';
import { FakeAws, ManualClock } from '@nodegroups/testing';
import { SETTLE_MS } from '../set-up.js';

export const SPREAD = {
  instanceTypes: ['m5.large', 'c5.large'],
  subnetIds: ['subnet-a', 'subnet-b'],
};

export function addSubnets(aws: FakeAws) {
  for (const name of ['a', 'a2', 'b'])
    aws.catalogue.addSubnet(`subnet-${name}`, `us-east-1${name[0]}`);
}

export const deny = (aws: FakeAws, operation) =>
  aws.fail({ operation, status: 403, times: Infinity });

/** A provider with the groups `workers` and `others`, on an EC2 whose reads lag, with the calls of its start forgotten. */
export async function setUp(definition = {}, { settings = {}, options = {} } = {}) {
  const clock = new ManualClock();
  const aws = new FakeAws({ clock, readLagMs: 4000, ...settings });
  addSubnets(aws);
  const groups = [
    { ...aws.addEc2Group({ name: 'workers' }), minSize: 0, maxSize: 10, ...definition },
    { ...aws.addEc2Group({ name: 'others' }), minSize: 0, maxSize: 10 },
  ];
  const events: ProviderEvent[] = [];
  async function start(more = {}) {
    const onEvent = (event) => events.push(event);
    const all = { ...aws.connection, clock, owner: 'ci', groups, onEvent, ...options, ...more };
    const provider = await clock.run(createEc2Provider(all));
    return { provider, group: provider.nodeGroup('workers') };
  }
  const { provider, group } = await start();
  aws.calls.length = 0;

  /** Lets time pass, and then refreshes everything. */
  async function after(ms = SETTLE_MS) {
    await clock.advance(ms);
    await clock.run(provider.refresh({ force: true }));
  }
  /** Adds running machines, and gives their ids. */
  async function grow(count) {
    const { instanceIds } = await clock.run(group.increaseSize(count));
    await after();
    return [...instanceIds!];
  }
  const ec2 = new EC2({ ...aws.connection.clientConfig, maxAttempts: 1 });
  return { clock, aws, ec2, provider, group, events, start, after, grow };
}
