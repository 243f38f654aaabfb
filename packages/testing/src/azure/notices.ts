import { randomUUID } from 'node:crypto';
import { isUniform, type Vm } from './vm.js';
import type { World } from './world.js';

/** In Event Grid's own schema. */
export interface AzureEvent {
  readonly id: string;
  readonly topic: string;
  readonly subject: string;
  readonly eventType: string;
  readonly eventTime: string;
  readonly dataVersion: string;
  readonly metadataVersion: string;
  readonly data: Readonly<Record<string, unknown>>;
}

/** One that strikes in `ms`. A scale set's is about the set, and gives only the VM's name. */
export function scheduledEvent(
  { computePath, settings, timeline }: World,
  vm: Vm,
  type: 'Preempt' | 'Redeploy',
  ms: number,
): AzureEvent {
  const eventId = randomUUID();
  const path = isUniform(vm) || vm.scaleSetId ? `virtualMachineScaleSets/${vm.group}` : vm.path;
  const subject = `${computePath.toLowerCase()}/${path}/providers/microsoft.maintenance/scheduledevents/${eventId}`;
  const properties = {
    EventId: eventId,
    EventType: type,
    EventStatus: 'Scheduled',
    EventSource: 'Platform',
    NotBefore: new Date(timeline.now() + ms).toUTCString(),
    ResourceType: 'VirtualMachine',
    Resources: [vm.name],
  };
  return {
    id: randomUUID(),
    topic: `/subscriptions/${settings.subscriptionId}`,
    subject,
    eventType: 'Microsoft.ResourceNotifications.MaintenanceResources.ScheduledEventEmitted',
    eventTime: new Date(timeline.now()).toISOString(),
    dataVersion: '1',
    metadataVersion: '1',
    data: {
      resourceInfo: {
        id: subject,
        name: eventId,
        type: 'microsoft.maintenance/scheduledevents',
        properties,
      },
    },
  };
}
