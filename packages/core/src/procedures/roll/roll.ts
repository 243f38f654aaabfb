import type { Instance, NodeGroup, Operation } from '../../api/node-group.js';
import { CloudError, type Failure, reviseError, toCloudError } from '../../errors.js';
import { type RollMark, takenOver } from '../../model/roll-mark.js';
import type { Lookout } from './lookout.js';
import type { Marker } from './marker.js';
import { type Hook, isUsable, outcomeOf, Readiness } from './readiness.js';
import { awaitLaunches, newerThan, restore } from './resume.js';
import { Surge } from './surge.js';

export interface RollSettings {
  readonly surge: number;
  readonly maxUnavailable: number;
  readonly ready: Hook | undefined;
  readonly retire: Hook | undefined;
  /** Told whenever `left` may have changed. */
  readonly report: () => void;
}

/** A hook that answers at once is not kept waiting for the next look. */
const QUICK_HOOK_MS = 1000;

/** Replaces machines in steps. In each, some go after their replacement is ready, and some before. */
export class Roll {
  /** Why each old machine that stays does so, by its id. */
  readonly kept = new Map<string, Failure>();
  /** Whether it may have anything to clean up. */
  hasBegun = false;
  readonly #olds: readonly Instance[];
  readonly #lookout: Lookout;
  readonly #marker: Marker;
  readonly #settings: RollSettings;
  readonly #group: NodeGroup;
  readonly #surge: Surge;
  readonly #readiness: Readiness;
  #readyAtStart = 0;
  /** The target without the surge, as the step found it. */
  #base = 0;
  /** The step's old and new machines. If someone else removes one, the surge may have gone with it. */
  readonly #involved = new Map<string, Instance>();
  /** Whether the target is known to be off by no more than the surge. */
  #isSure = true;
  /** Whether machines have gone whose replacements are not ready yet. */
  #isShort = false;

  constructor(olds: readonly Instance[], lookout: Lookout, marker: Marker, settings: RollSettings) {
    this.#olds = olds;
    this.#lookout = lookout;
    this.#marker = marker;
    this.#settings = settings;
    this.#group = lookout.watched.group;
    this.#surge = new Surge(lookout.watched, marker);
    this.#readiness = new Readiness(settings.ready, lookout.signal);
  }

  /** The old machines that are still there. */
  get left(): Instance[] {
    return this.#olds.flatMap((it) => this.#lookout.current(it) ?? []);
  }

