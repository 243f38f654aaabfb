import type { Instance, Operation, WriteOptions } from '../../api/node-group.js';
import { isRunning } from '../../model/progress.js';
import { holdingsNow, rollBack } from '../roll-back.js';
import type { Watched } from '../wait-for.js';
import { MAY_ROLL_BACK } from '../watcher.js';
import type { Lookout } from './lookout.js';
import type { Marker } from './marker.js';
import { type Hook, outcomeOf, type Readiness } from './readiness.js';

export const clamp = (value: number, most: number): number => Math.max(0, Math.min(value, most));

/** How far a roll has raised the target, and the machines that it did so for. */
export class Surge {
  count = 0;
  readonly #watched: Watched;
  readonly #marker: Marker;
  /** Newest first. */
  readonly #increases: Operation[] = [];
  /** The increase whose machines do not all run yet. */
  #unsettled: Operation | undefined;
  /** How much of `count` an earlier roll asked for, and has not been seen to get. */
  #inherited = 0;

  constructor(watched: Watched, marker: Marker) {
    this.#watched = watched;
    this.#marker = marker;
  }

  inherit(count: number): void {
    this.count = this.#inherited = count;
  }

  async raiseTo(count: number): Promise<void> {
    if (count <= this.count) return;
    const options = { ...this.#marker.fence, [MAY_ROLL_BACK]: true } as WriteOptions;
    this.#unsettled = await this.#watched.group.increaseSize(count - this.count, options);
    this.#increases.unshift(this.#unsettled);
    this.count = count;
  }

  /** Waits for the new machines to run, and gives them. */
  async arrivals(lookout: Lookout): Promise<readonly Instance[]> {
    const instances = this.#unsettled ? await lookout.outcome(this.#unsettled) : [];
    this.#unsettled = undefined;
    this.#inherited = 0;
    return instances;
  }

  /**
   * Someone else has removed `lost` of the machines that the surge is about. Only the target can tell
   * whether it fell with them, and where it is unclear we would rather have a machine too many.
   */
  recount(lost: number, base: number): void {
    const above = clamp(this.#watched.group.targetSize - base, this.count);
    this.count = Math.max(this.count - lost, above);
  }

  /** Takes back all but `keep`. A machine that runs goes only if it is surely the roll's, and has been retired. */
  async giveBack(
    { keep, base }: { keep: number; base: number },
    lookout: Lookout,
    readiness: Readiness,
    retire: Hook | undefined,
  ): Promise<void> {
    const watched = this.#watched;
    if (this.#unsettled) {
      const { from, to } = this.#unsettled;
      const { left } = await rollBack(watched, this.#unsettled, 'keep-running');
      this.count -= clamp(to - from - left, this.count);
    }
    const unmade = watched.group.nodes().filter((it) => it.placeholder || it.failure);
    unmade.sort((a, b) => Number(!a.failure) - Number(!b.failure));
    await this.#delete(unmade.slice(0, Math.min(this.#inherited, this.count)));

    // If nobody else has raised the target, our only rival for a new machine is the cloud's own replacing.
    const isAlone = watched.group.targetSize === base + this.count;
    const own = this.#increases
      .map((it) => holdingsNow(watched, it))
      .flatMap(({ instances, contested }) =>
        instances.filter(({ id }) => isAlone || !contested?.has(id)),
      )
      .filter(isRunning);
    const refused = own.filter((it) => readiness.refusalOf([it]));
    await this.#delete(refused.slice(0, this.count));
    for (const spare of own.filter((it) => !refused.includes(it))) {
      if (this.count <= keep) return;
      const retiring = outcomeOf(retire, spare, lookout.signal, 'was not retired');
      if (!(await lookout.awaitHook(retiring))) await this.#delete([spare]);
    }
  }

  async #delete(instances: readonly Instance[]): Promise<void> {
    if (instances.length === 0) return;
    const ids = instances.map(({ id }) => id);
    await this.#watched.group.deleteNodes(ids, { ...this.#marker.fence, force: true });
    this.count -= ids.length;
  }
}
