// Taking over from a roll that was killed, or that is still running in another process.
import type { Instance } from '../../api/node-group.js';
import { reviseError, toCloudError } from '../../errors.js';
import type { RollMark } from '../../model/roll-mark.js';
import type { Lookout } from './lookout.js';
import type { Marker } from './marker.js';
import { clamp } from './surge.js';

/** How far the cloud's clock may be behind that of the process that wrote a mark. */
const SKEW_MS = 60_000;
/** A delete that takes longer is stuck, or held by a hook, and must not stall the roll. */
export const LONGEST_DELETE_MS = 10 * 60_000;

/** Stops any earlier roll, and gives its mark once reads show all that it wrote. */
export async function takeOver(lookout: Lookout, marker: Marker): Promise<RollMark | undefined> {
  const readLagMs = lookout.watched.watcher.rolling?.readLagMs ?? 0;
  for (;;) {
    await lookout.sleep(readLagMs);
    await lookout.look();
    const mark = marker.inherit();
    if (!mark) return undefined;
    try {
      await marker.store(mark);
    } catch (thrown) {
      // It has moved on to its next step meanwhile.
      if (toCloudError(thrown).code === 'conflict' && marker.check() !== 'held') continue;
      throw thrown;
    }
    await lookout.sleep(readLagMs);
    return mark;
  }
}

/** The machines that may be the earlier roll's. Those of unknown age are among them. */
export async function machinesOf({ since, until }: RollMark, lookout: Lookout) {
  const { group, watcher } = lookout.watched;
  const { identities } = watcher;
  const machines = group.nodes().filter((it) => it.countsTowardTarget && !it.placeholder);
  const ageless = machines.filter(({ createdAt }) => createdAt === undefined);
  await identities?.load(ageless, lookout.signal).catch(() => {});
  const madeAt = (it: Instance) => (identities?.recall(it) ?? it).createdAt;
  const unproven = machines.filter((it) => (madeAt(it) ?? since) >= since - SKEW_MS);
  const candidates = unproven.filter((it) => (madeAt(it) ?? 0) < until);
  return {
    /** They may never have passed `ready`. */
    unproven,
    /** They may be its surge. */
    candidates,
    /** They are its surge, if there are no more of them than that. */
    dated: candidates.every(madeAt) ? candidates : [],
  };
}

/** How much of the target the earlier roll has added. Others may have removed its machines, and added their own. */
export async function surgeOf(mark: RollMark, lookout: Lookout): Promise<number> {
  const { group } = lookout.watched;
  const { candidates } = await machinesOf(mark, lookout);
  const placeholders = group.nodes().filter(({ placeholder }) => placeholder);
  return clamp(
    group.targetSize - mark.size,
    Math.min(mark.above, candidates.length + placeholders.length),
  );
}

/** Restores what the earlier roll took from the target, and returns how much it has added. */
export async function restore(mark: RollMark, lookout: Lookout, marker: Marker): Promise<number> {
  const { group, watcher } = lookout.watched;
  const patience = watcher.clock.now() + LONGEST_DELETE_MS;
  // A cloud may lower its target only as a delete ends, and raises it again if that fails.
  const deleting = group.nodes().filter(({ state }) => state === 'deleting');
  await lookout.until(
    "the earlier roll's deletes to end",
    () =>
      watcher.clock.now() >= patience ||
      !deleting.some((it) => lookout.listed(it)?.state === 'deleting'),
  );
  const surge = await surgeOf(mark, lookout);
  const missing = watcher.rolling?.canKeepTarget
    ? 0
    : clamp(mark.size - group.targetSize, mark.below);
  if (missing > 0) await group.increaseSize(missing, marker.fence);

  // What failed then may work now.
  const failed = group.nodes().flatMap(({ id, failure }) => (failure ? id : []));
  const spare = failed.splice(0, surge);
  await group.deleteNodes(spare, { ...marker.fence, force: true });
  await group.deleteNodes(failed.slice(0, mark.below), { ...marker.fence, replace: true });
  return surge - spare.length;
}

/** Waits for the machines that the earlier roll asked for. @throws CloudError if one that is not among `olds` has failed. */
export async function awaitLaunches(olds: readonly Instance[], lookout: Lookout): Promise<void> {
  const { group } = lookout.watched;
  const wanted = group.targetSize;
  const counted = (): Instance[] => group.nodes().filter((it) => it.countsTowardTarget);
  const isDecided = ({ state, failure }: Instance) => state === 'running' || failure !== undefined;
  await lookout.until(
    "the earlier roll's machines to run",
    () => counted().filter(isDecided).length >= Math.min(wanted, group.targetSize),
  );
  const { failure } =
    counted().find((it) => it.failure && !olds.some(({ id }) => id === it.id)) ?? {};
  if (failure) throw reviseError(failure);
}
