// Knowing a launch again by its id. Each of its batches is a write, whose id differs only in its end.
import { hash } from 'node:crypto';
import type { Failure } from '../errors.js';
import type { GroupModel } from './group.js';
import type { Reading } from './reading.js';
import type { Receipt } from './ticket.js';
import type { Batch, WriteOf } from './write.js';

const REMEMBERED_LAUNCHES = 1000;
const BATCH_DIGITS = 4;

const NOT_REPEATED: Failure = {
  code: 'conflict',
  message: 'the key has been used, and these machines of that launch are gone or were never made',
};

export const batchIdOf = (launchId: string, batch: number): string =>
  launchId.slice(0, -BATCH_DIGITS) + String(batch).padStart(BATCH_DIGITS, '0');

/** A UUID that every process derives alike. Machines bear it as a tag, so it may never change. */
export function launchIdOf(groupId: string, key: string): string {
  const hex = hash('sha256', JSON.stringify([groupId, key]), 'hex');
  const uuid = hex.replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5');
  return batchIdOf(uuid, 0);
}

/** Puts each batch's machines in the places that asked for them. */
export function inOrderAsked(
  batches: readonly Batch[],
  made: readonly (readonly string[] | undefined)[],
  failure: Failure | undefined,
): Receipt {
  const places = batches
    .flatMap(({ indexes }, batch) => {
      const ids = made[batch]?.toSorted() ?? [];
      return indexes.map((index, at) => ({ index, id: ids[at] }));
    })
    .sort((a, b) => a.index - b.index);
  const machineIds = places.flatMap(({ id }) => id ?? []);
  const missing = places.flatMap(({ index, id }) => (id === undefined ? index : []));
  return missing.length === 0 ? { machineIds } : { machineIds, missing, failure };
}

/** The launch as a read shows it, if it shows any of its machines. */
export function launchIn(
  { machines }: Reading,
  launchId: string,
  batches: readonly Batch[],
): Receipt | undefined {
  const prefix = launchId.slice(0, -BATCH_DIGITS);
  const found = [...machines.values()].filter(({ writeId }) => writeId?.startsWith(prefix));
  if (found.length === 0) return undefined;
  const made = batches.map((_, batch) =>
    found.flatMap(({ id, writeId }) => (writeId === batchIdOf(launchId, batch) ? id : [])),
  );
  const receipt = inOrderAsked(batches, made, NOT_REPEATED);
  // A repeat that asks for something else gets all that there are.
  const fits = receipt.machineIds?.length === found.length;
  return fits ? receipt : { machineIds: found.map(({ id }) => id) };
}

export function rememberLaunch(
  model: GroupModel,
  { launchId }: WriteOf<'raise'>,
  receipt: Receipt,
): GroupModel {
  if (launchId === undefined || !receipt.machineIds?.length) return model;
  const launches = [...model.launches, { launchId, receipt }].slice(-REMEMBERED_LAUNCHES);
  return { ...model, launches };
}
