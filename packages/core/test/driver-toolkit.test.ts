import { describe, expect, it } from '@jest/globals';
import { CloudError } from '@nodegroups/core';
import { checkPlainGroups, CloudCalls, reviseError, StockOuts } from '@nodegroups/core/driver';
import { ManualClock } from '@nodegroups/testing';
import { setUp } from './memory/set-up.js';

const throttled = () =>
  new CloudError('throttled', 'slow down', { effect: 'none', retryAfterMs: 20_000 });

describe.each([true, false])('a driver whose ownsCalls is %s', (ownsCalls) => {
  /** It sends a write that adds machines, and is then throttled as it asks how that went. */
  const scene = (handle = (error) => error, flags = {}) => ({
    driver: () => ({ ownsCalls, ...flags }),
    calls: (_real, a) => ({
      async add(count, { signal }) {
        const calls = new CloudCalls({ clock: a.cloud.clock });
        await calls.run({ operation: 'post', kind: 'write', signal }, async () =>
          a.setTarget(a.target + count),
        );
        await calls
          .run({ operation: 'poll', kind: 'read', signal }, () => Promise.reject(throttled()))
          .catch((error) => Promise.reject(handle(error)));
      },
    }),
  });

  it('has an error after its write taken as in doubt, which a read settles', async () => {
    const { group, real, run } = await setUp(scene());
    expect(await run(group.increaseSize(1))).toMatchObject({ from: 2, to: 3 });
    expect(real.target).toBe(3);
  });

  it.each([
    ['of that error', scene((error) => reviseError(error, { effect: 'none' }))],
    ['of all', scene(undefined, { judgesEffects: true })],
  ])('is believed if it gives the effect %s', async (_how, stating) => {
    const { group, failureOf } = await setUp(stating);
    expect(await failureOf(group.increaseSize(1))).toMatchObject({
      code: 'throttled',
      effect: 'none',
    });
  });
});

describe('a cloud that keeps a target and can add to it', () => {
  it('loses nothing to a writer that comes between the read and the write', async () => {
    const calls = (_real, a) => ({
      async add(count) {
        a.setTarget(5);
        a.setTarget(a.target + count, 'scale-in');
      },
    });
    const { group, real, run } = await setUp({ calls });
    await run(group.increaseSize(1));
    expect(real.target).toBe(6);
  });

  it('gets a refused increase again under its old id, and the next under a new one', async () => {
    const ids: string[] = [];
    const calls = (_real, a) => ({
      async add(count, { writeId }) {
        if (ids.push(writeId) === 1) throw new CloudError('throttled', 'slow down');
        a.setTarget(a.target + count);
      },
    });
    const { group, run } = await setUp({ calls });
    await run(group.increaseSize(1));
    await run(group.increaseSize(1));
    expect([ids[0] === ids[1], ids[1] === ids[2]]).toEqual([true, false]);
    expect(ids[0]).toMatch(/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/);
  });
});

it('tries last, for three minutes, the offers that have run out', async () => {
  const clock = new ManualClock();
  const stockOuts = new StockOuts(clock);
  const offers = ['a1', 'a2', 'b1', 'b2'].map(([type, zone]) => ({ type, zone }));
  const order = () => stockOuts.bestFirst(offers).map(({ type, zone }) => type + zone);
  stockOuts.note({ type: 'a' });
  await clock.advance(60_000);
  stockOuts.note({ type: 'b', zone: '1' });
  expect(order()).toEqual(['b2', 'a1', 'a2', 'b1']);
  await clock.advance(120_000);
  expect(order()).toEqual(['a1', 'a2', 'b2', 'b1']);
});

const GROUP = { name: 'ci', minSize: 0, maxSize: 5 };
it.each<[object, RegExp]>([
  [{ owner: '*' }, /owner must be/],
  [{ groups: GROUP }, /groups must be a list/],
  [{ groups: [GROUP, { ...GROUP, name: 'CI' }] }, /defined twice/],
  [{ groups: [{ ...GROUP, minSize: 6 }] }, /above the maximum/],
  [{ groups: [{ ...GROUP, maxSize: '5' }] }, /maxSize of "ci"/],
  [{ groups: [{ ...GROUP, zone: [] }] }, /has "zone": use .*zones/],
  [{ autoDiscovery: ['x'] }, /not discovered/],
])('refuses plain groups with %j', (slip, message) => {
  expect(() => checkPlainGroups({ owner: 'me', groups: [GROUP], ...slip }, ['zones'])).toThrow(
    message,
  );
});
