import type { ModelCloud } from './adapter.js';

/** A stretch in which a group always has a write in flight. */
interface Spell {
  readonly older: ReadonlySet<string>;
  readonly troubles: number;
  /** Once a write has passed the maximum: the largest size that others answer for. */
  ceiling?: number;
}

/**
 * For a cloud that adds with no precondition. A write that loses a race may pass the maximum for a
 * moment, and must then withdraw its launches. It may withdraw no other machine.
 */
export class Withdrawals {
  readonly withdrawn = new Set<string>();
  /** The machines that another tool made, or that a caller was told of. */
  readonly spokenFor = new Set<string>();
  restarts = 0;
  readonly #spells = new Map<string, Spell>();

  constructor(readonly cloud: ModelCloud) {}

  begin(groupId: string) {
    const older = new Set(this.cloud.machines(groupId));
    this.#spells.set(groupId, { older, troubles: this.#troubles });
  }

  mayWithdraw(groupId: string, id: string) {
    return this.#spells.get(groupId)?.older.has(id) === false && !this.spokenFor.has(id);
  }

  noteOvershoot(groupId: string, ceiling: number) {
    const spell = this.#spells.get(groupId);
    if (spell) spell.ceiling ??= ceiling;
  }

  /** Another tool, or a replacement, has put the group at this size. */
  noteSize(groupId: string, size: number) {
    const spell = this.#spells.get(groupId);
    if (spell?.ceiling !== undefined) spell.ceiling = Math.max(spell.ceiling, size);
  }

  /** The largest that the group may be now. A process that ends, or whose calls fail, can withdraw nothing. */
  end(groupId: string) {
    const { ceiling = Infinity, troubles } = this.#spells.get(groupId)!;
    this.#spells.delete(groupId);
    return this.#troubles > troubles ? Infinity : ceiling;
  }

  get #troubles() {
    return this.restarts + (this.cloud.failedCalls?.() ?? 0);
  }
}
