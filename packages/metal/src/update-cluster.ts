import { CloudError } from '@nodegroups/core';
import { assertList, quote } from '@nodegroups/core/driver';
import { allOf, runPhases } from './engine/engine.js';
import { again, controlPlaneOf, type Member, type Phase } from './engine/phase.js';
import { Run } from './engine/run.js';
import type { PhaseName } from './phases/names.js';
import { membership } from './phases/ownership.js';
import { findBrokenControlPlane, masterNode } from './phases/repair.js';
import { CREATE, UPDATE_CONTROL_PLANE, UPDATE_WORKER } from './phases/sequences.js';
import { assertBuilt, changeSite, type ClusterOptions } from './site.js';
import { workersOf } from './workers/claims.js';

export interface UpdateOptions extends ClusterOptions {
  /** Defaults to all but `MasterNode` and `PostInstallHook`, which do more than mend drift. */
  phases?: readonly string[] | undefined;
}

const OFFERED = new Set<string>(
  [masterNode, ...UPDATE_CONTROL_PLANE, ...UPDATE_WORKER].map(({ name }) => name),
);
const ONLY_ON_REQUEST: readonly string[] = ['MasterNode', 'PostInstallHook'] satisfies PhaseName[];
const BY_DEFAULT = [...OFFERED].filter((name) => !ONLY_ON_REQUEST.includes(name));

function chooseFrom(requested: readonly string[]): (phases: readonly Phase[]) => Phase[] {
  assertList('phases', requested);
  const unknown = requested.find((name) => !OFFERED.has(name));
  if (unknown !== undefined) {
    const message = `${quote(unknown)} is not an update phase: choose from ${[...OFFERED].join(', ')}`;
    throw new CloudError('invalid-argument', message);
  }
  return (phases) => phases.filter(({ name }) => requested.includes(name)).map(again);
}

async function replaceBrokenMachine(run: Run, phases: readonly Phase[]): Promise<void> {
  const machine = phases.length > 0 && (await findBrokenControlPlane(run));
  if (machine) await runPhases(run, [...phases, ...CREATE], [{ machine }]);
}

/** A machine that is down, or is a stranger's now, fails the update but does not hold the others up. */
async function updateMembers(run: Run, phases: readonly Phase[], all: readonly Member[]) {
  if (phases.length === 0) return;
  const confirmed = new Set<Member>();
  const confirming = allOf(
    all.map(
      (member) => () => runPhases(run, [membership], [member]).then(() => confirmed.add(member)),
    ),
  );
  await confirming.catch(() => {});
  const members = all.filter((member) => confirmed.has(member));
  await allOf([() => runPhases(run, phases, members), () => confirming]);
}

/** Runs update phases on a built cluster. They run in their own order, whatever that of `phases`. */
export async function updateCluster(options: UpdateOptions): Promise<void> {
  const choose = chooseFrom(options.phases ?? BY_DEFAULT);
  await changeSite(options, (site) =>
    Run.with(site, options.signal, async (run) => {
      assertBuilt(site);
      const workers = workersOf(site).filter(({ claim }) => claim.status === 'running');
      await replaceBrokenMachine(run, choose([masterNode]));
      await allOf([
        () => updateMembers(run, choose(UPDATE_CONTROL_PLANE), controlPlaneOf(site)),
        () => updateMembers(run, choose(UPDATE_WORKER), workers),
      ]);
    }),
  );
}
