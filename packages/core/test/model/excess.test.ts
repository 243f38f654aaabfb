import { expect, it } from '@jest/globals';
import { judge, raceIn } from '../../src/model/excess.js';
import { fingerprints } from '../../src/model/ticket.js';
import { increase, Story } from './story.js';

const MAX_SIZE = 4;
const ticket = { expectation: { known: fingerprints([{ id: 'z' }]) } };

const added = (request, keys: string, to = 0) => ({ request, ticket, to, keys: keys.split('') });
const adds = (keys: string, to = 0) => added(increase(keys.length), keys, to);
const growsTo = (size: number, keys: string) => added({ kind: 'growTo', size }, keys);

// The write was planned from `z` alone. A text is a read, the first of which lists its machines.
it.each([
  ['there is room for both', [adds('m')], ['4: z a b m'], '', false],
  ['the rival sorts first', [adds('mn')], ['5: z a b m n'], 'mn', false],
  ['the rival sorts last', [adds('mn')], ['5: z m n p q'], 'mn', true],
  ['the rival has withdrawn', [adds('mn')], ['5: z m n p q', '3: z m n p- q-'], '', false],
  ['a delete has made room', [adds('mn')], ['5: z a b m n', '4: z- a b m n'], '', false],
  ['a writer comes later', [adds('mn')], ['3: z m n', '5: z a b m n'], '', false],
  ['one of a batch fits', [adds('mn'), adds('o')], ['6: z a b m n o'], 'mn', false],
  ['a growTo is met already', [growsTo(3, 'mn')], ['5: z a b m n'], 'mn', false],
  ['a growTo is partly met', [growsTo(3, 'mn')], ['4: z a m n'], 'n', false],
  ['a replacement was planned above the maximum', [adds('m', 5)], ['5: z a b c m'], '', false],
])('in a race where %s', (_title, additions, reads, excess, mayWait) => {
  const readings = reads.map((text) => new Story(text).model.reading);
  const race = raceIn(readings[0], additions, MAX_SIZE);
  expect(judge(race, readings.at(-1))).toEqual({ keys: excess.split(''), mayWait });
});
