import type { Activity } from '@aws-sdk/client-auto-scaling';
import { type Accepted, CloudError, type DriverCall, type Machine } from '@nodegroups/core';
import { throwIfAborted, toCloudError } from '@nodegroups/core/driver';
import type { SendOptions } from '../calls/aws-api.js';
import { withoutEffect } from '../calls/errors.js';
import { recentActivities } from './activities.js';
import type { AutoScaling } from './auto-scaling.js';
import { type GroupDescription, liveCountOf, targetOf } from './description.js';
import { type Launches, launchesIn } from './launches.js';
import { isLive } from './lifecycle-state.js';
import type { ScaleInGuard } from './scale-in-guard.js';
import { type Lowering, narrow, protectedSurplusOf, SurplusWatch } from './surplus.js';
import { launchesUnseen } from './warnings.js';

/** So that deletes in a row do not each read the activities. */
const SHORTEST_WATCH_MS = 1000;
/** Another process's guard stays this much longer, as that process may still be at work. */
const TAKE_OVER_MS = 15_000;

/** One read of a group, and what is left to do about it. */
export interface Assessment {
  readonly group: GroupDescription;
  readonly launches: Launches;
  /** How far to raise the target now. */
  readonly toKeep: number;
  readonly unfinished: boolean;
  readonly warnings: readonly string[];
}

const liveIdsOf = ({ machines }: GroupDescription): string[] =>
  machines.filter(isLive).map(({ id }) => id);

const asUnsent = (thrown: unknown): Promise<never> => Promise.reject(withoutEffect(thrown));

/** Surrounds the writes that lower one group's desired capacity, so that AWS picks no victim. */
export class Safeguards {
  readonly guard: ScaleInGuard;
  readonly #autoScaling: AutoScaling;
  readonly #watch: SurplusWatch;
  #isRefreshing = false;
  /** The last read or write left it so. */
  #isOffTarget = false;
  #protectedSurplusSince: number | undefined;

  constructor(autoScaling: AutoScaling, guard: ScaleInGuard) {
    this.#autoScaling = autoScaling;
    this.guard = guard;
    this.#watch = new SurplusWatch(autoScaling.readLagMs);
  }

  /**
   * A write may follow, so nothing may pause once the group has been described. Activities that will
   * probably be needed are asked for beside it. Not during a watch, which only later ones can end.
   */
  async read(name: string, { signal }: DriverCall): Promise<Assessment> {
    const autoScaling = this.#autoScaling;
    const options = { signal, immediate: true };
    const readAt = autoScaling.clock.now();
    let isWanted = this.#isOffTarget && !this.#watch.isOpen;
    let beside: Promise<Activity[]> | undefined;
    const group = await autoScaling.group(name, { signal }, () => {
      // Those from before a retry would be older than the description.
      beside = isWanted ? recentActivities(autoScaling, { name, readAt }, options) : undefined;
      beside?.catch(() => {});
      isWanted = false;
    });
    return this.assess(group, options, beside);
  }

