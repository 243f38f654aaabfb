import type { CallOptions, Instance } from '../../api/node-group.js';
import { CloudError, reviseError, toCloudError } from '../../errors.js';
import { identityOf, type Lookout, named } from './lookout.js';

export type Hook = (instance: Instance, options: CallOptions) => Promise<void>;
export interface Hooks {
  readonly ready: Hook | undefined;
  readonly retire: Hook | undefined;
}

/** An error is what `ready` rejected with. */
type Standing = 'asked' | 'ready' | 'retired' | CloudError;

/** A hook that answers at once is not kept waiting for the next look. */
const QUICK_HOOK_MS = 1000;
/** For a `retire` that was cut short to put its machine back to work. */
const UNDO_MS = 10_000;

export const isUsable = ({ state, countsTowardTarget, healthy, power }: Instance): boolean =>
  state === 'running' && countsTowardTarget && healthy !== false && (power ?? 'on') === 'on';

/** Runs a caller's hook. What it rejects with becomes a failure that names the machine. */
async function refusalBy(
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
    const message = `${instance.id} ${problem}: ${error.message}`;
    return reviseError(error, { message, effect: 'none' });
  }
}

/** Which of a group's machines serve: from when the caller's `ready` says so, until its `retire` begins. */
export class Service {
  readonly #standings = new Map<string, Standing>();
  readonly #retiring = new Set<Promise<unknown>>();
  readonly #hooks: Hooks;
  readonly #lookout: Lookout;

  constructor(hooks: Hooks, lookout: Lookout) {
    this.#hooks = hooks;
    this.#lookout = lookout;
  }

  standingOf(instance: Instance): Standing | undefined {
    return this.#standings.get(identityOf(instance));
  }

  /** For machines that were there before the roll. */
  trust(instances: readonly Instance[]): void {
    for (const instance of instances) this.#set(instance, 'ready');
  }

  isReady(instance: Instance): boolean {
    return isUsable(instance) && this.standingOf(instance) === 'ready';
  }

  /** Why `ready` rejected one of these. */
  refusalOf(instances: readonly Instance[]): CloudError | undefined {
    return instances.map((it) => this.standingOf(it)).find((it) => it instanceof CloudError);
  }

  /** Returns why the machine must stay, if it must. It waits through `lookout`, which may be a clean-up's. */
  retire(instance: Instance, lookout: Lookout): Promise<CloudError | undefined> {
    const before = this.standingOf(instance);
    this.#set(instance, 'retired');
    lookout.waitingFor = `${instance.id} to be retired`;
    const retiring = refusalBy(this.#hooks.retire, instance, lookout.signal, 'was not retired');
    this.#retiring.add(retiring);
    void retiring.then((refusal) => {
      this.#retiring.delete(retiring);
      if (refusal) this.#set(instance, before);
    });
    return lookout.awaitHook(retiring);
  }

  /** Only the end of its `retire` tells whether a machine still serves. */
  async awaitRetirements(lookout: Lookout): Promise<void> {
    if (this.#retiring.size > 0) await lookout.awaitHook(Promise.all(this.#retiring), UNDO_MS);
  }

  /** Reads until `isDone`, and asks `ready` about each machine that comes meanwhile. */
  until(what: string, isDone: () => boolean): Promise<void> {
    const lookout = this.#lookout;
    return lookout.until(what, async () => {
      const newcomers = lookout.watched.group
        .nodes()
        .filter((it) => isUsable(it) && !this.standingOf(it));
      await lookout.awaitHook(Promise.all(newcomers.map((it) => this.#ask(it))), QUICK_HOOK_MS);
      return isDone();
    });
  }

  /** Waits until each of the machines is ready, or has gone. @throws CloudError if `ready` rejects one. */
  async awaitReady(machines: readonly Instance[]): Promise<void> {
    if (machines.length === 0) return;
    await this.until(`${named(machines)} to be healthy and ready`, () => {
      const present = this.#lookout.staying(machines);
      const refusal = this.refusalOf(present);
      if (refusal) throw refusal;
      return present.every((it) => this.isReady(it));
    });
  }

  async #ask(instance: Instance): Promise<void> {
    const { signal } = this.#lookout;
    this.#set(instance, 'asked');
    const refusal = await refusalBy(this.#hooks.ready, instance, signal, 'did not become ready');
    // A hook that we have cut short has said nothing of its machine.
    if (!signal.aborted && this.standingOf(instance) === 'asked')
      this.#set(instance, refusal ?? 'ready');
  }

  #set(instance: Instance, standing: Standing | undefined): void {
    if (standing) this.#standings.set(identityOf(instance), standing);
    else this.#standings.delete(identityOf(instance));
  }
}
