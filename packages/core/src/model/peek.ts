// A large group takes many calls to read. These rules say when a peek at it will do for a write.
import type { Machine, PeekQuestion } from '../spi/snapshot.js';
import { isExpired } from './chores.js';
import { type Env, type GroupModel, liveCount } from './group.js';
import { isLive, type Reading } from './reading.js';
import { isBeingRemoved, leavingMachines, mayTrail, unreadWrites } from './recent-writes.js';
import { hidesOurWrites, LONGEST_UNREAD_MS, removalKeys, sparesMinimum } from './trust.js';
import { isSettled, sizesOf } from './view.js';
import { grows, needsCurrentRead, type Request, type RequestOf } from './write.js';
import { isLeaving } from './writes/remove.js';

/** After a write of ours only the target is compared, which another writer's changes can leave equal. */
const LONGEST_UNVERSIONED_MS = 20_000;
/** A listing that is older no longer speaks for the group. */
const CALM_MS = 90_000;
/** To ask about more machines one by one costs more than to read them all. */
const MOST_ASKED = 25;

type Removal = RequestOf<'remove'>;

/** What a peek says: go ahead, peek again because it trails our own writes, or read. */
export type Verdict = 'go' | 'lagging' | 'read';

/** Whether all that has happened since the last read is increases and removals of ours that went well. */
function isPlain(model: GroupModel, now: number): boolean {
  const { reads, writes, failures, operations, reading } = model;
  const unread = unreadWrites(model);
  return (
    !reads.error &&
    !reading.snapshot.unfinished &&
    !isExpired(model, now) &&
    reads.overfullSince === undefined &&
    failures.late.length === 0 &&
    operations.resending === 0 &&
    !writes.recent.some(({ write, inDoubt }) => inDoubt || write.kind === 'shrink') &&
    unread.every(({ write }) => write.kind === 'raise' || write.kind === 'remove') &&
    unread.every(({ sent }) => now < sent.at + LONGEST_UNREAD_MS)
  );
}

const isDeleting = ({ members }: GroupModel, key: string): boolean =>
  members.get(key)?.instance.state === 'deleting';

const machinesOf = ({ reading }: GroupModel, keys: readonly string[]): Machine[] =>
  keys.flatMap((key) => reading.machines.get(key) ?? []);

/** Whether the peek has each of these machines as the model has it: deleting, or live. */
function agreesOn(model: GroupModel, peek: Reading, asked: readonly Machine[], env: Env): boolean {
  return asked.every(({ id }) => {
    const key = env.machineKey(id) ?? id;
    return isDeleting(model, key) === isLeaving(peek.machines.get(key));
  });
}

/** What a peek must find out to prove the target. A delete that fails can leave a machine that the target lacks. */
export function askOfTarget(model: GroupModel, now: number): PeekQuestion | undefined {
  const deleting = [...model.members.keys()].filter((key) => isDeleting(model, key));
  if (!isPlain(model, now) || deleting.length > MOST_ASKED) return undefined;
  return { before: 'resize', machines: machinesOf(model, deleting), atLeast: 0, isCalm: false };
}

/** Whether the cloud has the target that our writes have left, with the machines that they removed gone from it. */
export function judgeTarget(
  model: GroupModel,
  peek: Reading,
  { machines }: PeekQuestion,
  env: Env,
): Verdict {
  const agrees = agreesOn(model, peek, machines, env);
  if (agrees && peek.target === model.writes.expectedTarget) return 'go';
  return hidesOurWrites(model, peek, env) ? 'lagging' : 'read';
}

function askOfGrowth(
  model: GroupModel,
  requests: readonly Request[],
  now: number,
  env: Env,
): PeekQuestion | undefined {
  const { reading, reads, placeholders } = model;
  const question = askOfTarget(model, now);
  if (!question || reading.snapshot.version === undefined) return undefined;
  // A machine that we are removing still looked alive to the last read.
  if (reading.live - leavingMachines(model).length !== liveCount(model)) return undefined;
  // Machines that someone else is waiting for must be seen before ours come, or the two could be mixed up.
  if (!placeholders.every((it) => it.failure || it.claim?.id.startsWith(env.claimPrefix)))
    return undefined;

  const [first] = unreadWrites(model);
  if (!first) {
    const isCalm = !reads.due && isSettled(model) && now < reads.observedAt + CALM_MS;
    return { ...question, isCalm };
  }
  // A roll-back would delete another writer's machine that had passed for ours.
  if (requests.some((it) => it.kind === 'increase' && it.mayRollBack)) return undefined;
  const isVouchedFor = first.before.version === reading.snapshot.version;
  return isVouchedFor && now < first.sent.at + LONGEST_UNVERSIONED_MS ? question : undefined;
}

