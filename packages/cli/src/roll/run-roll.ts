// The roll itself: its hooks, its progress, and what must be seen through before the process ends.
import {
  CloudError,
  type Instance,
  replaceNodes,
  type RollOptions,
  type RollResult,
} from '@nodegroups/core';
import { onAbort, refreshUntilFinished } from '@nodegroups/core/driver';
import type { Cluster } from '@nodegroups/kube';
import type { Session } from '../change.js';
import { seeCleanUpThrough } from '../clean-up.js';
import type { DrainFlags } from '../drain.js';
import type { Invocation } from '../invocation.js';
import { nodeName } from '../node-names.js';
import { protectedAmong } from '../protection.js';
import { Drains } from './drains.js';
import { awaitReadyNode } from './ready.js';

const TAKE_BACK_MS = 5 * 60_000;

export interface Plan {
  readonly machines: readonly Instance[];
  /** Nobody named them, so one that is protected when its turn comes stays. */
  readonly sparesProtected: boolean;
  readonly cluster: Cluster | undefined;
  readonly limits: Pick<RollOptions, 'surge' | 'maxUnavailable' | 'timeoutMs'>;
}

export async function runRoll(
  invocation: Invocation,
  { provider, group, elapsed, follow }: Session,
  { machines, sparesProtected, cluster, limits }: Plan,
  flags: DrainFlags,
): Promise<RollResult> {
  const { terminal, signal, host } = invocation;
  const olds = new Set(machines.map(({ id }) => id));
  const earlier = new Set(group.nodes().map(({ id }) => id));
  const drains = cluster && new Drains(cluster, group, terminal);
  const say = (machine: Instance, news: string): void =>
    terminal.note(`${elapsed()} ${nodeName(group.id, machine)} ${news}`);

  const ready: RollOptions['ready'] = async (machine, call) => {
    if (!cluster) return;
    await awaitReadyNode(cluster, terminal, machine, call.signal);
    say(machine, 'Ready');
  };
  const retire: RollOptions['retire'] = async (machine, call) => {
    const isOld = olds.has(machine.id);
    // Nobody named a new machine either, and a worker may have protected it for a job.
    const isSpared = sparesProtected || !isOld;
    const assertMayGo = async (): Promise<void> => {
      if (isSpared && (await protectedAmong(group, [machine], call.signal))[0])
        throw new CloudError('conflict', 'it has been protected');
    };
    await assertMayGo();
    if (!drains) return;
    say(machine, 'draining');
    // A new machine that the roll takes back may never have had a Node.
    const allowUnregistered = flags.allowUnregistered || !isOld;
    await drains.drain(machine, { ...flags, allowUnregistered, signal: call.signal }, assertMayGo);
  };
  const onProgress: RollOptions['onProgress'] = ({ replaced, left }) => {
    if (replaced > 0) terminal.note(`${elapsed()} ${replaced} of ${replaced + left} replaced`);
  };

  follow(() => drains?.look());
  const stopListening = onAbort(signal, () =>
    terminal.note(
      'Taking back the extra machines. Interrupt again to leave them to the next roll.',
    ),
  );
  try {
    const options = { ...limits, signal, ready, retire, onProgress };
    return await replaceNodes(provider, group.id, [...olds], options);
  } finally {
    stopListening();
    await drains?.end();
    // Taking machines back leaves a clean-up, and an interrupt is one reason to.
    await seeCleanUpThrough(invocation, provider, group, undefined);
    if (invocation.cloud.mustWait) {
      await refreshUntilFinished({
        clock: host.clock,
        timeoutMs: TAKE_BACK_MS,
        isUrgent: false,
        isUnfinished: () =>
          group.nodes().some((it) => it.state === 'deleting' && !earlier.has(it.id)),
        refresh: () => provider.refresh(),
      });
    }
  }
}
