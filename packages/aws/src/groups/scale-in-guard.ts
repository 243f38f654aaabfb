import type { DriverCall, Machine } from '@nodegroups/core';
import { toCloudError } from '@nodegroups/core/driver';
import pMap from 'p-map';
import type { SendOptions } from '../calls/aws-api.js';
import { withoutEffect } from '../calls/errors.js';
import { instancesMovedSince } from './activities.js';
import type { AutoScaling } from './auto-scaling.js';
import type { GroupDescription } from './description.js';
import { readGroupTag, writeGroupTag } from './group-tag.js';
import { type GuardTag, readGuardTag, writeGuardTag } from './guard-tag.js';
import { isLive } from './lifecycle-state.js';
import { setProtection, setProtectionWherePossible } from './protection.js';
import { GUARD_TAG } from './tags.js';
import { unguarded } from './warnings.js';

/** Each takes a call of its own, since AWS refuses to protect one that really is still starting. */
const MOST_STARTING_TRIED = 10;
/** More of the tag's past values than a lagging read can show. */
const VALUES_KEPT = 16;

interface Guard {
  /** The provider ids of the machines that it protects. */
  readonly ids: Set<string>;
  /** When its tag was written. */
  readonly since: number;
  readonly isOwn: boolean;
  readonly suspendsTerminate?: boolean;
  /** Another process's, which protects more machines than its tag could list. */
  readonly isPartial?: boolean;
  liftedAt?: number;
}

/**
 * Protects one group's running machines from scale-in while placeholders are cancelled. If a launch
 * completes as the desired capacity falls, AWS can then take only the latecomer. Unlike a suspended
 * process, protection that a crash leaves behind does not keep the group from healing.
 */
export class ScaleInGuard {
  readonly #autoScaling: AutoScaling;
  readonly #name: string;
  readonly #isLocked: boolean;
  #guard: Guard | undefined;
  /** Why the latest guard could not go up. */
  #denial: string | undefined;
  #seenValues: string[] = [];

  constructor(autoScaling: AutoScaling, name: string, isLocked: boolean) {
    this.#autoScaling = autoScaling;
    this.#isLocked = isLocked;
    this.#name = name;
  }

  get isUp(): boolean {
    return this.#up !== undefined;
  }

  /** Whether this process put it up. */
  get isOwn(): boolean {
    return this.#up?.isOwn ?? false;
  }

