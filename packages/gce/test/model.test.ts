import { describe, it } from '@jest/globals';
import { createGceProvider } from '@nodegroups/gce';
import { FakeGce } from '@nodegroups/testing';
import {
  assertModelHolds,
  assertSurvivesAWeek,
  type ModelAdapter,
} from '../../../test/model/run.js';
import { liveIds, SETTLE_MS, ZONES } from './set-up.js';

const READ_LAG_MS = 8000;
const CALLS = [
  { kind: 'write' },
  { operation: /Operations\.wait/ },
  { operation: /listManagedInstances/ },
  { operation: /Managers\.(get|list)$/ },
] as const;

const GROUPS = [
  { name: 'small', spot: true },
  {
    name: 'paged',
    machineType: 'n2-custom-8-16384',
    properties: { listManagedInstancesResults: 'PAGINATED', autoHealingPolicies: [{}] },
  },
  { name: 'regional', zones: ZONES },
];

const adapter: ModelAdapter = {
  compareAndSet: true,
  addsToTarget: true,
  readLagMs: READ_LAG_MS,
  create(clock) {
    const gce = new FakeGce({ clock, latencyMs: 50, pageSize: 3 });
    for (const group of GROUPS) gce.addManagedInstanceGroup(group);
    const seen = { 'failed launch': 0, 'lagging read': 0, preemption: 0, 'forgotten ids': 0 };
    const struck = (fault: string) => gce.calls.filter((call) => call.fault === fault).length;

    return {
      groups: GROUPS.map(({ name }) => name),
      start: (options) =>
        createGceProvider({
          ...gce.connection,
          readLagMs: READ_LAG_MS,
          ...options,
          onEvent(event) {
            if (event.type === 'launch-failed') seen['failed launch']++;
            if (event.type === 'cloud-call' && gce.settings.readLagMs > 0) seen['lagging read']++;
            options.onEvent?.(event);
          },
        }),
      settle: () => clock.sleep(SETTLE_MS),
      machines: (id) => liveIds(gce, id),
      targetSize: (id) => gce.capacity(id),
      removals: () =>
        gce.removals.map(({ id, cause }) => ({
          id,
          cause: cause === 'eviction' ? 'outside' : cause,
        })),
      resizes: () => gce.resizes.map(({ group, ...sizes }) => ({ groupId: group, ...sizes })),
      resize: (id, size) => gce.resize(id, size),
      // A preempted machine stays a member, so it is another writer's delete that takes one away.
      evict: (id) => gce.act(id, 'delete'),
      hangNextRead: (name) => void gce.hangNextReply({ name, operation: /listManagedInstances/ }),
      faults: {
        'hung read': () => gce.hangNextReply({ kind: 'read' }),
        'failed launch': (id, pick) =>
          gce.runOutOfCapacity(id, { available: pick % 2, zone: pick > 70 ? ZONES[0] : undefined }),
        throttled: (_id, pick) => gce.throttle({ ...CALLS[pick % 4], times: 1 + (pick % 7) }),
        unavailable: (_id, pick) =>
          gce.fail({ ...CALLS[pick % 4], status: 503, times: 1 + (pick % 7), applied: pick > 50 }),
        'operation error': (_id, pick) => gce.failOperation({ status: pick % 2 ? 400 : 503 }),
        'lost reply': (_id, pick) => gce.loseNextReply(CALLS[pick % 2]),
        'lagging read'(_id, pick) {
          gce.settings.readLagMs = READ_LAG_MS / (1 + (pick % 2));
          gce.settings.laggingReads = (['both', 'groups', 'machines'] as const)[pick % 3]!;
        },
        preemption(id, pick) {
          const victim = liveIds(gce, id).at(pick % 3);
          if (!victim) return;
          seen.preemption++;
          gce.evict(victim);
        },
        'forgotten ids'() {
          seen['forgotten ids']++;
          gce.settings.forgetsRequestIds = true;
          gce.loseNextReply();
        },
      },
      fired: () => ({
        ...seen,
        'hung read': struck('hang'),
        throttled: struck('throttle'),
        unavailable: struck('refusal'),
        'operation error': struck('failed-operation'),
        'lost reply': struck('lost-reply'),
      }),
      failedCalls: () => gce.calls.filter(({ fault }) => fault).length,
      heal() {
        gce.clearFaults();
        Object.assign(gce.settings, { readLagMs: 0, forgetsRequestIds: false });
      },
      leaks: () => GROUPS.flatMap(({ name }) => gce.perInstanceConfigs(name)),
    };
  },
};

describe('ManagedInstanceGroup', () => {
  it('keeps its promises under concurrent writes and faults', async () => {
    await assertModelHolds(adapter, { runs: 15 });
  });

  it('loses no machine in a week', async () => {
    await assertSurvivesAWeek(adapter, { stepsPerHour: 2 });
  });
});
