import type { Failure } from '@nodegroups/core';
import { failureOf } from '../arm/errors.js';
import { provisioningFailure } from '../condition.js';
import type { Services } from '../services.js';
import { revisionOf, type ScaleSetRecord } from './record.js';

/** Time enough for whoever follows the operation to get Azure's own reason from it. */
const UNEXPLAINED_AFTER_MS = 60_000;
const UNEXPLAINED = failureOf({
  code: 'provisioning-state-failed',
  message: "the scale set's last operation failed, and left it short of VMs",
});

/** A launch that left no VM shows only on the set itself, once the process that polled it is gone. */
export class ShortfallReason {
  readonly #services: Services;
  #last: { readonly revision: string; readonly since: number; failure?: Failure } | undefined;

  constructor(services: Services) {
    this.#services = services;
  }

  async of(set: ScaleSetRecord, live: number, signal: AbortSignal): Promise<Failure | undefined> {
    if (set.provisioningState !== 'failed' || live >= (set.capacity ?? 0)) return undefined;
    const { clock } = this.#services;
    const revision = revisionOf(set);
    if (this.#last?.revision !== revision) this.#last = { revision, since: clock.now() };
    const last = this.#last;
    // Azure refuses a Flexible set's instance view.
    if (!set.flexible) last.failure ??= await this.#fromInstanceView(set.name, signal);
    if (last.failure) return last.failure;
    return clock.now() < last.since + UNEXPLAINED_AFTER_MS ? undefined : UNEXPLAINED;
  }

  async #fromInstanceView(name: string, signal: AbortSignal): Promise<Failure | undefined> {
    const { arm, config } = this.#services;
    const compute = await arm.sdk.compute();
    const request = { operation: 'virtualMachineScaleSets.getInstanceView', groupId: name, signal };
    // The sizes are worth having without the reason, which the next read asks for again.
    const view = await arm
      .get(request, (options) =>
        compute.virtualMachineScaleSets.getInstanceView(config.resourceGroup, name, options),
      )
      .catch(() => undefined);
    return provisioningFailure(view?.statuses);
  }
}
