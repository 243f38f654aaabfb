import { throwIfAborted, withSignals } from '../../abort.js';
import type { Instance, Operation } from '../../api/node-group.js';
import { CloudError, reviseError } from '../../errors.js';
import { waitOn, type Watched } from '../wait-for.js';

const PAUSE_MS = 1000;

/** A cloud may give a deleted machine's id to a new one. */
export const identityOf = ({ id, createdAt }: Instance): string => `${id} ${createdAt}`;

export const named = (instances: readonly Instance[]): string =>
  instances.length > 1
    ? `${instances[0]?.id} and ${instances.length - 1} more`
    : `${instances[0]?.id}`;

/** A roll's ways to wait. Each rejects when the signal fires, which it does at the time limit too. */
export class Lookout {
  readonly watched: Watched;
  readonly signal: AbortSignal;
  /** For the message, if time runs out. */
  waitingFor = 'a read of the group';
  #nextLook: Promise<void> | undefined;

  constructor(watched: Watched, signal: AbortSignal) {
    this.watched = watched;
    this.signal = signal;
  }

  /** The machine as it is now, unless it has gone. */
  listed(instance: Instance): Instance | undefined {
    const { group, watcher } = this.watched;
    const { rolling } = watcher;
    const found = rolling
      ? rolling.find(instance.id)
      : group.nodes().find(({ id }) => id === instance.id);
    return found && identityOf(found) === identityOf(instance) ? found : undefined;
  }

  /** Those of the machines that are not gone or going, as they are now. */
  staying(instances: Iterable<Instance>): Instance[] {
    const listed = [...instances].flatMap((it) => this.listed(it) ?? []);
    return listed.filter(({ state }) => state !== 'deleting');
  }

  sleep(ms: number): Promise<void> {
    return this.watched.watcher.clock.sleep(ms, this.signal);
  }

  /** Reads the group now, and again until a read succeeds. Those who ask at one moment share the read. */
  look(): Promise<void> {
    return (this.#nextLook ??= this.sleep(0).then(() => {
      this.#nextLook = undefined;
      return this.until('a read of the group', () => true);
    }));
  }

  /** Reads the group now, and then as it changes, until `isDone`. Nothing is decided on a read that failed. */
  async until(what: string, isDone: () => boolean | Promise<boolean>): Promise<void> {
    const { group, watcher } = this.watched;
    const began = Math.floor(watcher.clock.now());
    for (let force = true; ; force = false) {
      await watcher.look({ force, signal: this.signal });
      throwIfAborted(this.signal);
      if (!group.exists) throw new CloudError('not-found', `"${group.id}" no longer exists`);
      const { error, observedAt } = group.health;
      if (error?.code === 'permission-denied') throw error;
      this.waitingFor = error ? `a read of the group (${error.message})` : what;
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
  async outcome(what: string, operation: Operation): Promise<readonly Instance[]> {
    this.waitingFor = what;
    const options = { signal: this.signal, timeoutMs: Infinity };
    const { failure, instances } = await waitOn(this.watched, operation, options);
    if (failure) throw reviseError(failure);
    return instances;
  }
}
