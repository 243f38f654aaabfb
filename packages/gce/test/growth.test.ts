import { describe, expect, it } from '@jest/globals';
import { waitFor } from '@nodegroups/core';
import { idsOf, justAfter, liveIds, setUp, statesOf, writesOf, ZONES } from './set-up.js';

const WAIT = { timeoutMs: 600_000 };

describe.each([
  ['zonal', {}],
  ['regional', { zones: ZONES }],
])('an increase of a %s group', (_kind, place) => {
  const lagging = { settings: { readLagMs: 4000 } };

  it('names its machines at once, and adds to what another writer has just left', async () => {
    const { gce, group, provider, run } = await setUp({ ...place, targetSize: 1 }, lagging);
    justAfter(gce, 'createInstances', () => gce.resize('workers', 4));
    const operation = await run(group.increaseSize(2));
    const { instances } = await run(waitFor(provider, operation, WAIT));

    expect([gce.capacity('workers'), gce.removals]).toEqual([6, []]);
    expect(operation.instanceIds).toEqual(liveIds(gce).slice(4));
    expect(new Set(idsOf(instances))).toEqual(new Set(operation.instanceIds));
  });

  it.each([
    ['a lost reply', (gce) => gce.loseNextReply()],
    ['a 503 after it acted', (gce) => gce.fail({ kind: 'write', status: 503, applied: true })],
    ['a 503 before it acted', (gce) => gce.fail({ kind: 'write', status: 503, times: 2 })],
    ['the rate limit', (gce) => gce.throttle({ kind: 'write', times: 2 })],
    ['a throttled wait', (gce) => gce.throttle({ operation: /wait/, times: 9 })],
    ['a denied wait', (gce) => gce.fail({ operation: /wait/, status: 403, times: Infinity })],
    [
      'a throttled operation',
      (gce) => gce.failOperation({ status: 403, code: 'RATE_LIMIT_EXCEEDED' }),
    ],
    [
      'a lost reply whose request id Google forgets',
      (gce) => {
        gce.settings.forgetsRequestIds = true;
        gce.loseNextReply();
      },
    ],
  ])('succeeds once in spite of %s', async (_name, arm) => {
    const { gce, group, run, after } = await setUp(place, lagging);
    arm(gce);
    const { instanceIds } = await run(group.increaseSize(2));
    await after();
    expect([liveIds(gce), group.targetSize]).toEqual([instanceIds, 2]);
  });
});

it('is done in another process, which has given its machines to a growTo that added none', async () => {
  const { group, run, start } = await setUp();
  const other = await start();
  const operation = await run(group.increaseSize(2));
  const repeat = await run(other.nodeGroup('workers').growTo(2));
  expect((await run(waitFor(other, repeat, WAIT))).instances).toHaveLength(2);
  expect(await run(waitFor(other, operation, WAIT))).toEqual({
    status: 'done',
    instances: [],
    shortfall: 0,
  });
});

it('repeats a lost request under the same id, which starts no second operation', async () => {
  const { gce, group, run } = await setUp();
  gce.loseNextReply();
  await run(group.increaseSize(1));
  const [first, second] = gce.calls.filter(({ write }) => write);
  expect(first!.url).toMatch(/createInstances\?requestId=[0-9a-f-]{36}&/);
  expect([second!.url, second!.body]).toEqual([first!.url, first!.body]);
});

it.each([
  [403, 'QUOTA_EXCEEDED', 'quota-exceeded', 'none'],
  [403, 'PERMISSIONS_ERROR', 'permission-denied', 'none'],
  [503, 'INTERNAL_ERROR', 'unavailable', 'unknown'],
])('reports an operation that fails with %i %s after a 200', async (status, name, code, effect) => {
  const { gce, group, run } = await setUp();
  gce.failOperation({ status, code: name });
  await expect(run(group.increaseSize(1))).rejects.toMatchObject({ code, cloudCode: name, effect });
  expect([group.targetSize, gce.capacity('workers')]).toEqual([0, 0]);
});

it('does not take an operation for a success that fails with no reason', async () => {
  const { gce, group, run } = await setUp();
  gce.failOperation({ status: 400 });
  gce.rewriteReplies({ operation: /wait/ }, (body) =>
    JSON.stringify({ ...JSON.parse(body), error: {} }),
  );
  const outcome = { message: expect.stringContaining('HTTP 400'), effect: 'none' };
  await expect(run(group.increaseSize(1))).rejects.toMatchObject(outcome);
});

it('does not deny an increase whose operation outlasts the wait for it', async () => {
  const { gce, group, run, after } = await setUp({}, { settings: { schedulingMs: 600_000 } });
  const outcome = {
    code: 'timeout',
    effect: 'unknown',
    message: expect.stringMatching(/"workers"/),
  };
  await expect(run(group.increaseSize(1))).rejects.toMatchObject(outcome);
  await after(600_000);
  expect([group.targetSize, writesOf(gce)]).toEqual([1, ['createInstances']]);
});

