import { CloudError, type Driver, type GroupCall, type GroupDriver } from '@nodegroups/core';
import type { MemoryCloud } from './cloud.js';
import { extraCalls } from './extras.js';
import type { MemoryGroup } from './group.js';

export const GIB = 1024 ** 3;
export const HOURLY_PRICE = 0.2;

function assertUnchanged(group: MemoryGroup, size: number, { snapshot }: GroupCall) {
  const known = new Set(snapshot.machines.map(({ id }) => id));
  const lowers = size < snapshot.targetSize!;
  const hasFilled = lowers && group.live.length > size && group.ids.some((id) => !known.has(id));
  if (hasFilled || (snapshot.version ?? String(group.version)) !== String(group.version))
    throw new CloudError('conflict', `${group.id} has changed since it was read`);
}

export function memoryGroupDriver(cloud: MemoryCloud, groupId: string): GroupDriver {
  const serve = <T>(
    operation: string,
    argument: unknown,
    { signal },
    act: (group: MemoryGroup) => T,
  ) => cloud.serve({ operation, groupId, argument }, signal, () => act(cloud.group(groupId)));

  const base: Omit<GroupDriver, 'resize' | 'launch'> = {
    removesByName: true,
    canKeepTarget: cloud.canKeepTarget,
    read: (call) =>
      serve('read', undefined, call, (group) => {
        const snapshot = group.read(cloud.lagMs);
        if (JSON.stringify(snapshot) !== JSON.stringify(group.read(0))) cloud.note('lagging read');
        return snapshot;
      }),
    template: (call) =>
      serve('template', undefined, call, ({ cores, type }) => ({
        cores,
        memoryBytes: cores * 4 * GIB,
        instanceType: type,
      })),
    remove(machines, call) {
      const ids = machines.map(({ id }) => id);
      return serve('remove', ids, call, (group) => {
        const accepted = ids.filter((id) => !cloud.locked.has(id));
        for (const id of accepted) group.remove(id, 'named', !call.keepTarget.has(id));
        if (accepted.length === ids.length) return;
        const effect = accepted.length > 0 ? 'partial' : 'none';
        throw new CloudError('permission-denied', 'a machine is locked', { effect, accepted });
      });
    },
  };
  const extras = cloud.hasExtras ? (extraCalls(cloud, serve) as object) : {};
  if (cloud.shape === 'launch') {
    return {
      ...base,
      launch: (count, call) =>
        serve('launch', count, call, (group) => ({ machineIds: group.launch(count) })),
      ...extras,
    };
  }
  const setTarget = (operation: string) => (size: number, call: GroupCall) =>
    serve(operation, size, call, (group) => {
      assertUnchanged(group, size, call);
      group.setTarget(size, 'scale-in');
    });
  const add = (count: number, call: GroupCall) =>
    serve('add', count, call, (group) => {
      group.setTarget(group.target + count);
      return { machineIds: group.ids.slice(-count) };
    });
  return {
    ...base,
    ...extras,
    ...(cloud.canAdd && { add }),
    resize: setTarget('resize'),
    shrink: setTarget('shrink'),
    protect: (machines, on, call) =>
      serve('protect', on, call, (group) => {
        for (const { id } of machines) group.change(id, { protected: on });
      }),
  };
}

/** `extend` adds to the calls of each group, or replaces some. */
export function memoryDriver(
  cloud: MemoryCloud,
  extend = (_groupId: string): object => ({}),
): Driver {
  return {
    name: 'memory',
    readLagMs: cloud.readLagMs,
    list: ({ signal }) =>
      cloud.serve({ operation: 'list' }, signal, () =>
        Array.from(cloud.groups.values(), ({ id, discovered }) => ({
          id,
          bounds: discovered,
          driver: { ...memoryGroupDriver(cloud, id), ...extend(id) },
        })),
      ),
    pricing: {
      spotLabels: { spot: 'yes' },
      hourlyPrice: (query, { signal }) =>
        cloud.serve({ operation: 'price', argument: query }, signal, () =>
          query.instanceType === 'standard' ? HOURLY_PRICE / (query.spot ? 4 : 1) : undefined,
        ),
    },
  };
}
