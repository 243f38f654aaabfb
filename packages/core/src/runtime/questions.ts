// What must be asked about named machines, beyond what a read of their group shows.
import { heedsProtection, type Request } from '../model/write.js';
import type { Surroundings } from '../model/writes/kind.js';
import type { GroupRunner } from './runner.js';

export const membershipOf = (
  group: GroupRunner,
): Pick<Surroundings, 'isOrWasMember' | 'ownerOf'> => ({
  isOrWasMember: (id) => group.fleet.index.isOrWasIn(id, group),
  ownerOf: (id) => group.fleet.index.ownerOf(id)?.id,
});

/** A new process has not seen machines leave, so it asks the cloud about those that it does not know. */
export async function askAboutStrangers(
  group: GroupRunner,
  ids: readonly string[],
  signal: AbortSignal,
): Promise<boolean> {
  const { driver, fleet, env, snapshot } = group;
  const strangers = ids
    .filter((id) => env.machineKey(id) !== undefined)
    .filter((id) => !fleet.index.ownerOf(id) && !fleet.index.isOrWasIn(id, group));
  if (strangers.length === 0 || !driver.departed) return false;
  const departed = await group
    .call('departed', signal, async (call) => driver.departed?.(strangers, { ...call, snapshot }))
    // Without an answer they are refused, which harms nothing and spares the other requests.
    .catch(() => []);
  fleet.index.noteDeparted(group, departed ?? []);
  return true;
}

/** Which of the machines that a delete may pass over are protected. */
export async function askProtection(
  group: GroupRunner,
  requests: readonly Request[],
  signal: AbortSignal,
): Promise<Set<string>> {
  const { driver, env, model, snapshot } = group;
  const ids = requests.filter(heedsProtection).flatMap((request) => request.ids);
  const machines = ids.flatMap((id) => model.reading.machines.get(env.machineKey(id) ?? id) ?? []);
  return new Set(
    await group.call('protectedAmong', signal, async (call) =>
      driver.protectedAmong?.([...new Set(machines)], { ...call, snapshot }),
    ),
  );
}
