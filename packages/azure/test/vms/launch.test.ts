import { describe, expect, it } from '@jest/globals';
import { waitFor } from '@nodegroups/core';
import { dyingAt, idsOf, warningsIn } from '../set-up.js';
import { LARGE, looseParts, MODEL, PUT, runners, SMALL } from './set-up.js';

const MINUTE_MS = 60_000;
const CHOICE = { vmSizes: [SMALL, LARGE], zones: [1, 2], market: 'spot-first' };
const TWO = [{ userData: 'token-one', tags: { job: '1' } }, { userData: 'token-two' }];
const offerOf = ({ body }) => {
  const { zones, properties } = JSON.parse(body);
  return [properties.priority ?? 'on-demand', properties.hardwareProfile.vmSize, ...zones].join(
    ' ',
  );
};

describe('a launch', () => {
  it('gives each VM its own data, names them in order, and lets no secret out', async () => {
    const { clock, provider, group, vms, events } = await runners();
    const began = clock.now();
    const operation = await group.launch(TWO);
    expect(clock.now()).toBe(began);
    expect(await clock.run(waitFor(provider, operation, { timeoutMs: MINUTE_MS }))).toMatchObject({
      status: 'done',
    });
    expect(operation.instanceIds.map((id) => vms().find((it) => it.id === id))).toMatchObject(TWO);
    expect(JSON.stringify([operation, events, await group.describeNodes()])).not.toMatch(
      /token-|dG9rZW4/,
    );
  });

  it.each([
    [{ userData: 'é'.repeat(32_768) }, '65535 bytes'],
    [{ tags: { 'a/b': '' } }, '"a/b"'],
    [{ tags: { a: 'x'.repeat(257) } }, '256 characters'],
    [
      { tags: Object.fromEntries(Array.from({ length: 45 }, (_, at) => [at, ''])) },
      'room for 44 tags',
    ],
  ])('refuses what Azure would, before any call (%#)', async (data, reason) => {
    const { group, writes } = await runners();
    await expect(group.launch([{}, data])).rejects.toThrow(reason);
    expect(writes()).toEqual([]);
  });

  it('takes the NICs, disks and address with the VM, on a delete and on an eviction', async () => {
    const { azure, provider, group, settle } = await runners();
    const { instanceIds } = await group.launch(TWO);
    await settle(provider);
    expect(azure.parts()).toHaveLength(8);
    azure.evict(instanceIds[0]);
    await group.deleteNodes([instanceIds[1]]);
    await settle(provider);
    expect([azure.parts(), group.targetSize]).toEqual([[], 0]);
  });

  it('counts a VM that no list shows yet toward the maximum', async () => {
    const { clock, group, vms } = await runners(
      { maxSize: 2 },
      { readLagMs: 8000, listingDelayMs: 8000 },
    );
    await group.launch(TWO);
    await expect(clock.run(group.launch([{}]))).rejects.toMatchObject({ code: 'out-of-bounds' });
    expect(vms()).toHaveLength(2);
  });

  it('gives a Windows VM a host name that Azure takes', async () => {
    const model = { ...MODEL, osProfile: { windowsConfiguration: {} } };
    const { group, vms } = await runners({ model });
    await group.increaseSize(2);
    expect(new Set(vms().map(({ hostname }) => hostname)).size).toBe(2);
  });

  it.each([
    ['with their own data', 300, {}],
    ['with their own data and a choice', 100, CHOICE],
  ])('of many VMs %s is never throttled', async (_what, count, definition) => {
    const { azure, clock, group, vms } = await runners(
      { ...definition, maxSize: count },
      { latencyMs: 100 },
    );
    const began = clock.now();
    await clock.run(
      group.launch(
        Array.from({ length: count }, (_, at) => ({ userData: `${at}` })),
        { key: 'k' },
      ),
    );
    expect([vms().length, azure.calls.filter(({ status }) => status === 429)]).toEqual([count, []]);
    expect(clock.now() - began).toBeLessThan(MINUTE_MS);
  });
});

describe('a stock-out that leaves no VM', () => {
  it.each(['the same', 'another'])(
    "gives Azure's reason to a wait in %s process",
    async (which) => {
      const { azure, clock, provider, group, restart } = await runners();
      azure.runOutOfCapacity('runners', { leavesVms: false });
      const operation = await clock.run(group.increaseSize(1));
      const waiter = which === 'another' ? await restart() : provider;
      expect(await clock.run(waitFor(waiter, operation, { timeoutMs: MINUTE_MS }))).toMatchObject({
        status: 'failed',
        shortfall: 1,
        failure: { code: 'out-of-capacity' },
      });
    },
  );
});

