import { CloudError, type NodeGroup, type WriteOptions } from '@nodegroups/core';
import { reviseError } from '@nodegroups/core/driver';
import type { Cluster, DrainResult, RetireResult } from '@nodegroups/kube';
import { type Command, Option } from 'commander';
import { durationMs } from './arguments.js';
import type { LockFlags } from './kubernetes.js';
import { misuse } from './mistake.js';
import type { Terminal } from './output/terminal.js';

export interface DrainFlags extends LockFlags {
  readonly drain?: boolean;
  readonly drainTimeout?: number;
  readonly evictUnmanaged?: boolean;
  readonly evictLocalData?: boolean;
  readonly ignoreSafeToEvict?: boolean;
  readonly ignoreScaleDownDisabled?: boolean;
  readonly allowUnregistered?: boolean;
  readonly abandonTerminatingAfter?: number;
}

const drainOptions = (): Option[] => [
  new Option('--drain-timeout <duration>', 'how long it may take (default: 10m)').argParser(
    durationMs,
  ),
  new Option('--evict-unmanaged', 'evict pods that no controller would replace'),
  new Option('--evict-local-data', 'evict pods whose emptyDir or hostPath data is then lost'),
  new Option('--ignore-safe-to-evict', "disregard pods' safe-to-evict annotations"),
  new Option('--ignore-scale-down-disabled', 'delete a Node that is annotated scale-down-disabled'),
  new Option('--allow-unregistered', 'delete a running machine that has no Node'),
  new Option(
    '--abandon-terminating-after <duration>',
    'stop waiting for a pod this long after its grace period, as on a dead node',
  ).argParser(durationMs),
];

export function addDrainFlags(command: Command): Command {
  command
    .optionsGroup('Draining:')
    .option('--drain', 'empty the Nodes first, and remove them after');
  for (const option of drainOptions()) command.addOption(option);
  return command;
}

/** Whoever gives one of these expects a drain, and must not get a bare delete. */
export function assertDrainIsAsked(flags: DrainFlags): void {
  if (flags.drain) return;
  const forCluster = flags.leaseNamespace === undefined ? ['--kubeconfig', '--context'] : [];
  const stray = [...drainOptions(), ...forCluster.map((flag) => new Option(flag))].find((option) =>
    Object.hasOwn(flags, option.attributeName()),
  );
  if (stray) throw misuse(`${stray.long} does nothing without --drain, so nothing was deleted`);
}

/** Provider ids by the names of their Nodes. */
export async function providerIdsByNodeName(cluster: Cluster, signal: AbortSignal | undefined) {
  const { kinds } = await import('@nodegroups/kube');
  const nodes = await cluster.control(kinds.Node).list({ signal });
  return new Map(nodes.map(({ metadata, spec }) => [metadata?.name, spec?.providerID]));
}

/** The library's messages name its options, such as `evictUnmanaged`; here those are flags. */
function withFlagNames(message: string): string {
  return drainOptions().reduce(
    (text, option) => text.replaceAll(`(see ${option.attributeName()})`, `(see ${option.long})`),
    message,
  );
}

/** `deleteNodes` stands in for the group's own. It is asked for dry runs first, and last for the delete. */
export async function drainAndDelete(
  cluster: Cluster,
  group: NodeGroup,
  deleteNodes: NodeGroup['deleteNodes'],
  ids: readonly string[],
  options: DrainFlags & WriteOptions & { force?: boolean },
): Promise<RetireResult> {
  const { retireNodes } = await import('@nodegroups/kube');
  const standIn = new Proxy(group, {
    get(_, name: keyof NodeGroup) {
      if (name === 'deleteNodes') return deleteNodes;
      const member = group[name];
      // A handle has private fields, which the proxy lacks.
      return typeof member === 'function' ? member.bind(group) : member;
    },
  });
  try {
    return await retireNodes(options.dryRun ? cluster.dryRun() : cluster, standIn, ids, {
      ...options,
      timeoutMs: options.drainTimeout,
      abandonTerminatingAfterMs: options.abandonTerminatingAfter,
    });
  } catch (error) {
    if (!(error instanceof CloudError)) throw error;
    throw reviseError(error, { message: withFlagNames(error.message) });
  }
}

export function reportDrain(terminal: Terminal, drain: DrainResult, dryRun?: boolean): void {
  for (const pod of drain.evicted) terminal.note(`${dryRun ? 'Would evict' : 'Evicted'} ${pod}.`);
  for (const pod of drain.blocked) terminal.warn(`a disruption budget holds ${pod} for now`);
}
