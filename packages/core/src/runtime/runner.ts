import { randomUUID } from 'node:crypto';
import { CloudError, toCloudError } from '../errors.js';
import { clarify } from '../model/answer.js';
import type { Departure } from '../model/believe.js';
import type { Env, GroupModel } from '../model/group.js';
import { askOfTarget, judgeTarget, type Verdict } from '../model/peek.js';
import { placeholderPrefix } from '../model/placeholders.js';
import { type Moment, type Reading, toReading } from '../model/reading.js';
import { firstModel, type Input, step, type Step } from '../model/step.js';
import type { Receipt } from '../model/ticket.js';
import type { ListingError } from '../model/view.js';
import type { Write } from '../model/write.js';
import type { Bounds } from '../parse/node-group-spec.js';
import type { DriverCall, GroupBinding, GroupCall, GroupDriver } from '../spi/group-driver.js';
import type { Accepted, PollResult } from '../spi/replies.js';
import type { GroupSnapshot, PeekQuestion } from '../spi/snapshot.js';
import type { MachineTemplate } from '../template/machine-template.js';
import { assertSizeIsKnown } from '../template/template-node.js';
import { launchBatches } from './batches.js';
import type { ProviderContext } from './context.js';
import { dispatch, type DriverWrite, type Sizing, sizingOf } from './dispatch.js';
import { WriteQueue } from './queue.js';

const SHORTEST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 4000;
/** Cluster Autoscaler waits 5 s for a write. While that can be met, a lagging read is repeated often. */
const EAGER_MS = 4000;
const EAGER_INTERVAL_MS = 500;

/** What a group needs of the provider that holds it among others. */
export interface Fleet {
  readonly listingError: ListingError | undefined;
  readonly index: {
    group(id: string): GroupRunner | undefined;
    ownerOf(providerId: string): GroupRunner | undefined;
    seek(providerId: string): GroupRunner | undefined;
    isOrWasIn(providerId: string, group: GroupRunner): boolean;
    /** Machines that the cloud says have left the group, which this process never saw. */
    noteDeparted(group: GroupRunner, providerIds: readonly string[]): void;
    update(group: GroupRunner, departures: readonly Departure[]): void;
  };
  readonly budget: {
    prepare(group: GroupRunner, signal: AbortSignal): Promise<(size: number) => void>;
  };
  created(group: GroupRunner): void;
  deleted(group: GroupRunner): void;
}

export interface GroupSetup {
  readonly id: string;
  readonly driver: GroupDriver;
  readonly bounds: Bounds;
  /** The first read, and when it began. */
  readonly snapshot: GroupSnapshot;
  readonly began: Moment;
}

/** A read that builds on a listing, and is therefore only as new as that. */
export interface ListedRead {
  readonly began: Moment;
  readonly read: (call: DriverCall) => Promise<GroupSnapshot>;
}

export interface Sending {
  /** The cloud's target after the write. */
  readonly size: number;
  readonly writeId: string;
  /** What the write is sent on, if not the last read. */
  readonly peek?: Reading;
}

/** Holds one group's model, calls its driver, and tells the model what came of each call. */
export class GroupRunner implements GroupBinding {
  readonly id: string;
  readonly driver: GroupDriver;
  readonly context: ProviderContext;
  readonly fleet: Fleet;
  readonly env: Env;
  readonly queue: WriteQueue;
  readonly sizing: Sizing;
  #model: GroupModel;

