import type { DriverCall, LaunchDriver } from '@nodegroups/core';
import { readTemplateTags, ROLL_TAG, toCloudError, UserDataFilter } from '@nodegroups/core/driver';
import type { SendOptions } from '../calls/aws-api.js';
import { required } from '../calls/errors.js';
import { tagsOf, TEMPLATE_TAGS } from '../groups/tags.js';
import { describeMachines, listInstancesById } from '../instances/describe-instances.js';
import type { Drift } from '../instances/drift.js';
import type { Services } from '../services/services.js';
import { Boots } from './boots.js';
import type { Ec2Context } from './context.js';
import { Ec2Group, type Ec2Snapshot } from './ec2-group.js';
import { checkMachineData } from './fleet-request.js';
import type { Fleets } from './fleets.js';
import { groupNameIn, isEnding, listMembers, type Members, PROTECTED_TAG } from './members.js';
import { changeState, writeTag } from './named-writes.js';
import { marketsOf, type Offers, sourcesOf } from './offers.js';
import type { Ec2GroupDefinition } from './options.js';
import type { PermissionCheck } from './permissions.js';

/** What the groups of one provider share. */
interface Shared extends Ec2Context, Services {
  readonly offers: Offers;
  readonly fleets: Fleets;
  readonly drift: Drift;
  readonly permissions: PermissionCheck | undefined;
}

interface Ec2GroupDriver extends LaunchDriver<Ec2Group, Ec2Snapshot> {
  snapshotOf(members: Members, call: DriverCall): Promise<Ec2Snapshot>;
}

export function groupDriver(shared: Shared, definition: Ec2GroupDefinition): Ec2GroupDriver {
  const { api, owner, offers, fleets, drift, permissions, templates, quotas } = shared;
  const { name, tags = {} } = definition;
  const { options, warnings } = readTemplateTags(tags, TEMPLATE_TAGS);
  const userData = new UserDataFilter(shared.clock);
  const boots = new Boots(shared, userData);
  const sending = ({ signal }: DriverCall): SendOptions => ({ signal, groupId: name });
  const snapshotOf: Ec2GroupDriver['snapshotOf'] = async ({ machines, readAt }, call) => ({
    definition,
    machines: await boots.withFailed(machines.get(name) ?? [], readAt, sending(call)),
    tags,
    options,
    warnings: [
      ...warnings,
      ...(permissions?.warnings() ?? []),
      ...templates.warningsOf(name),
      ...drift.warningsOf(name),
    ],
  });

  return {
    removesByName: true,
    checkMachineData,
    snapshotOf,
    handle: (binding) => new Ec2Group(binding),
    read: async (call) => snapshotOf(await listMembers(shared, [definition], sending(call)), call),
    async launch(count, call) {
      const writeId = required(call.writeId, "the write's id");
      const launch = { owner, group: definition, writeId, data: call.machineData };
      userData.noteLaunch(writeId, call.machineData?.userData);
      const accepted = await fleets.launch(launch, count, call);
      boots.noteLaunched(accepted.machineIds);
      return accepted;
    },
    async remove(machines, call) {
      try {
        await changeState(shared, 'TerminateInstances', machines, sending(call));
      } catch (thrown) {
        boots.noteDeleted(toCloudError(thrown).accepted);
        throw thrown;
      }
      boots.noteDeleted(machines.map(({ id }) => id));
    },
    departed: (ids, call) =>
      listInstancesById(api, ids, sending(call), (it, id) =>
        isEnding(it) && groupNameIn(tagsOf(it), owner) === name ? id : [],
      ),
    // A fleet's spot instances cannot be stopped.
    ...(definition.market !== 'spot' && {
      setPower: (machines, on, call) =>
        changeState(shared, on ? 'StartInstances' : 'StopInstances', machines, sending(call)),
    }),
    protect: (machines, on, call) =>
      writeTag(shared, PROTECTED_TAG, on ? 'true' : undefined, machines, sending(call)),
    markMachines: (machines, mark, call) =>
      writeTag(shared, ROLL_TAG, mark, machines, sending(call)),
    describe: (machines, call) => describeMachines(api, machines, sending(call)),
    drift: (machines, call) => drift.of({ name, sources: sourcesOf(definition) }, machines, call),
    template: async (call) => templates.templateOf(await offers.planOf(definition, call), call),
    templateOfType: async (type, call) =>
      templates.sizeOfType(await offers.planOf(definition, call), type, call),
    // A launch goes on from one market to the next, so their quotas add up.
    async quota(call) {
      const plan = await offers.planOf(definition, call);
      const all = await Promise.all(
        marketsOf(definition).map((market) => quotas.quotaOf({ ...plan, market }, call)),
      );
      return {
        instancesLeft: all.reduce((sum, it) => sum + it.instancesLeft, 0),
        limitedBy: all.map((it) => it.limitedBy).join(' and '),
      };
    },
  };
}