describe('a launch with a choice', () => {
  it.each([
    ['a failed VM', {}, {}],
    ['a failed VM that reads show late', {}, { readLagMs: 10_000 }],
    ['a VM that looks stopped', {}, { failedLaunchesAreDeallocated: true, operationMs: 45_000 }],
    ['no VM', { leavesVms: false }, {}],
  ])(
    'tries zones, sizes and then on-demand, where a stock-out leaves %s',
    async (_what, stockOut, settings) => {
      const { azure, clock, provider, group, vms, callsTo, events } = await runners(
        CHOICE,
        settings,
      );
      azure.runOutOf({ spot: true }, stockOut);
      azure.runOutOf({ zone: '1' }, stockOut);
      const operation = await clock.run(group.launch([TWO[0]]));
      const { instances } = await clock.run(
        waitFor(provider, operation, { timeoutMs: 2 * MINUTE_MS }),
      );

      expect(callsTo(PUT).map(offerOf)).toEqual([
        ...[`${SMALL} 1`, `${SMALL} 2`, `${LARGE} 1`, `${LARGE} 2`].map((it) => `Spot ${it}`),
        `on-demand ${SMALL} 1`,
        `on-demand ${SMALL} 2`,
      ]);
      expect(vms()).toMatchObject([
        { id: operation.instanceIds[0], state: 'running', userData: 'token-one' },
      ]);
      expect([idsOf(instances), group.targetSize, looseParts(azure)]).toEqual([
        operation.instanceIds,
        1,
        [],
      ]);
      expect(events.filter(({ type }) => type === 'launch-failed')).toEqual([]);
    },
  );

  it('tries last, for a few minutes, what has run out', async () => {
    const { azure, clock, group, callsTo } = await runners({ zones: [1, 2] });
    const restore = azure.runOutOf({ zone: '1' });
    await clock.run(group.increaseSize(1));
    restore();
    await clock.run(group.increaseSize(1));
    await clock.advance(5 * MINUTE_MS);
    await clock.run(group.increaseSize(1));
    expect(callsTo(PUT).map((call) => offerOf(call).at(-1))).toEqual(['1', '2', '2', '1']);
  });

  it('goes on at once past a quota, and stops at any other refusal', async () => {
    const { azure, clock, group, vms, callsTo } = await runners(CHOICE);
    azure.catalogue.setQuota({ spotVcpus: 0 });
    await clock.run(group.increaseSize(1));
    expect([vms()[0].spot, callsTo(PUT).length]).toEqual([false, 3]);

    azure.fail({ operation: PUT, status: 403 });
    await expect(clock.run(group.increaseSize(1))).rejects.toMatchObject({
      code: 'permission-denied',
      effect: 'none',
    });
    expect(vms()).toHaveLength(1);
  });

  it('gives the VMs that it got and the reason for the rest, and leaves nothing else', async () => {
    const { azure, clock, provider, group, vms } = await runners(
      { zones: [1, 2] },
      { readLagMs: 10_000 },
    );
    azure.runOutOf({}, { available: 1 });
    const { instanceIds, unlaunched } = await clock.run(group.launch(TWO));
    expect(unlaunched).toMatchObject({
      indexes: [1],
      failure: { code: 'out-of-capacity', cloudCode: 'ZonalAllocationFailed' },
    });
    await clock.run(provider.refresh({ force: true }));
    expect([idsOf(vms()), looseParts(azure), group.targetSize]).toEqual([instanceIds, [], 2]);
  });

  it('may be repeated with its key after it got nothing', async () => {
    const { azure, clock, group, vms } = await runners({ zones: [1, 2] }, { readLagMs: 10_000 });
    const restore = azure.runOutOf({});
    await expect(clock.run(group.launch([{}], { key: 'k' }))).rejects.toMatchObject({
      code: 'out-of-capacity',
      effect: 'none',
    });
    restore();
    const { instanceIds } = await clock.run(group.launch([{}], { key: 'k' }));
    expect(idsOf(vms())).toEqual(instanceIds);
  });

  it('does not bring back a VM that someone deletes meanwhile', async () => {
    const { azure, clock, group, vms, restart } = await runners({ zones: [1, 2] });
    azure.runOutOf({ zone: '1' });
    const launching = group.increaseSize(1);
    await clock.advance(1000);
    await (await restart()).nodeGroup('runners').deleteNodes(idsOf(vms()));
    await clock.run(launching);
    await clock.advance(MINUTE_MS);
    expect(vms()).toEqual([]);
  });
});

