import type { Failure, GroupSnapshot, Machine, MachineData } from '@nodegroups/core';
import type { MemoryCloud } from './cloud.js';

export const APPEAR_MS = 2000;
export const BOOT_MS = 30_000;
const DELETE_MS = 20_000;

export const NO_STOCK: Failure = {
  code: 'out-of-capacity',
  cloudCode: 'NoStock',
  message: 'the zone has no machines left',
};

type Mutable<T> = { -readonly [K in keyof T]: T[K] };
export type RemovalCause = 'named' | 'scale-in' | 'outside';

/** One group of the in-memory cloud. Its methods act at once, as the cloud or another writer would. */
export class MemoryGroup {
  /** Kept only by a cloud that resizes. */
  target = 0;
  version = 0;
  machines: Mutable<Machine>[] = [];
  /** How many more launches succeed. */
  stock = Infinity;
  held = false;
  /** Machines that begin to start or to go meanwhile never finish. */
  sticks = false;
  cores = 4;
  type = 'standard';
  /** Bounds, if auto-discovery finds it. */
  discovered?: { minSize: number; maxSize: number };
  /** Whatever else a read reports: tags, limits, warnings. */
  extras: Partial<GroupSnapshot> = {};
  rollMark?: string;
  /** What each machine was launched with, by its id. */
  readonly data = new Map<string, MachineData | undefined>();
  #launchFailure: GroupSnapshot['launchFailure'];
  #history: { at: number; snapshot: GroupSnapshot }[] = [];

  constructor(
    readonly cloud: MemoryCloud,
    readonly id: string,
  ) {}

  get live() {
    return this.machines.filter(({ state, standby }) => state !== 'deleting' && !standby);
  }

  get ids() {
    return this.live.map(({ id }) => id);
  }

  get size() {
    return this.cloud.shape === 'resize' ? this.target : this.live.length;
  }

  /** What a read shows that trails the group by `lagMs`. */
  read(lagMs: number): GroupSnapshot {
    const at = this.cloud.clock.now() - lagMs;
    const past = this.#history.findLast((entry) => entry.at <= at) ?? this.#history[0];
    return { ...(lagMs > 0 && past ? past.snapshot : this.#snapshot()), ...this.extras };
  }

  /** Adds machines that have long been running. */
  seed(count: number) {
    for (let n = 0; n < count; n++) this.#add().state = 'running';
    this.target += count;
    this.#history = [{ at: -Infinity, snapshot: this.#snapshot() }];
  }

  /** Like the real ones, it kills the oldest machines to meet a lower target. */
  setTarget(size: number, cause: RemovalCause = 'outside') {
    this.target = size;
    this.version++;
    const victims = this.live.filter((machine) => !machine.protected);
    for (const { id } of victims.slice(0, Math.max(0, this.live.length - size)))
      this.remove(id, cause, false);
    if (this.cloud.canAdd) this.fill();
    this.#changed();
    this.fillSoon();
  }

  resize(size: number) {
    if (this.cloud.shape === 'resize') return this.setTarget(size);
    for (const id of this.ids.slice(size)) this.remove(id, 'outside');
    this.launch(Math.max(0, size - this.live.length));
  }

  /** Returns the machines made, which may be doomed. */
  launch(count: number, writeId?: string) {
    const made: string[] = [];
    for (let n = 0; n < count; n++) {
      const fails = this.stock < 1;
      if (fails) this.cloud.note('failed launch');
      else this.stock--;
      if (fails && this.cloud.failsAs === 'placeholder') {
        this.#launchFailure = { failure: NO_STOCK, at: this.cloud.clock.now() };
        continue;
      }
      const machine = Object.assign(this.#add(), writeId && { writeId });
      made.push(machine.id);
      if (this.#isStuck()) continue;
      this.#after(BOOT_MS, () => {
        if (machine.state !== 'creating') return;
        if (fails) machine.failure = NO_STOCK;
        else machine.state = 'running';
      });
    }
    this.#changed();
    return made;
  }

  remove(id: string, cause: RemovalCause, lowerTarget = true) {
    const machine = this.machines.find((each) => each.id === id);
    if (!machine) return;
    if (!this.#isStuck()) {
      this.#after(DELETE_MS, () => {
        this.machines = this.machines.filter((it) => it !== machine || it.state !== 'deleting');
      });
    }
    if (machine.state === 'deleting') return;
    machine.state = 'deleting';
    this.cloud.removals.push({ id, cause });
    if (lowerTarget && this.cloud.shape === 'resize') {
      this.target--;
      this.version++;
    }
    this.#changed();
    this.fillSoon();
  }

  change(id: string, changes: Partial<Machine>) {
    Object.assign(
      this.machines.find((machine) => machine.id === id)!,
      changes,
    );
    this.#changed();
  }

  mark(mark: string | undefined) {
    this.rollMark = mark;
    this.#changed();
  }

  /** A start takes from the stock, as a launch does. Returns whether all will get there. */
  setPower(ids: readonly string[], on: boolean) {
    const [going, goal] = on ? (['starting', 'on'] as const) : (['stopping', 'off'] as const);
    const machines = this.machines.filter(({ id, power }) => ids.includes(id) && power !== goal);
    const fails = on && this.stock < machines.length;
    for (const machine of machines) {
      machine.power = going;
      this.#after(BOOT_MS, () => {
        if (machine.power === going) machine.power = fails ? 'off' : goal;
      });
    }
    this.#changed();
    return !fails;
  }

  fill() {
    if (this.cloud.shape === 'resize' && !this.held)
      this.launch(Math.max(0, this.target - this.live.length));
  }

  fillSoon() {
    this.#after(APPEAR_MS, () => this.fill());
  }

  #isStuck() {
    if (this.sticks) this.cloud.note('stuck machine');
    return this.sticks;
  }

  #add() {
    const machine: Mutable<Machine> = {
      id: `memory://${this.id}/${this.cloud.nextSerial()}`,
      state: 'creating',
      createdAt: this.cloud.clock.now(),
      ...(this.cloud.hasExtras && { power: 'on' }),
    };
    this.machines.push(machine);
    return machine;
  }

  #after(ms: number, change: () => void) {
    this.cloud.clock.deadline(ms, () => {
      change();
      this.#changed();
    });
  }

  #changed() {
    const at = this.cloud.clock.now();
    this.#history.push({ at, snapshot: this.#snapshot() });
    while ((this.#history[1]?.at ?? at) < at - this.cloud.readLagMs) this.#history.shift();
  }

  #snapshot(): GroupSnapshot {
    const resizes = this.cloud.shape === 'resize';
    return {
      machines: this.machines.map((machine) => ({ ...machine })),
      rollMark: this.rollMark,
      launchFailure: this.#launchFailure,
      targetSize: resizes ? this.target : undefined,
      version: resizes && this.cloud.compareAndSet ? String(this.version) : undefined,
    };
  }
}
