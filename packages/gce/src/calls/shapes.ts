// The parts of Compute Engine's v1 replies that are read. It leaves out empty lists, and sends 64-bit numbers as text.

type Labels = Readonly<Record<string, string>>;

export interface Errors {
  readonly errors?: readonly { readonly code?: string; readonly message?: string }[];
}

export interface OperationJson {
  readonly name: string;
  readonly status: 'PENDING' | 'RUNNING' | 'DONE';
  readonly error?: Errors;
  readonly httpErrorStatusCode?: number;
}

/** Disks, addresses and metadata, each by name. */
type PreservedState = Readonly<Record<string, object>>;

export const preservesAny = (state: PreservedState = {}): boolean =>
  Object.values(state).some((kind) => Object.keys(kind).length > 0);

export interface ManagerJson {
  readonly name: string;
  readonly selfLink: string;
  readonly description?: string;
  readonly fingerprint?: string;
  readonly baseInstanceName?: string;
  readonly instanceTemplate?: string;
  readonly versions?: readonly {
    readonly instanceTemplate: string;
    readonly targetSize?: { readonly fixed?: number; readonly percent?: number };
  }[];
  readonly targetSize: number;
  readonly targetStoppedSize?: number;
  readonly targetSuspendedSize?: number;
  readonly currentActions?: Readonly<Record<string, number>>;
  readonly status?: {
    readonly isStable?: boolean;
    readonly autoscaler?: string;
    readonly versionTarget?: { readonly isReached?: boolean };
  };
  readonly updatePolicy?: {
    readonly type?: string;
    readonly replacementMethod?: string;
    readonly instanceRedistributionType?: string;
  };
  readonly instanceLifecyclePolicy?: { readonly defaultActionOnFailure?: string };
  readonly standbyPolicy?: { readonly mode?: string };
  readonly statefulPolicy?: { readonly preservedState?: PreservedState };
  readonly distributionPolicy?: { readonly zones?: readonly { readonly zone: string }[] };
  readonly allInstancesConfig?: {
    readonly properties?: { readonly metadata?: Labels; readonly labels?: Labels };
  };
  readonly instanceFlexibilityPolicy?: {
    readonly instanceSelections?: Readonly<
      Record<string, { readonly machineTypes?: readonly string[] }>
    >;
  };
}

export interface MemberJson {
  readonly name?: string;
  readonly instance?: string;
  readonly id?: string;
  readonly currentAction?: string;
  readonly instanceStatus?: string;
  readonly targetStatus?: string;
  readonly version?: { readonly instanceTemplate?: string };
  readonly lastAttempt?: { readonly errors?: Errors };
  readonly preservedStateFromConfig?: PreservedState;
  readonly instanceHealth?: readonly { readonly detailedHealthState?: string }[];
  readonly propertiesFromFlexibilityPolicy?: { readonly machineType?: string };
}

export interface Scheduling {
  readonly preemptible?: boolean;
  readonly provisioningModel?: string;
}

export const isSpot = ({ preemptible, provisioningModel }: Scheduling = {}): boolean =>
  preemptible === true || provisioningModel === 'SPOT';

export interface TemplateJson {
  readonly properties: {
    readonly machineType: string;
    readonly labels?: Labels;
    readonly scheduling?: Scheduling;
    readonly metadata?: {
      readonly items?: readonly { readonly key: string; readonly value?: string }[];
    };
    readonly guestAccelerators?: readonly {
      readonly acceleratorType: string;
      readonly acceleratorCount: number;
    }[];
    readonly networkInterfaces?: readonly { readonly accessConfigs?: readonly object[] }[];
    readonly disks?: readonly {
      readonly boot?: boolean;
      readonly initializeParams?: {
        readonly diskSizeGb?: string;
        readonly diskType?: string;
        readonly sourceImage?: string;
      };
    }[];
  };
}

export interface MachineTypeJson {
  readonly name: string;
  readonly guestCpus: number;
  readonly memoryMb: number;
  readonly architecture?: string;
  readonly accelerators?: readonly {
    readonly guestAcceleratorType: string;
    readonly guestAcceleratorCount: number;
  }[];
}

export interface VmJson {
  readonly name: string;
  readonly creationTimestamp: string;
  readonly machineType: string;
  readonly labels?: Labels;
  readonly scheduling?: Scheduling;
  readonly networkInterfaces?: readonly {
    readonly networkIP?: string;
    readonly ipv6Address?: string;
  }[];
}

/** A region, or a project, which has no zones. */
export interface RegionJson {
  readonly zones?: readonly string[];
  readonly quotas?: readonly {
    readonly metric: string;
    readonly limit: number;
    readonly usage: number;
  }[];
}

export const textOf = (value: unknown): string | undefined =>
  typeof value === 'string' ? value : undefined;
