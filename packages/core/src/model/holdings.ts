// Which instances answer one increase.
import type { Instance } from '../api/node-group.js';
import type { Claim } from './claim.js';
import { type Env, type GroupModel, withMembers } from './group.js';
import { toInstance } from './placeholders.js';
import { dealtTo, type Holdings } from './progress.js';
import { claimOf, type Growth, type Ticket } from './ticket.js';

const isOurs = ({ expectation: { claim, repeat } }: Ticket<Growth>, env: Env): boolean =>
  claim !== undefined && claim.id.startsWith(env.claimPrefix) && !repeat;

function claimsById({ members, placeholders }: GroupModel): Map<string, Claim> {
  const claims = new Map<string, Claim>();
  for (const { instance, claim } of members.values()) if (claim) claims.set(instance.id, claim);
  for (const { id, claim } of placeholders) if (claim) claims.set(id, claim);
  return claims;
}

/** The request has claimed its placeholders from the start, so it has just what bears its claim. */
function ownHoldings(model: GroupModel, claimId: string): Holdings {
  const instances: Instance[] = [];
  const contested = new Set<string>();
  const note = (instance: Instance, claim: Claim): void => {
    instances.push(instance);
    if (claim.contested) contested.add(instance.id);
  };
  for (const { instance, claim } of model.members.values())
    if (claim?.id === claimId && instance.countsTowardTarget) note(instance, claim);
  for (const placeholder of model.placeholders)
    if (placeholder.claim?.id === claimId) note(toInstance(placeholder), placeholder.claim);
  return {
    instances,
    contested,
    exact: true,
    undecided: model.withheld.some(({ placeholder }) => placeholder.claim?.id === claimId),
    disputed: model.disputed.includes(claimId),
  };
}

/** Another process's request is dealt its share in order, but never what bears another claim. */
function dealtHoldings(model: GroupModel, ticket: Ticket<Growth>, conclusive: boolean): Holdings {
  const { expectation } = ticket;
  const { id: claimId, size } = claimOf(ticket);
  const claims = claimsById(model);
  const inOrder = dealtTo(ticket, model.nodes, conclusive);
  if (expectation.repeat) {
    // It waits for the group's size, whoever the machines are for.
    const isOthers = ({ id }: Instance): boolean => (claims.get(id) ?? { size }).size !== size;
    return { instances: inOrder, others: new Set(inOrder.filter(isOthers).map(({ id }) => id)) };
  }

  const isFree = ({ id }: Instance): boolean => {
    const claim = claims.get(id);
    return !claim || (size !== undefined && claim.size === size);
  };
  const held = model.nodes.filter(
    (it) => it.countsTowardTarget && claims.get(it.id)?.id === claimId,
  );
  const share = new Set([...held, ...inOrder.filter(isFree)]);
  if (ticket.made !== undefined) {
    // A repeated `growTo` may have been given its named machines. They have come all the same.
    const given = inOrder.filter((it) => !it.placeholder && !share.has(it));
    const instances = [...share, ...given].slice(0, expectation.wanted);
    if (given.length > 0) return { instances, others: new Set(given.map(({ id }) => id)) };
  }
  const wanted = expectation.wanted - share.size;
  const taken = inOrder.find((it) => !share.has(it));
  if (wanted > 0 && taken) {
    // Machines are alike, so one that the taker could have had instead will do.
    const { known = expectation.known } = claims.get(taken.id) ?? {};
    const free = model.nodes.filter((it) => !claims.has(it.id) && !share.has(it));
    for (const before of new Set([expectation.known, known])) {
      const rest = { ...ticket, expectation: { ...expectation, wanted, known: before, ahead: 0 } };
      for (const instance of dealtTo(rest, free, conclusive)) share.add(instance);
    }
  }
  return { instances: [...share].slice(0, expectation.wanted) };
}

export function holdingsOf(
  model: GroupModel,
  ticket: Ticket<Growth>,
  conclusive: boolean,
  env: Env,
): Holdings {
  return isOurs(ticket, env)
    ? ownHoldings(model, claimOf(ticket).id)
    : dealtHoldings(model, ticket, conclusive);
}

/** Puts a claim on the machines that have been dealt to a ticket, so that no other is given them. */
export function claimDealt(
  model: GroupModel,
  ticket: Ticket<Growth>,
  dealt: readonly Instance[],
  env: Env,
): GroupModel {
  const keys = dealt
    .map(({ id }) => env.machineKey(id) ?? id)
    .filter((key) => model.members.has(key) && !model.members.get(key)?.claim);
  const { known, repeat, claim: given } = ticket.expectation;
  // An old repeat does not say its size, so the call that it repeats could not share its claim.
  if (keys.length === 0 || (repeat && !given)) return model;
  const claim = { ...claimOf(ticket), known };
  return withMembers(model, keys, (member) => ({ ...member, claim, surplus: false }));
}
