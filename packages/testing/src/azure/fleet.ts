import type { Timeline } from '../simulation/timeline.js';
import type { FakeRemoval } from '../simulation/removal.js';
import { type ArmFault, Refusal } from './arm.js';
import { type Ending, endingByFate, type Fate } from './operations.js';
import { Table } from './table.js';
import { DEALLOCATED, RUNNING, type Vm } from './vm.js';
import type { FakeAzureSettings } from './settings.js';

/** A change of a group's size that the cloud accepted from a client. */
export interface AzureResize {
  readonly group: string;
  readonly from: number;
  readonly to: number;
  /** The provider id of the plain VM that it made. */
  readonly made?: string;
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

/** The plain VMs that have all of these. */
export interface AzureOffer {
  readonly group?: string | undefined;
  readonly size?: string | undefined;
  readonly zone?: string | undefined;
  readonly spot?: boolean | undefined;
}

export type NewVm = Omit<Vm, 'serial' | 'createdAt' | 'provisioningState'>;

/** Machines on their way. `finish` boots or fails them, and returns the error if any failed. */
export interface Launch {
  /** Those of its machines that are still starting. */
  starting(): Vm[];
  /** Shows those that have got a host as booting. */
  boot(): void;
  finish(): ArmFault | undefined;
}

/** Machines that a test sets up are older than any launch could take. */
const SEEDED_AGE_MS = 24 * 60 * 60_000;

/** Every VM, whatever kind of group holds it. */
export class Fleet {
  readonly removals: FakeRemoval[] = [];
  readonly resizes: AzureResize[] = [];
  /** By lower-cased group, or by a key of their own if they are about an `offer`. */
  readonly stockOuts = new Map<string, AzureStockOut & { readonly offer?: AzureOffer }>();
  onGone: (vm: Vm) => void = () => {};
  readonly #timeline: Timeline;
  readonly #settings: FakeAzureSettings;
  readonly #lastGone = new Map<string, Vm>();
  readonly #tables = new Map<string, Table<Vm>>();
  #serial = 0;

  constructor(timeline: Timeline, settings: FakeAzureSettings) {
    this.#timeline = timeline;
    this.#settings = settings;
  }

  providerIdOf({ path }: NewVm): string {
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
    if (this.current(vm)) this.#table(vm).update(vm.path, changes);
  }

  /** The key of the stock-out that a VM of no set would meet. */
  supplyOf(vm: NewVm): string {
    const fits = ({
      group = vm.group,
      size = vm.size,
      zone = vm.zone,
      spot = vm.spot,
    }: AzureOffer): boolean =>
      group === vm.group && size === vm.size && zone === vm.zone && spot === vm.spot;
    return [...this.stockOuts].find(([, { offer }]) => offer && fits(offer))?.[0] ?? vm.group;
  }

