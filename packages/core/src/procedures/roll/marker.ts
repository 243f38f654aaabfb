import { randomUUID } from 'node:crypto';
import type { WriteOptions } from '../../api/node-group.js';
import type { Clock } from '../../clock.js';
import { toCloudError } from '../../errors.js';
import { readRollMark, type RollMark, writeRollMark } from '../../model/roll-mark.js';
import { FENCE } from '../watcher.js';
import type { Rolling } from './rolling.js';

/** By then the group has been resized for other reasons, and its target says nothing of the roll. */
const OUTDATED_AFTER_MS = 24 * 60 * 60_000;

/**
 * Keeps one roll's mark in the cloud. The mark tells a later roll how far this one has moved the target.
 * It also keeps two from counting on the same new machine: a roll's writes are refused under another's mark.
 */
export class Marker {
  readonly #groupId: string;
  readonly #rolling: Rolling | undefined;
  readonly #clock: Clock;
  readonly #rollId = randomUUID().slice(0, 8);
  /** The mark that the group must bear, if any. Absent once we know that it can hold none. */
  #expected: string | undefined = '';

  constructor(groupId: string, rolling: Rolling | undefined, clock: Clock) {
    this.#groupId = groupId;
    this.#rolling = rolling;
    this.#clock = clock;
  }

  /** For each of the roll's writes. */
  get fence(): WriteOptions {
    return { [FENCE]: this.#expected } as WriteOptions;
  }

  get isTakenOver(): boolean {
    const found = this.#rolling?.mark();
    const isOthers = found !== undefined && readRollMark(found)?.rollId !== this.#rollId;
    return this.#expected !== undefined && found !== this.#expected && isOthers;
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

  async store(sizes: Omit<RollMark, 'at' | 'rollId'>, doomed: readonly string[]): Promise<void> {
    const fence = this.#expected;
    if (fence === undefined) return;
    if (!this.#rolling?.canMark) return this.#doWithout('its provider cannot');
    // Later than the one that it replaces, whatever that process's clock said.
    const at = Math.max(this.#clock.now(), (readRollMark(fence)?.at ?? 0) + 1);
    const mark = writeRollMark({ ...sizes, at, rollId: this.#rollId });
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

  async clear(): Promise<void> {
    const found = this.#rolling?.mark();
    if (this.#expected === undefined || (this.#expected === '' && found === undefined)) return;
    if (this.isTakenOver) return;
    // A mark whose reply was lost is ours too.
    const isOurs = readRollMark(found)?.rollId === this.#rollId;
    const isNewer = isOurs && found !== undefined && found > this.#expected;
    await this.#rolling?.store({
      mark: undefined,
      doomed: [],
      fence: isNewer ? found : this.#expected,
    });
  }

  #doWithout(reason: string): void {
    this.#expected = undefined;
    this.#rolling?.warn(
      `if this roll of "${this.#groupId}" is killed, the next cannot restore the size, since the group is not marked: ${reason}`,
    );
  }
}