  *warnings(): Generator<string> {
    if (this.#denial) yield unguarded(this.#denial);
    if (this.#guard?.isPartial)
      yield "another process's scale-in guard was too large to record, so some instances may stay protected";
  }

  covers(id: string): boolean {
    return this.#up?.ids.has(id) ?? false;
  }

  /** Takes over a guard that another process put up. Returns when that was, if this read is the first to show it. */
  async notice(group: GroupDescription, options: SendOptions): Promise<number | undefined> {
    const value = readGroupTag(group.tags, GUARD_TAG);
    const before = this.#guard;
    const mayLag = before && group.readAt < before.since + this.#autoScaling.readLagMs;
    if (value === undefined && !mayLag) this.#forgetIfLiftedElsewhere(group);
    if (value === undefined || this.#seenValues.includes(value)) return undefined;

    const tag = readGuardTag(value);
    // A time that is garbled, or far ahead, must not keep the guard up for good.
    const since = tag.since <= group.readAt + 60_000 ? tag.since : 0;
    const ids = await this.#idsIn({ ...tag, since }, group, options);
    if (this.#guard !== before) return undefined;
    // The tag's writer has taken over the machines in ours, unless it wrote at the same moment.
    // One of those that it leaves out is now the user's.
    if (this.isOwn) ids.push(...(mayLag && !this.#isLocked ? (before?.ids ?? []) : this.#untagged));
    const suspendsTerminate = tag.kind === 'suspension';
    this.#guard = {
      ids: new Set(ids),
      since,
      isOwn: false,
      suspendsTerminate,
      isPartial: tag.kind === 'some',
    };
    this.#remember(value);
    return since;
  }

  /** The group with only the user's own protection and suspensions. */
  hideFrom(group: GroupDescription): GroupDescription {
    const { ids, liftedAt = Infinity, suspendsTerminate } = this.#guard ?? {};
    if (!ids || group.readAt >= liftedAt + this.#autoScaling.readLagMs) return group;
    return {
      ...group,
      machines: group.machines.map((it) => (ids.has(it.id) ? { ...it, protected: false } : it)),
      suspendedProcesses: group.suspendedProcesses.filter(
        (process) => !suspendsTerminate || process !== 'Terminate',
      ),
    };
  }

  /** Always in full: a read that shows a guard may be from before it was lifted. False if none was needed. */
  async putUp(group: GroupDescription, call: DriverCall): Promise<boolean> {
    const exposed = group.machines.filter((it) => isLive(it) && !it.protected);
    const running = exposed.filter(({ state }) => state === 'running');
    // A lagging read shows a machine as starting after it has begun to run.
    const starting = exposed
      .filter(({ state }) => state !== 'running')
      .slice(0, MOST_STARTING_TRIED);
    if (exposed.length === 0) return false;

    await this.liftSuspension(group, call);
    const before = this.#guard;
    const ids = new Set([
      ...(this.#up?.ids ?? []),
      ...[...running, ...starting].map(({ id }) => id),
    ]);
    const change = { name: this.#name, on: true, signal: call.signal };
    let isTagged = false;
    try {
      // The tag comes first and goes last, so that our protection never looks like the user's.
      await this.#record(ids, group.machines, call);
      isTagged = true;
      const passedOver = await pMap(
        [running, ...starting.map((it) => [it])],
        (machines) => setProtectionWherePossible(this.#autoScaling, machines, change),
        { stopOnError: false },
      ).catch(({ errors }: AggregateError) => Promise.reject(errors[0]));
      for (const { id } of passedOver.flat()) ids.delete(id);
      this.#denial = undefined;
    } catch (thrown) {
      const { code, message, effect } = toCloudError(thrown);
      if (!isTagged && effect === 'none') this.#guard = before;
      // The quota is that of tags on a group.
      if (code !== 'permission-denied' && code !== 'quota-exceeded') throw thrown;
      this.#denial = message;
      if (isTagged) await this.#untag(call);
    }
    return true;
  }

  async lift(group: GroupDescription, call: DriverCall): Promise<void> {
    const guard = this.#up;
    if (!guard) return;
    const { signal } = call;
    if (guard.suspendsTerminate) {
      const input = { AutoScalingGroupName: this.#name, ScalingProcesses: ['Terminate'] };
      await this.#autoScaling.send('ResumeProcesses', input, this.#repeatable(call));
    }
    const machines = group.machines.filter((it) => guard.ids.has(it.id) && it.state !== 'deleting');
    await setProtectionWherePossible(this.#autoScaling, machines, {
      name: this.#name,
      on: false,
      signal,
    });
    await this.#untag(call);
  }

  /** Lifts a guard of version 0.1.0, which would block a termination. */
  async liftSuspension(group: GroupDescription, call: DriverCall): Promise<void> {
    if (this.#up?.suspendsTerminate) await this.lift(group, call);
  }

  /** The user's own protection: what it turns on outlasts the guard, and what it turns off waits for it. */
  async protectForUser(
    group: GroupDescription,
    machines: readonly Machine[],
    on: boolean,
    call: DriverCall,
  ): Promise<void> {
    const guarded = machines.filter(({ id }) => this.covers(id));
    if (on && guarded.length > 0) {
      const claimed = new Set(machines.map(({ id }) => id));
      const ids = new Set([...(this.#up?.ids ?? [])].filter((id) => !claimed.has(id)));
      const before = this.#guard;
      const all = group.machines.map((it) =>
        claimed.has(it.id) ? { ...it, protected: true } : it,
      );
      await this.#record(ids, all, call).catch((thrown: unknown) => {
        this.#guard = before;
        throw withoutEffect(thrown);
      });
    }
    const sent = on ? machines : machines.filter(({ id }) => !this.covers(id));
    for (const { id } of sent) this.#guard?.ids.delete(id);
    await setProtection(this.#autoScaling, sent, { name: this.#name, on, signal: call.signal });
  }

  get #up(): Guard | undefined {
    return this.#guard?.liftedAt === undefined ? this.#guard : undefined;
  }

  /** The guarded machines for which the tag had no room. */
  get #untagged(): string[] {
    const tag = readGuardTag(this.#seenValues[0] ?? '');
    return [...(this.#up?.ids ?? [])].filter((id) => tag.kind === 'some' && !tag.lists(id));
  }

  /** If the tag has gone and all the protection is left, a tool that manages tags removed it. */
  #forgetIfLiftedElsewhere({ machines }: GroupDescription): void {
    const guarded = machines.filter(({ id, state }) => this.covers(id) && state === 'running');
    const guard = this.#up;
    if (!guard || (guarded.length > 0 && guarded.every((it) => it.protected))) return;
    // The other process has lifted only what the tag could list.
    const ids = new Set(this.#untagged);
    this.#guard = ids.size > 0 ? { ...guard, ids } : undefined;
  }

  async #idsIn(tag: GuardTag, group: GroupDescription, options: SendOptions): Promise<string[]> {
    if (tag.kind !== 'except')
      return group.machines.map(({ id }) => id).filter((id) => tag.lists(id));
    const unseenFrom = tag.since - this.#autoScaling.readLagMs;
    const newer = await instancesMovedSince(this.#autoScaling, group, unseenFrom, options);
    return group.machines
      .filter(({ id, nativeId = '' }) => !tag.lists(id) && !newer.has(nativeId))
      .map(({ id }) => id);
  }

  async #record(ids: Set<string>, machines: readonly Machine[], call: DriverCall): Promise<void> {
    const since = this.#autoScaling.clock.now();
    const others = machines.filter((it) => it.protected).map(({ id }) => id);
    const value = writeGuardTag(since, [...ids], others);
    this.#guard = { ids, since, isOwn: true };
    this.#remember(value);
    await this.#setTag(value, call);
  }

  async #untag(call: DriverCall): Promise<void> {
    await this.#setTag(undefined, call);
    if (this.#guard) this.#guard.liftedAt = this.#autoScaling.clock.now();
  }

  #setTag(value: string | undefined, call: DriverCall): Promise<void> {
    const tag = { name: this.#name, key: GUARD_TAG, value };
    return writeGroupTag(this.#autoScaling, tag, this.#repeatable(call));
  }

  #remember(value: string): void {
    this.#seenValues = [value, ...this.#seenValues].slice(0, VALUES_KEPT);
  }

  #repeatable({ signal }: DriverCall): SendOptions {
    return { signal, groupId: this.#name, kind: 'repeatable-write' };
  }
}
