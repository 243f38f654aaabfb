// What the cloud's answer to a write does to the model, and means to its callers.
import { CloudError, reviseError, toFailure } from '../errors.js';
import type { Accepted } from '../spi/replies.js';
import { changeEvents } from './change-events.js';
import {
  type Change,
  type Env,
  type GroupModel,
  liveCount,
  withNodes,
  withWrites,
} from './group.js';
import { openOperation, POLL_INTERVAL_MS } from './operations.js';
import { passToSurplus, resize } from './ownership.js';
import type { Moment, Reading } from './reading.js';
import { unreadWrites } from './recent-writes.js';
import type { Receipt } from './ticket.js';
import type { SentWrite, Write } from './write.js';
import type { Planned } from './writes/kind.js';
import { kindOf } from './writes/kinds.js';

interface Timing {
  readonly sent: Moment;
  readonly answeredAt: number;
  /** What the write was sent on, if not the last read. */
  readonly peek?: Reading;
}

/** Remembers a write, so that no read from before it is believed. */
function record(model: GroupModel, cause: SentWrite): GroupModel {
  const { write, targetAfter } = cause;
  const kept = model.writes.recent.filter((it) => !kindOf(write).replaces?.(write, it.write));
  return withWrites(model, { recent: [...kept, cause], expectedTarget: targetAfter });
}

function sentWrite(
  model: GroupModel,
  write: Write,
  { peek, ...timing }: Timing,
  env: Env,
): SentWrite {
  // After a write that no read has shown, the version is not known, and a peek's target may trail it.
  const isRead = unreadWrites(model).length === 0;
  const found = peek ?? (isRead ? model.reading : undefined);
  const target = (isRead ? peek?.target : undefined) ?? model.writes.expectedTarget;
  const before = { target, version: found?.snapshot.version };
  return { write, ...timing, before, targetAfter: env.target.cloudTargetAfter(model, write, env) };
}

/** Shows an accepted write at once. */
function show(before: GroupModel, cause: SentWrite, accepted: Accepted, env: Env): GroupModel {
  const { write, sent, answeredAt: now } = cause;
  const model = kindOf(write).show?.(before, cause, accepted, env) ?? before;
  // The target does not fall for these, so something takes their place.
  const left = [...('keepTarget' in write ? write.keepTarget : [])].flatMap((id) => {
    const key = env.machineKey(id) ?? id;
    const counted = before.members.get(key)?.instance.countsTowardTarget;
    return counted ? [{ key, claim: model.members.get(key)?.claim }] : [];
  });
  const askedAt = Math.max(model.failures.cleanFrom, sent.at);
  const matching = { model, arrived: [], left, askedAt, now };
  const matched = passToSurplus(resize(matching, write.to - liveCount(model), env), Infinity);
  return withNodes({ ...matched.model, targetSize: write.to });
}

/** The target that the cloud was left with. */
function targetLeft(model: GroupModel, write: Write, accepted: Accepted, env: Env): number {
  const { targetSize, machineIds } = accepted;
  if (targetSize !== undefined)
    return write.to + targetSize - env.target.cloudTargetAfter(model, write, env);
  return write.kind === 'raise' && write.atOnce && machineIds
    ? write.from + machineIds.length
    : write.to;
}

function accept(
  before: GroupModel,
  planned: Write,
  accepted: Accepted,
  timing: Timing,
  env: Env,
): Change {
  const { token, retryAfterMs = POLL_INTERVAL_MS, machineIds, failure } = accepted;
  const write = { ...planned, to: targetLeft(before, planned, accepted, env) };
  let cause: SentWrite = { ...sentWrite(before, write, timing, env), lastMade: machineIds?.at(-1) };
  const unmade =
    write.kind === 'raise' && machineIds && failure
      ? write.to - write.from - write.spares.length - machineIds.length
      : 0;
  if (unmade > 0 && !env.target.outlastsFailure)
    cause = { ...cause, targetAfter: cause.targetAfter - unmade };

  let model = show(record(before, cause), cause, accepted, env);
  if (token !== undefined) {
    const pollAt = timing.answeredAt + retryAfterMs;
    const removing = write.kind === 'remove' ? [...write.machines.keys()] : undefined;
    model = openOperation(
      model,
      { token, cause, removing, startedAt: timing.sent.at, pollAt },
      env,
    );
  }
  const { groupId } = env;
  const events = changeEvents(groupId, before, model, 'write');
  // The cloud has taken the rest off its target, so no placeholder can bear the failure.
  if (failure && write.to < planned.to && unmade <= 0)
    events.push({ type: 'launch-failed', groupId, failure: toFailure(failure), instanceIds: [] });
  const kept = write.kind === 'raise' ? write.from - before.targetSize : write.to - planned.to;
  if (kept > 0) {
    const message = `"${groupId}" had ${kept} more machines than its target, which was raised to keep them`;
    events.push({ type: 'warning', groupId, message });
  }
  return { model, events };
}

