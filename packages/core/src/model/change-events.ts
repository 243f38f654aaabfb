import type { ProviderEvent } from '../api/events.js';
import type { Instance } from '../api/node-group.js';
import type { Failure } from '../errors.js';
import type { GroupModel } from './group.js';
import type { Member } from './member.js';

function removalEvent(
  groupId: string,
  { instance, deletedByUs }: Member,
  now: number,
): ProviderEvent {
  const event = { type: 'instance-removed', groupId, instance } as const;
  const { kind, at = Infinity } = instance.notice ?? {};
  if (deletedByUs) return { ...event, cause: 'deleted' };
  const hasStruck = kind === 'interruption' || (kind === 'maintenance' && at <= now);
  return hasStruck ? { ...event, cause: kind } : event;
}

/** One `launch-failed` for each reason that is new on some instance. */
export function failureEvents(
  groupId: string,
  before: readonly Instance[],
  after: readonly Instance[],
): ProviderEvent[] {
  const known = new Set(before.filter(({ failure }) => failure).map(({ id }) => id));
  const byMessage = new Map<string, { failure: Failure; instanceIds: string[] }>();
  for (const { id, failure } of after) {
    if (!failure || known.has(id)) continue;
    const entry = byMessage.get(failure.message) ?? { failure, instanceIds: [] };
    entry.instanceIds.push(id);
    byMessage.set(failure.message, entry);
  }
  return Array.from(byMessage.values(), (entry) => ({ type: 'launch-failed', groupId, ...entry }));
}

/** The events that lead from one view of a group to the next. */
export function changeEvents(
  groupId: string,
  before: GroupModel,
  after: GroupModel,
  cause: 'write' | 'read',
): ProviderEvent[] {
  const events: ProviderEvent[] = [];
  if (before.targetSize !== after.targetSize) {
    events.push({
      type: 'target-changed',
      groupId,
      from: before.targetSize,
      to: after.targetSize,
      cause,
    });
  }

  const unmatched = new Map(Array.from(before.members.values(), (it) => [it.instance.id, it]));
  for (const { instance } of after.members.values()) {
    const { state: previousState, notice } = unmatched.get(instance.id)?.instance ?? {};
    unmatched.delete(instance.id);
    if (previousState !== instance.state)
      events.push({ type: 'instance-changed', groupId, instance, previousState });
    if (instance.notice && instance.notice.kind !== notice?.kind)
      events.push({ type: 'instance-notice', groupId, instance });
  }
  for (const member of unmatched.values())
    events.push(removalEvent(groupId, member, after.reading.began.at));
  return [...events, ...failureEvents(groupId, before.nodes, after.nodes)];
}

export const warningEvents = (
  groupId: string,
  before: readonly string[],
  after: readonly string[],
): ProviderEvent[] =>
  after
    .filter((message) => !before.includes(message))
    .map((message) => ({ type: 'warning', groupId, message }));
