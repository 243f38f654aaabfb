import { CloudError, type Machine, type PeekCall } from '@nodegroups/core';
import { liveCount } from '../machine.js';
import { scaleSetNeeds } from '../permissions/needs.js';
import type { Services } from '../services.js';
import type { CapacityWriter } from './capacity-writer.js';
import type { Discovery } from './discovery.js';
import type { EtagWitness } from './etag-witness.js';
import type { Protection } from './protection.js';
import { revisionOf, type ScaleSetRecord } from './record.js';
import { RecordReader } from './record-reader.js';
import { getSetVm, listSetVms } from './set-vms.js';
import { ShortfallReason } from './shortfall-reason.js';
import { type ScaleSetSnapshot, toSnapshot } from './snapshot.js';
import { withDrift } from './upgrades.js';

interface Parts {
  readonly discovery: Discovery;
  readonly protection: Protection;
  readonly witness: EtagWitness;
  readonly writer: CapacityWriter;
}

/** The set's VMs from a list that serves other sets too, or `undefined` if that will not do. */
export type SharedList = (last: ScaleSetSnapshot) => Promise<Machine[] | undefined>;

const WELL = new Set(['succeeded', 'updating']);

/** Makes one scale set's snapshots. */
export class SetReader {
  readonly #services: Services;
  readonly #parts: Parts;
  readonly #records: RecordReader;
  readonly #shortfall: ShortfallReason;
  /** The latest model, by which the VMs are listed while the next is being fetched. */
  #known: ScaleSetRecord;
  #last: ScaleSetSnapshot | undefined;
  /** A shared list shows no power, so the set needs its own until one begins at this time or later. */
  #ownListFrom: number | undefined;

  constructor(services: Services, set: ScaleSetRecord, parts: Parts) {
    this.#services = services;
    this.#parts = parts;
    this.#records = new RecordReader(services, set.name);
    this.#shortfall = new ShortfallReason(services);
    this.#known = set;
  }

  get last(): ScaleSetSnapshot | undefined {
    return this.#last;
  }

  notePowerChange(): void {
    this.#ownListFrom = this.#services.clock.now() + this.#services.readLagMs;
  }

  read(signal: AbortSignal): Promise<ScaleSetSnapshot> {
    return this.#readWith(this.#records.read(signal), signal);
  }

  /** Saves the GET of a set that a listing has just returned. */
  async readListed(
    set: ScaleSetRecord,
    signal: AbortSignal,
    shared?: SharedList,
  ): Promise<ScaleSetSnapshot> {
    this.#known = set;
    await this.#services.permissions?.check(set.name, scaleSetNeeds(set), signal);
    const last = this.#last;
    const mayShare = shared && this.#ownListFrom === undefined;
    const machines = mayShare && last?.set.flexible && (await shared(last));
    if (machines) return this.#snapshotOf(set, machines, last.isLarge, signal);
    return this.#readWith(Promise.resolve(set), signal);
  }

  /** Only for a large set. With no call at all, if it is calm and its ETag can be relied on. */
  async peek(call: PeekCall<ScaleSetSnapshot>): Promise<ScaleSetSnapshot | undefined> {
    const { snapshot, before, atLeast, signal } = call;
    const services = this.#services;
    const { witness, writer } = this.#parts;
    const known = snapshot.set;
    const suits = (set: ScaleSetRecord): boolean => before === 'remove' || writer.mayPut(set);
    if (!snapshot.isLarge || !suits(known)) return undefined;
    if (call.isCalm && witness.vouchesFor(known)) return { ...snapshot, isPeek: true };

    let listed = 0;
    const goOn = (page: readonly Machine[]): boolean => (listed += liveCount(page)) < atLeast;
    const [set, some, ...asked] = await Promise.all([
      this.#records.read(signal),
      atLeast > 0 ? listSetVms(services, known, { signal, goOn }) : [],
      ...call.machines.map((machine) => getSetVm(services, known, machine, signal)),
    ]);
    // The write would overwrite a failure that no read has seen.
    const isKnownOrWell = revisionOf(set) === snapshot.revision || WELL.has(set.provisioningState);
    if (!isKnownOrWell || !suits(set)) return undefined;
    const ids = new Set(call.machines.map(({ id }) => id));
    const machines = [...some.filter(({ id }) => !ids.has(id)), ...asked.flatMap((it) => it ?? [])];
    return { ...toSnapshot(set, machines, services), isPeek: true };
  }

  async #readWith(model: Promise<ScaleSetRecord>, signal: AbortSignal): Promise<ScaleSetSnapshot> {
    const wasFlexible = this.#known.flexible;
    const began = this.#services.clock.now();
    let isLarge = false;
    const list = (): Promise<Machine[]> =>
      listSetVms(this.#services, this.#known, { signal, goOn: () => (isLarge = true) });
    const listing = list();
    // Awaited below, unless the model shows that it was the wrong kind of list.
    listing.catch(() => {});
    const set = (this.#known = await model);
    if (set.provisioningState === 'deleting')
      throw new CloudError('not-found', `scale set "${set.name}" is being deleted`);
    const machines = await (set.flexible === wasFlexible ? listing : list());
    if (began >= (this.#ownListFrom ?? Infinity)) this.#ownListFrom = undefined;
    return this.#snapshotOf(set, machines, isLarge, signal);
  }

  async #snapshotOf(
    set: ScaleSetRecord,
    listed: Machine[],
    isLarge: boolean | undefined,
    signal: AbortSignal,
  ): Promise<ScaleSetSnapshot> {
    const { clock } = this.#services;
    const { discovery, protection, witness } = this.#parts;
    witness.noteRead(set, listed, this.#last?.machines ?? []);
    const machines = withDrift(set.flexible ? protection.recall(listed) : listed, set);
    const failure = await this.#shortfall.of(set, liveCount(machines), signal);
    return (this.#last = {
      ...toSnapshot(set, machines, this.#services),
      isLarge,
      // The set's state is that of its latest operation, so the failure is about every placeholder.
      launchFailure: failure && { failure, at: clock.now() },
      autoprovisioned: discovery.isOurs(set.model.tags),
    });
  }
}
