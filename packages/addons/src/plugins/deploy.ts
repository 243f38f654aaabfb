import type { NodeGroup } from '@nodegroups/core';
import { assertNumber, quote } from '@nodegroups/core/driver';
import { type Cluster, kinds, type ObjectRef } from '@nodegroups/kube';
import { Installation, type PlanOptions } from '../changes/installation.js';
import { applyObject } from '../changes/objects.js';
import type { AddonReport } from '../changes/report.js';
import { accessFor } from './access.js';
import { type DevicePluginName, pluginOf, pluginsWith } from './definitions.js';
import { assertPlugin, type DevicePlugin } from './device-plugin.js';
import {
  containerOf,
  type DaemonSet,
  findCopies,
  homeOf,
  isAtHome,
  noteLeftAlone,
  operatorOf,
  refOf,
  usesOurAccount,
} from './installed.js';
import { daemonSetFor, imageFor, type ManifestOptions } from './manifests.js';
import { needsOf } from './needs.js';
import { withoutOwnNodes } from './placement.js';
import { awaitReady } from './readiness.js';

const DEFAULT_TIMEOUT_MS = 300_000;

/** Whether, and how long, to wait for a plugin's rollout. */
export interface DeployOptions extends PlanOptions {
  /**
   * Waits until the pods are ready. Defaults to true; a plan never waits. If no node needs the
   * plugin yet, the deploy succeeds with a note.
   */
  wait?: boolean | undefined;
  /** For each plugin's wait. Defaults to 5 minutes. */
  timeoutMs?: number | undefined;
}

/** Taints and instance types come from the groups, and so does the region unless it is given. */
export interface NeededPluginsOptions
  extends DeployOptions, Pick<ManifestOptions, 'region' | 'registry' | 'includeAutoMode'> {
  images?: Partial<Record<DevicePluginName, string | undefined>> | undefined;
  /** Your own, besides the built-in ones. One with a built-in plugin's name replaces it. */
  plugins?: readonly DevicePlugin[] | undefined;
}

/**
 * Creates or updates one device plugin. Repeating it changes nothing.
 *
 * It finds an existing copy in any namespace, by the names that eksctl and the makers' charts give
 * its DaemonSet or container, and updates it there by server-side apply:
 *
 * - It only adds to tolerations, instance types, labels, privileges, the account and the role. A
 *   copy with no affinity gets none.
 * - It keeps the selector, a `nodeSelector`, and the names of the container and volumes.
 * - It moves to the default image only if that is a later version from the same repository. A newer
 *   image, a mirror's, or a tag that is no version stays, with a note.
 * - If there are several copies, it updates only the one with the plugin's own name in
 *   `kube-system`. That one gains only the types and taints asked for, since the others may serve
 *   the rest.
 */
export async function deployDevicePlugin(
  cluster: Cluster,
  name: DevicePluginName,
  options: DeployOptions & ManifestOptions = {},
): Promise<AddonReport> {
  return deployOwnPlugin(cluster, pluginOf(name), options);
}

/**
 * `deployDevicePlugin`, for a plugin of your own. The plugin's image is only a default: to go back
 * a version, or to a tag that is no version, pass `image`.
 */
export async function deployOwnPlugin(
  cluster: Cluster,
  plugin: DevicePlugin,
  options: DeployOptions & ManifestOptions = {},
): Promise<AddonReport> {
  assertPlugin(plugin);
  const job = jobFor(cluster, plugin, options);
  await runJobs([job], options);
  return job.installation.report;
}

/**
 * Deploys each plugin that one of `groups` needs, tolerating those groups' taints. It removes none.
 * A note names any group that needs a plugin but has neither an instance type nor the plugin's
 * `nodeLabels`.
 */
