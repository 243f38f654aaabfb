import type { CloudProvider, ProviderOptions } from '@nodegroups/core';
import type { ManualClock } from '@nodegroups/testing';

export interface Removal {
  readonly id: string;
  /**
   * `named`: a provider's request named it. `scale-in`: the cloud picked it, since a provider lowered
   * the target. `outside`: another writer's doing, an eviction, or the cloud's own clean-up.
   */
  readonly cause: 'named' | 'scale-in' | 'outside';
}

/** An accepted request of a provider, with the group's size just before and just after it. */
export interface Resize {
  readonly groupId: string;
  readonly from: number;
  readonly to: number;
  /** How far it raised the target only to cover machines that were there. `from` has that added. */
  readonly kept?: number;
}

/** A fresh simulation. It answers from its own state, never from the provider's. */
export interface ModelCloud {
  /** Two or more that exist and are empty. */
  readonly groups: readonly string[];
  /** Passes the options on. */
  start(options: ProviderOptions): Promise<CloudProvider>;
  /** Waits until launches and removals have ended, and reads show that. */
  settle(): Promise<void>;
  /** The provider id of each machine that is not being deleted, failed ones included. */
  machines(groupId: string): readonly string[];
  /** The cloud's own target, without deleting machines, if it keeps one. */
  targetSize?(groupId: string): number;
  /** The documented cost of a wrong assumption: the next resize starts a machine for each one deleted. */
  readonly deletesKeepTarget?: boolean;
  /** All so far, oldest first. */
  removals(): readonly Removal[];
  resizes(): readonly Resize[];

  /** Another writer sets the size, up or down. */
  resize?(groupId: string, size: number): void;
  evict?(machineId: string): void;
  /** The next read of this group alone gets no answer. */
  hangNextRead?(groupId: string): void;
  /** Each arms a fault, for the next call or until `heal`. `pick`, from 0 to 99, chooses a variant. */
  readonly faults: Record<string, (groupId: string, pick: number) => unknown>;
  /** How often each of `faults` has really struck. */
  fired(): Record<string, number>;
  /** How many calls a fault has struck. */
  failedCalls?(): number;
  /** Ends and disarms every fault. */
  heal(): void;
  /** What is left that belongs to no machine: disks, network cards, claims on hosts. */
  leaks?(): readonly string[];
  close?(): unknown;
}

export interface ModelAdapter {
  create(clock: ManualClock): ModelCloud | Promise<ModelCloud>;
  /**
   * False allows one race: a write of ours may be planned from a size that another writer, a process
   * outside the lock, or the one before a restart changed while it was in flight or at most `readLagMs` earlier.
   */
  readonly compareAndSet: boolean;
  /** An increase adds named machines, and withdraws them if it finds that the race above left no room. */
  readonly addsToTarget?: boolean;
  /** The cloud admits only one provider at a time. */
  readonly isExclusive?: boolean;
  /** The longest that a read can trail a change. */
  readonly readLagMs: number;
  /** Of each group. Defaults to 5; another writer may pass it by one. */
  readonly maxSize?: number;
}
