import { CloudError, type Machine } from '@nodegroups/core';
import { reviseError, toCloudError, WriteTally } from '@nodegroups/core/driver';
import pMap from 'p-map';
import { ignoreNotFound, namesGoneMachine } from '../arm/errors.js';
import { isProtected } from '../machine.js';
import { lastSegment } from '../provider-id.js';
import type { Services } from '../services.js';

const MOST_TRIES = 6;
const CONFLICT_PAUSE_MS = 1000;
/** Compute refills its buckets each minute. */
const LONGEST_PAUSE_MS = 60_000;
const READS_AT_ONCE = 10;
/** Another process may change a VM's protection unseen, so what is known of it soon lapses. */
const KNOWN_FOR_MS = 5 * 60_000;

/** The protection of one scale set's VMs from scale-in. */
export class Protection {
  readonly #services: Services;
  readonly #setName: string;
  /** What was last written or read, by provider id. No list of a Flexible set's VMs shows it. */
  readonly #known = new Map<string, { on: boolean; at: number }>();

  constructor(services: Services, setName: string) {
    this.#services = services;
    this.#setName = setName;
  }

  /** One VM at a time, since Azure refuses a write to a set while another is in flight. */
  async set(
    machines: readonly Machine[],
    on: boolean,
    location: string,
    signal: AbortSignal,
  ): Promise<void> {
    const { clock } = this.#services;
    const tally = new WriteTally();
    const shown = new Map<string, boolean>();
    for (const machine of machines) {
      try {
        await this.#outwaitRefusals(() => this.#write(machine, on, location, signal), signal);
        tally.reach([machine]);
        shown.set(machine.id, on);
      } catch (thrown) {
        const error = toCloudError(thrown, 'unknown');
        // A write in doubt must not pass for done.
        if (error.effect === 'unknown') shown.set(machine.id, !on);
        const isGone = error.code === 'not-found' || namesGoneMachine(error);
        tally.fail(isGone ? new CloudError('not-found', error.message, error) : error);
        // Any other refusal would meet each of the rest too.
        if (!isGone) break;
      }
    }
    this.#forgetOld();
    for (const [id, value] of shown) this.#known.set(id, { on: value, at: clock.now() });
    tally.conclude();
  }

  /** A Flexible set's machines, with the protection that this process knows them to have. */
  recall(machines: readonly Machine[]): Machine[] {
    this.#forgetOld();
    return machines.map((machine) => {
      const known = this.#known.get(machine.id);
      return known ? { ...machine, protected: known.on } : machine;
    });
  }

  /** Asks a Flexible set about each live VM that is not known to be protected, and gives the ids of those that are. */
  async among(machines: readonly Machine[], signal: AbortSignal): Promise<string[]> {
    const { arm, config, clock, readLagMs } = this.#services;
    const { virtualMachineScaleSetVMs: vms } = await arm.sdk.compute();
    const request = { operation: 'virtualMachineScaleSetVMs.get', groupId: this.#setName, signal };
    const ask = async ({ id }: Machine): Promise<boolean> => {
      const known = this.#known.get(id);
      // Azure may not show a recent release yet.
      if (known && (known.on || clock.now() < known.at + readLagMs)) return known.on;
      const vm = await arm
        .get(request, (options) =>
          vms.get(config.resourceGroup, this.#setName, lastSegment(id), options),
        )
        .catch(ignoreNotFound);
      if (!vm || !isProtected(vm)) return false;
      this.#known.set(id, { on: true, at: clock.now() });
      return true;
    };
    const live = machines.filter(({ state }) => state !== 'deleting');
    const answers = await pMap(live, ask, { concurrency: READS_AT_ONCE });
    return live.filter((_, at) => answers[at]).map(({ id }) => id);
  }

  async #write({ id }: Machine, on: boolean, location: string, signal: AbortSignal): Promise<void> {
    const { arm, config } = this.#services;
    const { virtualMachineScaleSetVMs: vms } = await arm.sdk.compute();
    const protectionPolicy = {
      protectFromScaleIn: on,
      ...(!on && { protectFromScaleSetActions: false }),
    };
    const operation = 'virtualMachineScaleSetVMs.update';
    await arm.submit({ operation, groupId: this.#setName, repeatable: true, signal }, (options) =>
      vms.update(
        config.resourceGroup,
        this.#setName,
        lastSegment(id),
        { location, protectionPolicy },
        options,
      ),
    );
  }

  /** Core plans a write again only if none of it went through, which is no help to the 900th VM. */
  async #outwaitRefusals(write: () => Promise<void>, signal: AbortSignal): Promise<void> {
    let doubt: { effect: 'unknown' } | undefined;
    for (let tries = 1; ; tries++) {
      try {
        return await write();
      } catch (thrown) {
        const error = toCloudError(thrown, 'unknown');
        if (error.effect === 'unknown') doubt = { effect: 'unknown' };
        const pauseMs = error.retryAfterMs ?? tries * CONFLICT_PAUSE_MS;
        const passes = error.code === 'conflict' || error.code === 'throttled';
        if (!passes || tries === MOST_TRIES || pauseMs > LONGEST_PAUSE_MS)
          throw reviseError(error, { ...doubt });
        await this.#services.clock.sleep(pauseMs, signal);
      }
    }
  }

  #forgetOld(): void {
    const { clock, readLagMs } = this.#services;
    for (const [id, { at }] of this.#known)
      if (clock.now() > at + readLagMs + KNOWN_FOR_MS) this.#known.delete(id);
  }
}
