import { invalidParameter } from './arm.js';
import type { NewVm } from './fleet.js';
import { assertTagsFit } from './tag-routes.js';
import type { World } from './world.js';

interface Disk {
  createOption?: string;
  deleteOption?: string;
  diffDiskSettings?: object;
}

interface NicConfiguration {
  name?: string;
  properties?: {
    deleteOption?: string;
    ipConfigurations?: {
      properties?: {
        subnet?: { id?: string };
        publicIPAddressConfiguration?: { name?: string; properties?: { deleteOption?: string } };
      };
    }[];
  };
}

export interface VmJson {
  location: string;
  tags: Record<string, string>;
  zones: string[];
  properties: {
    priority?: string;
    evictionPolicy?: string;
    billingProfile?: object;
    hardwareProfile?: { vmSize?: string };
    osProfile?: { computerName?: string; customData?: string; windowsConfiguration?: object };
    storageProfile?: {
      imageReference?: Record<string, unknown>;
      osDisk?: Disk;
      dataDisks?: Disk[];
    };
    networkProfile?: {
      networkApiVersion?: string;
      networkInterfaceConfigurations?: NicConfiguration[];
    };
  };
}

const MOST_CUSTOM_DATA = 87_380;

/** A test asks about plain VMs by this tag's value. */
export const groupOf = (tags: Readonly<Record<string, string>> | undefined): string =>
  tags?.['nodegroups-group'] ?? '';

function require(holds: unknown, target: string, message: string): asserts holds {
  if (!holds) throw invalidParameter(target, message);
}

/** The VM that a `PUT` describes, and the ids of all that is made for it. */
export function parseVm(
  { groupPath, computePath, images }: World,
  name: string,
  { location, tags = {}, zones, properties = {} }: Partial<VmJson>,
): { vm: NewVm; partIds: string[] } {
  const { hardwareProfile, osProfile = {}, storageProfile = {}, networkProfile = {} } = properties;
  const { computerName = '', customData, windowsConfiguration } = osProfile;
  const { imageReference, osDisk, dataDisks = [] } = storageProfile;
  const { networkApiVersion, networkInterfaceConfigurations: nics = [] } = networkProfile;
  const spot = properties.priority === 'Spot';
  const hostnames = windowsConfiguration ? /^[a-z0-9-]{1,15}$/i : /^[a-z0-9][a-z0-9.-]{0,63}$/i;
  const addresses = nics.flatMap((nic) => nic.properties?.ipConfigurations ?? []);

  require(/^[a-z0-9][\w.-]{0,63}$/i.test(name), 'name', 'The name is invalid.');
  require(location, 'location', 'The location is required.');
  require(hardwareProfile?.vmSize, 'vmSize', 'The size is required.');
  require(hostnames.test(computerName), 'computerName', 'The computer name is invalid.');
  require((customData?.length ?? 0) <=
    MOST_CUSTOM_DATA, 'customData', 'The custom data is too long.');
  require(imageReference, 'imageReference', 'The simulation makes a VM only from an image.');
  require(osDisk?.createOption ?? !osDisk, 'osDisk', 'A disk needs a createOption.');
  require(networkApiVersion &&
    addresses[0]?.properties?.subnet
      ?.id, 'networkProfile', 'The simulation needs a networkApiVersion, and a NIC configuration with a subnet.');
  require(spot ||
    !(
      properties.evictionPolicy ?? properties.billingProfile
    ), 'priority', 'Only a spot VM has an eviction policy or a maximum price.');
  require(zones?.every((zone) => typeof zone === 'string') ?? true, 'zones', 'A zone is text.');
  assertTagsFit(tags);

  const network = `${groupPath}/providers/Microsoft.Network`;
  const nicParts = nics.map((it) => ({
    id: `${network}/networkInterfaces/${it.name}`,
    ...it.properties,
  }));
  const parts = [
    ...nicParts,
    ...addresses
      .flatMap((it) => it.properties?.publicIPAddressConfiguration ?? [])
      .map((it) => ({ id: `${network}/publicIPAddresses/${it.name}`, ...it.properties })),
    ...[osDisk?.diffDiskSettings ? [] : (osDisk ?? {}), dataDisks]
      .flat()
      .map(({ deleteOption }: Disk, at) => ({
        id: `${computePath}/disks/${name}-disk${at}`,
        deleteOption,
      })),
  ];
  const vm: NewVm = {
    group: groupOf(tags),
    name,
    path: `virtualMachines/${name}`,
    hostname: computerName,
    size: hardwareProfile.vmSize,
    zone: zones?.[0],
    spot,
    windows: windowsConfiguration !== undefined,
    tags,
    userData: customData && Buffer.from(customData, 'base64').toString(),
    image: images.resolve(imageReference),
    osDisk: { ...osDisk },
    nicIds: nicParts.map(({ id }) => id),
    goesWith: parts.filter(({ deleteOption }) => deleteOption === 'Delete').map(({ id }) => id),
  };
  return { vm, partIds: parts.map(({ id }) => id) };
}
