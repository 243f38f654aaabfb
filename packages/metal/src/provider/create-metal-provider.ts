import {
  CloudError,
  type CloudProvider,
  createProvider,
  type ProviderOptions,
} from '@nodegroups/core';
import { NVIDIA_LABEL } from '../phases/nvidia.js';
import { assertBuilt, type ClusterOptions, openSite } from '../site.js';
import { groupNameOf } from '../workers/claims.js';
import { Background } from './background.js';
import { Pool } from './pool.js';
import { Templates } from './templates.js';

export interface MetalProviderOptions
  extends Omit<ProviderOptions, 'autoDiscovery'>, ClusterOptions {}

/**
 * Offers the groups of a built cluster's file: those that `nodes` names, or else all of them.
 * Unless it is `readOnly`, it holds the state file's lock, and resumes unfinished joins and
 * deletes. With `readOnly`, it follows the state that another process writes.
 *
 * An increase chooses machines that failed before last. `quota()` counts the free ones.
 *
 * A provider id is `metal://<cluster>/<group>/<address>/<random>`. It is new for each join, so a
 * late delete cannot hit a machine's next life. `nativeId` is the address, which `describeNodes`
 * gives too. `hostname` is the machine's `name` in the cluster file, if it has one. `createdAt` is
 * when it was claimed, if the state file says; for a failed join, only `describeNodes` gives that.
 * None of these needs SSH. A machine's type, health, power and drift are not known.
 *
 * `deleteNodes` with `replace` gives each replacement a free machine. If none is free, the
 * replacement waits for the machine that it replaces, which is drained, reset and joined again.
 * Meanwhile the group lists both, as `deleting` and `creating`. If that machine is dead, its
 * replacement waits until you delete it. Such waits and the marks of rolls are in the state file,
 * so the next process can finish them.
 */
export async function createMetalProvider(options: MetalProviderOptions): Promise<CloudProvider> {
  if ((options as ProviderOptions).autoDiscovery?.length) {
    const message = 'bare metal has no auto-discovery: the cluster file lists the groups';
    throw new CloudError('invalid-argument', message);
  }
  const site = await openSite(options, options.readOnly ? 'read' : 'write');
  const { name, groups } = site.cluster;
  const shared = { background: new Background(site), templates: new Templates(site) };
  const listing = groups.map((group) => ({
    id: group.name,
    driver: new Pool(site, group, shared),
    bounds: options.nodes?.length ? undefined : { minSize: group.minSize, maxSize: group.maxSize },
  }));

  return createProvider(
    {
      name: 'metal',
      gpu: { labels: [NVIDIA_LABEL], types: [] },
      machineKey: (id) => (groupNameOf(name, id) === undefined ? undefined : id),
      groupNameOf: (id) => groupNameOf(name, id),
      async list() {
        assertBuilt(site);
        return listing;
      },
      async close() {
        shared.templates.close();
        await shared.background.close();
        await site.state.unlock();
      },
    },
    options,
  );
}
