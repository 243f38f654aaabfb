// Which group holds which machine.
import { randomBytes } from 'node:crypto';
import type { Group, Machine } from '../cluster-file/cluster.js';
import type { Member } from '../engine/phase.js';
import type { Site } from '../engine/run.js';
import { type Claim, recordOf } from '../state/format.js';

export interface Worker extends Member {
  readonly claim: Claim;
}

const SCHEME = 'metal://';

/** The group that one of this cluster's provider ids names. */
export function groupNameOf(cluster: string, providerId: string): string | undefined {
  const prefix = `${SCHEME}${cluster}/`;
  if (!providerId.startsWith(prefix)) return undefined;
  return /^([^/]+)\/[\d.]+\/[0-9a-f]+$/.exec(providerId.slice(prefix.length))?.[1];
}

function holdersOf(
  { cluster, state }: Site,
  kind: 'claim' | 'successor',
  group: string | undefined,
): Worker[] {
  const listed = new Map(
    cluster.groups.flatMap(({ machines }) => machines.map((entry) => [entry.address, entry])),
  );
  return Object.entries(state.current.machines).flatMap(([address, { [kind]: claim }]) => {
    if (!claim || (group !== undefined && claim.group !== group)) return [];
    const entry = listed.get(address) ?? { address, labels: {}, taints: [] };
    return [{ machine: { ...entry, name: claim.nodeName }, claim }];
  });
}

/** Every claimed machine, even one that the cluster file has moved or no longer lists. */
export const workersOf = (site: Site, group?: string): Worker[] => holdersOf(site, 'claim', group);

/** The replacements that wait for their machine to be reset. */
export const successorsOf = (site: Site, group: string): Worker[] =>
  holdersOf(site, 'successor', group);

/** Those that have not failed come first, so that one broken machine does not take every launch. */
export function freeMachines({ state }: Site, group: Group): Machine[] {
  const { machines } = state.current;
  const failedAt = ({ address }: Machine): number => machines[address]?.failure?.at ?? 0;
  return group.machines
    .filter(({ address }) => !machines[address]?.claim)
    .sort((a, b) => failedAt(a) - failedAt(b));
}

/** The machines that these provider ids are leaving, and that nothing waits for yet. */
function vacatedBy({ state }: Site, group: Group, providerIds: readonly string[]): Machine[] {
  const addresses = new Set(providerIds.map((id) => id.split('/').at(-2)));
  return group.machines.filter(({ address }) => {
    const { claim, successor } = state.current.machines[address] ?? {};
    return addresses.has(address) && claim?.status === 'leaving' && !successor;
  });
}

/** Up to `count` claims, which are not stored yet: on free machines, and then on those being replaced. */
export function draftClaims(
  site: Site,
  group: Group,
  count: number,
  replacing: readonly string[] = [],
): Worker[] {
  const createdAt = site.clock.now();
  return [...freeMachines(site, group), ...vacatedBy(site, group, replacing)]
    .slice(0, Math.max(0, count))
    .map((machine) => {
      // A machine gets a new id at each join, so that a late delete cannot hit its next life.
      const path = [site.cluster.name, group.name, machine.address, randomBytes(6).toString('hex')];
      const providerId = SCHEME + path.join('/');
      return {
        machine,
        claim: {
          group: group.name,
          providerId,
          nodeName: machine.name,
          status: 'joining',
          createdAt,
        },
      };
    });
}

export function storeClaims({ state }: Site, workers: readonly Worker[]): void {
  state.update((draft) => {
    for (const { machine, claim } of workers) {
      const record = recordOf(draft, machine.address);
      if (record.claim) record.successor = claim;
      else draft.machines[machine.address] = { conditions: {}, claim };
    }
  });
}

/** A successor has not touched its machine, so it is simply dropped. */
export function dismiss({ state }: Site, providerIds: ReadonlySet<string>): void {
  state.update((draft) => {
    for (const record of Object.values(draft.machines)) {
      const { claim, successor } = record;
      if (claim && providerIds.has(claim.providerId)) claim.status = 'leaving';
      if (successor && providerIds.has(successor.providerId)) delete record.successor;
    }
  });
}

/** Moves each claim on, unless something else has moved it since `workers` was read. */
export function setStatus({ state }: Site, workers: readonly Worker[], to: Claim['status']): void {
  state.update((draft) => {
    for (const { machine, claim: seen } of workers) {
      const { claim } = recordOf(draft, machine.address);
      if (claim?.providerId === seen.providerId && claim.status === seen.status) claim.status = to;
    }
  });
}

export function releaseClaim({ state }: Site, { machine: { address } }: Worker): void {
  state.update((draft) => {
    const { failure, successor } = recordOf(draft, address);
    if (successor) draft.machines[address] = { conditions: {}, claim: successor };
    else if (failure) draft.machines[address] = { conditions: {}, failure };
    else delete draft.machines[address];
  });
}
