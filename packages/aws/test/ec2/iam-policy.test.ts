import { readFileSync } from 'node:fs';
import { expect, it } from '@jest/globals';
import { replaceNodes } from '@nodegroups/core';
import { liveIds } from '../set-up.js';
import { setUp, SPREAD } from './set-up.js';

const manual = readFileSync(new URL('../../../../docs/ec2.md', import.meta.url), 'utf8');
const policy = JSON.parse(/## IAM policy[^]*?```json([^`]*)```/.exec(manual)![1]!);

it("has in each statement of the manual's policy just the calls that its feature makes", async () => {
  const instanceTypes = ['m99.large'];
  const { aws, clock, provider, group, start, after } = await setUp({ ...SPREAD, instanceTypes });
  aws.catalogue.addInstanceType({ name: 'm99.large', vcpus: 2, memoryMiB: 8192, price: 1 });
  const launch = (it) => it.launch([{ userData: 'a' }, { userData: 'b' }], { key: 'one' });
  const other = await start();
  const features: Record<string, () => Promise<unknown>> = {
    Read: () => provider.refresh({ force: true }),
    Launch: () => group.increaseSize(2),
    RepeatedKeys: () => Promise.all([launch(group), launch(other.group)]),
    Delete: () => group.deleteNodes(liveIds(aws).slice(2)),
    async StopAndStart() {
      await group.stopNodes(liveIds(aws));
      await clock.sleep(60_000);
      await group.startNodes(liveIds(aws));
    },
    async RollsAndProtection() {
      await replaceNodes(provider, 'workers', liveIds(aws).slice(1), { timeoutMs: 600_000 });
      await group.setProtection!(liveIds(aws), true);
    },
    TemplatesAndDrift: () => Promise.all([group.templateNodeInfo(), group.describeNodes()]),
    PricesQuotaAndMachineTypes: async () => {
      const { node } = await group.templateNodeInfo();
      const labels = { ...node.metadata!.labels, 'karpenter.sh/capacity-type': 'spot' };
      await Promise.all([
        provider.pricing!.nodePrice(node, new Date(0), new Date(1)),
        provider.pricing!.nodePrice({ metadata: { labels } }, new Date(0), new Date(1)),
        group.quota!(),
        provider.getAvailableMachineTypes!(),
      ]);
    },
  };

  const allowed = new Set<string>();
  const statements: object[] = [];
  for (const [Sid, use] of Object.entries(features)) {
    await clock.run(use());
    await after();
    const made = [...new Set(aws.calls.map(({ operation }): string => operation))].sort();
    statements.push({ Sid, Effect: 'Allow', Action: made.filter((it) => !allowed.has(it)) });
    for (const action of made) allowed.add(action);
  }

  // AWS checks these on the caller's behalf, so no call shows them.
  const unseen = [
    { Sid: 'RunTagged', Action: ['ec2:RunInstances'] },
    { Sid: 'RunFromTemplate', Action: ['ec2:RunInstances'] },
    { Sid: 'TagAtLaunch', Action: ['ec2:CreateTags'] },
  ];
  expect(policy.Statement).toMatchObject(statements.toSpliced(2, 0, ...unseen));
  const tagKeys = aws.calls.flatMap(({ params }) => params['Tag.1.Key'] ?? []);
  const { Condition } = policy.Statement.find(({ Sid }) => Sid === 'RollsAndProtection');
  expect(Condition['ForAllValues:StringEquals']).toEqual({ 'aws:TagKeys': [...new Set(tagKeys)] });
});
