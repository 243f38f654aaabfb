import {
  type Clock,
  CloudError,
  type CloudProvider,
  type ErrorCode,
  type Instance,
  type NodeGroup,
  type Operation,
  type ProviderEvent,
  systemClock,
  waitFor,
  type WaitResult,
} from '@nodegroups/core';
import { CountingClock } from './counting-clock.js';
import { advising, expectRejection, expectSame, expectSameIds, expectTrue } from './expect.js';
import type { ConformanceHarness } from './harness.js';
import type { Hook, Lack } from './lacks.js';

export interface Case {
  /** What the author must do if it fails. */
  readonly mend: string;
  check(trial: Trial): Promise<void>;
}

export interface Law extends Case {
  readonly number: number;
  readonly title: string;
  /** Further ways to break it. They run after `check`, which alone decides whether the law is skipped. */
  readonly cases?: readonly Case[];
}

/** Ends a check that can show nothing. The message names what is lacking. */
export class Untestable extends Error {}

type Able<K extends Hook> = ConformanceHarness & Required<Pick<ConformanceHarness, K>>;

export const FOREIGN_ID = 'elsewhere://zone-1/machine-1';

/** Past any launch, so that a restarted provider can tell from the machine's age that it has run. */
export const OLD_AGE_MS = 3_600_000;

/** Longer than a driver's retries, yet not for ever: it may rightly wait an outage out. */
export const OUTAGE_MS = 120_000;

/** On a manual clock, a provider that waits for ever would spin where no runner can time it out. */
const LONGEST_ROUND_MS = 6 * 3_600_000;

export const idsOf = (instances: readonly Instance[]): string[] => instances.map(({ id }) => id);
export const placeholdersOf = (group: NodeGroup): Instance[] =>
  group.nodes().filter(({ placeholder }) => placeholder);
export const failuresOf = (group: NodeGroup): Instance[] =>
  group.nodes().filter(({ failure }) => failure);
export const runningOf = (group: NodeGroup): Instance[] =>
  group.nodes().filter(({ state }) => state === 'running');

/** One check's provider and cloud, with the steps that the checks share. */
export class Trial {
  readonly harness: ConformanceHarness;
  readonly clock: Clock;
  readonly providerClock: CountingClock;
  readonly lacks = new Set<Lack>();
  /** Those of every provider so far, if the harness passes `onEvent` on. */
  readonly events: ProviderEvent[] = [];
  /** Hears each event as it is sent. */
  listener: ((event: ProviderEvent) => void) | undefined;
  /** Machines that the cloud lists before they exist. A harness may count them or not. */
  readonly #unborn = new Set<string>();
  readonly #faults = new Set<() => void>();
  readonly #stall = new AbortController();
  #cancelStall = (): void => {};
  #provider: CloudProvider | undefined;

  constructor(harness: ConformanceHarness) {
    this.harness = harness;
    this.clock = harness.clock ?? systemClock;
    this.providerClock = new CountingClock(this.clock);
    this.#beginRound();
  }

  /** Fires if the check goes on too long with one provider. */
  get stalled(): AbortSignal {
    return this.#stall.signal;
  }

