// Watching the reads after an increase that adds, to learn whether another writer has added too.
import { withTimeout } from '../clock.js';
import { type Addition, judge, raceIn } from '../model/excess.js';
import type { Reading } from '../model/reading.js';
import { sizesOf } from '../model/view.js';
import type { GroupRunner } from './runner.js';

const PAUSE_MS = 500;
/** For a read, on top of the read lag. An increase that has worked must not hang with it. */
const READ_PATIENCE_MS = 5000;
const TURN_MARGIN_MS = 2000;
/** A rival may never withdraw, and our own machines must go before they run. */
const SHORTEST_BOOT_MS = 12_000;

export interface Excess {
  readonly keys: readonly string[];
  readonly sentAt: number;
  /** When reads will show what every rival has withdrawn. */
  readonly settledAt: number;
}

/** The next read that lists our machines, and so shows every write before theirs. None, if it fails. */
function readListing(
  group: GroupRunner,
  additions: readonly Addition[],
  signal: AbortSignal,
): Promise<Reading | undefined> {
  const { clock, readLagMs } = group.context;
  const limit = { clock, ms: readLagMs + READ_PATIENCE_MS, what: 'the read', signals: [signal] };
  return withTimeout(limit, async (limited) => {
    for (; ; await clock.sleep(PAUSE_MS, limited)) {
      await group.read(limited);
      const reading = group.model.reads.lagging ?? group.model.reading;
      const isShown = ({ keys, ticket }: Addition): boolean =>
        reading.began.at >= ticket.visibleAt || keys.every((key) => reading.machines.has(key));
      if (additions.every(isShown)) return reading;
    }
  }).catch(() => undefined);
}

/** Those of the machines just added that must go, once the rivals have had their turn. */
export async function findExcess(
  group: GroupRunner,
  additions: readonly Addition[],
  signal: AbortSignal,
): Promise<Excess | undefined> {
  const { clock } = group.context;
  const sentAt = group.model.writes.recent.at(-1)?.sent.at ?? clock.now();
  let reading = await readListing(group, additions, signal);
  if (!reading) return undefined;

  const race = raceIn(reading, additions, sizesOf(group.model, group.env).maxSize);
  let believedAt = Infinity;
  for (;;) {
    const { keys, mayWait } = judge(race, reading);
    if (keys.length === 0) return undefined;
    // A rival cannot withdraw before it believes a read, and then takes about as long as we did to add.
    if (reading === group.model.reading) believedAt = Math.min(believedAt, clock.now());
    const start = Math.min(believedAt, clock.now());
    const turnMs = start - sentAt + TURN_MARGIN_MS;
    const yieldAt = Math.min(start + turnMs, sentAt + SHORTEST_BOOT_MS);
    // If the turn is cut short, both yield. They must not then try again at the same moment.
    const turns = !mayWait && yieldAt < start + turnMs ? 2 : 1;
    const excess = { keys, sentAt, settledAt: Math.max(start, yieldAt) + turns * turnMs };
    if (!mayWait || clock.now() >= yieldAt) return excess;
    await clock.sleep(PAUSE_MS, signal);
    reading = await readListing(group, additions, signal);
    if (!reading) return excess;
  }
}
