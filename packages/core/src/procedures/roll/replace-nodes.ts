import { throwIfAborted, withSignals } from '../../abort.js';
import type { NodeRef } from '../../api/kubernetes.js';
import type { CallOptions, Instance, WriteOptions } from '../../api/node-group.js';
import type { CloudProvider } from '../../api/provider.js';
import {
  assertNumber,
  assertProvider,
  providerIdsOf,
  refuseMisspeltOptions,
} from '../../arguments.js';
import { withTimeout } from '../../clock.js';
import { safeEmitter } from '../../emitter.js';
import {
  CloudError,
  type Failure,
  quote,
  reviseError,
  toCloudError,
  toFailure,
} from '../../errors.js';
import { CLEAN_UP_TIMEOUT_MS } from '../roll-back.js';
import type { Watched } from '../wait-for.js';
import { watcherOf } from '../watcher.js';
import { Lookout } from './lookout.js';
import { Marker } from './marker.js';
import { takeOver } from './resume.js';
import { Roll } from './roll.js';

export interface RollOptions extends WriteOptions {
  /** How many machines the group may have beyond its size. Defaults to 1. */
  surge?: number | undefined;
  /** How many fewer may be ready than at the start. Defaults to 0. */
  maxUnavailable?: number | undefined;
  /** For the whole roll. Taking back what it has launched may take five minutes more. */
  timeoutMs: number;
  /** Resolves when a new machine, which runs, can serve. A rejection stops the roll. */
  ready?: ((instance: Instance, options: CallOptions) => Promise<void>) | undefined;
  /** Drains a machine. A rejection keeps it. A new machine that the roll takes back is retired too. */
  retire?: ((instance: Instance, options: CallOptions) => Promise<void>) | undefined;
  onProgress?: ((progress: { replaced: number; left: number }) => void) | undefined;
}

export interface RollResult {
  /** The named machines that are gone, or going. */
  readonly replaced: readonly string[];
  readonly left: readonly string[];
  /** Why some are left, or the group is not at its size. */
  readonly failure?: Failure;
}

function checkOptions(options: RollOptions): { surge: number; maxUnavailable: number } {
  refuseMisspeltOptions(options);
  assertNumber('timeoutMs', options?.timeoutMs, 'a positive number');
  const { surge = 1, maxUnavailable = 0 } = options;
  assertNumber('surge', surge, 'an integer of 0 or more');
  assertNumber('maxUnavailable', maxUnavailable, 'an integer of 0 or more');
  assertNumber('surge + maxUnavailable', surge + maxUnavailable, 'a positive integer');
  for (const name of ['ready', 'retire'] as const) {
    if (options[name] !== undefined && typeof options[name] !== 'function')
      throw new CloudError(
        'invalid-argument',
        `${name} must be a function, not ${quote(options[name])}`,
      );
  }
  return { surge, maxUnavailable };
}

/** Each named machine once, under its id. One that has left has no instance. */
async function resolve(
  ids: readonly string[],
  lookout: Lookout,
): Promise<Map<string, Instance | undefined>> {
  const { group, watcher } = lookout.watched;
  const { rolling } = watcher;
  const named = new Map<string, Instance | undefined>();
  for (const id of ids) {
    const instance = rolling?.find(id) ?? group.nodes().find((it) => it.id === id);
    if (instance?.placeholder) {
      throw new CloudError(
        'invalid-argument',
        `a placeholder of "${group.id}" is no machine, and cannot be replaced`,
      );
    }
    named.set(instance?.id ?? id, instance);
  }
  const unlisted = [...named].flatMap(([id, instance]) => (instance ? [] : id));
  // The cloud may not remember all that an earlier roll removed.
  await rolling?.assertDeparted(unlisted, rolling.mark() === undefined, lookout.signal);
  return named;
}

