// What AWS's events say of instances.
import type { MachineNews } from '@nodegroups/core';
import { isRecord } from '@nodegroups/core/driver';
import { instanceIdOf } from '../provider-id.js';

type Fields = Readonly<Record<string, unknown>>;

/** Whose events count. The account is unknown until a read has shown it. */
export interface Whereabouts {
  readonly region: string;
  readonly account: string | undefined;
}

const WARNING_MS = 2 * 60_000;
/** Where Lambda, SQS and SNS put what they carry. */
const WRAPPERS = ['Records', 'Messages', 'body', 'Body', 'Sns', 'Message'];
/** Deeper than a batch from a queue behind a topic, given as text. */
const DEEPEST = 10;

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

function parse(text: string): unknown {
  try {
    return JSON.parse(text.trim());
  } catch {
    return undefined;
  }
}

function unwrap(value: unknown, depth = 0): Fields[] {
  if (depth > DEEPEST) return [];
  if (typeof value === 'string') return unwrap(parse(value), depth + 1);
  if (Array.isArray(value)) return value.flatMap((it) => unwrap(it, depth + 1));
  if (!isRecord(value)) return [];
  const wrapper = WRAPPERS.find((name) => name in value);
  return wrapper ? unwrap(value[wrapper], depth + 1) : [value];
}

function timeOf(value: unknown): number | undefined {
  const time = typeof value === 'string' ? Date.parse(value) : NaN;
  return Number.isNaN(time) ? undefined : time;
}

const about = (id: unknown, news: Omit<MachineNews, 'providerId'> = {}): MachineNews[] =>
  typeof id === 'string' && instanceIdOf(id) ? [{ providerId: id, ...news }] : [];

function fromEc2(type: unknown, detail: Fields, sentAt: number | undefined): MachineNews[] {
  const id = detail['instance-id'];
  switch (type) {
    case 'EC2 Spot Instance Interruption Warning':
    case 'EC2 Capacity Reservation Instance Interruption Warning': {
      // Hibernation begins at once.
      const leftMs = detail['instance-action'] === 'hibernate' ? 0 : WARNING_MS;
      const at = sentAt === undefined ? undefined : sentAt + leftMs;
      return about(id, { notice: 'interruption', at, sentAt });
    }
    case 'EC2 Instance Rebalance Recommendation':
      return about(id, { notice: 'rebalance', sentAt });
    default:
      return about(id);
  }
}

function fromHealth(detail: Fields, sentAt: number | undefined): MachineNews[] {
  if (detail.service !== 'EC2') return [];
  const at = timeOf(detail.startTime);
  return listOf(detail.affectedEntities)
    .filter(isRecord)
    .flatMap(({ entityValue, status }) => {
      if (detail.eventTypeCategory !== 'scheduledChange') return about(entityValue);
      const isOver = detail.statusCode === 'closed' || status === 'RESOLVED';
      return about(entityValue, { notice: 'maintenance', at, isOver, sentAt });
    });
}

function newsIn(event: Fields, here: Whereabouts): MachineNews[] {
  // A lifecycle hook that is aimed straight at a queue or a topic sends no envelope.
  const detail = isRecord(event.detail) ? event.detail : event;
  // AWS Health also delivers to a backup region, and to an organization's account.
  const region = detail.eventRegion ?? event.region ?? here.region;
  const account = detail.affectedAccount ?? event.account ?? event.AccountId;
  if (region !== here.region || (account && here.account && account !== here.account)) return [];
  const sentAt = timeOf(event.time);
  if (event.source === 'aws.ec2') return fromEc2(event['detail-type'], detail, sentAt);
  if (event.source === 'aws.health') return fromHealth(detail, sentAt);
  const isScaling = event.source === 'aws.autoscaling' || event.Service === 'AWS Auto Scaling';
  return isScaling ? about(detail.EC2InstanceId) : [];
}

export const readEvent = (event: unknown, here: Whereabouts): MachineNews[] =>
  unwrap(event).flatMap((it) => newsIn(it, here));
