// Adding machines.
import { reviseError, toFailure } from '../../errors.js';
import type { Accepted } from '../../spi/replies.js';
import { type Claim, contest } from '../claim.js';
import { type Env, type GroupModel, withFailures, withMembers } from '../group.js';
import { hasOpenRaise, suspectLaunch } from '../launching.js';
import { launchIn, rememberLaunch } from '../launches.js';
import type { Placeholder } from '../placeholders.js';
import { forgetWrite } from '../recent-writes.js';
import { afterGrowTo, afterIncrease, growthBase } from '../sizing.js';
import { fingerprints, type Growth } from '../ticket.js';
import type { RequestOf, SentWrite, WriteOf } from '../write.js';
import { type Draft, growthOf, type Planned, type WriteKind } from './kind.js';

type Raise = WriteOf<'raise'>;

/**
 * Up to `most` machines that the cloud launched above its target, as a rebalance does. The target must
 * rise to cover them, so unless they answer the request, they stay as machines that nobody asked for.
 */
function sparesFor({ model, sizes, env }: Draft, most: number): string[] {
  const count = env.canKeepTarget ? Math.min(most, growthBase(sizes) - sizes.target) : 0;
  if (count <= 0) return [];
  const spares = [...model.members].filter(
    ([, it]) => it.surplus && it.instance.countsTowardTarget,
  );
  return spares.slice(0, count).map(([key]) => key);
}

function raiseTo(
  draft: Draft,
  to: number,
  claim: Claim,
  {
    spares = [],
    atOnce = false,
    replaces,
    ...launch
  }: Partial<
    Pick<Raise, 'spares' | 'atOnce' | 'batches' | 'launchId' | 'replacing'> &
      Pick<Growth, 'replaces'>
  >,
): Planned {
  const { model, sizes } = draft;
  if (replaces === undefined || to > model.writes.heldSize) draft.checkBudget?.(to);
  const earlier = draft.write?.kind === 'raise' ? draft.write : undefined;
  const from = growthBase(sizes) - spares.length;
  const wanted = to - from;
  return {
    from,
    to,
    expectation: { ...growthOf(draft, wanted, claim), replaces },
    write: {
      kind: 'raise',
      from: earlier?.from ?? from,
      to,
      atOnce: atOnce && spares.length === 0,
      claims: [...(earlier?.claims ?? []), ...Array<Claim>(wanted).fill(claim)],
      spares: earlier?.spares ?? spares,
      ...launch,
    },
  };
}

export function planIncrease(draft: Draft, request: RequestOf<'increase'>): Planned {
  const { delta, atOnce, replaces, replacing } = request;
  const { sizes, model, env } = draft;
  const spares = sparesFor(draft, delta);
  // A replacement keeps the target, even one that others have put above the maximum.
  const maxSize = Math.max(sizes.maxSize, replaces === undefined ? 0 : model.writes.heldSize);
  const to = afterIncrease({ ...sizes, maxSize }, delta, spares.length);
  return raiseTo(draft, to, { id: env.newClaimId() }, { spares, atOnce, replaces, replacing });
}

export function planLaunch(draft: Draft, { batches, launchId }: RequestOf<'launch'>): Planned {
  const { sizes, model, env } = draft;
  const wanted = batches.reduce((sum, { indexes }) => sum + indexes.length, 0);
  const claim = { id: launchId === undefined ? env.newClaimId() : env.claimPrefix + launchId };
  const known = model.launches.find((it) => it.launchId === launchId)?.receipt;
  const receipt = known ?? (launchId && launchIn(model.reading, launchId, batches));
  if (!receipt)
    return raiseTo(draft, afterIncrease(sizes, wanted, 0), claim, { batches, launchId });

  // Another process's machines do not bear our claim, and are told by their ids.
  const isOurs = known || [...model.members.values()].some((it) => it.claim?.id === claim.id);
  const expectation = growthOf(draft, wanted, isOurs ? claim : { id: `launch ${launchId}` });
  return { from: sizes.target, to: sizes.target, expectation, receipt };
}

