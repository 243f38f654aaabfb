import { describe, expect, it } from '@jest/globals';
import { CloudError } from '@nodegroups/core';
import { memoryDriver, memoryGroupDriver } from '../../packages/core/test/memory/driver.js';
import { memoryAdapter } from '../../packages/core/test/memory/model-adapter.js';
import {
  assertModelHolds,
  assertSurvivesAWeek,
  type ModelAdapter,
  type ModelCloud,
} from './run.js';

const LAGGING = { readLagMs: 10_000 };

/** An adapter whose group drivers have some calls replaced. */
const withCalls = (options, replace) =>
  memoryAdapter(options, (cloud) =>
    memoryDriver(cloud, (id) => replace(memoryGroupDriver(cloud, id), cloud.group(id))),
  );

function withCloud(replace: (cloud: ModelCloud) => Partial<ModelCloud>): ModelAdapter {
  const adapter = memoryAdapter({});
  return {
    ...adapter,
    async create(clock) {
      const cloud = await adapter.create(clock);
      return { ...cloud, ...replace(cloud) };
    },
  };
}

const withOptions = (change) =>
  withCloud((cloud) => ({ start: (options) => cloud.start({ ...options, ...change(options) }) }));
const withBounds = (bounds) =>
  withOptions(({ nodes }) => ({ nodes: nodes.map((spec) => spec.replace(/^\d+:\d+/, bounds)) }));

describe('the model test fails', () => {
  it.each<[string, ModelAdapter, RegExp]>([
    [
      'a delete that lowers the target instead',
      withCalls({}, (real) => ({
        remove: (machines, call) => real.resize(call.snapshot.targetSize - machines.length, call),
      })),
      /was lost to a lowered target/,
    ],
    [
      'a delete of the wrong machines',
      withCalls({}, (real) => ({
        remove: (machines, call) =>
          real.remove(call.snapshot.machines.slice(-machines.length), call),
      })),
      /nobody named it/,
    ],
    [
      'a launch that is resent after a lost reply',
      withCalls({ shape: 'launch' }, (real) => ({
        launch: (count, call) =>
          real.launch(count, call).catch((error) => {
            if (error instanceof CloudError) throw error;
            return real.launch(count, call);
          }),
      })),
      /were asked for|above its maximum|cores/,
    ],
    [
      'a cloud without the compare-and-set that it claims',
      { ...memoryAdapter({ ...LAGGING, compareAndSet: false }), compareAndSet: true },
      /lowered target|asked for/,
    ],
    [
      'a driver that does not declare its read lag',
      memoryAdapter({ ...LAGGING, compareAndSet: false }, (cloud) => ({
        ...memoryDriver(cloud),
        readLagMs: 0,
      })),
      /lowered target|asked for|left \d+ more|cores/,
    ],
    [
      'a lost race whose launches are not withdrawn',
      withCalls({ canAdd: true, failsAs: 'machine' }, (real) => ({
        add: (count, call) => real.add(count, call).then(() => ({})),
      })),
      /a race left .* above its maximum/,
    ],
    [
      "a withdrawal of another writer's machines",
      withCalls({ canAdd: true, failsAs: 'machine' }, (real, group) => ({
        async add(count, call) {
          const { machineIds } = await real.add(count, call);
          const known = [...machineIds, ...call.snapshot.machines.map(({ id }) => id)];
          const theirs = group.live.filter(({ id }) => !known.includes(id));
          await real.remove(theirs, { ...call, keepTarget: new Set() });
          return { machineIds };
        },
      })),
      /nobody named it|nobody asked for/,
    ],
    ['a maximum that is ignored', withBounds('1:9'), /above its maximum/],
    ['a minimum that is ignored', withBounds('0:5'), /below its minimum/],
    [
      'resource limits that are ignored',
      withOptions(() => ({ resourceLimits: {} })),
      /of \d+ cores/,
    ],
    [
      'a timer that outlives its provider',
      withOptions(({ clock }) => void clock.deadline(1e12, () => {})),
      /timers outlived cleanup/,
    ],
    [
      'a view that disagrees with the cloud',
      withCloud((cloud) => ({ machines: (id) => cloud.machines(id).slice(1) })),
      /and the cloud has|nobody named/,
    ],
    [
      'a fault that never strikes',
      withCloud((cloud) => ({ faults: { ...cloud.faults, meteor: () => {} } })),
      /never happened: meteor/,
    ],
  ])('%s', async (_fault, adapter, violation) => {
    const failure = await assertModelHolds(adapter, { shrink: false }).catch((error) => error);
    expect((failure.cause ?? failure).message).toMatch(violation);
  });
});

it('fails a week that leaks a cloud resource', async () => {
  const adapter = withCloud(() => ({ leaks: () => ['disk-7'] }));
  await expect(assertSurvivesAWeek(adapter)).rejects.toThrow('left in the cloud: disk-7');
});
