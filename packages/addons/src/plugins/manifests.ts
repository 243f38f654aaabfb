import type { V1Container, V1PodSpec, V1SecurityContext } from '@kubernetes/client-node';
import { CloudError, type Taint } from '@nodegroups/core';
import { isValidLabel, isValidTaint, quote } from '@nodegroups/core/driver';
import { kinds, type Plain, type Unstructured } from '@nodegroups/kube';
import { regionalImage } from '../images/regional.js';
import type { Registry } from '../images/registries.js';
import { isUpgrade } from '../images/upgrade.js';
import { accessFor } from './access.js';
import { type DevicePluginName, pluginOf } from './definitions.js';
import { assertPlugin, type DevicePlugin, isImage, SOCKETS } from './device-plugin.js';
import {
  containerOf,
  type DaemonSet,
  homeOf,
  isSamePath,
  mountAt,
  usesOurAccount,
} from './installed.js';
import { INSTANCE_TYPE_LABEL, termsFor, widen } from './placement.js';
import { tolerationsFor } from './tolerations.js';

type Container = Plain<V1Container>;
type PodSpec = Plain<V1PodSpec>;

const NO_PRIVILEGES = { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } };

/** Which image a plugin runs, and on which nodes. */
export interface ManifestOptions {
  /** Replaces the default, and whatever runs now, even with an older version. It may start with `%s.dkr.ecr.%s.%s/`. */
  image?: string | undefined;
  /** For an image in the regional registry, as EFA's is. */
  region?: string | undefined;
  registry?: Registry | undefined;
  /** The taints of the nodes that the plugin must run on. */
  taints?: readonly Taint[] | undefined;
  /** Types to run on besides those that the instance-type table says have the device. */
  instanceTypes?: readonly string[] | undefined;
  /** Runs on EKS Auto Mode's nodes too, which normally bring their own plugin. */
  includeAutoMode?: boolean | undefined;
}

/** The plugin's objects as plain JSON, in the order in which to create them. */
export function devicePluginManifests(
  name: DevicePluginName,
  options: ManifestOptions = {},
): Unstructured[] {
  return ownPluginManifests(pluginOf(name), options);
}

/** `devicePluginManifests`, for a plugin of your own. */
export function ownPluginManifests(
  plugin: DevicePlugin,
  options: ManifestOptions = {},
): Unstructured[] {
  assertPlugin(plugin);
  return structuredClone([
    ...accessFor(plugin).map(({ build }) => build()),
    daemonSetFor(plugin, options),
  ]);
}

/** The image that is asked for; or else the default, unless `current` is not surely older. */
export function imageFor(plugin: DevicePlugin, options: ManifestOptions, current?: string): string {
  const image = regionalImage(
    options.image ?? plugin.container.image,
    options.region,
    options.registry,
  );
  return options.image !== undefined || current === undefined || isUpgrade(current, image)
    ? image
    : current;
}

/**
 * For server-side apply, which merges it into `live` by the names of containers and volumes. So it takes
 * those names from `live`, and keeps all that the plugin needs to go on running where it does now.
 */
export function daemonSetFor(
  plugin: DevicePlugin,
  options: ManifestOptions,
  live?: DaemonSet,
): DaemonSet {
  assertValid(options);
  const { labels = { name: plugin.daemonSet }, tolerations = [] } = plugin;
  const livePod = live?.spec?.template.spec;
  const current = containerOf(plugin, live);
  const image = imageFor(plugin, options, current?.image);
  const mounts = mountsFor(plugin, current, livePod);
  // A selector can never change, so one from another installer stays.
  const selector = live?.spec?.selector ?? { matchLabels: labels };
  const initContainers =
    plugin.pod?.initContainers ?? helpersOf(current, image, livePod?.initContainers);

  return {
    apiVersion: kinds.DaemonSet.apiVersion,
    kind: kinds.DaemonSet.kind,
    metadata: homeOf(plugin),
    spec: {
      selector,
      updateStrategy: { type: 'RollingUpdate' },
      template: {
        metadata: { labels: { ...labels, ...selector.matchLabels } },
        spec: {
          priorityClassName: 'system-node-critical',
          ...plugin.pod,
          ...(usesOurAccount(plugin, live) && { serviceAccountName: plugin.daemonSet }),
          ...affinityFor(plugin, options, livePod),
          ...(initContainers.length > 0 && { initContainers }),
          tolerations: tolerationsFor(tolerations, options.taints ?? [], livePod?.tolerations),
          containers: [
            {
              ...plugin.container,
              name: current?.name ?? plugin.container.name,
              image,
              securityContext: securityContextFor(plugin, current),
              volumeMounts: [
                ...mounts.map(({ mount }) => mount),
                ...(plugin.container.volumeMounts ?? []),
              ],
            },
            ...helpersOf(current, image, livePod?.containers),
          ],
          volumes: [...mounts.map(({ volume }) => volume), ...(plugin.pod?.volumes ?? [])],
        },
      },
    },
  };
}

