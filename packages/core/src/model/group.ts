import type { ProviderEvent } from '../api/events.js';
import type { Instance } from '../api/node-group.js';
import type { CloudError, Failure } from '../errors.js';
import type { Bounds } from '../parse/node-group-spec.js';
import type { Claim } from './claim.js';
import type { Member } from './member.js';
import type { Movement } from './movements.js';
import { type Placeholder, toInstance } from './placeholders.js';
import type { Moment, Reading, ReadingRules } from './reading.js';
import type { Receipt } from './ticket.js';
import type { RequestOf, SentWrite, Write } from './write.js';

/** All that core knows of a group: the last read believed, with our accepted writes laid over it. */
export interface GroupModel {
  readonly exists: boolean;
  /** Whether the provider has it among its groups. */
  readonly managed: boolean;
  /** As the user's spec or discovery gives them. */
  readonly bounds: Bounds;

  readonly reading: Reading;
  readonly targetSize: number;
  /** By machine key, in the order first seen. */
  readonly members: ReadonlyMap<string, Member>;
  readonly placeholders: readonly Placeholder[];
  /** The members and then the placeholders, as callers see them. Only `withNodes` sets it. */
  readonly nodes: readonly Instance[];
  readonly withheld: readonly Withheld[];
  /** The ids of contested claims that someone else has taken a machine or a placeholder from. */
  readonly disputed: readonly string[];
  readonly stuckWarnings: readonly string[];

  readonly reads: ReadStatus;
  readonly writes: WriteStatus;
  readonly operations: Operations;
  readonly failures: LaunchFailures;
  /** The latest launches that had a key. Reads may not show their machines yet, or no longer. */
  readonly launches: readonly { readonly launchId: string; readonly receipt: Receipt }[];
}

/** A request's placeholder that the target does not show, but that a later read may bring back. */
export interface Withheld {
  readonly placeholder: Placeholder;
  readonly until: number;
  /** We cancelled it, so only a machine that comes all the same brings it back. */
  readonly cancelled?: boolean;
}

export interface ReadStatus {
  /** When the cloud last confirmed the group's state. */
  readonly observedAt: number;
  readonly attemptedAt: number;
  /** When the believed read before the latest began. */
  readonly previousAt: number;
  /** The order of the latest answered write or believed read. A read begun earlier is out of date. */
  readonly shownOrder: number;
  readonly due: boolean;
  readonly error?: CloudError;
  /** Until then, a group that we created may be missing from reads. */
  readonly newUntil: number;
  /** Since when reads have shown more live machines than the target. */
  readonly overfullSince?: number;
  /** Since when the group has had its revision, and no launch of ours has ended. */
  readonly steadySince: number;
  readonly launchSuspectedUntil: number;
  readonly movements: readonly Movement[];
  /** The latest read, if it was not believed because it does not show a write of ours. */
  readonly lagging?: Reading;
}

export interface WriteStatus {
  /** When the call that the cloud has yet to answer was sent. */
  readonly inFlight?: Moment;
  /** The size that an increase in flight, or of unknown effect, may leave. */
  readonly reservedSize: number;
  /** The size that a replacement has lowered the target from, and is about to restore. */
  readonly heldSize: number;
  /** Those that a read might not show yet. */
  readonly recent: readonly SentWrite[];
  /** The cloud's target by the latest write or believed read. */
  readonly expectedTarget: number;
}

/** A long operation of the cloud's that has not been seen to end. */
export interface OpenOperation {
  readonly token: string;
  readonly startedAt: number;
  readonly pollAt: number;
  /** Absent for another process's operation. */
  readonly cause?: SentWrite;
  /** For our removal: the keys of its machines that are still there. A freed id may go to a new one. */
  readonly removing?: readonly string[];
}

export interface EndedOperation {
  readonly token: string;
  readonly failure?: Failure;
  /** The machines of a removal that is sent again. Its last try decides how it ended. */
  readonly resent?: readonly string[];
}

export interface Operations {
  readonly open: readonly OpenOperation[];
  readonly ended: readonly EndedOperation[];
  /** Removals that are being sent again, whose machines look alive meanwhile. */
  readonly resending: number;
}

