import { EC2 } from '@aws-sdk/client-ec2';
import { type AwsProviderOptions, createAwsProvider } from '@nodegroups/aws';
import { type ConformanceHarness, FakeAws, ManualClock } from '@nodegroups/testing';
import { liveIds, SETTLE_MS } from './set-up.js';

const SIZE_WRITES = /SetDesiredCapacity|TerminateInstance|LaunchInstances/;
const FOR_EVER_MS = 24 * 3_600_000;

const instanceIdOf = (id: string) => id.split('/').at(-1)!;

/** A way to the simulation on which a harness can act between requests. */
export function tappedConnection(aws: FakeAws, onRequest = (_body: string) => {}) {
  const { clientConfig, readLagMs } = aws.connection;
  let intercept;
  async function handle(request, options) {
    const body = typeof request.body === 'string' ? request.body : '';
    onRequest(body);
    const reply = await clientConfig.requestHandler.handle(request, options);
    const [, action] = /\bAction=((?:Describe|Get)\w+)/.exec(body) ?? [];
    const fault = action && (await intercept?.(body));
    if (!fault) return reply;
    const operation = new RegExp(`:${action}$`);
    if (fault === 'throttled') aws.throttle({ operation });
    else aws.fail({ operation, status: 503 });
    return clientConfig.requestHandler.handle(request, options);
  }
  return {
    connection: { readLagMs, clientConfig: { ...clientConfig, requestHandler: { handle } } },
    interceptReads(given) {
      intercept = given;
      return () => void (intercept = undefined);
    },
  };
}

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
    holdRemovals() {
      const { operationMs } = aws.settings;
      aws.settings.operationMs = FOR_EVER_MS;
      return () => {
        aws.settings.operationMs = operationMs;
        aws.finishOperations();
      };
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

export function harnessOver(
  settings = {},
  groupSettings = {},
  providerOptions: AwsProviderOptions = {},
): ConformanceHarness {
  const clock = new ManualClock();
  const aws = new FakeAws({ clock, ...settings });
  const groups = ['first', 'second'] as const;
  for (const name of groups) aws.addAutoScalingGroup({ name, ...groupSettings });
  let detached;
  let beforeNextWrite;
  const { connection, interceptReads } = tappedConnection(aws, (body) => {
    if (!SIZE_WRITES.test(body)) return;
    beforeNextWrite?.();
    beforeNextWrite = undefined;
  });

  return {
    ...sharedHarness(aws, clock, groups, SIZE_WRITES),
    start: (options) => createAwsProvider({ ...connection, ...providerOptions, ...options }),
    machines: (group) => liveIds(aws, group).filter((id) => id !== detached),
    interceptReads,
    raceNextWrite: (group, size) => void (beforeNextWrite = () => aws.resize(group, size)),
    hasNoPrecondition: providerOptions.growth !== 'launch',
    detachMachine(id) {
      aws.setLifecycleState((detached = id), 'Detached');
      aws.resize('first', aws.capacity('first') - 1);
    },
    machineSize: () => ({ cores: 2, memoryBytes: 8 * 2 ** 30, diskBytes: 20 * 2 ** 30 }),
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