  #beginRound(): void {
    this.#cancelStall();
    this.stalled.throwIfAborted();
    this.#cancelStall = this.clock.deadline(LONGEST_ROUND_MS, () =>
      this.#stall.abort(
        new CloudError('timeout', `the check did not finish within ${LONGEST_ROUND_MS} ms`),
      ),
    );
  }

  get provider(): CloudProvider {
    expectTrue(this.#provider, 'no provider has been started');
    return this.#provider;
  }

  /** The group under test. */
  get group(): NodeGroup {
    return this.provider.nodeGroup(this.harness.groups[0]);
  }

  get other(): NodeGroup {
    return this.provider.nodeGroup(this.harness.groups[1]);
  }

  /** The harness, if it can do this. Otherwise the check goes on without that part. */
  may<K extends Hook>(ability: K): Able<K> | undefined {
    if (this.harness[ability] !== undefined) return this.harness as Able<K>;
    this.lacks.add(ability);
    return undefined;
  }

  /** The harness, if it can do this. Otherwise the law is skipped. */
  need<K extends Hook>(ability: K): Able<K> {
    const harness = this.may(ability);
    if (!harness) throw new Untestable(ability);
    return harness;
  }

  /** Starts a provider, in place of the last. The bounds are those of `group`. */
  async start({ min = 0, max = 5 } = {}): Promise<void> {
    this.#beginRound();
    await this.#provider?.cleanup();
    const [first, second] = this.harness.groups;
    const nodes = [`${min}:${max}:${first}`, `0:2:${second}`];
    const onEvent = (event: ProviderEvent): void => {
      this.events.push(event);
      this.listener?.(event);
    };
    this.#provider = await this.harness.start({ nodes, clock: this.providerClock, onEvent });
  }

  /** Ends the faults, and gives the group just `count` machines, which run. Returns their ids. */
  async startWith(count: number, bounds?: { min?: number; max?: number }): Promise<string[]> {
    this.endFaults();
    this.#unborn.clear();
    if (this.#provider) await this.harness.settle();
    await this.start(bounds);
    const { group } = this;
    const left = idsOf(group.nodes());
    if (left.length > 0) {
      await group.deleteNodes(left, { force: true });
      await this.settle();
    }
    return count > 0 ? this.grow(count) : [];
  }

  endFaults(): void {
    for (const end of this.#faults) end();
  }

  /** Ends the faults, and starts a new provider, since a `Retry-After` may hold this one's reads back. */
  async recover(): Promise<void> {
    this.endFaults();
    await this.harness.settle();
    await this.start();
  }

  /** Takes the way to end a fault, so that a later case does not meet it. */
  until(end: () => void): () => void {
    const endOnce = (): void => {
      if (this.#faults.delete(endOnce)) end();
    };
    this.#faults.add(endOnce);
    return endOnce;
  }

  /** On real time, a wait that is in vain must end before the runner's own limit. */
  async outcome(operation: Operation): Promise<WaitResult> {
    await this.harness.settle();
    return waitFor(this.provider, operation, { timeoutMs: this.harness.clock ? 600_000 : 20_000 });
  }

  instance(id: string): Instance | undefined {
    return this.group.nodes().find((it) => it.id === id);
  }

  /** Twice, since a refresh may itself send the last step of a write. */
  async settle(): Promise<void> {
    for (let round = 0; round < 2; round++) {
      await this.harness.settle();
      await this.provider.refresh({ force: true });
    }
  }

  async machines(group = this.group): Promise<string[]> {
    return (await this.harness.machines(group.id)).filter((id) => !this.#unborn.has(id));
  }

  /** Adds running machines, and returns their real ids. */
  async grow(count: number, group = this.group): Promise<string[]> {
    const before = await this.machines(group);
    await group.increaseSize(count);
    await this.settle();
    const added = (await this.machines(group)).filter((id) => !before.includes(id));
    await advising(
      'add just the machines asked for, under an idempotency key that no other write has, and read every page',
      async () => expectSame(`the machines made by an increase of ${count}`, added.length, count),
    );
    return added;
  }

  /** Adds failed launches, and returns the way to let later ones succeed. */
  async growFailing(count: number): Promise<() => void> {
    const restore = this.until(this.need('failLaunches').failLaunches(this.group.id));
    await this.group.increaseSize(count);
    await this.settle();
    return restore;
  }

  /**
   * Asks for machines that do not come, if the cloud ever leaves any wanted. Returns what stands for
   * them: placeholders, or machines that the cloud lists before they exist.
   */
  async growUnfilled(count: number): Promise<Instance[] | undefined> {
    const { harness, group } = this;
    const end = harness.holdLaunches?.(group.id) ?? harness.failLaunches?.(group.id);
    if (end) {
      this.until(end);
      const before = idsOf(group.nodes());
      await group.increaseSize(count);
      await this.settle();
      if (harness.holdLaunches) {
        const wanted = group.nodes().filter(({ id }) => !before.includes(id));
        const states = wanted.map(({ state }) => state);
        await advising('give a machine the state `creating` until it runs', async () =>
          expectSame('the states of held launches', states, Array(count).fill('creating')),
        );
        for (const { id } of wanted) this.#unborn.add(id);
        return wanted;
      }
      if (placeholdersOf(group).length > 0) return placeholdersOf(group);
    }
    this.lacks.add('holdLaunches');
    return undefined;
  }

  /** Once all has settled, the provider and the cloud have this target. */
  async expectTarget(when: string, target: number): Promise<void> {
    await this.settle();
    expectSame(`the target ${when}`, this.group.targetSize, target);
    const own = await this.harness.targetSize?.(this.group.id);
    expectSame(`the cloud's own target ${when}`, own ?? target, target);
  }

  /** Once all has settled, the group has just these machines, and this target. */
  async expectMachines(when: string, ids: readonly string[], target = ids.length): Promise<void> {
    await this.expectTarget(when, target);
    expectSameIds(`the cloud's machines ${when}`, await this.machines(), ids);
  }

  /** Once all has settled, the group has `size` machines, and `kept` are among them. */
  async expectGrown(when: string, kept: readonly string[], size: number): Promise<void> {
    await this.expectTarget(when, size);
    const machines = await this.machines();
    expectSame(`the number of the cloud's machines ${when}`, machines.length, size);
    const lost = kept.filter((id) => !machines.includes(id));
    expectSame(`the machines lost ${when}`, lost, []);
  }

  /** `act` sends no write, and leaves the target alone. */
  async expectNoWrite(what: string, act: () => Promise<unknown>): Promise<void> {
    const countWrites = () => this.harness.calls?.().filter(({ write }) => write).length;
    const { group } = this;
    const [writes, target] = [countWrites(), group.targetSize];
    await act();
    expectSame(`the writes sent, after ${what}`, countWrites(), writes);
    expectSame(`the target after ${what}`, group.targetSize, target);
  }

  expectRefused(what: string, code: ErrorCode, act: () => Promise<unknown>): Promise<void> {
    return this.expectNoWrite(what, async () => {
      const { effect } = await expectRejection(what, act(), code);
      expectSame(`the effect of ${what}`, effect, 'none');
    });
  }

  async close(): Promise<void> {
    this.#cancelStall();
    try {
      await this.#provider?.cleanup();
    } finally {
      await this.harness.close?.();
    }
  }
}
