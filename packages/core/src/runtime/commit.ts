// The path of every write: read, plan, send, and answer each caller.
import { randomUUID } from 'node:crypto';
import type { Operation } from '../api/node-group.js';
import { retry, type RetryPolicy } from '../calls/retry.js';
import { CloudError, type ErrorCode, reviseError, toCloudError } from '../errors.js';
import { infer, shareOfError, shareOfReceipt } from '../model/answer.js';
import { isFinishDue } from '../model/chores.js';
import { isOffered } from '../model/group.js';
import { batchIdOf } from '../model/launches.js';
import { judgePeek, questionFor, type Verdict } from '../model/peek.js';
import { type Plan, plan, writesForAll } from '../model/plan.js';
import type { Reading } from '../model/reading.js';
import { issueOperation, type Receipt } from '../model/ticket.js';
import { isStuckOn, mayPlanFrom, untrustedUntil } from '../model/trust.js';
import { grows, heedsProtection, type Request, type Write } from '../model/write.js';
import type { Planned, Surroundings } from '../model/writes/kind.js';
import type { Caller } from './caller.js';
import { askAboutStrangers, askProtection, membershipOf } from './questions.js';
import type { Outcomes, Requests, Session } from './queue.js';
import type { GroupRunner } from './runner.js';

// Long enough in all for a lagging read to catch up with another writer.
const REPLANNING: RetryPolicy = {
  retries: 5,
  firstDelayMs: 500,
  factor: 2,
  jitter: 0.2,
  longestWaitMs: 10_000,
};
/** How long a write waits for reads to show what it ran into, within Cluster Autoscaler's 5 s. */
const CATCH_UP_MS = 3500;
/** Refusals that are about the moment, not about what was asked. */
const PASSING_REFUSALS = new Set<ErrorCode>(['conflict', 'throttled']);

const stillWaiting = (requests: Requests): [Caller, Request][] =>
  [...requests].filter(([caller]) => caller.isWaiting);

function assertOffered({ id, model }: GroupRunner): void {
  if (isOffered(model)) return;
  const why = model.exists ? 'is no longer managed' : 'does not exist';
  throw new CloudError('not-found', `"${id}" ${why}`);
}

/** The read that a write starts from. It begins after the requests came. */
export async function readForWrite(
  group: GroupRunner,
  session: Session,
  requests: readonly Request[] = [],
  { mayFinish = false, isOutdated = (): boolean => false } = {},
): Promise<void> {
  const { signal } = session;
  const mayPlan = (isCurrent: boolean): boolean =>
    !isOutdated() && mayPlanFrom(group.model, requests, isCurrent, group.env);
  assertOffered(group);
  // No refresh finishes a busy group's clean-up, which may be what keeps the surplus that we wait out.
  let finishes = false;
  await group.readFresh(signal, (isCurrent) => {
    if (mayPlan(isCurrent)) return true;
    return (finishes = mayFinish && isCurrent && isFinishDue(group.model));
  });
  if (finishes) {
    session.hasWritten = true;
    // If it fails, the group stays unfinished, and a refresh tries again.
    await group.tend('finish', signal).catch(() => {});
    await group.readFresh(signal, mayPlan);
  }
  session.assertOpen();
  assertOffered(group);
}

export const operationOf = (group: GroupRunner, part: Planned, receipt: Receipt): Operation =>
  issueOperation(group.id, part, receipt, {
    cloud: group.context.driver.name,
    visibleAt: group.context.clock.now() + group.env.readLagMs,
  });

interface Attempt {
  readonly dryRun?: boolean;
  readonly peek?: Reading;
  /** The id for a write that adds `count` machines. */
  readonly addId: (count: number) => string;
}

/** A refused increase is sent again under its old id, so that a driver that erred cannot double it. */
function addIds(): Attempt['addId'] {
  const ids = new Map<number, string>();
  return (count) => {
    // Machines are named after it, and names settle a race. A test can seed the global `crypto`.
    const id = ids.get(count) ?? batchIdOf(crypto.randomUUID(), 0);
    ids.set(count, id);
    return id;
  };
}

/** A write of unknown effect is never sent again: a read tells what it did. */
async function sendOnce(
  group: GroupRunner,
  write: Write,
  { peek, addId }: Attempt,
): Promise<Receipt | CloudError> {
  const { env } = group;
  const size = env.target.cloudTargetAfter(group.model, write, env);
  const adds = write.kind === 'raise' && (env.canAdd || !env.target.outlastsFailure);
  const writeId = adds ? (write.launchId ?? addId(write.to - write.from)) : randomUUID();
  const answer = await group.send(write, { size, writeId, peek });
  if (!(answer instanceof CloudError) || answer.effect !== 'unknown') return answer;
  try {
    await group.readFresh(group.context.closing);
  } catch {
    return answer;
  }
  return infer(write, { size, writeId }, group.model.reading, answer);
}

/** The refusal after which the group is read again, once its list of machines can be trusted. */
const unsteady = ({ id, context }: GroupRunner, until: number): CloudError =>
  new CloudError(
    'conflict',
    `"${id}" keeps changing, so its placeholders cannot be told from new machines`,
    { retryAfterMs: Math.max(0, until - context.clock.now()) },
  );

