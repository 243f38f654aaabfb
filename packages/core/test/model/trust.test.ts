import { describe, expect, it } from '@jest/globals';
import { launchingOf } from '../../src/model/launching.js';
import {
  isLagging,
  isOvertaken,
  isStuckOn,
  mayGrowFrom,
  mayProtectFrom,
  mayRemoveFrom,
  untrustedUntil,
} from '../../src/model/trust.js';
import { decrease, increase, LAG_MS, LOST, NO_STOCK, protect, remove, Story } from './story.js';

describe('isOvertaken', () => {
  it.each<[string, (story: Story) => unknown, boolean]>([
    ['nothing', () => {}, false],
    ['the sending of a write', (story) => story.apply({ type: 'sending' }), true],
    ['a whole write', (story) => story.write(increase(1)), true],
    ['a later read', (story) => story.read('1: a'), true],
  ])('%s during a read', (_what, meanwhile, overtaken) => {
    const story = new Story('1: a');
    const began = story.moment();
    meanwhile(story);
    expect(isOvertaken(story.model, began)).toBe(overtaken);
  });
});

describe('isLagging', () => {
  it.each([
    // With no version, any size below ours may be stale.
    [increase(2), undefined, '2: a b', undefined, 1, true],
    [increase(2), undefined, '3: a b', undefined, 1, true],
    [increase(2), undefined, '4: a b', undefined, 1, false],
    [increase(2), undefined, '5: a b', undefined, 1, false],
    [increase(2), undefined, '2: a b', undefined, LAG_MS, false],
    // A new version proves that someone else has undone it.
    [increase(2), 'v1', '2: a b', 'v1', 1, true],
    [increase(2), 'v1', '2: a b', 'v3', 1, false],
    [remove('a'), 'v1', '2: a- b', 'v1', 1, true],
    [remove('a'), 'v1', '1: a b', 'v2', 1, true],
    [remove('a'), 'v1', '1: a- b', 'v2', 1, false],
    [remove('a'), 'v1', '1: b', 'v2', 1, false],
    [protect('a'), 'v1', '2: a b', 'v2', 1, true],
    [protect('a'), 'v1', '1: b', 'v2', 1, false],
  ])('after %j at %s, %s at %s, %i ms later: %s', (request, before, read, version, ms, lagging) => {
    const story = new Story('2: a b', { extras: { version: before } });
    story.write(request);
    expect(isLagging(story.model, story.reading(read, { version }, ms), story.env)).toBe(lagging);
  });
});

describe('isLagging, after a delete and an increase that may have restored the size', () => {
  it.each([
    ['v1', true],
    ['v3', false],
  ])('that size at %s: %s', (version, lagging) => {
    const story = new Story('2: a b', { extras: { version: 'v1' } });
    story.write(remove('a'));
    story.read('1: a- b', { version: 'v2' });
    story.write(increase(1), LOST);
    expect(isLagging(story.model, story.reading('2: a- b', { version }), story.env)).toBe(lagging);
  });
});

describe('isLagging, after 2: a b has added c by name', () => {
  it.each([
    ['2: a b', true],
    ['2: a b c', true],
    ['2: a- b c', false],
    ['3: a b c', false],
  ])('%s: %s', (read, lagging) => {
    const story = new Story('2: a b', { canAdd: true });
    story.write(increase(1), { machineIds: ['c'] });
    expect(isLagging(story.model, story.reading(read), story.env)).toBe(lagging);
  });
});

describe('isLagging, after a read that showed a go and c come', () => {
  it.each([
    ['2: a b c', 1, true],
    ['2: b', 1, true],
    ['2: a- b c', 1, false],
    ['2: b c-', 1, false],
    ['2: a b', LAG_MS, false],
  ])('%s, %i ms later: %s', (read, ms, lagging) => {
    const story = new Story('2: a b');
    story.read('2: b c');
    expect(isLagging(story.model, story.reading(read, {}, ms), story.env)).toBe(lagging);
  });
});

describe('isStuckOn', () => {
  it.each([
    [1, '2: a b', 'r1', false],
    [2, '2: a b', 'r1', true],
    [2, '2: a b', 'r2', false],
    [2, '2: a', 'r1', false],
  ])(
    'after %i conflicts on 2: a b at r1, a read of %s at %s: %s',
    (count, read, revision, stuck) => {
      const story = new Story('2: a b', { extras: { revision: 'r1' } });
      const conflicts = Array(count).fill(story.model.reading);
      story.read(read, { revision });
      expect(isStuckOn(story.model, conflicts)).toBe(stuck);
    },
  );
});

