// Which machines a roll replaces.
import { CloudError, type Instance, type NodeGroup } from '@nodegroups/core';
import { quote } from '@nodegroups/core/driver';
import type { Cluster } from '@nodegroups/kube';
import type { Session } from '../change.js';
import { providerIdsByNodeName } from '../drain.js';
import type { Invocation } from '../invocation.js';
import { findNodes } from '../node-names.js';
import { statusOf } from '../node-status.js';
import { protectedAmong } from '../protection.js';
import { nodeStatesIn } from './ready.js';

export interface Wish {
  readonly names: readonly string[];
  readonly outdated: boolean | undefined;
  /** With `--drain`. */
  readonly cluster: Cluster | undefined;
}

export interface Choice {
  /** In the order of their turns. */
  readonly machines: readonly Instance[];
  readonly passedOver: readonly { readonly machine: Instance; readonly reason: string }[];
}

async function withDrift(
  group: NodeGroup,
  machines: readonly Instance[],
  signal: AbortSignal,
): Promise<readonly Instance[]> {
  const isUnknown = ({ outdated }: Instance): boolean => outdated === undefined;
  if (!machines.some(isUnknown)) return machines;
  const described = await group.describeNodes?.(
    machines.map(({ id }) => id),
    { signal },
  );
  const all = described ?? machines;
  if (!all.every(isUnknown) || !all.some(({ state }) => state === 'running')) return all;
  throw new CloudError(
    'unsupported',
    `${quote(group.id)} cannot tell which of its machines are outdated: name them, or drop --outdated`,
  );
}

/** Why a machine that nobody named is left alone. A stopped one would be replaced by one that runs. */
function reasonToSpare(machine: Instance): string | undefined {
  if (statusOf(machine) === 'standby') return 'on standby';
  if (machine.power === 'off' || machine.power === 'stopping') return 'stopped';
  return undefined;
}

/** Oldest first, so that a roll that is run again takes those that the first one made last. */
const byAge = (a: Instance, b: Instance): number => (a.createdAt ?? 0) - (b.createdAt ?? 0);

export async function chooseMachines(
  { terminal, signal }: Invocation,
  session: Session,
  { names, outdated, cluster }: Wish,
): Promise<Choice> {
  const { group } = session;
  const isResumed = group.health.rolling === true;
  const isNamed = names.length > 0;
  const onUnknown = (name: string): void =>
    terminal.warn(`no node is known as ${quote(name)}: the earlier roll may have replaced it`);
  const idsOfNodes = cluster && isNamed ? await providerIdsByNodeName(cluster, signal) : undefined;
  const candidates = isNamed
    ? await findNodes(session, names, {
        signal,
        idsOfNodes,
        onUnknown: isResumed ? onUnknown : undefined,
      })
    : group.nodes().filter(({ placeholder }) => !placeholder);
  const all = outdated ? await withDrift(group, candidates, signal) : candidates;

  // Unless the earlier roll's last machine is left out, it is taken to be ready.
  const stateOf =
    cluster && isResumed && !isNamed && !outdated ? await nodeStatesIn(cluster, signal) : undefined;
  const reasonFor = (machine: Instance): string | undefined => {
    if (outdated && machine.outdated === undefined) return 'not known to be outdated';
    if (isNamed) return undefined;
    if (!outdated && statusOf(machine) === 'starting') return 'starting';
    return (
      reasonToSpare(machine) ?? (stateOf && stateOf(machine) !== 'ready' ? 'not Ready' : undefined)
    );
  };
  const due = all.filter((it) => it.state !== 'deleting' && !(outdated && it.outdated === false));
  const free = due.filter((machine) => reasonFor(machine) === undefined);
  const guarded = new Set(isNamed ? [] : await protectedAmong(group, free, signal));
  const chosen = free.filter((machine) => !guarded.has(machine));
  // The earlier roll's deletes must end before the target can tell how far it got.
  const going = isResumed ? all.filter(({ state }) => state === 'deleting') : [];
  return {
    machines: [...going, ...(isNamed ? chosen : chosen.sort(byAge))],
    passedOver: due.flatMap((machine) => {
      const reason = guarded.has(machine) ? 'protected' : reasonFor(machine);
      return reason === undefined ? [] : { machine, reason };
    }),
  };
}
