import { LRUCache } from 'lru-cache';
import { abortable, throwIfAborted } from '../abort.js';
import type { CallOptions } from '../api/node-group.js';
import type { Clock } from '../clock.js';

export interface CatalogueOptions {
  readonly clock: Clock;
  readonly ttlMs: number;
  /** How long a failed load is remembered before the next try. Defaults to 30 seconds. */
  readonly retryMs?: number | undefined;
  /** Defaults to 1,000. */
  readonly maxEntries?: number | undefined;
}

interface Entry<V> {
  readonly value: Promise<V>;
  expiresAt: number;
}

/**
 * Facts that change slowly: instance types, launch templates, prices. Each is loaded when first
 * asked for, once however many ask, and the last good answer outlives a failed reload.
 */
export class Catalogue<V> {
  readonly #options: CatalogueOptions;
  readonly #entries: LRUCache<string, Entry<V>>;

  constructor(options: CatalogueOptions) {
    this.#options = options;
    this.#entries = new LRUCache({ max: options.maxEntries ?? 1000 });
  }

  /** `load` is shared by all who ask, so `signal` ends only this caller's wait. */
  async get(key: string, load: () => Promise<V>, { signal }: CallOptions = {}): Promise<V> {
    throwIfAborted(signal);
    let entry = this.#entries.get(key);
    if (!entry || entry.expiresAt <= this.#options.clock.now()) {
      entry = this.#load(load, entry);
      this.#entries.set(key, entry);
    }
    return abortable(entry.value, signal);
  }

  #load(load: () => Promise<V>, previous: Entry<V> | undefined): Entry<V> {
    const { clock, ttlMs, retryMs = 30_000 } = this.#options;
    const entry: Entry<V> = {
      expiresAt: Infinity,
      value: load().then(
        (value) => {
          entry.expiresAt = clock.now() + ttlMs;
          return value;
        },
        (error: unknown) => {
          entry.expiresAt = clock.now() + retryMs;
          const failed = (): Promise<never> => Promise.reject(error);
          return previous ? previous.value.catch(failed) : failed();
        },
      ),
    };
    // Held by the closures above, each entry would otherwise keep every one before it alive.
    const release = (): void => void (previous = undefined);
    entry.value.then(release, release);
    return entry;
  }
}
