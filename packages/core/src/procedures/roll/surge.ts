import type { Instance, Operation, WriteOptions } from '../../api/node-group.js';
import { holdingsNow, rollBack } from '../roll-back.js';
import { MAY_ROLL_BACK } from '../watcher.js';
import type { Lookout } from './lookout.js';
import type { Marker, Standing } from './marker.js';
import { isUsable, type Service } from './service.js';

export const clamp = (value: number, most: number): number => Math.max(0, Math.min(value, most));

/** How far a roll has raised the target, and the machines that it did so for. */
export class Surge {
  /** The target without the surge, as the step found it. */
  base: number;
  count = 0;
  /** How much of the count an earlier roll added. It may have drained an old machine for each. */
  promised = 0;
  readonly #lookout: Lookout;
  readonly #marker: Marker;
  /** The step's old and new machines. If someone else removes one, the surge may have gone with it. */
  readonly #involved = new Map<string, Instance>();
  /** Newest first. */
  readonly #increases: Operation[] = [];
  /** The increase whose machines do not all run yet. */
  #unsettled: Operation | undefined;
  /** What an earlier roll asked for: how many have not been seen to run, and the machines that are surely its own. */
  #inherited: { pending: number; machines: readonly Instance[] } = { pending: 0, machines: [] };

  constructor(lookout: Lookout, marker: Marker) {
    this.#lookout = lookout;
    this.#marker = marker;
    this.base = lookout.watched.group.targetSize;
  }

  inherit(base: number, count: number, machines: readonly Instance[] = []): void {
    [this.base, this.count, this.promised] = [base, count, count];
    this.#inherited = { pending: count - machines.length, machines };
    this.#involve(machines);
  }

  /** Begins a step that is to replace `olds`. */
  begin(olds: readonly Instance[]): void {
    this.base = this.#lookout.watched.group.targetSize - this.count;
    if (this.count === 0) this.#involved.clear();
    this.#involve(olds);
  }

  async raiseTo(count: number): Promise<void> {
    if (count <= this.count) return;
    const options = { ...this.#marker.fence, [MAY_ROLL_BACK]: true } as WriteOptions;
    this.#unsettled = await this.#lookout.watched.group.increaseSize(count - this.count, options);
    this.#increases.unshift(this.#unsettled);
    this.count += this.#unsettled.to - this.#unsettled.from;
  }

  /** Waits for the new machines to run, and gives them. */
  async arrivals(): Promise<readonly Instance[]> {
    const operation = this.#unsettled;
    const instances = operation
      ? await this.#lookout.outcome('a new machine to run', operation)
      : [];
    this.#unsettled = undefined;
    this.#inherited.pending = 0;
    this.#involve(instances);
    return instances;
  }

  /** The target has fallen for this old machine. */
  spend({ id }: Instance): void {
    this.count = Math.max(0, this.count - 1);
    this.promised = Math.max(0, this.promised - 1);
    this.#involved.delete(id);
  }

  /**
   * Call after a fresh read. If someone else has removed one of the step's machines, only the target can
   * tell whether it fell too. Where that is unclear, we would rather have a machine too many.
   */
  recount(): Standing {
    const standing = this.#marker.check();
    const before = this.#involved.size;
    const staying = this.#lookout.staying(this.#involved.values());
    this.#involved.clear();
    this.#involve(staying);
    // Without the mark, another roll may have used up the surge.
    const lost = standing === 'lost' ? this.count : before - staying.length;
    this.count = Math.max(this.count - lost, clamp(this.#above(), this.count));
    return standing;
  }

  /** Takes back all but `keep` machines that serve. A machine goes only if it is the roll's own, and has been retired. */
  async giveBack(keep: number, lookout: Lookout, service: Service): Promise<void> {
    const { watched } = lookout;
    if (this.#unsettled) {
      const { from, to } = this.#unsettled;
      // A machine that still shows as starting may have a job already.
      const { left } = await rollBack(watched, this.#unsettled, 'keep-machines');
      this.count -= clamp(to - from - left, this.count);
    }
    const unmade = watched.group.nodes().filter((it) => it.placeholder || it.failure);
    unmade.sort((a, b) => Number(!a.failure) - Number(!b.failure));
    await this.#delete(unmade.slice(0, clamp(this.#inherited.pending, this.count)));

    // An earlier roll's machine may have passed its `ready`, although ours has not answered.
    const mayHavePassed = (it: Instance): boolean =>
      this.promised > 0 && isUsable(it) && !service.refusalOf([it]);
    const serves = (it: Instance): number => Number(service.isReady(it) || mayHavePassed(it));
    for (const spare of this.#ownMachines().sort((a, b) => serves(a) - serves(b))) {
      if (this.count <= (serves(spare) ? keep : 0)) return;
      if (!this.#hasJob(spare) && !(await service.retire(spare, lookout)))
        await this.#delete([spare]);
    }
  }

  #above(): number {
    return this.#lookout.watched.group.targetSize - this.base;
  }

  #ownMachines(): Instance[] {
    const lookout = this.#lookout;
    // If nobody else has raised the target, our only rival for a new machine is the cloud's own replacing.
    const isAlone = this.#above() === this.count;
    const launched = this.#increases
      .map((it) => holdingsNow(lookout.watched, it))
      .flatMap(({ instances, contested }) =>
        instances.filter(({ id }) => isAlone || !contested?.has(id)),
      );
    const inherited = isAlone ? lookout.staying(this.#inherited.machines) : [];
    return [...launched, ...inherited].filter((it) => !it.placeholder && !it.failure);
  }

  get #heedsProtection(): boolean {
    return this.#lookout.watched.watcher.rolling?.protectsNewMachines !== true;
  }

  #hasJob(instance: Instance): boolean {
    return this.#heedsProtection && instance.protected === true;
  }

  async #delete(instances: readonly Instance[]): Promise<void> {
    if (instances.length === 0) return;
    const { group } = this.#lookout.watched;
    const ids = instances.map(({ id }) => id);
    await group.deleteNodes(ids, {
      ...this.#marker.fence,
      force: true,
      unlessProtected: this.#heedsProtection,
    });
    this.count -= ids.length - this.#lookout.staying(instances).length;
  }

  #involve(instances: readonly Instance[]): void {
    for (const instance of instances) this.#involved.set(instance.id, instance);
  }
}
