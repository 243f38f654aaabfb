// The events that EventBridge delivers about an instance.
import type { Ec2Instance } from './ec2/instances.js';
import { ACCOUNT } from './settings.js';
import type { World } from './world.js';

/** An event as EventBridge delivers it. */
export interface FakeAwsEvent {
  readonly version: string;
  readonly id: string;
  readonly source: string;
  readonly 'detail-type': string;
  readonly account: string;
  readonly time: string;
  readonly region: string;
  readonly resources: readonly string[];
  readonly detail: Readonly<Record<string, unknown>>;
}

function envelope(
  world: World,
  content: Pick<FakeAwsEvent, 'source' | 'detail-type' | 'resources' | 'detail'>,
): FakeAwsEvent {
  const time = new Date(world.timeline.now()).toISOString().replace(/\.\d+/, '');
  const { region } = world.settings;
  return {
    version: '0',
    id: `event-${world.nextId()}`,
    account: ACCOUNT,
    time,
    region,
    ...content,
  };
}

export const ec2Event = (
  world: World,
  { instanceId }: Ec2Instance,
  type: string,
  detail: FakeAwsEvent['detail'] = {},
): FakeAwsEvent =>
  envelope(world, {
    source: 'aws.ec2',
    'detail-type': type,
    resources: [`arn:aws:ec2:${world.settings.region}:${ACCOUNT}:instance/${instanceId}`],
    detail: { 'instance-id': instanceId, ...detail },
  });

export const maintenanceEvent = (
  world: World,
  { instanceId }: Ec2Instance,
  at: number,
): FakeAwsEvent =>
  envelope(world, {
    source: 'aws.health',
    'detail-type': 'AWS Health Event',
    resources: [instanceId],
    detail: {
      service: 'EC2',
      eventTypeCode: 'AWS_EC2_INSTANCE_STOP_SCHEDULED',
      eventTypeCategory: 'scheduledChange',
      eventRegion: world.settings.region,
      statusCode: 'upcoming',
      startTime: new Date(at).toUTCString(),
      affectedEntities: [{ entityValue: instanceId }],
    },
  });
