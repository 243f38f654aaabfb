// Whether machines have a Node, and whether that is Ready.
import { CloudError, type Instance } from '@nodegroups/core';
import { throwIfAborted, toCloudError } from '@nodegroups/core/driver';
import type { Cluster } from '@nodegroups/kube';
import type { Terminal } from '../output/terminal.js';

const POLL_MS = 5000;
/** Cluster Autoscaler's own limit for a launch. */
const PATIENCE_MINUTES = 15;

/** Lists the Nodes, and gives the test for a machine, which says `undefined` if it has none. */
export async function nodeStatesIn(
  cluster: Cluster,
  signal: AbortSignal | undefined,
): Promise<(machine: Instance) => 'ready' | 'unready' | undefined> {
  const { kinds } = await import('@nodegroups/kube');
  const nodes = await cluster.control(kinds.Node).list({ signal });
  const states = new Map(
    nodes.map(({ spec, status }) => {
      const isReady = status?.conditions?.some((it) => it.type === 'Ready' && it.status === 'True');
      // Azure spells one id in several cases.
      return [spec?.providerID?.toLowerCase(), isReady ? 'ready' : 'unready'] as const;
    }),
  );
  return ({ id }) => states.get(id.toLowerCase());
}

/** A rejection has the machine deleted with no drain, so a cluster that does not answer causes none. */
export async function awaitReadyNode(
  cluster: Cluster,
  terminal: Terminal,
  machine: Instance,
  signal: AbortSignal | undefined,
): Promise<void> {
  const { clock } = cluster;
  const deadline = clock.now() + PATIENCE_MINUTES * 60_000;
  for (; ; await clock.sleep(POLL_MS, signal)) {
    const stateOf = await nodeStatesIn(cluster, signal).catch((thrown: unknown) => {
      throwIfAborted(signal);
      terminal.warn(toCloudError(thrown).message);
    });
    if (!stateOf) continue;
    if (stateOf(machine) === 'ready') return;
    if (clock.now() >= deadline)
      throw new CloudError('timeout', `it has no Ready Node after ${PATIENCE_MINUTES} minutes`);
  }
}
