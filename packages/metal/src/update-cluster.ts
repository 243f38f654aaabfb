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
  /**
   * Defaults to all but `MasterNode` and `PostInstallHook`, which do more than mend drift. An empty
   * list runs none.
   */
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

/**
 * Runs update phases on a built cluster. They run in their own order, whatever that of `phases`.
 *
 * - `MasterNode` resets and rejoins the first control-plane machine whose Node is missing or not
 *   Ready, in place of its etcd member. It refuses if the others have no quorum, if none is Ready,
 *   if that machine is the cluster's endpoint, or if the file's `version` is of another minor than
 *   the cluster's. If its reset is cut short, the machine may keep only etcd's data, and then needs
 *   `wipe: unidentified`.
 * - `Membership` always checks each machine before the rest. One that is down or not in the cluster
 *   is left out, and the update fails once the others are done.
 * - `RenewCerts` renews certificates that are due or expired, and restarts the API server,
 *   scheduler and controller manager, machine by machine. etcd needs no restart.
 * - `RegistryHosts` and `DeployCni` apply `registry` and `cni`.
 * - `RebuildEtcd` lists every etcd member in etcd's and the API server's flags. It restarts them
 *   only while all members are healthy. With just two, the API pauses.
 * - `RebuildControlPlane` points each machine's kubelet, scheduler and controller manager at its
 *   own API server.
 * - `APIServerCert` reissues a serving certificate that lacks a name, with no restart.
 * - `ExtKubeconfig` stores a new admin kubeconfig if the old one is due for renewal, or the VIP has
 *   changed.
 * - `MetricsServer` applies `metricsServer`. If the ConfigMap `kubelet-config` shows that it would
 *   never be ready, the phase is `skipped` with the reason, and leaves what is there.
 * - `PostInstallHook` runs the hook again.
 *
 * Workers get `RegistryHosts`, `Cni` and `PostInstallHook`.
 */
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
