import type { FakeRemoval } from '../../simulation/removal.js';
import type { Groups } from '../auto-scaling/arguments.js';
import { isLeaving } from '../group-record.js';
import { type Action, type Actions, Refusal } from '../protocol.js';
import type { World } from '../world.js';
import { named, withTags } from './arguments.js';
import { stateDocument } from './instance-reads.js';
import { type Ec2Instance, type Ec2State, GROUP_NAME_TAG } from './instances.js';

/** Ends an instance behind its group's back. */
export function terminate(
  groups: Groups,
  instance: Ec2Instance,
  cause: FakeRemoval['cause'],
): void {
  const group = groups.get(instance.tags[GROUP_NAME_TAG] ?? '');
  const member = group?.record.instances.find((it) => it.instanceId === instance.instanceId);
  if (member && !isLeaving(member)) group?.terminate([member], cause);
}

/** Its Auto Scaling group, if it has one, replaces it. */
export function failHealthCheck(groups: Groups, { instanceId, tags }: Ec2Instance): void {
  groups.get(tags[GROUP_NAME_TAG] ?? '')?.changeInstances([instanceId], { unhealthy: true });
}

function assertIn(all: readonly Ec2Instance[], states: readonly Ec2State[]): void {
  const { instanceId, state } = all.find((it) => !states.includes(it.state)) ?? {};
  if (state)
    throw new Refusal('IncorrectInstanceState', `The instance '${instanceId}' is ${state}`);
}

export function instanceWrites(world: World, groups: Groups): Actions {
  const { instances } = world;
  /** An id must have reached the reads, but the write acts on the truth. */
  const current = (ids: readonly string[]): Ec2Instance[] =>
    named(world, ids).map((it) => instances.get(it.instanceId) ?? it);
  const stateChange = (act: (all: readonly Ec2Instance[]) => void): Action => ({
    takes: ['InstanceId'],
    run(params) {
      const before = current(params.texts('InstanceId'));
      act(before);
      return {
        instancesSet: before.map(({ instanceId, state }) => ({
          instanceId,
          previousState: stateDocument(state),
          currentState: stateDocument(instances.get(instanceId)?.state ?? state),
        })),
      };
    },
  });

  return {
    TerminateInstances: stateChange((all) => {
      for (const instance of all) terminate(groups, instance, 'named');
    }),

    StopInstances: stateChange((all) => {
      const spot = all.find((it) => it.spot)?.instanceId;
      if (spot)
        throw new Refusal(
          'UnsupportedOperation',
          `You can't stop the one-time Spot Instance '${spot}'`,
        );
      assertIn(all, ['running', 'stopping', 'stopped']);
      for (const instance of all.filter(({ state }) => state === 'running')) {
        instances.move(instance.instanceId, 'stopping', { state: 'stopped' });
        failHealthCheck(groups, instance);
      }
    }),

    StartInstances: stateChange((all) => {
      assertIn(all, ['stopped', 'pending', 'running']);
      const stopped = all.filter(({ state }) => state === 'stopped');
      for (const { instanceId } of stopped) {
        instances.change(instanceId, { startedAt: world.timeline.now() });
        instances.move(instanceId, 'pending', { state: 'running' });
      }
    }),

    CreateTags: {
      takes: ['ResourceId', 'Tag'],
      run(params) {
        const all = current(params.texts('ResourceId'));
        const tagged = all.map((it) => [it.instanceId, withTags(params, it.tags)] as const);
        for (const [id, tags] of tagged) instances.change(id, { tags });
      },
    },

    DeleteTags: {
      takes: ['ResourceId', 'Tag'],
      run(params) {
        const asked = params.structures('Tag', 'Key');
        // With no value a tag goes whatever it holds, and with no tags all go.
        const goes = (key: string, value: string): boolean =>
          asked.length === 0 ||
          asked.some((it) => it.text('Key') === key && (it.optional('Value') ?? value) === value);
        for (const { instanceId, tags } of current(params.texts('ResourceId'))) {
          const kept = Object.entries(tags).filter(
            (it) => it[0].startsWith('aws:') || !goes(...it),
          );
          instances.change(instanceId, { tags: Object.fromEntries(kept) });
        }
      },
    },
  };
}
