import { EC2 } from '@aws-sdk/client-ec2';
import { createAwsProvider } from '@nodegroups/aws';
import { type ConformanceHarness, FakeAws, ManualClock } from '@nodegroups/testing';
import { liveIds, SETTLE_MS } from './set-up.js';

const instanceIdOf = (id: string) => id.split('/').at(-1)!;

/** What is the same for both kinds of group. `writes` are the actions that change a size. */
export function sharedHarness(aws: FakeAws, clock: ManualClock, groups, writes: RegExp) {
  const nextWrite = { operation: writes };
  const ec2 = new EC2(aws.connection.clientConfig);
  return {
    groups,
    clock,
    settle: () => clock.sleep(SETTLE_MS),
    machines: (group) => liveIds(aws, group),
    calls: () => aws.calls,
    failLaunches(group) {
      aws.runOutOfCapacity(group);
      return () => aws.restoreCapacity(group);
    },
    failListing: () => aws.fail({ kind: 'read', status: 500, times: Infinity }),
    refuseNextWrite: () => void aws.fail({ kind: 'write', status: 403 }),
    loseNextReply: () => void aws.loseNextReply(),
    refuseRemoval: (id) =>
      void aws.fail({ kind: 'write', param: instanceIdOf(id), status: 403, times: Infinity }),
    failNextReply: () => void aws.fail({ ...nextWrite, status: 500, applied: true }),
    throttleNextWrite: () => void aws.throttle(nextWrite),
    throttleAfterNextWrite() {
      aws.rewriteReplies(nextWrite, (body) => {
        aws.throttle({ times: Infinity });
        return body;
      });
      return () => aws.clearFaults();
    },
    setPageSize: (size) => void (aws.settings.pageSize = size),
    async addStranger(group) {
      aws.catalogue.addLaunchTemplate('stranger', { instanceType: 'm5.large' });
      const { Instances } = await ec2.runInstances({
        LaunchTemplate: { LaunchTemplateName: 'stranger' },
        MinCount: 1,
        MaxCount: 1,
        TagSpecifications: [{ ResourceType: 'instance', Tags: [{ Key: 'Name', Value: group }] }],
      });
      const id = `aws:///us-east-1a/${Instances![0]!.InstanceId}`;
      return { id, isRunning: () => !aws.removals.some((it) => it.id === id) };
    },
    inspect(id) {
      const machine = groups.flatMap((it) => aws.machines(it)).find((it) => it.id === id);
      const { hostname, address, tags, userData = '', lifecycleState } = machine;
      return {
        hostname,
        tags,
        userData,
        privateAddresses: [address],
        isStopped: lifecycleState === 'stopped',
      };
    },
  } satisfies Partial<ConformanceHarness>;
}

export function harnessOver(settings = {}, groupSettings = {}): ConformanceHarness {
  const clock = new ManualClock();
  const aws = new FakeAws({ clock, ...settings });
  const groups = ['first', 'second'] as const;
  for (const name of groups) aws.addAutoScalingGroup({ name, ...groupSettings });

  return {
    ...sharedHarness(aws, clock, groups, /SetDesiredCapacity|TerminateInstance|LaunchInstances/),
    start: (options) => createAwsProvider({ ...aws.connection, ...options }),
    targetSize: (group) => aws.capacity(group),
    resize: (group, size) => aws.resize(group, size),
    removeGroup: (group) => aws.removeGroup(group),
    setMinimum: (group, minSize) => aws.configure(group, { minSize }),
    useUnknownType(name) {
      aws.removeGroup(name);
      aws.addAutoScalingGroup({ name, ...groupSettings, instanceType: 'z9.huge' });
    },
    holdLaunches(group) {
      aws.holdLaunches(group);
      return () => aws.restoreCapacity(group);
    },
  };
}