it('reports a lasting rate limit as that, and not as a denial', async () => {
  const { gce, group, run } = await setUp();
  gce.throttle({ kind: 'write', times: Infinity });
  const outcome = { code: 'throttled', cloudCode: 'rateLimitExceeded', effect: 'none' };
  await expect(run(group.increaseSize(1))).rejects.toMatchObject(outcome);
});

it.each([
  ['ZONE_RESOURCE_POOL_EXHAUSTED', 'out-of-capacity'],
  ['ZONE_RESOURCE_POOL_EXHAUSTED_WITH_DETAILS', 'out-of-capacity'],
  ['INSUFFICIENT_CAPACITY', 'out-of-capacity'],
  ['IP_SPACE_EXHAUSTED', 'out-of-capacity'],
  ['QUOTA_EXCEEDED', 'quota-exceeded'],
  ['PERMISSIONS_ERROR', 'permission-denied'],
  ['CONDITION_NOT_MET', 'unknown'],
])('shows a launch that fails with %s, and deletes it by name', async (cloudCode, code) => {
  const { gce, group, provider, run, after } = await setUp();
  gce.runOutOfCapacity('workers', { available: 1, code: cloudCode });
  const result = await run(waitFor(provider, await run(group.increaseSize(2)), WAIT));
  expect(result).toMatchObject({ status: 'failed', shortfall: 1, failure: { code, cloudCode } });

  await run(group.deleteNodes(idsOf(group.nodes().filter(({ failure }) => failure))));
  await after();
  expect(liveIds(gce)).toEqual(idsOf(result.instances));
});

it('drops the failure of a launch that works later, though Google still lists the error', async () => {
  const { gce, group, run, after } = await setUp({ properties: { autoHealingPolicies: [{}] } });
  gce.runOutOfCapacity('workers');
  await run(group.increaseSize(1));
  await after();
  gce.restoreCapacity('workers');
  await after(80_000);
  expect(gce.machines('workers')).toMatchObject([{ currentAction: 'VERIFYING' }]);
  expect(group.nodes().map(({ state, failure }) => [state, failure])).toEqual([
    ['creating', undefined],
  ]);
  await after();
  expect(group.nodes()).toMatchObject([{ state: 'running', healthy: true }]);
});

it('shows why a queued machine of a regional group fails, and never lowers the size for it', async () => {
  const settings = { queuesMembers: true };
  const { gce, group, run, after } = await setUp({ zones: ZONES, targetSize: 1 }, { settings });
  gce.runOutOfCapacity('workers');
  await run(group.increaseSize(1));
  await after();
  expect(group.nodes()[1]).toMatchObject({
    placeholder: true,
    failure: { code: 'out-of-capacity' },
  });
  await expect(run(group.decreaseTargetSize(-1))).rejects.toMatchObject({ code: 'unsupported' });
  expect(gce.removals).toEqual([]);
});

it('knows the id of a queued machine of a zonal group', async () => {
  const { gce, group, run, after } = await setUp({}, { settings: { queuesMembers: true } });
  gce.holdLaunches('workers');
  const { instanceIds } = await run(group.increaseSize(1));
  await after();
  expect(idsOf(group.nodes())).toEqual(instanceIds);
});

it.each([
  ['vm-###[4]', undefined, /^vm-[a-z0-9]{8}$/],
  ['x'.repeat(58), undefined, /^x{54}-[a-z0-9]{8}$/],
  ['x'.repeat(58), ZONES, /^x{46}-anyzone-[a-z0-9]{8}$/],
])('makes valid names from the base %s, in zones %j', async (baseInstanceName, zones, name) => {
  const { gce, group, run } = await setUp({ zones, properties: { baseInstanceName } });
  await run(group.increaseSize(1));
  expect(gce.machines('workers')[0]!.name).toMatch(name);
});

