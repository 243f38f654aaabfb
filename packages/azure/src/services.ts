import type {
  Clock,
  GroupCall,
  GroupSnapshot,
  Machine,
  MachineDetails,
  MachineTemplate,
  Quota,
} from '@nodegroups/core';
import type { Arm } from './arm/arm.js';
import type { AzureCatalogue } from './catalogue/azure-catalogue.js';
import type { AzureConfig } from './config/config.js';
import type { AzureEnvironment } from './config/environment.js';
import type { Details } from './details.js';
import type { PermissionCheck } from './permissions/check.js';
import { markVms } from './roll-mark.js';
import { azureTemplate } from './template/azure-template.js';
import type { MachineModel } from './template/machine-model.js';

/** What every kind of group works with. */
export interface Services {
  readonly config: AzureConfig;
  readonly environment: AzureEnvironment;
  readonly arm: Arm;
  readonly catalogue: AzureCatalogue;
  readonly permissions: PermissionCheck | undefined;
  readonly details: Details;
  /** Raises a `warning` event, once for each text. */
  readonly warn: (message: string) => void;
  readonly clock: Clock;
  readonly readLagMs: number;
}

export interface AzureSnapshot extends GroupSnapshot {
  readonly model: MachineModel;
}

/** The calls that are the same for every kind of group. */
export abstract class AzureGroupDriver {
  readonly unlistedMeansGone = true;
  protected readonly services: Services;
  protected readonly id: string;

  constructor(services: Services, id: string) {
    this.services = services;
    this.id = id;
  }

  async template({ snapshot, signal }: GroupCall<AzureSnapshot>): Promise<MachineTemplate> {
    const { catalogue, config } = this.services;
    const location = await catalogue.locationOf(snapshot.model, signal);
    return azureTemplate({ ...snapshot.model, location }, { skus: catalogue.skus, config, signal });
  }

  templateOfType(size: string, call: GroupCall<AzureSnapshot>): Promise<MachineTemplate> {
    const { snapshot } = call;
    const model = { ...snapshot.model, sizes: [size] };
    return this.template({ ...call, snapshot: { ...snapshot, model } });
  }

  quota({ snapshot, signal }: GroupCall<AzureSnapshot>): Promise<Quota> {
    return this.services.catalogue.quota(snapshot.model, signal);
  }

  describe(
    machines: readonly Machine[],
    { signal }: GroupCall<AzureSnapshot>,
  ): Promise<MachineDetails[]> {
    return this.services.details.of(machines, signal);
  }

  /** A scale set has `markGroup`, which core prefers. */
  markMachines(
    machines: readonly Machine[],
    mark: string | undefined,
    { signal }: GroupCall<AzureSnapshot>,
  ): Promise<void> {
    return markVms(this.services, machines, mark, { groupId: this.id, signal });
  }

  /** Names a request of this group. */
  protected request(
    operation: string,
    signal: AbortSignal,
  ): { operation: string; groupId: string; signal: AbortSignal } {
    return { operation, groupId: this.id, signal };
  }
}
