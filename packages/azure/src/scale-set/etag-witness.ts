// No document says that deleting a VM changes its set's ETag. If it does not, an increase that reads
// nothing first would replace a VM that someone has just deleted. So we wait until we have seen it.
import { isDeepStrictEqual } from 'node:util';
import type { Machine } from '@nodegroups/core';
import type { Services } from '../services.js';
import type { ScaleSetRecord } from './record.js';

/** A write may be planned from a read this old, which then does not show the writes since. */
const OLDEST_READ_MS = 60_000;

/** What the sets of one provider have shown. One ETag that stood still outweighs any that moved. */
export interface EtagEvidence {
  deletesMoveEtags?: boolean;
}

const settingsOf = ({ model, profileAt, rollMark }: ScaleSetRecord): unknown[] => [
  model,
  profileAt,
  rollMark,
];

/** Compares one set's ETag before and after a delete of ours. */
export class EtagWitness {
  readonly #services: Services;
  readonly #evidence: EtagEvidence;
  #quietFrom = -Infinity;
  #trial: { readonly before: ScaleSetRecord; readonly deleted: number } | undefined;

  constructor(services: Services, evidence: EtagEvidence) {
    this.#services = services;
    this.#evidence = evidence;
  }

  /** Whether the set is at rest, and cannot leave it without a new ETag. An eviction is no delete. */
  vouchesFor({ provisioningState, flexible, model }: ScaleSetRecord): boolean {
    const isPlain = provisioningState === 'succeeded' && !flexible && !model.spot;
    return isPlain && this.#evidence.deletesMoveEtags === true;
  }

  /** A delete proves something only if no other write can have moved the ETag. */
  noteWrite(before: ScaleSetRecord, deleted = 0): void {
    const { clock, readLagMs } = this.#services;
    const isAlone = clock.now() >= this.#quietFrom && before.provisioningState === 'succeeded';
    this.#trial = isAlone && deleted > 0 ? { before, deleted } : undefined;
    this.#quietFrom = clock.now() + OLDEST_READ_MS + readLagMs;
  }

  noteRead(set: ScaleSetRecord, listed: readonly Machine[], lastListed: readonly Machine[]): void {
    const trial = this.#trial;
    if (!trial) return;
    const { capacity = 0, etag } = set;
    // A new VM or a changed model shows that someone else has moved the ETag.
    const known = new Set(lastListed.map(({ id }) => id));
    const isSpoilt =
      listed.some(({ id }) => !known.has(id)) ||
      !isDeepStrictEqual(settingsOf(set), settingsOf(trial.before));
    if (isSpoilt) this.#trial = undefined;
    if (isSpoilt || capacity === trial.before.capacity) return;
    this.#trial = undefined;
    if (etag === trial.before.etag) this.#evidence.deletesMoveEtags = false;
    else if (capacity + trial.deleted === trial.before.capacity)
      this.#evidence.deletesMoveEtags ??= true;
  }
}
