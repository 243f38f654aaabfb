// What a version of Kubernetes needs of a machine, for a join and for an upgrade alike.
import { z } from 'zod';
import type { Cluster } from '../cluster-file/cluster.js';
import type { Target } from '../engine/phase.js';
import type { Run } from '../engine/run.js';
import { exists, readFileIfAny } from '../host/files.js';
import type { Host } from '../host/host.js';
import { EXTRA_FLAGS, KUBEADM_FLAGS } from '../kubernetes/paths.js';
import { containerdToReach, PAUSE_FLAG, releaseOf } from '../kubernetes/releases.js';
import { storedKubeletSettings, storedVersion } from '../kubernetes/stored-config.js';
import { isOlder, minorOf, versionIn } from '../kubernetes/version.js';
import { isControlPlaneHalfUpgraded } from '../upgrade/record.js';

/** kubeadm's name for its own check of the runtime, so that one setting waives both. */
const RUNTIME_CHECK = 'ContainerRuntimeVersion';
/** The one of kubeadm's checks that refuses cgroup v1. */
const SYSTEM_CHECK = 'SystemVerification';

const names = z.array(z.string()).catch([]);
const flags = z.array(z.object({ name: z.string() })).catch([]);

export const ignoredChecks = ({ overrides }: Cluster): string[] =>
  names.parse(overrides.nodeRegistration.ignorePreflightErrors);

const isWaived = (cluster: Cluster, check: string): boolean =>
  ignoredChecks(cluster).some((name) => ['all', check.toLowerCase()].includes(name.toLowerCase()));

export const containerdVersionOn = async (host: Host): Promise<string | undefined> =>
  versionIn((await host.attempt(['containerd', '--version'])).stdout);

/** Why a version of containerd does not suit the cluster's Kubernetes, if it does not. */
export function containerdFault({ site, version }: Run, containerd: string): string | undefined {
  if (isWaived(site.cluster, RUNTIME_CHECK)) return undefined;
  const least = containerdToReach(releaseOf(version), containerd);
  return least && `containerd is ${containerd}, and Kubernetes ${version} needs ${least} or newer`;
}

/** A cluster that already runs on an older containerd must be able to go on growing. */
export async function containerdFaultForJoin(run: Run, containerd: string) {
  const fault = containerdFault(run, containerd);
  if (!fault || run.state.current.status !== 'running') return fault;
  const inUse = await containerdVersionOn((await run.api()).host);
  return inUse !== undefined && !isOlder(containerd, inUse) ? undefined : fault;
}

/** Why a machine may not join the running cluster with the file's version, if it may not. */
export async function skewFault({ run, claim }: Target): Promise<string | undefined> {
  if (run.state.current.status !== 'running') return undefined;
  const isMidway = isControlPlaneHalfUpgraded(run);
  if (isMidway && claim) return `the control plane's upgrade to ${run.version} must finish first`;
  const api = await run.api();
  // Midway the servers differ, and kubeadm gives a new one the stored version.
  const running = isMidway ? `v${await storedVersion(api)}` : await api.version();
  if (minorOf(running) === minorOf(run.version)) return undefined;
  return `the cluster runs ${running}, so set version to that instead of ${run.version}, or upgrade it`;
}

async function cgroupFault(run: Run, host: Host): Promise<string | undefined> {
  if (!releaseOf(run.version).needsCgroupV2) return undefined;
  if (await exists(host, '/sys/fs/cgroup/cgroup.controllers')) return undefined;
  const { cluster } = run.site;
  const [place, settings] =
    run.state.current.status === 'running'
      ? ['the ConfigMap kubelet-config', await storedKubeletSettings(await run.api())]
      : ['overrides.kubeletConfiguration', cluster.overrides.kubeletConfiguration];
  if (settings.failCgroupV1 === false && isWaived(cluster, SYSTEM_CHECK)) return undefined;
  return `it has cgroup v1, and Kubernetes ${run.version} needs v2, or else failCgroupV1: false in ${place} and ${SYSTEM_CHECK} in overrides.nodeRegistration.ignorePreflightErrors`;
}

/** The flags that the next kubelet would get. Editing the cluster file changes none on a node. */
async function* kubeletFlags({ site }: Run, host: Host) {
  for (const { name } of flags.parse(site.cluster.overrides.nodeRegistration.kubeletExtraArgs))
    yield { name, place: 'overrides.nodeRegistration' };
  for (const place of [KUBEADM_FLAGS, ...EXTRA_FLAGS]) {
    const text = (await readFileIfAny(host, place))?.replace(/^\s*#.*/gm, '');
    for (const name of text?.match(/(?<=[\s"'=]--)[\w-]+/g) ?? [])
      if (place !== KUBEADM_FLAGS || name !== PAUSE_FLAG) yield { name, place };
  }
}

/**
 * What would keep the kubelet of the cluster's version from starting on a machine. The pause flag
 * in kubeadm's own file is not one, since an upgrade takes it out.
 */
export async function kubeletObstacles(run: Run, host: Host): Promise<string[]> {
  const obstacles = [await cgroupFault(run, host)].filter((fault) => fault !== undefined);
  const { removedKubeletFlags } = releaseOf(run.version);
  for await (const { name, place } of kubeletFlags(run, host)) {
    if (removedKubeletFlags.includes(name.replaceAll('_', '-')))
      obstacles.push(`kubelet ${run.version} has no flag --${name}, so take it out of ${place}`);
  }
  return obstacles;
}
