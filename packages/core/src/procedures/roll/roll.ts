import type { Instance, NodeGroup } from '../../api/node-group.js';
import { type ErrorCode, type Failure, toCloudError } from '../../errors.js';
import { LONGEST_LAUNCH_MS } from '../../model/member.js';
import type { RollMark } from '../../model/roll-mark.js';
import { type Lookout, named } from './lookout.js';
import type { Marker } from './marker.js';
import { assertMayRoll, type Limits, planStep, type Step } from './plan-step.js';
import { Remover, type StepRecord } from './remover.js';
import { awaitLaunches, machinesOf, restore, surgeOf } from './resume.js';
import { type Hooks, isUsable, Service } from './service.js';
import { Surge } from './surge.js';

export interface RollSettings extends Limits, Hooks {
  /** Told whenever `left` may have changed. */
  readonly report: () => void;
}

/** Refusals of a surge after which machines can still go first. */
const NO_ROOM = new Set<ErrorCode>(['out-of-bounds', 'quota-exceeded']);

/** Replaces machines in steps. */
export class Roll {
  /** Why each old machine that stays does so, by its id. */
  readonly kept = new Map<string, Failure>();
  readonly #olds: readonly Instance[];
  readonly #lookout: Lookout;
  readonly #marker: Marker;
  readonly #group: NodeGroup;
  readonly #service: Service;
  readonly #surge: Surge;
  #settings: RollSettings;
  /** Absent until the roll has begun. */
  #record: StepRecord | undefined;

  constructor(olds: readonly Instance[], lookout: Lookout, marker: Marker, settings: RollSettings) {
    this.#olds = olds;
    this.#lookout = lookout;
    this.#marker = marker;
    this.#settings = settings;
    this.#group = lookout.watched.group;
    this.#service = new Service(settings, lookout);
    this.#surge = new Surge(lookout, marker);
  }

  /** The old machines that are still there. */
  get left(): Instance[] {
    return this.#lookout.staying(this.#olds);
  }

  /** Throws what the first step would be refused with. */
  async rehearse(): Promise<void> {
    const mark = this.#marker.inherit();
    if (mark) this.#surge.inherit(mark.size, await surgeOf(mark, this.#lookout));
    await this.#plan();
  }

