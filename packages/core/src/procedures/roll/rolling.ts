import type { Instance } from '../../api/node-group.js';
import type { Failure } from '../../errors.js';
import { unreadWrites } from '../../model/recent-writes.js';
import { findNode } from '../../model/view.js';
import type { RequestOf } from '../../model/write.js';
import { namedMembers } from '../../model/writes/kind.js';
import { submit } from '../../runtime/submit.js';
import { askAboutStrangers, membershipOf } from '../../runtime/questions.js';
import type { GroupRunner } from '../../runtime/runner.js';

/** What a roll needs of a group that core made, beyond its public members. */
export interface Rolling {
  readonly readLagMs: number;
  /** What can hold a mark. */
  readonly bearer: 'group' | 'machines' | undefined;
  /** Whether a delete with `replace` leaves the target alone, and does not lower and restore it. */
  readonly canKeepTarget: boolean;
  /** Whether a new machine is protected because all are, and not because it has a job. */
  readonly protectsNewMachines: boolean;
  /** By any spelling of its id. */
  find(providerId: string): Instance | undefined;
  /** Throws if an id that the group does not list was never its own. Unless `isStrict`, only if that is plain. */
  assertDeparted(ids: readonly string[], isStrict: boolean, signal: AbortSignal): Promise<void>;
  whyNot(signal: AbortSignal): Promise<Failure | undefined>;
  /** As the last read shows it, or as we have stored it since. */
  mark(): string | undefined;
  store(request: Omit<RequestOf<'mark'>, 'kind'>): Promise<unknown>;
  warn(message: string): void;
}

export function rollingOf(group: GroupRunner): Rolling {
  const { id: groupId, driver, env, context } = group;
  return {
    readLagMs: env.readLagMs,
    bearer: driver.markGroup ? 'group' : driver.markMachines && 'machines',
    canKeepTarget: env.canKeepTarget,
    protectsNewMachines: group.snapshot.protectsNewMachines === true,
    find: (id) => findNode(group.model, id, env),
    async assertDeparted(ids, isStrict, signal) {
      const membership = membershipOf(group);
      const canTell = isStrict && (driver.departed ?? context.driver.groupNameOf) !== undefined;
      if (canTell) await askAboutStrangers(group, ids, signal);
      const judged = ids.filter(
        (id) => canTell || env.machineKey(id) === undefined || membership.ownerOf(id),
      );
      namedMembers({ model: group.model, env, ...membership }, judged);
    },
    whyNot: async (signal) =>
      group.snapshot.cannotGrow ??
      group.snapshot.cannotShrink ??
      group.snapshot.cannotRemove ??
      (driver.whyNotRoll &&
        group.call('whyNotRoll', signal, async (call) =>
          driver.whyNotRoll?.({ ...call, snapshot: group.snapshot }),
        )),
    mark() {
      const { write } =
        unreadWrites(group.model).findLast((it) => it.write.kind === 'mark' && !it.inDoubt) ?? {};
      return write?.kind === 'mark' ? write.mark : group.model.reading.rollMark;
    },
    store: (request) => submit(group, { kind: 'mark', ...request }),
    warn: (message) => context.emit({ type: 'warning', groupId, message }),
  };
}
