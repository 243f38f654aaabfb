// One attempt of a launch, as a request for an instant fleet.
import { hash, randomUUID } from 'node:crypto';
import type { _InstanceType, CreateFleetRequest } from '@aws-sdk/client-ec2';
import { CloudError, type MachineData } from '@nodegroups/core';
import { PLAIN_TAGS, quote } from '@nodegroups/core/driver';
import { toTagList } from '../cloud/cluster-tags.js';
import { type Round, templateOf } from './offers.js';
import type { Ec2GroupDefinition } from './options.js';

/** On each fleet: its client token, a space, and a value of its own. Other processes read it, so it never changes. */
export const ATTEMPT_TAG = 'nodegroups-attempt';

const MOST_USER_DATA_BYTES = 16_384;
/** EC2's 50, less those of the launch, of a roll and of protection. */
const MOST_TAGS = 45;

export interface Launch {
  readonly owner: string;
  readonly group: Ec2GroupDefinition;
  readonly writeId: string;
  readonly data?: MachineData | undefined;
}

/**
 * An attempt's token is this and its number. What it tries has no part in it, so that two processes
 * which try different things cannot both launch.
 */
export const tokenPrefixOf = ({ owner, writeId }: Launch): string =>
  `${hash('sha256', JSON.stringify([owner, writeId]), 'hex').slice(0, 48)}-`;

export function checkMachineData({ userData = '', tags = {} }: MachineData): void {
  const refuse = (reason: string): never => {
    throw new CloudError('invalid-argument', reason);
  };
  const bytes = Buffer.byteLength(userData);
  if (bytes > MOST_USER_DATA_BYTES)
    refuse(`its user data has ${bytes} bytes, and EC2 takes ${MOST_USER_DATA_BYTES}`);
  const entries = Object.entries(tags);
  if (entries.length > MOST_TAGS)
    refuse(`it has ${entries.length} tags, and may have ${MOST_TAGS}`);
  for (const [key, value] of entries) {
    if (!/^(?!aws:).{1,128}$/isu.test(key))
      refuse(`the tag ${quote(key)} must have 1 to 128 characters, and not begin with "aws:"`);
    if (!/^.{0,256}$/su.test(value))
      refuse(`the tag ${quote(key)} has over 256 characters in its value`);
  }
}

function tagListOf({ owner, group }: Launch, more: Readonly<Record<string, string>>) {
  const ours = { [PLAIN_TAGS.owner]: owner, [PLAIN_TAGS.group]: group.name };
  return toTagList(new Map(Object.entries({ ...more, ...ours })));
}

export const instanceTagsOf = (launch: Launch) => ({
  ResourceType: 'instance' as const,
  Tags: tagListOf(launch, { ...launch.data?.tags, [PLAIN_TAGS.launch]: launch.writeId }),
});

export function fleetRequest(
  launch: Launch,
  { attempt, round, count }: { attempt: number; round: Round; count: number },
): CreateFleetRequest {
  const ClientToken = tokenPrefixOf(launch) + attempt;
  const [{ market, type, subnet }] = round;
  const { userData } = launch.data ?? {};
  const overrides = round.map((offer, Priority) => ({
    InstanceType: offer.type as _InstanceType | undefined,
    SubnetId: offer.subnet,
    Priority,
  }));
  // No two requests are equal, so EC2 never passes off an earlier launch's stock-out as this one's.
  const fleetTags = tagListOf(launch, { [ATTEMPT_TAG]: `${ClientToken} ${randomUUID()}` });
  return {
    Type: 'instant',
    ClientToken,
    TargetCapacitySpecification: { TotalTargetCapacity: count, DefaultTargetCapacityType: market },
    ...(market === 'spot'
      ? { SpotOptions: { AllocationStrategy: 'capacity-optimized-prioritized' } }
      : { OnDemandOptions: { AllocationStrategy: 'prioritized' } }),
    LaunchTemplateConfigs: [
      {
        LaunchTemplateSpecification: {
          ...templateOf(launch.group),
          LaunchTemplateSpecificationUserData: userData && Buffer.from(userData).toString('base64'),
        },
        Overrides: type || subnet ? overrides : undefined,
      },
    ],
    TagSpecifications: [instanceTagsOf(launch), { ResourceType: 'fleet', Tags: fleetTags }],
  };
}
