import { randomUUID } from 'node:crypto';
import type { WriteOptions } from '../../api/node-group.js';
import type { Clock } from '../../clock.js';
import { toCloudError } from '../../errors.js';
import { readRollMark, type RollMark, writeRollMark } from '../../model/roll-mark.js';
import { FENCE } from '../watcher.js';
import type { Rolling } from './rolling.js';

/** By then the group has been resized for other reasons, and its target says nothing of the roll. */
const OUTDATED_AFTER_MS = 24 * 60 * 60_000;

export type Standing = 'held' | 'lost' | 'taken';
type Facts = Omit<RollMark, 'at' | 'rollId'>;

/**
 * Keeps one roll's mark in the cloud. The mark tells a later roll how far this one has moved the target.
 * It also keeps two from counting on the same new machine: a roll's writes go through only under its own.
 */
export class Marker {
  readonly #groupId: string;
  readonly #rolling: Rolling | undefined;
  readonly #clock: Clock;
  readonly #rollId = randomUUID().slice(0, 6);
  /** The mark that the group must bear; empty for none. Absent once we know that it can hold none. */
  #expected: string | undefined = '';
  #latest: { readonly mark: RollMark; readonly doomed: readonly string[] } | undefined;
  #renewal: Promise<void> | undefined;

  constructor(groupId: string, rolling: Rolling | undefined, clock: Clock) {
    this.#groupId = groupId;
    this.#rolling = rolling;
    this.#clock = clock;
  }

  /** For each of the roll's writes. */
  get fence(): WriteOptions {
    return { [FENCE]: this.#expected } as WriteOptions;
  }

  /** How many of a group's machines can be missing at once, with one left to bear the mark. */
  mostMissing(machines: number): number {
    return this.#rolling?.bearer === 'machines' ? machines - 1 : Infinity;
  }

  /**
   * Call after a fresh read. A mark is `lost` with the machines that bore it, to a tool that manages
   * tags, or because another roll has taken over and ended.
   */
  check(): Standing {
    const found = this.#rolling?.mark() ?? '';
    if (this.#expected === undefined || found === this.#expected) return 'held';
    // One of ours can be there although its reply was lost.
    if (found !== '' && readRollMark(found)?.rollId !== this.#rollId) return 'taken';
    this.#expected = found;
    return found === '' ? 'lost' : 'held';
  }

  /** What an earlier roll has left. The next `store` replaces it. */
  inherit(): RollMark | undefined {
    this.#expected = this.#rolling?.mark() ?? '';
    const mark = readRollMark(this.#expected);
    if (!mark || this.#clock.now() < mark.at + OUTDATED_AFTER_MS) return mark;
    this.#rolling?.warn(
      `a roll of "${this.#groupId}" that began at a size of ${mark.size} was left for over a day, so this one keeps the present size`,
    );
    return undefined;
  }

  /** `doomed` are the ids of the machines that the roll is about to delete. */
  async store(facts: Facts, doomed: readonly string[] = []): Promise<void> {
    const fence = this.#expected;
    if (fence === undefined) return;
    if (!this.#rolling?.bearer) return this.#doWithout('its provider cannot');
    // Later than the one that it replaces, whatever that process's clock said.
    const at = Math.max(this.#clock.now(), (readRollMark(fence)?.at ?? 0) + 1);
    this.#latest = { mark: { ...facts, at, rollId: this.#rollId }, doomed };
    const mark = writeRollMark(this.#latest.mark);
    try {
      await this.#rolling.store({ mark, doomed, fence });
      this.#expected = mark;
    } catch (thrown) {
      const { code, effect, message } = toCloudError(thrown);
      // The quota is that of tags.
      const isLasting = code === 'permission-denied' || code === 'quota-exceeded';
      // An earlier roll's mark that cannot be replaced would be acted on again.
      if (!isLasting || effect !== 'none' || fence !== '') throw thrown;
      this.#doWithout(message);
    }
  }

  /** Stores a lost mark again. */
  async renew(): Promise<void> {
    if (this.#expected !== '' || !this.#latest) return;
    const { mark, doomed } = this.#latest;
    this.#renewal ??= this.store(mark, doomed).finally(() => (this.#renewal = undefined));
    await this.#renewal;
  }

  async clear(): Promise<void> {
    if (this.check() !== 'held' || !this.#expected) return;
    await this.#rolling?.store({ mark: undefined, doomed: [], fence: this.#expected });
  }

  warnUnmarked(reason: string): void {
    this.#rolling?.warn(
      `if this roll of "${this.#groupId}" is killed, the next cannot restore the size, since the group is not marked: ${reason}`,
    );
  }

  #doWithout(reason: string): void {
    this.#expected = undefined;
    this.warnUnmarked(reason);
  }
}
