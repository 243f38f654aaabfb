import { CloudError, type CloudProvider } from '@nodegroups/core';
import type { Compute } from './calls/compute.js';
import { ManagerCalls } from './calls/manager-calls.js';
import { ManagedInstanceGroup } from './groups/managed-instance-group.js';
import { targetOf } from './groups/manager.js';
import { vmPathsOf } from './groups/named-changes.js';
import { parseGroupLink } from './links.js';

/** Single requests about one group. Machines go by their provider ids. */
export interface GceProbe {
  readonly readLagMs: number;
  readTarget(): Promise<number>;
  /** The names of the machines that have a per-instance config. */
  readConfigs(): Promise<string[]>;
  /** Resolves with the name of the operation, once that has succeeded. */
  deleteInstances(ids: readonly string[], requestId: string): Promise<string>;
}

export const connections = new WeakMap<CloudProvider, { compute: Compute; readOnly?: boolean }>();

/**
 * How `nodegroups verify` learns what Google does. Its writes skip every safety rule, so an autoscaler
 * has no use for it.
 */
export function probeGceGroup(provider: CloudProvider, groupId: string): GceProbe {
  const connection = connections.get(provider);
  const group = provider.nodeGroup(groupId);
  const address = group instanceof ManagedInstanceGroup && parseGroupLink(group.url);
  if (!connection || !address)
    throw new CloudError('unsupported', 'the provider is not one that createGceProvider returned');
  const { compute, readOnly } = connection;
  // A new one each time, since one would not send a request id twice.
  const calls = (): ManagerCalls => new ManagerCalls(compute, group.id, address);

  return {
    readLagMs: compute.readLagMs,
    readTarget: async () => targetOf(await calls().get()),
    readConfigs: async () => (await calls().perInstanceConfigs()).map(({ name }) => name),
    async deleteInstances(ids, writeId) {
      if (readOnly) throw new CloudError('permission-denied', 'a read-only provider cannot probe');
      return calls().change('deleteInstances', { instances: vmPathsOf(ids) }, { writeId });
    },
  };
}
