import { withSignals } from '../abort.js';
import type { Instance, InstanceDetails, NodeGroup } from '../api/node-group.js';
import type { CloudProvider } from '../api/provider.js';
import { type Clock, systemClock } from '../clock.js';
import type { Failure } from '../errors.js';
import { holdingsOf } from '../model/holdings.js';
import { endOf } from '../model/operations.js';
import type { Holdings } from '../model/progress.js';
import type { Growth, Ticket } from '../model/ticket.js';
import { detailsOf } from '../runtime/details.js';
import { update } from '../runtime/follow-up.js';
import type { GroupRunner } from '../runtime/runner.js';
import { type Rolling, rollingOf } from './roll/rolling.js';

/** Azure allows a scale set twelve reads a minute. */
const WATCHED_TTL_MS = 5000;
/** Registered, so that `waitFor` from one installed copy finds it on a group from another. */
const WATCHER = Symbol.for('nodegroups.watcher.v1');

/** An option of `increaseSize` that only core gives, and that a wrapper of the group passes on. */
export const MAY_ROLL_BACK = Symbol.for('nodegroups.mayRollBack.v1');
/** Likewise, of `increaseSize` and `deleteNodes`: the mark of the roll that the write is part of. */
export const FENCE = Symbol.for('nodegroups.fence.v1');

/** Of `refresh`: a machine is being looked for, so only a very recent listing serves. */
export const SEEKING = Symbol.for('nodegroups.seeking.v1');

export const fenceOf = (options: object | undefined): string | undefined =>
  (options as { [FENCE]?: string } | undefined)?.[FENCE];

export interface Sighting {
  /** How the cloud's operation failed, if it has. */
  readonly failure?: Failure;
  /** A removal is being sent again, so a machine that looks alive proves nothing. */
  readonly resending?: boolean;
  readonly underWay?: boolean;
}

/** Keeps one group current for someone who waits on it. */
export interface Watcher {
  /** The name of the provider that core made the group for. */
  readonly cloud?: string;
  readonly clock: Clock;
  /** Fires when the provider closes. */
  readonly closing?: AbortSignal;
  look(options: { cloudToken?: string; force: boolean; signal: AbortSignal }): Promise<Sighting>;
  /** What answers an increase just now. Absent for a group that core did not make. */
  holdings?(ticket: Ticket<Growth>, conclusive: boolean): Holdings;
  readonly rolling?: Rolling;
  /** What is known of its machines' names and addresses, and the way to learn the rest. */
  readonly identities?: {
    recall(instance: Instance): Instance & Partial<InstanceDetails>;
    load(instances: readonly Instance[], signal: AbortSignal | undefined): Promise<void>;
  };
}

export function watch(group: GroupRunner): Watcher {
  const { context } = group;
  return {
    cloud: context.driver.name,
    clock: context.clock,
    closing: context.closing,
    holdings(ticket, conclusive) {
      const holdings = holdingsOf(group.model, ticket, conclusive, group.env);
      if (!holdings.exact) group.apply({ type: 'dealt', ticket, instances: holdings.instances });
      return holdings;
    },
    get rolling() {
      return rollingOf(group);
    },
    identities: group.driver.describe && {
      recall: (instance) => detailsOf(group).recall(instance),
      load: (instances, signal) => detailsOf(group).load(instances, Infinity, signal),
    },
    look: ({ cloudToken, force, signal: caller }) =>
      withSignals([caller, context.closing], async ({ signal }) => {
        if (cloudToken !== undefined) group.apply({ type: 'following', token: cloudToken });
        await update(group, signal, { force, watchedTtlMs: WATCHED_TTL_MS });
        return {
          failure: cloudToken === undefined ? undefined : endOf(group.model, cloudToken)?.failure,
          resending: group.model.operations.resending > 0,
          underWay: group.model.operations.open.some(({ token }) => token === cloudToken),
        };
      }),
  };
}

export function attachWatcher(handle: NodeGroup, group: GroupRunner): void {
  Object.defineProperty(handle, WATCHER, { value: watch(group) });
}

/** A group that core did not make is watched through its provider's `refresh`, or else as it is. */
export function watcherOf(provider: CloudProvider | undefined, group: NodeGroup): Watcher {
  if (WATCHER in group) return group[WATCHER] as Watcher;
  return {
    clock: systemClock,
    async look({ signal }) {
      await provider?.refresh({ signal, force: true }).catch(() => {});
      return {};
    },
  };
}
