import { setImmediate } from 'node:timers/promises';
import pMap from 'p-map';
import { abortable, throwIfAborted, withSignals } from '../abort.js';
import type { CallOptions, NodeGroup } from '../api/node-group.js';
import { CloudError, toCloudError } from '../errors.js';
import { isUpdateDue } from '../model/chores.js';
import type { Moment } from '../model/reading.js';
import { isUnfinished } from '../model/view.js';
import type { ProviderContext } from '../runtime/context.js';
import { update } from '../runtime/follow-up.js';
import type { GroupRunner } from '../runtime/runner.js';
import { Errands } from './errands.js';
import { type Listing, Reconciler, type Task } from './reconciler.js';
import type { Registry } from './registry.js';

/** Enough to read a hundred groups in a few round trips, and few enough to keep memory flat. */
const GROUPS_READ_AT_ONCE = 25;
/** Groups that are read from their listing need no I/O, and a thousand would block the event loop. */
const GROUPS_BETWEEN_BREAKS = 200;
/** Longer than a read of the largest group takes, and short enough not to stall an autoscaler's loop. */
const GROUP_PATIENCE_MS = 15_000;
const LISTING_PATIENCE_MS = 30_000;
/** A clean-up may race the cloud, so no read that hangs may keep it waiting for longer. */
const CLEAN_UP_PATIENCE_MS = 1000;
/** Most look-ups that miss are of other people's machines, so they share a listing for this long. */
const SEEKING_TTL_MS = 5000;
const NEVER: Moment = { at: -Infinity, order: 0 };

async function runAll(tasks: readonly (() => Promise<void>)[]): Promise<void> {
  let pause: Promise<void> | undefined;
  const run = async (task: () => Promise<void>, index: number): Promise<void> => {
    if (index > 0 && index % GROUPS_BETWEEN_BREAKS === 0) pause = setImmediate();
    if (pause) await pause;
    await task();
  };
  await pMap(tasks, run, { concurrency: GROUPS_READ_AT_ONCE });
}

interface RefreshOptions extends CallOptions {
  /** Makes everything due. */
  readonly force?: boolean;
  /** A machine is being looked for that no read has shown. */
  readonly isSeeking?: boolean;
  /** Lists the groups, and waits however long it takes to read this one, or `all`. */
  readonly awaiting?: { readonly id: string } | 'all';
}

const overdue = (what: string, ms: number): CloudError =>
  new CloudError('timeout', `${what} has not finished within ${ms} ms`);

/** Runs refreshes: lists the groups if that is due, then brings each up to date. */
export class Refresher {
  readonly #context: ProviderContext;
  readonly #registry: Registry<NodeGroup>;
  readonly #errands: Errands;
  readonly #reconciler: Reconciler;
  /** When the latest listing that a pass has acted on began. */
  #listed: Moment = NEVER;
  /** A listing that came after its pass had stopped waiting. The next pass acts on it. */
  #late: Listing | undefined;

  constructor(context: ProviderContext, registry: Registry<NodeGroup>) {
    this.#context = context;
    this.#registry = registry;
    this.#errands = new Errands(context);
    this.#reconciler = new Reconciler(context, registry);
  }

  refresh(options: RefreshOptions): Promise<void> {
    return withSignals([options.signal, this.#context.closing], ({ signal }) =>
      abortable(this.#pass(signal, options), signal),
    );
  }

  drained(): Promise<void> {
    return this.#errands.drained();
  }

  async #pass(signal: AbortSignal, options: RefreshOptions): Promise<void> {
    const { index } = this.#registry;
    const listing = await this.#listIfDue(signal, options).catch((thrown: unknown) => {
      throwIfAborted(signal);
      const error = toCloudError(thrown);
      this.#registry.listingError = { error, at: this.#context.clock.now() };
      this.#context.emit({ type: 'refresh-failed', error });
      return error;
    });

