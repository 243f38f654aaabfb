import { CloudError, quote } from '../errors.js';
import type { GroupSnapshot, Machine } from '../spi/snapshot.js';

/** Each placeholder is an object, so a garbled size must not be believed. */
export const LARGEST_GROUP = 100_000;

/** A point in time. `order` settles what the clock cannot: which of two things came first. */
export interface Moment {
  readonly at: number;
  readonly order: number;
}

/** A snapshot that has been checked and counted: the cloud's word, before any write of ours. */
export interface Reading {
  readonly snapshot: GroupSnapshot;
  readonly began: Moment;
  /** By machine key. */
  readonly machines: ReadonlyMap<string, Machine>;
  readonly live: number;
  readonly launching: number;
  /** Where the cloud keeps none: what is live or launching. */
  readonly target: number;
  /** The group's, or else the latest on a machine that stays. */
  readonly rollMark?: string;
}

/** What it takes to read one group's snapshots. */
export interface ReadingRules {
  readonly groupId: string;
  /** One form for all spellings of a provider id, or `undefined` for a foreign one. */
  machineKey(providerId: string): string | undefined;
  readonly target: { targetOf(snapshot: GroupSnapshot, present: number): number | undefined };
}

export const isLive = (machine: Machine): boolean =>
  machine.state !== 'deleting' && !machine.standby;

/**
 * A key that `previous` has is used again, since the model and the index would keep their own copy.
 *
 * @throws CloudError if the snapshot is garbled.
 */
export function toReading(
  snapshot: GroupSnapshot,
  began: Moment,
  rules: ReadingRules,
  previous?: Reading,
): Reading {
  const garbled = (what: string): CloudError =>
    new CloudError('unknown', `the read of "${rules.groupId}" gave ${what}`);
  const size = (name: string, value: number | undefined): number => {
    if (value !== undefined && Number.isInteger(value) && value >= 0 && value <= LARGEST_GROUP)
      return value;
    throw garbled(`${quote(value)} for ${name}`);
  };

  const keys = new Map<string, string>();
  for (const key of previous?.machines.keys() ?? []) keys.set(key, key);
  const machines = new Map<string, Machine>();
  let { rollMark } = snapshot;
  for (const machine of snapshot.machines) {
    if (machine.state !== 'deleting' && (machine.rollMark ?? '') > (rollMark ?? ''))
      rollMark = machine.rollMark;
    const key = typeof machine.id === 'string' ? rules.machineKey(machine.id) : undefined;
    if (key === undefined) throw garbled(`a machine with the id ${quote(machine.id)}`);
    machines.set(keys.get(key) ?? key, machine);
  }
  const live = [...machines.values()].filter(isLive).length;
  const launching = size('the machines launching', snapshot.launching ?? 0);
  const target = size('its size', rules.target.targetOf(snapshot, live + launching));
  return { snapshot, began, machines, live, launching, target, rollMark };
}
