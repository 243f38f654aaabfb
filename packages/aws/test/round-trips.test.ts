import { describe, expect, it } from '@jest/globals';
import { setUp } from './set-up.js';

const latencyMs = 300;

/** The actions, by the round trip in which they were sent. */
function chainOf(aws) {
  const rounds = Map.groupBy(aws.calls.splice(0), ({ at }) => at).values();
  return [...rounds].map((calls) =>
    calls.map((it) => it.operation.split(':')[1]).sort((a, b) => a.localeCompare(b)),
  );
}
const [GROUP, ACTIVITIES, WRITE] = [
  'DescribeAutoScalingGroups',
  'DescribeScalingActivities',
  'SetDesiredCapacity',
];

describe('an increase', () => {
  it('takes two round trips, also right after another', async () => {
    const { aws, clock, group, after } = await setUp(
      { desiredCapacity: 1 },
      { settings: { latencyMs } },
    );

    await clock.run(group.increaseSize(1));
    expect(chainOf(aws)).toEqual([[GROUP], [WRITE]]);
    await clock.run(group.increaseSize(1));
    expect(chainOf(aws)).toEqual([[GROUP, ACTIVITIES], [WRITE]]);

    await after();
    chainOf(aws);
    await clock.run(group.increaseSize(1));
    expect(chainOf(aws)).toEqual([[GROUP], [WRITE]]);
    expect(aws.capacity('workers')).toBe(4);
  });

  it('does not wait for activities that it turns out not to need', async () => {
    const { aws, clock, group } = await setUp({}, { settings: { latencyMs } });
    await clock.run(group.increaseSize(1));
    aws.finishOperations();
    aws.hangNextReply({ operation: /Activities/ });
    const began = clock.now();

    await clock.run(group.increaseSize(1));

    expect(aws.calls.at(-1)).toMatchObject({ write: true, at: began + latencyMs });
  });

  it('does not use activities from before a retry of its read', async () => {
    const { aws, clock, group } = await setUp({}, { settings: { latencyMs } });
    aws.holdLaunches('workers');
    await clock.run(group.increaseSize(1));
    chainOf(aws);
    aws.throttle({ operation: /Groups/ });

    await clock.run(group.increaseSize(1));

    expect(chainOf(aws)).toEqual([[GROUP, ACTIVITIES], [GROUP], [ACTIVITIES], [WRITE]]);
  });
});