/** The named machines that a removal would add to ours. */
const keysToRemove = (model: GroupModel, removals: readonly Removal[], env: Env): string[] =>
  [...removalKeys(removals, env)].filter((key) => !isBeingRemoved(model, key));

function askOfRemoval(
  model: GroupModel,
  removals: readonly Removal[],
  now: number,
  env: Env,
): PeekQuestion | undefined {
  // Where a surplus decides whether the target falls, every machine counts.
  if (!env.removesByName || env.canKeepTarget || !isPlain(model, now)) return undefined;
  const keys = keysToRemove(model, removals, env);
  const isLiveMember = (key: string) => model.members.get(key)?.instance.countsTowardTarget;
  if (!keys.every(isLiveMember) || removals.some(({ resends }) => resends)) return undefined;

  const sizes = sizesOf(model, env);
  const isAtRest = unreadWrites(model).length === 0 && !model.reading.snapshot.busy;
  const enough = isAtRest ? 1 : sizes.minSize + keys.length;
  return {
    before: 'remove',
    // If someone else has removed one already, the target does not fall for it.
    machines: keys.length > MOST_ASKED ? [] : machinesOf(model, keys),
    atLeast: sparesMinimum(sizes, 0, removals) ? 0 : enough,
    isCalm: false,
  };
}

const removalsIn = (requests: readonly Request[]): Removal[] =>
  requests.filter((request) => request.kind === 'remove');

/** What to ask of a peek, or `undefined` if these requests need a whole read. */
export function questionFor(
  model: GroupModel,
  requests: readonly Request[],
  now: number,
  env: Env,
): PeekQuestion | undefined {
  if (requests.some(needsCurrentRead)) return undefined;
  if (requests.every(grows)) return askOfGrowth(model, requests, now, env);
  const removals = removalsIn(requests);
  return removals.length === requests.length ? askOfRemoval(model, removals, now, env) : undefined;
}

/** The fewest that the group is left with. While it is busy, its target may count anyone's deletes. */
function leftAfter(model: GroupModel, peek: Reading, keys: ReadonlySet<string>, env: Env): number {
  let ours = 0;
  for (const recent of model.writes.recent) {
    const { kind, from, to } = recent.write;
    const lowers = kind === 'remove' || kind === 'cancel';
    if (lowers && mayTrail(peek, recent, env.readLagMs)) ours += from - to;
  }
  const { target, doubtful } = sizesOf(model, env);
  const byTarget = Math.min(peek.target - ours, target - doubtful) - keys.size;
  if (!peek.snapshot.busy) return byTarget;

  const staying = [...peek.machines].filter(
    ([key, machine]) =>
      isLive(machine) && !keys.has(key) && model.members.get(key)?.instance.countsTowardTarget,
  );
  return Math.min(byTarget, staying.length);
}

/** Whether nobody else is seen to have changed the group. */
const hasOurVersion = (model: GroupModel, { snapshot: { version } }: Reading): boolean =>
  version !== undefined &&
  (unreadWrites(model).length > 0 || version === model.reading.snapshot.version);

/**
 * An increase sets a size, so the peek must show the group as the model has it. A removal only names
 * machines, so it is enough that those are still there, and that the minimum is safe.
 */
export function judgePeek(
  model: GroupModel,
  peek: Reading,
  requests: readonly Request[],
  env: Env,
): Verdict {
  const question = questionFor(model, requests, peek.began.at, env);
  if (!question) return 'read';
  if (question.before === 'resize')
    return hasOurVersion(model, peek) ? judgeTarget(model, peek, question, env) : 'read';

  const removals = removalsIn(requests);
  const keys = new Set(keysToRemove(model, removals, env));
  const areThere =
    question.machines.length > 0
      ? agreesOn(model, peek, question.machines, env)
      : hasOurVersion(model, peek) && peek.target === model.writes.expectedTarget;
  const left = leftAfter(model, peek, keys, env);
  return areThere && sparesMinimum(sizesOf(model, env), left, removals) ? 'go' : 'read';
}
