// The one request that makes a VM with its NICs, disks and addresses, which all go when it does.
import { hash } from 'node:crypto';
import type { NetworkProfile, VirtualMachine } from '@azure/arm-compute';
import { CloudError, type MachineData } from '@nodegroups/core';
import { traitsOf } from '../template/machine-model.js';
import type { Definition, VmOffer } from './definition.js';
import { assertTagsFit, mergeTags, VM_TAGS } from './tags.js';

const MOST_USER_DATA_BYTES = 65_535;
const LONGEST_WINDOWS_NAME = 15;
const NIC_API = '2020-11-01';
const GOES_WITH_VM = { deleteOption: 'Delete' };

export interface NewVm {
  readonly name: string;
  readonly location: string;
  readonly writeId: string;
  readonly data: MachineData | undefined;
}

/** The name is Azure's only idempotency key, so it depends on no offer, and its form may never change. */
export function vmNameOf({ owner, name }: Definition, writeId: string, index: number): string {
  const unique = hash('sha256', JSON.stringify([owner, name.toLowerCase(), writeId, index]), 'hex');
  return `${name.toLowerCase().replaceAll(/[._]/g, '-').slice(0, 32)}-${unique.slice(0, 20)}`;
}

export function checkMachineData(
  { model }: Definition,
  { userData = '', tags }: MachineData,
): void {
  const bytes = Buffer.byteLength(userData);
  if (bytes > MOST_USER_DATA_BYTES)
    throw new CloudError(
      'invalid-argument',
      `Azure takes ${MOST_USER_DATA_BYTES} bytes of user data, not ${bytes}`,
    );
  assertTagsFit(mergeTags(model.tags, tags));
}

function networkOf(
  profile: NetworkProfile | undefined,
  vm: string,
  tags: Record<string, string>,
): NetworkProfile {
  const networkInterfaceConfigurations = profile?.networkInterfaceConfigurations?.map(
    (nic, at) => ({
      primary: at === 0,
      ...nic,
      ...GOES_WITH_VM,
      name: `${vm}-nic${at}`,
      tags: mergeTags(nic.tags, tags),
      ipConfigurations: nic.ipConfigurations?.map(
        ({ publicIPAddressConfiguration: address, ...ip }, index) => ({
          ...ip,
          name: ip.name ?? `ipconfig${index + 1}`,
          publicIPAddressConfiguration: address && {
            ...address,
            ...GOES_WITH_VM,
            name: `${vm}-ip${at}-${index}`,
            tags: mergeTags(address.tags, tags),
          },
        }),
      ),
    }),
  );
  return { networkApiVersion: NIC_API, ...profile, networkInterfaceConfigurations };
}

export function vmBody(
  group: Definition,
  { name, location, writeId, data }: NewVm,
  { size, zone, market }: VmOffer,
  attempt: string,
): VirtualMachine {
  const { model } = group;
  const { osProfile, storageProfile } = model;
  const whose = { [VM_TAGS.owner]: group.owner, [VM_TAGS.group]: group.name };
  const isSpot = market === 'spot';
  return {
    ...model,
    location,
    zones: zone === undefined ? undefined : [zone],
    tags: mergeTags(model.tags, data?.tags, whose, {
      [VM_TAGS.launch]: writeId,
      [VM_TAGS.model]: group.modelHash,
      [VM_TAGS.attempt]: attempt,
    }),
    hardwareProfile: { ...model.hardwareProfile, vmSize: size },
    priority: isSpot ? 'Spot' : undefined,
    evictionPolicy: isSpot ? 'Delete' : undefined,
    billingProfile: isSpot ? (model.billingProfile ?? { maxPrice: -1 }) : undefined,
    osProfile: {
      ...osProfile,
      computerName:
        traitsOf(model).os === 'windows' ? `w${name.slice(1 - LONGEST_WINDOWS_NAME)}` : name,
      // Unlike the VM's `userData`, no call gives this back.
      customData: data?.userData
        ? Buffer.from(data.userData).toString('base64')
        : osProfile?.customData,
    },
    storageProfile: {
      ...storageProfile,
      osDisk: { createOption: 'FromImage', ...storageProfile?.osDisk, ...GOES_WITH_VM },
      dataDisks: storageProfile?.dataDisks?.map((disk) => ({ ...disk, ...GOES_WITH_VM })),
    },
    networkProfile: networkOf(model.networkProfile, name, { ...model.tags, ...whose }),
  };
}
