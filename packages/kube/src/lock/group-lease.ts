import type { V1Lease } from '@kubernetes/client-node';
import type { Clock } from '@nodegroups/core';
import { type Lease, type LeaseTerms, toCloudError } from '@nodegroups/core/driver';
import type { ObjectRef } from '../api/request.js';
import type { Cluster } from '../cluster.js';
import type { Control } from '../control/control.js';
import { kinds, type Plain } from '../kinds.js';

type Stored = Plain<V1Lease>;

/** One group's Lease. Each write names the version that was read, so at most one claim wins. */
export class GroupLease implements Lease {
  readonly #leases: Control<Stored>;
  readonly #clock: Clock;
  readonly #ref: ObjectRef;
  readonly #identity: string;
  readonly #durationMs: number;
  /** Outlives a call, so that callers with short deadlines still outwait a dead holder. */
  #seen: { version?: string; at: number } | undefined;

  constructor(
    cluster: Cluster,
    { name, durationMs }: LeaseTerms,
    { namespace, identity }: { namespace: string; identity: string },
  ) {
    this.#leases = cluster.control(kinds.Lease);
    this.#clock = cluster.clock;
    this.#ref = { name, namespace };
    this.#identity = identity;
    this.#durationMs = durationMs;
  }

  async claim(holder: string, signal: AbortSignal, caller?: AbortSignal): Promise<boolean> {
    const lease = await this.#leases.find(this.#ref, { signal: caller });
    if (lease?.spec?.holderIdentity && !this.#hasRunOut(lease)) return false;

    const spec = {
      holderIdentity: this.#nameOf(holder),
      leaseDurationSeconds: Math.ceil(this.#durationMs / 1000),
      acquireTime: this.#microTime(),
      renewTime: this.#microTime(),
      leaseTransitions: lease ? (lease.spec?.leaseTransitions ?? 0) + 1 : 0,
    };
    try {
      if (lease) await this.#leases.update({ ...lease, spec }, { signal });
      else await this.#leases.create({ metadata: this.#ref, spec }, { signal });
      return true;
    } catch (thrown) {
      if (toCloudError(thrown).code === 'conflict') return false;
      throw thrown;
    }
  }

  renew(holder: string, signal: AbortSignal): Promise<boolean> {
    return this.#changeIfHeld(holder, { renewTime: this.#microTime() }, signal);
  }

  async release(holder: string, signal: AbortSignal): Promise<void> {
    await this.#changeIfHeld(holder, { holderIdentity: undefined }, signal);
  }

  #nameOf(holder: string): string {
    return `${this.#identity}_${holder}`;
  }

  async #changeIfHeld(
    holder: string,
    change: Stored['spec'],
    signal: AbortSignal,
  ): Promise<boolean> {
    const lease = await this.#leases.find(this.#ref, { signal });
    if (lease?.spec?.holderIdentity !== this.#nameOf(holder)) return false;
    await this.#leases.update({ ...lease, spec: { ...lease.spec, ...change } }, { signal });
    return true;
  }

  // By how long we have seen it unchanged: its own times come from another machine's clock.
  #hasRunOut({ metadata, spec }: Stored): boolean {
    const now = this.#clock.now();
    const version = metadata?.resourceVersion;
    if (!this.#seen || this.#seen.version !== version) this.#seen = { version, at: now };
    const seconds = spec?.leaseDurationSeconds;
    return now - this.#seen.at >= (seconds ? seconds * 1000 : this.#durationMs);
  }

  // The server insists on six decimals.
  #microTime(): string {
    return new Date(this.#clock.now()).toISOString().replace('Z', '000Z');
  }
}
