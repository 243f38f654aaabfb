// Two writers that add at the same moment can pass a limit together. One then withdraws its launches.
import { withSignals } from '../abort.js';
import type { Operation } from '../api/node-group.js';
import { withTimeout } from '../clock.js';
import { CloudError, type Failure, reviseError } from '../errors.js';
import type { Addition } from '../model/excess.js';
import { type Growth, readTicket, type Ticket } from '../model/ticket.js';
import { findNode } from '../model/view.js';
import { grows } from '../model/write.js';
import { Caller } from './caller.js';
import { commit, operationOf } from './commit.js';
import { type Outcomes, type Requests, type Session, sessionOf } from './queue.js';
import { findExcess } from './races.js';
import type { GroupRunner } from './runner.js';

const MOST_ROUNDS = 3;
/** An older machine may have work, even if the cloud has yet to call it healthy. */
const OLDEST_LAUNCH_MS = 30_000;

interface Share extends Addition {
  readonly caller: Caller;
  readonly ids: readonly string[];
}

interface Withdrawal {
  /** The ids of the machines that have gone, and of those that may have. */
  readonly gone: ReadonlySet<string>;
  readonly inDoubt: ReadonlySet<string>;
  /** Says what happened, with the delete's own code if that failed. */
  readonly failure: Failure;
  readonly settledAt: number;
}

function sharesOf({ env }: GroupRunner, requests: Requests, outcomes: Outcomes): Share[] {
  return [...requests].flatMap(([caller, request]) => {
    const operation = outcomes.get(caller);
    if (!grows(request) || !operation || operation instanceof CloudError) return [];
    const { to, instanceIds: ids = [] } = operation;
    const ticket = readTicket(operation) as Ticket<Growth>;
    return { caller, request, ticket, to, ids, keys: ids.map((id) => env.machineKey(id) ?? id) };
  });
}

/** Gives the error, if it fails. Nothing is sent after `deadline`. */
async function removeLaunches(
  group: GroupRunner,
  { signal, lost }: Session,
  ids: readonly string[],
  deadline: number,
): Promise<CloudError | undefined> {
  const { clock } = group.context;
  const ms = Math.floor(deadline - clock.now());
  if (ms <= 0) return new CloudError('timeout', 'the machines may have work by now');
  const caller = new Caller(undefined);
  const request = { kind: 'remove', ids, force: true, onlyLaunches: true } as const;
  const outcomes = await withTimeout(
    { clock, ms, what: 'the withdrawal', signals: [signal] },
    (limited) => commit(group, sessionOf(limited, lost), new Map([[caller, request]])),
  );
  const outcome = outcomes.get(caller);
  return outcome instanceof CloudError ? outcome : undefined;
}

async function withdrawExcess(
  group: GroupRunner,
  session: Session,
  shares: readonly Share[],
): Promise<Withdrawal | undefined> {
  const excess = await findExcess(group, shares, session.signal);
  if (!excess) return undefined;
  const { id: groupId, env, context } = group;
  const keys = new Set(excess.keys);
  const ids = shares.flatMap((it) => it.ids).filter((id) => keys.has(env.machineKey(id) ?? id));

  const error = await removeLaunches(group, session, ids, excess.sentAt + OLDEST_LAUNCH_MS);
  const { gone = [], staying = [] } = Object.groupBy(ids, (id) => {
    const node = findNode(group.model, id, env);
    return (node ? node.state === 'deleting' : !error) ? 'gone' : 'staying';
  });

  const race = `another writer grew "${groupId}" at the same moment: withdrew ${gone.length} of the ${ids.length} launches that no longer fit`;
  const why = error?.message ?? 'the rest run already';
  const message = staying.length > 0 ? `${race} (${why})` : race;
  context.emit({ type: 'warning', groupId, message });
  return {
    gone: new Set(gone),
    inDoubt: new Set(error?.effect === 'unknown' ? staying : []),
    failure: { code: error?.code ?? 'conflict', message },
    settledAt: excess.settledAt,
  };
}

/** The operation of an increase that keeps only some of its machines. */
function shortOf(group: GroupRunner, { ticket, to }: Share, kept: string[], failure: Failure) {
  const part = { from: to - kept.length, to, expectation: ticket.expectation };
  return operationOf(group, part, { token: ticket.cloudToken, machineIds: kept, failure });
}

/** The outcome of a `growTo` that was planned again, with the machines that it had kept. */
function joined(
  group: GroupRunner,
  { ticket, to, ids }: Share,
  last: Operation | CloudError,
): Operation | CloudError {
  if (last instanceof CloudError)
    return reviseError(last, {
      effect: last.effect === 'none' ? 'partial' : last.effect,
      accepted: [...ids, ...(last.accepted ?? [])],
    });
  const machineIds = [...ids, ...(last.instanceIds ?? [])];
  const wanted = ids.length + last.to - last.from;
  // They bear the claims of several writes, which all have this size.
  const claim = { id: `growTo ${to}`, size: to };
  const part = { from: to - wanted, to, expectation: { ...ticket.expectation, wanted, claim } };
  return operationOf(group, part, { machineIds });
}

/** As `commit`, but each caller ends with what it would have got, had the writers taken turns. */
export async function commitInTurn(
  group: GroupRunner,
  session: Session,
  requests: Requests,
  { dryRun = false, round = 1 } = {},
): Promise<Outcomes> {
  const { clock, closing } = group.context;
  const outcomes = await commit(group, session, requests, dryRun);
  const shares = group.env.canAdd ? sharesOf(group, requests, outcomes) : [];
  if (shares.every(({ ids }) => ids.length === 0)) return outcomes;
  // It goes on when the callers have left, who would never hear of the machines.
  const withdrawal = await withSignals([closing, session.lost], ({ signal }) =>
    withdrawExcess(group, sessionOf(signal, session.lost), shares),
  ).catch(() => undefined);
  if (!withdrawal) return outcomes;

  const { gone, inDoubt, failure, settledAt } = withdrawal;
  const again: Share[] = [];
  for (const share of shares) {
    const { caller, request, ids } = share;
    const kept = ids.filter((id) => !gone.has(id));
    if (ids.some((id) => inDoubt.has(id)))
      outcomes.set(caller, reviseError(failure, { effect: 'unknown' }));
    // Even a `growTo` that has lost nothing may have counted on machines that went.
    else if (request.kind === 'growTo' || (kept.length === 0 && ids.length > 0))
      again.push({ ...share, ids: kept });
    else if (kept.length < ids.length) outcomes.set(caller, shortOf(group, share, kept, failure));
  }

  for (const { caller, ids } of again) if (ids.length === 0) caller.noteRefused();
  // Otherwise it would count on launches that a rival is about to withdraw.
  if (again.some(({ request }) => request.kind === 'growTo'))
    await clock.sleep(Math.max(0, settledAt - clock.now()), session.signal).catch(() => {});
  const next = new Map(again.map(({ caller, request }) => [caller, request]));
  const later =
    next.size > 0 && round < MOST_ROUNDS
      ? await commitInTurn(group, session, next, { round: round + 1 })
      : undefined;
  for (const share of again) {
    const last = later?.get(share.caller) ?? reviseError(failure, { effect: 'none' });
    outcomes.set(share.caller, share.ids.length > 0 ? joined(group, share, last) : last);
  }
  return outcomes;
}
