// What the autoscaler does. It remembers nothing: each pass starts from the cloud and the CI service.
import { bySize } from './by-size.js';
import { byToken } from './by-token.js';
import { type Fleet, listWorkers, retire, type Worker } from './fleet.js';

const IDLE_MS = 10 * 60_000;

const supplyOf = ({ group }: Fleet) => (group.launch ? byToken : bySize);

const isAiling = ({ machine, runner }: Worker): boolean =>
  machine.notice !== undefined || machine.healthy === false || runner?.online === false;

/** A step that fails holds up no other, and the next pass tries it again. */
export async function scale(fleet: Fleet): Promise<void> {
  const supply = supplyOf(fleet);
  const workers = await listWorkers(fleet);
  for (const worker of workers.filter((it) => it.runner && isAiling(it))) {
    if (await retire(fleet, worker).catch(fleet.warn))
      await supply.replace(fleet, worker.machine.id).catch(fleet.warn);
  }
  await reap(fleet, workers).catch(fleet.warn);
  await supply.grow(fleet, workers);
}

export async function roll(fleet: Fleet): Promise<void> {
  const workers = await listWorkers(fleet);
  const outdated = workers.filter(({ machine, runner }) => machine.outdated && !runner?.busy);
  await supplyOf(fleet).roll(fleet, outdated);
}

/** Deletes failed launches, machines with no runner, and idle ones above the minimum. */
async function reap(fleet: Fleet, workers: readonly Worker[]): Promise<void> {
  const { group, clock, warn } = fleet;
  const failed = group.nodes().filter(({ failure }) => failure);
  for (const reason of new Set(failed.map(({ failure }) => failure?.message))) warn(reason);
  const ids = [
    ...failed.filter(({ placeholder }) => placeholder).map(({ id }) => id),
    ...workers.filter(({ runner }) => !runner).map(({ machine }) => machine.id),
  ];

  // A roll has one machine more, which it gives back itself.
  const floor = group.minSize + (group.health.rolling ? 1 : 0);
  for (const worker of workers.filter((it) => !isAiling(it))) {
    const { machine, runner } = worker;
    const isIdle = runner && !runner.busy && clock.now() - runner.idleSince >= IDLE_MS;
    if (!isIdle || group.targetSize - ids.length <= floor) continue;
    if (await retire(fleet, worker).catch(warn)) ids.push(machine.id);
  }
  // These can run no job now, so they go even at the minimum. `grow` restores that.
  await group.deleteNodes(ids, { force: true });
}
