import type { Timeline } from '../simulation/timeline.js';
import type { FakeRemoval } from '../simulation/removal.js';
import type { ArmFault } from './arm.js';
import { type Ending, endingByFate, type Fate } from './operations.js';
import { Table } from './table.js';
import { RUNNING, type Vm } from './vm.js';
import type { FakeAzureSettings } from './settings.js';

/** A change of a group's size that the cloud accepted from a client. */
export interface AzureResize {
  readonly group: string;
  readonly from: number;
  readonly to: number;
}

/** How launches fail after `runOutOfCapacity`. */
export interface AzureStockOut {
  /** Defaults to `ZonalAllocationFailed`. */
  readonly code?: string | undefined;
  readonly message?: string | undefined;
  /** How many more machines can be had first. Defaults to 0. */
  readonly available?: number | undefined;
  /** Whether a failed launch leaves a failed VM, or only a gap. Defaults to true. */
  readonly leavesVms?: boolean | undefined;
  /** The operation reports success, and the machines are simply missing. */
  readonly silent?: boolean | undefined;
  /** It ends after the first launch that it fails. */
  readonly once?: boolean | undefined;
}

export type NewVm = Omit<Vm, 'serial' | 'createdAt' | 'provisioningState'>;

/** Machines on their way. `finish` boots or fails them, and returns the error if any failed. */
export interface Launch {
  /** Those of its machines that are still starting. */
  starting(): Vm[];
  finish(): ArmFault | undefined;
}

/** Machines that a test sets up are older than any launch could take. */
const SEEDED_AGE_MS = 24 * 60 * 60_000;

/** Every VM, whatever kind of group holds it. */
export class Fleet {
  readonly removals: FakeRemoval[] = [];
  readonly resizes: AzureResize[] = [];
  /** By lower-cased group. */
  readonly stockOuts = new Map<string, AzureStockOut>();
  readonly #timeline: Timeline;
  readonly #settings: FakeAzureSettings;
  readonly #lastGone = new Map<string, Vm>();
  readonly #tables = new Map<string, Table<Vm>>();
  #serial = 0;

  constructor(timeline: Timeline, settings: FakeAzureSettings) {
    this.#timeline = timeline;
    this.#settings = settings;
  }

  providerIdOf({ path }: Vm): string {
    const { subscriptionId, resourceGroup } = this.#settings;
    const group = `/subscriptions/${subscriptionId}/resourceGroups/${resourceGroup.toLowerCase()}`;
    return `azure://${group}/providers/Microsoft.Compute/${path}`;
  }

  of(group: string, lagMs = 0): Vm[] {
    return this.#tables.get(group.toLowerCase())?.all(lagMs) ?? [];
  }

  live(group: string): Vm[] {
    return this.of(group).filter(({ provisioningState }) => provisioningState !== 'Deleting');
  }

  lastGone(group: string): Vm | undefined {
    return this.#lastGone.get(group.toLowerCase());
  }

  all(lagMs = 0): Vm[] {
    return [...this.#tables.values()].flatMap((table) => table.all(lagMs));
  }

  seed(vm: NewVm): void {
    const createdAt = this.#timeline.now() - SEEDED_AGE_MS;
    this.#table(vm).seed(vm.path, { ...vm, ...RUNNING, serial: ++this.#serial, createdAt });
  }

  update(vm: Vm, changes: Partial<Vm>): void {
    // A later VM may have taken the name.
    if (this.#current(vm)) this.#table(vm).update(vm.path, changes);
  }

  /** Lists the machines that `plan` gives, once the listing delay has passed. */
  launch(group: string, plan: () => (() => NewVm)[]): Launch {
    const made: { vm: Vm; error: ArmFault | undefined }[] = [];
    let failure: ArmFault | undefined;
    const begin = (): void => {
      const stockOut = this.stockOuts.get(group.toLowerCase());
      let available = stockOut ? (stockOut.available ?? 0) : Infinity;
      for (const describe of plan()) {
        const error = stockOut && available-- <= 0 ? errorOf(stockOut) : undefined;
        if (error && stockOut?.silent) continue;
        failure ??= error;
        if (error && stockOut?.leavesVms === false) continue;
        const vm: Vm = {
          ...describe(),
          provisioningState: 'Creating',
          serial: ++this.#serial,
          createdAt: this.#timeline.now(),
        };
        this.#table(vm).set(vm.path, vm);
        made.push({ vm, error });
      }
      if (stockOut?.once && failure) this.stockOuts.delete(group.toLowerCase());
      else if (stockOut)
        this.stockOuts.set(group.toLowerCase(), { ...stockOut, available: Math.max(0, available) });
    };

    if (this.#settings.listingDelayMs > 0)
      this.#timeline.after(
        Math.min(this.#settings.listingDelayMs, this.#settings.operationMs),
        begin,
      );
    else begin();
    return {
      starting: () =>
        made.flatMap(({ vm }) => (this.#current(vm)?.provisioningState === 'Creating' ? [vm] : [])),
      finish: () => {
        for (const { vm, error } of made) {
          if (this.#current(vm)?.provisioningState !== 'Creating') continue;
          this.update(vm, error ? { provisioningState: 'Failed', error } : RUNNING);
        }
        return failure;
      },
    };
  }

  /** Marks live machines as deleting. The function returned ends that, or undoes it if `fate` says so. */
  beginRemoval(vms: readonly Vm[], cause: FakeRemoval['cause']): (fate?: Fate) => Ending {
    const records = vms.map((vm) => ({ id: this.providerIdOf(vm), group: vm.group, cause }));
    this.removals.push(...records);
    for (const vm of vms) this.update(vm, { provisioningState: 'Deleting' });

    return (fate) => {
      for (const vm of vms) {
        if (fate) this.update(vm, vm.provisioningState === 'Creating' ? RUNNING : vm);
        else if (this.#current(vm)) {
          this.#table(vm).set(vm.path, undefined);
          this.#lastGone.set(vm.group.toLowerCase(), vm);
        }
      }
      // A delete that was undone removed nothing. The test may have emptied the list meanwhile.
      for (const record of fate ? records : []) {
        const at = this.removals.indexOf(record);
        if (at >= 0) this.removals.splice(at, 1);
      }
      return endingByFate(fate);
    };
  }

  #current(vm: Vm): Vm | undefined {
    const current = this.#table(vm).get(vm.path);
    return current?.serial === vm.serial ? current : undefined;
  }

  #table({ group }: NewVm): Table<Vm> {
    const table = this.#tables.get(group.toLowerCase()) ?? new Table<Vm>(this.#timeline);
    this.#tables.set(group.toLowerCase(), table);
    return table;
  }
}

function errorOf({ code = 'ZonalAllocationFailed', message }: AzureStockOut): ArmFault {
  return {
    code,
    message:
      message ??
      'Allocation failed. There is not enough capacity for the requested VM size in this zone.',
  };
}
