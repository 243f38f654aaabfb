type Labels = Readonly<Record<string, string>>;

/** An instance template. */
export interface FakeGceTemplate {
  /** Defaults to `e2-standard-2`. */
  readonly machineType?: string | undefined;
  readonly spot?: boolean | undefined;
  /** Counts by type, such as `nvidia-tesla-t4`. */
  readonly accelerators?: Readonly<Record<string, number>> | undefined;
  /** Defaults to 100. */
  readonly bootDiskGb?: number | undefined;
  readonly labels?: Labels | undefined;
  /** Such as `kube-env`. */
  readonly metadata?: Labels | undefined;
}

export interface FakeManagedInstanceGroup extends FakeGceTemplate {
  readonly name: string;
  /** Defaults to the region's first. */
  readonly zone?: string | undefined;
  /** Makes it a regional group, over these zones. */
  readonly zones?: readonly string[] | undefined;
  /** How many machines run at the start. */
  readonly targetSize?: number | undefined;
  /**
   * Fields of the group as the API spells them, such as `updatePolicy`, each in place of the default.
   * By default it does not redistribute its machines, and lists them without pages. With a
   * `distributionPolicy.targetShape` of `BALANCED` or `ANY`, it tries a failed launch in another zone.
   */
  readonly properties?: Readonly<Record<string, unknown>> | undefined;
}

export interface GceStockOut {
  /** How many more machines there is room for. Defaults to 0. */
  readonly available?: number | undefined;
  /** Defaults to all of the group's. */
  readonly zone?: string | undefined;
  /** The provider id of the only machine that finds no room. */
  readonly machine?: string | undefined;
  /** Defaults to `ZONE_RESOURCE_POOL_EXHAUSTED`. */
  readonly code?: string | undefined;
  readonly message?: string | undefined;
}

export interface Problem {
  readonly code: string;
  readonly message: string;
}

export interface Vm {
  readonly id: string;
  readonly status: 'STAGING' | 'RUNNING' | 'STOPPING' | 'TERMINATED' | 'SUSPENDED';
  readonly createdAt: number;
  readonly address: string;
}

export interface MemberRecord {
  readonly name: string;
  readonly zone: string;
  readonly template: string;
  readonly action:
    | 'NONE'
    | 'CREATING'
    | 'RECREATING'
    | 'VERIFYING'
    | 'STOPPING'
    | 'SUSPENDING'
    | 'STARTING'
    | 'RESUMING'
    | 'DELETING'
    | 'ABANDONING';
  readonly target: 'RUNNING' | 'STOPPED' | 'SUSPENDED' | 'DELETED' | 'ABANDONED';
  readonly vm?: Vm;
  /** It stays after a later attempt has worked. */
  readonly lastError?: Problem;
  readonly health?: string;
  /** Its per-instance config preserves a disk. */
  readonly keepsDisk?: boolean;
}

/** The fields of a group that the simulation acts on. It passes any other through. */
export interface GroupProperties {
  readonly baseInstanceName: string;
  readonly description?: string;
  readonly listManagedInstancesResults: string;
  readonly updatePolicy: {
    readonly type?: string;
    readonly replacementMethod?: string;
    readonly instanceRedistributionType?: string;
  };
  readonly instanceLifecyclePolicy: { readonly defaultActionOnFailure?: string };
  readonly distributionPolicy?: { readonly targetShape?: string };
  readonly autoHealingPolicies?: readonly object[];
  readonly status?: object;
}

/** A group at one moment. It is replaced and never changed, so that a read can be given an old one. */
export interface GroupRecord {
  readonly properties: GroupProperties;
  readonly template: string;
  readonly fingerprint: string;
  readonly members: readonly MemberRecord[];
  /** The names that have a per-instance config. */
  readonly configs: readonly string[];
}

export const isLeaving = ({ target }: MemberRecord): boolean =>
  target === 'DELETED' || target === 'ABANDONED';
