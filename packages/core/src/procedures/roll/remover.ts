import type { Instance, Operation } from '../../api/node-group.js';
import { CloudError, type Failure, reviseError, toCloudError } from '../../errors.js';
import { takenOver } from '../../model/roll-mark.js';
import { type Lookout, named } from './lookout.js';
import type { Marker } from './marker.js';
import { LONGEST_DELETE_MS } from './resume.js';
import type { Service } from './service.js';
import type { Surge } from './surge.js';

/** Where a roll stands, besides its surge. */
export interface StepRecord {
  /** How many old machines have gone whose replacements are not ready yet. */
  below: number;
  /** As in its mark. */
  readonly ready: number;
  since: number;
  /** A write may have moved the target by more than the roll knows. */
  isInDoubt: boolean;
  /** Why each old machine that stays does so, by its id. */
  readonly kept: Map<string, Failure>;
}

interface Parts {
  readonly lookout: Lookout;
  readonly marker: Marker;
  readonly service: Service;
  readonly surge: Surge;
  readonly record: StepRecord;
  readonly maxUnavailable: number;
  readonly report: () => void;
}

interface Removal {
  readonly old: Instance;
  readonly operation: Operation;
  /** Whether the target stays, so that the operation also brings a new machine. */
  readonly replace: boolean;
}

/** Takes one step's old machines out of service, and deletes them. */
export class Remover {
  readonly #parts: Parts;
  /** Deletes on their way that will each use up one of the surge. */
  #spending = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Retires and deletes each of them that may go. With `replace`, the target stays. */
  async remove(olds: readonly Instance[], replace: boolean): Promise<Removal[]> {
    if (olds.length === 0) return [];
    const removals = (await this.#awaitCover(olds, replace)).map((old) =>
      this.#removeOne(old, replace),
    );
    await Promise.allSettled(removals);
    return (await Promise.all(removals)).flat();
  }

  /** Waits for the old machines to go, and gives the new ones that the removals have brought. */
  async outcomesOf(removals: readonly Removal[]): Promise<Instance[]> {
    const { lookout, surge, record } = this.#parts;
    const { clock } = lookout.watched.watcher;
    const patience = clock.now() + LONGEST_DELETE_MS;
    const going = removals.flatMap(({ old, replace }) => (replace ? [] : old));
    const isGoing = (old: Instance): boolean => lookout.listed(old)?.state === 'deleting';
    if (going.length > 0)
      await lookout.until(
        `${named(going)} to be deleted`,
        () => clock.now() >= patience || !going.some(isGoing),
      );

    const isBack = ({ old }: Removal): boolean => lookout.staying([old]).length > 0;
    const machines: Instance[] = [];
    for (const { old, operation } of removals.filter((it) => it.replace || isBack(it))) {
      const outcome = await lookout
        .outcome(`${old.id} to be replaced`, operation)
        .catch(toCloudError);
      if (!(outcome instanceof CloudError)) {
        machines.push(...outcome);
        continue;
      }
      const back = removals.filter(isBack);
      if (back.length === 0 || lookout.signal.aborted) throw outcome;
      // Each counts toward the target again, beside its replacement.
      surge.count += back.length;
      record.below -= back.filter(({ replace }) => replace).length;
      const message = `${named(back.map((it) => it.old))} could not be deleted: ${outcome.message}`;
      throw reviseError(outcome, { message });
    }
    return machines;
  }

  /** Waits until enough machines are ready without these. Gives those that may go. */
  async #awaitCover(olds: readonly Instance[], replace: boolean): Promise<Instance[]> {
    const { lookout, service, surge, record, maxUnavailable } = this.#parts;
    const { group } = lookout.watched;
    const isComing = (it: Instance): boolean =>
      (it.state === 'creating' && !it.failure) || service.standingOf(it) === 'asked';
    let going: Instance[] = [];
    await service.until(`enough machines to be ready without ${named(olds)}`, () => {
      if (surge.recount() === 'taken') throw takenOver(group.id);
      going = lookout.staying(olds).slice(0, replace ? Infinity : surge.count);
      const nodes = group.nodes().filter((it) => it.countsTowardTarget);
      const ready = nodes.filter((it) => service.isReady(it));
      const staying = ready.filter(({ id }) => !going.some((it) => it.id === id)).length;
      // Others may have shrunk the group or stopped machines, and what they add need not be waited for.
      const stopped = nodes.filter(({ power }) => power === 'off' || power === 'stopping');
      const size = Math.min(record.ready, group.targetSize - surge.count - stopped.length);
      if (staying === ready.length || staying >= size - maxUnavailable) return true;

      const failure = service.refusalOf(nodes) ?? nodes.find((it) => it.failure)?.failure;
      if (failure && !nodes.some(isComing)) throw reviseError(failure);
      return false;
    });
    return going;
  }

  async #removeOne(old: Instance, replace: boolean): Promise<Removal[]> {
    const { lookout, service, surge, record, report } = this.#parts;
    const refusal = await service.retire(old, lookout);
    if (refusal) {
      record.kept.set(old.id, refusal);
      return [];
    }
    // The surge may have gone during a long drain.
    if (!replace) await lookout.look().then(() => surge.recount());
    const spends = !replace && surge.count > this.#spending;
    this.#spending += Number(spends);
    try {
      const removal = await this.#delete(old, !spends);
      record.below += Number(removal.replace);
      report();
      return [removal];
    } catch (thrown) {
      record.isInDoubt ||= toCloudError(thrown).effect !== 'none';
      throw thrown;
    } finally {
      this.#spending -= Number(spends);
    }
  }

  async #delete(old: Instance, replace: boolean): Promise<Removal> {
    const { lookout, marker, surge } = this.#parts;
    const { group } = lookout.watched;
    await marker.renew();
    const outcome = await group
      .deleteNodes([old.id], { ...marker.fence, replace })
      .catch(toCloudError);
    if (outcome instanceof CloudError)
      return this.#delete(old, this.#retryAfter(outcome, old, replace));

    const fallen = outcome.from - outcome.to;
    if (fallen > 0 && !replace) surge.spend(old);
    // A user's own group may be older than `replace`, and ignore it.
    const operation =
      fallen > 0 && replace ? await group.increaseSize(fallen, marker.fence) : outcome;
    return { old, operation, replace };
  }

  /** Returns whether the next try replaces the machine. Throws the error if there is to be none. */
  #retryAfter(error: CloudError, old: Instance, replace: boolean): boolean {
    const { lookout, surge } = this.#parts;
    if (error.effect !== 'none' || lookout.signal.aborted) throw error;
    if (error.code === 'conflict' && surge.recount() === 'lost')
      return replace || surge.count === 0;
    if (error.code !== 'out-of-bounds' || replace) throw error;
    // Others have taken the group down to its minimum, and the surge with it.
    surge.spend(old);
    return true;
  }
}
