// The model test of `replaceNodes`: one roll is killed, raced and struck by faults, and then finished.
import { CloudError, type CloudProvider, replaceNodes } from '@nodegroups/core';
import { ManualClock } from '@nodegroups/testing';
import * as fc from 'fast-check';
import type { ModelAdapter, ModelCloud } from './adapter.js';
import { sharedLock } from './process.js';
import { withSeededRandom, withTimePassing } from './search.js';
import { some } from './steps.js';

const MINUTE_MS = 60_000;
const RECOVERY_MS = 10 * MINUTE_MS;
/** The faults that end when the cloud is healed, and that change no size by themselves. */
const PASSING = /launch|throttled|unavailable|error|lost|lagging|hung/;

const record = <T>(shape) => fc.record<T>(shape, { noNullPrototype: true });
const STORIES = fc.noBias(
  record<Story>({
    size: fc.integer({ min: 1, max: 3 }),
    pick: fc.nat(9),
    count: fc.integer({ min: 1, max: 3 }),
    limits: fc.constantFrom([1, 0], [1, 0], [2, 0], [0, 1], [1, 1]),
    hasBusy: fc.constantFrom(false, false, true),
    tries: fc.array(
      record({
        fault: fc.option(fc.nat(99), { freq: 2 }),
        faultAtCall: fc.nat(30),
        endAtCall: fc.nat(60),
        end: fc.constantFrom('kill', 'kill', 'kill', 'abort', 'rival'),
        pauseMs: fc.constantFrom(0, 0, 3000, 30_000, 5 * MINUTE_MS),
      }),
      { minLength: 1, maxLength: 4 },
    ),
  }),
);

interface Story {
  size: number;
  pick: number;
  count: number;
  limits: [surge: number, maxUnavailable: number];
  hasBusy: boolean;
  tries: {
    fault: number | null;
    faultAtCall: number;
    endAtCall: number;
    end: string;
    pauseMs: number;
  }[];
}

/** Knows which machines serve, as the caller's hooks would. */
class Service {
  readonly violations: string[] = [];
  readonly #serving: Set<string>;

  constructor(
    readonly cloud: ModelCloud,
    readonly groupId: string,
    readonly clock: ManualClock,
    readonly fewest: number,
    readonly busy: string | undefined,
  ) {
    this.#serving = new Set(cloud.machines(groupId));
  }

  ready = async ({ id }, { signal }) => {
    await this.clock.sleep(4000, signal);
    this.#serving.add(id);
  };

