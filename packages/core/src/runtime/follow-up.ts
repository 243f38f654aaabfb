// Brings a group up to date. There is no background work: long operations advance only here.
import { abortable, throwIfAborted } from '../abort.js';
import { withTimeout } from '../clock.js';
import { toCloudError } from '../errors.js';
import { isFinishDue, isPollDue, isReadDue } from '../model/chores.js';
import type { RequestOf } from '../model/write.js';
import { readForWrite } from './commit.js';
import type { GroupRunner, ListedRead } from './runner.js';
import { submit } from './submit.js';

/** A clean-up must not hold a refresh for as long as another replica holds the lock. */
const FINISH_TIMEOUT_MS = 60_000;

interface UpdateOptions {
  readonly force?: boolean;
  readonly listed?: ListedRead;
  readonly watchedTtlMs?: number;
}

async function resend(
  group: GroupRunner,
  request: RequestOf<'remove'>,
  signal: AbortSignal,
): Promise<void> {
  const { ids } = request;
  const wasIdle = group.queue.isIdle;
  const resent = Promise.resolve()
    .then(() => submit(group, request))
    .then(
      () => group.apply({ type: 'resent', ids }),
      (thrown: unknown) => group.apply({ type: 'resent', ids, error: toCloudError(thrown) }),
    );
  // Behind other work it is not awaited: that work may be the caller of this very update.
  if (wasIdle) await abortable(resent, signal);
}

/** Returns whether any operation has ended. */
async function pollDue(group: GroupRunner, signal: AbortSignal): Promise<boolean> {
  let anyEnded = false;
  for (const { token } of group.model.operations.open) {
    if (!isPollDue(group.model, token, group.context.clock.now())) continue;
    const result = await group.poll(token, signal);
    const { open } = group.model.operations;
    const change = group.apply({ type: 'polled', token, result });
    anyEnded ||= change.model.operations.open.length < open.length;
    if (change.resend) await resend(group, change.resend, signal);
  }
  return anyEnded;
}

/** Has the driver complete what the last read found unfinished, if the group is not busy. */
export async function finish(group: GroupRunner, caller: AbortSignal): Promise<void> {
  const { id: groupId, queue, context } = group;
  if (!isFinishDue(group.model) || !queue.isIdle || !context.mayWrite) return;
  const limit = { clock: context.clock, ms: FINISH_TIMEOUT_MS, what: 'it', signals: [caller] };
  try {
    await withTimeout(limit, (signal) =>
      queue.alone({ signal }, async (session) => {
        await readForWrite(group, session);
        session.hasWritten = true;
        if (isFinishDue(group.model)) await group.tend('finish', session.signal);
      }),
    );
  } catch (thrown) {
    const message = `a clean-up in "${groupId}" will be tried again: ${toCloudError(thrown).message}`;
    if (!caller.aborted) context.emit({ type: 'warning', groupId, message });
  }
}

/** Rejects only if aborted. A failed read shows in the group's health. */
export async function update(
  group: GroupRunner,
  signal: AbortSignal,
  { force, listed, watchedTtlMs }: UpdateOptions = {},
): Promise<void> {
  const anyEnded = await pollDue(group, signal);
  if (force || isReadDue(group.model, group.context.clock.now(), group.env, watchedTtlMs)) {
    // An operation just ended, so the listing is stale: read the group directly.
    const isCurrent = await group.read(signal, anyEnded ? undefined : listed).catch(() => false);
    if (isCurrent) {
      await pollDue(group, signal);
      await finish(group, signal);
    }
  }
  throwIfAborted(signal);
}
