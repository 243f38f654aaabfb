import {
  type CallOptions,
  type Clock,
  CloudError,
  type ProviderOptions,
  systemClock,
} from '@nodegroups/core';
import {
  assertList,
  quote,
  refuseDryRun,
  reviseError,
  safeEmitter,
  throwIfAborted,
  toCloudError,
} from '@nodegroups/core/driver';
import { contradictions } from './cluster-file/contradictions.js';
import { loadCluster } from './cluster-file/load.js';
import type { PhaseProgress } from './engine/progress.js';
import type { Site } from './engine/run.js';
import { whyNotSkippable } from './phases/names.js';
import type { Connect } from './ssh/connection.js';
import { connectBySsh } from './ssh/ssh-connection.js';
import { StateFile } from './state/state-file.js';

export interface ClusterOptions extends CallOptions {
  /**
   * The path of the cluster file: YAML or JSON, in UTF-8 or UTF-16. It is read once, at the start.
   */
  clusterFile: string;
  /**
   * Skipped as well as those that the file lists. These cannot be skipped: `Clean`, `Membership`,
   * `ClusterComplete`, `Certs`, `JoinNode`, `Drain`, `Reset`, `DeleteNode`, `KubeadmUpgrade` and
   * `KubeletUpgrade`.
   */
  skipPhases?: readonly string[] | undefined;
  /** What it throws is ignored. */
  onProgress?: ((progress: PhaseProgress) => void) | undefined;
  /** Replaces SSH, for a bastion or a test. Checking host keys is then its job. */
  connect?: Connect | undefined;
  clock?: Clock | undefined;
}

export function assertBuilt({ cluster, state }: Site): void {
  if (state.current.status === 'running') return;
  throw new CloudError(
    'invalid-config',
    `the cluster ${quote(cluster.name)} is not built yet, by its state file ${quote(cluster.stateFile)}; create it first`,
  );
}

/** Loads a cluster and its state. With `write`, the caller must unlock the state when it is done. */
export async function openSite(options: ClusterOptions, access: 'read' | 'write'): Promise<Site> {
  const { skipPhases = [], clock = systemClock, onProgress } = options;
  throwIfAborted(options.signal);
  assertList('skipPhases', skipPhases);
  for (const name of skipPhases) {
    const reason = whyNotSkippable(name);
    if (reason) throw new CloudError('invalid-argument', `skipPhases: ${quote(name)} ${reason}`);
  }
  const file = await loadCluster(options.clusterFile);
  const cluster = { ...file, skipPhases: [...file.skipPhases, ...skipPhases] };

  const state = new StateFile(cluster.stateFile, cluster.name);
  if (access === 'write') await state.lock();
  const faults = [...contradictions(cluster, state.current)];
  if (faults.length > 0) {
    await state.unlock();
    const message = `the cluster file does not fit the cluster: ${faults.join('; ')}`;
    throw new CloudError('invalid-config', message);
  }

  const connect: Connect = async (address, { signal }) => {
    const login = cluster.logins.get(address);
    if (!login) throw new CloudError('not-found', `${address} is not in the cluster file`);
    return options.connect?.(address, { signal }) ?? connectBySsh(login, signal);
  };
  return { cluster, state, clock, connect, report: safeEmitter(onProgress) };
}

/** Holds the lock for `work`. A failure says whether any machine may have changed. */
export async function changeSite(
  options: ClusterOptions,
  work: (site: Site) => Promise<void>,
  planner = 'planCluster',
): Promise<void> {
  refuseDryRun(options, `use ${planner}`);
  // One set of options often serves the provider too, which does honour this.
  if ((options as ProviderOptions).readOnly)
    throw new CloudError('invalid-argument', `this call cannot be readOnly: use ${planner}`);
  const site = await openSite(options, 'write');
  let effect: CloudError['effect'] = 'none';
  const report = (progress: PhaseProgress): void => {
    if (progress.status === 'working') effect = 'partial';
    site.report(progress);
  };
  try {
    await work({ ...site, report });
  } catch (error) {
    throw reviseError(toCloudError(error), { effect });
  } finally {
    await site.state.unlock();
  }
}
