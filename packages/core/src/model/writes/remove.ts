// Deleting machines by name.
import { type Failure, toFailure } from '../../errors.js';
import type { Machine } from '../../spi/snapshot.js';
import { type Change, type GroupModel, withMembers, withOperations } from '../group.js';
import { asDeleting } from '../member.js';
import { forgetWrite } from '../recent-writes.js';
import { assertMayDelete, lowered } from '../sizing.js';
import { mayDeleteAgain } from '../stuck.js';
import { type Expectation, fingerprints } from '../ticket.js';
import type { RequestOf, WriteOf } from '../write.js';
import {
  doomedMembers,
  type Draft,
  growthOf,
  machinesOf,
  type Planned,
  type WriteKind,
} from './kind.js';

const MOST_RESENDS = 3;

export const isLeaving = (machine: Machine | undefined): boolean =>
  (machine?.state ?? 'deleting') === 'deleting';

/**
 * How many machines can go without the target falling. The cloud is about to remove as many by itself,
 * so lowering the target for them would cost others.
 */
function surplusLeft({ sizes, env, write, model }: Draft): number {
  if (!env.canKeepTarget || sizes.live <= model.targetSize) return 0;
  const gone = write?.kind === 'remove' ? [...write.machines.keys()] : [];
  const live =
    sizes.live - gone.filter((key) => model.members.get(key)?.instance.countsTowardTarget).length;
  return Math.max(0, live - sizes.target);
}

export function planRemove(draft: Draft, request: RequestOf<'remove'>): Planned {
  const { force, replace, unlessProtected, resends = 0 } = request;
  const { model, sizes, env } = draft;
  const keyOf = (id: string): string => env.machineKey(id) ?? id;
  const earlier = draft.write?.kind === 'remove' ? draft.write : undefined;
  const named = doomedMembers(draft, request);
  const alive = named.filter(({ id, state }) => {
    if (model.reading.machines.get(keyOf(id))?.retained) return true;
    const member = model.members.get(keyOf(id));
    return (
      state !== 'deleting' || (force && member && mayDeleteAgain(member, model.reading.began.at))
    );
  });
  // However often a machine is named, the target falls once.
  const added = alive.filter(({ id }) => !earlier?.machines.has(keyOf(id)));
  const live = added.filter(({ countsTowardTarget }) => countsTowardTarget);
  const counted = live.slice(surplusLeft(draft));
  assertMayDelete(sizes, added, request, counted);

  const from = sizes.target;
  // Elsewhere the target falls, and a second write restores it.
  const claim = replace && env.canKeepTarget ? { id: env.newClaimId() } : undefined;
  const to = claim ? from : lowered(sizes, counted.length);
  const expectation: Expectation = claim
    ? { ...growthOf(draft, counted.length, claim), replaces: fingerprints(named) }
    : { kind: 'removal', named: fingerprints(named) };
  const planned = { from, to, expectation, machineIds: alive.map(({ id }) => id) };
  if (added.length === 0) return planned;

  const lowering = new Set(counted.slice(0, from - to));
  // These belong to the plan in the making. A copy for each request would take quadratic time.
  const machines = (earlier?.machines ?? new Map()) as Map<string, Machine>;
  const keepTarget = (earlier?.keepTarget ?? new Set()) as Set<string>;
  for (const [key, machine] of machinesOf(draft, added)) machines.set(key, machine);
  for (const instance of added) if (!lowering.has(instance)) keepTarget.add(instance.id);
  const write = {
    kind: 'remove',
    from: earlier?.from ?? from,
    to,
    machines,
    keepTarget,
    force: force && (earlier?.force ?? true),
    replace,
    unlessProtected,
    claim,
    resends: Math.max(resends, earlier?.resends ?? 0),
  } as const;
  return { ...planned, write };
}

/** Reports a removal that has failed for good, also to those who wait on its earlier tries. */
export function failRemoval(
  model: GroupModel,
  groupId: string,
  instanceIds: readonly string[],
  reason: Failure,
): Change {
  const [failed, failure] = [new Set(instanceIds), toFailure(reason)];
  const ended = model.operations.ended.map((it) =>
    it.resent?.some((id) => failed.has(id)) ? { ...it, failure } : it,
  );
  return {
    model: withOperations(model, { ended }),
    events: [{ type: 'delete-failed', groupId, failure, instanceIds }],
  };
}

/** A replacement inherits the claim of the machine that it replaces. */
const withClaim = (model: GroupModel, { machines, claim }: WriteOf<'remove'>): GroupModel =>
  claim ? withMembers(model, machines.keys(), (member) => ({ ...member, claim })) : model;

export const remove: WriteKind<WriteOf<'remove'>> = {
  show: (model, { write, sent }) =>
    withMembers(withClaim(model, write), write.machines.keys(), (it) => asDeleting(it, sent.at)),
  suspect: (model, { write }) => withClaim(model, write),
  showsOn: (_write, machine) => isLeaving(machine),
  isHiddenBy: ({ machines }, reading) =>
    [...machines.keys()].some((key) => !isLeaving(reading.machines.get(key))),

  narrow(write, machines) {
    const lowering = [...machines.values()].filter(({ id }) => !write.keepTarget.has(id));
    return { ...write, machines, to: write.from - lowering.length };
  },

  onLateFailure(model, cause, { failure, retry, removing = [] }, { groupId, target }) {
    const { machines, replace, unlessProtected, resends } = cause.write;
    // The failed removal gave the target back, so a replacement's is not restored a second time.
    const force = cause.write.force || replace === true;
    const ids = removing.flatMap((key) => machines.get(key)?.id ?? []);
    model = forgetWrite(model, cause);
    // Its replacement is on its way. A cloud with no target may have given the name to that.
    if (!retry && !(replace && target.outlastsFailure))
      return failRemoval(model, groupId, ids, failure);

    // The operation that has just ended is the last in the list.
    const ended = model.operations.ended.map((it, at, all) =>
      at === all.length - 1 ? { ...it, resent: ids } : it,
    );
    model = withOperations(model, { ended });
    if (resends >= MOST_RESENDS) return failRemoval(model, groupId, ids, failure);
    return {
      model: withOperations(model, { resending: model.operations.resending + 1 }),
      resend: { kind: 'remove', ids, force, unlessProtected, resends: resends + 1 },
    };
  },
};