  /** Lists the machines that `plan` gives, once the listing delay has passed. */
  launch(
    group: string,
    plan: () => (() => NewVm)[],
    delayMs = this.#settings.listingDelayMs,
  ): Launch {
    const made: { vm: Vm; error: ArmFault | undefined }[] = [];
    let failure: ArmFault | undefined;
    const begin = (): void => {
      const stockOut = this.stockOuts.get(group.toLowerCase());
      const planned = plan();
      const errors = this.#allocate(group, planned.length);
      for (const [at, describe] of planned.entries()) {
        const error = errors[at];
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
    };

    if (delayMs > 0) this.#timeline.after(Math.min(delayMs, this.#settings.operationMs), begin);
    else begin();
    return {
      starting: () =>
        made.flatMap(({ vm }) => (this.current(vm)?.provisioningState === 'Creating' ? [vm] : [])),
      boot: () => {
        for (const { vm, error } of made)
          if (!error && this.current(vm)?.provisioningState === 'Creating')
            this.update(vm, { powerState: 'starting' });
      },
      finish: () => {
        for (const { vm, error } of made) {
          if (this.current(vm)?.provisioningState !== 'Creating') continue;
          const powerState = this.#settings.failedLaunchesAreDeallocated
            ? 'deallocated'
            : undefined;
          this.update(vm, error ? this.#failed(error, powerState) : RUNNING);
        }
        return failure;
      },
    };
  }

  /** Begins to start or deallocate machines. The function returned ends that, with the error if a start failed. */
  beginSwitch(group: string, vms: readonly Vm[], on: boolean): () => ArmFault | undefined {
    const [goal, going] = on ? [RUNNING, 'starting'] : [DEALLOCATED, 'deallocating'];
    if (!on && vms.some(({ osDisk }) => osDisk?.['diffDiskSettings'])) {
      throw new Refusal(409, {
        code: 'OperationNotAllowed',
        message: "Operation 'deallocate' is not supported for VMs with an ephemeral OS disk.",
      });
    }
    const switching = vms.filter(
      ({ provisioningState: state, powerState }) =>
        state !== 'Deleting' && powerState !== goal.powerState && !(on && state === 'Creating'),
    );
    const errors = on ? this.#allocate(group, switching.length) : [];
    for (const vm of switching)
      this.update(vm, { provisioningState: 'Updating', powerState: going, error: undefined });

    return () => {
      for (const [at, vm] of switching.entries()) {
        const { provisioningState, powerState } = this.current(vm) ?? {};
        // A later operation has taken over.
        if (provisioningState !== 'Updating' || powerState !== going) continue;
        const error = errors[at];
        this.update(vm, error ? this.#failed(error, 'deallocated') : goal);
      }
      return errors.find((error) => error !== undefined);
    };
  }

  /** Marks live machines as deleting. The function returned ends that, or undoes it if `fate` says so. */
  beginRemoval(vms: readonly Vm[], cause: FakeRemoval['cause']): (fate?: Fate) => Ending {
    const records = vms.map((vm) => ({ id: this.providerIdOf(vm), group: vm.group, cause }));
    this.removals.push(...records);
    for (const vm of vms) this.update(vm, { provisioningState: 'Deleting' });

    return (fate) => {
      for (const vm of vms) {
        if (fate) this.update(vm, atRest(vm));
        else if (this.current(vm)) {
          this.#table(vm).set(vm.path, undefined);
          this.#lastGone.set(vm.group.toLowerCase(), vm);
          this.onGone(vm);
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

  /** As it is now, unless it has gone. */
  current(vm: Vm): Vm | undefined {
    const current = this.#table(vm).get(vm.path);
    return current?.serial === vm.serial ? current : undefined;
  }

  /** Takes capacity for `count` machines, and gives the error of each that gets none. */
  #allocate(group: string, count: number): (ArmFault | undefined)[] {
    const key = group.toLowerCase();
    const stockOut = this.stockOuts.get(key);
    if (!stockOut) return [];
    const { available = 0, once, silent } = stockOut;
    if (once && !silent && count > available) this.stockOuts.delete(key);
    else this.stockOuts.set(key, { ...stockOut, available: Math.max(0, available - count) });
    return Array.from({ length: count }, (_, at) =>
      at < available ? undefined : errorOf(stockOut),
    );
  }

  #failed(error: ArmFault, powerState: string | undefined): Partial<Vm> {
    return { provisioningState: 'Failed', powerState, error, failedAt: this.#timeline.now() };
  }

  #table({ group }: NewVm): Table<Vm> {
    const table = this.#tables.get(group.toLowerCase()) ?? new Table<Vm>(this.#timeline);
    this.#tables.set(group.toLowerCase(), table);
    return table;
  }
}

/** What a VM comes back as when its delete is undone. */
function atRest(vm: Vm): Partial<Vm> {
  if (vm.provisioningState === 'Creating' || vm.powerState === 'starting') return RUNNING;
  return vm.powerState === 'deallocating' ? DEALLOCATED : vm;
}

function errorOf({ code = 'ZonalAllocationFailed', message }: AzureStockOut): ArmFault {
  return {
    code,
    message:
      message ??
      'Allocation failed. There is not enough capacity for the requested VM size in this zone.',
  };
}
