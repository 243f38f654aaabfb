// Azure accepts a VM that it has no room for, and says so only later. To try another offer, a launch
// must watch its VM until it has a host, and delete it if it gets none.
import type { VirtualMachine } from '@azure/arm-compute';
import type { CloudError, Failure } from '@nodegroups/core';
import { hasRunOut } from '../arm/errors.js';
import { conditionOf } from '../condition.js';
import { getVm } from '../get-vm.js';
import type { Services } from '../services.js';
import { failedLaunchOf } from './failed-launch.js';
import { vmTag } from './tags.js';
import { actOnVm, type VmRequest } from './vm-calls.js';

/** Compute allows twelve reads of a VM a minute. */
const LOOK_PAUSE_MS = 5000;
/** After this, a VM is left to its fate. */
export const LONGEST_TRIAL_MS = 2 * 60_000;
const LONGEST_DELETE_MS = 3 * 60_000;

/** Waits until the deletes of these VMs have ended, well or not, or have had their time. */
export async function outlast(
  services: Services,
  names: readonly string[],
  request: VmRequest,
): Promise<void> {
  const { clock } = services;
  const end = clock.now() + LONGEST_DELETE_MS;
  const isGoing = (name: string): Promise<boolean> =>
    getVm(services, name, request).then(
      (vm) => vm?.provisioningState === 'Deleting',
      () => true,
    );
  for (const name of names)
    while (clock.now() < end && (await isGoing(name)))
      await clock.sleep(LOOK_PAUSE_MS, request.signal);
}

/** One VM that we have asked for. */
export class Trial {
  readonly #services: Services;
  readonly #name: string;
  readonly #attempt: string;
  readonly #request: VmRequest;
  #isThere = false;

  constructor(services: Services, name: string, attempt: string, request: VmRequest) {
    this.#services = services;
    this.#name = name;
    this.#attempt = attempt;
    this.#request = request;
  }

  /** Gives the shortage that it has failed of. Any other outcome is for reads to show. */
  async shortage(link: string | undefined): Promise<Failure | undefined> {
    const { arm, config, clock, readLagMs } = this.#services;
    const began = clock.now();
    for await (const vm of this.#looks(LONGEST_TRIAL_MS)) {
      this.#isThere = this.#isOurs(vm);
      if (!this.#isThere && clock.now() < began + readLagMs + LOOK_PAUSE_MS) continue;
      // Another process got the name first, and sees to the fallback.
      if (vm && !this.#isThere) return undefined;
      if (vm) {
        const { state, power } = conditionOf(vm, config);
        if (state === 'deleting' || power === 'starting' || power === 'on') return undefined;
        if (vm.provisioningState === 'Creating') continue;
        if (vm.provisioningState !== 'Failed') return undefined;
      }

      let failure = vm && failedLaunchOf(vm, config)?.failure;
      if (!failure && link !== undefined) {
        const result = await arm.poll(link, this.#request).catch(() => undefined);
        if (result?.status === 'running') continue;
        if (result?.status === 'failed') failure = result.failure;
      }
      return hasRunOut(failure?.code) ? failure : undefined;
    }
    return undefined;
  }

  /** Deletes the failed VM, and waits until its name is free. */
  async discard(): Promise<'gone' | 'going' | 'kept'> {
    if (!this.#isThere) return 'gone';
    const isRefused = await actOnVm(this.#services, 'delete', this.#name, this.#request).then(
      () => false,
      ({ effect }: CloudError) => effect === 'none',
    );
    if (isRefused) return 'kept';
    let isGoing = false;
    for await (const vm of this.#looks(LONGEST_DELETE_MS)) {
      if (!this.#isOurs(vm)) return 'gone';
      isGoing = vm?.provisioningState === 'Deleting';
    }
    return isGoing ? 'going' : 'kept';
  }

  #isOurs(vm: VirtualMachine | undefined): boolean {
    return vm !== undefined && vmTag(vm, 'attempt') === this.#attempt;
  }

  /** Whichever VM has the name, again and again. A read that fails is passed over. */
  async *#looks(ms: number): AsyncGenerator<VirtualMachine | undefined> {
    const { clock } = this.#services;
    const until = clock.now() + ms;
    while (clock.now() < until) {
      await clock.sleep(LOOK_PAUSE_MS, this.#request.signal);
      const vm = await getVm(this.#services, this.#name, this.#request, 'instanceView').catch(
        () => null,
      );
      if (vm !== null && clock.now() <= until) yield vm;
    }
  }
}
