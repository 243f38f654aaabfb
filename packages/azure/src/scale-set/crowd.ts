// Compute allows a subscription 300 lists of plain VMs a minute, and a Flexible set that is changing
// takes four. So where many change at once, they share one list of the resource group's VMs.
import type { Machine } from '@nodegroups/core';
import { withTimeout } from '@nodegroups/core/driver';
import { isSwitching } from '../condition.js';
import { isChanging } from '../machine.js';
import type { Services } from '../services.js';
import type { BareVm, SharedVms } from '../shared-vms.js';
import type { ScaleSetSnapshot } from './snapshot.js';

/** Fewer do no harm with lists of their own, which are quicker and tell more. */
const FEWEST_SETS = 10;
const VMS_A_PAGE = 100;
/** Leaves a set the time for its own list, within what a refresh waits. */
const PATIENCE_MS = 10_000;
const REST_MS = 5 * 60_000;

/** Only an instance view tells how a launch, a stop or a start has ended, so each VM needs one then. */
function withLastView(
  { machine, isFailed }: BareVm,
  last: Machine | undefined,
): Machine | undefined {
  if (isFailed) return last?.failure && last;
  if (last?.failure || (machine.state === 'running' && last?.state !== 'running')) return undefined;
  if (machine.state === 'unchanged' || (last?.state === 'running' && isSwitching(last)))
    return undefined;
  return { ...machine, power: last?.power, healthy: last?.healthy };
}

/** Decides when the Flexible sets share a list, and reads a set's VMs from it. */
export class Crowd {
  readonly #services: Services;
  #pages: number | undefined;
  #restsUntil = -Infinity;

  constructor(services: Services) {
    this.#services = services;
  }

  /** Whether one list takes fewer calls than one for each of the sets that are changing. */
  isWorthSharing(sets: readonly ScaleSetSnapshot[]): boolean {
    const changing = sets.filter(isChanging).length;
    if (changing < FEWEST_SETS || this.#services.clock.now() < this.#restsUntil) return false;
    const vms = sets.reduce((sum, { machines }) => sum + machines.length, 0);
    return changing > (this.#pages ?? vms / VMS_A_PAGE);
  }

  /** Gives `undefined` if the set needs its own list after all. */
  async machinesOf(
    { set, machines: known }: ScaleSetSnapshot,
    shared: SharedVms,
    signal: AbortSignal,
  ): Promise<Machine[] | undefined> {
    const { clock } = this.#services;
    if (clock.now() < this.#restsUntil) return undefined;
    const limit = { clock, ms: PATIENCE_MS, what: 'the list of VMs', signals: [signal] };
    const vms = await withTimeout(limit, (it) => shared.ofSet(set.resourceId, it)).catch(() => {
      if (!signal.aborted) this.#restsUntil = clock.now() + REST_MS;
    });
    if (!vms) return undefined;
    this.#pages = shared.pages;

    const last = new Map(known.map((machine) => [machine.id, machine]));
    const machines = vms.flatMap((vm) => withLastView(vm, last.get(vm.machine.id)) ?? []);
    if (machines.length < vms.length) return undefined;
    return machines.map((it) => ({ ...it, spot: it.spot || set.model.spot === true }));
  }
}