/** The part of a write that reached only the machines in `ids`, if it is one that names machines. */
function narrow(write: Write, ids: readonly string[] = []): Write | undefined {
  if (!('machines' in write)) return undefined;
  const reached = new Set(ids);
  const machines = new Map([...write.machines].filter(([, { id }]) => reached.has(id)));
  return kindOf(write).narrow?.(write, machines);
}

/** A partial effect tells nothing unless the write names machines. */
export const clarify = (write: Write, error: CloudError): CloudError =>
  error.effect === 'partial' && !('machines' in write)
    ? reviseError(error, { effect: 'unknown' })
    : error;

export function takeAnswer(
  model: GroupModel,
  write: Write,
  answer: Accepted | CloudError,
  timing: Timing,
  env: Env,
): Change {
  const released = withWrites(model, { reservedSize: 0 });
  if (!(answer instanceof CloudError)) return accept(released, write, answer, timing, env);
  if (answer.effect === 'none') return { model: released };
  const part = answer.effect === 'partial' ? narrow(write, answer.accepted) : undefined;
  if (part) return accept(model, part, {}, timing, env);
  const cause = { ...sentWrite(model, write, timing, env), inDoubt: true };
  const recorded = record(model, cause);
  return { model: kindOf(write).suspect?.(recorded, cause, env) ?? recorded };
}

/** What a later read says of a write of unknown effect, which was to leave the cloud's target at `size`. */
export function infer(
  write: Write,
  { size, writeId }: { size: number; writeId: string },
  reading: Reading,
  error: CloudError,
): Receipt | CloudError {
  const { target, machines } = reading;
  const told = kindOf(write).infer?.(write, reading, error, writeId);
  if (told) return told;
  if (!('machines' in write)) return target === size ? { inferred: true } : error;
  const reached = [...write.machines].filter(([key]) =>
    kindOf(write).showsOn?.(write, machines.get(key)),
  );
  if (reached.length === write.machines.size) return { inferred: true };
  if (reached.length === 0) return error;
  return reviseError(error, { effect: 'partial', accepted: reached.map(([, { id }]) => id) });
}

/** One request's share of a failed write. It has succeeded if the write reached all its machines. */
export function shareOfError(
  error: CloudError,
  machineIds: readonly string[] | undefined,
): Receipt | CloudError {
  if (!machineIds) return error;
  const reached = new Set(error.accepted);
  const accepted = machineIds.filter((id) => reached.has(id));
  if (accepted.length === machineIds.length) return {};
  if (error.effect === 'unknown') return reviseError(error, { accepted });
  return reviseError(error, { effect: accepted.length > 0 ? 'partial' : 'none', accepted });
}

/** One request's share of an accepted write. The machines of a merged launch are dealt out in order. */
export function shareOfReceipt(receipt: Receipt, write: Write | undefined, part: Planned): Receipt {
  if (part.receipt) return part.receipt;
  if (write?.kind !== 'raise' || !receipt.machineIds) return receipt;
  if (!part.write) return { token: receipt.token };
  const first = write.from + write.spares.length;
  const [start, end] = [Math.max(0, part.from - first), part.to - first];
  const machineIds = receipt.machineIds.slice(start, end);
  const isShort = machineIds.length < end - start;
  return { ...receipt, machineIds, failure: isShort ? receipt.failure : undefined };
}
