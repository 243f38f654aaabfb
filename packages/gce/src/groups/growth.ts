// Growing by `createInstances`, which adds to the target and so undoes no other writer's change.
import type { Accepted, CloudError } from '@nodegroups/core';
import { batchesOf, type ChangeCall, type ManagerCalls } from '../calls/manager-calls.js';
import { isZone, providerIdOf } from '../links.js';
import { vmOf } from './machine.js';
import { namesFor } from './names.js';
import type { GceSnapshot } from './reader.js';

const PAUSE_MS = 1000;
/** For an operation that we have lost sight of to end. */
const GRACE_MS = 5000;

/** The ids of the members with these names, if reads show them all within `ms`. */
async function locate(
  group: ManagerCalls,
  names: readonly string[],
  ms: number,
  signal: AbortSignal | undefined,
): Promise<string[] | undefined> {
  const { clock } = group.compute;
  const shownBy = clock.now() + ms;
  for (; ; await clock.sleep(PAUSE_MS, signal)) {
    const isLast = clock.now() >= shownBy;
    const listed = new Map((await group.members(signal)).map((it) => [it.name, it]));
    const members = names.flatMap((name) => listed.get(name) ?? []);
    const vms = members.flatMap((it) => vmOf(it, group.address) ?? []);
    if (vms.length === names.length) return vms.map(providerIdOf);
    if (members.length === names.length || isLast) return undefined;
  }
}

export async function addMachines(
  group: ManagerCalls,
  count: number,
  snapshot: GceSnapshot,
  call: ChangeCall,
): Promise<Accepted> {
  const { address } = group;
  const find = (names: readonly string[], graceMs = 0) =>
    locate(group, names, group.compute.readLagMs + graceMs, call.signal).catch(() => undefined);
  const made: string[] = [];
  let failure: CloudError | undefined;

  for (const names of batchesOf(namesFor(snapshot.manager, call.writeId, count))) {
    const instances = names.map((name) => ({ name }));
    failure = await group.change('createInstances', { instances }, call).then(
      () => undefined,
      async (error: CloudError) => {
        if (error.effect === 'none' && made.length > 0) return error;
        // The names tell this write from any other's, which a target cannot.
        if (error.effect === 'unknown' && (await find(names, GRACE_MS))) return undefined;
        throw error;
      },
    );
    if (failure) break;
    made.push(...names);
  }

  // A regional group picks each machine's zone, which is part of its id.
  const machineIds = isZone(address.location)
    ? made.map((name) => providerIdOf({ ...address, name }))
    : await find(made);
  return { machineIds, failure, targetSize: failure && snapshot.targetSize + made.length };
}
