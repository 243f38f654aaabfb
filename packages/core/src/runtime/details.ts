import { abortable, throwIfAborted } from '../abort.js';
import type { Instance, InstanceDetails } from '../api/node-group.js';
import { defined } from '../defined.js';
import type { Machine, MachineDetails } from '../spi/snapshot.js';
import type { GroupRunner } from './runner.js';

/** Tags change. An address or a host name does not, until the machine does. */
const FRESH_MS = 5 * 60_000;
const UNKNOWN = { privateAddresses: [], tags: {} };

interface Entry {
  readonly details: MachineDetails;
  readonly stamp: string;
  readonly at: number;
}

/** A machine gets its address as it starts, and a cloud may give its id to a later one. */
const stampOf = ({ nativeId, createdAt, state, power }: Instance): string =>
  [nativeId, createdAt, state, power].join();

/** What one group's driver has said of its machines beyond what reads show. */
export class Details {
  readonly #group: GroupRunner;
  readonly #entries = new Map<string, Entry>();
  /** Callers take turns, so that each finds what the last one loaded. */
  #tail: Promise<unknown> = Promise.resolve();

  constructor(group: GroupRunner) {
    this.#group = group;
  }

  /** From memory alone, however old. */
  recall(instance: Instance): Instance & Partial<InstanceDetails> {
    const entry = this.#entryOf(instance);
    return entry ? { ...entry.details, ...instance } : instance;
  }

  /** Asks about the machines of which nothing newer than `maxAgeMs` is known. */
  load(instances: readonly Instance[], maxAgeMs: number, signal?: AbortSignal): Promise<void> {
    const loaded = this.#tail.then(() => this.#load(instances, maxAgeMs, signal));
    this.#tail = loaded.catch(() => {});
    return abortable(loaded, signal);
  }

  async describe(instances: readonly Instance[], signal?: AbortSignal): Promise<InstanceDetails[]> {
    const { driver, snapshot } = this.#group;
    const unclear = this.#machinesOf(instances.filter(({ outdated }) => outdated === undefined));
    const [drift] = await Promise.all([
      driver.drift && unclear.length > 0
        ? this.#group.call('drift', signal, async (it) =>
            driver.drift?.(unclear, { ...it, snapshot }),
          )
        : undefined,
      this.load(instances, FRESH_MS, signal),
    ]);
    return instances.map((it) => ({
      ...UNKNOWN,
      ...defined({ outdated: drift?.get(it.id) }),
      ...this.recall(it),
    }));
  }

  async #load(
    instances: readonly Instance[],
    maxAgeMs: number,
    signal?: AbortSignal,
  ): Promise<void> {
    const group = this.#group;
    const { driver, context, model, snapshot } = group;
    throwIfAborted(signal);
    for (const key of this.#entries.keys()) if (!model.members.has(key)) this.#entries.delete(key);

    const at = context.clock.now();
    const wanted = instances.filter((instance) => {
      const entry = this.#entryOf(instance);
      const isEarly = instance.state === 'creating' && !instance.failure;
      const lacksAddress = entry?.details.privateAddresses.length === 0;
      return !entry || at - entry.at >= (lacksAddress ? (isEarly ? 0 : FRESH_MS) : maxAgeMs);
    });
    const machines = this.#machinesOf(wanted);
    if (machines.length === 0) return;
    const found = await group.call('describe', signal, async (call) =>
      driver.describe?.(machines, { ...call, snapshot }),
    );
    const stamps = new Map(wanted.map((it) => [this.#keyOf(it), stampOf(it)]));
    for (const details of found ?? []) {
      const key = this.#keyOf(details);
      const stamp = stamps.get(key);
      if (stamp !== undefined) this.#entries.set(key, { details: defined(details), stamp, at });
    }
  }

  #entryOf(instance: Instance): Entry | undefined {
    const entry = this.#entries.get(this.#keyOf(instance));
    return entry?.stamp === stampOf(instance) ? entry : undefined;
  }

  #machinesOf(instances: readonly Instance[]): Machine[] {
    return instances.flatMap((it) => this.#group.model.reading.machines.get(this.#keyOf(it)) ?? []);
  }

  #keyOf({ id }: { id: string }): string {
    return this.#group.env.machineKey(id) ?? id;
  }
}

const ALL = new WeakMap<GroupRunner, Details>();

/** Made on first use, since most programs never ask. */
export function detailsOf(group: GroupRunner): Details {
  const details = ALL.get(group) ?? new Details(group);
  ALL.set(group, details);
  return details;
}
