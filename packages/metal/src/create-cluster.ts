import { allOf, planPhases, runPhases } from './engine/engine.js';
import { controlPlaneOf } from './engine/phase.js';
import type { PlannedPhase } from './engine/progress.js';
import { Run, type Site } from './engine/run.js';
import { CREATE, JOIN } from './phases/sequences.js';
import { changeSite, type ClusterOptions, openSite } from './site.js';
import {
  draftClaims,
  setStatus,
  storeClaims,
  successorsOf,
  type Worker,
  workersOf,
} from './workers/claims.js';
import { joinWorker } from './workers/lifecycle.js';

const unfinishedWorkers = (site: Site, group?: string): Worker[] =>
  workersOf(site, group).filter(
    ({ machine, claim: { status } }) =>
      (status === 'joining' || status === 'failed') && site.cluster.logins.has(machine.address),
  );

/** The claims that would bring each group to its minimum. */
const missingWorkers = (site: Site): Worker[] =>
  site.cluster.groups.flatMap((group) => {
    const running = workersOf(site, group.name).filter(({ claim }) => claim.status === 'running');
    const coming = [...unfinishedWorkers(site, group.name), ...successorsOf(site, group.name)];
    return draftClaims(site, group, group.minSize - running.length - coming.length);
  });

/**
 * Builds the control plane, and then grows each group to its minimum. It resumes where an earlier
 * call stopped, and changes nothing if all is done. A machine that holds no cluster yet goes
 * through every phase again, hook included. So you may edit the file, or reinstall the machine,
 * between runs.
 */
export function createCluster(options: ClusterOptions): Promise<void> {
  return changeSite(options, async (site) => {
    await Run.with(site, options.signal, (run) => runPhases(run, CREATE, controlPlaneOf(site)));
    site.state.update((state) => {
      state.status = 'running';
    });

    storeClaims(site, missingWorkers(site));
    setStatus(site, unfinishedWorkers(site), 'joining');
    await allOf(
      unfinishedWorkers(site).map((worker) => () => joinWorker(site, worker, options.signal)),
    );
  });
}

/** What `createCluster` would do. It looks at the machines, and changes neither them nor the state. */
export async function planCluster(options: ClusterOptions): Promise<PlannedPhase[]> {
  const site = await openSite(options, 'read');
  return Run.with(site, options.signal, async (run) => {
    const plan: PlannedPhase[] = [];
    await planPhases(run, CREATE, controlPlaneOf(site), plan);
    for (const worker of [...unfinishedWorkers(site), ...missingWorkers(site)])
      await planPhases(run, JOIN, [worker], plan);
    return plan;
  });
}
