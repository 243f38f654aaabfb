import { createProvider } from '@nodegroups/core';
import type { ModelAdapter } from '../../../../test/model/run.js';
import { MemoryCloud, type MemoryCloudOptions } from './cloud.js';
import { memoryDriver } from './driver.js';

const CALLS = ['write', 'write', 'read', 'list'];
const FAILED_CALLS = ['throttled', 'unavailable', 'hung read', 'lost reply', 'lost request'];

export function memoryAdapter(options: MemoryCloudOptions, driverOf = memoryDriver): ModelAdapter {
  return {
    compareAndSet: options.shape !== 'launch' && options.compareAndSet !== false,
    addsToTarget: options.canAdd,
    readLagMs: options.readLagMs ?? 0,
    create(clock) {
      const cloud = new MemoryCloud({ latencyMs: 50, ...options, clock });
      cloud.addGroup('small').cores = 2;
      cloud.addGroup('large').cores = 8;
      cloud.addGroup('medium');
      const resizes = cloud.shape === 'resize';
      const groups = [...cloud.groups.values()];
      const heal = () => {
        cloud.clearInterceptions();
        cloud.lagMs = 0;
        for (const group of groups)
          Object.assign(group, { stock: Infinity, sticks: false }).fillSoon();
      };
      heal();
      return {
        groups: [...cloud.groups.keys()],
        start: (providerOptions) => createProvider(driverOf(cloud), providerOptions),
        settle: () => cloud.settle(),
        machines: (id) => cloud.group(id).ids,
        targetSize: resizes ? (id) => cloud.group(id).target : undefined,
        removals: () => cloud.removals,
        resizes: () => cloud.resizes,
        resize: (id, size) => cloud.group(id).resize(size),
        evict(id) {
          // A scale set forgets an evicted machine, and an Auto Scaling group replaces it.
          for (const group of groups) group.remove(id, 'outside', cloud.failsAs === 'machine');
        },
        hangNextRead: (id) => cloud.hang('read', id),
        faults: {
          'failed launch': (id, pick) => (cloud.group(id).stock = pick % 2),
          throttled: (_id, pick) =>
            cloud.refuse(CALLS[pick % 4]!, 'throttled', { retryAfterMs: pick * 200 }),
          unavailable: (_id, pick) =>
            cloud.refuse(CALLS[pick % 4]!, 'unavailable', { times: 1 + (pick % 5) }),
          'hung read': (id) => cloud.hang('read', id),
          'stuck machine': (id) => (cloud.group(id).sticks = true),
          'lost reply': () => cloud.disconnect('write', 'reply'),
          'lost request': () => cloud.disconnect('write', 'request'),
          ...(cloud.readLagMs > 0 && {
            'lagging read': (_id, pick) => (cloud.lagMs = cloud.readLagMs / (1 + (pick % 2))),
          }),
        },
        fired: () => cloud.noted,
        failedCalls: () => FAILED_CALLS.reduce((sum, it) => sum + (cloud.noted[it] ?? 0), 0),
        heal,
      };
    },
  };
}
