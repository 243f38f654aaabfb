// Which instances are a group's, and how EC2's description of one reads as a machine.
import type { Instance } from '@aws-sdk/client-ec2';
import type { Machine } from '@nodegroups/core';
import { PLAIN_TAGS, ROLL_TAG } from '@nodegroups/core/driver';
import type { SendOptions } from '../calls/aws-api.js';
import { required } from '../calls/errors.js';
import type { LaunchSource } from '../template/launch-plan.js';
import { tagOf, type Tags, tagsOf } from '../groups/tags.js';
import { firstLaunchOf, listInstances } from '../instances/describe-instances.js';
import { type AwsMachine, isOutdated, type Origin, originSharer } from '../instances/origin.js';
import { providerIdOf } from '../provider-id.js';
import type { Ec2Context } from './context.js';
import { sourcesOf } from './offers.js';
import type { Ec2GroupDefinition } from './options.js';

/** What `setProtection` leaves on an instance. EC2's own protection would block `deleteNodes` too. */
export const PROTECTED_TAG = 'nodegroups-protected';
const LISTED_STATES = ['pending', 'running', 'stopping', 'stopped', 'shutting-down'];

/** An instance that was launched this long after its first interface came has been started again. */
const RESTART_MS = 10_000;

const POWER = new Map<string, Machine['power']>([
  ['pending', 'starting'],
  ['running', 'on'],
  ['stopping', 'stopping'],
  ['stopped', 'off'],
]);

/** An Auto Scaling group's instance is no member, though a shared launch template may have tagged it. */
export function groupNameIn(tags: Tags, owner: string): string | undefined {
  const isOurs =
    tagOf(tags, PLAIN_TAGS.owner) === owner &&
    tagOf(tags, 'aws:autoscaling:groupName') === undefined;
  return isOurs ? tagOf(tags, PLAIN_TAGS.group) : undefined;
}

export const isEnding = ({ State }: Instance): boolean =>
  State?.Name === 'shutting-down' || State?.Name === 'terminated';

function toMachine(
  instance: Instance,
  tags: Tags,
  sources: readonly LaunchSource[],
  share: (origin: Origin) => Origin | undefined,
): AwsMachine {
  const nativeId = required(instance.InstanceId, "an instance's id");
  const zone = required(instance.Placement?.AvailabilityZone, `the zone of ${nativeId}`);
  const state = required(instance.State?.Name, `the state of ${nativeId}`);
  const createdAt = firstLaunchOf(instance);
  const hasRun = Number(instance.LaunchTime) - Number(createdAt) > RESTART_MS;
  const unlessEnding = state === 'pending' && !hasRun ? 'creating' : 'running';
  const origin = share({
    templateId: tagOf(tags, 'aws:ec2launchtemplate:id'),
    version: tagOf(tags, 'aws:ec2launchtemplate:version'),
  });
  return {
    id: providerIdOf(zone, nativeId),
    state: isEnding(instance) ? 'deleting' : unlessEnding,
    nativeId,
    zone,
    createdAt,
    spot: instance.InstanceLifecycle === 'spot',
    protected: tagOf(tags, PROTECTED_TAG) !== undefined,
    hostname: instance.PrivateDnsName || undefined,
    machineType: instance.InstanceType,
    power: POWER.get(state),
    outdated: isOutdated(sources, origin, instance.InstanceType),
    origin,
    writeId: tagOf(tags, PLAIN_TAGS.launch),
    rollMark: tagOf(tags, ROLL_TAG),
  };
}

export interface Members {
  /** By group. */
  readonly machines: ReadonlyMap<string, readonly Machine[]>;
  readonly readAt: number;
  readonly account: string | undefined;
}

/** One paged list. Names hold no wildcard, and each instance's tags are checked again here. */
export async function listMembers(
  { api, clock, owner }: Ec2Context,
  groups: readonly Ec2GroupDefinition[],
  options: SendOptions,
): Promise<Members> {
  const readAt = clock.now();
  const sources = new Map(groups.map((group) => [group.name, sourcesOf(group)]));
  const filters = [
    { Name: `tag:${PLAIN_TAGS.owner}`, Values: [owner] },
    { Name: 'instance-state-name', Values: LISTED_STATES },
  ];
  if (groups.length === 1)
    filters.push({ Name: `tag:${PLAIN_TAGS.group}`, Values: [...sources.keys()] });
  const share = originSharer();
  const machines = new Map(groups.map(({ name }) => [name, [] as Machine[]]));
  const [account] = await listInstances(api, filters, options, (instance, ownerId) => {
    const tags = tagsOf(instance);
    const name = groupNameIn(tags, owner) ?? '';
    machines.get(name)?.push(toMachine(instance, tags, sources.get(name) ?? [], share));
    return ownerId ?? [];
  });
  return { machines, readAt, account };
}