describe('a key', () => {
  it.each([
    [0, false],
    [0, true],
    [3000, true],
    [22_000, false],
    [34_000, false],
  ])(
    'launches once from two processes that differ on what has run out (%i ms apart, create-only ignored: %s)',
    async (gapMs, putIgnoresIfNoneMatch) => {
      const world = await runners(
        { vmSizes: [SMALL, LARGE] },
        { readLagMs: 5000, latencyMs: 100, putIgnoresIfNoneMatch },
      );
      const { azure, clock, provider, group, vms, restart, settle } = world;
      azure.runOutOf({ size: SMALL });
      await clock.run(group.increaseSize(1));
      await settle(provider);
      const [older] = idsOf(vms());
      const other = (await restart()).nodeGroup('runners');

      const later = clock.sleep(gapMs).then(() => group.launch(TWO, { key: 'job' }));
      const [a, b] = await clock.run(Promise.all([other.launch(TWO, { key: 'job' }), later]));
      await settle(provider);
      expect(a.instanceIds).toEqual(b.instanceIds);
      expect(new Set(idsOf(vms()))).toEqual(new Set([older, ...a.instanceIds]));
      expect(vms().map(({ state }) => state)).toEqual(Array(3).fill('running'));
    },
  );

  it("is each owner's own", async () => {
    const { group, vms, restart } = await runners();
    await group.launch([{}], { key: 'job' });
    await (await restart({ owner: 'other' })).nodeGroup('runners').launch([{}], { key: 'job' });
    expect(vms().map(({ tags }) => tags['nodegroups-owner'])).toEqual(['ci', 'other']);
  });

  it('outlasts its VMs: in a process that saw them, and for two weeks in the activity log', async () => {
    const { azure, clock, provider, group, vms, restart, settle } = await runners();
    const repeat = (it) => clock.run(it.nodeGroup('runners').launch([{}], { key: 'job' }));
    const { instanceIds } = await repeat(provider);
    await settle(provider);
    const witness = await restart();
    await group.deleteNodes(instanceIds);
    azure.finishOperations();
    await expect(repeat(witness)).rejects.toMatchObject({ code: 'conflict', effect: 'none' });

    await clock.advance(13 * 24 * 60 * MINUTE_MS);
    await expect(repeat(await restart())).rejects.toThrow('the key has been used');
    expect(vms()).toEqual([]);
  });

  it.each([
    ['denied', (azure, filter) => azure.fail({ ...filter, status: 403 })],
    [
      'throttled',
      (azure, filter) => azure.fail({ ...filter, status: 429, retryAfterSeconds: 600 }),
    ],
    ['never answered', (azure, filter) => azure.hangNextReply(filter)],
  ])('launches, with a warning, if the activity log is %s', async (_how, spoil) => {
    const { azure, clock, group, vms, events } = await runners();
    spoil(azure, { operation: 'activityLogs.list' });
    await clock.run(Promise.all([group.launch([{}], { key: 'job' }), clock.sleep(MINUTE_MS)]));
    expect([vms().length, warningsIn(events)]).toEqual([
      1,
      [expect.stringContaining('Microsoft.Insights/eventtypes/values/read')],
    ]);
  });
});