export interface LaunchFailures {
  /** Increases whose operation has failed since the last read, each with the order of its write. */
  readonly late: readonly { readonly write: number; readonly failure: Failure }[];
  /** The order of the latest read in which some instance had a failure. */
  readonly shownOrder: number;
  /** Placeholders made from now on are newer than any failure before this time. */
  readonly cleanFrom: number;
}

/** The next model, and what the runner must do about the change. */
export interface Change {
  readonly model: GroupModel;
  readonly events?: readonly ProviderEvent[];
  readonly resend?: RequestOf<'remove'>;
}

/** A model whose machines have changed, and whose placeholders are being matched to them. */
export interface Matching {
  readonly model: GroupModel;
  /** The keys of the machines that have begun to count, and have filled no placeholder yet. */
  readonly arrived: readonly string[];
  /** The machines that have ceased to count, and that nothing has taken the place of yet. */
  readonly left: readonly { readonly key: string; readonly claim?: Claim }[];
  /** No failure from before this time is about a placeholder that is found now. */
  readonly askedAt: number;
  readonly now: number;
}

/** All that differs between a cloud that keeps a target and one that does not. */
export interface TargetPolicy {
  /** `present` counts the machines that are live or launching. */
  readonly targetOf: ReadingRules['target']['targetOf'];
  /** Sets the target and the placeholders from the model's reading. */
  reconcile(matching: Matching, env: Env): Matching;
  /** Placeholders that can go without costing a machine. */
  cancellable(model: GroupModel): number;
  /** Placeholders that may be no launch, but a removal that the cloud's target does not show yet. */
  doubtful(model: GroupModel): number;
  /** The cloud's target once it accepts `write`. */
  cloudTargetAfter(model: GroupModel, write: Write, env: Env): number;
  /** Whether reads still show an increase after its operation has failed. */
  readonly outlastsFailure: boolean;
}

/** What the model is told of its group and its cloud. None of it changes, and none of it does I/O. */
export interface Env extends ReadingRules {
  readonly target: TargetPolicy;
  readonly readLagMs: number;
  readonly unsettledTtlMs: number;
  readonly canPoll: boolean;
  readonly canFinish: boolean;
  readonly unlistedMeansGone: boolean;
  readonly canKeepTarget: boolean;
  readonly canAdd: boolean;
  readonly removesByName: boolean;
  readonly machinesMayTrail: boolean;
  /** Begins the id of each claim that this model gives out, and of no other. */
  readonly claimPrefix: string;
  newClaimId(): string;
  newPlaceholderId(): string;
}

export const isOffered = ({ exists, managed }: GroupModel): boolean => exists && managed;

export const growsByAdding = ({ reading }: GroupModel, env: Env): boolean =>
  env.canAdd || reading.snapshot.growsByAdding === true;

/** The machines that count toward the target. */
export function liveCount({ members }: GroupModel): number {
  let live = 0;
  for (const { instance } of members.values()) if (instance.countsTowardTarget) live++;
  return live;
}

export function withNodes(model: GroupModel): GroupModel {
  const machines = Array.from(model.members.values(), ({ instance }) => instance);
  return { ...model, nodes: Object.freeze([...machines, ...model.placeholders.map(toInstance)]) };
}

export function withMembers(
  model: GroupModel,
  keys: Iterable<string>,
  change: (member: Member) => Member,
): GroupModel {
  const members = new Map(model.members);
  for (const key of keys) {
    const member = members.get(key);
    if (member) members.set(key, change(member));
  }
  return { ...model, members };
}

export const withReads = (model: GroupModel, reads: Partial<ReadStatus>): GroupModel => ({
  ...model,
  reads: { ...model.reads, ...reads },
});

export const withWrites = (model: GroupModel, writes: Partial<WriteStatus>): GroupModel => ({
  ...model,
  writes: { ...model.writes, ...writes },
});

export const withOperations = (model: GroupModel, operations: Partial<Operations>): GroupModel => ({
  ...model,
  operations: { ...model.operations, ...operations },
});

export const withFailures = (model: GroupModel, failures: Partial<LaunchFailures>): GroupModel => ({
  ...model,
  failures: { ...model.failures, ...failures },
});
