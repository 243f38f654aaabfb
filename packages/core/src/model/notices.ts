// What the cloud has announced for a machine. Events come twice and out of order, so the latest of
// each kind is kept, and the most urgent is shown.
import type { Instance } from '../api/node-group.js';
import type { MachineNews } from '../spi/snapshot.js';

type Notice = NonNullable<Instance['notice']>;
export type Notices = Partial<Record<Notice['kind'], MachineNews>>;

const HOUR_MS = 3_600_000;
/** Most urgent first, each with how long after its time a machine that is still there has outlived it. */
const KINDS = [
  ['interruption', HOUR_MS],
  ['maintenance', 24 * HOUR_MS],
  ['rebalance', Infinity],
] as const;

export function shownNotice(notices: Notices | undefined, now: number): Notice | undefined {
  if (!notices) return undefined;
  for (const [kind, lastsMs] of KINDS) {
    const { at, isOver } = notices[kind] ?? { isOver: true };
    if (isOver) continue;
    if (at === undefined) return { kind };
    if (now < at + lastsMs) return { kind, at };
  }
  return undefined;
}

/** `createdAt` is the machine's: a cloud may give a deleted machine's id to a new one. */
export function withNews(notices: Notices, news: MachineNews, createdAt = -Infinity): Notices {
  const { notice: kind, sentAt = Infinity } = news;
  if (!kind || sentAt < createdAt) return notices;
  const known = notices[kind];
  const knownAt = known?.sentAt ?? -Infinity;
  const isStale = sentAt < knownAt || (sentAt === knownAt && known?.isOver);
  return isStale ? notices : { ...notices, [kind]: news };
}
