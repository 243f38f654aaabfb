import type { Instance } from '../../api/node-group.js';
import { retry, DEFAULT_RETRY_POLICY } from '../../calls/retry.js';
import { CloudError, reviseError } from '../../errors.js';
import type { Lookout } from './lookout.js';
import type { Marker } from './marker.js';

export interface Limits {
  readonly surge: number;
  readonly maxUnavailable: number;
}

/** The old machines of one step. */
export interface Step {
  /** Each goes once its replacement, above the size, is ready. */
  readonly above: readonly Instance[];
  /** Each goes first, which takes the group below its size. */
  readonly below: readonly Instance[];
}

const PATIENT = { ...DEFAULT_RETRY_POLICY, retries: 6, firstDelayMs: 5000, longestWaitMs: 300_000 };

/** @throws CloudError if the driver says to leave the group alone. */
export async function assertMayRoll({
  watched: { group, watcher },
  signal,
}: Lookout): Promise<void> {
  const when = ({ code }: CloudError): boolean => code === 'throttled' || code === 'unavailable';
  const obstacle = await retry({ policy: PATIENT, clock: watcher.clock, signal, when }, async () =>
    watcher.rolling?.whyNot(signal),
  );
  if (obstacle)
    throw reviseError(obstacle, { message: `cannot roll "${group.id}": ${obstacle.message}` });
}

/** `raised` is how far the roll has raised the target already. @throws CloudError if there is no room to move. */
export function planStep(
  todo: readonly Instance[],
  { surge, maxUnavailable, raised }: Limits & { readonly raised: number },
  { watched: { group } }: Lookout,
  marker: Marker,
): Step {
  const room = group.maxSize - group.targetSize + raised;
  const above = todo.slice(0, Math.max(raised, Math.min(surge, room)));
  const machines = group.nodes().filter((it) => it.countsTowardTarget && !it.placeholder);
  const most = marker.mostMissing(machines.length);
  const below = todo.slice(above.length).slice(0, Math.min(maxUnavailable, Math.max(1, most)));
  if (below.length > 0 && most === 0) marker.warnUnmarked('its only machine goes first');
  if (above.length + below.length > 0) return { above, below };
  throw new CloudError(
    'out-of-bounds',
    `cannot roll "${group.id}": it is at its maximum of ${group.maxSize}; raise that, or allow maxUnavailable`,
  );
}
