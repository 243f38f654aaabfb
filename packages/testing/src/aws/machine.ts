import type { Ec2Instance } from './ec2/instances.js';
import { type InstanceRecord, isLeaving, providerIdOf } from './group-record.js';

/** An instance as it truly is, however far reads lag. */
export interface FakeAwsMachine {
  /** Its provider id. */
  readonly id: string;
  readonly instanceId: string;
  readonly instanceType: string;
  readonly zone: string;
  readonly state: 'creating' | 'running' | 'deleting';
  readonly lifecycleState: string;
  readonly protected: boolean;
  readonly spot: boolean;
  readonly hostname: string;
  readonly address: string;
  readonly imageId: string;
  readonly tags: Readonly<Record<string, string>>;
}

export function toMachine(instance: Ec2Instance, member: InstanceRecord): FakeAwsMachine {
  const { instanceId, instanceType, zone, spot, hostname, address, imageId, tags } = instance;
  const { lifecycleState } = member;
  const unlessLeaving = lifecycleState.startsWith('Pending') ? 'creating' : 'running';
  return {
    id: providerIdOf(instance),
    instanceId,
    instanceType,
    zone,
    spot,
    hostname,
    address,
    imageId,
    tags,
    state: isLeaving(member) ? 'deleting' : unlessLeaving,
    lifecycleState,
    protected: member.protected,
  };
}
