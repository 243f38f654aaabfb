import { isRegExp } from 'node:util/types';
import { type CallOptions, CloudError, type NodeRef } from '@nodegroups/core';
import { quote } from '@nodegroups/core/driver';
import { providerIdOf } from '../../provider-id.js';
import { Call } from '../call.js';
import type { Context } from '../context.js';
import { filter } from '../listing.js';
import { addressesOf, type NodeAddress } from './addresses.js';
import { requireInstance } from './lookup.js';
import { Presence } from './presence.js';
import { describeInstances } from './records.js';

/** Names such as `us-east-1a` and `us-east-1`, as a Node's topology labels have them. */
export interface Zone {
  readonly zone: string;
  readonly region: string;
}

/** One that is not terminated, in the terms that a Node needs. */
export interface Ec2Instance extends Zone {
  /** `i-…`, once called the external id. */
  readonly id: string;
  /** `aws:///<zone>/<id>`, for a Node's `spec.providerID`. */
  readonly providerId: string;
  readonly nodeName: string;
  readonly type: string;
  /** EC2's word for it, such as `running` or `stopped`. */
  readonly state: string;
  readonly addresses: readonly NodeAddress[];
}

/** A node is its private DNS name, its instance id, its provider id, or a Node that has one. */
export interface Instances {
  /** @throws CloudError `not-found` if there is no such instance, or it is terminated. */
  get(node: NodeRef, options?: CallOptions): Promise<Ec2Instance>;
  /** `/<zone>/<id>`, to which Kubernetes prefixes `aws://`. */
  instanceId(node: NodeRef, options?: CallOptions): Promise<string>;
  instanceType(node: NodeRef, options?: CallOptions): Promise<string>;
  /** For `status.addresses`: IPs by family and interface, then DNS names. */
  nodeAddresses(node: NodeRef, options?: CallOptions): Promise<readonly NodeAddress[]>;
  /** Whether it is stopped. */
  isShutDown(node: NodeRef, options?: CallOptions): Promise<boolean>;
  /**
   * EC2 may deny an instance that it has just launched. So one that is not found is `unknown` until
   * the Node is two minutes old or, without a `creationTimestamp`, until two minutes after the
   * first miss. A Fargate or hybrid node, one in another region, and a name that is not EC2's are
   * always `unknown`.
   */
  presence(node: NodeRef, options?: CallOptions): Promise<'present' | 'gone' | 'unknown'>;
  /** The node names of the cluster's running instances; with `nameTag`, those whose `Name` matches. */
  list(options?: CallOptions & { nameTag?: RegExp | undefined }): Promise<string[]>;
  /** The node that this process runs on. */
  currentNodeName(options?: CallOptions): Promise<string>;
  /** The zone that this process runs in. */
  currentZone(options?: CallOptions): Promise<Zone>;
}

async function listNodeNames(call: Call, { cluster }: Context, nameTag: unknown) {
  // Not `instanceof`, which fails for a pattern from another realm.
  if (nameTag !== undefined && !isRegExp(nameTag))
    throw new CloudError('invalid-argument', `nameTag must be a RegExp, not ${quote(nameTag)}`);
  const running = await describeInstances(call, [
    filter('instance-state-name', 'running'),
    filter('tag-key', ...cluster.tagKeys),
  ]);
  return running
    .filter(({ tags }) => cluster.includes(tags))
    .filter(({ tags }) => !nameTag || (tags.get('Name') ?? '').search(nameTag) >= 0)
    .map(({ nodeName }) => nodeName);
}

export function createInstances(context: Context): Instances {
  const { config, region, here } = context;
  const presence = new Presence(context);

  const get: Instances['get'] = (node, options) =>
    Call.run(context, options, async (call) => {
      const instance = await requireInstance(call, context, node);
      const { id, nodeName, type, state, zone } = instance;
      const [providerId, addresses] = [providerIdOf(zone, id), addressesOf(instance, config)];
      return { id, providerId, nodeName, type, state, zone, region, addresses };
    });

  return {
    get,
    instanceId: (node, options) => get(node, options).then(({ zone, id }) => `/${zone}/${id}`),
    instanceType: (node, options) => get(node, options).then(({ type }) => type),
    nodeAddresses: (node, options) => get(node, options).then(({ addresses }) => addresses),
    isShutDown: (node, options) => get(node, options).then(({ state }) => state === 'stopped'),
    presence: (node, options) => Call.run(context, options, (call) => presence.of(call, node)),
    list: (options) =>
      Call.run(context, options, (call) => listNodeNames(call, context, options?.nameTag)),
    currentNodeName: (options) =>
      Call.run(context, options, async (call) => {
        const { nodeName } = await here.instance(call, 'only an EC2 instance is a node');
        return nodeName;
      }),
    currentZone: (options) =>
      Call.run(context, options, async (call) => ({ zone: await here.zone(call), region })),
  };
}
