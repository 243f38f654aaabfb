// The writes to a group. Each checks its request at once, and gives what its operation will do.
import { isRecord } from '@nodegroups/core/driver';
import { invalid, Refusal, type Request } from './protocol.js';
import { isLeaving, type MemberRecord } from './records.js';
import type { SimulatedGroup } from './simulated-group.js';
import type { World } from './world.js';

const MOST_IN_A_REQUEST = 1000;
const NAME = /^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$/;

export type Change = (group: SimulatedGroup, body: Request['body'], world: World) => () => void;

const conditionNotMet = (message: string) => new Refusal(412, 'CONDITION_NOT_MET', message);
const misuse = (message: string) => new Refusal(400, 'INVALID_USAGE', message);

function instancesOf({ instances }: Request['body']): unknown[] {
  if (Array.isArray(instances) && instances.length > 0 && instances.length <= MOST_IN_A_REQUEST)
    return instances;
  throw invalid(`Field 'instances' must have from 1 to ${MOST_IN_A_REQUEST} entries.`);
}

const createInstances: Change = (group, body) => {
  const names = instancesOf(body).map((it) => String(isRecord(it) && it.name));
  const bad = names.find((name) => !NAME.test(name));
  if (bad !== undefined) throw invalid(`Invalid value for field 'name': '${bad}'.`);
  return () => {
    const { properties, members, configs } = group.record;
    const { type, replacementMethod, instanceRedistributionType } = properties.updatePolicy;
    if (group.place.startsWith('regions/') && instanceRedistributionType !== 'NONE')
      throw conditionNotMet('Named instances need instance redistribution set to NONE.');
    if (type === 'PROACTIVE' && replacementMethod === 'SUBSTITUTE')
      throw conditionNotMet('Named instances cannot be updated proactively by substitution.');
    const taken = new Set([...members.map(({ name }) => name), ...configs]);
    const twice = names.find((name) => taken.size === taken.add(name).size);
    if (twice) throw new Refusal(409, 'RESOURCE_ALREADY_EXISTS', `${twice} is a member already.`);
    group.add(names, { withConfigs: true });
  };
};

/** A change that fails as a whole if one of its machines is no member, or does not `fit`. */
const naming =
  (
    fits: (member: MemberRecord) => boolean,
    act: (group: SimulatedGroup, members: MemberRecord[]) => void,
    actsOnSome: (world: World, body: Request['body']) => boolean = () => false,
  ): Change =>
  (group, body, world) => {
    const keys = instancesOf(body).map((link) => {
      const [, zone = '', name] =
        /(?:^|\/)zones\/([^/]+)\/instances\/([^/]+)$/.exec(String(link)) ?? [];
      if (name && group.zones.includes(zone)) return `${zone}/${name}`;
      throw invalid(`Invalid value for field 'instances': '${String(link)}'.`);
    });
    return () => {
      const left = new Set(keys);
      const members = group.record.members.filter(
        (it) => fits(it) && left.delete(`${it.zone}/${it.name}`),
      );
      if (left.size === 0 || actsOnSome(world, body)) act(group, members);
      if (left.size > 0 && body.skipInstancesOnValidationError !== true)
        throw misuse(`No member, or not in the state for this: ${[...left].join(', ')}.`);
    };
  };

const isIdle = (status: string) => (it: MemberRecord) =>
  it.action === 'NONE' && it.vm?.status === status;

const patch: Change =
  (group, { fingerprint, description }) =>
  () => {
    if (fingerprint !== undefined && fingerprint !== group.record.fingerprint)
      throw conditionNotMet('The fingerprint is not the latest.');
    if (description !== undefined) group.configure({ description: description || undefined });
  };

/** By method, with the fields that its body may have. */
export const CHANGES: Readonly<Record<string, readonly [Change, ...fields: string[]]>> = {
  createInstances: [createInstances, 'instances'],
  deleteInstances: [
    naming(
      (it) => !isLeaving(it),
      (group, members) => group.remove(members, 'named'),
      ({ settings }, body) =>
        settings.refusedDeleteDeletesSome || body.skipInstancesOnValidationError === true,
    ),
    'instances',
    'skipInstancesOnValidationError',
  ],
  stopInstances: [
    naming(isIdle('RUNNING'), (group, all) => group.rest(all, 'STOPPED')),
    'instances',
  ],
  startInstances: [
    naming(isIdle('TERMINATED'), (group, all) => group.wake(all, 'STARTING')),
    'instances',
  ],
  resumeInstances: [
    naming(isIdle('SUSPENDED'), (group, all) => group.wake(all, 'RESUMING')),
    'instances',
  ],
  patch: [patch, 'fingerprint', 'description'],
};
