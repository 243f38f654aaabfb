// What each kind of write has to say for itself.
import type { Instance } from '../../api/node-group.js';
import { CloudError, type Failure, quote } from '../../errors.js';
import type { Accepted } from '../../spi/replies.js';
import type { Machine } from '../../spi/snapshot.js';
import type { Claim } from '../claim.js';
import type { Change, Env, GroupModel } from '../group.js';
import { failedOf } from '../placeholders.js';
import type { Reading } from '../reading.js';
import type { Sizes } from '../sizing.js';
import type { Expectation, Growth, Receipt } from '../ticket.js';
import type { RemovalOptions, SentWrite, Write } from '../write.js';

/** What a plan must know of the provider's other groups. */
export interface Surroundings {
  /** The target when the caller asked, before the read. */
  readonly reportedTarget: number;
  /** Whether the machine is this group's, or was until it left. */
  isOrWasMember(providerId: string): boolean;
  ownerOf(providerId: string): string | undefined;
  /** The ids of the protected machines, where reads do not show them. */
  readonly protectedIds?: ReadonlySet<string>;
  /** Throws if the group at this size would take all groups together past a resource limit. */
  checkBudget?(size: number): void;
}

/** A plan in the making: the write so far, and the sizes that it would leave. */
export interface Draft extends Surroundings {
  readonly model: GroupModel;
  readonly env: Env;
  readonly sizes: Sizes;
  readonly write?: Write;
  /** Fingerprints of the group's machines, worked out once for the whole plan. */
  known(): string;
}

/** One request's part in a write. */
export interface Planned {
  readonly from: number;
  readonly to: number;
  readonly expectation: Expectation;
  /** The machines that the write must reach for this request to succeed. */
  readonly machineIds?: readonly string[];
  /** The write with this request in it. Absent if the request adds nothing. */
  readonly write?: Write;
  /** For a repeat: what came of the write that it repeats. */
  readonly receipt?: Receipt;
}

export interface LateFailure {
  readonly failure: Failure;
  /** Another operation overtook it. */
  readonly retry?: boolean;
  readonly now: number;
  /** The keys of a removal's machines that are still there. */
  readonly removing?: readonly string[];
}

export interface WriteKind<W extends Write> {
  /** Shows an accepted write in the members and placeholders, before any read does. */
  show?(model: GroupModel, cause: SentWrite<W>, accepted: Accepted, env: Env): GroupModel;
  /** The reply was lost, so a later read may or may not show the write. */
  suspect?(model: GroupModel, cause: SentWrite<W>, env: Env): GroupModel;
  /** For a write that names machines: whether a read shows it on this one. */
  showsOn?(write: W, machine: Machine | undefined): boolean;
  /** After a lost reply: what a read says of the write, if it says more than the target does. */
  infer?(
    write: W,
    reading: Reading,
    error: CloudError,
    writeId: string,
  ): Receipt | CloudError | undefined;
  /** Whether a read's machines prove that it is older than the write. */
  isHiddenBy?(write: W, reading: Reading): boolean;
  /** The part of a write that reached only `machines`. */
  narrow?(write: W, machines: ReadonlyMap<string, Machine>): W;
  /** Whether no read could show both this write and the earlier one. */
  replaces?(write: W, earlier: Write): boolean;
  /** The cloud accepted the write, and then its operation failed. Without this, that is a warning. */
  onLateFailure?(model: GroupModel, cause: SentWrite<W>, late: LateFailure, env: Env): Change;
}

/** There is nothing to wait for. */
export const NOTHING: Expectation = { kind: 'removal', named: '' };

/** What a request waits for that adds `wanted` machines to those that the group is waiting for already. */
export function growthOf(draft: Draft, wanted: number, claim: Claim): Growth {
  const { model, sizes } = draft;
  const failedAhead = failedOf(model.placeholders).length;
  const ahead = Math.max(0, sizes.target - sizes.live) - failedAhead;
  return { kind: 'growth', wanted, known: draft.known(), ahead, failedAhead, claim };
}

/** Each named instance once. One that has left is passed over; one that was never here is refused. */
export function namedMembers(
  draft: Pick<Draft, 'model' | 'env' | 'isOrWasMember' | 'ownerOf'>,
  ids: readonly string[],
): Instance[] {
  const { model, env } = draft;
  const placeholders = new Map(model.nodes.slice(model.members.size).map((it) => [it.id, it]));
  const instances = new Set<Instance>();
  for (const id of ids) {
    const instance = placeholders.get(id) ?? model.members.get(env.machineKey(id) ?? '')?.instance;
    if (instance) instances.add(instance);
    else if (!draft.isOrWasMember(id)) {
      const owner = draft.ownerOf(id);
      const whose = owner ? `it belongs to "${owner}"` : 'give an id from its nodes()';
      throw new CloudError(
        'not-a-member',
        `${quote(id)} is not a member of "${env.groupId}": ${whose}`,
      );
    }
  }
  return [...instances];
}

/** The named instances that a delete is about. */
export function doomedMembers(
  draft: Draft,
  { ids, unlessProtected, onlyLaunches }: RemovalOptions & { readonly ids: readonly string[] },
): Instance[] {
  const named = namedMembers(draft, ids).filter((it) => !onlyLaunches || it.state === 'creating');
  const isProtected = (it: Instance) => draft.protectedIds?.has(it.id) ?? it.protected;
  return unlessProtected ? named.filter((it) => !isProtected(it)) : named;
}

/** The driver's own records of these instances, by machine key. */
export function machinesOf(
  { model, env }: Draft,
  instances: readonly Instance[],
): Map<string, Machine> {
  const machines = new Map<string, Machine>();
  for (const { id } of instances) {
    const key = env.machineKey(id) ?? id;
    const machine = model.reading.machines.get(key);
    if (machine) machines.set(key, machine);
  }
  return machines;
}
