import { describe, it } from '@jest/globals';
import { createEc2Provider } from '@nodegroups/aws/ec2';
import { FakeAws } from '@nodegroups/testing';
import { assertModelHolds, type ModelAdapter } from '../../../../test/model/run.js';
import { liveIds, SETTLE_MS } from '../set-up.js';
import { addSubnets, SPREAD } from './set-up.js';

const READ_LAG_MS = 8000;
const CALLS = [{ kind: 'write' }, { operation: /CreateFleet/ }, { kind: 'read' }] as const;

const adapter: ModelAdapter = {
  compareAndSet: false,
  readLagMs: READ_LAG_MS,
  create(clock) {
    const aws = new FakeAws({ clock, latencyMs: 50 });
    addSubnets(aws);
    const groups = [
      aws.addEc2Group({ name: 'small' }),
      aws.addEc2Group({ name: 'large', instanceType: 'm5.2xlarge' }),
      { ...aws.addEc2Group({ name: 'spread' }), ...SPREAD, market: 'spot-first' as const },
    ].map((it) => ({ ...it, minSize: 0, maxSize: 9 }));
    const seen = { 'failed launch': 0, 'lagging read': 0 };
    const struck = (fault: string) => aws.calls.filter((call) => call.fault === fault).length;

    return {
      groups: groups.map(({ name }) => name),
      start: (options) =>
        createEc2Provider({
          ...aws.connection,
          readLagMs: READ_LAG_MS,
          owner: 'ci',
          groups,
          ...options,
          onEvent(event) {
            if (event.type === 'launch-failed') seen['failed launch']++;
            if (event.type === 'cloud-call' && aws.settings.readLagMs > 0) seen['lagging read']++;
            options.onEvent?.(event);
          },
        }),
      settle: () => clock.sleep(SETTLE_MS),
      machines: (id) => liveIds(aws, id),
      removals: () =>
        aws.removals.map(({ id, cause }) => ({
          id,
          cause: cause === 'eviction' ? 'outside' : cause,
        })),
      resizes: () => aws.resizes.map(({ group, from, to }) => ({ groupId: group, from, to })),
      evict: (id) => aws.evict(id),
      faults: {
        'hung read': () => aws.hangNextReply({ kind: 'read' }),
        'failed launch': (id, pick) =>
          aws.runOutOfCapacity(id, { available: pick % 2, market: pick > 70 ? 'spot' : undefined }),
        throttled: (_id, pick) => aws.throttle({ ...CALLS[pick % 3], times: 1 + (pick % 5) }),
        unavailable: (_id, pick) =>
          aws.fail({ ...CALLS[pick % 3], status: 500, times: 1 + (pick % 5), applied: pick > 50 }),
        'lost reply': (_id, pick) =>
          aws.loseNextReply({ ...CALLS[pick % 2], times: 1 + (pick % 5) }),
        'lagging read': (_id, pick) => (aws.settings.readLagMs = READ_LAG_MS / (1 + (pick % 2))),
      },
      fired: () => ({
        ...seen,
        'hung read': struck('hang'),
        throttled: struck('throttle'),
        unavailable: struck('refusal'),
        'lost reply': struck('lost-reply'),
      }),
      heal() {
        aws.clearFaults();
        aws.settings.readLagMs = 0;
      },
    };
  },
};

describe('Ec2Group', () => {
  it('keeps its promises under concurrent writes, faults and restarts', async () => {
    await assertModelHolds(adapter, { runs: 20 });
  });
});
