import { throwIfAborted, withSignals } from '../../abort.js';
import type { Instance, Operation } from '../../api/node-group.js';
import { CloudError, reviseError } from '../../errors.js';
import { waitOn, type Watched } from '../wait-for.js';
import { identityOf } from './readiness.js';

const PAUSE_MS = 1000;

/** A roll's ways to wait. Each rejects when the signal fires, which it does at the time limit too. */
export class Lookout {
  readonly watched: Watched;
  readonly signal: AbortSignal;

  constructor(watched: Watched, signal: AbortSignal) {
    this.watched = watched;
    this.signal = signal;
  }

  /** The machine as it is now, unless it has gone or is going. */
  current(instance: Instance): Instance | undefined {
    const { group, watcher } = this.watched;
    const found =
      watcher.rolling?.find(instance.id) ?? group.nodes().find(({ id }) => id === instance.id);
    const isSame = found && identityOf(found) === identityOf(instance);
    return isSame && found.state !== 'deleting' ? found : undefined;
  }

  sleep(ms: number): Promise<void> {
    return this.watched.watcher.clock.sleep(ms, this.signal);
  }

  /** Reads the group now, and again until a read succeeds. */
  look(): Promise<void> {
    return this.until(() => true);
  }

  /** Reads the group now, and then as it changes, until `isDone`. Nothing is decided on a read that failed. */
  async until(isDone: () => boolean | Promise<boolean>): Promise<void> {
    const { group, watcher } = this.watched;
    const began = Math.floor(watcher.clock.now());
    for (let force = true; ; force = false) {
      await watcher.look({ force, signal: this.signal });
      throwIfAborted(this.signal);
      if (!group.exists) throw new CloudError('not-found', `"${group.id}" no longer exists`);
      const { error, observedAt } = group.health;
      if (error?.code === 'permission-denied') throw error;
      const isFresh = !error && (!watcher.rolling || observedAt.getTime() >= began);
      if (isFresh && (await isDone())) return;
      await this.sleep(PAUSE_MS);
    }
  }

  /** Waits for a caller's hook for at most `ms`, even one that ignores the signal. */
  async awaitHook<T>(work: Promise<T>, ms = Infinity): Promise<T | undefined> {
    const { clock } = this.watched.watcher;
    return withSignals([this.signal], async (controller) => {
      const waiting = async (): Promise<undefined> => {
        for (let waitedMs = 0; waitedMs < ms; waitedMs += PAUSE_MS)
          await clock.sleep(PAUSE_MS, controller.signal);
      };
      return Promise.race([work, waiting()]).finally(() => controller.abort());
    });
  }

  /** The instances of a write that has succeeded. */
  async outcome(operation: Operation): Promise<readonly Instance[]> {
    const options = { signal: this.signal, timeoutMs: Infinity };
    const { failure, instances } = await waitOn(this.watched, operation, options);
    if (failure) throw reviseError(failure);
    return instances;
  }
}
