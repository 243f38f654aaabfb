import { isIP } from 'node:net';
import {
  type Accepted,
  type Failure,
  type GroupCall,
  type GroupSnapshot,
  type LaunchDriver,
  type Machine,
  type MachineDetails,
  type MachineTemplate,
  type Quota,
} from '@nodegroups/core';
import { quote, reviseError } from '@nodegroups/core/driver';
import type { Group } from '../cluster-file/cluster.js';
import type { Site } from '../engine/run.js';
import { LEAVE } from '../phases/sequences.js';
import { assertBuilt } from '../site.js';
import * as claims from '../workers/claims.js';
import type { Background } from './background.js';
import type { Templates } from './templates.js';

const STATES = {
  joining: 'creating',
  failed: 'creating',
  running: 'running',
  leaving: 'deleting',
} as const;

/** One group of the cluster file. Its claims in the state file are all that a read needs. */
export class Pool implements LaunchDriver {
  readonly unlistedMeansGone = true;
  readonly #site: Site;
  readonly #group: Group;
  readonly #background: Background;
  readonly #templates: Templates;

  constructor(site: Site, group: Group, shared: { background: Background; templates: Templates }) {
    this.#site = site;
    this.#group = group;
    this.#background = shared.background;
    this.#templates = shared.templates;
  }

  async read(): Promise<GroupSnapshot> {
    this.#site.state.reload();
    // A state file that has gone must not look like a group with no machines.
    assertBuilt(this.#site);
    const workers = this.#workers();
    return {
      machines: this.#members().map((worker) => this.#toMachine(worker)),
      rollMark: this.#site.state.current.rolls?.find(({ group }) => group === this.#group.name)
        ?.mark,
      unfinished: workers.some((worker) => this.#background.isDue(worker)),
      warnings: workers.flatMap((worker) => this.#warningsAbout(worker)),
    };
  }

  /** Takes what is free. The rest fail as out of capacity. */
  async launch(count: number, { replacing }: GroupCall): Promise<Accepted> {
    const { name, machines } = this.#group;
    const workers = claims.draftClaims(this.#site, this.#group, count, replacing);
    const failure: Failure = {
      code: 'out-of-capacity',
      message: `${quote(name)} needs ${count} more, and ${workers.length} of its ${machines.length} machines are free`,
    };
    if (workers.length === 0) throw reviseError(failure);

    claims.storeClaims(this.#site, workers);
    this.#background.catchUp(name);
    const machineIds = workers.map(({ claim }) => claim.providerId);
    return workers.length < count ? { machineIds, failure } : { machineIds };
  }

  async remove(machines: readonly Machine[]): Promise<void> {
    claims.dismiss(this.#site, new Set(machines.map(({ id }) => id)));
    this.#background.catchUp(this.#group.name);
  }

  async describe(): Promise<MachineDetails[]> {
    return this.#members().map(({ machine: { address }, claim: { providerId, createdAt } }) => ({
      id: providerId,
      createdAt,
      privateAddresses: [address],
      tags: {},
    }));
  }

  async markGroup(mark: string | undefined): Promise<void> {
    const group = this.#group.name;
    this.#site.state.update((draft) => {
      const rolls = (draft.rolls ?? []).filter((roll) => roll.group !== group);
      if (mark !== undefined) rolls.push({ group, mark });
      draft.rolls = rolls.length > 0 ? rolls : undefined;
    });
  }

  async finish(): Promise<void> {
    this.#background.catchUp(this.#group.name);
  }

  template({ signal }: GroupCall): Promise<MachineTemplate> {
    return this.#templates.of(this.#group, signal);
  }

  async quota(): Promise<Quota> {
    const instancesLeft = claims.freeMachines(this.#site, this.#group).length;
    return { instancesLeft, limitedBy: 'free machines' };
  }

  #workers(): claims.Worker[] {
    return claims.workersOf(this.#site, this.#group.name);
  }

  #members(): claims.Worker[] {
    return [...this.#workers(), ...claims.successorsOf(this.#site, this.#group.name)];
  }

  #toMachine({ machine: { address }, claim }: claims.Worker): Machine {
    const { providerId, nodeName, status, createdAt } = claim;
    const { code = 'unknown', message = `${address} failed to join` } =
      this.#site.state.current.machines[address]?.failure ?? {};
    return {
      id: providerId,
      nativeId: address,
      state: STATES[status],
      // A Node with no name of its own bears its address, whose first number would pass for a short name.
      hostname: isIP(nodeName) ? undefined : nodeName,
      // Given its age, core would take an old failed join for a machine that has run.
      ...(status === 'failed' ? { failure: { code, message } } : { createdAt }),
    };
  }

  #warningsAbout({ machine: { address }, claim }: claims.Worker): string[] {
    const { cluster, state } = this.#site;
    const failure = state.current.machines[address]?.failure;
    const isStuck = LEAVE.some(({ name }) => name === failure?.phase);
    return [
      isStuck && `a delete will be tried again: ${failure?.message}`,
      !cluster.logins.has(address) &&
        `${address} is no longer in the cluster file, so deleting ${claim.nodeName} will not reset it`,
    ].filter((warning) => warning !== false);
  }
}
