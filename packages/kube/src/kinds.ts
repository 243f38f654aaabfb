import type {
  KubernetesObject,
  V1ConfigMap,
  V1DaemonSet,
  V1Lease,
  V1Node,
  V1Pod,
  V1ServiceAccount,
  V2HorizontalPodAutoscaler,
} from '@kubernetes/client-node';

/** A model of `@kubernetes/client-node` as JSON: times are read as strings, and written as either. */
export type Plain<T> = T extends Date
  ? Date | string
  : T extends object
    ? { [K in keyof T]: Plain<T[K]> }
    : T;

/** What every Kubernetes object has. */
export type KubeObject = Plain<KubernetesObject>;

/** An object of a kind that has no model. */
export type Unstructured = KubeObject & Record<string, unknown>;

/** Where objects of type `T` are served. Write one to control any resource. */
export interface Kind<T extends KubeObject = Unstructured> {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  /** If absent, an object is namespaced when it names a namespace. */
  readonly namespaced?: boolean;
  /** For built-in kinds: the lists that the server merges, by path, and the field that keys each. */
  readonly mergeKeys?: Readonly<Record<string, string>>;
  /** Never set: it only carries `T`. */
  readonly model?: T;
}

const CONDITIONS = { 'status.conditions': 'type' };
const CONTAINERS = { 'spec.containers': 'name', 'spec.initContainers': 'name' };

function kindOf<T extends KubeObject>(
  apiVersion: string,
  kind: string,
  scope: 'cluster' | 'namespace',
  mergeKeys?: Kind['mergeKeys'],
): Kind<T> {
  const plural = `${kind.toLowerCase()}s`;
  return { apiVersion, kind, plural, namespaced: scope === 'namespace', mergeKeys };
}

function katalyst(group: string, version: string, kind: string, scope: 'cluster' | 'namespace') {
  return kindOf<Unstructured>(`${group}.katalyst.kubewharf.io/${version}`, kind, scope);
}

type KatalystKindName =
  | 'CustomNodeConfig'
  | 'KatalystCustomConfig'
  | 'CustomNodeResource'
  | 'NodeProfileDescriptor'
  | 'NodeOvercommitConfig'
  | 'ServiceProfileDescriptor'
  | 'ResourceRecommend'
  | 'KatalystVerticalPodAutoscaler'
  | 'VerticalPodAutoscalerRecommendation'
  | 'IntelligentHorizontalPodAutoscaler'
  | 'VirtualWorkload';

// Written out: left to inference, the declaration would spell out every field of every model.
interface KnownKinds extends Readonly<Record<KatalystKindName, Kind>> {
  readonly Node: Kind<KubeNode>;
  readonly Pod: Kind<KubePod>;
  readonly HorizontalPodAutoscaler: Kind<Plain<V2HorizontalPodAutoscaler>>;
  readonly ConfigMap: Kind<Plain<V1ConfigMap>>;
  readonly DaemonSet: Kind<Plain<V1DaemonSet>>;
  readonly Lease: Kind<Plain<V1Lease>>;
  readonly ServiceAccount: Kind<Plain<V1ServiceAccount>>;
}

/**
 * The kinds that are known by name.
 *
 * Built in, and typed: `Node`, `Pod`, `ConfigMap`, `ServiceAccount`, `DaemonSet`, `Lease` and
 * `HorizontalPodAutoscaler`.
 *
 * Katalyst's, by API group under `katalyst.kubewharf.io`:
 *
 * - `config`: `CustomNodeConfig`, `KatalystCustomConfig`
 * - `node`: `CustomNodeResource`, `NodeProfileDescriptor`
 * - `overcommit`: `NodeOvercommitConfig`
 * - `workload`: `ServiceProfileDescriptor`
 * - `recommendation`: `ResourceRecommend`
 * - `autoscaling`: `KatalystVerticalPodAutoscaler`, `VerticalPodAutoscalerRecommendation`,
 *   `IntelligentHorizontalPodAutoscaler`, `VirtualWorkload`
 */
export const kinds: KnownKinds = {
  Node: kindOf('v1', 'Node', 'cluster', CONDITIONS),
  Pod: kindOf('v1', 'Pod', 'namespace', { ...CONDITIONS, ...CONTAINERS }),
  HorizontalPodAutoscaler: kindOf(
    'autoscaling/v2',
    'HorizontalPodAutoscaler',
    'namespace',
    CONDITIONS,
  ),
  ConfigMap: kindOf('v1', 'ConfigMap', 'namespace'),
  DaemonSet: kindOf('apps/v1', 'DaemonSet', 'namespace'),
  Lease: kindOf('coordination.k8s.io/v1', 'Lease', 'namespace'),
  ServiceAccount: kindOf('v1', 'ServiceAccount', 'namespace'),

  CustomNodeConfig: katalyst('config', 'v1alpha1', 'CustomNodeConfig', 'cluster'),
  KatalystCustomConfig: katalyst('config', 'v1alpha1', 'KatalystCustomConfig', 'namespace'),
  CustomNodeResource: katalyst('node', 'v1alpha1', 'CustomNodeResource', 'cluster'),
  NodeProfileDescriptor: katalyst('node', 'v1alpha1', 'NodeProfileDescriptor', 'cluster'),
  NodeOvercommitConfig: katalyst('overcommit', 'v1alpha1', 'NodeOvercommitConfig', 'cluster'),
  ServiceProfileDescriptor: katalyst(
    'workload',
    'v1alpha1',
    'ServiceProfileDescriptor',
    'namespace',
  ),
  ResourceRecommend: katalyst('recommendation', 'v1alpha1', 'ResourceRecommend', 'namespace'),
  KatalystVerticalPodAutoscaler: katalyst(
    'autoscaling',
    'v1alpha1',
    'KatalystVerticalPodAutoscaler',
    'namespace',
  ),
  VerticalPodAutoscalerRecommendation: katalyst(
    'autoscaling',
    'v1alpha1',
    'VerticalPodAutoscalerRecommendation',
    'namespace',
  ),
  IntelligentHorizontalPodAutoscaler: katalyst(
    'autoscaling',
    'v1alpha2',
    'IntelligentHorizontalPodAutoscaler',
    'namespace',
  ),
  VirtualWorkload: katalyst('autoscaling', 'v1alpha2', 'VirtualWorkload', 'namespace'),
};

/** `V1Node` as JSON. It also fits wherever a provider takes a node. */
export type KubeNode = Plain<V1Node>;
/** `V1Pod` as JSON, with times read as strings. */
export type KubePod = Plain<V1Pod>;