  async run(inherited: RollMark | undefined): Promise<void> {
    const nodes = this.#group.nodes();
    const {
      below = 0,
      ready = nodes.filter(isUsable).length,
      since = this.#now(),
    } = inherited ?? {};
    const record = (this.#record = { below, ready, since, isInDoubt: false, kept: this.kept });
    if (inherited) await this.#resume(inherited, record);
    else this.#service.trust(nodes.filter(({ state }) => state === 'running'));

    for (;;) {
      record.below = 0;
      await this.#lookout.look();
      this.#surge.recount();
      this.#settings.report();
      const step = await this.#plan();
      if (!step) return;
      await this.#take(step, record);
    }
  }

  /** Gives back what is left of the surge, and takes the mark off. Returns what remains to be told. */
  async end(lookout: Lookout): Promise<string | undefined> {
    const [surge, record, group] = [this.#surge, this.#record, this.#group];
    if (!record) return undefined;
    await this.#service.awaitRetirements(lookout);
    await lookout.look();
    if (surge.recount() === 'taken') return undefined;
    // A machine that may have been drained, and is still there, needs its replacement.
    const willing = this.left.filter(({ id }) => !this.kept.has(id));
    const drained = willing.filter((it) => this.#service.standingOf(it) === 'retired');
    const needed = Math.max(drained.length, Math.min(surge.promised, willing.length));
    await surge.giveBack(needed, lookout, this.#service);
    if (record.isInDoubt) return `the size of "${group.id}" may be off`;
    if (surge.count + record.below === 0) return this.#marker.clear().then(() => undefined);

    await this.#markAsItStands(record);
    return surge.count > 0
      ? `"${group.id}" is left with ${surge.count} more`
      : `"${group.id}" may lack replacements that are ready`;
  }

  #now(): number {
    return this.#lookout.watched.watcher.clock.now();
  }

  async #resume(mark: RollMark, record: StepRecord): Promise<void> {
    const [lookout, service] = [this.#lookout, this.#service];
    record.isInDoubt = true;
    const raised = await restore(mark, lookout, this.#marker);
    this.#surge.inherit(mark.size, raised);
    record.isInDoubt = false;
    if (raised + mark.below > 0) await awaitLaunches(this.#olds, lookout);

    const { unproven, dated } = await machinesOf(mark, lookout);
    const others = (all: Instance[]) =>
      all.filter((it) => !this.#olds.some(({ id }) => id === it.id));
    if (dated.length === raised) this.#surge.inherit(mark.size, raised, dated);
    service.trust(
      this.#group
        .nodes()
        .filter((it) => it.state === 'running' && !unproven.some(({ id }) => id === it.id)),
    );
    // One that is named and not ready is no reason to stop: it is the first to be replaced.
    await service.until(`${named(unproven)} to be ready`, () =>
      lookout.staying(unproven).every((it) => service.standingOf(it) !== 'asked'),
    );
    const refusal = raised + mark.below > 0 && service.refusalOf(lookout.staying(others(unproven)));
    if (refusal) throw refusal;
  }

  async #plan(): Promise<Step | undefined> {
    for (const { id, countsTowardTarget } of this.left)
      if (!countsTowardTarget)
        this.kept.set(id, { code: 'conflict', message: `${id} is on standby` });
    const isReady = (it: Instance): number => Number(this.#service.isReady(it));
    const todo = this.left
      .filter(({ id }) => !this.kept.has(id))
      .sort((a, b) => isReady(a) - isReady(b));
    if (todo.length === 0) return undefined;
    await assertMayRoll(this.#lookout);
    return planStep(
      todo,
      { ...this.#settings, raised: this.#surge.count },
      this.#lookout,
      this.#marker,
    );
  }

  async #take({ above, below }: Step, record: StepRecord): Promise<void> {
    const [lookout, marker, service, surge] = [
      this.#lookout,
      this.#marker,
      this.#service,
      this.#surge,
    ];
    const isUnproven = (it: Instance): boolean =>
      it.countsTowardTarget && !it.placeholder && !it.failure && service.standingOf(it) !== 'ready';
    if (surge.count === 0 && !this.#group.nodes().some(isUnproven)) record.since = this.#now();
    surge.begin(above);
    const sizes = {
      size: surge.base,
      above: Math.max(above.length, surge.count),
      below: below.length,
    };
    const doomed = [...above, ...below].map(({ id }) => id);
    await marker.store({ ...record, ...sizes, until: this.#now() + LONGEST_LAUNCH_MS }, doomed);

    try {
      await surge.raiseTo(sizes.above);
    } catch (thrown) {
      const { code, effect } = toCloudError(thrown);
      record.isInDoubt = effect !== 'none';
      if (record.isInDoubt || !NO_ROOM.has(code) || this.#settings.maxUnavailable === 0)
        throw thrown;
      this.#settings = { ...this.#settings, surge: 0 };
      return;
    }
    const remover = new Remover({ ...this.#settings, lookout, marker, service, surge, record });
    const early = await remover.remove(below, true);
    await service.awaitReady([...(await surge.arrivals()), ...(await remover.outcomesOf(early))]);
    record.below = 0;
    const late = await remover.remove(above, false);
    // Else a later roll could take what someone adds during the deletes for our surge. The next step marks anyway.
    if (late.length > 0) await this.#markAsItStands(record).catch(() => {});
    // These bring new machines only if the surge has gone meanwhile.
    await service.awaitReady(await remover.outcomesOf(late));
  }

  #markAsItStands(record: StepRecord): Promise<void> {
    const { base: size, count: above } = this.#surge;
    // Unless one is still on its way, no later machine can be taken for the surge.
    const isAwaited = this.#group.nodes().some(({ placeholder }) => placeholder);
    const until = this.#now() + (isAwaited ? LONGEST_LAUNCH_MS : 0);
    return this.#marker.store({ ...record, size, above, until });
  }
}
