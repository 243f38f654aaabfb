// What the writes share that turn something on or off for named machines: protection, and power.
import { CloudError, quote } from '../../errors.js';
import type { Machine } from '../../spi/snapshot.js';
import type { Expectation } from '../ticket.js';
import { findNode } from '../view.js';
import type { RequestOf, WriteOf } from '../write.js';
import { type Draft, machinesOf, namedMembers, type Planned, type WriteKind } from './kind.js';
import { isLeaving } from './remove.js';

type Switch = 'protect' | 'power';

/** `verb` and `participle` name the change in errors. */
export function planSwitch(
  draft: Draft,
  { kind, ids, on }: RequestOf<Switch>,
  [verb, participle]: readonly [string, string],
  expect: (machines: readonly Machine[]) => Expectation,
): Planned {
  const { model, env, sizes } = draft;
  const named = namedMembers(draft, ids);
  if (named.some(({ placeholder }) => placeholder)) {
    throw new CloudError(
      'invalid-argument',
      `a placeholder of "${env.groupId}" is no machine, and cannot be ${participle}`,
    );
  }
  // A worker that is told its machine is safe, or is starting, will give it a job.
  const leaving = on ? ids.find((id) => isLeaving(findNode(model, id, env))) : undefined;
  if (leaving !== undefined) {
    throw new CloudError(
      'not-found',
      `cannot ${verb} ${quote(leaving)}: it is deleted, or being deleted`,
    );
  }
  const alive = named.filter(({ state }) => state !== 'deleting');
  const machines = machinesOf(draft, alive);
  const unchanged = { from: sizes.target, to: sizes.target };
  return {
    ...unchanged,
    expectation: expect([...machines.values()]),
    machineIds: Array.from(machines.values(), ({ id }) => id),
    write: machines.size > 0 ? { kind, ...unchanged, machines, on } : undefined,
  };
}

/** `isOn` tells from a read which way a machine is, or is going. */
export function switchRules<W extends WriteOf<Switch>>(
  isOn: (machine: Machine) => boolean,
): WriteKind<W> {
  const showsOn = ({ on }: W, machine: Machine | undefined): boolean =>
    (machine !== undefined && isOn(machine)) === on;
  return {
    showsOn,
    isHiddenBy: (write, reading) =>
      [...write.machines.keys()]
        .map((key) => reading.machines.get(key))
        .some((machine) => !isLeaving(machine) && !showsOn(write, machine)),
    narrow: (write, machines) => ({ ...write, machines }),
    replaces: ({ kind, machines }, earlier) =>
      earlier.kind === kind && [...earlier.machines.keys()].some((key) => machines.has(key)),
  };
}
