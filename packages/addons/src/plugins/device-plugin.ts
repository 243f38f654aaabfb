import type { V1Container, V1PodSpec, V1PolicyRule, V1Toleration } from '@kubernetes/client-node';
import type { AwsInstanceType } from '@nodegroups/aws';
import { CloudError } from '@nodegroups/core';
import { isRecord, isValidLabel, quote } from '@nodegroups/core/driver';
import type { Plain } from '@nodegroups/kube';

/** A folder of the node, which the plugin sees at the same path. */
export interface HostMount {
  readonly name: string;
  readonly path: string;
  /** A `hostPath` type, such as `DirectoryOrCreate`. */
  readonly type?: string | undefined;
  readonly readOnly?: boolean | undefined;
}

/** A device plugin. Without `runsOn`, `instanceTypes` or `nodeLabels`, it runs on every Linux node. */
export interface DevicePlugin {
  /** What reports call it. */
  readonly name: string;
  /** The name of its DaemonSet in `kube-system`, and of its account and role. */
  readonly daemonSet: string;
  /** What it lets a node advertise. A group whose template has some needs the plugin. */
  readonly resource: string;
  /** It gets no privileges but those that its `securityContext` asks for. */
  readonly container: Plain<V1Container> & { image: string };
  /** Its pods' labels. Defaults to `name: <daemonSet>`. */
  readonly labels?: Readonly<Record<string, string>> | undefined;
  readonly pod?: Omit<Plain<V1PodSpec>, 'containers' | 'affinity' | 'tolerations'> | undefined;
  /** The kubelet's folder of plugin sockets is always mounted. */
  readonly mounts?: readonly HostMount[] | undefined;
  readonly tolerations?: readonly V1Toleration[] | undefined;
  /** With these it gets an account and a ClusterRole. */
  readonly rules?: readonly V1PolicyRule[] | undefined;
  /** Picks types from the instance-type table. */
  readonly runsOn?: ((type: AwsInstanceType) => boolean) | undefined;
  /** More types to run on. */
  readonly instanceTypes?: readonly string[] | undefined;
  /** Also matches SageMaker's `ml.` forms of those types. */
  readonly runsOnSageMaker?: boolean | undefined;
  /** It also runs on a node of any type that has all these labels. */
  readonly nodeLabels?: Readonly<Record<string, string>> | undefined;
  /** The values of `eks.amazonaws.com/compute-type` to stay away from. */
  readonly avoids?: readonly string[] | undefined;
  /** What other installers call its DaemonSet, and its container in a DaemonSet of any name. */
  readonly knownAs?:
    | {
        readonly daemonSets?: readonly string[] | undefined;
        readonly containers?: readonly string[] | undefined;
      }
    | undefined;
}

export const SOCKETS: HostMount = {
  name: 'device-plugin',
  path: '/var/lib/kubelet/device-plugins',
};

export const isImage = (value: unknown): boolean =>
  typeof value === 'string' && /^\S+$/.test(value);

type Check = readonly [isValid: (value: unknown) => boolean, what: string];

const isName = (value: unknown): boolean => typeof value === 'string' && isValidLabel(value, '');
const listOf = (isItem: (value: unknown) => boolean) => (value: unknown) =>
  Array.isArray(value) && value.every(isItem);
const optional = ([isValid, what]: Check): Check => [
  (value) => value === undefined || isValid(value),
  what,
];

const NAMES = optional([listOf(isName), 'a list of names']);
const OBJECTS = optional([listOf(isRecord), 'a list of objects']);
const LABELS = optional([
  (value) =>
    isRecord(value) &&
    Object.keys(value).length > 0 &&
    Object.entries(value).every(
      ([key, text]) => typeof text === 'string' && isValidLabel(key, text),
    ),
  'one or more labels',
]);

/** The API server checks the inside of Kubernetes' own types. */
const CHECKS: Record<keyof DevicePlugin, Check> = {
  name: [isName, 'a name'],
  daemonSet: [isName, 'a name'],
  resource: [isName, "a resource's name"],
  container: [
    (value) => isRecord(value) && isName(value.name) && isImage(value.image),
    'a container with a name and an image',
  ],
  labels: LABELS,
  pod: optional([
    (value) => isRecord(value) && !(value.containers ?? value.affinity ?? value.tolerations),
    "a pod's spec without containers, affinity or tolerations",
  ]),
  mounts: optional([
    listOf((value) => isRecord(value) && isName(value.name) && typeof value.path === 'string'),
    'a list of mounts, each with a name and a path',
  ]),
  tolerations: OBJECTS,
  rules: OBJECTS,
  runsOn: optional([(value) => typeof value === 'function', 'a function']),
  instanceTypes: NAMES,
  runsOnSageMaker: optional([(value) => typeof value === 'boolean', 'true or false']),
  nodeLabels: LABELS,
  avoids: NAMES,
  knownAs: optional([
    (value) => isRecord(value) && Object.values(value).every(NAMES[0]),
    'lists of names',
  ]),
};

/** An unknown member is refused too: a misspelt `nodeLabels` would put the plugin on every node. */
export function assertPlugin(plugin: unknown): asserts plugin is DevicePlugin {
  if (!isRecord(plugin))
    throw new CloudError('invalid-argument', `${quote(plugin)} is not a device plugin`);
  const refusal = (why: string) =>
    new CloudError('invalid-argument', `device plugin ${quote(plugin.name)}: ${why}`);
  const unknown = Object.keys(plugin).find((key) => !Object.hasOwn(CHECKS, key));
  if (unknown !== undefined) throw refusal(`${quote(unknown)} is not known`);
  for (const [key, [isValid, what]] of Object.entries(CHECKS))
    if (!isValid(plugin[key])) throw refusal(`${key} must be ${what}`);
}
