import type { Clock } from '@nodegroups/core';
import { Account } from './account.js';
import type { ModelAdapter, ModelCloud, Removal, Resize } from './adapter.js';
import type { Company } from './steps.js';
import { Withdrawals } from './withdrawals.js';

export interface Limits {
  readonly minSize: number;
  readonly maxSize: number;
  readonly coresEach: ReadonlyMap<string, number>;
  readonly maxCores: number;
}

export interface WriteKind {
  readonly rollsBack?: boolean;
  /** The machines that were there before an earlier call whose work this one goes on with. */
  readonly before?: ReadonlySet<string>;
}

/** Holds each write and removal that the simulation records against what the model asked for. */
export class Auditor {
  readonly violations: string[] = [];
  readonly failedLaunches = new Set<string>();
  readonly groupOf = new Map<string, string>();
  readonly withdrawals: Withdrawals | undefined;
  /** The machines that a delete has named. */
  readonly #named = new Map<string, number>();
  readonly #rollbackable = new Set<string>();
  readonly #accounts: Map<string, Account>;
  #resizesSeen = 0;
  #removalsSeen = 0;
  /** How far lost races have lowered targets. A cloud may take its victims long after the write. */
  #excusedLosses = 0;
  /** The provider cannot know of every group's size, as the resource limits need. */
  #sizesAreStale = false;

  constructor(
    readonly adapter: ModelAdapter,
    readonly cloud: ModelCloud,
    readonly clock: Clock,
    readonly limits: Limits,
    readonly company: Company,
  ) {
    this.#accounts = new Map(cloud.groups.map((id) => [id, new Account()]));
    this.withdrawals = adapter.addsToTarget ? new Withdrawals(cloud) : undefined;
  }

  account(groupId: string) {
    return this.#accounts.get(groupId)!;
  }

  sizeOf(groupId: string) {
    return this.cloud.targetSize?.(groupId) ?? this.cloud.machines(groupId).length;
  }

  require(holds: boolean, violation: string) {
    if (!holds) this.violations.push(violation);
  }

