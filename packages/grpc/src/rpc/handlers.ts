import { isDeepStrictEqual } from 'node:util';
import { status } from '@grpc/grpc-js';
import {
  CloudError,
  type CloudProvider,
  type ErrorCode,
  type NodeGroup,
  type PricingModel,
} from '@nodegroups/core';
import { abortable } from '@nodegroups/core/driver';
import { writeGroup } from '../wire/groups.js';
import { encodeNode, readNode, readPod } from '../wire/kubernetes.js';
import type { Request } from '../wire/messages.js';
import { readOptions, writeOptions } from '../wire/options.js';
import { readPeriod } from '../wire/time.js';
import { InstanceLists } from './instance-lists.js';
import type { Refreshes } from './refreshes.js';
import type { Writes } from './writes.js';

export type Handler =
  /** Answers from memory, with a message or its bytes. */
  | { readonly read: (request: Request) => object }
  /** Waits for the cloud, until `signal` says that the answer is due. */
  | {
      readonly wait: (request: Request, signal: AbortSignal) => Promise<object | void>;
      readonly longestWaitMs?: number;
      /** For errors whose usual status would do harm in the client. */
      readonly statusFor?: (error: CloudError) => status | undefined;
    };

/** However long the client would wait, its loop is better off going on with the last state. */
const LONGEST_REFRESH_WAIT_MS = 3000;
const PASSING_FAULTS = new Set<ErrorCode>(['timeout', 'throttled', 'unavailable']);

/** What each RPC asks of the provider. `closed` fires when the server has stopped. */
export function handlersFor(
  provider: CloudProvider,
  { writes, refreshes }: { writes: Writes; refreshes: Refreshes },
  closed: AbortSignal,
): Record<string, Handler> {
  const groupOf = ({ id = '' }: Request): NodeGroup => provider.nodeGroup(id);
  const instanceLists = new InstanceLists();
  // A look-up that is too slow for one call goes on, so that the next finds its answer cached.
  const untilClosed = { signal: closed };

  const write = (
    send: (group: NodeGroup, request: Request, signal: AbortSignal) => Promise<unknown>,
  ): Handler => ({
    wait(request, signal) {
      const group = groupOf(request);
      return writes.run(group, signal, () => send(group, request, signal));
    },
  });

  const price = (ask: (pricing: PricingModel, request: Request) => Promise<number>): Handler => ({
    async wait(request, signal) {
      if (!provider.pricing) throw new CloudError('unsupported', `${provider.name} has no prices`);
      return { price: await abortable(ask(provider.pricing, request), signal) };
    },
  });

  return {
    Refresh: {
      wait: (_request, signal) => abortable(refreshes.join(), signal),
      longestWaitMs: LONGEST_REFRESH_WAIT_MS,
      // An error ends the client's pass. That is right only for a fault that someone must mend.
      statusFor: ({ code }) => (PASSING_FAULTS.has(code) ? status.OK : undefined),
    },
    // The client sends this as it exits. It will be back, so the provider stays open.
    Cleanup: { read: () => ({}) },

    NodeGroups: {
      read: () => ({
        groups: provider
          .nodeGroups()
          .filter(({ exists }) => exists)
          .map(writeGroup),
      }),
    },
    NodeGroupForNode: {
      read({ node }) {
        const group = provider.nodeGroupForNode(readNode(node));
        const isShown = group?.exists && !instanceLists.hides(group, node?.providerID);
        return { group: isShown ? writeGroup(group) : {} };
      },
    },
    NodeGroupTargetSize: { read: (request) => ({ targetSize: groupOf(request).targetSize }) },
    NodeGroupNodes: { read: (request) => instanceLists.of(groupOf(request)) },
    NodeGroupGetOptions: {
      read(request) {
        const defaults = readOptions(request.defaults);
        const options = writeOptions(groupOf(request).getOptions(defaults));
        // From 1.35, any answer zeroes the client's node start-up time, which no field carries.
        return isDeepStrictEqual(options, writeOptions(defaults)) ? {} : { options };
      },
    },
    NodeGroupTemplateNodeInfo: {
      async wait(request, signal) {
        const template = await abortable(groupOf(request).templateNodeInfo(untilClosed), signal);
        const node = encodeNode(template.node);
        return { node, oldNode: node };
      },
      // Under any other status, one group without a template stops an older client scaling them all.
      statusFor: () => status.UNIMPLEMENTED,
    },

    NodeGroupIncreaseSize: write((group, { delta = 0 }, signal) =>
      group.increaseSize(delta, { signal }),
    ),
    NodeGroupDecreaseTargetSize: write((group, { delta = 0 }, signal) =>
      group.decreaseTargetSize(delta, { signal }),
    ),
    NodeGroupDeleteNodes: write((group, { nodes = [] }, signal) =>
      group.deleteNodes(nodes.map(readNode), { signal }),
    ),

    PricingNodePrice: price((pricing, request) =>
      pricing.nodePrice(readNode(request.node), ...readPeriod(request), untilClosed),
    ),
    PricingPodPrice: price((pricing, request) => {
      const pod = readPod(request.pod ?? request.oldPod ?? {});
      return pricing.podPrice(pod, ...readPeriod(request), untilClosed);
    }),

    GPULabel: { read: () => ({ label: provider.gpuLabel }) },
    GetAvailableGPUTypes: {
      read: () => ({
        types: Object.fromEntries(provider.getAvailableGpuTypes().map((type) => [type, {}])),
      }),
    },
  };
}
