// Two writers that add at the same moment can pass the maximum together. One then withdraws launches.
import type { Operation } from '../api/node-group.js';
import { withTimeout } from '../clock.js';
import { CloudError, type ErrorCode, type Failure, reviseError } from '../errors.js';
import { excessIn } from '../model/excess.js';
import type { Reading } from '../model/reading.js';
import { type Growth, readTicket, type Ticket } from '../model/ticket.js';
import { findNode, sizesOf } from '../model/view.js';
import { grows, type Request } from '../model/write.js';
import { Caller } from './caller.js';
import { commit, operationOf } from './commit.js';
import { type Outcomes, type Requests, type Session, sessionOf } from './queue.js';
import type { GroupRunner } from './runner.js';

/** From the increase's sending. No machine has booted by then, whatever a lagging read says. */
const LAST_WITHDRAWAL_MS = 10_000;
/** Until then a rival may withdraw instead. It may never: it may be another tool. */
const RIVALS_TURN_MS = 8000;
const PAUSE_MS = 500;
const LAST_LOOK_MS = LAST_WITHDRAWAL_MS - 2 * PAUSE_MS;
const PASSING_FAULTS = new Set<ErrorCode>(['throttled', 'unavailable', 'timeout']);

/** One request's part of the machines. */
interface Share {
  readonly caller: Caller;
  readonly request: Request;
  readonly operation: Operation;
  readonly ticket: Ticket<Growth>;
  readonly ids: readonly string[];
}

function sharesOf(requests: Requests, outcomes: Outcomes): Share[] {
  return [...requests].flatMap(([caller, request]) => {
    const operation = outcomes.get(caller);
    if (!grows(request) || operation instanceof CloudError || !operation?.instanceIds?.length)
      return [];
    const ticket = readTicket(operation) as Ticket<Growth>;
    return { caller, request, operation, ticket, ids: operation.instanceIds };
  });
}

/** A read that lists our machines shows every write before theirs, even if its target lags. */
async function readListing(
  group: GroupRunner,
  keys: readonly string[],
  signal: AbortSignal,
): Promise<Reading | undefined> {
  try {
    await group.read(signal);
  } catch (thrown) {
    if (thrown instanceof CloudError && PASSING_FAULTS.has(thrown.code)) return undefined;
    throw thrown;
  }
  const reading = group.model.reads.lagging ?? group.model.reading;
  return reading.machines.has(keys.at(-1) ?? '') ? reading : undefined;
}

/** The ids of the machines that must go. None is one that a caller has been told of. */
async function awaitExcess(
  group: GroupRunner,
  shares: readonly Share[],
  sentAt: number,
  signal: AbortSignal,
): Promise<string[]> {
  const { env, context } = group;
  const keyOf = (id: string): string => env.machineKey(id) ?? id;
  const untold = () => shares.flatMap(({ caller, ids }) => (caller.hasLeftWithResult ? [] : ids));
  const known = shares[0]?.ticket.expectation.known ?? '';
  // A replacement may have been planned above the maximum.
  const sizes = shares.map(({ operation }) => operation.to);
  const maxSize = Math.max(sizesOf(group.model, env).maxSize, ...sizes);

  for (const { caller, operation } of shares) caller.offer(operation);
  let excess: ReturnType<typeof excessIn> | undefined;
  for (; untold().length > 0; await context.clock.sleep(PAUSE_MS, signal)) {
    const reading = await readListing(group, untold().map(keyOf), signal);
    if (reading) excess = excessIn(reading, { keys: untold().map(keyOf), known, maxSize });
    if (!excess) continue;
    if (excess.keys.length === 0) break;
    for (const { caller } of shares) caller.offer(undefined);
    // The delete needs a read that is believed, and would look for one too seldom.
    const waitMs = group.model.reads.lagging ? LAST_LOOK_MS : excess.mayWait ? RIVALS_TURN_MS : 0;
    if (context.clock.now() >= sentAt + waitMs) break;
  }
  const keys = new Set(excess?.keys);
  return untold().filter((id) => keys.has(keyOf(id)));
}

/** The outcome of a request that keeps only some of its machines. */
function outcomeOf(
  group: GroupRunner,
  { request, operation: { to }, ticket }: Share,
  machineIds: string[],
  failure: Failure,
): Operation | CloudError {
  const { expectation, cloudToken: token } = ticket;
  const part = { from: to - machineIds.length, to, expectation };
  if (request.kind !== 'growTo')
    return machineIds.length > 0
      ? operationOf(group, part, { token, machineIds, failure })
      : reviseError(failure, { effect: 'none' });

  // The group is full, so it has its size.
  if (machineIds.length === 0)
    return operationOf(group, { ...part, expectation: { ...expectation, repeat: true } }, {});
  const fewer = { ...expectation, wanted: machineIds.length };
  return operationOf(group, { ...part, expectation: fewer }, { token, machineIds });
}

/** Deletes these machines, and gives the new outcome of each request that they were for. */
async function withdraw(
  group: GroupRunner,
  session: Session,
  shares: readonly Share[],
  ids: readonly string[],
): Promise<Outcomes> {
  const { id: groupId, env, context } = group;
  const caller = new Caller(undefined);
  const request = { kind: 'remove', ids, force: true, onlyLaunches: true } as const;
  const answer = (await commit(group, session, new Map([[caller, request]]))).get(caller);
  const error = answer instanceof CloudError ? answer : undefined;
  const gone = ids.filter((id) => {
    const node = findNode(group.model, id, env);
    return node ? node.state === 'deleting' : !error;
  });

  const why = gone.length < ids.length ? ` (${error?.message ?? 'the rest run already'})` : '';
  const message = `another writer grew "${groupId}" at the same moment: withdrew ${gone.length} of the ${ids.length} launches above its maximum${why}`;
  context.emit({ type: 'warning', groupId, message });

  const doubt = error?.effect === 'unknown' ? error : undefined;
  const lost = new Set(doubt ? ids : gone);
  const outcomes: Outcomes = new Map();
  for (const share of shares) {
    const kept = share.ids.filter((id) => !lost.has(id));
    if (kept.length === share.ids.length) continue;
    const outcome = doubt
      ? reviseError(doubt, { message, accepted: kept })
      : outcomeOf(group, share, kept, { code: 'out-of-bounds', message });
    outcomes.set(share.caller, outcome);
  }
  return outcomes;
}

/** As `commit`. Where it has added machines by name, it then holds them to the maximum. */
export async function commitWithinMaximum(
  group: GroupRunner,
  session: Session,
  requests: Requests,
  dryRun?: boolean,
): Promise<Outcomes> {
  const { clock, closing } = group.context;
  const outcomes = await commit(group, session, requests, dryRun);
  const shares = group.env.canAdd ? sharesOf(requests, outcomes) : [];
  const sentAt = group.model.writes.recent.at(-1)?.sent.at ?? -Infinity;
  const ms = Math.floor(sentAt + LAST_WITHDRAWAL_MS - clock.now());
  if (shares.length === 0 || ms <= 0) return outcomes;

  // Not the session's signal: callers who have left would never hear of the machines.
  const limit = { clock, ms, what: 'the withdrawal', signals: [closing, session.lost] };
  const changed = await withTimeout(limit, async (signal) => {
    const ids = await awaitExcess(group, shares, sentAt, signal);
    return ids.length > 0 ? withdraw(group, sessionOf(signal, session.lost), shares, ids) : [];
  }).catch(() => []);
  return new Map([...outcomes, ...changed]);
}
