// What reads do not keep of a VM: its addresses, image and tags.
import type { Clock, Machine, MachineDetails } from '@nodegroups/core';
import { abortable } from '@nodegroups/core/driver';
import { type Arm, type ArmRequest, NETWORK_API } from './arm/arm.js';
import { listAt } from './arm/pages.js';
import type { AnyVm } from './condition.js';
import type { AzureConfig } from './config/config.js';
import { doingWithout } from './permissions/denial.js';
import { groupPath, providerIdOf } from './provider-id.js';
import { lastingTags } from './template/tags.js';

interface Connection {
  readonly arm: Arm;
  readonly config: AzureConfig;
  readonly clock: Clock;
  readonly warn: (message: string) => void;
}

/** By lower-cased provider id. */
type Found = ReadonlyMap<string, MachineDetails>;

interface Nic {
  readonly properties?: {
    readonly primary?: boolean;
    readonly virtualMachine?: { readonly id?: string };
    readonly ipConfigurations?: readonly {
      readonly properties?: { readonly privateIPAddress?: string };
    }[];
  };
}

/** The last version that has a uniform set's NICs. */
const SET_NICS_API = '2018-10-01';
/** Long enough for a caller to go through its groups one by one. */
const SHARED_FOR_MS = 10_000;

function imageIdOf({ storageProfile }: AnyVm): string | undefined {
  const image = storageProfile?.imageReference ?? {};
  const { publisher, offer, sku, exactVersion = image.version } = image;
  const id = image.id ?? image.sharedGalleryImageId ?? image.communityGalleryImageId;
  if (id === undefined) return publisher && [publisher, offer, sku, exactVersion].join(':');
  return exactVersion ? `${id.replace(/\/versions\/[^/]+$/i, '')}/versions/${exactVersion}` : id;
}

const withoutAddresses = (vm: AnyVm): MachineDetails => ({
  id: providerIdOf(vm.id),
  createdAt: vm.timeCreated?.getTime() || undefined,
  imageId: imageIdOf(vm),
  tags: lastingTags(vm.tags),
  privateAddresses: [],
});

/** A pool gives a deleted VM's name to a new one. */
const pick = (found: Found, machines: readonly Machine[]): MachineDetails[] =>
  machines.flatMap(({ id, createdAt }) => {
    const details = found.get(id.toLowerCase());
    return details && details.createdAt === createdAt ? [{ ...details, id }] : [];
  });

/** Each answer takes two paged lists: the VMs, and their NICs. */
export class Details {
  readonly #connection: Connection;
  #shared: { readonly found: Promise<Found>; endedAt: number } | undefined;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  async ofUniformSet(
    groupId: string,
    machines: readonly Machine[],
    signal: AbortSignal,
  ): Promise<MachineDetails[]> {
    const { arm, config } = this.#connection;
    const compute = await arm.sdk.compute();
    const vms = arm.list(
      { operation: 'virtualMachineScaleSetVMs.list', groupId, signal },
      (options) => compute.virtualMachineScaleSetVMs.list(config.resourceGroup, groupId, options),
      withoutAddresses,
    );
    const found = await this.#withAddresses(
      vms,
      {
        operation: 'networkInterfaces.listVirtualMachineScaleSetNetworkInterfaces',
        groupId,
        signal,
      },
      `Microsoft.Compute/virtualMachineScaleSets/${encodeURIComponent(groupId)}/networkInterfaces?api-version=${SET_NICS_API}`,
      'Microsoft.Compute/virtualMachineScaleSets/networkInterfaces/read',
    );
    return pick(found, machines);
  }

  /** For VMs that are resources of their own. The resource group's lists serve all its groups. */
  async of(machines: readonly Machine[], signal: AbortSignal): Promise<MachineDetails[]> {
    this.forgetOld();
    const earlier = this.#shared;
    if (earlier) {
      const known = pick(await abortable(earlier.found, signal), machines);
      const isWhole =
        known.filter((it) => it.privateAddresses.length > 0).length === machines.length;
      if (isWhole) return known;
    }
    const shared = this.#shared && this.#shared !== earlier ? this.#shared : this.#share();
    return pick(await abortable(shared.found, signal), machines);
  }

  forgetOld(): void {
    const { endedAt = Infinity } = this.#shared ?? {};
    if (this.#connection.clock.now() >= endedAt + SHARED_FOR_MS) this.#shared = undefined;
  }

  #share(): { found: Promise<Found> } {
    const shared = (this.#shared = { found: this.#listAll(), endedAt: Infinity });
    shared.found.then(
      () => (shared.endedAt = this.#connection.clock.now()),
      () => (shared.endedAt = -Infinity),
    );
    return shared;
  }

  async #listAll(): Promise<Found> {
    const { arm, config } = this.#connection;
    const compute = await arm.sdk.compute();
    const vms = arm.list(
      { operation: 'virtualMachines.list' },
      (options) => compute.virtualMachines.list(config.resourceGroup, options),
      withoutAddresses,
    );
    return this.#withAddresses(
      vms,
      { operation: 'networkInterfaces.list' },
      `Microsoft.Network/networkInterfaces?api-version=${NETWORK_API}`,
      'Microsoft.Network/networkInterfaces/read',
    );
  }

  async #withAddresses(
    listing: Promise<MachineDetails[]>,
    request: ArmRequest,
    path: string,
    right: string,
  ): Promise<Found> {
    const { arm, config, warn } = this.#connection;
    const url = `${groupPath(config.subscriptionId, config.resourceGroup)}/providers/${path}`;
    const reduce = ({ properties: nic }: Nic) => ({
      key: `azure://${nic?.virtualMachine?.id}`.toLowerCase(),
      isPrimary: nic?.primary === true,
      addresses:
        nic?.ipConfigurations?.flatMap((it) => it.properties?.privateIPAddress ?? []) ?? [],
    });
    const [vms, nics = []] = await Promise.all([
      listing,
      listAt(arm, request, url, reduce).catch(
        doingWithout(warn, "the VMs' addresses are not read", right),
      ),
    ]);

    const found = new Map(vms.map((vm) => [vm.id.toLowerCase(), vm]));
    for (const { key, isPrimary, addresses } of nics) {
      const vm = found.get(key);
      if (!vm) continue;
      const { privateAddresses: others } = vm;
      const privateAddresses = isPrimary ? [...addresses, ...others] : [...others, ...addresses];
      found.set(key, { ...vm, privateAddresses });
    }
    return found;
  }
}
