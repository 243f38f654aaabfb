// The model test of `setProtection` and `shrinkTo`, as queue workers use them.
import { CloudError, type NodeGroup } from '@nodegroups/core';
import { ManualClock } from '@nodegroups/testing';
import * as fc from 'fast-check';
import type { ModelAdapter, ModelCloud } from './adapter.js';
import { assertAllHappened, searchSettings, withSeededRandom, withTimePassing } from './search.js';
import { stepsOf } from './steps.js';

const MAX_SIZE = 8;
const WEIGHTS = {
  protect: 6,
  release: 4,
  shrink: 3,
  grow: 3,
  delete: 2,
  refresh: 1,
  fault: 4,
  heal: 1,
};

/** Holds the machines that the cloud picked against what the workers were told. */
class Workers {
  readonly violations: string[] = [];
  readonly succeeded = new Set<string>();
  /** For each machine that a worker wants kept, its latest request. */
  readonly #claims = new Map<string, { granted: boolean }>();
  readonly #inFlight: Promise<unknown>[] = [];
  readonly #named = new Set<string>();
  #mayLose = 0;

  constructor(
    readonly cloud: ModelCloud,
    readonly group: NodeGroup,
  ) {}

  start(action: string, call: Promise<unknown>) {
    const ended = call.then(
      () => this.succeeded.add(action),
      (error) => error instanceof CloudError || this.violations.push(error.stack),
    );
    this.#inFlight.push(ended);
  }

  async protect(id: string) {
    this.#audit();
    const claim = this.#claims.get(id) ?? { granted: false };
    this.#claims.set(id, claim);
    await this.group.setProtection!([id], true);
    claim.granted = true;
  }

  release(id: string) {
    this.#audit();
    this.#claims.delete(id);
    return this.group.setProtection!([id], false);
  }

  delete(id: string) {
    this.#named.add(id);
    return this.group.deleteNodes([id]);
  }

  async shrinkTo(size: number) {
    try {
      const { from, to } = await this.group.shrinkTo!(size);
      this.#mayLose += from - to;
    } catch (error) {
      if (error.effect !== 'none') this.#mayLose += MAX_SIZE;
      throw error;
    }
  }

  drain(clock: ManualClock) {
    return withTimePassing(clock, Promise.all(this.#inFlight));
  }

  conclude() {
    const lost = this.#audit().filter(({ id }) => !this.#named.has(id)).length;
    if (lost > this.#mayLose) this.violations.push(`${lost} were lost, not ${this.#mayLose}`);
    if (lost > 0) this.succeeded.add('scale-in');
    if (this.violations.length > 0) throw new Error([...new Set(this.violations)].join('\n'));
  }

  #audit() {
    const picked = this.cloud.removals().filter(({ cause }) => cause === 'scale-in');
    for (const { id } of picked)
      if (this.#claims.get(id)?.granted) this.violations.push(`${id} was lost while protected`);
    return picked;
  }
}

async function play(adapter: ModelAdapter, clock: ManualClock, steps) {
  const cloud = await adapter.create(clock);
  const groupId = cloud.groups[0]!;
  await using provider = await cloud.start({ clock, nodes: [`0:${MAX_SIZE}:${groupId}`] });
  const group = provider.nodeGroup(groupId);
  await group.increaseSize(4);
  await cloud.settle();
  await provider.refresh({ force: true });

  const workers = new Workers(cloud, group);
  const faults = Object.values(cloud.faults);
  for (const { action, pick, count, pause } of steps) {
    const machines = group.nodes().filter(({ placeholder }) => !placeholder);
    const id = machines[pick % machines.length]?.id;
    const act = {
      protect: () => id && workers.start(action, workers.protect(id)),
      release: () => id && workers.start(action, workers.release(id)),
      shrink: () => workers.start(action, workers.shrinkTo(Math.max(0, group.targetSize - count))),
      grow: () => workers.start(action, group.increaseSize(count)),
      delete: () => id && workers.start(action, workers.delete(id)),
      refresh: () => workers.start(action, provider.refresh({ force: true })),
      fault: () => faults[(pick + count) % faults.length]!(groupId, pick),
      heal: () => cloud.heal(),
    };
    act[action]();
    if (pause === 'drain') await workers.drain(clock);
    else if (pause > 0) await clock.sleep(pause);
  }
  cloud.heal();
  await workers.drain(clock);
  await cloud.settle();
  workers.conclude();
  return workers.succeeded;
}

/** No machine is lost while its worker believes it protected, and no more than `shrinkTo` reported. */
export async function assertProtectionHolds(adapter: ModelAdapter, { runs = 20 } = {}) {
  const tally: Record<string, number> = {};
  await fc.assert(
    fc.property(fc.array(stepsOf(WEIGHTS), { maxLength: 40, size: 'max' }), async (steps) => {
      const clock = new ManualClock();
      const happened = await withSeededRandom(() => clock.run(play(adapter, clock, steps)));
      for (const what of happened) tally[what] = (tally[what] ?? 0) + 1;
    }),
    searchSettings(runs),
  );
  assertAllHappened(['protect', 'release', 'shrink', 'grow', 'delete', 'scale-in'], tally);
}
