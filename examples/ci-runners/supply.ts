import type { Fleet, Worker } from './fleet.js';

/** How a fleet gets new machines. */
export interface Supply {
  /** Adds machines for the queued jobs. Safe to repeat. */
  grow(fleet: Fleet, workers: readonly Worker[]): Promise<void>;
  /** Swaps a retired machine for a new one. */
  replace(fleet: Fleet, machineId: string): Promise<void>;
  /** Swaps these for machines with the present image. Those that are busy by then stay. */
  roll(fleet: Fleet, outdated: readonly Worker[]): Promise<void>;
}
