// The optional calls of a cloud that has `hasExtras`.
import { CloudError, type GroupCall, type Machine } from '@nodegroups/core';
import type { MemoryCloud } from './cloud.js';
import { BOOT_MS, type MemoryGroup, NO_STOCK } from './group.js';

const serialOf = (id: string) => id.slice(id.lastIndexOf('/') + 1);
export const hostnameOf = (id: string) => `Host-${serialOf(id)}.internal`;
export const addressOf = (id: string) => `10.0.0.${serialOf(id)}`;

type Serve = <T>(
  operation: string,
  argument: unknown,
  call,
  act: (group: MemoryGroup) => T,
) => Promise<T>;

/** Each write's id launches once. */
function launchOnce(group: MemoryGroup, count: number, { writeId, machineData }: GroupCall) {
  const made = group.machines.filter((it) => it.writeId === writeId).map(({ id }) => id);
  const machineIds = made.length > 0 ? made : group.launch(count, writeId);
  for (const id of machineIds) group.data.set(id, machineData);
  return { machineIds, ...(machineIds.length < count && { failure: NO_STOCK }) };
}

export function extraCalls(cloud: MemoryCloud, serve: Serve) {
  const idsOf = (machines: readonly Machine[]) => machines.map(({ id }) => id);
  const common = {
    describe: (machines, call) =>
      serve('describe', idsOf(machines), call, (group) =>
        idsOf(machines).map((id) => ({
          id,
          hostname: hostnameOf(id),
          privateAddresses: [addressOf(id)],
          tags: { ...group.data.get(id)?.tags },
        })),
      ),
    setPower: (machines, on, call) =>
      serve('power', on, call, (group) => ({
        token: `${cloud.clock.now() + BOOT_MS} ${group.setPower(idsOf(machines), on)}`,
      })),
    async poll(token: string) {
      const [endsAt, succeeds] = token.split(' ');
      if (cloud.clock.now() < Number(endsAt)) return { status: 'running' };
      return succeeds === 'true' ? { status: 'done' } : { status: 'failed', failure: NO_STOCK };
    },
  };
  if (cloud.shape === 'resize')
    return {
      ...common,
      markGroup: (mark, call) => serve('mark', mark, call, (it) => it.mark(mark)),
    };
  return {
    ...common,
    launch: (count, call) =>
      serve('launch', count, call, (group) => launchOnce(group, count, call)),
    checkMachineData({ userData = '' }) {
      if (userData.length > 100)
        throw new CloudError('invalid-argument', 'its user data is too long');
    },
    markMachines: (machines, rollMark, call) =>
      serve('mark', rollMark, call, (group) => {
        for (const { id } of group.machines)
          if (idsOf(machines).includes(id)) group.change(id, { rollMark });
      }),
  };
}
