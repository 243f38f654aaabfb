import { fillsCapacity, type GroupRecord, type InstanceRecord, unitsOf } from './group-record.js';

const REASONS = {
  rebalance: 'an EC2 instance rebalance recommendation',
  refresh: 'an instance refresh',
};

type Kind = keyof typeof REASONS;

/** What replacing an instance needs of its group. */
interface Group {
  readonly record: GroupRecord;
  /** Starts an instance beyond the desired capacity, and calls back when the old one may go. */
  launchSpare(reason: string, whenReady: () => void): boolean;
  retire(instance: InstanceRecord, reason: string): void;
}

/** AWS's own replacements, which launch first and terminate later. */
export class Replacements {
  readonly #group: Group;
  /** By the id of the old instance. */
  readonly #running = new Map<string, { readonly kind: Kind; isDue: boolean }>();
  #awaitingRefresh: string[] = [];
  #refreshes = 0;

  constructor(group: Group) {
    this.#group = group;
  }

  /** How far the group may be over its desired capacity without scaling in. */
  get allowance(): number {
    return unitsOf(this.#members.filter((it) => this.isReplacing(it)));
  }

  /** The instance refreshes so far, newest first. */
  get refreshes(): { number: number; isRunning: boolean }[] {
    return Array.from({ length: this.#refreshes }, (_, age) => ({
      number: this.#refreshes - age,
      isRunning: age === 0 && this.#isRefreshing,
    }));
  }

  isReplacing({ instanceId }: InstanceRecord): boolean {
    return this.#running.has(instanceId);
  }

  rebalance(instanceId: string): void {
    this.#begin(instanceId, 'rebalance');
  }

  /** One instance at a time. It fails at the first launch that does. */
  refresh(): void {
    this.#refreshes++;
    this.#awaitingRefresh = this.#members.map(({ instanceId }) => instanceId);
    this.advance();
  }

  /** Terminates the old instances that are due, unless they are shielded, and starts the next. */
  advance(): void {
    for (const [id, { kind, isDue }] of this.#running) {
      const { desiredCapacity, suspendedProcesses } = this.#group.record;
      const old = this.#members.find(({ instanceId }) => instanceId === id);
      if (old && (!isDue || old.protected || suspendedProcesses.includes('Terminate'))) continue;
      this.#running.delete(id);
      // A rebalance only removes the surplus that it made, which a delete may have done already.
      if (old && (kind === 'refresh' || unitsOf(this.#members) > desiredCapacity))
        this.#group.retire(old, REASONS[kind]);
    }
    while (!this.#isRefreshing) {
      const next = this.#awaitingRefresh.shift();
      if (next === undefined) return;
      this.#begin(next, 'refresh');
    }
  }

  get #isRefreshing(): boolean {
    return [...this.#running.values()].some(({ kind }) => kind === 'refresh');
  }

  get #members(): InstanceRecord[] {
    return this.#group.record.instances.filter(fillsCapacity);
  }

  #begin(id: string, kind: Kind): void {
    if (this.#running.has(id) || !this.#members.some(({ instanceId }) => instanceId === id)) return;
    const replacement = { kind, isDue: false };
    const began = this.#group.launchSpare(REASONS[kind], () => {
      replacement.isDue = true;
      this.advance();
    });
    if (began) this.#running.set(id, replacement);
    else if (kind === 'refresh') this.#awaitingRefresh = [];
  }
}
