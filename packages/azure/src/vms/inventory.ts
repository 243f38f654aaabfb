// One list of the resource group serves all of an owner's groups. It shows neither power nor why a VM
// failed, so instance views are fetched where it leaves a doubt, and for all VMs now and then.
import type { VirtualMachine, VirtualMachineInstanceView } from '@azure/arm-compute';
import { throwIfAborted } from '@nodegroups/core/driver';
import pMap from 'p-map';
import { type Condition, conditionOf, isSwitching, type VmStatus } from '../condition.js';
import { getInstanceView } from '../get-vm.js';
import { type AzureMachine, shared, toMachine } from '../machine.js';
import { doingWithout } from '../permissions/denial.js';
import type { Services } from '../services.js';
import { rollMarkOf } from '../template/tags.js';
import { failedLaunchOf } from './failed-launch.js';
import { groupOf, vmTag } from './tags.js';

/** How long a stop or a start by someone else may go unseen. */
const VIEWS_SERVE_MS = 5 * 60_000;
/** For more, the subscription's list of statuses takes fewer calls. */
const MOST_SINGLE_VIEWS = 10;

interface Verdict extends Condition {
  /** When its launch failed, if it has never run. */
  readonly failedAt?: number | undefined;
  /** It holds for as long as the provisioning state does. */
  readonly isSure: boolean;
}

export interface PlainVm extends AzureMachine, Verdict {
  /** In lower case. */
  readonly group: string;
  readonly modelHash: string | undefined;
  readonly provisioningState: string | undefined;
  readonly hasRun: boolean;
}

type ListedVm = Omit<PlainVm, 'isSure' | 'hasRun'>;
type Views = Map<string, VirtualMachineInstanceView | undefined>;

const isComingOrGoing = ({ state }: ListedVm): boolean =>
  state === 'creating' || state === 'deleting';

export class Inventory {
  readonly #services: Services;
  readonly #owner: string;
  #last: ReadonlyMap<string, PlainVm> | undefined;
  #viewedAllAt = -Infinity;
  /** By lower-cased name, and by attempt: from when a read shows what was last done to it. */
  readonly #doubted = new Map<string, number>();
  readonly #discarded = new Map<string, number>();

  constructor(services: Services, owner: string) {
    this.#services = services;
    this.#owner = owner;
  }

  /** Their power or health may have changed. */
  doubt(names: readonly string[]): void {
    for (const name of names) this.#doubted.set(name.toLowerCase(), this.#visibleAt);
  }

  /** A lagging read would take this failed VM for the next one of its name. */
  noteDiscarded(attempt: string): void {
    this.#discarded.set(attempt, this.#visibleAt);
  }

