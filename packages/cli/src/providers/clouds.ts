// The providers that come with the command. Each loads its SDK only when it is chosen.
import type { CloudProvider } from '@nodegroups/core';
import type { Host } from '../host.js';
import { misuse } from '../mistake.js';
import type { Route } from '../serve/http.js';
import type { ProviderFlags } from './flags.js';
import type { GroupsFile } from './groups-file.js';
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
  /** Present if the groups are defined in `--groups`. */
  readonly checkGroups?: (file: GroupsFile) => Promise<void>;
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

const NAMING_GROUPS = ['nodes', 'nodeGroupAutoDiscovery'] as const;

function withGroups({ owner, groups, ...options }: OpenOptions) {
  if (owner === undefined || groups === undefined)
    throw misuse('this provider needs the file that defines its groups: give --groups');
  return { ...options, owner, groups };
}

async function onAzure<T extends OpenOptions>(
  { cloudConfig: path, templates, ...options }: T,
  host: Host,
) {
  // As the variable, so that it beats the file and sets the default for overlay networks too.
  const env = {
    ...host.env,
    ...(templates?.maxPods && { AZURE_MAX_PODS: String(templates.maxPods) }),
  };
  const { loadAzureConfig } = await import('@nodegroups/azure');
  return { ...options, config: await loadAzureConfig({ path, env }) };
}

async function onAws<T extends OpenOptions>({ cloudConfig: path, ...options }: T, { env }: Host) {
  // AWS's SDK for Go heeds HTTPS_PROXY and NO_PROXY by itself, and that for JavaScript does not.
  const base = { requestHandler: { httpsAgent: { proxyEnv: env } } };
  if (path === undefined) return { ...options, clientConfig: base };
  const { loadCloudConfig, toClientConfig } = await import('@nodegroups/aws/cloud');
  return { ...options, clientConfig: await toClientConfig(await loadCloudConfig(path), base) };
}

const azure: Cloud = {
  open: async (options, host) =>
    (await import('@nodegroups/azure')).createAzureProvider(await onAzure(options, host)),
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

const azureVms: Cloud = {
  ...azure,
  async open(options, host) {
    const { createAzureVmProvider } = await import('@nodegroups/azure/vms');
    return createAzureVmProvider(await onAzure(withGroups(options), host));
  },
  simulate: async (options) => (await import('../simulation/azure.js')).simulateAzureVms(options),
  checkGroups: async (file) => (await import('@nodegroups/azure/vms')).checkVmGroups(file),
  refuses: [...ONLY_AWS, ...NAMING_GROUPS],
};

const aws: Cloud = {
  open: async (options, host) =>
    (await import('@nodegroups/aws')).createAwsProvider(await onAws(options, host)),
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
    "The right to write is not checked. Cancelling a launch also needs the rights to tag the group and protect its instances, which Cluster Autoscaler's IAM policy lacks.",
};

const ec2: Cloud = {
  async open(options, host) {
    const { createEc2Provider } = await import('@nodegroups/aws/ec2');
    return createEc2Provider(await onAws(withGroups(options), host));
  },
  simulate: async (options) => (await import('../simulation/aws.js')).simulateEc2(options),
  checkGroups: async (file) => (await import('@nodegroups/aws/ec2')).checkEc2Groups(file),
  instanceTypes: aws.instanceTypes,
  refuses: ['growth', ...NAMING_GROUPS],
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
  Object.entries({ azure, 'azure-vms': azureVms, aws, ec2, gce, metal }),
);
