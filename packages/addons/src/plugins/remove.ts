import { type Cluster, kinds } from '@nodegroups/kube';
import { Installation, type PlanOptions } from '../changes/installation.js';
import { deleteObject, isAppliedByUs } from '../changes/objects.js';
import type { AddonReport } from '../changes/report.js';
import { accessFor } from './access.js';
import { type DevicePluginName, pluginOf } from './definitions.js';
import type { DevicePlugin } from './device-plugin.js';
import { findCopies, isAtHome, noteLeftAlone, operatorOf } from './installed.js';

/**
 * Deletes a plugin's DaemonSet, and then its account and role. A copy under another name goes only
 * if a deploy has taken it over. While any copy remains, so do the account and role. Repeating it
 * changes nothing.
 */
export async function removeDevicePlugin(
  cluster: Cluster,
  name: DevicePluginName | DevicePlugin,
  options: PlanOptions = {},
): Promise<AddonReport> {
  const plugin = pluginOf(name);
  const installation = new Installation(plugin.name, cluster, options);

  await Installation.run([installation], async () => {
    const copies = await findCopies(installation, plugin);
    const ours = copies.filter(
      (copy) => !operatorOf(copy) && (isAtHome(plugin, copy) || isAppliedByUs(copy)),
    );
    for (const copy of ours) {
      await deleteObject(installation, kinds.DaemonSet, copy);
      const nodes = copy.status?.currentNumberScheduled;
      if (nodes)
        installation.note(`its pods, which offer ${plugin.resource}, leave ${nodes} of the nodes`);
    }

    const others = copies.filter((copy) => !ours.includes(copy));
    for (const copy of others) noteLeftAlone(installation, copy);
    // They may run with these rights.
    if (others.length > 0) return;
    for (const { kind, ref } of accessFor(plugin).toReversed()) {
      const live = await cluster.control(kind).find(ref, { signal: options.signal });
      if (live) await deleteObject(installation, kind, live);
    }
  });
  return installation.report;
}