/** Ends a roll, whatever stopped it. Gives what remains to be told. */
async function cleanUp(roll: Roll, watched: Watched): Promise<string | undefined> {
  const { clock, closing } = watched.watcher;
  const limit = { clock, ms: CLEAN_UP_TIMEOUT_MS, what: 'it', signals: [closing] };
  return withTimeout(limit, (signal) => roll.end(new Lookout(watched, signal))).catch(
    (thrown: unknown) => `its clean-up failed: ${toCloudError(thrown).message}`,
  );
}

/**
 * Replaces machines with new ones, a few at a time, and ends at the size that it began with. Each old
 * machine goes only when a new one is `ready`, or as `maxUnavailable` allows. A failed launch, like running
 * out of time, stops it and is a result. After a crash, calling it again finishes the work.
 *
 * @throws CloudError for a bad argument or a machine of another group, and after the clean-up if aborted.
 */
export async function replaceNodes(
  provider: CloudProvider,
  groupId: string,
  nodes: readonly NodeRef[],
  options: RollOptions,
): Promise<RollResult> {
  assertProvider(provider);
  const limits = checkOptions(options);
  const { signal, dryRun, timeoutMs, ready, retire } = options;
  const group = provider.nodeGroup(groupId);
  const ids = providerIdsOf(nodes, group.id);
  // Refused if the provider may not write.
  await group.deleteNodes([], { signal, dryRun });

  const watcher = watcherOf(provider, group);
  const { clock, closing, rolling } = watcher;
  const watched = { group, watcher };
  const marker = new Marker(group.id, rolling, clock);
  const onProgress = safeEmitter(options.onProgress);
  let all = ids;
  let roll: Roll | undefined;
  let waited: string | undefined;
  let leftBefore: number | undefined;
  const tally = (): RollResult => {
    const left = new Set(roll?.left.map(({ id }) => id) ?? all);
    return { replaced: all.filter((id) => !left.has(id)), left: [...left] };
  };
  const report = (): void => {
    const { replaced, left } = tally();
    if (left.length !== leftBefore) onProgress({ replaced: replaced.length, left: left.length });
    leftBefore = left.length;
  };

  const begin = async (lookout: Lookout): Promise<void> => {
    await lookout.look();
    const found = await resolve(ids, lookout);
    all = [...found.keys()];
    const olds = [...found.values()].flatMap((it) => it ?? []);
    roll = new Roll(olds, lookout, marker, { ...limits, ready, retire, report });
    await (dryRun ? roll.rehearse() : roll.run(await takeOver(lookout, marker)));
  };
  const limit = {
    clock,
    ms: timeoutMs,
    what: `the roll of "${group.id}"`,
    signals: [signal, closing],
  };
  const error = await withTimeout(limit, (bounded) =>
    withSignals([bounded], async (controller) => {
      const lookout = new Lookout(watched, controller.signal);
      const outcome = await begin(lookout).then(() => undefined, toCloudError);
      if (bounded.aborted && outcome?.code === 'timeout')
        waited = `it was waiting for ${lookout.waitingFor}`;
      // No hook outlives the roll.
      controller.abort();
      return outcome;
    }),
  );
  if (error && !roll && error.code !== 'timeout') throw error;

  const remains = roll && !closing?.aborted ? await cleanUp(roll, watched) : undefined;
  const result = tally();
  const cause = error ?? result.left.flatMap((id) => roll?.kept.get(id) ?? [])[0];
  const message = [
    cause?.message.replace(/\.$/, ''),
    waited,
    remains && `${remains}: another roll goes on from there`,
  ]
    .filter(Boolean)
    .join('; ');
  if (error?.code === 'aborted') {
    const hasChanged = result.replaced.length > 0 || remains !== undefined;
    const effect = closing?.aborted ? 'unknown' : hasChanged ? 'partial' : 'none';
    throw reviseError(error, { message, effect, accepted: result.replaced });
  }
  throwIfAborted(closing);
  return message === ''
    ? result
    : { ...result, failure: toFailure({ code: 'conflict', ...cause, message }) };
}
