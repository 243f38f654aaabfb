import { expect, it } from '@jest/globals';
import { excessIn } from '../../src/model/excess.js';
import { fingerprints } from '../../src/model/ticket.js';
import { Story } from './story.js';

const ADDITION = { keys: ['m', 'n'], known: fingerprints([{ id: 'z' }]), maxSize: 4 };

it.each([
  ['there is room for both', '4: z a m n', [], false],
  ['the rival sorts first', '5: z a b m n', ['n'], false],
  ['the rival sorts last', '5: z m n p q', ['n'], true],
  ['one rival sorts last, and could make no room', '7: z a b c m n p', ['m', 'n'], false],
  ['the rival has withdrawn one', '4: z m n p q-', [], false],
  ['a delete has made room', '4: z- a b m n', [], false],
  ['someone has deleted one of ours', '5: z a b c m n-', ['m'], false],
  ['someone has deleted both', '5: z a b c d m- n-', [], false],
])('after z was joined by our m and n, and %s', (_title, read, keys, mayWait) => {
  expect(excessIn(new Story(read).model.reading, ADDITION)).toEqual({ keys, mayWait });
});
