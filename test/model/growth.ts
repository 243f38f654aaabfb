// The actions that add machines, and that wait for them.
import { CloudError, growWithFallback, type NodeGroup, waitFor } from '@nodegroups/core';
import type { Step } from './steps.js';
import type { World } from './world.js';

const GROWTH_TIMEOUT_MS = 150_000;

/** One call in four is aborted on its way. */
function impatience({ auditor }: World, { pick }: Step) {
  const controller = new AbortController();
  if (pick % 4 === 0) auditor.clock.deadline(4 * pick ** 2, () => controller.abort());
  return controller.signal;
}

/** `most` is what the call may add. It resolves to a group's id for each machine that it says it did add. */
function growth(
  world: World,
  step: Step,
  groupIds: readonly string[],
  { most, rollsBack }: { most: number; rollsBack?: boolean },
  call: (group: NodeGroup) => Promise<string[]>,
) {
  const { auditor, cloud, books } = world;
  const { action } = step;
  const total = () => groupIds.reduce((sum, id) => sum + auditor.sizeOf(id), 0);
  // An increase builds on machines that a lowered target has yet to take.
  const before = groupIds.reduce(
    (sum, id) => sum + Math.max(auditor.sizeOf(id), cloud.machines(id).length),
    0,
  );
  const targetBefore = total();
  const resizesBefore = cloud.resizes().length;
  if (rollsBack) for (const id of groupIds) auditor.account(id).mayLower += most;
  const wasAlone = world.watchForCompany();
  world.write(step, groupIds, { rollsBack }, call, (outcome) => {
    const failed = outcome instanceof CloudError;
    const added = failed ? (outcome.effect === 'none' ? 0 : most) : outcome.length;
    for (const id of groupIds) {
      auditor.account(id).allowed += rollsBack ? most : added;
      books.explain(id, failed ? added : outcome.filter((where) => where === id).length);
    }
    auditor.require(added <= most, `${action} of ${most} reports ${added}`);
    if (!cloud.targetSize || groupIds.some((id) => auditor.account(id).isRacing)) return;

    const resizes = cloud.resizes().slice(resizesBefore);
    const raised = resizes.some(({ from, to, kept }) => to > from || kept);
    // The kept surplus: it may have come or gone since the call began, and the caller is warned of it.
    const own = resizes.filter(({ groupId }) => groupIds.includes(groupId));
    const spares = own.reduce((sum, { kept = 0 }) => sum + kept, 0);
    auditor.require(failed || added === 0 || raised, `${action} resolved, and did nothing`);
    if (wasAlone())
      auditor.require(
        total() <= Math.max(before, targetBefore + spares) + added,
        `${action} reports ${added}, and left ${total() - before} more`,
      );
  });
}

/** Keeps an increase for a later wait, as a queue would. */
function keep(world: World, name: string, operation, added = operation.to - operation.from) {
  const { auditor, books } = world;
  auditor.noteTold(operation.instanceIds);
  books.asked.push({ name, operation: JSON.parse(JSON.stringify(operation)) });
  return Array<string>(added).fill(operation.groupId);
}

export function increase(world: World, id: string, step: Step) {
  const { action, count } = step;
  growth(world, step, [id], { most: count }, async (group) =>
    keep(world, world.books.newName(action), await group.increaseSize(count), count),
  );
}

/** With few keys, so that some are repeated, after a restart and from another process too. */
export function launch(world: World, id: string, step: Step) {
  if (!world.provider.nodeGroups()[0]?.launch) return increase(world, id, step);
  const key = `key ${step.pick % 3}`;
  const machines = Array.from({ length: 1 + (step.pick % 3) }, (_, at) => ({
    userData: `secret ${at % 2}`,
  }));
  growth(world, step, [id], { most: machines.length }, async (group) => {
    const operation = await group.launch!(machines, { key });
    world.books.noteKeyed(id, key, operation.instanceIds!, machines.length);
    return keep(world, `launch ${key}`, operation);
  });
}

export function growTo(world: World, id: string, step: Step) {
  const size = step.pick % (world.auditor.limits.maxSize + 2);
  growth(world, step, [id], { most: size }, async (group) =>
    keep(world, `growTo ${size}`, await group.growTo(size)),
  );
}

export function atomic(world: World, id: string, step: Step) {
  const { action, count } = step;
  growth(world, step, [id], { most: count, rollsBack: true }, async (group) => {
    if (!group.atomicIncreaseSize) throw new CloudError('unsupported', 'it is not offered');
    const options = { timeoutMs: GROWTH_TIMEOUT_MS, signal: impatience(world, step) };
    const operation = await group.atomicIncreaseSize(count, options);
    return keep(world, world.books.newName(action), operation, count);
  });
}

export function fallback(world: World, id: string, step: Step) {
  const { books } = world;
  const { provider } = world.processOf(step);
  const ids = [...new Set([id, ...world.cloud.groups])];
  growth(world, step, ids, { most: step.count, rollsBack: true }, async () => {
    const options = { timeoutPerGroupMs: GROWTH_TIMEOUT_MS, signal: impatience(world, step) };
    const { instances } = await growWithFallback(provider, ids, step.count, options);
    books.give(provider, books.newName(step.action), instances);
    return instances.map((instance) => world.groupOf(instance.id));
  });
}

/** Awaits one of the latest increases, perhaps long after it and in another process. */
export function wait(world: World, _id: string, step: Step) {
  const { books } = world;
  const asked = books.asked.at(-1 - (step.pick % Math.min(6, books.asked.length)));
  if (!asked) return;
  const { name, operation } = asked;
  const { provider } = world.processOf(step);
  world.track(step, async () => {
    const { instances } = await waitFor(provider, operation, { timeoutMs: 20_000 * step.count });
    books.give(provider, name, instances, operation);
  });
}
