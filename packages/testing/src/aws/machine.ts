import { given } from '../simulation/given.js';
import { type Ec2Instance, isEnding } from './ec2/instances.js';
import { type InstanceRecord, isLeaving, providerIdOf } from './group-record.js';

/** An instance as it truly is, however far reads lag. */
export interface FakeAwsMachine {
  /** Its provider id. */
  readonly id: string;
  readonly instanceId: string;
  readonly instanceType: string;
  readonly zone: string;
  readonly state: 'creating' | 'running' | 'deleting';
  /** Outside Auto Scaling, EC2's own state, such as `stopped`. */
  readonly lifecycleState: string;
  readonly protected: boolean;
  readonly spot: boolean;
  readonly hostname: string;
  readonly address: string;
  readonly imageId: string;
  readonly tags: Readonly<Record<string, string>>;
  /** What its launch gave it, in place of the template's. */
  readonly userData?: string | undefined;
}

export function toMachine(instance: Ec2Instance, member?: InstanceRecord): FakeAwsMachine {
  const { instanceId, instanceType, zone, spot, hostname, address, imageId, tags } = instance;
  const { lifecycleState = instance.state } = member ?? {};
  const isDeleting = member ? isLeaving(member) : isEnding(instance);
  const unlessLeaving = /^pending/i.test(lifecycleState) ? 'creating' : 'running';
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
    state: isDeleting ? 'deleting' : unlessLeaving,
    lifecycleState,
    protected: member?.protected ?? false,
    ...given({ userData: instance.userData }),
  };
}
