import { growsByAdding, liveCount, type TargetPolicy } from '../group.js';
import { markFailures } from '../launch-failures.js';
import { launchingOf } from '../launching.js';
import { fill, passToSurplus, resize } from '../ownership.js';
import { leavingMachines } from '../recent-writes.js';

/** The cloud keeps the target, as scale sets and Auto Scaling groups do. Placeholders fill the gap to it. */
export const cloudTarget: TargetPolicy = {
  targetOf: (snapshot) => snapshot.targetSize,
  outlastsFailure: true,

  reconcile(matching, env) {
    const { reading, targetSize: before } = matching.model;
    const live = liveCount(matching.model);
    // The cloud may still count a machine that we are removing. That is no wanted machine.
    const stillCounted = Math.min(reading.live - live, Math.max(0, reading.target - live));
    const targetSize = reading.target - stillCounted;
    const gap = targetSize - live;

    // First as it was before the new machines came, so that each has a placeholder to fill.
    const filled = fill(resize(matching, gap + matching.arrived.length, env), env);
    const replaced = filled.left.length - Math.max(0, before - targetSize);
    const { model, ...rest } = passToSurplus(resize(filled, gap, env), replaced);
    return { ...rest, model: markFailures({ ...model, targetSize }) };
  },

  // By the cloud's own count, in which a machine that we are removing is still a machine.
  cancellable(model) {
    const { placeholders, reading } = model;
    const unfilled = Math.min(placeholders.length, reading.target - reading.live);
    return Math.max(0, unfilled - launchingOf(model));
  },

  // A cloud may lower its target only as a removal ends. Until then, the gap looks like a launch.
  doubtful({ reading: { machines, launching, snapshot, target, live } }) {
    const gap = snapshot.busy ? target - live : launching;
    if (gap <= 0) return 0;
    const deleting = [...machines.values()].filter(({ state }) => state === 'deleting');
    return Math.min(gap, deleting.length);
  },

  // It differs from our target while a removal is not shown.
  cloudTargetAfter(model, { kind, to }, env) {
    const { reading, writes, targetSize } = model;
    const shifted = to + writes.expectedTarget - targetSize;
    const setsSize = kind === 'raise' && !growsByAdding(model, env);
    return setsSize ? Math.max(shifted, reading.live - leavingMachines(model).length) : shifted;
  },
};
