// What users do with the public types. scripts/check-types.mjs compiles it; nothing runs it.
import { EC2Client } from '@aws-sdk/client-ec2';
import type { V1Node, V1Pod, V1Service } from '@kubernetes/client-node';
import { type AutoScalingGroup, createAwsProvider } from '@nodegroups/aws';
import { createAwsCloud, loadCloudConfig, toClientConfig } from '@nodegroups/aws/cloud';
import { type AzureNodeGroup, createAzureProvider, loadAzureConfig } from '@nodegroups/azure';
import {
  CloudError,
  type CloudProvider,
  type Failure,
  type Instance,
  type NodeGroup,
  type NodeRef,
  type Pod,
  waitFor,
} from '@nodegroups/core';
import { type NodeGroupHandle, reviseError } from '@nodegroups/core/driver';
import { serve } from '@nodegroups/grpc';
import { type Cluster, drainNode, type KubeNode, leaseLock } from '@nodegroups/kube';
import { createGceProvider, loadGceConfig } from '@nodegroups/gce';
import { FakeAws, FakeAzure, FakeGce, ManualClock } from '@nodegroups/testing';

declare const signal: AbortSignal | undefined;
declare const text: string | undefined;
declare const count: number | undefined;

export const handle = (it: NodeGroupHandle | AutoScalingGroup | AzureNodeGroup): NodeGroup => it;
export const failure = (it: CloudError): Failure => it;
export const revised = (it: CloudError) => reviseError(it, it);
export const error = (it: Failure) => new CloudError(it.code, it.message, { cloudCode: text });
export const node = (it: V1Node | KubeNode): NodeRef => it;
export const pod = (it: V1Pod): Pod => it;
export const template = async (it: NodeGroup): Promise<V1Node['metadata']> =>
  (await it.templateNodeInfo()).node.metadata;

// Outputs stay exact, so that they fit a user's own exact types.
export const instance = (it: Instance): { zone?: string; failure?: { cloudCode?: string } } => it;

export async function onSimulations(cluster: Cluster): Promise<CloudProvider[]> {
  const clock = new ManualClock();
  const aws = new FakeAws({ clock, latencyMs: count });
  const azure = new FakeAzure({ clock, location: text });
  const lock = leaseLock(cluster, { namespace: 'default', identity: text });
  new EC2Client(aws.connection.clientConfig).destroy();
  return [
    await createAwsProvider({ ...aws.connection, clock, lock, signal }),
    await createAzureProvider({ ...azure.connection, clock, lock, signal }),
    await createGceProvider({ ...new FakeGce({ clock }).connection, clock, lock, signal }),
  ];
}

export async function fromSettings(service: V1Service, nodes: V1Node[]): Promise<void> {
  await createAzureProvider({ config: await loadAzureConfig({ path: text }) });
  await createAzureProvider({ config: { subscriptionId: '', resourceGroup: '', location: text } });
  await createGceProvider({ ...(await loadGceConfig({ path: text })), region: text });
  await createAwsProvider({ clientConfig: { region: text, endpoint: text } });

  const config = await loadCloudConfig('cloud.conf');
  const clientConfig = await toClientConfig(config);
  new EC2Client(clientConfig).destroy();
  await createAwsCloud({ config: { vpc: text } });
  const cloud = await createAwsCloud({ config, clientConfig });
  await cloud.loadBalancers.ensure(service, nodes, { signal });
}

export async function calls(
  provider: CloudProvider<AutoScalingGroup>,
  cluster: Cluster,
  it: V1Node,
) {
  const group = provider.nodeGroup('web');
  const operation = await group.increaseSize(1, { signal });
  await waitFor(provider, operation, { timeoutMs: 1000, signal });
  await drainNode(cluster, it, { timeoutMs: count, signal });
  await group.deleteNodes([it], { signal });
  await serve(provider, { address: text });
}
