// The built-in device plugins. Names, images and settings are those of the makers' own manifests:
// for EFA, AWS's Helm chart v0.5.30, and for Neuron, its chart 1.10.0.
import type { V1PolicyRule, V1Toleration } from '@kubernetes/client-node';
import { CloudError } from '@nodegroups/core';
import { assertList, quote } from '@nodegroups/core/driver';
import { REGIONAL_HOST } from '../images/regional.js';
import { assertPlugin, type DevicePlugin, SOCKETS } from './device-plugin.js';
import {
  UNLISTED_EFA_TYPES,
  UNLISTED_NEURON_TYPES,
  UNLISTED_NVIDIA_TYPES,
} from './unlisted-types.js';

/**
 * The built-in plugins, each with its DaemonSet in `kube-system` and its default image:
 *
 * - `nvidia`, for NVIDIA GPUs: `nvidia-device-plugin-daemonset`, from
 *   `nvcr.io/nvidia/k8s-device-plugin:v0.20.0`.
 * - `neuron`, for Inferentia and Trainium: `neuron-device-plugin`, with an account and a role of
 *   that name, from `public.ecr.aws/neuron/neuron-device-plugin:2.32.0.0`.
 * - `efa`, for Elastic Fabric Adapters: `aws-efa-k8s-device-plugin`, from
 *   `eks/aws-efa-k8s-device-plugin:v0.5.20` in EKS's regional registry.
 */
export type DevicePluginName = 'nvidia' | 'neuron' | 'efa';

const CRITICAL: V1Toleration = { key: 'CriticalAddonsOnly', operator: 'Exists' };

const tolerate = (key: string): V1Toleration => ({ key, operator: 'Exists', effect: 'NoSchedule' });
const allow = (resource: string, ...verbs: string[]): V1PolicyRule => ({
  apiGroups: [''],
  resources: [resource],
  verbs,
});

const BUILT_IN: readonly DevicePlugin[] = [
  {
    name: 'nvidia',
    daemonSet: 'nvidia-device-plugin-daemonset',
    labels: { name: 'nvidia-device-plugin-ds' },
    resource: 'nvidia.com/gpu',
    runsOn: ({ gpu }) => gpu?.maker === 'NVIDIA',
    instanceTypes: UNLISTED_NVIDIA_TYPES,
    // The label that gives a bare-metal machine NVIDIA's driver and runtime.
    nodeLabels: { 'nvidia-device-enable': 'enable' },
    knownAs: { containers: ['nvidia-device-plugin-ctr'] },
    avoids: ['auto'],
    container: {
      name: 'nvidia-device-plugin-ctr',
      image: 'nvcr.io/nvidia/k8s-device-plugin:v0.20.0',
    },
    mounts: [{ ...SOCKETS, type: 'Directory' }],
    tolerations: [tolerate('nvidia.com/gpu')],
  },
  {
    name: 'neuron',
    daemonSet: 'neuron-device-plugin',
    labels: { name: 'neuron-device-plugin-ds', 'app.kubernetes.io/name': 'neuron-device-plugin' },
    resource: 'aws.amazon.com/neuron',
    runsOn: ({ neuron }) => neuron !== undefined,
    instanceTypes: UNLISTED_NEURON_TYPES,
    runsOnSageMaker: true,
    avoids: ['auto', 'fargate', 'hybrid'],
    knownAs: {
      daemonSets: ['neuron-device-plugin-daemonset'],
      containers: ['neuron-device-plugin', 'k8s-neuron-device-plugin-ctr'],
    },
    container: {
      name: 'neuron-device-plugin',
      image: 'public.ecr.aws/neuron/neuron-device-plugin:2.32.0.0',
      imagePullPolicy: 'IfNotPresent',
      env: [
        { name: 'KUBECONFIG', value: '/etc/kubernetes/kubelet.conf' },
        {
          name: 'NODE_NAME',
          valueFrom: { fieldRef: { apiVersion: 'v1', fieldPath: 'spec.nodeName' } },
        },
      ],
    },
    mounts: [
      { name: 'run', path: '/run' },
      { name: 'aws', path: '/opt/aws', readOnly: true },
    ],
    tolerations: [
      CRITICAL,
      tolerate('aws.amazon.com/neuron'),
      {
        key: 'sagemaker.amazonaws.com/node-health-status',
        operator: 'Equal',
        value: 'Unschedulable',
        effect: 'NoSchedule',
      },
    ],
    rules: [
      allow('nodes', 'get', 'list', 'watch'),
      allow('nodes/status', 'patch', 'update'),
      allow('pods', 'get', 'list', 'watch', 'update', 'patch'),
      allow('events', 'create', 'patch'),
    ],
  },
  {
    name: 'efa',
    daemonSet: 'aws-efa-k8s-device-plugin',
    resource: 'vpc.amazonaws.com/efa',
    runsOn: ({ efaInterfaces }) => efaInterfaces !== undefined,
    instanceTypes: UNLISTED_EFA_TYPES,
    knownAs: {
      // Older eksctl's, and the chart's under the release name that AWS's guide uses.
      daemonSets: ['aws-efa-k8s-device-plugin-daemonset', 'efa-aws-efa-k8s-device-plugin'],
      containers: ['aws-efa-k8s-device-plugin'],
    },
    avoids: ['auto'],
    container: {
      name: 'aws-efa-k8s-device-plugin',
      image: `${REGIONAL_HOST}/eks/aws-efa-k8s-device-plugin:v0.5.20`,
      // AWS has run it privileged since v0.5.9.
      securityContext: { privileged: true, runAsNonRoot: false, runAsUser: 0 },
      resources: { requests: { cpu: '10m', memory: '20Mi' } },
    },
    pod: { hostNetwork: true },
    mounts: [
      { name: 'infiniband', path: '/dev/infiniband/' },
      { name: 'neuron-tools', path: '/opt/aws/neuron/', type: 'DirectoryOrCreate' },
    ],
    tolerations: [CRITICAL, tolerate('aws.amazon.com/efa')],
  },
];

/** The user's own plugin, checked, or the built-in one of that name. */
export function pluginOf(given: string | DevicePlugin): DevicePlugin {
  if (typeof given !== 'string') {
    assertPlugin(given);
    return given;
  }
  const known = BUILT_IN.find(({ name }) => name === given);
  if (known) return known;
  throw new CloudError(
    'invalid-argument',
    `there is no device plugin ${quote(given)}, only ${BUILT_IN.map(({ name }) => name).join(', ')}`,
  );
}

/** The built-in plugins and the user's own. Of several with one name, the last stands. */
export function pluginsWith(own: readonly DevicePlugin[]): DevicePlugin[] {
  assertList('plugins', own);
  const all = [...BUILT_IN, ...own.map((plugin) => pluginOf(plugin))];
  return [...new Map(all.map((plugin) => [plugin.name, plugin])).values()];
}