export function planGrowTo(draft: Draft, { size }: RequestOf<'growTo'>): Planned {
  const to = afterGrowTo(draft.sizes, size);
  const claim = { id: draft.env.newClaimId(), size };
  if (to > draft.sizes.target)
    return raiseTo(draft, to, claim, { spares: sparesFor(draft, size - draft.sizes.target) });

  // A repeat writes nothing, but its caller still waits for the machines.
  const running = draft.model.nodes.filter((it) => it.state === 'running' && it.countsTowardTarget);
  const wanted = Math.max(0, size - running.length);
  const known = wanted > 0 ? fingerprints(running) : '';
  const expectation = { wanted, known, ahead: 0, failedAhead: 0, claim, repeat: true };
  return { from: to, to, expectation: { kind: 'growth', ...expectation } };
}

/** One for each machine that the target was raised by. Those that a partial launch left out have failed. */
function placeholdersOf(
  model: GroupModel,
  { write, sent, answeredAt }: SentWrite<Raise>,
  { machineIds, failure }: Accepted,
  env: Env,
): Placeholder[] {
  const askedAt = Math.max(model.failures.cleanFrom, sent.at);
  const visibleAt = answeredAt + env.readLagMs;
  return write.claims
    .slice(write.spares.length, Math.max(0, write.to - write.from))
    .map((claim, at) => {
      const placeholder = { id: env.newPlaceholderId(), askedAt, write: sent.order, claim };
      const key = env.machineKey(machineIds?.[at] ?? '');
      if (key !== undefined) return { ...placeholder, named: { key, visibleAt } };
      return machineIds && failure ? { ...placeholder, failure: toFailure(failure) } : placeholder;
    });
}

/** Contested, since a spare may have been put to work already. */
function claimSpares(model: GroupModel, { spares, claims }: Raise): GroupModel {
  return spares.reduce((claimed, key, at) => {
    const claim = claims[at] && contest(claims[at]);
    return withMembers(claimed, [key], (member) => ({ ...member, claim, surplus: false }));
  }, model);
}

export const raise: WriteKind<Raise> = {
  show(before, cause, accepted, env) {
    const cleanFrom = Math.max(before.failures.cleanFrom, cause.sent.at);
    const placeholders = [...before.placeholders, ...placeholdersOf(before, cause, accepted, env)];
    const model = withFailures(
      { ...claimSpares(rememberLaunch(before, cause.write, accepted), cause.write), placeholders },
      { cleanFrom },
    );
    return env.canPoll && accepted.token ? model : suspectLaunch(model, cause.answeredAt);
  },

  // Contested, since a read cannot tell this write from the same one by someone else.
  suspect(model, cause, env) {
    const until = cause.answeredAt + env.readLagMs;
    const withheld = placeholdersOf(model, cause, {}, env).map(({ claim, ...placeholder }) => ({
      placeholder: { ...placeholder, claim: claim && contest(claim) },
      until,
    }));
    return suspectLaunch(
      { ...claimSpares(model, cause.write), withheld: [...model.withheld, ...withheld] },
      until,
    );
  },

  infer({ from, to, batches }, reading, error, writeId) {
    const asked = batches ?? [{ data: {}, indexes: [...Array(to - from).keys()] }];
    const found = launchIn(reading, writeId, asked);
    if (!found) return batches && error;
    return found.failure ? reviseError(error, { accepted: found.machineIds }) : found;
  },

  onLateFailure(model, cause, { failure, retry, now }, env) {
    if (!env.target.outlastsFailure) model = forgetWrite(model, cause);
    // An overtaken resize has not failed: the newer one carries its target.
    if (retry) return { model: hasOpenRaise(model) ? model : suspectLaunch(model, now) };
    // The next read marks the placeholders, since it must first tell which of them filled.
    const late = [...model.failures.late, { write: cause.sent.order, failure: toFailure(failure) }];
    return { model: withFailures(model, { late }) };
  },
};
