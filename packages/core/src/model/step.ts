// The one way in which a group's model changes.
import type { Instance } from '../api/node-group.js';
import { CloudError } from '../errors.js';
import type { Bounds } from '../parse/node-group-spec.js';
import type { Accepted, PollResult } from '../spi/replies.js';
import type { MachineNews } from '../spi/snapshot.js';
import { takeAnswer } from './answer.js';
import { adopt, believe, type Departure } from './believe.js';
import { failureEvents, warningEvents } from './change-events.js';
import {
  type Change,
  type Env,
  type GroupModel,
  withOperations,
  withReads,
  withWrites,
} from './group.js';
import { hear } from './hear.js';
import { claimDealt } from './holdings.js';
import { endOf, endOperation, openOperation, POLL_INTERVAL_MS, pollLater } from './operations.js';
import type { Moment, Reading } from './reading.js';
import type { Growth, Ticket } from './ticket.js';
import { isLagging, isOvertaken } from './trust.js';
import { isSettled, warningsOf } from './view.js';
import type { Write } from './write.js';
import { failRemoval } from './writes/remove.js';

/** Something that has happened to a group. */
export type Input =
  | { readonly type: 'read-wanted' }
  | { readonly type: 'reading'; readonly began: Moment }
  | {
      readonly type: 'read';
      readonly began: Moment;
      /** Whether a read was due when this one began. */
      readonly wasDue: boolean;
      readonly result: Reading | CloudError | 'aborted';
    }
  /** A refresh has stopped waiting for a read, which goes on. */
  | { readonly type: 'overdue'; readonly began: Moment; readonly error: CloudError }
  /** A listing has shown the revision that the model has. */
  | { readonly type: 'unchanged'; readonly began: Moment }
  /** Creating, deleting or cleaning up a group is a call with no `write`. */
  | { readonly type: 'sending'; readonly write?: Write }
  | {
      readonly type: 'answered';
      readonly write?: Write;
      readonly answer?: Accepted | CloudError;
      readonly peek?: Reading;
    }
  | { readonly type: 'following' | 'polling'; readonly token: string }
  | { readonly type: 'polled'; readonly token: string; readonly result: PollResult }
  | { readonly type: 'resent'; readonly ids: readonly string[]; readonly error?: CloudError }
  /** These instances have been dealt to the ticket, and its waiter is told of them. */
  | {
      readonly type: 'dealt';
      readonly ticket: Ticket<Growth>;
      readonly instances: readonly Instance[];
    }
  /** A replacement has restored the target, or has given up. */
  | { readonly type: 'replaced' }
  | { readonly type: 'heard'; readonly news: MachineNews }
  | { readonly type: 'bounded'; readonly bounds: Bounds }
  | { readonly type: 'created' | 'vanished' | 'offered' | 'dropped' };

export interface Step extends Change {
  /** What became of a read. */
  readonly verdict?: 'believed' | 'overtaken' | 'lagging' | 'failed';
  /** Present after each believed read. */
  readonly departures?: readonly Departure[];
}

export function firstModel(reading: Reading, bounds: Bounds, now: number, env: Env): GroupModel {
  const { at, order } = reading.began;
  const empty: GroupModel = {
    exists: true,
    managed: false,
    bounds,
    reading,
    targetSize: 0,
    members: new Map(),
    placeholders: [],
    nodes: [],
    withheld: [],
    disputed: [],
    stuckWarnings: [],
    reads: {
      observedAt: at,
      attemptedAt: at,
      previousAt: at,
      shownOrder: order,
      due: false,
      newUntil: -Infinity,
      steadySince: now,
      launchSuspectedUntil: -Infinity,
      movements: [],
    },
    writes: { reservedSize: 0, heldSize: 0, recent: [], expectedTarget: 0 },
    operations: { open: [], ended: [], resending: 0 },
    failures: { late: [], shownOrder: 0, cleanFrom: -Infinity },
    launches: [],
  };
  return adopt(empty, reading, now, env);
}