  /** A write's read is spared the views that are only getting old. */
  async read(signal: AbortSignal, { mayViewAll = false } = {}): Promise<PlainVm[]> {
    const { arm, config, clock } = this.#services;
    const compute = await arm.sdk.compute();
    const began = clock.now();
    for (const [attempt, until] of this.#discarded)
      if (until <= began) this.#discarded.delete(attempt);
    const listed = await arm.list(
      { operation: 'virtualMachines.list', signal },
      (options) => compute.virtualMachines.list(config.resourceGroup, options),
      (vm) => this.#reduce(vm),
    );

    const viewsAll = mayViewAll && began >= this.#viewedAllAt + VIEWS_SERVE_MS;
    if (viewsAll) this.#viewedAllAt = began;
    const doubtful = listed.filter((vm) => !this.#verdictWithoutView(vm));
    const views = await this.#viewsOf(doubtful, viewsAll ? listed : [], signal);
    const vms = listed.map((vm): PlainVm => {
      const last = this.#lastOf(vm);
      const view = isComingOrGoing(vm) ? undefined : views.get(vm.id.toLowerCase());
      const unseen: Verdict = { state: 'unchanged', power: last?.power, isSure: false };
      const { state, failure, power, healthy, failedAt, isSure } = view
        ? this.#judge(vm, view)
        : (this.#verdictWithoutView(vm) ?? unseen);
      const hasRun = state === 'running' || last?.hasRun === true;
      return { ...vm, state, failure, power, healthy, failedAt, isSure, hasRun };
    });
    for (const [name, until] of this.#doubted) if (until <= began) this.#doubted.delete(name);
    this.#last = new Map(vms.map((vm) => [vm.id, vm]));
    return vms;
  }

  get #visibleAt(): number {
    return this.#services.clock.now() + this.#services.readLagMs;
  }

  #reduce(vm: VirtualMachine): ListedVm | undefined {
    const group = shared(groupOf(vm, this.#owner));
    if (group === undefined || this.#discarded.has(vmTag(vm, 'attempt') ?? '')) return undefined;
    return {
      ...toMachine(vm, this.#services.config, false),
      group,
      writeId: vmTag(vm, 'launch'),
      rollMark: rollMarkOf(vm.tags),
      modelHash: shared(vmTag(vm, 'model')),
      provisioningState: shared(vm.provisioningState?.toLowerCase()),
    };
  }

  #lastOf({ id, createdAt }: ListedVm): PlainVm | undefined {
    const last = this.#last?.get(id);
    return last?.createdAt === createdAt ? last : undefined;
  }

  #verdictWithoutView(vm: ListedVm): Verdict | undefined {
    if (isComingOrGoing(vm)) return { state: vm.state, isSure: true };
    if (this.#doubted.has(vm.nativeId?.toLowerCase() ?? '')) return undefined;
    const last = this.#lastOf(vm);
    if (last && last.provisioningState === vm.provisioningState)
      return last.isSure ? last : undefined;
    const hasJustComeUp = last ? last.provisioningState === 'creating' : this.#last !== undefined;
    return hasJustComeUp && vm.provisioningState === 'succeeded'
      ? { state: 'running', power: 'on', isSure: true }
      : undefined;
  }

  #judge(
    { provisioningState, createdAt }: ListedVm,
    instanceView: VirtualMachineInstanceView,
  ): Verdict {
    const { config } = this.#services;
    const vm: VmStatus = {
      provisioningState,
      instanceView,
      timeCreated: createdAt ? new Date(createdAt) : undefined,
    };
    const condition = conditionOf(vm, config);
    // The list and the view may each trail the other.
    const agrees = instanceView.statuses?.some(({ code }) =>
      code?.toLowerCase().startsWith(`provisioningstate/${provisioningState}`),
    );
    if (!agrees) return { state: 'unchanged', power: condition.power, isSure: false };
    const isSure = provisioningState !== 'updating' && !isSwitching(condition);
    return { ...condition, failedAt: failedLaunchOf(vm, config)?.at, isSure };
  }

  /** By lower-cased id. The sizes are worth having without them, so no failure here fails the read. */
  async #viewsOf(
    needed: readonly ListedVm[],
    wanted: readonly ListedVm[],
    signal: AbortSignal,
  ): Promise<Views> {
    const services = this.#services;
    const isMany = needed.length > MOST_SINGLE_VIEWS || !wanted.every(isComingOrGoing);
    const views: Views = new Map(
      isMany ? await this.#listViews([...needed, ...wanted], signal) : [],
    );
    const fetch = async ({ id, nativeId = '' }: ListedVm): Promise<void> => {
      const view = await getInstanceView(services, nativeId, signal)
        .catch(
          doingWithout(
            services.warn,
            'a failed launch is not noticed',
            'Microsoft.Compute/virtualMachines/instanceView/read',
          ),
        )
        .catch(() => undefined);
      views.set(id.toLowerCase(), view);
    };
    await pMap(
      needed.filter(({ id }) => !views.get(id.toLowerCase())),
      fetch,
      { concurrency: MOST_SINGLE_VIEWS },
    );
    throwIfAborted(signal);
    return views;
  }

  async #listViews(vms: readonly ListedVm[], signal: AbortSignal) {
    const { arm, warn } = this.#services;
    const compute = await arm.sdk.compute();
    const ids = new Set(vms.map(({ id }) => id.toLowerCase()));
    return arm
      .list(
        { operation: 'virtualMachines.listAll', signal },
        (options) => compute.virtualMachines.listAll({ ...options, statusOnly: 'true' }),
        ({ id, instanceView }) => {
          const key = `azure://${id}`.toLowerCase();
          return ids.has(key) ? ([key, instanceView] as const) : undefined;
        },
      )
      .catch(
        doingWithout(
          warn,
          'a VM that someone else stops is not noticed',
          'Microsoft.Compute/virtualMachines/read on the subscription',
        ),
      )
      .catch(() => undefined);
  }
}