  /** Writes nothing. It costs a call only if the group is off its target, or a watch could end. */
  async assess(
    described: GroupDescription,
    options: SendOptions,
    beside?: Promise<Activity[]>,
  ): Promise<Assessment> {
    const { guard } = this;
    const watch = this.#watch;
    const foundSince = await guard.notice(described, options);
    const group = guard.hideFrom(described);
    if (foundSince !== undefined) this.#takeOver(group, foundSince);
    watch.noteRead(described);

    const warnings = [...guard.warnings()];
    let launches: Launches = { launching: 0 };
    this.#isOffTarget = liveCountOf(group) !== targetOf(group);
    // Keeping a surplus is a race with AWS, so nothing may delay it.
    const mayTell = this.#isOffTarget || this.#isRefreshing || watch.mayClose(group);
    if (mayTell && watch.toKeep(group) === 0) {
      try {
        const early = watch.isOpen ? undefined : beside;
        const activities = await (early ?? recentActivities(this.#autoScaling, group, options));
        launches = launchesIn(activities, group, this.#autoScaling.readLagMs);
      } catch (thrown) {
        throwIfAborted(options.signal);
        warnings.push(launchesUnseen(toCloudError(thrown).message));
        launches = {};
      }
      this.#isRefreshing = launches.isRefreshing ?? false;
      watch.closeIfClear(group, launches);
    }

    const stuck = protectedSurplusOf(group, launches);
    // It must outlast the read lag: the list of instances may only trail a delete.
    const since = stuck > 0 ? (this.#protectedSurplusSince ?? group.readAt) : undefined;
    this.#protectedSurplusSince = since;
    const hasLasted = group.readAt >= (since ?? Infinity) + this.#autoScaling.readLagMs;
    return {
      group,
      launches,
      toKeep: hasLasted ? stuck : watch.toKeep(group),
      unfinished: watch.isOpen || guard.isUp || stuck > 0,
      warnings,
    };
  }

  /** Keeps a surplus, or else lifts the guard once the watch has ended. */
  async finish(
    { group, toKeep }: Pick<Assessment, 'group' | 'toKeep'>,
    call: DriverCall,
  ): Promise<Accepted | void> {
    if (toKeep > 0) return this.#keep(group, toKeep, call);
    if (!this.#watch.isOpen) await this.guard.lift(group, call);
  }

  async raiseTo(group: GroupDescription, size: number, call: DriverCall): Promise<void> {
    await this.#autoScaling.setSize(group, size, call);
    this.#isOffTarget = true;
  }

  async cancelTo(
    group: GroupDescription,
    size: number,
    call: DriverCall,
  ): Promise<Accepted | void> {
    const lowering = { known: liveIdsOf(group), named: [], by: targetOf(group) - size, to: size };
    const wasUp = this.guard.isUp;
    try {
      const tookCalls = await this.guard.putUp(group, call).catch(asUnsent);
      if (tookCalls) await this.#assertUnchanged(group, size, call);
      await this.#watching(lowering, this.#autoScaling.readLagMs, () =>
        this.#autoScaling.setSize(group, size, call),
      );
    } catch (thrown) {
      // If this fails too, the group is unfinished and a refresh lifts it.
      if (toCloudError(thrown, 'unknown').effect === 'none' && !wasUp)
        await this.guard.lift(group, call).catch(() => undefined);
      throw thrown;
    }
    // The placeholders are cancelled whatever becomes of this, and the next refresh looks again.
    return this.#autoScaling
      .group(group.name, { signal: call.signal, immediate: true })
      .then((now) => this.#keep(now, this.#watch.toKeep(now), call))
      .catch(() => undefined);
  }

  /** `lowering` are the machines whose termination lowers the desired capacity. */
  async remove(
    group: GroupDescription,
    lowering: readonly Machine[],
    call: DriverCall,
    terminate: () => Promise<void>,
  ): Promise<void> {
    await this.guard.liftSuspension(group, call).catch(asUnsent);
    if (lowering.length === 0) return terminate();
    const named = lowering.map(({ id }) => id);
    const to = (this.#watch.target ?? targetOf(group)) - named.length;
    const write = { known: liveIdsOf(group), named, by: named.length, to };
    await this.#watching(write, SHORTEST_WATCH_MS, terminate);
  }

  /** The caller wants AWS to pick victims, so nothing is guarded or kept any more. */
  async shrinkTo(group: GroupDescription, size: number, call: DriverCall): Promise<void> {
    if (this.guard.isUp) {
      await this.guard.lift(group, call).catch(asUnsent);
      await this.#assertUnchanged(group, Infinity, call);
    }
    try {
      await this.#autoScaling.setSize(group, size, call);
    } catch (thrown) {
      if (toCloudError(thrown, 'unknown').effect !== 'none') this.#watch.close();
      throw thrown;
    }
    this.#watch.close();
  }

  async #keep(group: GroupDescription, count: number, call: DriverCall): Promise<Accepted | void> {
    if (count === 0) return;
    const targetSize = targetOf(group) + count;
    await this.#autoScaling.setSize(group, targetSize, call);
    this.#watch.noteKept(targetSize, count);
    return { targetSize };
  }

  async #watching(
    lowering: Omit<Lowering, 'watchUntil'>,
    watchMs: number,
    write: () => Promise<void>,
  ): Promise<void> {
    const open = (reached?: readonly string[]): void => {
      const now = this.#autoScaling.clock.now();
      const whole = { ...lowering, watchUntil: now + watchMs };
      this.#watch.open(reached ? narrow(whole, reached) : whole, now);
    };
    try {
      await write();
    } catch (thrown) {
      const { effect, accepted = [] } = toCloudError(thrown, 'unknown');
      if (effect !== 'none') open(effect === 'partial' ? accepted : undefined);
      throw thrown;
    }
    open();
  }

  /** What another process cancelled is unknown, but its latecomers are what it left unguarded. */
  #takeOver(group: GroupDescription, since: number): void {
    const wasThere = (machine: Machine): boolean =>
      this.guard.covers(machine.id) || (machine.protected === true && !group.protectsNewInstances);
    const known = group.machines.filter(wasThere).map(({ id }) => id);
    const watchUntil = since + this.#autoScaling.readLagMs + TAKE_OVER_MS;
    this.#watch.open({ known, named: [], by: Infinity, watchUntil }, since);
  }

  /** After calls that have aged a read, this narrows the race with other writers to one round trip. */
  async #assertUnchanged(
    group: GroupDescription,
    mostLive: number,
    { signal }: DriverCall,
  ): Promise<void> {
    const now = await this.#autoScaling.group(group.name, { signal, immediate: true });
    if (now.desiredCapacity === group.desiredCapacity && liveCountOf(now) <= mostLive) return;
    throw new CloudError('conflict', `"${group.name}" changed as it was about to be resized`);
  }
}
