// For each law, a provider or a driver that breaks it.
import { CloudError, createProvider } from '@nodegroups/core';
import type { ConformanceHarness } from '@nodegroups/testing';
import { MemoryCloud } from '../../core/test/memory/cloud.js';
import { memoryDriver, memoryGroupDriver } from '../../core/test/memory/driver.js';
import { NO_STOCK } from '../../core/test/memory/group.js';
import { memoryHarness } from '../../core/test/memory/harness.js';

interface Breach {
  readLagMs?: { real: number; stated: number };
  /** Each gets the real thing, and returns the members to replace. */
  provider?(real, cloud: MemoryCloud, options): object;
  group?(real, cloud: MemoryCloud): object;
  driver?(real, cloud: MemoryCloud): object;
}

function overlay(real, changes) {
  return new Proxy(
    {},
    {
      has: (_target, name) => name in real,
      getPrototypeOf: () => Object.getPrototypeOf(real),
      get(_target, name) {
        const value = name in changes ? changes[name] : real[name];
        return typeof value === 'function' && !(name in changes) ? value.bind(real) : value;
      },
    },
  ) as typeof real;
}

export function harnessWith(breach: Breach): ConformanceHarness {
  const cloud = new MemoryCloud({ readLagMs: breach.readLagMs?.real });
  const wrap = (group) => group && overlay(group, breach.group?.(group, cloud) ?? {});
  return {
    ...memoryHarness(cloud),
    async start(options) {
      const driver = memoryDriver(
        cloud,
        (id) => breach.driver?.(memoryGroupDriver(cloud, id), cloud) ?? {},
      );
      const real = await createProvider(
        { ...driver, readLagMs: breach.readLagMs?.stated },
        options,
      );
      return overlay(real, {
        nodeGroup: (id) => wrap(real.nodeGroup(id)),
        ...breach.provider?.(real, cloud, options),
      });
    },
  };
}

const mapNodes = (change) => (real) => ({
  nodes: () => real.nodes().map((node) => ({ ...node, ...change(node, real) })),
});