function failRead(before: GroupModel, began: Moment, error: CloudError, env: Env): Step {
  const isMissing = error.code === 'not-found';
  if (isMissing && began.at < before.reads.newUntil) return { model: before, verdict: 'lagging' };
  if (isOvertaken(before, began)) return { model: before, verdict: 'failed' };
  const model = withReads(before, { error });
  if (isMissing) return { model: { ...model, exists: false }, verdict: 'failed' };
  const events = [{ type: 'refresh-failed', groupId: env.groupId, error } as const];
  return { model, events, verdict: 'failed' };
}

function takeRead(model: GroupModel, input: Input & { type: 'read' }, now: number, env: Env): Step {
  const { began, wasDue, result } = input;
  // This read is discarded. If one was due, it still is.
  const discarded = withReads(model, { due: model.reads.due || wasDue });
  if (result === 'aborted') return { model: discarded, verdict: 'failed' };
  if (result instanceof CloudError) return failRead(model, began, result, env);
  if (isOvertaken(model, began)) return { model: discarded, verdict: 'overtaken' };
  if (isLagging(model, result, env))
    return { model: withReads(model, { due: true, lagging: result }), verdict: 'lagging' };
  return { ...believe(model, result, now, env), verdict: 'believed' };
}

export function step(model: GroupModel, input: Input, now: Moment, env: Env): Step {
  const { groupId } = env;
  switch (input.type) {
    case 'read-wanted':
      return { model: withReads(model, { due: true }) };
    case 'reading':
      return { model: withReads(model, { attemptedAt: input.began.at, due: false }) };
    case 'read':
      return takeRead(model, input, now.at, env);
    case 'overdue':
      return failRead(model, input.began, input.error, env);
    case 'unchanged': {
      if (model.reads.error || !isSettled(model)) return { model };
      const observedAt = Math.max(model.reads.observedAt, input.began.at);
      return { model: withReads(model, { observedAt }) };
    }

    case 'sending': {
      const { write } = input;
      const reservedSize = write?.kind === 'raise' ? write.to : model.writes.reservedSize;
      const isHeld = write?.kind === 'remove' && write.replace && write.to < write.from;
      const heldSize = Math.max(model.writes.heldSize, isHeld ? write.from : 0);
      return { model: withWrites(model, { inFlight: now, reservedSize, heldSize }) };
    }
    case 'answered': {
      const { write, answer = {}, peek } = input;
      const timing = { sent: model.writes.inFlight ?? now, answeredAt: now.at, peek };
      const idle = withWrites(model, { inFlight: undefined });
      const due = withReads(idle, { shownOrder: now.order, due: true, lagging: undefined });
      return write ? takeAnswer(due, write, answer, timing, env) : { model: due };
    }

    case 'following': {
      const operation = { token: input.token, startedAt: now.at, pollAt: now.at };
      return { model: endOf(model, input.token) ? model : openOperation(model, operation, env) };
    }
    case 'polling':
      return { model: pollLater(model, input.token, now.at + POLL_INTERVAL_MS) };
    case 'polled': {
      const { token, result } = input;
      if (result.status === 'running') {
        const pollAt = now.at + (result.retryAfterMs ?? POLL_INTERVAL_MS);
        return { model: pollLater(model, token, pollAt) };
      }
      const operation = model.operations.open.find((open) => open.token === token);
      return operation ? endOperation(model, operation, result, now.at, env) : { model };
    }
    case 'resent': {
      const next = withOperations(model, { resending: model.operations.resending - 1 });
      return input.error ? failRemoval(next, groupId, input.ids, input.error) : { model: next };
    }

    case 'replaced':
      return { model: withWrites(model, { heldSize: 0 }) };
    case 'heard':
      return hear(model, input.news, now.at, env);
    case 'dealt':
      return { model: claimDealt(model, input.ticket, input.instances, env) };
    case 'bounded':
      return { model: { ...model, bounds: input.bounds } };
    case 'created':
      return { model: withReads(model, { newUntil: now.at + env.readLagMs }) };
    case 'vanished':
      return { model: { ...model, exists: false } };
    case 'dropped':
      return { model: { ...model, managed: false } };
    case 'offered':
      return {
        model: { ...model, exists: true, managed: true },
        events: [
          { type: 'group-added', groupId },
          ...warningEvents(groupId, [], warningsOf(model)),
          ...failureEvents(groupId, [], model.nodes),
        ],
      };
  }
}
