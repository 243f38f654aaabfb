import { readFileSync } from 'node:fs';
import { expect, it } from '@jest/globals';
import { replaceNodes } from '@nodegroups/core';
import { idsOf, liveIds, setUp, placeholdersOf } from './set-up.js';

const manual = readFileSync(new URL('../../../docs/aws.md', import.meta.url), 'utf8');
const policy = JSON.parse(/## IAM policy[^`]*(?:`\w+`[^`]*)*```json([^`]*)```/.exec(manual)![1]!);

it("has in each statement of the manual's policy just the calls that its feature adds", async () => {
  const { aws, clock, provider, group, after } = await setUp(
    { desiredCapacity: 3, spot: true },
    {
      options: {
        nodes: ['0:10:workers', '0:1:old', '0:1:managed'],
        autoprovisioning: {
          owner: 'main',
          launchTemplate: { name: 'workers' },
          subnetIds: ['subnet-1'],
        },
      },
      prepare(it) {
        it.catalogue.addSubnet('subnet-1', 'us-east-1a');
        it.catalogue.addInstanceType({ name: 'm99.large', vcpus: 2, memoryMiB: 8192, price: 1 });
        it.addAutoScalingGroup({
          name: 'old',
          launchConfiguration: true,
          instanceType: 'm99.large',
        });
        const managedBy = { clusterName: 'main', nodegroupName: 'managed' };
        it.addAutoScalingGroup({ name: 'managed', managedBy, requirements: { minVCpus: 8 } });
      },
    },
  );
  let planned;
  const features: Record<string, () => Promise<unknown>> = {
    async Read() {
      aws.runOutOfCapacity('workers');
      aws.resize('workers', 4);
      await provider.refresh({ force: true });
    },
    async Resize() {
      await group.increaseSize(1);
      await group.deleteNodes(liveIds(aws).slice(1));
    },
    async ScaleInGuardAndProtection() {
      await group.deleteNodes(idsOf(placeholdersOf(group)));
      await group.setProtection!(liveIds(aws), false);
    },
    async Launch() {
      aws.restoreCapacity('workers');
      await group.atomicIncreaseSize!(1);
    },
    async LiftOldGuard() {
      const tags = { 'nodegroups-scale-in-guard': new Date(0).toISOString() };
      aws.configure('workers', { tags, suspendedProcesses: ['Terminate'] });
    },
    Templates: () => Promise.all(provider.nodeGroups().map((it) => it.templateNodeInfo())),
    PricesQuotaAndMachineTypes: () =>
      Promise.all([
        provider.pricing!.podPrice({}, new Date(0), new Date(1)),
        group.quota!(),
        provider.getAvailableMachineTypes!(),
      ]),
    DescribeNodes: () => group.describeNodes!(),
    Roll: () => replaceNodes(provider, 'workers', liveIds(aws).slice(0, 1), { timeoutMs: 600_000 }),
    PlanGroups: async () =>
      (planned = await provider.newNodeGroup!({ machineType: 'm5.large', maxSize: 1 })),
    CreateGroups: () => planned.create(),
    DeleteGroups: () => planned.delete(),
  };

  const allowed = new Set<string>();
  const statements: object[] = [];
  for (const [Sid, use] of Object.entries(features)) {
    const before = aws.calls.length;
    await clock.run(use());
    // It may be granted without the statements before it, which have the same calls.
    const own = Sid === 'DescribeNodes' ? aws.calls.slice(before).map((it) => it.operation) : [];
    await after();
    const Action = [...new Set(aws.calls.map(({ operation }) => operation))]
      .filter((it) => !allowed.has(it) || own.includes(it))
      .sort();
    for (const action of Action) allowed.add(action);
    statements.push({ Sid, Effect: 'Allow', Action });
  }

  // AWS checks these on the caller's behalf, so no call shows them.
  const Action = ['ec2:CreateFleet', 'ec2:DescribeLaunchTemplateVersions'];
  expect(policy.Statement).toMatchObject(
    statements.toSpliced(4, 0, { Sid: 'LaunchOnEc2', Action }),
  );
  const tagKeys = aws.calls.flatMap(({ operation, params }) =>
    operation.endsWith('Tags') ? params['Tags.member.1.Key'] : [],
  );
  expect(policy.Statement[2].Condition['ForAllValues:StringEquals']).toEqual({
    'aws:TagKeys': [...new Set(tagKeys)],
  });
});
