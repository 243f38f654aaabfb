import type { Write, WriteOf } from '../write.js';
import { cancel } from './cancel.js';
import type { WriteKind } from './kind.js';
import { mark } from './mark.js';
import { power } from './power.js';
import { protect } from './protect.js';
import { raise } from './raise.js';
import { remove } from './remove.js';
import { shrink } from './shrink.js';

const KINDS: { [K in Write['kind']]: WriteKind<WriteOf<K>> } = {
  raise,
  cancel,
  remove,
  shrink,
  protect,
  power,
  mark,
};

export const kindOf = (write: Write): WriteKind<Write> => KINDS[write.kind];
