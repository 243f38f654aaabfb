import { hash } from 'node:crypto';
import type { VirtualMachine } from '@azure/arm-compute';
import { CloudError } from '@nodegroups/core';
import { checkPlainGroups, isRecord, quote, toCloudError } from '@nodegroups/core/driver';
import { z } from 'zod';
import { assertTagsFit } from './tags.js';

/** Plain data, which may come from a file. */
export interface VmGroupDefinition {
  readonly name: string;
  readonly minSize: number;
  readonly maxSize: number;
  /**
   * A VM as the Compute SDK spells it, with no `properties` level, and without its name, size, zone and
   * priority. Its NICs are `networkInterfaceConfigurations`. A Windows model needs
   * `osProfile.windowsConfiguration`, so that its host name is kept to 15 characters.
   *
   * Every NIC, disk and public address is made with its VM and deleted with it, so a model cannot name
   * one that exists. An evicted spot VM is deleted too. A disk that you attach later stays, unless it
   * has `deleteOption: Delete`.
   */
  readonly model: { [K in keyof VirtualMachine]?: VirtualMachine[K] | undefined };
  /** A launch tries each in turn, in every zone. The group's template has what they all have. */
  readonly vmSizes: readonly string[];
  readonly zones?: readonly (string | number)[] | undefined;
  /** Defaults to `on-demand`. A `spot-first` group has the template, price and quota of on-demand VMs. */
  readonly market?: 'on-demand' | 'spot' | 'spot-first' | undefined;
}

/** One way to launch a VM. */
export type VmOffer = Readonly<{
  size: string;
  zone: string | undefined;
  market: 'on-demand' | 'spot';
}>;

/** A definition that has been checked, and is our own copy. */
export interface Definition extends Pick<
  VmGroupDefinition,
  'name' | 'minSize' | 'maxSize' | 'model' | 'vmSizes'
> {
  readonly owner: string;
  readonly zones: readonly string[];
  /** In the order to try them. */
  readonly offers: readonly VmOffer[];
  readonly modelHash: string;
}

const absent = (why: string) => z.undefined(why).optional();
const SHARED = 'every VM makes its own, so leave it out';

const DISK = {
  name: absent(SHARED),
  vhd: absent('only managed disks go with their VM'),
  managedDisk: z.looseObject({ id: absent(SHARED) }).optional(),
  deleteOption: z.literal('Delete', 'a disk always goes with its VM').optional(),
};
const NIC = z.looseObject({
  properties: absent('put its members in its place, as the SDK does'),
  ipConfigurations: z.array(z.looseObject({ subnet: z.object({ id: z.string() }) })).min(1),
});
/** The SDK would drop a key that it does not know without a word. */
const PASSED_ON = `additionalCapabilities applicationProfile availabilitySet billingProfile capacityReservation
  diagnosticsProfile extendedLocation extensionsTimeBudget host hostGroup identity licenseType location plan
  proximityPlacementGroup resiliencyProfile scheduledEventsPolicy scheduledEventsProfile securityProfile userData`;

const MODEL = z.strictObject({
  ...Object.fromEntries(PASSED_ON.split(/\s+/).map((key) => [key, z.unknown().optional()])),
  properties: absent('put its members in its place, as the SDK does'),
  zones: absent("use the group's zones"),
  priority: absent("use the group's market"),
  evictionPolicy: z.literal('Delete', 'an evicted VM is always deleted').optional(),
  virtualMachineScaleSet: absent('these VMs belong to no scale set'),
  tags: z.record(z.string(), z.string()).optional(),
  hardwareProfile: z.looseObject({ vmSize: absent("use the group's vmSizes") }).optional(),
  osProfile: z.looseObject({ computerName: absent(SHARED), customData: z.base64().optional() }),
  storageProfile: z.looseObject({
    imageReference: z.record(z.string(), z.string().optional()),
    osDisk: z.looseObject({ ...DISK, createOption: z.literal('FromImage').optional() }).optional(),
    dataDisks: z
      .array(z.looseObject({ ...DISK, createOption: z.enum(['Empty', 'FromImage', 'Copy']) }))
      .optional(),
  }),
  networkProfile: z.looseObject({
    networkInterfaces: absent('every VM makes its own, from networkInterfaceConfigurations'),
    networkInterfaceConfigurations: z.array(NIC).min(1),
  }),
});

const GROUP = z.object({
  model: MODEL,
  vmSizes: z
    .array(z.string().regex(/^\w[\w-]*$/, 'it must be a size, such as Standard_D2s_v5'))
    .min(1),
  zones: z.array(z.coerce.string().regex(/^[1-9]$/, 'it must be a zone, such as 1')).default([]),
  market: z.enum(['on-demand', 'spot', 'spot-first']).default('on-demand'),
});

/** In any order of keys. A hash of the password would let whoever reads tags guess at it. */
function hashOf({ tags: _, ...model }: Definition['model']): string {
  const text = JSON.stringify(model, (key, value: unknown) => {
    if (key === 'adminPassword') return undefined;
    return isRecord(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  });
  return hash('sha256', text, 'hex').slice(0, 16);
}

/** @throws CloudError `invalid-argument`, which quotes no value of the model. */
export function checkDefinition(owner: string, given: VmGroupDefinition): Definition {
  const { name, minSize, maxSize } = given;
  const refuse = (reason: string): never => {
    throw new CloudError('invalid-argument', `group ${quote(name)}: ${reason}`);
  };
  // A key with no value is how YAML leaves one out.
  const copy: unknown = JSON.parse(
    JSON.stringify(given, (_, value: unknown) => value ?? undefined),
  );
  const { data, error } = GROUP.safeParse(copy);
  if (!data)
    return refuse(
      error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; '),
    );
  const { model } = copy as VmGroupDefinition;
  try {
    assertTagsFit(model.tags ?? {});
  } catch (thrown) {
    refuse(toCloudError(thrown).message);
  }

  const [vmSizes, zones] = [[...new Set(data.vmSizes)], [...new Set(data.zones)]];
  const markets = data.market === 'spot-first' ? (['spot', 'on-demand'] as const) : [data.market];
  const offers = markets.flatMap((market) =>
    vmSizes.flatMap((size) =>
      (zones.length > 0 ? zones : [undefined]).map((zone) => ({ size, zone, market })),
    ),
  );
  return { name, minSize, maxSize, owner, model, vmSizes, zones, offers, modelHash: hashOf(model) };
}

/**
 * Checks `owner` and `groups` as `createAzureVmProvider` does, with no call to Azure.
 *
 * @throws CloudError `invalid-argument`, which names the group and the key.
 */
export function checkVmGroups(options: {
  owner: string;
  groups: readonly VmGroupDefinition[];
}): void {
  checkPlainGroups(options, Object.keys(GROUP.shape));
  for (const group of options.groups) checkDefinition(options.owner, group);
}