export async function deployNeededPlugins(
  cluster: Cluster,
  groups: readonly NodeGroup[],
  options: NeededPluginsOptions = {},
): Promise<AddonReport[]> {
  const plugins = pluginsWith(options.plugins ?? []);
  const images = new Map(Object.entries(options.images ?? {}));
  // A misspelt name would otherwise deploy the default image in silence.
  for (const name of images.keys()) pluginOf(name);
  const needs = await needsOf(groups, plugins, options);
  const jobs = needs.map(({ plugin, unselectedGroupIds, region, ...need }) => {
    const job = jobFor(cluster, plugin, {
      ...options,
      ...need,
      region: options.region ?? region,
      image: images.get(plugin.name),
    });
    const labels = plugin.nodeLabels
      ? `the labels ${JSON.stringify(plugin.nodeLabels)}`
      : 'one of its instance types';
    for (const id of unselectedGroupIds)
      job.installation.note(
        `group ${quote(id)} needs it, but only nodes with ${labels} are selected`,
      );
    return job;
  });
  await runJobs(jobs, options);
  return jobs.map(({ installation }) => installation.report);
}

function jobFor(cluster: Cluster, plugin: DevicePlugin, options: PlanOptions & ManifestOptions) {
  const installation = new Installation(plugin.name, cluster, options);
  // Built once in advance, so that bad options fail before any plugin is written.
  daemonSetFor(plugin, options);
  return { installation, write: () => install(installation, plugin, options) };
}

/** Never adds a second copy, which would fight the first for the devices. Gives what it wrote to. */
async function install(
  installation: Installation,
  plugin: DevicePlugin,
  options: ManifestOptions,
): Promise<ObjectRef | undefined> {
  const copies = await findCopies(installation, plugin);
  // Several under other names share out the nodes by a scheme that we do not know.
  const chosen = copies.find(
    (copy) => !operatorOf(copy) && (copies.length === 1 || isAtHome(plugin, copy)),
  );
  for (const copy of copies) if (copy !== chosen) noteLeftAlone(installation, copy);
  if (!chosen && copies.length > 0) return undefined;
  if (chosen) noteWhatStays(installation, plugin, options, chosen);

  for (const { kind, ref, build } of usesOurAccount(plugin, chosen) ? accessFor(plugin) : [])
    await applyObject(installation, kind, ref, build);
  const ref = chosen ? refOf(chosen) : homeOf(plugin);
  const hasRivals = copies.length > 1;
  if (hasRivals)
    installation.note('beside another copy, it gains only the types and taints that are asked for');
  await applyObject(installation, kinds.DaemonSet, ref, (live) =>
    daemonSetFor(hasRivals ? withoutOwnNodes(plugin) : plugin, options, live),
  );
  return ref;
}

function noteWhatStays(
  installation: Installation,
  plugin: DevicePlugin,
  options: ManifestOptions,
  live: DaemonSet,
): void {
  const wanted = imageFor(plugin, options);
  const image = imageFor(plugin, options, containerOf(plugin, live)?.image);
  if (image !== wanted)
    installation.note(
      `it keeps its image ${image}, since ${wanted} is not a later one of that repository (see image)`,
    );
  const nodeSelector = live.spec?.template.spec?.nodeSelector;
  if (nodeSelector && !plugin.pod?.nodeSelector)
    installation.note(
      `it keeps its nodeSelector, and so runs only on nodes with the labels ${JSON.stringify(nodeSelector)}`,
    );
}

/** Writes all before it waits for any, so that one slow plugin does not keep the others away. */
function runJobs(
  jobs: readonly ReturnType<typeof jobFor>[],
  options: DeployOptions,
): Promise<void> {
  const { wait = true, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  assertNumber('timeoutMs', timeoutMs, 'a positive number');
  return Installation.run(
    jobs.map(({ installation }) => installation),
    async () => {
      const written = [];
      for (const { installation, write } of jobs)
        written.push({ installation, ref: await write() });
      for (const { installation, ref } of written) {
        if (ref && wait && !installation.isPlan) await awaitReady(installation, ref, timeoutMs);
      }
    },
  );
}
