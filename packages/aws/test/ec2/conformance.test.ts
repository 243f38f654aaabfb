import { EC2 } from '@aws-sdk/client-ec2';
import { describe, expect, it } from '@jest/globals';
import { createEc2Provider } from '@nodegroups/aws/ec2';
import {
  type ConformanceHarness,
  conformanceChecks,
  FakeAws,
  ManualClock,
} from '@nodegroups/testing';
import { sharedHarness, tappedConnection } from '../harness.js';
import { addSubnets, SPREAD } from './set-up.js';

function harnessOver(settings, definition): ConformanceHarness {
  const clock = new ManualClock();
  const aws = new FakeAws({ clock, ...settings });
  addSubnets(aws);
  const ec2 = new EC2(aws.connection.clientConfig);
  const names = ['first', 'second'] as const;
  const groups = names.map((name) => ({
    ...aws.addEc2Group({ name }),
    minSize: 0,
    maxSize: 9,
    ...definition,
  }));
  const { connection, interceptReads } = tappedConnection(aws);
  const start = (options) => createEc2Provider({ ...connection, owner: 'ci', groups, ...options });

  return {
    ...sharedHarness(aws, clock, names, /CreateFleet|TerminateInstances/),
    start,
    interceptReads,
    async resize(group, size) {
      const other = await start({ clock });
      await other.nodeGroup(group).growTo(size);
      await other.cleanup();
    },
    useUnknownType(group) {
      groups.find(({ name }) => name === group).instanceTypes = ['z9.huge'];
    },
    ...(definition.market !== 'spot' && {
      stopMachine: (id) => ec2.stopInstances({ InstanceIds: [id.split('/').at(-1)] }),
    }),
    detachMachine: (id) => ec2.deleteTags({ Resources: [id.split('/').at(-1)] }),
  };
}

describe.each([
  ['a prompt EC2, with spot', {}, { market: 'spot' }],
  [
    'a slow EC2 whose reads lag, over types and zones',
    { readLagMs: 8000, latencyMs: 200, pageSize: 1 },
    SPREAD,
  ],
])('Ec2Group on %s', (_name, settings, definition) => {
  it.each(conformanceChecks(() => harnessOver(settings, definition)))('$name', async (check) => {
    expect(await check.run()).toMatchObject({ status: 'passed' });
  });
});
