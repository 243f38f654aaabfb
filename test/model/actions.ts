import { CloudError, type Instance } from '@nodegroups/core';
import { atomic, fallback, growTo, increase, launch, wait } from './growth.js';
import { type Action, some, type Step } from './steps.js';
import { replace, roll, switchPower } from './upkeep.js';
import type { World } from './world.js';

/** Ample for a group's calls, and far below the limit for a call that hangs. */
const PROMPT_MS = 10_000;

type Act = (world: World, groupId: string, step: Step) => unknown;

const deletion =
  (isCandidate: (node: Instance) => boolean): Act =>
  (world, groupId, step) => {
    const force = step.action === 'forcedDelete';
    const { auditor, cloud, books } = world;
    const account = auditor.account(groupId);
    world.write(step, [groupId], {}, async (group) => {
      const victims = some(group.nodes().filter(isCandidate), step);
      const ids = victims.map(({ id }) => id);
      const removedForThis = auditor.noteNamed(groupId, ids);
      // One that is still starting may have failed by the time of the write.
      const isBound = !force && victims.every(({ state }) => state !== 'creating');
      account.mayPassMinimum ||= !isBound;
      const { from, to } = await group.deleteNodes(ids, { force }).catch((error) => {
        const isFalse = error instanceof CloudError && error.effect === 'none' && removedForThis();
        auditor.require(!isFalse, `a delete of ${ids.join(', ')} denies its effect`);
        throw error;
      });

      const passedMinimum = to < from && to < auditor.limits.minSize;
      auditor.require(!(isBound && passedMinimum), `a delete left "${groupId}" below its minimum`);
      const placeholders = group.nodes().flatMap((node) => (node.placeholder ? [node.id] : []));
      const removed = new Set(cloud.removals().map(({ id }) => id));
      const remaining = [...placeholders, ...cloud.machines(groupId)].filter(
        (id) => ids.includes(id) && !removed.has(id),
      );
      auditor.require(
        remaining.length === 0,
        `a delete resolved, and left ${remaining.join(', ')}`,
      );
      // A placeholder's machine may come all the same, and a roll-back's is counted there.
      const isSure = victims.every(
        ({ id, placeholder }) => !placeholder && !auditor.mayBeRolledBack(id),
      );
      if (isSure && !account.isRacing) books.explain(groupId, to - from);
    });
  };

/** While one group's read hangs, the others are still read, and can still be written to. */
async function hang(world: World, groupId: string, step: Step) {
  const { cloud, auditor } = world;
  if (!cloud.hangNextRead) return;
  await world.calm();
  const { provider } = world.processOf(step);
  cloud.hangNextRead(groupId);
  world.track(step, () => provider.refresh({ force: true }));
  await auditor.clock.sleep(PROMPT_MS);

  const began = Math.floor(auditor.clock.now());
  const others = provider.nodeGroups().filter(({ id }) => id !== groupId);
  const planned = new Set<string>();
  world.track(step, () => provider.refresh({ force: true }));
  await auditor.clock.sleep(PROMPT_MS);
  const stale = others.filter(({ health }) => health.observedAt.getTime() < began);
  for (const group of others)
    world.track(step, () => group.growTo(0).finally(() => planned.add(group.id)));
  await auditor.clock.sleep(PROMPT_MS);
  for (const group of others) {
    const isPrompt = planned.has(group.id) && !stale.includes(group);
    auditor.require(isPrompt, `"${group.id}" was held up by "${groupId}"`);
  }
}

export const ACTIONS: Record<Action, Act> = {
  increase,
  growTo,
  atomic,
  fallback,
  wait,
  hang,
  launch,
  replace,
  roll,
  stop: switchPower,
  start: switchPower,

  decrease(world, id, step) {
    world.auditor.account(id).mayLower += step.count;
    world.write(step, [id], {}, (group) => group.decreaseTargetSize(-step.count));
  },
  delete: deletion(() => true),
  forcedDelete: deletion(() => true),
  deleteRunning: deletion(({ state }) => state === 'running'),
  deletePlaceholders: deletion(({ placeholder }) => placeholder),
  refresh: (world, _id, step) =>
    world.track(step, () => world.processOf(step).provider.refresh({ force: step.pick % 2 === 0 })),

  outsideResize(world, id, { action, pick }) {
    const size = pick % (world.auditor.limits.maxSize + 2);
    if (!world.cloud.resize || size === world.auditor.sizeOf(id)) return;
    world.outside(action, id, () => world.cloud.resize?.(id, size));
  },
  /** Aims another writer between an increase's read and its write, which chance seldom does. */
  async race(world, id, step) {
    increase(world, id, { ...step, action: 'increase', count: 1 });
    await world.auditor.clock.sleep(4 * step.pick);
    ACTIONS.outsideResize(world, id, { ...step, action: 'outsideResize' });
  },
  evict(world, id, step) {
    const [victim] = some(world.cloud.machines(id), step);
    if (world.cloud.evict && victim)
      world.outside(step.action, id, () => world.cloud.evict?.(victim), victim);
  },
  fault({ cloud, auditor }, id, { group, pick, count }) {
    const faults = Object.entries(cloud.faults);
    // Mixed, so that which fault it is says nothing about its variant.
    const [name, arm] = faults[(pick + 7 * group + 3 * count) % faults.length]!;
    if (name === 'lagging read') auditor.noteLongerLag();
    return arm(id, pick);
  },
  stockOut: ({ cloud }, id, { pick }) => cloud.faults['failed launch']?.(id, pick),
  heal: (world) => world.cloud.heal(),
  restart: (world, _id, step) => world.restart(world.processOf(step)),
  calm: (world) => world.calm(),
};
