import {
  type Clock,
  CloudError,
  type CloudProvider,
  type ErrorCode,
  type Instance,
  type NodeGroup,
  waitFor,
} from '@nodegroups/core';
import { quote, reviseError, throwIfAborted, toCloudError } from '@nodegroups/core/driver';
import { describeFailure } from '../output/text.js';
import { isLive, Ownership } from './ownership.js';

/** The most that run at a time. */
export const MACHINES = 2;

const FIRST_PAUSE_MS = 1000;
/** Azure allows a scale set twelve reads a minute. */
const LONGEST_PAUSE_MS = 5000;
const GLIMPSE_PAUSE_MS = 2000;
const LONGEST_LAG_MS = 5 * 60_000;
/** A target may count a machine a little longer than the list shows it. */
const TARGET_FALLS_WITHIN_MS = 60_000;
/** Refusals that waiting does not mend. */
const LASTING = new Set<ErrorCode>(['permission-denied', 'unsupported', 'not-found', 'aborted']);

/** How the cloud treats a group. */
export interface Traits {
  /** The longest that the provider takes reads to trail writes. */
  readonly readLagMs: number;
  /** The target as the cloud gives it, past the provider's model. Absent if the cloud keeps none. */
  readonly readTarget?: () => Promise<number | undefined>;
  /** The machines that the cloud launched with no raise of the target. Absent if it never does. */
  readonly readReplacements?: () => Promise<readonly string[]>;
  /** The cloud starts more machines than are asked for, and deletes some. */
  readonly hasSpares?: boolean;
}

interface Setting {
  readonly provider: CloudProvider;
  readonly group: NodeGroup;
  readonly traits: Traits;
  readonly clock: Clock;
  /** For each wait on machines. */
  readonly timeoutMs: number;
  readonly signal: AbortSignal;
}

/**
 * The group that the checks work on. It deletes only machines that are surely its own. An interruption
 * ends its waits but never a write, whose effect it must know in order to undo it.
 */
export class ScratchGroup {
  readonly ownership: Ownership;
  /** How long after the first write a read still lacked it; `false` if none did past the read lag. */
  staleAfterMs: number | false | undefined;
  /** The machine that `remove` last saw go. */
  lastGone: Instance | undefined;
  readonly #setting: Setting;
  readonly #group: NodeGroup;
  #lagMs: number;
  #wroteAt = -Infinity;
  #isRestoring = false;

  constructor(setting: Setting) {
    this.#setting = setting;
    this.#group = setting.group;
    this.#lagMs = setting.traits.readLagMs;
    this.ownership = new Ownership(setting.group, setting.traits.hasSpares);
  }

  /** Our machines that count toward the target, as of the latest look. */
  get own(): Instance[] {
    return this.#group.nodes().filter((node) => isLive(node) && this.ownership.has(node.id));
  }

  /** Grows the empty group, times how long reads take to show that, and waits for the machines. */
  start(): Promise<void> {
    return this.#grow(MACHINES, () => this.#timeReads());
  }

  /** One of ours that runs, started for the purpose if there is none. */
  async machine(): Promise<Instance> {
    await this.#untilRunning();
    if (this.own.length === 0) await this.#grow(1);
    return this.own[0] ?? this.machine();
  }

  /** Sends a write, which asks for `launches` machines. */
  async write<T>(send: () => Promise<T>, launches = 0): Promise<T> {
    throwIfAborted(this.#signal);
    try {
      const result = await send();
      this.ownership.ask(launches);
      return result;
    } catch (thrown) {
      // The next look lowers what we asked for, if the target shows that it was less.
      if (toCloudError(thrown, 'unknown').effect !== 'none') this.ownership.ask(launches);
      throw thrown;
    } finally {
      this.#wroteAt = this.#setting.clock.now();
    }
  }

  async protect({ id }: Instance, on: boolean): Promise<void> {
    await this.#writeInTurn(async () => this.#group.setProtection?.([id], on));
  }

  /** Deletes it and waits until it has gone. If the target still counts it, that is mended. */
  async remove(machine: Instance): Promise<{ loweredTarget: boolean }> {
    await this.look();
    await this.#delete([machine]);
    await this.until('a machine to go', (nodes) => nodes.every(({ id }) => id !== machine.id));
    this.lastGone = machine;
    const loweredTarget = await this.within(TARGET_FALLS_WITHIN_MS, async () =>
      (await this.look()).every(({ placeholder }) => !placeholder),
    );
    if (!loweredTarget)
      await this.#retrying(this.#setting.timeoutMs, async () => {
        await this.look();
        return !(await this.#cancelPlaceholders());
      });
    return { loweredTarget };
  }

