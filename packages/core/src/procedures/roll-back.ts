import type { Instance, NodeGroup, Operation } from '../api/node-group.js';
import { type CloudError, type ErrorCode, toCloudError } from '../errors.js';
import { dealtTo, type Evidence, type Holdings, isRunning } from '../model/progress.js';
import { type Growth, readTicket, type Ticket } from '../model/ticket.js';
import { gatherEvidence, type Watched } from './wait-for.js';

/** A clean-up outlives its caller's abort, so it has a limit of its own. */
export const CLEAN_UP_TIMEOUT_MS = 5 * 60_000;
const PAUSE_MS = 5000;
/** Refusals that waiting does not mend. */
const LASTING = new Set<ErrorCode>(['aborted', 'permission-denied', 'out-of-bounds']);

export interface Remainder {
  /** The request's working machines that stay: on purpose, or because they may be someone else's. */
  readonly machines: readonly Instance[];
  /** How many machines and placeholders the request still has, or may have, those included. */
  readonly left: number;
  readonly disputed?: boolean;
  /** What kept the clean-up from finishing. */
  readonly error?: CloudError;
}

export const disputeOver = ({ id }: NodeGroup): string =>
  `another writer removed a machine of "${id}" while both were adding some, so one of those that remain may be this request's`;

/**
 * For a group that core did not make, whose machines bear no claims. `wanted` is what is left of the
 * increase. Its machines are surely its own only if the cloud named them, or nobody else wants any.
 */
function guessHoldings(ticket: Ticket<Growth>, wanted: number, { nodes }: Evidence): Holdings {
  const upTo = (most: number): Instance[] =>
    dealtTo({ ...ticket, expectation: { ...ticket.expectation, wanted: most } }, nodes, true);
  const instances = upTo(wanted);
  const isSure = ticket.made !== undefined || (!ticket.inferred && upTo(Infinity).length <= wanted);
  return { instances, contested: new Set(isSure ? [] : instances.map(({ id }) => id)) };
}

/** What answers an increase, as the group shows it now. */
export function holdingsNow({ group, watcher }: Watched, operation: Operation): Holdings {
  const ticket = readTicket(operation) as Ticket<Growth>;
  const evidence = { nodes: group.nodes(), conclusive: true };
  return (
    watcher.holdings?.(ticket, true) ?? guessHoldings(ticket, ticket.expectation.wanted, evidence)
  );
}

/**
 * Takes back what an increase still owns: its placeholders, its failed machines, and those healthy ones
 * that are surely its own. That takes several rounds if a placeholder fills as it is cancelled, or the
 * cloud refuses for a while. Never rejects.
 */
export async function rollBack(
  watched: Watched,
  operation: Operation,
  scope: 'all' | 'keep-running' | 'keep-machines',
): Promise<Remainder> {
  const { group, watcher } = watched;
  const { clock, closing } = watcher;
  const ticket = readTicket(operation) as Ticket<Growth>;
  const deadline = clock.now() + CLEAN_UP_TIMEOUT_MS;
  let { wanted } = ticket.expectation;
  let held: Holdings = watcher.holdings?.(ticket, true) ?? { instances: [], undecided: true };

  const isWorking = ({ placeholder, failure }: Instance): boolean => !placeholder && !failure;
  const isKept = (node: Instance): boolean =>
    scope === 'keep-machines' || (scope === 'keep-running' && isRunning(node));
  const mayGo = (node: Instance): boolean =>
    !isWorking(node) || !(held.contested?.has(node.id) || isKept(node));

  /** Returns whether to go on at once. */
  async function takeBack(): Promise<boolean> {
    const ms = Math.max(PAUSE_MS, deadline - clock.now());
    const evidence = await gatherEvidence(watched, ticket, { force: true, ms });
    if (group.exists && group.health.error) throw group.health.error;
    held = evidence.holdings ?? guessHoldings(ticket, wanted, evidence);
    const ids = held.instances.filter(mayGo).map(({ id }) => id);
    if (ids.length === 0) return false;
    try {
      const { from, to } = await group.deleteNodes(ids, { force: true });
      wanted -= from - to;
      return to < from;
    } catch (thrown) {
      wanted -= toCloudError(thrown).accepted?.length ?? 0;
      throw thrown;
    } finally {
      held = watcher.holdings?.(ticket, true) ?? { instances: [], undecided: wanted > 0 };
    }
  }

  for (;;) {
    const outcome = await takeBack().catch(toCloudError);
    const error = typeof outcome === 'boolean' ? undefined : outcome;
    const isDone = !held.undecided && !held.instances.some(mayGo);
    if (isDone || clock.now() >= deadline || (error && LASTING.has(error.code))) {
      // After a delete of unknown effect, a machine that was to go cannot be offered as working.
      const machines = held.instances.filter(
        (it) => isWorking(it) && !(error?.effect === 'unknown' && mayGo(it)),
      );
      const left = held.instances.length + (held.undecided ? 1 : 0);
      return { machines, left, disputed: held.disputed, ...(!isDone && { error }) };
    }
    if (outcome !== true) await clock.sleep(PAUSE_MS, closing).catch(() => {});
  }
}
