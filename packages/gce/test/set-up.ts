import type { ProviderEvent } from '@nodegroups/core';
import { createGceProvider, type GceProviderOptions } from '@nodegroups/gce';
import {
  FakeGce,
  type FakeGceSettings,
  type FakeManagedInstanceGroup,
  ManualClock,
} from '@nodegroups/testing';

/** Longer than a preemption, a failed repair and the one that follows, and any lag in these tests. */
export const SETTLE_MS = 3 * 60_000;
export const ZONES = ['us-central1-a', 'us-central1-b'];

export const urlOf = (name: string, place = 'zones/us-central1-a') =>
  `https://www.googleapis.com/compute/v1/projects/simulated/${place}/instanceGroups/${name}`;
export const idsOf = (instances: readonly { id: string }[]) => instances.map(({ id }) => id);
export const liveIds = (gce: FakeGce, group = 'workers') =>
  idsOf(gce.machines(group).filter(({ state }) => state !== 'deleting'));
export const statesOf = (gce: FakeGce) => gce.machines('workers').map(({ state }) => state);
export const writesOf = (gce: FakeGce) =>
  gce.calls.filter(({ write }) => write).map(({ operation }) => operation.split('.')[1]);

/** Runs `act` just after the next call of that method has been carried out. */
export function justAfter(gce: FakeGce, method: string, act: () => void) {
  gce.rewriteReplies({ operation: new RegExp(`\\.${method}$`) }, (body) => {
    act();
    return body;
  });
}

interface Scene {
  settings?: Partial<FakeGceSettings>;
  options?: GceProviderOptions;
  /** Runs before the provider starts. */
  prepare?: (gce: FakeGce) => void;
}

/** A provider that manages the group `workers`, from 0 to 10, with the calls of its start forgotten. */
export async function setUp(
  description: Partial<FakeManagedInstanceGroup> = {},
  { settings, options, prepare }: Scene = {},
) {
  const clock = new ManualClock();
  const gce = new FakeGce({ clock, ...settings });
  gce.addManagedInstanceGroup({ name: 'workers', ...description });
  prepare?.(gce);
  const events: ProviderEvent[] = [];
  const start = (more: GceProviderOptions = {}) =>
    clock.run(
      createGceProvider({
        ...gce.connection,
        clock,
        nodes: ['0:10:workers'],
        onEvent: (event) => events.push(event),
        ...options,
        ...more,
      }),
    );
  const provider = await start();
  gce.calls.length = 0;

  /** Lets time pass, and then refreshes everything. */
  async function after(ms = SETTLE_MS) {
    await clock.advance(ms);
    await clock.run(provider.refresh({ force: true }));
  }
  const run = clock.run.bind(clock);
  const [group] = provider.nodeGroups();
  return { clock, run, gce, provider, group: group!, original: liveIds(gce), events, start, after };
}