describe('mayGrowFrom', () => {
  it.each([
    ['2: a b', 0, true],
    ['3: a b', 0, true],
    ['1: a b', 0, false],
    ['1: a b', LAG_MS - 1, false],
    ['1: a b', LAG_MS, true],
  ])('%s, unchanged for %i ms: %s', (read, ms, may) => {
    const story = new Story(read);
    story.read(read, {}, ms);
    expect(mayGrowFrom(story.model, story.env)).toBe(may);
  });
});

describe('mayProtectFrom', () => {
  it.each([
    [{ kind: 'shrink', size: 1 }, 1, false],
    [{ kind: 'shrink', size: 1 }, LAG_MS, true],
    [remove('a'), 1, true],
  ])('%j, %i ms earlier: %s', (request, ms, may) => {
    const story = new Story('2: a b');
    story.write(request);
    story.read('1: a- b', {}, ms);
    expect(mayProtectFrom(story.model, story.env)).toBe(may);
  });
});

describe('mayRemoveFrom, after a delete of a', () => {
  it.each([
    ['another machine', '4: a b c d', {}, true],
    ['a machine that has begun to go', '4: a b- c d', {}, false],
    ['room above the minimum', '4: a b c d', { minSize: 2 }, true],
    ['no room', '4: a b c d', { minSize: 3 }, false],
    ["no room after another writer's delete", '3: a b c d-', { minSize: 2 }, false],
    [
      "the cloud's own minimum",
      '4: a b c d',
      { extras: { limits: { minSize: 2, maxSize: 9 } } },
      false,
    ],
    ['a surplus', '4: a b c d e', { canKeepTarget: true }, false],
    ['a driver that may set a size', '4: a b c d', { removesByName: false }, false],
    ['a lost reply', '4: a b c d', { answer: LOST }, false],
  ])('%s', (_what, read, { answer, ...options }, may) => {
    const story = new Story('4: a b c d', options);
    story.write(remove('a'), answer);
    expect(mayRemoveFrom(story.model, story.reading(read), [remove('b')], story.env)).toBe(may);
  });
});

describe('untrustedUntil', () => {
  it.each([
    ['r1', LAG_MS - 1, true, LAG_MS],
    ['r1', LAG_MS, true, undefined],
    ['r2', LAG_MS, true, 2 * LAG_MS],
    ['r2', LAG_MS, false, undefined],
  ])(
    'r1 and then %s, %i ms later (machines may trail: %s)',
    (revision, ms, machinesMayTrail, until) => {
      const story = new Story('2: a', { machinesMayTrail, extras: { revision: 'r1' } });
      story.read('2: a', { revision }, ms);
      expect(untrustedUntil(story.model, story.env)).toBe(until);
    },
  );
});

describe('launchingOf, with two missing from a busy group', () => {
  const end = (story, result) => story.apply({ type: 'polled', token: 't', result });
  const failed = { status: 'failed', failure: NO_STOCK };

  it.each<[string, (story: Story) => unknown, string, number]>([
    ['our launch runs', () => {}, '3: a', 2],
    ['our launch has failed', (story) => end(story, failed), '3: a', 0],
    ['our launch was overtaken', (story) => end(story, { ...failed, retry: true }), '3: a', 2],
    ['someone else has asked for a third', (story) => end(story, failed), '4: a', 3],
  ])('%s', (_what, meanwhile, read, launching) => {
    const story = new Story('1: a');
    story.write(increase(2), { token: 't' });
    meanwhile(story);
    story.read(read, { busy: true });
    expect(launchingOf(story.model)).toBe(launching);
    expect(story.plan(decrease(-1)).write?.to).toBe(launching === 0 ? 2 : undefined);
  });

  it('stops suspecting a launch that has shown nothing for 15 minutes', () => {
    const story = new Story('3: a', { extras: { busy: true } });
    expect(launchingOf(story.model)).toBe(2);
    story.read('3: a', { busy: true }, 15 * 60_000);
    expect(launchingOf(story.model)).toBe(0);
  });
});
