// What the commands that change a group share: the dry run, the report, and the wait with its progress.
import {
  CloudError,
  type CloudProvider,
  type NodeGroup,
  type Operation,
  type ProviderEvent,
  waitFor,
  type WaitResult,
  type WriteOptions,
} from '@nodegroups/core';
import { quote } from '@nodegroups/core/driver';
import { type Command, Option } from 'commander';
import { durationMs } from './arguments.js';
import { seeCleanUpThrough } from './clean-up.js';
import { findGroup } from './group-names.js';
import type { Access, Invocation } from './invocation.js';
import { addLockFlags, type LockFlags, lockFrom } from './kubernetes.js';
import { nodeName } from './node-names.js';
import { statusOf } from './node-status.js';
import { type OutputFlags, outputOption } from './output/terminal.js';
import { count, describeFailure, describePhase, oneLine, stopwatch } from './output/text.js';
import { assertAllLaunched, isPlain, stayUntilShown } from './plain-groups.js';
import { warningsAbout } from './warnings.js';

export interface ChangeFlags extends OutputFlags, LockFlags {
  readonly dryRun?: boolean;
  readonly wait?: boolean;
  readonly timeout: number;
}

export interface Written {
  readonly operation: Operation;
  /** A sentence that says what was done, or in a dry run what would be. */
  readonly summary: string;
  /** More for `-o json`. */
  readonly details?: object;
}

export interface Change {
  readonly groupId: string;
  /** What a machine is once the change is complete. */
  readonly goal: 'running' | 'gone' | 'replaced' | 'stopped';
  /** It may cancel placeholders, which the cloud needs tidying after. */
  readonly cancelsPlaceholders?: boolean;
  write(session: Session, options: WriteOptions): Promise<Written>;
}

export const timeoutOption = (description: string): Option =>
  new Option('--timeout <duration>', description).argParser(durationMs).default(15 * 60_000, '15m');

export function addChangeFlags(command: Command): Command {
  command
    .option('--dry-run', 'check it against the cloud, and change nothing')
    .addOption(new Option('--wait', 'follow the machines to the end').conflicts('dryRun'))
    .addOption(timeoutOption('how long to wait'))
    .addOption(outputOption());
  return addLockFlags(command);
}

function progressOf(event: ProviderEvent): string | undefined {
  switch (event.type) {
    case 'instance-changed':
      return `${nodeName(event.groupId, event.instance)} ${statusOf(event.instance)}`;
    case 'instance-removed':
      return `${nodeName(event.groupId, event.instance)} gone`;
    case 'instance-notice':
      return `${nodeName(event.groupId, event.instance)} has a notice: ${event.instance.notice?.kind}`;
    case 'launch-failed':
    case 'delete-failed':
    case 'start-failed':
    case 'stop-failed':
      return `${event.type.replace('-', ' ')}: ${event.failure.cloudCode ?? event.failure.code}`;
    case 'refresh-failed':
      return `cannot read the group: ${describeFailure(event.error)}`;
    default:
      return undefined;
  }
}

function shortfallError({ status, shortfall, failure }: WaitResult, change: Change): CloudError {
  const when = status === 'timed-out' ? 'timed out with ' : '';
  const why = failure ? `: ${describeFailure(failure)}` : '';
  return new CloudError(
    failure?.code ?? 'timeout',
    `${when}${count(shortfall, 'machine')} of ${quote(change.groupId)} not ${change.goal}${why}`,
  );
}

/** A group that is open for a change. */
export interface Session {
  readonly provider: CloudProvider;
  readonly group: NodeGroup;
  readonly elapsed: () => string;
  /** From now on the group's events are shown as progress, and each calls `listener`. */
  readonly follow: (listener?: () => void) => void;
}

/** Opens the group under the lock that the flags name, or read-only for a dry run. */
export async function withSession(
  invocation: Invocation,
  flags: LockFlags & { readonly dryRun?: boolean },
  groupId: string,
  use: (session: Session) => Promise<void>,
): Promise<void> {
  const { terminal, host } = invocation;
  const elapsed = stopwatch(host.clock);
  let onEvent: ((event: ProviderEvent) => void) | undefined;
  const access: Access = {
    readOnly: flags.dryRun ?? false,
    lock: flags.dryRun ? undefined : await lockFrom(invocation, flags),
    onEvent: (event) => onEvent?.(event),
    onProgress: (progress) => terminal.note(`${elapsed()} ${describePhase(progress)}`),
  };
  await invocation.withProvider(access, (provider) => {
    const group = findGroup(provider, groupId);
    const warn = warningsAbout(group.id, terminal);
    onEvent = warn;
    const follow: Session['follow'] = (listener) => {
      onEvent = (event) => {
        warn(event);
        if (event.groupId !== group.id) return;
        const progress = progressOf(event);
        if (progress) terminal.note(`${elapsed()} ${progress}`);
        listener?.();
      };
    };
    return use({ provider, group, elapsed, follow });
  });
}

export function makeChange(
  invocation: Invocation,
  flags: ChangeFlags,
  change: Change,
): Promise<void> {
  const { terminal, signal } = invocation;
  const { dryRun = false, timeout: timeoutMs } = flags;
  const wait = flags.wait ?? (invocation.cloud.mustWait && !dryRun);

  return withSession(invocation, flags, change.groupId, async (session) => {
    const { provider, group, elapsed } = session;
    const { operation, summary, details } = await change.write(session, { signal, dryRun });
    // Said before the wait, so that one who interrupts it knows that the write stands.
    if (flags.output === 'text') terminal.line(oneLine(summary));
    else if (wait) terminal.note(summary);

    const leavesEarly = isPlain(group) && !wait && !dryRun;
    if (leavesEarly) await stayUntilShown(group, signal);
    session.follow();
    const result = wait ? await waitFor(provider, operation, { timeoutMs, signal }) : undefined;
    if ((wait || change.cancelsPlaceholders) && !dryRun)
      await seeCleanUpThrough(invocation, provider, group, signal);
    await terminal.result(flags, { dryRun, operation, ...details, result }, () => {
      if (result?.status === 'done') terminal.line(`Done in ${elapsed()}.`);
    });
    if (result && result.status !== 'done') throw shortfallError(result, change);
    if (leavesEarly) assertAllLaunched(group, operation);
  });
}
