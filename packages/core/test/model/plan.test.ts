import { describe, expect, it } from '@jest/globals';
import { infer } from '../../src/model/answer.js';
import { toMember } from '../../src/model/member.js';
import { cancel, decrease, increase, LOST, NO_STOCK, protect, remove, Story } from './story.js';

/** Each request's new target or its error's code, and the write as `from>to`. */
function outcomeOf(story: Story, requests) {
  const { write, planned, refused } = story.plan(...requests);
  const each = requests.map((_, at) => planned.get(at)?.to ?? refused.get(at)?.code);
  return [...each, write ? `${write.from}>${write.to}` : 'no write'];
}

const growTo = (size) => ({ kind: 'growTo', size });
const shrink = (size) => ({ kind: 'shrink', size });
const FLOOR = { extras: { limits: { minSize: 2, maxSize: 9 } } };

describe.each([
  [
    'growthBase and afterIncrease',
    [
      ['2: a b', {}, [increase(1), increase(2)], [3, 5, '2>5']],
      ['1: a b c', {}, [increase(1)], [4, '3>4']],
      ['1: a b c', { extras: { growsByAdding: true } }, [increase(1)], [2, '1>2']],
      [
        '2: a b',
        { maxSize: 4 },
        [increase(1), increase(2), increase(1)],
        [3, 'out-of-bounds', 4, '2>4'],
      ],
      [
        '2: a b',
        { extras: { cannotGrow: NO_STOCK } },
        [increase(1)],
        ['out-of-capacity', 'no write'],
      ],
      ['3: a b', {}, [growTo(2), growTo(3)], [3, 3, 'no write']],
      ['1: a b c', {}, [growTo(2)], [3, '3>3']],
    ],
  ],
  [
    'afterDecrease and planCancel',
    [
      ['4: a b', {}, [decrease(-2)], [2, '4>2']],
      ['4: a b', {}, [decrease(-3)], ['out-of-bounds', 'no write']],
      ['4: a b', { minSize: 3 }, [decrease(-2)], ['out-of-bounds', 'no write']],
      ['4: a b', { extras: { launching: 1 } }, [decrease(-2)], ['conflict', 'no write']],
      ['4: a b', { minSize: 4 }, [cancel('p1 p2')], [2, '4>2']],
      ['4: a b', { extras: { launching: 1 } }, [cancel('p1 p2')], [3, '4>3']],
      ['3: a', FLOOR, [cancel('p1 p2')], [2, '3>2']],
    ],
  ],
  [
    'namedMembers, assertMayDelete and planRemove',
    [
      ['3: a b c', {}, [remove('a a'), remove('a b')], [2, 1, '3>1']],
      ['2: a- b c', {}, [remove('a left')], [2, 'no write']],
      ['2: a b', {}, [remove('a stranger', true), remove('b')], ['not-a-member', 1, '2>1']],
      ['3: a b c', { minSize: 2 }, [remove('a b'), remove('c')], ['out-of-bounds', 2, '3>2']],
      ['3: a b c', { minSize: 2 }, [remove('a b', true)], [1, '3>1']],
      ['3: a b c', FLOOR, [remove('a b', true)], [2, '3>2']],
      [
        '3: a- b c',
        { minSize: 2, extras: { busy: true } },
        [remove('b')],
        ['out-of-bounds', 'no write'],
      ],
      ['3: a b c d', { canKeepTarget: true }, [remove('a'), remove('b')], [3, 2, '3>2']],
      ['3: a b c d', { canKeepTarget: true, minSize: 3 }, [remove('a')], [3, '3>3']],
      ['3: a b c d', {}, [remove('a')], [2, '3>2']],
    ],
  ],
  [
    'afterShrink and planProtect',
    [
      ['3: a b c', {}, [shrink(1)], [1, '3>1']],
      ['3: a b c', { minSize: 2 }, [shrink(1)], ['out-of-bounds', 'no write']],
      ['2: a- b c', {}, [protect('a')], ['not-found', 'no write']],
      ['2: a- b c', {}, [protect('a', false)], [2, 'no write']],
      ['2: a', {}, [protect('p1')], ['invalid-argument', 'no write']],
    ],
  ],
])('%s', (_rules, rows) => {
  it.each(rows)('%s, %j: %j', (read, options, requests, outcome) => {
    expect(outcomeOf(new Story(read, options), requests)).toEqual(outcome);
  });
});

describe('infer', () => {
  it.each([
    [increase(1), '3: a b', { inferred: true }],
    [increase(1), '2: a b', { effect: 'unknown' }],
    [increase(1), '4: a b', { effect: 'unknown' }],
    [remove('a b'), '0: a-', { inferred: true }],
    [remove('a b'), '1: a- b', { effect: 'partial', accepted: ['a'] }],
    [remove('a b'), '2: a b', { effect: 'unknown' }],
  ])('%j, and then %s', (request, read, outcome) => {
    const story = new Story('2: a b');
    const write = story.plan(request).write!;
    expect(
      infer(write, { size: write.to, writeId: 'none' }, story.reading(read), LOST),
    ).toMatchObject(outcome);
  });
});

describe('toMember, for a machine with a failure', () => {
  const HOUR_MS = 3_600_000;
  it.each([
    ['that is new', undefined, HOUR_MS, 'creating'],
    ['that was starting', 'creating', HOUR_MS, 'creating'],
    ['that has run', 'running', HOUR_MS, 'running'],
    ['that is old', undefined, 0, 'running'],
  ] as const)('%s', (_what, before, createdAt, state) => {
    const previous = before && toMember({ id: 'a', state: before }, undefined, 0);
    const machine = { id: 'a', state: 'creating', failure: NO_STOCK, createdAt } as const;
    const { instance } = toMember(machine, previous, HOUR_MS);
    expect([instance.state, instance.failure]).toEqual([
      state,
      state === 'creating' ? NO_STOCK : undefined,
    ]);
  });
});
