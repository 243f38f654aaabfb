import { CloudError, type NodeGroup, type NodeRef, type Operation } from '@nodegroups/core';
import { providerIdsOf, quote, reviseError, toCloudError } from '@nodegroups/core/driver';
import type { Cluster } from '../cluster.js';
import { kinds, type KubeNode } from '../kinds.js';
import { Drain, type DrainOptions, type DrainResult } from './drain.js';

const SCALE_DOWN_DISABLED = 'cluster-autoscaler.kubernetes.io/scale-down-disabled';

/** Those of the drain, and the checks on the machines that may be skipped. */
export interface RetireOptions extends DrainOptions {
  /** Skips the group's minimum. */
  force?: boolean | undefined;
  /**
   * Deletes a running machine that has no Node, and so cannot be drained. By default that is an
   * error, because under the wrong kubeconfig every machine looks that way.
   */
  allowUnregistered?: boolean | undefined;
  /** Retires a Node that has Cluster Autoscaler's `scale-down-disabled` annotation. */
  ignoreScaleDownDisabled?: boolean | undefined;
}

/** The cloud has accepted the delete; the machines go later. */
export interface RetireResult extends DrainResult {
  /** For `waitFor`. */
  readonly operation: Operation;
  /** The names of the Nodes that were removed. */
  readonly nodes: readonly string[];
}

// Azure spells one id in several cases.
const keyOf = (providerId: unknown): string =>
  typeof providerId === 'string' ? providerId.toLowerCase() : '';
const nameOf = (node: KubeNode): string => node.metadata?.name ?? '';

/**
 * Checks that the group can let these machines go, drains them, deletes them, and removes their
 * Nodes. No machine is deleted until all are drained, nor at all unless the cluster's mode is `real`.
 */
export async function retireNodes(
  cluster: Cluster,
  group: NodeGroup,
  machines: readonly NodeRef[],
  options: RetireOptions = {},
): Promise<RetireResult> {
  const { force, signal } = options;
  const drain = new Drain(cluster, options);
  const ids = providerIdsOf(machines, group.id);
  const dryRun = cluster.mode !== 'real';
  // A read-only provider allows the dry run below, and would refuse only after the drain.
  await group.deleteNodes([], { signal, dryRun });
  await group.deleteNodes(ids, { force, signal, dryRun: true });
  const nodes = await nodesOf(cluster, ids, signal);
  assertAccountedFor(group, ids, nodes, options);
  assertMayScaleDown(nodes, options);
  const drained = await drain.run(nodes);

  let operation: Operation;
  try {
    const current = await nodesOf(cluster, ids, signal);
    assertMayScaleDown(current, options);
    // A machine that was still booting may have joined, and been given pods, during the drain.
    const known = new Set(nodes.map(nameOf));
    const latecomer = current.find((node) => !known.has(nameOf(node)));
    if (latecomer) {
      throw new CloudError('conflict', `node ${quote(nameOf(latecomer))} joined during the drain`);
    }
    operation = await group.deleteNodes(ids, { force, signal, dryRun });
  } catch (thrown) {
    const error = toCloudError(thrown);
    const accepted = new Set(error.accepted?.map(keyOf));
    const deleted = nodes.filter((node) => accepted.has(keyOf(node.spec?.providerID)));
    // A machine that may be on its way out must not be given pods.
    for (const node of error.effect === 'unknown' ? nodes : deleted) drain.cordons.keep(node);
    const message = [error.message, ...(await removeNodes(cluster, deleted))].join('; ');
    throw await drain.fail(reviseError(error, { message }));
  }

  const leftovers = await removeNodes(cluster, nodes);
  if (leftovers.length > 0) {
    throw new CloudError('unknown', `the machines are being deleted, but ${leftovers.join('; ')}`, {
      effect: dryRun ? 'none' : 'partial',
      accepted: ids,
    });
  }
  return { ...drained, operation, nodes: nodes.map(nameOf) };
}

async function nodesOf(
  cluster: Cluster,
  ids: readonly string[],
  signal: AbortSignal | undefined,
): Promise<KubeNode[]> {
  const wanted = new Set(ids.map(keyOf));
  const all = await cluster.control(kinds.Node).list({ signal });
  return all.filter((node) => wanted.has(keyOf(node.spec?.providerID)));
}

function assertMayScaleDown(nodes: readonly KubeNode[], options: RetireOptions): void {
  const kept = nodes.find(
    ({ metadata }) => metadata?.annotations?.[SCALE_DOWN_DISABLED] === 'true',
  );
  if (!kept || options.ignoreScaleDownDisabled === true) return;
  throw new CloudError(
    'conflict',
    `cannot retire ${quote(nameOf(kept))}: it is annotated ${SCALE_DOWN_DISABLED}=true (see ignoreScaleDownDisabled)`,
  );
}

/** A kubeconfig for the wrong cluster would otherwise make every machine look empty. */
function assertAccountedFor(
  group: NodeGroup,
  ids: readonly string[],
  nodes: readonly KubeNode[],
  { allowUnregistered }: RetireOptions,
): void {
  const registered = new Set(nodes.map((node) => keyOf(node.spec?.providerID)));
  const states = new Map(group.nodes().map(({ id, state }) => [keyOf(id), state]));
  for (const id of ids.filter((each) => !registered.has(keyOf(each)))) {
    const state = states.get(keyOf(id));
    const missing = `cannot drain ${quote(id)}: no Node of this cluster has that provider id`;
    if (state === 'running' && allowUnregistered !== true) {
      throw new CloudError('not-found', `${missing} (see allowUnregistered)`);
    }
    // The cloud accepts other spellings of an id, under which a Node would be overlooked.
    if (state === undefined && group.belongs(id)) {
      throw new CloudError(
        'not-found',
        `${missing}, and "${group.id}" does not list it as written`,
      );
    }
  }
}

/** Outlives an abort, since the machines are going either way. Returns what went wrong. */
async function removeNodes(cluster: Cluster, nodes: readonly KubeNode[]): Promise<string[]> {
  const control = cluster.control(kinds.Node);
  const results = await Promise.allSettled(nodes.map((node) => control.delete(node)));
  return results.flatMap((result) =>
    result.status === 'rejected' ? [toCloudError(result.reason).message] : [],
  );
}
