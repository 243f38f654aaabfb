// The rack and the state file together, as the conformance suite and the model test see a cloud.
import { createCluster } from '@nodegroups/metal';
import type { ManualClock } from '@nodegroups/testing';
import type { ModelCloud, Removal, Resize } from '../../../test/model/run.js';
import { Exit } from './simulation/machine.js';
import { Rack } from './simulation/rack.js';
import { A, at, TestSite } from './site.js';

const POOLS = {
  small: ['10.0.1.1', '10.0.1.2', '10.0.1.3', '10.0.1.4', '10.0.1.5', '10.0.1.6'],
  large: ['10.0.2.1', '10.0.2.2', '10.0.2.3'],
};

export class MetalCloud implements ModelCloud {
  readonly groups = ['small', 'large'] as const;
  readonly site: TestSite;
  readonly #removals: Removal[] = [];
  readonly #resizes: Resize[] = [];
  readonly #fired: Record<string, number> = {};
  #seen = new Map<string, readonly string[]>();
  #built?: Promise<void>;

  constructor(readonly clock: ManualClock) {
    const groups = this.groups.map((name) => ({ name, machines: at(...POOLS[name]) }));
    this.site = new TestSite({ groups }, new Rack(clock));
    for (const machine of this.hostsOf('large')) machine.cores = 32;
    this.rack.onRefusal = () => this.#fire('machine down');
  }

  get rack() {
    return this.site.rack;
  }

  hostsOf(groupId: string) {
    return POOLS[groupId].map((address) => this.rack.machine(address));
  }

  async start(options) {
    await (this.#built ??= createCluster(this.site.options));
    return this.site.provider(options);
  }

  settle() {
    return this.rack.settle();
  }

  machines(groupId: string) {
    return this.#claims()
      .filter(({ group, status }) => group === groupId && status !== 'leaving')
      .map(({ providerId }) => providerId);
  }

  removals() {
    this.#observe();
    return this.#removals;
  }

  resizes() {
    this.#observe();
    return this.#resizes;
  }

  readonly faults = {
    'machine down': (groupId: string, pick: number) => {
      const hosts = this.hostsOf(groupId);
      hosts[pick % hosts.length].isDown = true;
    },
    'half a join': (groupId: string) =>
      this.hostsOf(groupId).forEach(({ address }) => this.rack.brokenJoins.add(address)),
    'failed command': (_groupId: string, pick: number) =>
      this.#strike('failed command', pick, 'before', new Exit(2, 'it failed')),
    'lost reply': (_groupId: string, pick: number) =>
      this.#strike('lost reply', pick, 'after', new Error('the connection was lost')),
  };

  fired() {
    const halfJoins = this.site.progress.filter(({ detail }) => detail?.includes('kubelet-start,'));
    return { ...this.#fired, 'half a join': halfJoins.length };
  }

  heal() {
    this.rack.intercept = undefined;
    this.rack.brokenJoins.clear();
    for (const machine of this.rack.machines) machine.isDown = false;
  }

  /** Where the machines and the cluster disagree with the claims, once all has settled. */
  leaks() {
    const { cluster, machines, resets } = this.rack;
    const claims = this.#claims();
    const claimOn = (address: string) => claims.find(({ nodeName }) => nodeName === address);
    const kept = new Set(this.groups.flatMap((id) => this.machines(id)));
    const isUp = (name: string) =>
      cluster.nodes.has(name) && cluster.isReady(cluster.nodes.get(name)!);
    return [
      ...machines
        .filter((m) => m.address !== A && m.cluster && !claimOn(m.address))
        .map((m) => `${m.address} is joined`),
      ...[...cluster.nodes]
        .filter(([name, node]) => claimOn(name)?.providerId !== node.providerID)
        .map(([name]) => `node ${name}`),
      ...claims
        .filter((c) => c.status === 'running' && !isUp(c.nodeName))
        .map((c) => `${c.providerId} is not running`),
      ...claims
        .filter((c) => c.status === 'leaving' || c.status === 'joining')
        .map((c) => `${c.providerId} is ${c.status}`),
      ...resets
        .filter((node) => !node.isDrained || kept.has(node.providerID))
        .map((node) => `${node.providerID} was reset`),
    ];
  }

  #claims() {
    return Object.values(this.site.state.machines).flatMap(({ claim, successor }) =>
      [claim, successor].filter(Boolean),
    );
  }

  #observe() {
    const now = new Map(this.groups.map((id) => [id, this.machines(id)]));
    const raises: Resize[] = [];
    for (const [groupId, ids] of now) {
      const before = this.#seen.get(groupId) ?? [];
      const gone = before.filter((id) => !ids.includes(id));
      const kept = before.length - gone.length;
      this.#removals.push(...gone.map((id) => ({ id, cause: 'named' as const })));
      if (gone.length > 0) this.#resizes.push({ groupId, from: before.length, to: kept });
      if (ids.length > kept) raises.push({ groupId, from: kept, to: ids.length });
    }
    this.#resizes.push(...raises);
    this.#seen = now;
  }

  #fire(fault: string) {
    this.#fired[fault] = (this.#fired[fault] ?? 0) + 1;
  }

  /** Throws at one of the next hundred commands. */
  #strike(fault: string, countdown: number, moment: string, error: Error) {
    this.rack.intercept = (_line, _machine, when) => {
      if (when !== moment || countdown-- > 0) return;
      this.rack.intercept = undefined;
      this.#fire(fault);
      throw error;
    };
  }
}
