// Taking over from a roll that was killed, or that is still running in another process.
import type { Instance } from '../../api/node-group.js';
import { reviseError, toCloudError } from '../../errors.js';
import type { RollMark } from '../../model/roll-mark.js';
import type { Lookout } from './lookout.js';
import type { Marker } from './marker.js';
import { clamp } from './surge.js';

/** How far the cloud's clock may be behind that of the process that wrote a mark. */
const SKEW_MS = 60_000;

/** Stops any earlier roll, and gives its mark once reads show all that it wrote. */
export async function takeOver(lookout: Lookout, marker: Marker): Promise<RollMark | undefined> {
  const readLagMs = lookout.watched.watcher.rolling?.readLagMs ?? 0;
  for (;;) {
    await lookout.sleep(readLagMs);
    await lookout.look();
    const mark = marker.inherit();
    if (!mark) return undefined;
    try {
      await marker.store(mark, [], false);
    } catch (thrown) {
      // It has moved on to its next step meanwhile.
      if (toCloudError(thrown).code === 'conflict' && marker.check() !== 'held') continue;
      throw thrown;
    }
    await lookout.sleep(readLagMs);
    return mark;
  }
}

/** Restores what the earlier roll took from the target, and returns how much it has added. */
export async function restore(
  mark: RollMark,
  olds: readonly Instance[],
  lookout: Lookout,
  marker: Marker,
): Promise<number> {
  const { group } = lookout.watched;
  const ids = new Set(olds.map(({ id }) => id));
  // A cloud may lower its target only as a delete ends, and raises it again if that fails.
  await lookout.until(() => !group.nodes().some((it) => ids.has(it.id) && it.state === 'deleting'));
  const surge = clamp(group.targetSize - mark.size, mark.above);
  const missing = clamp(mark.size - group.targetSize, mark.below);
  if (missing > 0) await group.increaseSize(missing, marker.fence);

  // What failed then may work now.
  const failed = group.nodes().flatMap(({ id, failure }) => (failure && !ids.has(id) ? id : []));
  const spare = failed.splice(0, surge);
  await group.deleteNodes(spare, { ...marker.fence, force: true });
  await group.deleteNodes(failed.slice(0, mark.below), { ...marker.fence, replace: true });
  return surge - spare.length;
}

/** Waits for the machines that the earlier roll asked for. @throws CloudError if one has failed. */
export async function awaitLaunches(olds: readonly Instance[], lookout: Lookout): Promise<void> {
  const { group } = lookout.watched;
  const ids = new Set(olds.map(({ id }) => id));
  const wanted = group.targetSize;
  const counted = (): Instance[] => group.nodes().filter((it) => it.countsTowardTarget);
  const isDecided = ({ state, failure }: Instance) => state === 'running' || failure !== undefined;
  await lookout.until(
    () => counted().filter(isDecided).length >= Math.min(wanted, group.targetSize),
  );
  const { failure } = counted().find((it) => it.failure && !ids.has(it.id)) ?? {};
  if (failure) throw reviseError(failure);
}

/** The machines that the earlier roll's last step may have launched, and so may not be ready. */
export async function newerThan({ at }: RollMark, lookout: Lookout): Promise<Instance[]> {
  const { group, watcher } = lookout.watched;
  const { identities } = watcher;
  const machines = group.nodes().filter(({ placeholder }) => !placeholder);
  const ageless = machines.filter(({ createdAt }) => createdAt === undefined);
  await identities?.load(ageless, lookout.signal).catch(() => {});
  return machines.filter((it) => ((identities?.recall(it) ?? it).createdAt ?? at) >= at - SKEW_MS);
}
