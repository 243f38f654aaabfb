import { CloudError } from '@nodegroups/core';
import { quote } from '@nodegroups/core/driver';
import { planPhases, runPhases } from './engine/engine.js';
import { again, type Member, type Phase } from './engine/phase.js';
import type { PlannedPhase } from './engine/progress.js';
import { Run } from './engine/run.js';
import { buildLocalKubeconfig } from './phases/credentials.js';
import { assertBuilt, changeSite, type ClusterOptions, openSite } from './site.js';
import { assess } from './upgrade/assess.js';
import { kubeadmUpgrade } from './upgrade/kubeadm.js';
import { kubeletUpgrade } from './upgrade/kubelet.js';
import { recordUpgrade } from './upgrade/record.js';
import { etcdSnapshot } from './upgrade/snapshot.js';

export interface UpgradeOptions extends ClusterOptions {
  /** Lets a drain delete pods that have no controller, and so do not come back. */
  evictUnmanaged?: boolean | undefined;
}

type Stage = readonly [phases: readonly Phase[], members: readonly Member[]];

async function stagesOf(run: Run, options: UpgradeOptions) {
  assertBuilt(run.site);
  if (run.site.cluster.version === undefined) {
    throw new CloudError(
      'invalid-config',
      `set version in ${quote(options.clusterFile)} to the release to upgrade to; the cluster has ${run.version}`,
    );
  }
  const evictUnmanaged = options.evictUnmanaged === true;
  const { controlPlane, workers, hasBegun, isApplied } = await assess(run, evictUnmanaged);
  const upgradeOf = (member: Member): Stage => {
    const role = member === controlPlane[0] && !isApplied ? 'apply' : 'node';
    return [[kubeadmUpgrade(role), kubeletUpgrade(evictUnmanaged)], [member]];
  };
  const ofControlPlane: Stage[] = [
    [hasBegun ? [] : [etcdSnapshot], controlPlane],
    ...controlPlane.map(upgradeOf),
    // kubeadm has renewed the certificate that root's copy holds.
    [[again(buildLocalKubeconfig)], controlPlane],
  ];
  return { ofControlPlane, ofWorkers: workers.map(upgradeOf) };
}

/**
 * Takes a built cluster to the `version` in its file, one machine at a time. It resumes where an
 * earlier call stopped, and changes nothing if all is done.
 *
 * - `EtcdSnapshot` saves etcd on one control-plane machine, unless etcd is external.
 * - `KubeadmUpgrade` installs the new kubeadm and runs `kubeadm upgrade`, with the file's `patches`
 *   and `ignorePreflightErrors`. That also renews certificates, and upgrades CoreDNS and
 *   kube-proxy.
 * - `KubeletUpgrade` drains the node, installs the new kubelet and kubectl, applies containerd's
 *   settings, waits until the node is Ready, and uncordons it. A node that you cordoned stays so.
 *
 * Each machine goes through the last two before the next starts. A resumed run starts with the
 * machine that it stopped on, which alone may be unhealthy, and which stays cordoned until then.
 *
 * It refuses to start if:
 *
 * - a server or kubelet would go back, or skip a minor;
 * - a machine is out of reach, a Node is not Ready, or a server or an etcd member is unhealthy;
 * - a worker is joining, leaving or failed, or the file lacks a control-plane node;
 * - a machine's containerd, cgroups or kubelet flags do not suit the new version;
 * - a drain would delete a pod that has no controller, unless `evictUnmanaged` is set.
 *
 * @throws CloudError before any change, if the cluster is unhealthy or that version is out of
 * reach.
 */
export function upgradeCluster(options: UpgradeOptions): Promise<void> {
  return changeSite(
    options,
    (site) =>
      Run.with(site, options.signal, async (run) => {
        const { ofControlPlane, ofWorkers } = await stagesOf(run, options);
        for (const stage of ofControlPlane) await runPhases(run, ...stage);
        recordUpgrade(run);
        for (const stage of ofWorkers) await runPhases(run, ...stage);
      }),
    'planUpgrade',
  );
}

/** What `upgradeCluster` would do, or its refusal. It changes neither the machines nor the state. */
export async function planUpgrade(options: UpgradeOptions): Promise<PlannedPhase[]> {
  const site = await openSite(options, 'read');
  return Run.with(site, options.signal, async (run) => {
    const { ofControlPlane, ofWorkers } = await stagesOf(run, options);
    const plan: PlannedPhase[] = [];
    for (const stage of [...ofControlPlane, ...ofWorkers]) await planPhases(run, ...stage, plan);
    return plan;
  });
}
