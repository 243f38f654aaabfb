// For an Auto Scaling group or a scale set, whose machines all boot alike.
import { replaceNodes } from '@nodegroups/core';
import { listWorkers, retire } from './fleet.js';
import type { Supply } from './supply.js';

/** Its clean-up may take five minutes more, and a Lambda has fifteen. */
const ROLL_MS = 8 * 60_000;
const POLL_MS = 10_000;

export const bySize: Supply = {
  async grow({ group, ci }, workers) {
    const busy = workers.filter(({ runner }) => runner?.busy);
    const wanted = busy.length + (await ci.queuedJobs()).length;
    await group.growTo(Math.min(group.maxSize, Math.max(group.minSize, wanted)));
  },

  async replace({ group }, machineId) {
    await group.deleteNodes([machineId], { replace: true });
  },

  async roll(fleet, outdated) {
    const { provider, group, clock, warn } = fleet;
    // A roll that was killed may have a spare machine to give back, even if none is outdated.
    if (outdated.length === 0 && !group.health.rolling) return;
    const ids = outdated.map(({ machine }) => machine.id);
    const workerOn = async (id: string) =>
      (await listWorkers(fleet)).find(({ machine }) => machine.id === id);

    const { failure } = await replaceNodes(provider, group.id, ids, {
      timeoutMs: ROLL_MS,
      async ready({ id }, { signal }) {
        // A rejection stops the roll, and an outage of the CI service says nothing about it.
        while (!(await workerOn(id).catch(warn))?.runner?.online)
          await clock.sleep(POLL_MS, signal);
      },
      async retire({ id }) {
        const worker = await workerOn(id);
        if (!worker || !(await retire(fleet, worker))) throw new Error('it may have a job');
      },
    });
    if (failure) warn(failure.message);
  },
};
