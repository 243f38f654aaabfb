// The actions that replace, stop and start machines, among all the others. rolls.ts holds a roll to more.
import { CloudError, type NodeGroup, replaceNodes, waitFor } from '@nodegroups/core';
import { some, type Step } from './steps.js';
import type { World } from './world.js';

const ROLL_TIMEOUT_MS = 6 * 60_000;

function victimsIn(group: NodeGroup, step: Step) {
  const machines = group.nodes().filter(({ placeholder }) => !placeholder);
  return some(machines, step).map(({ id }) => id);
}

/** `call` resolves to whether it says that the size is as it was. It may launch `most` machines. */
function renewal(
  world: World,
  id: string,
  step: Step,
  { most, rollsBack }: { most: number; rollsBack: boolean },
  call: (group: NodeGroup, ids: string[]) => Promise<boolean>,
) {
  const { auditor, books, cloud } = world;
  const account = auditor.account(id);
  const before = auditor.sizeOf(id);
  const isCalm = before === cloud.machines(id).length && !account.beforeRolls;
  const isFirst = !account.beforeRolls;
  const wasAlone = world.watchForCompany();
  account.allowed += most;
  account.mayLower += most;
  account.mayPassMinimum = true;
  if (rollsBack) {
    account.rolls++;
    // A mark's time is given a minute for the difference of clocks.
    account.beforeRolls ??= new Set(world.machinesOlderThan(60_000));
  }
  const endHold = auditor.beginHold(id);
  world.write(
    step,
    [id],
    { rollsBack, before: rollsBack && !isFirst ? account.beforeRolls : undefined },
    (group) => {
      const ids = victimsIn(group, step);
      auditor.noteNamed(id, ids);
      return call(group, ids);
    },
    (outcome) => {
      // The write of a process that has ended may still be on its way.
      if (outcome instanceof CloudError && outcome.code === 'aborted')
        auditor.clock.deadline(auditor.adapter.readLagMs, endHold);
      else endHold();
      if (rollsBack && --account.rolls === 0 && outcome === true) account.beforeRolls = undefined;
      const isExact = outcome === true && isCalm && wasAlone() && !account.isRacing;
      // In company it may replace a machine that someone else has just removed for good.
      if (!isExact || !cloud.targetSize) return books.explain(id, most);
      const after = auditor.sizeOf(id);
      auditor.require(after === before, `${step.action} took "${id}" from ${before} to ${after}`);
    },
  );
}

export function replace(world: World, id: string, step: Step) {
  renewal(world, id, step, { most: step.count, rollsBack: false }, async (group, ids) => {
    const { from, to } = await group.deleteNodes(ids, { replace: true });
    return from === to;
  });
}

export function roll(world: World, id: string, step: Step) {
  const { provider } = world.processOf(step);
  const options = { surge: step.pick % 3, maxUnavailable: step.pick % 3 === 1 ? 0 : 1 };
  // Each machine may be launched for twice, and an earlier roll's deficit made up.
  renewal(world, id, step, { most: 2 * step.count + 2, rollsBack: true }, async (_group, ids) => {
    const result = await replaceNodes(provider, id, ids, {
      ...options,
      timeoutMs: ROLL_TIMEOUT_MS,
    });
    return !result.failure;
  });
}

/** It names no machine to the auditor, so any removal or resize is a violation. */
export function switchPower(world: World, id: string, step: Step) {
  const { provider } = world.processOf(step);
  const on = step.action === 'start';
  world.write(step, [id], {}, async (group) => {
    if (!group.stopNodes) throw new CloudError('unsupported', 'it is not offered');
    const ids = victimsIn(group, step);
    const operation = await (on ? group.startNodes!(ids) : group.stopNodes(ids));
    const { instances } = await waitFor(provider, operation, { timeoutMs: 60_000 });
    const isRight = instances.every(
      (it) => ids.includes(it.id) && it.power === (on ? 'on' : 'off'),
    );
    world.auditor.require(
      isRight,
      `${step.action} of ${ids.join(', ')} gave ${JSON.stringify(instances)}`,
    );
  });
}