  /** @throws CloudError if the roll has no room, or must leave the group alone. */
  async plan(): Promise<{ after: Instance[]; before: Instance[] }> {
    const { watched, signal } = this.#lookout;
    const { id, targetSize, maxSize } = this.#group;
    for (const { id, countsTowardTarget } of this.left) {
      if (!countsTowardTarget)
        this.kept.set(id, { code: 'conflict', message: `${id} is on standby` });
    }
    const todo = this.left.filter((it) => !this.kept.has(it.id));
    const obstacle = todo.length > 0 && (await watched.watcher.rolling?.whyNot(signal));
    if (obstacle)
      throw reviseError(obstacle, { message: `cannot roll "${id}": ${obstacle.message}` });

    const { count } = this.#surge;
    const above = Math.max(count, Math.min(this.#settings.surge, maxSize - targetSize + count));
    const [after, rest] = [todo.slice(0, above), todo.slice(above)];
    const machines = this.#group.nodes().filter((it) => it.countsTowardTarget && !it.placeholder);
    const most = this.#marker.mostMissing(machines.length);
    const before = rest.slice(0, Math.min(this.#settings.maxUnavailable, Math.max(1, most)));
    if (before.length > 0 && most === 0) this.#marker.warnUnmarked('its only machine goes first');
    if (todo.length === 0 || after.length + before.length > 0) return { after, before };
    throw new CloudError(
      'out-of-bounds',
      `cannot roll "${id}": it is at its maximum of ${maxSize}; raise that, or allow maxUnavailable`,
    );
  }

  async run(inherited: RollMark | undefined): Promise<void> {
    this.hasBegun = true;
    const lookout = this.#lookout;
    const nodes = this.#group.nodes();
    this.#readyAtStart = inherited?.ready ?? nodes.filter(isUsable).length;
    this.#base = inherited?.size ?? this.#group.targetSize;
    if (inherited) {
      this.#isSure = false;
      this.#surge.inherit(await restore(inherited, this.#olds, lookout, this.#marker));
      this.#isSure = true;
      this.#isShort = inherited.below > 0;
      if (this.#surge.count > 0 || this.#isShort) await awaitLaunches(this.#olds, lookout);
      const olds = new Set(this.#olds.map(({ id }) => id));
      this.#involve((await newerThan(inherited, lookout)).filter(({ id }) => !olds.has(id)));
    }
    const serving = nodes.filter((it) => it.state === 'running' && !this.#involved.has(it.id));
    this.#readiness.set(serving, 'ready');
    if (this.#isShort) await this.#awaitReady([...this.#involved.values()].filter(isUsable));
    do this.#settings.report();
    while (await this.#step());
  }

  /** Gives back what is left of the surge, and takes the mark off. Returns what remains to be told. */
  async end(lookout: Lookout): Promise<string | undefined> {
    await lookout.look();
    if (this.#recount() === 'taken') return undefined;
    // The replacement of a machine that has been drained, and could not be deleted, is needed.
    const drained = this.left.filter((it) => this.#readiness.of(it) === 'retired').length;
    await this.#surge.giveBack(
      { keep: drained, base: this.#base },
      lookout,
      this.#readiness,
      this.#settings.retire,
    );
    if (!this.#isSure) return `the size of "${this.#group.id}" may be off`;
    if (this.#isShort) return `"${this.#group.id}" may lack replacements that are ready`;
    if (this.#surge.count > 0) return `"${this.#group.id}" is left with ${this.#surge.count} more`;
    await this.#marker.clear();
    return undefined;
  }

  /** Returns whether there was anything to do. */
  async #step(): Promise<boolean> {
    const [lookout, surge] = [this.#lookout, this.#surge];
    await lookout.look();
    this.#recount();
    const { after, before } = await this.plan();
    if (after.length + before.length === 0) return false;

    this.#base = this.#group.targetSize - surge.count;
    const above = Math.max(after.length, surge.count);
    const sizes = { size: this.#base, above, below: before.length, ready: this.#readyAtStart };
    await this.#marker.store(
      sizes,
      [...after, ...before].map(({ id }) => id),
      this.#readiness.vouchesFor(this.#group.nodes()),
    );
    if (surge.count === 0) this.#involved.clear();
    this.#involve(after);
    await this.#writing(() => surge.raiseTo(above));
    this.#isShort = before.length > 0;
    const replacements = await this.#retire(before, true);

    const arrivals = await surge.arrivals(lookout);
    this.#involve(arrivals);
    const replacing: Instance[] = [];
    for (const operation of replacements) replacing.push(...(await lookout.outcome(operation)));
    await this.#awaitReady([...arrivals, ...replacing]);

    for (const operation of await this.#retire(after, false)) {
      const instances = await lookout.outcome(operation).catch((thrown: unknown) => {
        // A machine whose delete has failed counts toward the target again.
        if (!lookout.signal.aborted) this.#isSure = false;
        throw thrown;
      });
      // There are some only if the surge was gone by the time of the delete.
      if (this.#isShort) await this.#awaitReady(instances);
    }
    return true;
  }

  /** Call after a fresh read. */
  #recount(): ReturnType<Marker['check']> {
    const standing = this.#marker.check();
    const gone = [...this.#involved.values()].filter((it) => !this.#lookout.current(it));
    for (const { id } of gone) this.#involved.delete(id);
    // Without the mark, another roll may have used up the surge.
    this.#surge.recount(standing === 'lost' ? this.#surge.count : gone.length, this.#base);
    return standing;
  }

  #involve(instances: readonly Instance[]): void {
    for (const instance of instances) this.#involved.set(instance.id, instance);
  }

  /** Reads until `isDone`, and asks `ready` about each machine that comes meanwhile. */
  #until(isDone: () => boolean): Promise<void> {
    return this.#lookout.until(async () => {
      await this.#lookout.awaitHook(this.#readiness.ask(this.#group.nodes()), QUICK_HOOK_MS);
      return isDone();
    });
  }

  async #awaitReady(machines: readonly Instance[]): Promise<void> {
    await this.#until(() => {
      const present = machines.flatMap((it) => this.#lookout.current(it) ?? []);
      const refusal = this.#readiness.refusalOf(present);
      if (refusal) throw refusal;
      return present.every((it) => this.#readiness.isReady(it));
    });
    this.#isShort = false;
  }

  /** Waits until enough machines are ready without these. Gives those that may go. */
  async #awaitCover(olds: readonly Instance[], replace: boolean): Promise<Instance[]> {
    const readiness = this.#readiness;
    let going: Instance[] = [];
    await this.#until(() => {
      if (this.#recount() === 'taken') throw takenOver(this.#group.id);
      const present = olds.flatMap((it) => this.#lookout.current(it) ?? []);
      going = replace ? present : present.slice(0, this.#surge.count);
      const nodes = this.#group.nodes();
      const ready = nodes.filter((it) => readiness.isReady(it));
      const staying = ready.filter((it) => !going.includes(it)).length;
      // Others may have shrunk the group, and what they add need not be waited for.
      const size = Math.min(this.#readyAtStart, this.#group.targetSize - this.#surge.count);
      if (staying === ready.length || staying >= size - this.#settings.maxUnavailable) return true;
      const refusal = readiness.refusalOf(nodes.filter(isUsable));
      if (refusal) throw refusal;
      return false;
    });
    return going;
  }

  /** Retires and deletes each of them that may go. With `replace`, the target stays. */
  async #retire(olds: readonly Instance[], replace: boolean): Promise<Operation[]> {
    if (olds.length === 0) return [];
    const lookout = this.#lookout;
    const removals = (await this.#awaitCover(olds, replace)).map(async (old) => {
      const retiring = outcomeOf(this.#settings.retire, old, lookout.signal, 'was not retired');
      const refusal = await lookout.awaitHook(retiring);
      if (refusal) this.kept.set(old.id, refusal);
      else this.#readiness.set([old], 'retired');
      return refusal ? [] : [await this.#writing(() => this.#delete(old, replace))];
    });
    await Promise.allSettled(removals);
    return (await Promise.all(removals)).flat();
  }

  async #delete(old: Instance, replace: boolean): Promise<Operation> {
    const surge = this.#surge;
    await this.#marker.renew();
    try {
      const operation = await this.#group.deleteNodes([old.id], { ...this.#marker.fence, replace });
      if (!replace && operation.to < operation.from) {
        surge.count--;
        this.#involved.delete(old.id);
      }
      this.#isShort ||= replace;
      this.#settings.report();
      return operation;
    } catch (thrown) {
      const { code, effect } = toCloudError(thrown);
      const mayRetry = code === 'conflict' && effect === 'none' && !this.#lookout.signal.aborted;
      if (mayRetry && this.#recount() === 'lost')
        return this.#delete(old, replace || surge.count === 0);
      if (replace || code !== 'out-of-bounds') throw thrown;
      // Others have taken the group down to its minimum, and the surge with it.
      surge.count--;
      this.#involved.delete(old.id);
      return this.#delete(old, true);
    }
  }

  async #writing<T>(write: () => Promise<T>): Promise<T> {
    try {
      return await write();
    } catch (thrown) {
      if (toCloudError(thrown).effect !== 'none') this.#isSure = false;
      throw thrown;
    }
  }
}
