// The providers that come with the command. Each loads its SDK only when it is chosen.
import type { CloudProvider } from '@nodegroups/core';
import type { Host } from '../host.js';
import { misuse } from '../mistake.js';
import type { Route } from '../serve/http.js';
import type { ProviderFlags } from './flags.js';
import type { OpenOptions } from './options.js';

export interface InstanceTypeRow {
  readonly name: string;
  readonly arch: string;
  readonly vcpus: number;
  readonly memoryMiB: number;
  readonly gpus: number;
}

export interface Cloud {
  readonly open: (options: OpenOptions, host: Host) => Promise<CloudProvider>;
  readonly simulate?: (options: OpenOptions) => Promise<CloudProvider>;
  /** Known without a call to the cloud. */
  readonly instanceTypes?: () => Promise<InstanceTypeRow[]>;
  /** What `serve` answers besides its own routes. */
  readonly route?: () => Promise<Route>;
  /** This process does the launching and deleting, which would stop if it left. */
  readonly mustWait?: boolean;
  /** The flags that would have no effect. */
  readonly refuses?: readonly (keyof ProviderFlags)[];
  /** What `doctor` cannot learn without a write. */
  readonly unchecked?: string;
}

const ONLY_AWS = ['prefixDelegation', 'customNetworking', 'memoryOverhead', 'growth'] as const;

const azure: Cloud = {
  async open({ cloudConfig: path, templates, ...options }, host) {
    // As the variable, so that it beats the file and sets the default for overlay networks too.
    const env = {
      ...host.env,
      ...(templates?.maxPods && { AZURE_MAX_PODS: String(templates.maxPods) }),
    };
    const { createAzureProvider, loadAzureConfig } = await import('@nodegroups/azure');
    return createAzureProvider({ ...options, config: await loadAzureConfig({ path, env }) });
  },
  simulate: async (options) => (await import('../simulation/azure.js')).simulateAzure(options),
  async instanceTypes() {
    const { instanceTypes } = await import('@nodegroups/azure');
    return Array.from(instanceTypes.values(), ({ name, arch, vcpus, memoryMiB, gpus }) => ({
      name,
      arch,
      vcpus,
      memoryMiB,
      gpus,
    }));
  },
  refuses: ONLY_AWS,
  unchecked: 'Deny assignments, locks and policies are not checked.',
};

const aws: Cloud = {
  async open({ cloudConfig: path, ...options }, { env }) {
    const { createAwsProvider } = await import('@nodegroups/aws');
    // AWS's SDK for Go heeds HTTPS_PROXY and NO_PROXY by itself, and that for JavaScript does not.
    const base = { requestHandler: { httpsAgent: { proxyEnv: env } } };
    if (path === undefined) return createAwsProvider({ ...options, clientConfig: base });
    const { loadCloudConfig, toClientConfig } = await import('@nodegroups/aws/cloud');
    const clientConfig = await toClientConfig(await loadCloudConfig(path), base);
    return createAwsProvider({ ...options, clientConfig });
  },
  simulate: async (options) => (await import('../simulation/aws.js')).simulateAws(options),
  async instanceTypes() {
    const { instanceTypes } = await import('@nodegroups/aws');
    return Array.from(instanceTypes.values(), ({ name, arch, vcpus, memoryMiB, gpu }) => ({
      name,
      arch,
      vcpus,
      memoryMiB,
      gpus: gpu?.count ?? 0,
    }));
  },
  unchecked:
    "The right to write is not checked, nor the scale-in guard's rights, which Cluster Autoscaler's IAM policy lacks.",
};

const gce: Cloud = {
  async open({ cloudConfig: path, templates, ...options }, { env }) {
    const { createGceProvider, loadGceConfig } = await import('@nodegroups/gce');
    const config = await loadGceConfig({ path, env });
    return createGceProvider({ ...config, ...options, maxPods: templates?.maxPods });
  },
  simulate: async (options) => (await import('../simulation/gce.js')).simulateGce(options),
  refuses: ONLY_AWS,
};

const metal: Cloud = {
  async open({ cloudConfig: clusterFile, ...options }, { connect }) {
    if (clusterFile === undefined)
      throw misuse('metal needs its cluster file: give --cloud-config');
    const { createMetalProvider } = await import('@nodegroups/metal');
    return createMetalProvider({ ...options, clusterFile, connect });
  },
  route: async () => (await import('@nodegroups/metal')).handlePing,
  mustWait: true,
  refuses: [...ONLY_AWS, 'maxPods', 'readLag'],
};

export const CLOUDS: ReadonlyMap<string, Cloud> = new Map(
  Object.entries({ azure, aws, gce, metal }),
);