    // Launches are followed up even when the listing fails.
    const tasks =
      listing && !(listing instanceof CloudError)
        ? this.#reconciler.reconcile(listing, options.force ?? false)
        : this.#dueUpdates();
    try {
      await runAll(tasks.map((task) => () => this.#attend(task, signal, options)));
    } catch (error) {
      // Some groups have not had their share of the listing.
      if (listing) this.#listed = { ...this.#listed, at: -Infinity };
      throw error;
    }
    for (const group of index.groups())
      if (!group.model.exists) this.#reconciler.dropVanished(group);
    if (listing instanceof CloudError) throw listing;
  }

  /** An errand costs a timer and a signal, which an idle group is spared. */
  #dueUpdates(): Task[] {
    const now = this.#context.clock.now();
    return this.#registry.index
      .groups()
      .filter(
        ({ id, model, env }) =>
          isUpdateDue(model, now, env) || this.#errands.isRunning(this.#errandOf(id)),
      )
      .map((group) => ({ id: group.id, run: (signal) => update(group, signal) }));
  }

  #errandOf(id: string): string {
    return `group ${this.#registry.index.groupKey(id)}`;
  }

  /** Runs a group's task, but waits only so long. The group then shows as stale until its read ends. */
  async #attend(
    { id, run }: Task,
    signal: AbortSignal,
    { force = false, awaiting }: RefreshOptions,
  ): Promise<void> {
    const registry = this.#registry;
    const key = registry.index.groupKey(id);
    const isAwaited =
      awaiting === 'all' || (awaiting && registry.index.groupKey(awaiting.id)) === key;
    const patienceMs = isAwaited ? Infinity : GROUP_PATIENCE_MS;
    const name = this.#errandOf(id);
    const overtakes = this.#holdsUpCleanUp(name, () => [registry.index.group(id)]);
    let began = NEVER;
    const outcome = await this.#errands.run(
      name,
      { signal, patienceMs, insist: force || isAwaited, overtakes },
      (bounded) => {
        began = this.#context.moment();
        return run(bounded);
      },
    );
    if (outcome !== 'overdue') return;
    const error = overdue(`the read of "${id}"`, patienceMs);
    const group = registry.index.group(id);
    if (group) group.apply({ type: 'overdue', began, error });
    else if (!registry.isExcluded(id)) registry.skip(id, error, true);
  }

  async #listIfDue(
    signal: AbortSignal,
    { force = false, isSeeking = false, awaiting }: RefreshOptions,
  ): Promise<Listing | undefined> {
    const insist = force || awaiting !== undefined;
    if (!insist && this.#holdsUpCleanUp('list', () => this.#registry.index.groups()))
      return undefined;
    const patienceMs = awaiting ? Infinity : LISTING_PATIENCE_MS;
    let listing: Listing | undefined;
    let isWaiting = true;
    const outcome = await this.#errands.run('list', { signal, patienceMs, insist }, async (it) => {
      listing = insist ? undefined : this.#late;
      this.#late = undefined;
      if (insist || (!listing && this.#isListingDue(isSeeking))) listing = await this.#list(it);
      if (!listing || listing.began.order < this.#listed.order) return void (listing = undefined);
      this.#registry.listingError = undefined;
      if (isWaiting) this.#listed = listing.began;
      else this.#late = listing;
    });
    isWaiting = false;
    if (outcome !== 'done') throw overdue('the listing of the groups', LISTING_PATIENCE_MS);
    return listing;
  }

  #holdsUpCleanUp(errand: string, groups: () => readonly (GroupRunner | undefined)[]): boolean {
    return (
      this.#errands.ageOf(errand) >= CLEAN_UP_PATIENCE_MS &&
      groups().some((group) => group && isUnfinished(group.model, group.env))
    );
  }

  #isListingDue(isSeeking: boolean): boolean {
    const { driver, clock } = this.#context;
    const { budget } = this.#registry;
    const { listTtlMs = 0, unsettledTtlMs = 0 } = driver;
    const ttlMs = Math.min(
      listTtlMs,
      budget.uncounted.length > 0 ? unsettledTtlMs : Infinity,
      isSeeking ? SEEKING_TTL_MS : Infinity,
    );
    return this.#registry.listingError !== undefined || clock.now() - this.#listed.at >= ttlMs;
  }

  async #list(signal: AbortSignal): Promise<Listing> {
    const began = this.#context.moment();
    const names = this.#registry.specs.map(({ name }) => name);
    const groups = await this.#context.call({ operation: 'list', signal }, async (call) => [
      ...(await this.#context.driver.list({ ...call, names })),
    ]);
    return { groups, began };
  }
}
