import type { FakeAwsInstanceRequirements, FakeAwsLaunchData } from './catalogue.js';
import type { Launched } from './ec2/instances.js';

/** One entry of a mixed instances policy. Launches take the entries in turn. */
export interface FakeAwsOverride {
  readonly instanceType?: string;
  readonly requirements?: FakeAwsInstanceRequirements;
  readonly weight?: number;
  /** The name of a launch template for this override alone. */
  readonly launchTemplate?: string;
}

/** EKS's record of a managed node group. */
export interface FakeManagedNodeGroup {
  readonly clusterName: string;
  readonly nodegroupName: string;
  readonly labels?: Readonly<Record<string, string>> | undefined;
  readonly taints?:
    readonly { key: string; value?: string | undefined; effect: string }[] | undefined;
  readonly tags?: Readonly<Record<string, string>> | undefined;
  readonly amiType?: string | undefined;
  readonly capacityType?: string | undefined;
  readonly diskSize?: number | undefined;
  /** Defaults to `ACTIVE`. */
  readonly status?: string | undefined;
}

/** What an operator can change about a group at any time. */
export interface FakeAwsGroupSettings {
  readonly minSize: number;
  readonly maxSize: number;
  readonly tags: Readonly<Record<string, string>>;
  readonly suspendedProcesses: readonly string[];
  readonly terminationPolicy: 'OldestInstance' | 'NewestInstance';
  readonly protectNewInstances: boolean;
  readonly capacityRebalance: boolean;
  readonly maxInstanceLifetimeSeconds?: number;
  readonly warmPoolSize?: number;
  /** Either of these two gives the group a mixed instances policy. */
  readonly overrides?: readonly FakeAwsOverride[];
  readonly onDemandPercentage?: number;
  readonly desiredCapacityType?: 'units' | 'vcpu';
  readonly launchTemplate?: { readonly name: string; readonly version?: string };
}

/** Without `launchTemplate`, the group gets one of its own name, made from the launch data. */
export interface FakeAutoScalingGroup
  extends
    Partial<{ [K in keyof FakeAwsGroupSettings]: FakeAwsGroupSettings[K] | undefined }>,
    FakeAwsLaunchData {
  readonly name: string;
  /** Filled at once, with instances that are in service. */
  readonly desiredCapacity?: number | undefined;
  /** Defaults to the region's first. */
  readonly zones?: readonly string[] | undefined;
  /** Puts the launch data in a launch configuration instead of a template. */
  readonly launchConfiguration?: boolean | undefined;
  readonly managedBy?: FakeManagedNodeGroup | undefined;
}

export interface InstanceRecord extends Launched {
  readonly configurationName?: string;
  readonly lifecycleState: string;
  readonly protected: boolean;
  readonly weight?: number;
  readonly unhealthy?: boolean;
  /** Its next termination ends with the instance retained. */
  readonly abandonsHook?: boolean;
}

export interface Activity {
  readonly id: string;
  readonly description: string;
  readonly cause: string;
  readonly zone: string;
  readonly status: string;
  readonly message?: string;
  readonly startedAt: number;
  readonly endedAt?: number;
}

/** A group at one moment. Never changed, so that a lagging read can be given an older one. */
export interface GroupRecord extends FakeAwsGroupSettings {
  readonly name: string;
  readonly desiredCapacity: number;
  readonly zones: readonly string[];
  readonly isBeingDeleted?: boolean;
  /** Of its launch configuration, if that is not the group's own. */
  readonly configurationName?: string;
  /** Oldest first. */
  readonly instances: readonly InstanceRecord[];
  /** Newest first. */
  readonly activities: readonly Activity[];
}

export const DEFAULT_GROUP_SETTINGS: FakeAwsGroupSettings = {
  minSize: 0,
  maxSize: 1000,
  tags: {},
  suspendedProcesses: [],
  terminationPolicy: 'OldestInstance',
  protectNewInstances: false,
  capacityRebalance: false,
};

export const isLeaving = ({ lifecycleState }: InstanceRecord): boolean =>
  lifecycleState.startsWith('Terminat');

export const isRetained = ({ lifecycleState }: InstanceRecord): boolean =>
  lifecycleState === 'Terminating:Retained';

export const fillsCapacity = ({ lifecycleState }: InstanceRecord): boolean =>
  lifecycleState === 'InService' || lifecycleState.startsWith('Pending');

export const unitsOf = (instances: readonly InstanceRecord[]): number =>
  instances.reduce((units, { weight = 1 }) => units + weight, 0);

export const providerIdOf = ({ zone, instanceId }: Launched): string =>
  `aws:///${zone}/${instanceId}`;