  /** Reads the group, once reads show our latest write. Rejects if someone else is using it. */
  async look(): Promise<readonly Instance[]> {
    const { clock, provider, traits, timeoutMs } = this.#setting;
    await clock.sleep(Math.max(0, this.#wroteAt + this.#lagMs - clock.now()), this.#signal);
    await this.#retrying(timeoutMs, async () => {
      const at = clock.now();
      await provider.refresh({ force: true, signal: this.#signal });
      if (!this.#group.exists)
        throw new CloudError('not-found', `${quote(this.#group.id)} no longer exists`);
      if (this.#group.health.error) throw this.#group.health.error;
      if (traits.readReplacements && this.ownership.hasStrangers && !this.ownership.isContested) {
        // The reason for a launch can show later than its machine.
        await clock.sleep(this.#lagMs, this.#signal);
        this.ownership.excuse(await traits.readReplacements());
      }
      this.ownership.observe(at, this.#lagMs);
      return true;
    });
    if (this.ownership.isContested && !this.#isRestoring)
      throw new CloudError('conflict', `someone else is adding to ${quote(this.#group.id)}`);
    return this.#group.nodes();
  }

  /** Asks again and again, and says whether the answer was yes within `ms`. */
  async within(ms: number, ask: () => Promise<boolean>): Promise<boolean> {
    const { clock } = this.#setting;
    const deadline = clock.now() + ms;
    for (let pauseMs = FIRST_PAUSE_MS; !(await ask()); pauseMs += FIRST_PAUSE_MS) {
      if (clock.now() >= deadline) return false;
      await clock.sleep(Math.min(pauseMs, LONGEST_PAUSE_MS), this.#signal);
    }
    return true;
  }

  /** Asks until the answer is yes, and rejects at the timeout. */
  async pollUntil(what: string, ask: () => Promise<boolean>): Promise<void> {
    if (!(await this.within(this.#setting.timeoutMs, ask)))
      throw new CloudError('timeout', `timed out waiting for ${what}`);
  }

  /** Looks until the group is as wanted. */
  until(
    what: string,
    isSo: (nodes: readonly Instance[]) => boolean | Promise<boolean>,
  ): Promise<void> {
    return this.pollUntil(what, async () => isSo(await this.look()));
  }

  /** Takes back all that is ours, and waits until it has gone. */
  async empty(): Promise<void> {
    const { ownership } = this;
    const isEmpty = await this.#retrying(this.#setting.timeoutMs, async () => {
      const nodes = await this.look();
      const own = nodes.filter(({ id }) => ownership.has(id));
      const staying = own.filter(({ state }) => state !== 'deleting');
      if (staying.length > 0) await this.#delete(staying);
      else if (!ownership.isContested) await this.#cancelPlaceholders();
      return (ownership.isContested ? own : nodes).length === 0 && !this.#group.health.unfinished;
    });
    if (!isEmpty) throw new CloudError('timeout', 'timed out waiting for the machines to go');
  }

  /** Like `empty`, but neither an interruption nor another writer stops it. */
  restore(): Promise<void> {
    this.#isRestoring = true;
    return this.empty();
  }

  get #signal(): AbortSignal | undefined {
    return this.#isRestoring ? undefined : this.#setting.signal;
  }

  /** The operation of one check may still be running when the next begins. */
  async #writeInTurn<T>(send: () => Promise<T>, launches = 0): Promise<T> {
    const { clock, timeoutMs } = this.#setting;
    for (const deadline = clock.now() + timeoutMs; ; await this.look()) {
      try {
        return await this.write(send, launches);
      } catch (thrown) {
        const { code, effect } = toCloudError(thrown);
        if (code !== 'conflict' || effect !== 'none' || clock.now() >= deadline) throw thrown;
        await clock.sleep(LONGEST_PAUSE_MS, this.#signal);
      }
    }
  }

  async #grow(count: number, afterWrite?: () => Promise<void>): Promise<void> {
    const { provider, timeoutMs, signal } = this.#setting;
    const operation = await this.#writeInTurn(() => this.#group.increaseSize(count), count);
    if (operation.instanceIds) this.ownership.adopt(operation.instanceIds, count);
    await this.#glimpseUntilFresh();
    await afterWrite?.();
    await this.#untilRunning();
    // Named machines need no claim, which the provider drops if reads lag longer than it allows.
    if (this.own.filter(({ id }) => operation.instanceIds?.includes(id)).length === count) return;
    const { status, failure } = await waitFor(provider, operation, { timeoutMs, signal });
    if (status !== 'done')
      throw new CloudError(failure?.code ?? 'timeout', 'the machines did not all start', failure);
  }

  #untilRunning(): Promise<void> {
    return this.until('the machines to run', (nodes) => {
      const failure = nodes.find((node) => node.failure)?.failure;
      if (failure)
        throw reviseError(failure, { message: `a launch failed: ${describeFailure(failure)}` });
      return nodes.every(
        ({ id, state }) => state === 'deleting' || (state === 'running' && this.ownership.has(id)),
      );
    });
  }

  /** A machine that came and went before the first look would let someone else's pass for it. */
  async #glimpseUntilFresh(): Promise<void> {
    const { clock, provider } = this.#setting;
    const freshAt = this.#wroteAt + this.#lagMs;
    while (clock.now() + GLIMPSE_PAUSE_MS < freshAt) {
      await clock.sleep(GLIMPSE_PAUSE_MS);
      // The look that follows reports a fault that lasts.
      await provider.refresh({ force: true }).catch(() => {});
      this.ownership.glimpse();
    }
    await clock.sleep(Math.max(0, freshAt - clock.now()));
  }

  /** Not interruptible: a clean-up that took a stale read for a fresh one would leave the machines. */
  async #timeReads(): Promise<void> {
    const { clock, traits } = this.#setting;
    if (!traits.readTarget) return;
    const sinceWrite = (): number => clock.now() - this.#wroteAt;
    this.staleAfterMs = false;
    while (sinceWrite() < LONGEST_LAG_MS) {
      const askedAfterMs = sinceWrite();
      if (await traits.readTarget()) return;
      this.staleAfterMs = askedAfterMs;
      await clock.sleep(LONGEST_PAUSE_MS);
      this.#lagMs = sinceWrite();
    }
  }

  async #delete(machines: readonly Instance[]): Promise<void> {
    const ids = machines.map(({ id }) => id);
    await this.#writeInTurn(() => this.#group.deleteNodes(ids, { force: true }));
  }

  /** Resolves with whether there were any. */
  async #cancelPlaceholders(): Promise<boolean> {
    const ids = this.#group.nodes().flatMap(({ id, placeholder }) => (placeholder ? [id] : []));
    // A machine may fill one all the same, so what we asked for stands until a look shows otherwise.
    if (ids.length > 0) await this.write(() => this.#group.deleteNodes(ids, { force: true }));
    return ids.length > 0;
  }

  /** Like `within`, but a passing fault counts as a no. It is thrown if it was the last answer. */
  async #retrying(ms: number, ask: () => Promise<boolean>): Promise<boolean> {
    let fault: CloudError | undefined;
    const isSo = await this.within(ms, async () => {
      fault = undefined;
      return ask().catch((thrown: unknown) => {
        fault = toCloudError(thrown);
        if (LASTING.has(fault.code) || (this.ownership.isContested && !this.#isRestoring))
          throw fault;
        return false;
      });
    });
    if (fault) throw fault;
    return isSo;
  }
}
