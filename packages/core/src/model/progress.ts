// How far a write has come, judged from a group's instances alone.
import type { Instance } from '../api/node-group.js';
import type { Failure } from '../errors.js';
import { among, countFingerprints, type Growth, type Ticket } from './ticket.js';

export interface Progress {
  readonly status: 'done' | 'failed' | 'pending';
  readonly instances: readonly Instance[];
  readonly shortfall: number;
  readonly failure?: Failure;
}

/** The machines and placeholders that answer one increase. */
export interface Holdings {
  readonly instances: readonly Instance[];
  /** They are known by their claim. Otherwise they were dealt out in order. */
  readonly exact?: boolean;
  /** The ids of those that someone else may take for theirs. */
  readonly contested?: ReadonlySet<string>;
  /** The ids of those that the request waits for, but that are another's. */
  readonly others?: ReadonlySet<string>;
  /** A later read may show that it has more. */
  readonly undecided?: boolean;
  /** Someone else has removed one that was contested, so that another of theirs may really be ours. */
  readonly disputed?: boolean;
}

export interface Evidence {
  readonly nodes: readonly Instance[];
  /** The nodes are recent enough that a write missing from them has really been undone. */
  readonly conclusive: boolean;
  readonly failure?: Failure;
  /** The cloud's operation has not ended. */
  readonly underWay?: boolean;
  /** For an increase in a group of core's own. */
  readonly holdings?: Holdings;
}

export const isRunning = ({ state }: Instance): boolean => state === 'running';

/**
 * One request's share of the machines that have come since it, and of the placeholders, going by its
 * ticket alone. Unless the cloud named the machines, they are dealt out in the order of the requests.
 */
export function dealtTo(
  { expectation, made }: Ticket<Growth>,
  nodes: readonly Instance[],
  conclusive: boolean,
): Instance[] {
  const { wanted, ahead, failedAhead, known } = expectation;
  const wasKnown = among(known);
  const isNew = made === undefined ? (node: Instance) => !wasKnown(node) : among(made);
  const machines = nodes.filter((it) => !it.placeholder && it.countsTowardTarget && isNew(it));
  const placeholders = nodes.filter(({ placeholder }) => placeholder);
  // Earlier requests may have been cancelled since, and then there are fewer to pass over.
  const surplus = conclusive
    ? Math.max(0, machines.length + placeholders.length - wanted)
    : Infinity;
  const stale = new Set(
    placeholders.filter(({ failure }) => failure).slice(0, Math.min(failedAhead, surplus)),
  );
  const open = placeholders.filter((it) => !stale.has(it));
  const skipped = Math.min(ahead, surplus - stale.size);
  if (made !== undefined) return [...machines, ...open.slice(skipped)].slice(0, wanted);
  return [...machines, ...open].slice(skipped, skipped + wanted);
}

function growthProgress(ticket: Ticket<Growth>, evidence: Evidence): Progress {
  const {
    nodes,
    conclusive,
    holdings = { instances: dealtTo(ticket, nodes, conclusive) },
  } = evidence;
  const { instances: held, exact, others, undecided } = holdings;
  const { wanted } = ticket.expectation;
  const running = held.filter(isRunning);
  const instances = running.filter(({ id }) => !others?.has(id));
  const shortfall = Math.max(0, wanted - running.length);
  if (shortfall === 0) return { status: 'done', instances, shortfall };

  const failure = held.find((node) => node.failure)?.failure ?? evidence.failure;
  // The model marks our own placeholders. For another process's, the operation's failure stands in.
  const mayYetRun = (node: Instance): boolean =>
    !isRunning(node) && !node.failure && !(node.placeholder && !exact && evidence.failure);
  // Until the read is conclusive, a short list may only be a late one.
  const allAccountedFor = held.length === wanted || (conclusive && !undecided);
  // A named machine that never appeared has its reason only in the operation.
  const awaitsReason = !failure && evidence.underWay && ticket.made !== undefined;
  if (held.some(mayYetRun) || !allAccountedFor || awaitsReason)
    return { status: 'pending', instances, shortfall, failure };
  const withdrawn: Failure = {
    code: 'conflict',
    message: `${shortfall} of the machines asked for were removed or cancelled`,
  };
  return { status: 'failed', instances, shortfall, failure: failure ?? withdrawn };
}

function removalProgress(named: string, { nodes, conclusive, failure }: Evidence): Progress {
  const instances = nodes.filter(among(named));
  const shortfall = instances.length;
  if (shortfall === 0) return { status: 'done', instances, shortfall };
  const isOver = conclusive && instances.every(({ state }) => state !== 'deleting');
  if (!isOver) return { status: 'pending', instances, shortfall };
  const undone: Failure = {
    code: 'unknown',
    message: `${shortfall} of the machines are no longer being deleted`,
  };
  return { status: 'failed', instances, shortfall, failure: failure ?? undone };
}

/** A replacement is done when the new machines run, and the old ones are gone. */
function replacementProgress(growth: Progress, removal: Progress): Progress {
  if (growth.status === 'failed' || removal.status === 'done') return growth;
  const { status, failure: undone } = removal;
  const message = `${undone?.message}, and stay beside their replacements`;
  const failure = undone ? { ...undone, message } : growth.failure;
  return { ...growth, status, failure, shortfall: Math.max(growth.shortfall, removal.shortfall) };
}

function powerProgress(named: string, on: boolean, evidence: Evidence): Progress {
  const { nodes, conclusive, underWay, failure } = evidence;
  const [goal, going] = on ? ['on', 'starting'] : ['off', 'stopping'];
  const machines = nodes.filter(among(named)).filter(({ state }) => state !== 'deleting');
  const instances = machines.filter(({ power }) => power === goal);
  // A machine that has gone will never start, but needs no stopping.
  const shortfall = (on ? countFingerprints(named) : machines.length) - instances.length;
  if (shortfall === 0) return { status: 'done', instances, shortfall };
  if (!conclusive || underWay || machines.some(({ power }) => power === going))
    return { status: 'pending', instances, shortfall, failure };
  const undone: Failure = {
    code: 'conflict',
    message: `${shortfall} of the machines did not ${on ? 'start' : 'stop'}, or were changed again`,
  };
  return { status: 'failed', instances, shortfall, failure: failure ?? undone };
}

function shrinkageProgress(size: number, { nodes, failure }: Evidence): Progress {
  const machines = nodes.filter(
    (node) => !node.placeholder && (node.countsTowardTarget || node.state === 'deleting'),
  );
  const shortfall = Math.max(0, machines.length - size);
  const instances = machines.filter(({ state }) => state === 'deleting');
  if (shortfall === 0) return { status: 'done', instances: [], shortfall };
  return { status: failure ? 'failed' : 'pending', instances, shortfall, failure };
}

export function progressOf(ticket: Ticket, size: number, evidence: Evidence): Progress {
  const { expectation } = ticket;
  switch (expectation.kind) {
    case 'growth': {
      const growth = growthProgress({ ...ticket, expectation }, evidence);
      if (!expectation.replaces) return growth;
      return replacementProgress(growth, removalProgress(expectation.replaces, evidence));
    }
    case 'power':
      return powerProgress(expectation.named, expectation.on, evidence);
    case 'removal':
      return removalProgress(expectation.named, evidence);
    case 'shrinkage':
      return shrinkageProgress(size, evidence);
  }
}