/**
 * NVIDIA's chart runs helpers from the plugin's image, which move to `image` with it. One that is out of
 * step is named too: an apply that left it out would erase the image that an earlier one set.
 */
function helpersOf(
  current: Container | undefined,
  image: string,
  containers: readonly Container[] = [],
): Container[] {
  const nameOf = (container?: Container) => container?.image?.split('/').at(-1)?.split(/[:@]/)[0];
  return containers
    .filter((each) => each !== current && nameOf(each) === nameOf(current))
    .map((each) => ({
      name: each.name,
      image: each.image === current?.image ? image : each.image,
    }));
}

/** A running container keeps its privileges: its version may need them. */
function securityContextFor(
  plugin: DevicePlugin,
  current: Container | undefined,
): V1SecurityContext {
  const own = plugin.container.securityContext;
  const base = current ? current.securityContext : own?.privileged ? {} : NO_PRIVILEGES;
  const context = { ...base, ...own };
  // The server refuses a privileged container that may not gain privileges.
  return context.privileged ? { ...context, allowPrivilegeEscalation: true } : context;
}

function mountsFor(
  plugin: DevicePlugin,
  current: Container | undefined,
  livePod: PodSpec | undefined,
) {
  const { mounts = [] } = plugin;
  const hasSockets =
    mounts.some(({ path }) => isSamePath(path, SOCKETS.path)) ||
    mountAt(plugin.container, SOCKETS.path);
  return [...(hasSockets ? [] : [SOCKETS]), ...mounts].map(({ path, type, readOnly, ...own }) => {
    const mount = mountAt(current, path);
    const volume = livePod?.volumes?.find(({ name }) => name === mount?.name);
    // Such as the sockets of a kubelet that keeps its files elsewhere.
    if (mount && volume && !isSamePath(volume.hostPath?.path, path)) return { mount, volume };
    const { name, mountPath } = mount ?? { name: own.name, mountPath: path };
    return {
      mount: { name, mountPath, ...(readOnly && { readOnly }) },
      volume: { name, hostPath: { path, ...(type && { type }) } },
    };
  });
}

function affinityFor(
  plugin: DevicePlugin,
  options: ManifestOptions,
  livePod: PodSpec | undefined,
): Pick<PodSpec, 'affinity'> {
  const live = livePod?.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution;
  // It runs everywhere, so any affinity would take it off some node.
  if (livePod && !live) return {};
  const nodeSelectorTerms = widen(
    live?.nodeSelectorTerms ?? [],
    termsFor(plugin, options),
    options,
  );
  if (nodeSelectorTerms.length === 0) {
    throw new CloudError(
      'invalid-argument',
      `device plugin ${quote(plugin.name)} matches no instance type`,
    );
  }
  return {
    affinity: {
      nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } },
    },
  };
}

function assertValid({ image, taints = [], instanceTypes: types = [] }: ManifestOptions): void {
  const refuse = (value: unknown, what: string): never => {
    throw new CloudError('invalid-argument', `${quote(value)} is not ${what}`);
  };
  if (image !== undefined && !isImage(image)) refuse(image, 'an image');
  for (const list of [taints, types]) if (!Array.isArray(list)) refuse(list, 'a list');
  for (const taint of taints) {
    if (typeof taint?.key !== 'string' || !isValidTaint(taint))
      refuse(JSON.stringify(taint), 'a taint');
  }
  for (const type of types) {
    if (!type || !isValidLabel(INSTANCE_TYPE_LABEL, type)) refuse(type, 'an instance type');
  }
}