  /** Returns what to call when the write has ended. */
  beginWrite(
    process: object,
    groupIds: readonly string[],
    { rollsBack = false, before }: WriteKind = {},
  ) {
    this.audit();
    const accounts = groupIds.map((id) => this.account(id));
    // A roll takes back what an unfinished one has launched.
    const older = new Set(
      this.cloud.groups
        .flatMap((id) => this.cloud.machines(id))
        .filter((id) => before?.has(id) ?? true),
    );
    for (const id of groupIds)
      if (this.account(id).writesInFlight === 0) this.withdrawals?.begin(id);
    for (const account of accounts) {
      account.writesInFlight++;
      account.isRacing ||= this.clock.now() <= account.changedOutsideAt + this.adapter.readLagMs;
      this.#noteWriter(account, process, 1);
      account.mayPassMinimum ||= rollsBack;
      if (rollsBack) account.rollbacks.add(older);
    }
    return (effectOfAbort = 'none') => {
      this.audit();
      // A delete of its own machines may still be on its way.
      for (const id of effectOfAbort === 'none' ? [] : groupIds)
        for (const machine of this.cloud.machines(id)) {
          if (rollsBack && !older.has(machine)) this.#named.set(machine, Infinity);
          else this.#allowWithdrawal(machine);
        }
      for (const id of rollsBack ? groupIds.flatMap((it) => this.cloud.machines(it)) : [])
        if (!older.has(id) && this.#named.has(id)) this.#rollbackable.add(id);
      for (const account of accounts) {
        account.rollbacks.delete(older);
        this.#noteWriter(account, process, -1);
        account.hasOrphan ||= effectOfAbort === 'unknown';
        account.isRacingLate ||= effectOfAbort === 'unknown' && account.isRacing;
        if (--account.writesInFlight === 0) account.isRacing = false;
      }
      for (const id of groupIds) {
        const { size, writesInFlight } = this.account(id);
        const ceiling = (writesInFlight === 0 && this.withdrawals?.end(id)) || Infinity;
        this.require(size <= ceiling, `a race left "${id}" at ${size}, above its maximum`);
      }
    };
  }

  /** A replacement restores a size that others have put past a limit. Returns what to call at its end. */
  beginHold(groupId: string) {
    const { holds } = this.account(groupId);
    const hold = { size: Math.max(this.sizeOf(groupId), this.cloud.machines(groupId).length) };
    holds.add(hold);
    return () => {
      this.audit();
      holds.delete(hold);
    };
  }

  /** Returns a test of whether a machine has been removed that only this delete can have removed. */
  noteNamed(groupId: string, ids: readonly string[]) {
    for (const id of ids) this.#named.set(id, (this.#named.get(id) ?? 0) + 1);
    this.account(groupId).mayLower += ids.length;
    const since = this.cloud.removals().length;
    const isOnlyOurs = (id: string) => ids.includes(id) && this.#named.get(id) === 1;
    return () => {
      this.audit();
      const removals = this.cloud.removals().slice(since);
      return removals.some(({ id, cause }) => cause === 'named' && isOnlyOurs(id));
    };
  }

  /** Whether a call that takes back its machines was in flight when this one was made. */
  mayBeRolledBack(id: string) {
    return this.#rollbackable.has(id) || this.#isNewerThanARollback(id) || this.#mayWithdraw(id);
  }

  /** A caller has been given these ids. */
  noteTold(ids: readonly string[] = []) {
    this.audit();
    for (const id of ids) {
      this.require(!this.withdrawals?.withdrawn.has(id), `${id} was withdrawn, and given out`);
      this.withdrawals?.spokenFor.add(id);
    }
  }

  /** Runs another writer's action, or an eviction. */
  outside(groupId: string, act: () => void) {
    this.audit();
    const before = this.sizeOf(groupId);
    const older = new Set(this.cloud.machines(groupId));
    // It may remove one that no process has seen yet.
    for (const id of older) this.groupOf.set(id, groupId);
    act();
    for (const id of this.cloud.machines(groupId))
      if (!older.has(id)) this.withdrawals?.spokenFor.add(id);
    if (this.withdrawals && this.sizeOf(groupId) > before) {
      this.withdrawals.noteSize(groupId, this.sizeOf(groupId));
      this.account(groupId).isRacingLate ||= this.account(groupId).hasOrphan;
    }
    if (this.sizeOf(groupId) !== before) this.#noteUnseenChange(groupId);
    this.audit();
  }

  /** A new process knows nothing of the old one's writes but what it reads. */
  noteRestart() {
    if (this.adapter.readLagMs === 0) return;
    for (const id of this.cloud.groups) this.#noteUnseenChange(id);
  }

  /** The read that goes back: a write that one process has seen, and unlocked on, is hidden from the other. */
  noteLongerLag() {
    const since = this.clock.now() - this.adapter.readLagMs;
    for (const [id, { writers }] of this.company === 'locked' ? this.#accounts : [])
      if ([...writers.values()].some(({ count, endedAt }) => count > 0 || endedAt >= since))
        this.#noteUnseenChange(id);
  }

  /** Nothing is in flight, and the provider has read all there is. */
  noteCalm() {
    this.audit();
    this.#sizesAreStale = false;
    this.#excusedLosses = 0;
    for (const [id, account] of this.#accounts) {
      const { raised, allowed } = account;
      this.require(
        raised <= allowed,
        `"${id}" was raised by ${raised}, and only ${allowed} were asked for`,
      );
      Object.assign(account, {
        raised: 0,
        allowed: 0,
        mayLower: 0,
        mayPassMinimum: false,
        hasLostARace: false,
        isRacingLate: false,
        hasOrphan: false,
      });
    }
  }

  /** Judges the records that are new. It runs before anything changes what is allowed. */
  audit() {
    const resizes = this.cloud.resizes().slice(this.#resizesSeen);
    const removals = this.cloud.removals().slice(this.#removalsSeen);
    this.#resizesSeen += resizes.length;
    this.#removalsSeen += removals.length;
    for (const { id, cause } of removals) {
      const isUnasked = cause === 'named' && !this.#named.has(id);
      if (this.#allowWithdrawal(id) && isUnasked) this.withdrawals!.withdrawn.add(id);
    }
    for (const resize of resizes) this.#judgeResize(resize);
    for (const removal of removals) this.#judgeRemoval(removal);
    for (const [id, account] of this.#accounts) {
      account.size = this.sizeOf(id);
      for (const hold of account.holds) hold.size = Math.max(hold.size, account.size);
    }
  }

  /** Without a lock, each process is another writer to the other. */
  #noteWriter(account: Account, process: object, change: number) {
    const now = this.clock.now();
    const count = (account.writers.get(process)?.count ?? 0) + change;
    account.writers.set(process, { count, endedAt: now });
    if (this.company === 'alone') return;
    this.#sizesAreStale = true;
    if (this.company === 'locked') return;
    for (const [other, { count: theirs, endedAt }] of account.writers)
      account.isRacing ||=
        other !== process && (theirs > 0 || now <= endedAt + this.adapter.readLagMs);
  }

  #isNewerThanARollback(id: string) {
    return [...this.#accounts.values()].some(({ rollbacks }) =>
      [...rollbacks].some((older) => !older.has(id)),
    );
  }

  #mayWithdraw(id: string) {
    return this.withdrawals?.mayWithdraw(this.groupOf.get(id)!, id) === true;
  }

  /** A request that loses its machines in a race reports that it added none, whoever took them. */
  #allowWithdrawal(id: string) {
    const account = this.#accounts.get(this.groupOf.get(id)!);
    if (!account?.isRacing || !this.#mayWithdraw(id)) return false;
    account.allowed++;
    account.mayLower++;
    this.#named.set(id, Infinity);
    return true;
  }

  #noteUnseenChange(groupId: string) {
    const account = this.account(groupId);
    account.changedOutsideAt = this.clock.now();
    account.isRacing ||= account.writesInFlight > 0;
    this.#sizesAreStale = true;
  }

  #judgeResize({ groupId, from, to }: Resize) {
    const { minSize, maxSize, coresEach, maxCores } = this.limits;
    const account = this.account(groupId);
    const write = `a write took "${groupId}" from ${from} to ${to}`;
    account.size = to;
    const isOrphaned = account.isRacingLate;
    const isRaced = account.isRacing || isOrphaned;
    const isExcused = !this.adapter.compareAndSet && isRaced;
    account.isRacingLate = account.hasOrphan = false;
    account.hasLostARace ||= isExcused;
    if (to < from && isExcused) this.#excusedLosses += from - to;
    // Where the cloud keeps no target, its size leaves out the failed placeholders that count toward ours.
    if (to < from && this.cloud.targetSize) {
      // No cloud has a precondition on removing a machine by name.
      const isBound = !account.mayPassMinimum && !account.isRacing;
      this.require(to >= minSize || !isBound, `${write}, below its minimum`);
    }
    if (to === from || isExcused) return;
    if (to < from) {
      account.mayLower -= from - to;
      return this.require(account.mayLower >= 0, `${write}, which nobody asked for`);
    }

    account.raised += to - from;
    if ([...account.holds].some(({ size }) => to <= size))
      return this.withdrawals?.noteSize(groupId, to);
    if (to > maxSize && isRaced && this.withdrawals)
      this.withdrawals.noteOvershoot(groupId, isOrphaned ? to : Math.max(maxSize, from));
    else this.require(to <= maxSize, `${write}, above its maximum`);
    let cores = 0;
    for (const [id, { size }] of this.#accounts)
      cores += coresEach.get(id)! * (id === groupId ? size : Math.min(size, this.sizeOf(id)));
    this.require(
      cores <= maxCores || this.#sizesAreStale,
      `${write}, and all groups to ${cores} of ${maxCores} cores`,
    );
  }

  #judgeRemoval({ id, cause }: Removal) {
    if (cause === 'scale-in') {
      this.require(this.#excusedLosses-- > 0, `${id} was lost to a lowered target`);
    } else if (cause === 'named') {
      // A failed launch holds no work, so a roll-back may take another request's in place of its own.
      // So may one whose resize has overwritten another writer's, and got that writer's machines.
      const mayMistake = ({ rollbacks, hasLostARace }: Account) =>
        rollbacks.size > 0 && (this.failedLaunches.has(id) || hasLostARace);
      if (this.#isNewerThanARollback(id) || [...this.#accounts.values()].some(mayMistake)) {
        this.#named.set(id, Infinity);
        this.#rollbackable.add(id);
      }
      this.require(this.#named.has(id), `${id} was removed, and nobody named it`);
    }
    // An agent pool gives a freed index, and so the same id, to a new machine.
    for (const { rollbacks } of this.#accounts.values())
      for (const older of rollbacks) older.delete(id);
  }
}