describe('a launch that a regional group moves to another zone', () => {
  async function stockedOut(settings = {}) {
    const properties = { distributionPolicy: { targetShape: 'BALANCED' } };
    const scene = await setUp({ zones: ZONES, properties }, { settings });
    scene.gce.runOutOfCapacity('workers', { zone: ZONES[0] });
    return scene;
  }

  it('still answers its request', async () => {
    const { gce, group, provider, run } = await stockedOut({ launchRetryMs: 0 });
    const { status, instances } = await run(
      waitFor(provider, await run(group.increaseSize(2)), WAIT),
    );
    expect([status, idsOf(instances).toSorted()]).toEqual(['done', liveIds(gce).toSorted()]);
    expect(instances.map(({ zone }) => zone)).toEqual([ZONES[1], ZONES[1]]);
  });

  it.each(['the same', 'a new'])('is deleted by its old id, in %s process', async (which) => {
    const { gce, group, run, start, clock } = await stockedOut();
    const { instanceIds } = await run(group.increaseSize(1));
    await clock.advance(120_000);
    expect(gce.machines('workers')).toMatchObject([{ zone: ZONES[1], state: 'running' }]);
    const deleter = which === 'a new' ? (await start()).nodeGroup('workers') : group;
    await run(deleter.deleteNodes(instanceIds!));
    expect(gce.capacity('workers')).toBe(0);
  });

  it('is deleted even if it moves during the delete', async () => {
    const { gce, group, run, after } = await stockedOut();
    await run(group.increaseSize(1));
    await after(74_800);
    await run(group.deleteNodes(idsOf(group.nodes().filter(({ failure }) => failure))));
    expect(idsOf(gce.removals)).toEqual([expect.stringContaining(ZONES[1]!)]);
  });

  it('is not confused with a namesake of any other machine', async () => {
    const { group, run, original } = await setUp({ zones: ZONES, targetSize: 1 });
    const [added] = (await run(group.increaseSize(1))).instanceIds!;
    const namesakes = [original[0]!.replace('-a/', '-b/'), added!.replace('central1', 'east1')];
    expect(namesakes.map((id) => group.belongs(id))).toEqual([false, false]);
  });
});

describe('more than the 1,000 machines of one request', () => {
  const large = () =>
    setUp(
      { properties: { listManagedInstancesResults: 'PAGINATED' } },
      { options: { nodes: ['0:2000:workers'] } },
    );

  it('are added, read and deleted in parts', async () => {
    const { gce, group, run, after } = await large();
    const { instanceIds } = await run(group.increaseSize(1001));
    await after();
    expect(new Set(idsOf(group.nodes()))).toEqual(new Set(instanceIds));
    expect(statesOf(gce)).toEqual(Array(1001).fill('running'));
    await run(group.deleteNodes(instanceIds!));
    expect([gce.capacity('workers'), writesOf(gce).length]).toEqual([0, 4]);
  });

  it('are all added when every reply to the first request is lost', async () => {
    const { gce, group, run } = await large();
    gce.fail({ kind: 'write', status: 503, applied: true, times: 5 });
    const { instanceIds } = await run(group.increaseSize(1001));
    expect([gce.capacity('workers'), instanceIds]).toEqual([1001, liveIds(gce)]);
  });

  it('are told to the caller as far as they were added', async () => {
    const { gce, group, provider, run } = await large();
    justAfter(gce, 'createInstances', () =>
      gce.failOperation({ status: 403, code: 'QUOTA_EXCEEDED' }),
    );
    const operation = await run(group.increaseSize(1001));
    expect([group.targetSize, operation.instanceIds]).toEqual([1000, liveIds(gce)]);
    expect(await run(waitFor(provider, operation, WAIT))).toMatchObject({
      shortfall: 1,
      failure: { code: 'quota-exceeded' },
    });
  });
});

describe('a group whose update policy refuses named machines', () => {
  it.each([
    [{}, { type: 'PROACTIVE', replacementMethod: 'SUBSTITUTE' }, /update type to OPPORTUNISTIC/],
    [
      { zones: ZONES },
      { instanceRedistributionType: 'PROACTIVE' },
      /update workers --project=simulated --region=us-central1 --instance-redistribution-type=none$/,
    ],
  ])('says how to mend it, and is never resized: %j %j', async (place, updatePolicy, remedy) => {
    const { gce, group, run } = await setUp({ ...place, targetSize: 2 });
    // Just too late for the read that the increase is planned from.
    justAfter(gce, 'createInstances', () => gce.configure('workers', { updatePolicy }));
    const message = expect.stringMatching(remedy);
    const outcome = { code: 'unsupported', effect: 'none', message };
    await expect(run(group.increaseSize(1))).rejects.toMatchObject(outcome);
    expect([group.maxSize, group.health.warnings]).toEqual([2, [message]]);
    expect([gce.capacity('workers'), writesOf(gce)]).toEqual([2, ['createInstances']]);
  });

  it('loses no machine to the redistribution that a delete or a stop would start', async () => {
    const properties = { updatePolicy: { instanceRedistributionType: 'PROACTIVE' } };
    const { gce, group, run, original } = await setUp({ zones: ZONES, targetSize: 2, properties });
    const refusal = { code: 'unsupported', message: expect.stringMatching(/redistributes/) };
    await expect(run(group.deleteNodes(original.slice(1)))).rejects.toMatchObject(refusal);
    await expect(run(group.stopNodes!(original.slice(1)))).rejects.toMatchObject(refusal);
    expect([group.minSize, writesOf(gce)]).toEqual([2, []]);
  });
});
