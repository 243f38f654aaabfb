// What the parameters of a write name, refused as Auto Scaling refuses them.
import type { InstanceRecord } from '../group-record.js';
import { invalid, type Params } from '../protocol.js';
import type { SimulatedGroup } from '../simulated-group.js';

export type Groups = Map<string, SimulatedGroup>;

export function groupOf(
  groups: Groups,
  params: Params,
  key = 'AutoScalingGroupName',
): SimulatedGroup {
  const name = params.text(key);
  const group = groups.get(name);
  if (!group || group.record.isBeingDeleted)
    throw invalid(`AutoScalingGroup name not found - AutoScalingGroup ${name} not found`);
  return group;
}

export const groupWith = (groups: Groups, id: string): SimulatedGroup | undefined =>
  [...groups.values()].find(({ record }) => record.instances.some((it) => it.instanceId === id));

export function membersOf(
  group: SimulatedGroup | undefined,
  ids: readonly string[],
): InstanceRecord[] {
  const members = new Map(group?.record.instances.map((it) => [it.instanceId, it]));
  return ids.map((id) => {
    const instance = members.get(id);
    if (instance) return instance;
    throw invalid(`Instance Id not found - No managed instance found for instance ID: ${id}`);
  });
}

export function assertWithinBounds({ record }: SimulatedGroup, size: number): void {
  const value = `New SetDesiredCapacity value ${size} is`;
  if (size > record.maxSize) throw invalid(`${value} above max value ${record.maxSize}.`);
  if (size < record.minSize) throw invalid(`${value} below min value ${record.minSize}.`);
}

export function tagsOf(params: Params): [tag: Params, key: string, value: string][] {
  return params.structures('Tags.member', 'Key').map((tag) => {
    const [key, value] = [tag.text('Key'), tag.optional('Value') ?? ''];
    if (key.length > 128 || value.length > 256) throw invalid(`The tag ${key} is too long`);
    return [tag, key, value];
  });
}