/** The law, what is wrong, a part of the message that it must cause, and the breach. */
export const BREACHES: [number, string, string, Breach][] = [
  [
    1,
    'a look-up that calls the cloud',
    'the calls that reads made',
    {
      provider: (real) => ({
        nodeGroupForNode(node) {
          void real.refresh({ force: true });
          return real.nodeGroupForNode(node);
        },
      }),
    },
  ],
  [
    2,
    'a vanished group that still exists',
    'exists, of the vanished group',
    {
      provider: (real) => ({
        registerNodeGroup: async (spec) =>
          overlay(await real.registerNodeGroup(spec), { exists: true }),
      }),
    },
  ],
  [
    3,
    'a failed read that looks empty',
    'the instances after a failed read',
    {
      driver: (real) => ({
        read: (call) => real.read(call).catch(() => ({ machines: [], targetSize: 0 })),
      }),
    },
  ],
  [
    4,
    'ids in another letter case',
    'the instance ids',
    { group: mapNodes(({ id }) => ({ id: id.toUpperCase() })) },
  ],
  [
    5,
    'placeholders without a group',
    'the group of placeholder://',
    {
      provider: (real) => ({
        nodeGroupForNode: (node) =>
          JSON.stringify(node).includes('placeholder') ? undefined : real.nodeGroupForNode(node),
      }),
    },
  ],
  [
    6,
    'a foreign id that gets a group',
    'the group of "elsewhere',
    {
      provider: (real) => ({
        nodeGroupForNode: (node) => real.nodeGroupForNode(node) ?? real.nodeGroup('a'),
      }),
    },
  ],
  [
    7,
    'an unmanaged machine called gone',
    'the presence of a foreign machine',
    {
      provider: (real) => ({
        instancePresence: (node) => real.instancePresence(node).replace('unknown', 'gone'),
      }),
    },
  ],
  [
    8,
    'a clamped target',
    'a target above the maximum',
    {
      group: (real) => ({
        get targetSize() {
          return Math.min(real.targetSize, real.maxSize);
        },
      }),
    },
  ],
  [
    9,
    'placeholders named by their position',
    'the distinct ids',
    {
      group: (real) => ({
        nodes: () =>
          real
            .nodes()
            .toReversed()
            .map((node, at) => (node.placeholder ? { ...node, id: `placeholder-${at}` } : node)),
      }),
    },
  ],
  [
    10,
    'a stock-out without its class',
    'the code of its failure',
    {
      group: mapNodes(({ failure }) => ({ failure: failure && { ...failure, code: 'unknown' } })),
    },
  ],
  [
    11,
    'an old failure on every new placeholder',
    'carry a failure',
    {
      group: (real, cloud) =>
        mapNodes(
          ({ placeholder }) => placeholder && cloud.noted['failed launch'] && { failure: NO_STOCK },
        )(real),
    },
  ],
  [
    11,
    'a create error on a machine that has run',
    'failures after a restart',
    {
      driver: (real) => ({
        async read(call) {
          const snapshot = await real.read(call);
          return {
            ...snapshot,
            machines: snapshot.machines.map(({ createdAt, ...machine }) => machine),
          };
        },
      }),
    },
  ],
  [
    12,
    'an increase that clamps',
    'passing the maximum succeeded',
    {
      group: (real) => ({
        increaseSize: (delta) =>
          real.increaseSize(delta === 3 ? real.maxSize - real.targetSize : delta),
      }),
    },
  ],
  [
    13,
    'a write that waits for the boot',
    'did not finish',
    {
      group: (real, cloud) => ({
        async increaseSize(delta) {
          const operation = await real.increaseSize(delta);
          while (cloud.group(real.id).live.length < operation.to) await cloud.clock.sleep(600_000);
          return operation;
        },
      }),
    },
  ],
  [
    13,
    'a read lag that is stated too low',
    'after a refresh that follows an increase',
    { readLagMs: { real: 5000, stated: 0 } },
  ],
  [
    14,
    'concurrent increases that overwrite each other',
    '4 increases of 1',
    {
      group: (real) => ({ increaseSize: (delta) => real.growTo(real.targetSize + delta) }),
    },
  ],
  [
    15,
    'an increase from a cached size',
    'another writer left',
    {
      group: (real, cloud) => ({
        increaseSize: async (delta) => cloud.group(real.id).setTarget(real.targetSize + delta),
      }),
    },
  ],
  [
    16,
    'a delta that is resent blindly',
    'with a lost reply',
    {
      driver: (real, cloud) => ({
        resize: (size, call) =>
          real
            .resize(size, call)
            .catch(() => cloud.group('a').setTarget(2 * size - call.snapshot.targetSize)),
      }),
    },
  ],
  [
    17,
    'a decrease that costs a machine',
    'with no placeholder succeeded',
    {
      group: (real) => ({
        decreaseTargetSize: (delta) =>
          delta === -1 ? real.shrinkTo(real.targetSize - 1) : real.decreaseTargetSize(delta),
      }),
    },
  ],
  [
    17,
    'a precondition only on the way up',
    'the machines lost by a decrease',
    {
      driver: (real, cloud) => ({
        async resize(size, call) {
          if (size > call.snapshot.targetSize) return real.resize(size, call);
          // The request's way to the cloud.
          await cloud.clock.sleep(2000);
          cloud.group('a').setTarget(size);
        },
      }),
    },
  ],
  [
    17,
    'a decrease that undoes a growth whose machines have yet to come',
    'a decrease of 1 undid',
    {
      driver: (real) => ({
        // It does spare every machine that has come by the time of the write.
        resize: (size, call) =>
          real.resize(
            size,
            size > call.snapshot.targetSize
              ? call
              : { ...call, snapshot: { ...call.snapshot, version: undefined } },
          ),
      }),
    },
  ],
  [
    17,
    'an unguarded decrease where increases add',
    'the machines lost by a decrease',
    {
      driver: (_real, cloud) => ({
        add: async (count) => cloud.group('a').setTarget(cloud.group('a').target + count),
        resize: async (size) => cloud.group('a').setTarget(size),
      }),
    },
  ],
  [
    18,
    'a delete that lets the cloud choose',
    "the cloud's machines after deleting",
    {
      driver: (real) => ({
        remove: (machines, call) => real.resize(call.snapshot.targetSize - machines.length, call),
      }),
    },
  ],
  [
    18,
    'a protection that is not sent',
    'with 2 of 3 protected',
    { driver: () => ({ protect: () => Promise.resolve() }) },
  ],
  [
    19,
    'strangers that are taken to have left',
    'naming a foreign id succeeded',
    { driver: () => ({ departed: (ids) => Promise.resolve(ids) }) },
  ],
  [
    19,
    'a batch that is checked one by one',
    'a delete past the minimum',
    {
      group: (real) => ({
        async deleteNodes(nodes) {
          for (const node of nodes) await real.deleteNodes([node]);
        },
      }),
    },
  ],
  [
    20,
    'a repeat that lowers the target again',
    'again and again',
    {
      group: (real) => ({
        async deleteNodes(nodes) {
          const { from, to } = await real.deleteNodes(nodes);
          if (from === to) await real.shrinkTo(to - 1);
        },
      }),
    },
  ],
  [
    21,
    'a filled placeholder that costs a machine',
    'placeholders that had filled',
    {
      group: (real) => ({ deleteNodes: (nodes) => real.shrinkTo(real.targetSize - nodes.length) }),
    },
  ],
  [
    22,
    'a partial delete reported as none',
    'beside those that the error names',
    {
      driver: (real) => ({
        remove: (machines, call) =>
          real
            .remove(machines, call)
            .catch(({ code, message }) => Promise.reject(new CloudError(code, message))),
      }),
    },
  ],
  [
    23,
    'a force that is ignored',
    'minimum 3',
    { group: (real) => ({ deleteNodes: (nodes) => real.deleteNodes(nodes) }) },
  ],
  [
    24,
    'an atomic increase that is an ordinary one',
    'an atomic increase that fails succeeded',
    {
      group: (real) => ({ atomicIncreaseSize: (delta) => real.increaseSize(delta) }),
    },
  ],
  [
    25,
    'zeros for an unknown type',
    'the template of an unknown type succeeded',
    {
      group: (real) => ({
        templateNodeInfo: () =>
          real
            .templateNodeInfo()
            .catch(() => ({ node: { status: { capacity: { cpu: '0' } } }, pods: [] })),
      }),
    },
  ],
  [
    26,
    "options that drop the caller's defaults",
    'the options',
    { group: () => ({ getOptions: () => ({}) }) },
  ],
  [
    26,
    'pods priced in cents',
    'times the node',
    {
      provider: ({ pricing }) => ({
        pricing: overlay(pricing, {
          podPrice: async (...query) => 100 * (await pricing.podPrice(...query)),
        }),
      }),
    },
  ],
  [
    27,
    'a signal that is ignored',
    'an aborted increaseSize succeeded',
    {
      group: (real) => ({ increaseSize: (delta) => real.increaseSize(delta) }),
    },
  ],
  [
    27,
    'a timer that outlives cleanup',
    'the timers left',
    {
      provider: (_real, _cloud, { clock }) => ({ stopPolling: clock.deadline(1e9, () => {}) }),
    },
  ],
  [
    28,
    'a removal that cannot spare the target, and says that it can',
    'after replacing one of 2',
    {
      driver: (real) => ({
        canKeepTarget: true,
        remove: (machines, call) => real.remove(machines, { ...call, keepTarget: new Set() }),
      }),
    },
  ],
  [
    29,
    'a mark that is not stored',
    'has taken over',
    { driver: () => ({ markGroup: () => Promise.resolve() }) },
  ],
];