  /** @throws CloudError if the first read is garbled. */
  constructor(context: ProviderContext, fleet: Fleet, setup: GroupSetup) {
    const { id, driver, bounds, snapshot, began } = setup;
    this.id = id;
    this.driver = driver;
    this.context = context;
    this.fleet = fleet;
    this.queue = new WriteQueue(context, id, () => this.#awaitVisibility());
    this.sizing = sizingOf(driver);
    const prefix = placeholderPrefix(context.driver.name, id);
    const claimPrefix = `${randomUUID()}.`;
    let claims = 0;
    const env = (this.env = {
      groupId: id,
      target: this.sizing.policy,
      readLagMs: context.readLagMs,
      unsettledTtlMs: context.driver.unsettledTtlMs ?? 0,
      canPoll: driver.poll !== undefined,
      canFinish: driver.finish !== undefined,
      unlistedMeansGone: driver.unlistedMeansGone === true,
      canKeepTarget: driver.canKeepTarget === true,
      canAdd: this.sizing.canAdd === true,
      removesByName: driver.removesByName === true,
      machinesMayTrail: driver.machinesMayTrail === true,
      claimPrefix,
      newClaimId: () => `${claimPrefix}${++claims}`,
      machineKey: (providerId: string) => context.machineKey(providerId),
      // Random, so that not even a restarted process reuses an id by which the caller keys its timers.
      newPlaceholderId: () => prefix + randomUUID(),
    });
    this.#model = firstModel(toReading(snapshot, began, env), bounds, context.clock.now(), env);
  }

  get model(): GroupModel {
    return this.#model;
  }

  get snapshot(): GroupSnapshot {
    return this.#model.reading.snapshot;
  }

  /** The only place where the model is replaced. Listeners hear of a change once it shows. */
  apply(input: Input): Step {
    const result = step(this.#model, input, this.context.moment(), this.env);
    this.#model = result.model;
    if (result.departures) this.fleet.index.update(this, result.departures);
    for (const event of result.events ?? []) this.context.emit(event);
    return result;
  }

  /** A call to the driver that changes nothing. */
  call<T>(
    operation: string,
    signal: AbortSignal | undefined,
    run: (call: DriverCall) => Promise<T>,
  ): Promise<T> {
    return this.context.call({ operation, groupId: this.id, signal }, run);
  }

  async template(signal: AbortSignal | undefined): Promise<MachineTemplate> {
    const machine = await this.call('template', signal, (call) =>
      this.driver.template({ ...call, snapshot: this.snapshot }),
    );
    assertSizeIsKnown(this.id, machine);
    return machine;
  }

  /** Reads once. False if the cloud's answer does not show our writes yet. */
  async read(signal: AbortSignal, listed?: ListedRead): Promise<boolean> {
    const began = listed?.began ?? this.context.moment();
    const read = { type: 'read', began, wasDue: this.#model.reads.due } as const;
    this.apply({ type: 'reading', began });
    let reading: Reading;
    try {
      const run = listed?.read ?? ((call: DriverCall) => this.driver.read(call));
      const snapshot = await this.call('read', signal, run);
      reading = toReading(snapshot, began, this.env, this.#model.reading);
    } catch (thrown) {
      const error = toCloudError(thrown);
      const { verdict } = this.apply({ ...read, result: signal.aborted ? 'aborted' : error });
      if (verdict === 'lagging') return false;
      throw error;
    }
    return this.apply({ ...read, result: reading }).verdict !== 'lagging';
  }

  /** Reads until `isEnough`: by default, until the answer shows all our writes. The read lag limits that. */
  readFresh(signal: AbortSignal, isEnough = (isCurrent: boolean) => isCurrent): Promise<void> {
    return this.#repeat(signal, async () => isEnough(await this.read(signal)));
  }

  /** Peeks until the answer no longer trails our writes. Gives none if it fails, which a read then reports. */
  async peekFresh(
    signal: AbortSignal,
    ask: (now: number) => PeekQuestion | undefined,
    judge: (peek: Reading, question: PeekQuestion) => Verdict,
  ): Promise<Reading | undefined> {
    const { driver, env, context } = this;
    let peek: Reading | undefined;
    await this.#repeat(signal, async () => {
      const began = context.moment();
      const question = driver.peek && ask(began.at);
      const { snapshot } = this;
      peek =
        question &&
        (await this.call('peek', signal, async (it) =>
          driver.peek?.({ ...it, ...question, snapshot }),
        )
          .then((found) => found && toReading(found, began, env))
          .catch(() => undefined));
      return !peek || !question || judge(peek, question) !== 'lagging';
    });
    return peek;
  }

  /** Sends a write, once. No caller's signal reaches it: what has been sent is never cancelled. */
  async send(write: Write, { size, writeId, peek }: Sending): Promise<Receipt | CloudError> {
    this.apply({ type: 'sending', write });
    let answer: Receipt | CloudError;
    try {
      const { snapshot } = peek ?? this;
      if (write.kind === 'raise' && write.batches) {
        answer = await launchBatches(write.batches, writeId, ({ indexes, data }, id) =>
          this.#change(this.sizing.raise(size, indexes.length), {
            snapshot,
            writeId: id,
            machineData: data,
          }),
        );
      } else {
        const call = dispatch(this.driver, this.sizing, write, size);
        answer = (await (call && this.#change(call, { snapshot, writeId }))) ?? {};
      }
    } catch (thrown) {
      answer = clarify(write, toCloudError(thrown, 'unknown'));
    }
    this.apply({ type: 'answered', write, answer, peek });
    return answer;
  }

  /** Has the driver make or delete the group, or complete what it left unfinished. */
  async tend(operation: 'create' | 'destroy' | 'finish', signal?: AbortSignal): Promise<void> {
    this.apply({ type: 'sending' });
    let answer: Accepted | void = undefined;
    try {
      answer = await this.#change(
        { operation, run: (it) => this.driver[operation]?.(it) },
        { signal },
      );
    } finally {
      // A clean-up may move the target. Like a shrink, it names no machine.
      const { targetSize: size } = this.#model;
      const write = { kind: 'shrink', from: size, to: size } as const;
      const hasMoved = operation === 'finish' && answer?.targetSize !== undefined;
      this.apply({ type: 'answered', ...(hasMoved && answer && { write, answer }) });
    }
  }

  /** Asks how an operation goes. A poll that fails is tried again later. */
  async poll(token: string, signal: AbortSignal): Promise<PollResult> {
    this.apply({ type: 'polling', token });
    try {
      const result = await this.call('poll', signal, async (it) => this.driver.poll?.(token, it));
      return result ?? { status: 'done' };
    } catch (thrown) {
      const { code, retryAfterMs } = toCloudError(thrown);
      // The cloud has forgotten it, or the token is not its own. Reads tell the rest.
      if (code === 'not-found' || code === 'invalid-argument') return { status: 'done' };
      return { status: 'running', retryAfterMs };
    }
  }

  async #repeat(signal: AbortSignal, isDone: () => Promise<boolean>): Promise<void> {
    const { clock } = this.context;
    const first = clock.now();
    for (let began = first; !(await isDone()); began = clock.now()) {
      const now = clock.now();
      const pauseMs = Math.max(began + EAGER_INTERVAL_MS - now, now - first - EAGER_MS);
      await clock.sleep(Math.min(Math.max(pauseMs, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS), signal);
    }
  }

  #change(
    { operation, run }: DriverWrite,
    { signal, snapshot = this.snapshot, writeId = randomUUID(), machineData }: Partial<GroupCall>,
  ): Promise<Accepted | void> {
    const userData =
      machineData?.userData || (this.driver.launch ? this.driver.defaultUserData : undefined);
    return this.context.call(
      { operation, write: true, groupId: this.id, userData, signal },
      async (call) => run({ ...call, snapshot, writeId, machineData }),
    );
  }

  /** The lock's next holder knows nothing of our writes but what it reads. */
  async #awaitVisibility(): Promise<void> {
    const { clock, closing, readLagMs } = this.context;
    if (readLagMs === 0) return;
    let verdict: Verdict | undefined;
    const peek = await this.peekFresh(
      closing,
      (now) => askOfTarget(this.#model, now),
      (it, question) => (verdict = judgeTarget(this.#model, it, question, this.env)),
    ).catch(() => undefined);
    if (peek && verdict === 'go') return;
    await this.readFresh(closing)
      .catch(() => clock.sleep(readLagMs, closing))
      .catch(() => {});
  }
}
