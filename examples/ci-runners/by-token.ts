// For plain machines, each with a one-time token. `replace` and `replaceNodes` would give theirs none.
import { BOOT_MS, type Fleet, retire } from './fleet.js';
import type { Supply } from './supply.js';

/** However often it is called, and by whom, one key launches one machine. */
async function launch({ group, ci }: Fleet, key: string): Promise<void> {
  if (group.targetSize >= group.maxSize) return;
  await group.launch?.([{ userData: await ci.bootScript(), tags: { key } }], { key });
}

export const byToken: Supply = {
  async grow(fleet) {
    const { group, ci, clock, warn } = fleet;
    const machines = (await group.describeNodes?.()) ?? [];
    for (const job of await ci.queuedJobs()) {
      // If its machine never comes, the job gets a new key, and so another machine.
      const key = `${job.id}/${Math.floor((clock.now() - job.queuedAt) / BOOT_MS)}`;
      if (!machines.some(({ tags }) => tags.key === key)) await launch(fleet, key).catch(warn);
    }
  },

  async replace(fleet, machineId) {
    await launch(fleet, `for ${machineId.split('/').at(-1)}`).catch(fleet.warn);
    await fleet.group.deleteNodes([machineId], { force: true });
  },

  async roll(fleet, outdated) {
    for (const worker of outdated)
      if (await retire(fleet, worker)) await byToken.replace(fleet, worker.machine.id);
  },
};
