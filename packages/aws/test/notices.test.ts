import { describe, expect, it } from '@jest/globals';
import { liveIds, setUp } from './set-up.js';

async function scene() {
  const made = await setUp({ desiredCapacity: 2, spot: true });
  const hear = async (event) =>
    (await made.clock.run(made.provider.handleEvent!(event))).map(({ instance }) => [
      instance.id,
      instance.notice,
    ]);
  return { ...made, hear, id: liveIds(made.aws)[0]! };
}
const text = JSON.stringify;

describe('handleEvent', () => {
  it('marks a spot machine once, with no call, until EC2 takes it two minutes later', async () => {
    const { aws, clock, events, hear, id, after } = await scene();
    const [advice, warning] = [aws.rebalanceNotice(id), aws.spotNotice(id)];
    const marked = [[id, { kind: 'interruption', at: clock.now() + 120_000 }]];

    for (const event of [warning, warning, advice]) expect(await hear(event)).toEqual(marked);

    expect(aws.calls).toEqual([]);
    expect(events.filter(({ type }) => type === 'instance-notice')).toHaveLength(1);
    await after(119_000);
    expect(aws.removals).toEqual([]);
    await after();
    expect(aws.removals).toMatchObject([{ id, cause: 'eviction' }]);
  });

  it.each([
    ['as text', (it) => `\uFEFF${text(it, null, 2)}\r\n`],
    ["in Lambda's batch", (it) => ({ Records: [{ body: 'rubbish' }, { body: text(it) }] })],
    ['in a reply from SQS', (it) => ({ $metadata: {}, Messages: [{ Body: text(it) }] })],
    ['in one message', (it) => ({ ReceiptHandle: 'r', Body: text(it) })],
    ['from SNS', (it) => ({ Records: [{ Sns: { Message: text(it) } }] })],
    [
      'from SNS through SQS',
      (it) => text({ Records: [{ body: text({ Type: 'Notification', Message: text(it) }) }] }),
    ],
  ])('reads an event %s', async (_, wrap) => {
    const { aws, hear, id } = await scene();
    expect(await hear(wrap(aws.rebalanceNotice(id)))).toEqual([[id, { kind: 'rebalance' }]]);
  });

  it("reads a capacity reservation's warning", async () => {
    const { aws, hear, id } = await scene();
    const event = {
      ...aws.spotNotice(id),
      'detail-type': 'EC2 Capacity Reservation Instance Interruption Warning',
    };
    expect(await hear(event)).toMatchObject([[id, { kind: 'interruption' }]]);
  });

  it('shows maintenance until it is closed, whatever the order', async () => {
    const { aws, clock, hear, id } = await scene();
    const planned = aws.maintenanceNotice(id);
    const at = clock.now() + 14 * 24 * 3_600_000;
    expect(await hear({ ...planned, region: 'us-west-2' })).toEqual([
      [id, { kind: 'maintenance', at }],
    ]);

    const time = new Date(clock.now() + 1000).toISOString();
    await hear({ ...planned, time, detail: { ...planned.detail, statusCode: 'closed' } });

    expect(await hear(planned)).toEqual([[id, undefined]]);
  });

  it.each([
    [
      'a change of state',
      (it) => ({
        source: 'aws.ec2',
        'detail-type': 'EC2 Instance State-change Notification',
        detail: { 'instance-id': it, state: 'shutting-down' },
      }),
    ],
    [
      'a lifecycle action',
      (it) => ({
        source: 'aws.autoscaling',
        'detail-type': 'EC2 Instance-terminate Lifecycle Action',
        detail: { EC2InstanceId: it },
      }),
    ],
    [
      "a hook's bare message",
      (it) => ({ Service: 'AWS Auto Scaling', AccountId: '123456789012', EC2InstanceId: it }),
    ],
  ])('has the next refresh read the group after %s', async (_, eventOf) => {
    const { aws, clock, provider, group, hear, id } = await scene();
    aws.evict(id);

    expect(await hear(eventOf(id.split('/').at(-1)))).toEqual([[id, undefined]]);
    await clock.run(provider.refresh());

    expect(group.nodes()[0]).toMatchObject({ id, state: 'deleting' });
  });

  it('passes over what is foreign, and rubbish', async () => {
    const { aws, group, hear, id } = await scene();
    const event = aws.spotNotice(id);
    const endless = { Records: [] as unknown[] };
    endless.Records.push(endless);
    for (const other of [
      { ...event, region: 'eu-west-1' },
      { ...event, account: '999999999999' },
      { ...event, source: 'my.app' },
      { ...event, detail: { 'instance-id': 'i-0123456789abcdef0' } },
      { ...event, detail: null },
      { source: 'aws.health', detail: { service: 'EC2', affectedEntities: [null, 7, {}] } },
      undefined,
      null,
      7,
      '{',
      '"text"',
      [[]],
      endless,
    ])
      expect(await hear(other)).toEqual([]);
    expect(group.nodes().filter(({ notice }) => notice)).toEqual([]);
  });
});
