import { CloudError, type ErrorCode } from '@nodegroups/core';
import { ManualClock } from '@nodegroups/testing';
import { APPEAR_MS, BOOT_MS, MemoryGroup, type RemovalCause } from './group.js';

export interface MemoryCloudOptions {
  clock?: ManualClock;
  /** Whether the cloud keeps a target. */
  shape?: 'resize' | 'launch';
  /** What a failed launch leaves: a failed machine, as on Azure, or a placeholder, as on AWS. */
  failsAs?: 'machine' | 'placeholder';
  compareAndSet?: boolean;
  /** Each way of each call. */
  latencyMs?: number;
  /** The longest that a read can trail. */
  readLagMs?: number;
  /** It can describe, stop, start and mark, and give each machine of a launch its own data. */
  hasExtras?: boolean;
  /** A removal can spare the target, as on AWS. */
  canKeepTarget?: boolean;
  /** It adds named machines to its target, and lists each wanted machine at once, as GCE does. */
  canAdd?: boolean;
}

export interface Call {
  operation: string;
  groupId?: string;
  write: boolean;
  argument?: unknown;
}

interface Interception {
  /** An operation's name, or `write` for any write. */
  on: string;
  groupId?: string;
  times?: number;
  /** Before the call takes effect, or after it and before the reply. */
  stage?: 'request' | 'reply';
  run(call: Call): unknown;
}

const WRITES = [
  'resize',
  'launch',
  'launchAtOnce',
  'remove',
  'shrink',
  'protect',
  'add',
  'power',
  'mark',
  'create',
  'destroy',
];

/** A small stateful cloud for tests of core, which records what was done to it and why. */
export class MemoryCloud {
  readonly clock: ManualClock;
  readonly shape: 'resize' | 'launch';
  readonly failsAs: 'machine' | 'placeholder';
  readonly compareAndSet: boolean;
  readonly latencyMs: number;
  readonly readLagMs: number;
  readonly hasExtras: boolean;
  readonly canKeepTarget: boolean;
  readonly canAdd: boolean;
  /** How far reads trail just now. */
  lagMs: number;

  readonly groups = new Map<string, MemoryGroup>();
  readonly calls: Call[] = [];
  readonly removals: { id: string; cause: RemovalCause }[] = [];
  /** The accepted writes that changed a group's size. */
  readonly resizes: { groupId: string; from: number; to: number }[] = [];
  /** How often each noteworthy thing has happened. */
  readonly noted: Record<string, number> = {};
  /** Machines that the cloud refuses to remove. */
  readonly locked = new Set<string>();
  readonly #interceptions = new Set<Interception>();
  #serial = 0;

  constructor(options: MemoryCloudOptions = {}) {
    this.clock = options.clock ?? new ManualClock();
    this.shape = options.shape ?? 'resize';
    this.failsAs = options.failsAs ?? 'placeholder';
    this.compareAndSet = options.compareAndSet ?? true;
    this.latencyMs = options.latencyMs ?? 0;
    this.hasExtras = options.hasExtras ?? false;
    this.canKeepTarget = options.canKeepTarget ?? false;
    this.canAdd = options.canAdd ?? false;
    this.lagMs = this.readLagMs = options.readLagMs ?? 0;
  }

  get writes() {
    return this.calls.filter(({ write }) => write);
  }

  addGroup(id: string, running = 0) {
    const group = new MemoryGroup(this, id);
    group.seed(running);
    this.groups.set(id, group);
    return group;
  }

  group(id: string) {
    const group = this.groups.get(id);
    if (!group) throw new CloudError('not-found', `no such group: ${id}`);
    return group;
  }

  nextSerial() {
    return ++this.#serial;
  }

  note(what: string) {
    this.noted[what] = (this.noted[what] ?? 0) + 1;
  }

  settle() {
    return this.clock.advance(APPEAR_MS + BOOT_MS + this.readLagMs + 1);
  }

  /** Runs something in the middle of the next matching call. Returns the way to stop. */
  intercept(interception: Interception) {
    const entry = { times: 1, stage: 'request' as const, ...interception };
    this.#interceptions.add(entry);
    return () => void this.#interceptions.delete(entry);
  }

  clearInterceptions() {
    this.#interceptions.clear();
  }

  refuse(
    on: string,
    code: ErrorCode,
    { retryAfterMs, ...which }: Partial<Interception> & { retryAfterMs?: number } = {},
  ) {
    const run = () => {
      this.note(code);
      throw new CloudError(code, `the cloud says ${code}`, { retryAfterMs });
    };
    return this.intercept({ on, run, ...which });
  }

  /** Breaks the connection, after the call has taken effect unless `stage` is `request`. */
  disconnect(on: string, stage: Interception['stage'] = 'reply') {
    const run = () => {
      this.note(`lost ${stage}`);
      throw new Error('socket hang up');
    };
    return this.intercept({ on, stage, run });
  }

  /** The next matching call gets no answer. */
  hang(on: string, groupId?: string) {
    const run = () => {
      this.note(`hung ${on}`);
      return new Promise(() => {});
    };
    return this.intercept({ on, groupId, run });
  }

  /** Holds the next matching call until `release`. */
  pause(on: string, stage: Interception['stage'] = 'request') {
    const reached = Promise.withResolvers<void>();
    const released = Promise.withResolvers<void>();
    const run = () => {
      reached.resolve();
      return released.promise;
    };
    this.intercept({ on, stage, run });
    return { reached: reached.promise, release: released.resolve };
  }

  /** One request over the wire. */
  async serve<T>(request: Omit<Call, 'write'>, signal: AbortSignal, act: () => T): Promise<T> {
    const call = { ...request, write: WRITES.includes(request.operation) };
    this.calls.push(call);
    await this.#travel(call, 'request', signal);
    const group = this.groups.get(call.groupId ?? '');
    const from = group?.size ?? 0;
    let result: T;
    try {
      result = act();
    } finally {
      if (group && group.size !== from)
        this.resizes.push({ groupId: group.id, from, to: group.size });
    }
    await this.#travel(call, 'reply', signal);
    return result;
  }

  async #travel(call: Call, stage: Interception['stage'], signal: AbortSignal) {
    if (this.latencyMs > 0) await this.clock.sleep(this.latencyMs, signal);
    const match = [...this.#interceptions].find(
      (each) =>
        each.stage === stage &&
        (each.on === call.operation || (each.on === 'write' && call.write)) &&
        (each.groupId ?? call.groupId) === call.groupId,
    );
    if (!match) return;
    if (--match.times! === 0) this.#interceptions.delete(match);
    await match.run(call);
  }
}
