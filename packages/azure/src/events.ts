// Event Grid's scheduled events and health events, in its own schema or in CloudEvents'.
import type { MachineNews } from '@nodegroups/core';
import { isRecord } from '@nodegroups/core/driver';

type Fields = Readonly<Record<string, unknown>>;

const SCHEDULED =
  /^Microsoft\.(ResourceNotifications\.MaintenanceResources\.|Maintenance\/scheduledEvents\/)/i;
const HEALTH = /^Microsoft\.ResourceNotifications\.HealthResources\./i;
const SUBJECT =
  /^(\/subscriptions\/[^/]+\/resourceGroups\/[^/]+\/providers\/Microsoft\.Compute)\/((\w+)\/([^/]+)(\/virtualMachines\/[^/]+)?)/i;

/** A freeze pauses a VM for a few seconds, which is no reason to move its work. */
const NOTICES: readonly (readonly [RegExp, MachineNews['notice']])[] = [
  [/^(Preempt|Terminate)$/i, 'interruption'],
  [/^(Reboot|Redeploy)$/i, 'maintenance'],
  [/Rebalance/i, 'rebalance'],
];

const fieldsOf = (value: unknown): Fields => (isRecord(value) ? value : {});
const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');
const timeOf = (value: unknown): number | undefined => Date.parse(textOf(value)) || undefined;

/** An event about a set gives only its VMs' names, and does not say which kind of set it is. */
function vmsOf(subject: string, names: unknown): string[] {
  const [, compute, path, type = '', set = '', member] = SUBJECT.exec(subject) ?? [];
  if (compute === undefined) return [];
  if (member || /^virtualMachines$/i.test(type)) return [`azure://${compute}/${path}`];
  return (Array.isArray(names) ? names.map(textOf) : []).flatMap((name) => {
    const [, prefix, index] = /^_?(.+)_(\d+)$/.exec(name) ?? [];
    const asUniform =
      prefix?.toLowerCase() === set.toLowerCase() ? [`${path}/virtualMachines/${index}`] : [];
    return [...asUniform, `virtualMachines/${name}`].map((it) => `azure://${compute}/${it}`);
  });
}

function scheduledNews(
  details: Fields,
  sentAt: number | undefined,
): Omit<MachineNews, 'providerId'> {
  const notice = NOTICES.find(([type]) => type.test(textOf(details['EventType'])))?.[1];
  const status = textOf(details['EventStatus']).toLowerCase();
  // A completed eviction stays, as the reason why the VM went.
  const isOver = status === 'canceled' || (status === 'completed' && notice !== 'interruption');
  // One that has started has no time of its own.
  const at = notice === 'rebalance' ? undefined : (timeOf(details['NotBefore']) ?? sentAt);
  return { notice, at, isOver, sentAt };
}

function newsOf(event: Fields): MachineNews[] {
  const type = textOf(event['eventType'] ?? event['type']);
  const sentAt = timeOf(event['eventTime'] ?? event['time']);
  const resource = fieldsOf(fieldsOf(event['data'])['resourceInfo']);
  const details = fieldsOf(resource['properties']);
  const vms = vmsOf(textOf(resource['id'] ?? event['subject']), details['Resources']);
  if (SCHEDULED.test(type))
    return vms.map((providerId) => ({ providerId, ...scheduledNews(details, sentAt) }));
  if (!HEALTH.test(type)) return [];
  const isEvicted = details['annotationName'] === 'VirtualMachinePreempted';
  const at = timeOf(details['occurredTime']) ?? sentAt;
  return vms.map((providerId) =>
    isEvicted ? { providerId, notice: 'interruption', at, sentAt } : { providerId },
  );
}

/** Takes one event or a list, parsed or as JSON text. */
export function readEvent(event: unknown): MachineNews[] {
  const parsed: unknown = typeof event === 'string' ? JSON.parse(event.trim()) : event;
  return [parsed].flat().map(fieldsOf).flatMap(newsOf);
}
