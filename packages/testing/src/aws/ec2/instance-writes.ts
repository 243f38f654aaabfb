import type { FakeRemoval } from '../../simulation/removal.js';
import type { Groups } from '../auto-scaling/arguments.js';
import { isLeaving, providerIdOf } from '../group-record.js';
import { Launcher } from '../launcher.js';
import { type Action, type Actions, Refusal } from '../protocol.js';
import type { World } from '../world.js';
import { named, withTags } from './arguments.js';
import { stateDocument } from './instance-reads.js';
import { type Ec2Instance, type Ec2State, GROUP_NAME_TAG, isEnding } from './instances.js';
import { PLAIN_GROUP_TAG } from './plain-group.js';

/** An Auto Scaling group launches another. */
export function terminate(
  world: World,
  groups: Groups,
  instance: Ec2Instance,
  cause: FakeRemoval['cause'],
): void {
  const group = groups.get(instance.tags[GROUP_NAME_TAG] ?? '');
  const member = group?.record.instances.find((it) => it.instanceId === instance.instanceId);
  if (member && !isLeaving(member)) group?.terminate([member], cause);
  if (group || isEnding(instance)) return;
  const name = instance.tags[PLAIN_GROUP_TAG] ?? '';
  world.removals.push({ id: providerIdOf(instance), group: name, cause });
  world.instances.move(instance.instanceId, 'shutting-down', { state: 'terminated' });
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
      // One that refuses keeps those in its zone, and the others go although the request fails.
      const refusing = all.filter((it) => it.refusesTermination);
      const going = all.filter(({ zone }) => !refusing.some((it) => it.zone === zone));
      for (const [name, members] of Map.groupBy(going, ({ tags }) => tags[PLAIN_GROUP_TAG] ?? '')) {
        const before = world.liveIn(name);
        for (const instance of members) terminate(world, groups, instance, 'named');
        world.noteResize(name, before);
      }
      if (refusing[0])
        throw new Refusal(
          'OperationNotPermitted',
          `The instance '${refusing[0].instanceId}' may not be terminated`,
        );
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
      for (const instance of stopped) {
        const { stockOuts } = world.plainGroups.get(instance.tags[PLAIN_GROUP_TAG] ?? '') ?? {};
        const refusal = new Launcher(world, stockOuts).admitter()(instance);
        if (refusal) throw new Refusal(refusal.code, refusal.message, 500);
      }
      for (const { instanceId } of stopped) {
        instances.change(instanceId, { startedAt: world.timeline.now() });
        instances.move(instanceId, 'pending', { state: 'running' });
      }
    }),

    ModifyInstanceAttribute: {
      takes: ['InstanceId', 'DisableApiTermination'],
      run(params) {
        const refusesTermination = params.flag('DisableApiTermination.Value');
        for (const { instanceId } of current([params.text('InstanceId')]))
          instances.change(instanceId, { refusesTermination });
      },
    },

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