  retire = async ({ id }, { signal }) => {
    if (id === this.busy) throw new Error('it has a job');
    const didServe = this.#serving.delete(id);
    const left = this.cloud.machines(this.groupId).filter((it) => this.#serving.has(it)).length;
    if (didServe && left < this.fewest) this.violations.push(`retiring ${id} left ${left} ready`);
    await this.clock.sleep(3000, signal);
  };

  /** Whether it has gone without being retired. */
  lost(olds: readonly string[]) {
    const live = this.cloud.machines(this.groupId);
    return olds.filter((id) => this.#serving.has(id) && !live.includes(id));
  }
}

async function play(adapter: ModelAdapter, clock: ManualClock, story: Story) {
  const { size, limits, tries } = story;
  const [surge, maxUnavailable] = limits;
  const cloud = await adapter.create(clock);
  const groupId = cloud.groups[0]!;
  const lock = sharedLock();
  const providers: CloudProvider[] = [];
  const warnings: string[] = [];
  const start = async (onCall = () => {}) => {
    const onEvent = (event) => {
      if (event.type === 'cloud-call') onCall();
      if (event.type === 'warning') warnings.push(event.message);
    };
    providers.push(await cloud.start({ clock, lock, onEvent, nodes: [`${size}:5:${groupId}`] }));
    return providers.at(-1)!;
  };
  const stopAll = () => Promise.all(providers.splice(0).map((it) => it.cleanup()));

  await (await start()).nodeGroup(groupId).increaseSize(size);
  await cloud.settle();
  await providers[0]!.refresh({ force: true });
  await stopAll();
  await clock.sleep(2 * MINUTE_MS);
  const all = cloud.machines(groupId);
  const olds = some(all, story);
  const busy = story.hasBusy ? olds[story.pick % olds.length] : undefined;
  const service = new Service(cloud, groupId, clock, size - maxUnavailable, busy);
  const { ready, retire, violations } = service;
  const roll = (provider: CloudProvider, signal?: AbortSignal) =>
    replaceNodes(provider, groupId, olds, {
      surge,
      maxUnavailable,
      ready,
      retire,
      signal,
      timeoutMs: 20 * MINUTE_MS,
    });

  const faults = Object.entries(cloud.faults).filter(([name]) => PASSING.test(name));
  const rolls: Promise<unknown>[] = [];
  for (const { fault, faultAtCall, endAtCall, end, pauseMs } of tries) {
    const [ending, controller] = [Promise.withResolvers<void>(), new AbortController()];
    let calls = -Infinity;
    const provider = await start(() => {
      if (++calls === faultAtCall && fault !== null)
        faults[fault % faults.length]![1](groupId, fault);
      if (calls === endAtCall) ending.resolve();
    });
    calls = -1;
    const rolling = roll(provider, controller.signal).catch((error) => {
      if (!(error instanceof CloudError)) throw error;
    });
    rolls.push(rolling);
    await Promise.race([ending.promise, rolling]);
    calls = Infinity;
    if (end === 'abort') await (controller.abort(), rolling);
    // A rival is left running beside the next.
    if (end !== 'rival' || adapter.isExclusive) await provider.cleanup();
    cloud.heal();
    await clock.sleep(fault === null ? pauseMs : pauseMs + 30_000);
  }

  const provider = await start();
  let result = await roll(provider);
  await Promise.all(rolls);
  cloud.heal();
  await clock.sleep(RECOVERY_MS);
  if (result.failure) result = await roll(provider);
  await cloud.settle();
  await provider.refresh({ force: true });
  await stopAll();

  const live = cloud.machines(groupId);
  const require = (holds: boolean, violation: string) => holds || violations.push(violation);
  // Where deletes keep the target, each leaves a gap that a later launch fills, and that stops a roll.
  const mayDrift = cloud.deletesKeepTarget === true && live.length >= size - maxUnavailable;
  require(mayDrift ||
    result.left.join() ===
      (busy ?? ''), `it left [${result.left.join()}]: ${result.failure?.message}`);
  require(busy === undefined || live.includes(busy), 'the busy machine was removed');
  require(service.lost(all).length === 0, `${service.lost(all).join()} went without being retired`);
  // A roll that cannot prove a new machine to be its own leaves it, and says so.
  const told = Number(/is left with (\d+) more/.exec(result.failure?.message ?? '')?.[1] ?? 0);
  // The documented limit: a group of plain machines whose only one goes first has nothing to mark.
  const isUnmarked = warnings.some((it) => it.includes('its only machine goes first'));
  const target = cloud.targetSize?.(groupId) ?? live.length;
  require((live.length === size + told && target === live.length) ||
    isUnmarked ||
    mayDrift, `it began with ${size}, and ended with ${live.length} and a target of ${target}: ${result.failure?.message}`);
  await cloud.close?.();
  if (violations.length > 0) throw new Error(violations.join('\n'));
}

/** Never too few machines are ready, no busy one goes, and the size ends as it began. */
export async function assertRollsHold(adapter: ModelAdapter, settings: object) {
  await fc.assert(
    fc.property(STORIES, async (story) => {
      const clock = new ManualClock();
      await withSeededRandom(() => clock.run(withTimePassing(clock, play(adapter, clock, story))));
    }),
    settings,
  );
}
