import { setMaxListeners } from 'node:events';
import { CloudError, type ProviderOptions, systemClock } from '@nodegroups/core';
import { quote, safeEmitter, toCloudError } from '@nodegroups/core/driver';
import { AwsApi } from '../calls/aws-api.js';
import type { CrossRequestRetryDelay } from '../calls/backoff.js';
import type { AwsClientConfig, AwsClients } from '../calls/clients.js';
import { createLoadBalancers, type LoadBalancers } from './balancers/load-balancers.js';
import { Call } from './call.js';
import { Cluster } from './cluster-tags.js';
import { configuredRegion, toClientConfig } from './config/client-config.js';
import { checkCloudConfig, type CloudConfig, regionOfZone } from './config/cloud-config.js';
import { createInstanceGroups, type InstanceGroups } from './instance-groups.js';
import { createInstances, type Instances } from './instances/instances.js';
import { InstanceMetadata, type MetadataClient } from './metadata.js';
import { createRoutes, type Routes } from './routes.js';
import { createVolumes, type Volumes } from './volumes/volumes.js';
import { askMetadata, Whereabouts } from './whereabouts.js';

/**
 * On an instance that is tagged for its cluster, none is needed. `onEvent` gets a `cloud-call`
 * event for each request, and `warning` events.
 */
export interface AwsCloudOptions extends Pick<
  ProviderOptions,
  'signal' | 'clock' | 'onEvent' | 'callTimeoutMs'
> {
  config?: { [K in keyof CloudConfig]?: CloudConfig[K] | undefined } | undefined;
  /**
   * Goes to every SDK client. Its region wins, and its credentials assume the config's role, if
   * there is one.
   */
  clientConfig?: { [K in keyof AwsClientConfig]?: AwsClientConfig[K] | undefined } | undefined;
  /**
   * Your own. Each is used without the config's role and overrides, and without its own retries.
   */
  clients?:
    { [K in 'autoScaling' | 'ec2' | 'elb' | 'elbv2']?: AwsClients[K] | undefined } | undefined;
  /** Asked only for what the config does not say. Defaults to IMDSv2. */
  metadata?: MetadataClient | undefined;
  /** Share one with the providers of the same account and region. */
  retryDelay?: CrossRequestRetryDelay | undefined;
}

/**
 * What a Kubernetes cluster asks of AWS, besides node groups. Lists are read to their last page.
 *
 * It leaves out four calls of the Go provider. `AddSSHKeyToAllInstances` and `Clusters` were never
 * implemented for AWS. Kubernetes has removed `ScrubDNS`, which did nothing, and `ExternalID`,
 * whose value is `Ec2Instance.id`.
 */
export interface AwsCloud extends AsyncDisposable {
  readonly name: 'aws';
  readonly region: string;
  readonly clusterId: string;
  readonly instances: Instances;
  readonly instanceGroups: InstanceGroups;
  readonly volumes: Volumes;
  readonly routes: Routes;
  readonly loadBalancers: LoadBalancers;
  /** Aborts the calls in flight, refuses new ones, and closes the connections that it opened. */
  cleanup(): Promise<void>;
}

async function findRegion(options: AwsCloudOptions, config: CloudConfig, metadata: MetadataClient) {
  const { clientConfig, clients, signal } = options;
  const [client] = Object.values(clients ?? {});
  const region = await configuredRegion(config, {
    region: clientConfig?.region ?? client?.config.region,
  }).catch((thrown: unknown) => {
    throw new CloudError('invalid-config', toCloudError(thrown).message);
  });
  if (region === undefined) return askMetadata(metadata, 'placement/region', 'set Region', signal);
  const { zone } = config;
  if (zone && (regionOfZone(zone) ?? region) !== region)
    throw new CloudError(
      'invalid-config',
      `Zone ${quote(zone)} is not in the region in use, ${region}`,
    );
  return region;
}

/**
 * Connects to one cluster's part of AWS. With a region and a cluster id given, it makes no request.
 *
 * @throws CloudError `invalid-config` if the config is not valid, or the cluster cannot be told.
 */
export async function createAwsCloud(options: AwsCloudOptions = {}): Promise<AwsCloud> {
  const { clock = systemClock } = options;
  const config = checkCloudConfig(options.config ?? {});
  const metadata = options.metadata ?? new InstanceMetadata(process.env, clock);
  const region = await findRegion(options, config, metadata);
  const clientConfig = await toClientConfig(config, { ...options.clientConfig, region });

  const api = new AwsApi({ ...options, clientConfig });
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const cleanup = async (): Promise<void> => {
    closing.abort(new CloudError('aborted', 'the cloud has been closed'));
    api.close();
  };

  const callContext = { api, clock, closed: closing.signal };
  const here = new Whereabouts(config, metadata);
  const cluster = await Call.run(callContext, options, async (call) => {
    const { kubernetesClusterTag: legacyId, kubernetesClusterId: id = legacyId } = config;
    if (id !== undefined) return new Cluster(id, legacyId !== undefined);
    return Cluster.ofInstance(await here.instance(call, 'set KubernetesClusterID'));
  }).catch(async (error: unknown) => {
    await cleanup();
    throw error;
  });

  const emit = safeEmitter(options.onEvent);
  const warn = (message: string): void => emit({ type: 'warning', message });
  const context = { ...callContext, config, region, cluster, here, warn };
  return {
    name: 'aws',
    region,
    clusterId: cluster.id,
    instances: createInstances(context),
    instanceGroups: createInstanceGroups(api),
    volumes: createVolumes(context),
    routes: createRoutes(context),
    loadBalancers: createLoadBalancers(context),
    cleanup,
    [Symbol.asyncDispose]: cleanup,
  };
}