describe.each([
  ['one offer', {}],
  ['a fallback', { zones: [1, 2] }],
])('a keyed launch with %s', (_what, definition) => {
  async function setUp() {
    const world = await runners(definition, { readLagMs: 3000, operationMs: 6000 });
    world.azure.runOutOf({ zone: '1' });
    return world;
  }

  it('gets its VMs once, whichever reply is lost', async () => {
    let lost = 0;
    for (let calls = Infinity; lost < calls; lost++) {
      const { azure, clock, provider, group, vms, settle } = await setUp();
      const before = azure.calls.length;
      azure.rewriteReplies({ times: lost }, (body) => body);
      azure.loseNextReply({});
      const { instanceIds } = await clock.run(group.launch(TWO, { key: 'job' }));
      calls = azure.calls.length - before;
      await settle(provider);
      expect(instanceIds.map((id) => vms().find((it) => it.id === id))).toMatchObject(
        TWO.map((it) => ({ ...it, state: 'running' })),
      );
      expect(vms()).toHaveLength(2);
    }
    expect(lost).toBeGreaterThan(6);
  });

  it('never launches twice, and leaves nothing, if its process dies at any call', async () => {
    let last = 0;
    for (let wasKilled = true; wasKilled; last++) {
      const { azure, clock, vms, restart, settle } = await setUp();
      let calls = -Infinity;
      const { death, clientOptions } = dyingAt(azure, () => calls++ === last);
      const doomed = await restart({ clientOptions });
      calls = 0;
      const launching = doomed
        .nodeGroup('runners')
        .launch(TWO, { key: 'job' })
        .catch(() => {});
      wasKilled = await clock.run(
        Promise.race([death.then(() => true), launching.then(() => false)]),
      );
      await clock.run(doomed.cleanup());

      const next = await restart();
      const { instanceIds, unlaunched } = await clock.run(
        next.nodeGroup('runners').launch(TWO, { key: 'job' }),
      );
      expect(instanceIds.length + (unlaunched?.indexes.length ?? 0)).toBe(2);
      await clock.advance(6 * MINUTE_MS);
      await settle(await restart());
      expect(
        vms().filter(({ id, state }) => state !== 'running' || !instanceIds.includes(id)),
      ).toEqual([]);
      expect(looseParts(azure)).toEqual([]);
    }
    expect(last).toBeGreaterThan(6);
  });
});

describe('the clean-up', () => {
  it.each([false, true])(
    'takes a failed launch after five minutes, in any process (shown as deallocated: %s)',
    async (failedLaunchesAreDeallocated) => {
      const { azure, clock, provider, group, vms, restart, settle } = await runners(
        {},
        { failedLaunchesAreDeallocated },
      );
      azure.runOutOf({});
      await group.increaseSize(1);
      await settle(provider);
      expect(group.nodes()).toMatchObject([
        { placeholder: false, failure: { code: 'out-of-capacity' } },
      ]);
      await clock.advance(5 * MINUTE_MS);

      await settle(await restart({ readOnly: true }));
      expect(vms()).toHaveLength(1);
      await settle(await restart());
      expect([vms(), azure.parts()]).toEqual([[], []]);
    },
  );

  it('never takes a VM whose start failed, or that broke after it booted', async () => {
    const { azure, clock, provider, group, vms, restart, settle } = await runners();
    const { instanceIds } = await group.launch([{}, {}, {}]);
    await settle(provider);
    await group.stopNodes([instanceIds[0]]);
    await settle(provider);
    azure.runOutOf({});
    await group.startNodes([instanceIds[0]]);
    const error = { code: 'AllocationFailed', message: '' };
    azure.setCondition(instanceIds[1], {
      provisioningState: 'Failed',
      powerState: undefined,
      error,
    });
    azure.setCondition(instanceIds[2], { provisioningState: 'Failed', extensionError: 'exit 1' });

    for (const minutes of [6, 60]) {
      await clock.advance(minutes * MINUTE_MS);
      const next = await restart();
      await settle(next);
      expect(
        next
          .nodeGroup('runners')
          .nodes()
          .find(({ id }) => id === instanceIds[0]),
      ).toMatchObject({ state: 'running', power: 'off' });
    }
    expect([vms().length, azure.removals]).toEqual([3, []]);
  });

  it('spares a failed launch that has been started since it was seen', async () => {
    const { azure, clock, provider, group, vms, settle } = await runners();
    azure.runOutOf({});
    await group.increaseSize(1);
    await settle(provider);
    await clock.advance(5 * MINUTE_MS - 20_000);
    await provider.refresh();
    azure.setCondition(vms()[0].id, { powerState: 'running' });
    await settle(provider);
    await settle(provider);
    expect([azure.removals, group.nodes()[0].state]).toEqual([[], 'running']);
  });

  it('shows no failure on a VM that its launch may yet replace', async () => {
    const { azure, clock, restart, settle } = await runners({ zones: [1, 2] });
    azure.runOutOf({ zone: '1' });
    const { death, clientOptions } = dyingAt(azure, ({ method }) => method === 'PUT');
    const doomed = await restart({ clientOptions });
    doomed
      .nodeGroup('runners')
      .increaseSize(1)
      .catch(() => {});
    await death;
    await doomed.cleanup();

    const next = await restart();
    const failures = () =>
      next
        .nodeGroup('runners')
        .nodes()
        .map(({ failure }) => failure?.code);
    await settle(next);
    expect(failures()).toEqual([undefined]);
    await clock.advance(3 * MINUTE_MS);
    await settle(next);
    expect(failures()).toEqual(['out-of-capacity']);
  });
});