/** Returns the cloud's refusal if it changed nothing, and otherwise each caller's outcome. */
async function carryOut(
  group: GroupRunner,
  session: Session,
  { write, planned, refused }: Plan<Caller>,
  attempt: Attempt,
): Promise<Outcomes | CloudError> {
  session.assertOpen();
  let reply: Receipt | CloudError = {};
  // No await may come between the plan and the sending, or two groups could pass a resource limit.
  if (write && !attempt.dryRun) {
    const until = write.kind === 'cancel' ? untrustedUntil(group.model, group.env) : undefined;
    if (until !== undefined) return unsteady(group, until);
    for (const caller of planned.keys()) caller.noteSent();
    reply = await sendOnce(group, write, attempt);
    if (reply instanceof CloudError && reply.effect === 'none') {
      for (const caller of planned.keys()) caller.noteRefused();
      return reply;
    }
    session.hasWritten = true;
  }

  const outcomes: Outcomes = new Map(refused);
  for (const [caller, part] of planned) {
    const share =
      reply instanceof CloudError
        ? shareOfError(reply, part.machineIds)
        : shareOfReceipt(reply, write, part);
    outcomes.set(caller, share instanceof CloudError ? share : operationOf(group, part, share));
  }
  return outcomes;
}

/** A peek can only let a write through. A read decides whatever is refused, or needs no write. */
async function tryOnPeek(
  group: GroupRunner,
  session: Session,
  asked: readonly Request[],
  planNow: () => Plan<Caller>,
  attempt: Attempt,
): Promise<Outcomes | CloudError | undefined> {
  const judge = (peek: Reading): Verdict => judgePeek(group.model, peek, asked, group.env);
  assertOffered(group);
  const ask = (now: number) => questionFor(group.model, asked, now, group.env);
  const peek = await group.peekFresh(session.signal, ask, judge);
  if (!peek) return undefined;
  assertOffered(group);
  const draft = judge(peek) === 'go' && planNow();
  if (draft && writesForAll(draft)) return carryOut(group, session, draft, { ...attempt, peek });
  // If the caller cannot wait for the read that follows, the next refresh makes it.
  group.apply({ type: 'read-wanted' });
  return undefined;
}

/** Carries out requests of one kind as one write. A caller that has left gets no outcome. */
export async function commit(
  group: GroupRunner,
  session: Session,
  requests: Requests,
  dryRun?: boolean,
): Promise<Outcomes> {
  const { fleet, context } = group;
  const { signal } = session;
  const asked = [...requests.values()];
  const named = asked.flatMap((request) => ('ids' in request ? request.ids : []));
  const reportedTarget = group.model.targetSize;
  let refusal: CloudError | undefined;
  const catchUpUntil = context.clock.now() + Math.min(CATCH_UP_MS, group.env.readLagMs);
  /** What the writes that met a conflict were planned from. */
  const conflicts: Reading[] = [];
  const isOutdated = (): boolean =>
    context.clock.now() < catchUpUntil && isStuckOn(group.model, conflicts);
  const when = (error: CloudError): boolean =>
    error === refusal && PASSING_REFUSALS.has(error.code);

  try {
    const surroundings: Surroundings = {
      reportedTarget,
      ...membershipOf(group),
      checkBudget: asked.some(grows) ? await fleet.budget.prepare(group, signal) : undefined,
    };
    const attempt = { dryRun, addId: addIds() };
    const planNow = (protectedIds?: ReadonlySet<string>): Plan<Caller> =>
      plan(group.model, stillWaiting(requests), group.env, { ...surroundings, protectedIds });
    const tryOnRead = async (): Promise<Outcomes | CloudError> => {
      await readForWrite(group, session, asked, { mayFinish: !dryRun, isOutdated });
      // The question takes time, after which the read is no longer fresh.
      if (!refusal && (await askAboutStrangers(group, named, signal)))
        await readForWrite(group, session, asked);
      const asksProtection = group.driver.protectedAmong && asked.some(heedsProtection);
      const protectedIds = asksProtection ? await askProtection(group, asked, signal) : undefined;
      return carryOut(group, session, planNow(protectedIds), attempt);
    };
    return await retry({ policy: REPLANNING, clock: context.clock, signal, when }, async () => {
      const mayPeek = group.driver.peek && !refusal && !dryRun;
      const result =
        (mayPeek && (await tryOnPeek(group, session, asked, planNow, attempt))) ||
        (await tryOnRead());
      if (!(result instanceof CloudError)) return result;
      const isConflict = result.code === 'conflict' && result.retryAfterMs === undefined;
      if (isConflict) conflicts.push(group.model.reading);
      // The first needs no pause: the next read shows what the other writer did, unless it lags.
      const atOnce = isConflict && (!refusal || isOutdated());
      refusal = atOnce ? reviseError(result, { retryAfterMs: 0 }) : result;
      throw refusal;
    });
  } catch (thrown) {
    const error = toCloudError(thrown);
    const waiting = stillWaiting(requests);
    const oneMayBeAtFault = error === refusal && waiting.length > 1 && !when(error);
    const outcomes: Outcomes = new Map();
    for (const [caller, request] of waiting) {
      const alone = oneMayBeAtFault && (await commit(group, session, new Map([[caller, request]])));
      outcomes.set(caller, (alone && alone.get(caller)) || error);
    }
    return outcomes;
  }
}
