import type { CallOptions, Instance } from '../../api/node-group.js';
import { type CloudError, reviseError, toCloudError } from '../../errors.js';

export type Hook = (instance: Instance, options: CallOptions) => Promise<void>;
type Standing = 'asked' | 'ready' | 'retired' | CloudError;

export const isUsable = ({ state, countsTowardTarget, healthy, power }: Instance): boolean =>
  state === 'running' && countsTowardTarget && healthy !== false && (power ?? 'on') === 'on';

/** A cloud may give a deleted machine's id to a new one. */
export const identityOf = ({ id, createdAt }: Instance): string => `${id} ${createdAt}`;

/** Runs a caller's hook. What it rejects with becomes a failure that names the machine. */
export async function outcomeOf(
  hook: Hook | undefined,
  instance: Instance,
  signal: AbortSignal,
  problem: string,
): Promise<CloudError | undefined> {
  try {
    await hook?.(instance, { signal });
    return undefined;
  } catch (thrown) {
    const error = toCloudError(thrown);
    return reviseError(error, {
      message: `${instance.id} ${problem}: ${error.message}`,
      effect: 'none',
    });
  }
}

/** Which of a group's machines serve. One that comes during the roll does once the caller's `ready` says so. */
export class Readiness {
  readonly #standings = new Map<string, Standing>();
  readonly #hook: Hook | undefined;
  readonly #signal: AbortSignal;

  constructor(hook: Hook | undefined, signal: AbortSignal) {
    this.#hook = hook;
    this.#signal = signal;
  }

  of(instance: Instance): Standing | undefined {
    return this.#standings.get(identityOf(instance));
  }

  set(instances: readonly Instance[], standing: Standing): void {
    for (const instance of instances) this.#standings.set(identityOf(instance), standing);
  }

  isReady(instance: Instance): boolean {
    return isUsable(instance) && this.of(instance) === 'ready';
  }

  /** Whether each machine of these that runs, or soon will, has passed `ready` or was there before. */
  vouchesFor(nodes: readonly Instance[]): boolean {
    return nodes
      .filter((it) => it.countsTowardTarget && !it.placeholder && !it.failure)
      .every((it) => this.of(it) === 'ready' || this.of(it) === 'retired');
  }

  /** Why `ready` rejected one of these. */
  refusalOf(instances: readonly Instance[]): CloudError | undefined {
    return instances.map((it) => this.of(it)).find((it) => typeof it === 'object');
  }

  /** Asks about each machine that has begun to run. Resolves when all have been answered. */
  async ask(nodes: readonly Instance[]): Promise<void> {
    const newcomers = nodes.filter((it) => isUsable(it) && this.of(it) === undefined);
    this.set(newcomers, 'asked');
    await Promise.all(
      newcomers.map(async (instance) => {
        const error = await outcomeOf(this.#hook, instance, this.#signal, 'did not become ready');
        // A hook that we have cut short has said nothing of its machine.
        if (!this.#signal.aborted) this.set([instance], error ?? 'ready');
      }),
    );
  }
}
