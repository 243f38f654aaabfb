import { abortable, abortError, onAbort, throwIfAborted, withSignals } from '../abort.js';
import type { CallOptions, Operation } from '../api/node-group.js';
import type { GroupLock } from '../api/provider.js';
import { CloudError, toCloudError } from '../errors.js';
import type { Request } from '../model/write.js';
import { Caller } from './caller.js';
import type { ProviderContext } from './context.js';

/** A group's queue and lock, held: the only way to write to it. */
export interface Session {
  /** Fires if the lock is lost, the provider closes, or every caller has left. */
  readonly signal: AbortSignal;
  /** Fires if the lock is lost. */
  readonly lost?: AbortSignal;
  /** Whether the cloud may have changed. */
  hasWritten: boolean;
  /** Throws if it has ended. Call it last before a write. */
  assertOpen(): void;
}

export const sessionOf = (signal: AbortSignal, lost?: AbortSignal): Session => ({
  signal,
  lost,
  hasWritten: false,
  assertOpen() {
    // After a freeze, a lock may find out that it is lost only when it is asked.
    if (lost?.aborted || signal.aborted) throw abortError(signal);
  },
});

export type Requests = ReadonlyMap<Caller, Request>;
export type Outcomes = Map<Caller, Operation | CloudError>;

interface Batch {
  readonly mergeClass: string;
  readonly requests: Map<Caller, Request>;
  /** Fires when every caller has left. */
  readonly deserted: AbortController;
}

interface TaskOptions extends CallOptions {
  readonly dryRun?: boolean;
  readonly staysOnceSent?: boolean;
}

/** Gives out a group's sessions, in order of arrival. */
export class WriteQueue {
  readonly #context: ProviderContext;
  readonly #groupId: string;
  readonly #beforeUnlock: () => Promise<void>;
  #tail: Promise<void> = Promise.resolve();
  #length = 0;
  /** The last in line, while more requests may still join it. */
  #openBatch: Batch | undefined;

  /** `beforeUnlock` runs under the lock, after a session that has written. */
  constructor(context: ProviderContext, groupId: string, beforeUnlock: () => Promise<void>) {
    this.#context = context;
    this.#groupId = groupId;
    this.#beforeUnlock = beforeUnlock;
  }

  get isIdle(): boolean {
    return this.#length === 0;
  }

  drained(): Promise<void> {
    return this.#tail;
  }

  /** Queues a request that shares one `work` with its neighbours of the same class. */
  merge(
    request: Request,
    mergeClass: string,
    { signal }: CallOptions,
    work: (session: Session, requests: Requests) => Promise<Outcomes>,
  ): Promise<Operation> {
    this.#assertMayQueue({ signal });
    const open = this.#openBatch;
    const mayJoin = open?.mergeClass === mergeClass && !open.deserted.signal.aborted;
    const batch = mayJoin ? open : this.#startBatch(mergeClass, work);
    const caller = new Caller<Operation>(signal);
    caller.onLeave = (error) => {
      if ([...batch.requests.keys()].every(({ isWaiting }) => !isWaiting))
        batch.deserted.abort(error);
    };
    batch.requests.set(caller, request);
    return caller.result;
  }

  /** Queues work that has the group to itself. */
  alone<R>(
    options: TaskOptions,
    work: (session: Session, caller: Caller) => Promise<R>,
  ): Promise<R> {
    this.#assertMayQueue(options);
    this.#openBatch = undefined;
    const deserted = new AbortController();
    const caller = new Caller<R>(options.signal, options.staysOnceSent);
    caller.onLeave = (error) => deserted.abort(error);
    this.#enqueue(async () => {
      const run = (session: Session): Promise<R> => work(session, caller);
      caller.answer(await this.#inSession(deserted.signal, !options.dryRun, run));
    });
    return caller.result;
  }

  #assertMayQueue({ signal, dryRun }: TaskOptions): void {
    throwIfAborted(signal);
    throwIfAborted(this.#context.closing);
    if (!dryRun) this.#context.assertMayWrite();
  }

  #startBatch(
    mergeClass: string,
    work: (session: Session, requests: Requests) => Promise<Outcomes>,
  ): Batch {
    const batch: Batch = { mergeClass, requests: new Map(), deserted: new AbortController() };
    const close = (): void => {
      if (this.#openBatch === batch) this.#openBatch = undefined;
    };
    this.#openBatch = batch;
    this.#enqueue(async () => {
      const result = await this.#inSession(batch.deserted.signal, true, (session) => {
        // Before the read: a request that joined later would start from a size older than itself.
        close();
        return work(session, batch.requests);
      });
      close();
      for (const caller of batch.requests.keys())
        caller.answer(result instanceof CloudError ? result : result.get(caller));
    });
    return batch;
  }

  #enqueue(task: () => Promise<void>): void {
    this.#length++;
    this.#tail = this.#tail.then(task).finally(() => this.#length--);
  }

  async #inSession<R>(
    deserted: AbortSignal,
    locked: boolean,
    work: (session: Session) => Promise<R>,
  ): Promise<R | CloudError> {
    const { lock, closing } = this.#context;
    try {
      return await withSignals([deserted, closing], ({ signal }) =>
        locked && lock ? this.#underLock(lock, signal, work) : work(sessionOf(signal)),
      );
    } catch (thrown) {
      return toCloudError(thrown);
    }
  }

  async #underLock<R>(
    lock: GroupLock,
    signal: AbortSignal,
    work: (session: Session) => Promise<R>,
  ): Promise<R> {
    const groupId = this.#groupId;
    let held: Promise<R> | undefined;
    const hold = (lost: AbortSignal): Promise<R> =>
      (held = withSignals([signal], async (controller) => {
        const stop = onAbort(lost, () =>
          controller.abort(new CloudError('conflict', `the lock on "${groupId}" was lost`)),
        );
        const session = sessionOf(controller.signal, lost);
        try {
          session.assertOpen();
          return await work(session);
        } finally {
          stop();
          if (session.hasWritten) await this.#beforeUnlock();
        }
      }));

    const locking = Promise.resolve().then(() => lock(groupId, hold, { signal }));
    try {
      await abortable(locking, signal);
    } catch (thrown) {
      if (!held) throw thrown;
      await locking.catch(() => {});
    }
    // The work's own outcome stands, whatever the lock makes of it or of its release.
    if (held) return held;
    throw new CloudError('conflict', `the lock on "${groupId}" returned without running the write`);
  }
}
