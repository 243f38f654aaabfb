import { type Document, Refusal } from './protocol.js';

/** A type that the region offers. One of the same name is replaced. */
export interface FakeAwsInstanceType {
  readonly name: string;
  readonly vcpus: number;
  readonly memoryMiB: number;
  /** Defaults to `x86_64`. */
  readonly architecture?: 'x86_64' | 'arm64' | undefined;
  /** Dollars an hour, on demand, for Linux. Windows costs twice that, and spot two fifths. */
  readonly price?: number | undefined;
  /** The same, in each group of local zones that offers it, such as `us-west-2-lax-1`. */
  readonly localZonePrices?: Readonly<Record<string, number>> | undefined;
}

/** In place of a type: the first in the catalogue that fits is launched. */
export interface FakeAwsInstanceRequirements {
  readonly minVCpus: number;
  readonly maxVCpus?: number;
  readonly minMemoryMiB?: number;
  /** Names, which may end in `*`. */
  readonly allowedTypes?: readonly string[];
}

/** What a launch template or a launch configuration holds. */
export interface FakeAwsLaunchData {
  readonly instanceType?: string | undefined;
  readonly requirements?: FakeAwsInstanceRequirements | undefined;
  /** Defaults to `linux`. */
  readonly image?: 'linux' | 'linux-arm64' | 'bottlerocket' | 'windows' | undefined;
  /** The image's own id, or `resolve:ssm:` and the name of a parameter that holds it. */
  readonly imageId?: string | undefined;
  /** GiB by device name. */
  readonly volumes?: Readonly<Record<string, number>> | undefined;
  readonly cpuOptions?:
    | { readonly coreCount?: number | undefined; readonly threadsPerCore?: number | undefined }
    | undefined;
  readonly efaInterfaces?: number | undefined;
  readonly spot?: boolean | undefined;
}

/** What the simulated region offers, apart from its groups. */
export interface FakeAwsCatalogue {
  addInstanceType(type: FakeAwsInstanceType): void;
  /** Adds a template, or its next version. The first version stays the default. */
  addLaunchTemplate(name: string, data: FakeAwsLaunchData): void;
  addSubnet(id: string, zone: string): void;
  /** Launches beyond it fail. A quota that was never set is 10,000 vCPUs. */
  setVCpuQuota(family: 'standard' | 'g' | 'p', market: 'on-demand' | 'spot', vcpus: number): void;
}

const INSTANCE_TYPES: readonly FakeAwsInstanceType[] = [
  { name: 't3.medium', vcpus: 2, memoryMiB: 4096, price: 0.0416 },
  { name: 'c5.large', vcpus: 2, memoryMiB: 4096, price: 0.085 },
  { name: 'c5.xlarge', vcpus: 4, memoryMiB: 8192, price: 0.17 },
  { name: 'm5.large', vcpus: 2, memoryMiB: 8192, price: 0.096 },
  { name: 'm5.xlarge', vcpus: 4, memoryMiB: 16_384, price: 0.192 },
  { name: 'm5.2xlarge', vcpus: 8, memoryMiB: 32_768, price: 0.384 },
  { name: 'm5.4xlarge', vcpus: 16, memoryMiB: 65_536, price: 0.768 },
  { name: 'm6g.large', vcpus: 2, memoryMiB: 8192, price: 0.077, architecture: 'arm64' },
  { name: 'g4dn.xlarge', vcpus: 4, memoryMiB: 16_384, price: 0.526 },
  { name: 'p5.48xlarge', vcpus: 192, memoryMiB: 2_097_152, price: 55.04 },
];

const image = (name: string, architecture: string, rootDeviceName: string, platform?: string) => ({
  name,
  architecture,
  virtualizationType: 'hvm',
  rootDeviceName,
  platform,
});

export const mappingsOf = (volumes: FakeAwsLaunchData['volumes'] = {}) =>
  Object.entries(volumes).map(([deviceName, volumeSize]) => ({ deviceName, ebs: { volumeSize } }));

const IMAGES = new Map<string, Document & { readonly architecture: string }>([
  ['ami-linux', image('amazon-eks-node-al2023-x86_64', 'x86_64', '/dev/xvda')],
  ['ami-linux-arm64', image('amazon-eks-node-al2023-arm64', 'arm64', '/dev/xvda')],
  [
    'ami-bottlerocket',
    {
      ...image('bottlerocket-aws-k8s-x86_64', 'x86_64', '/dev/xvda'),
      blockDeviceMapping: mappingsOf({ '/dev/xvda': 2, '/dev/xvdb': 20 }),
    },
  ],
  [
    'ami-windows',
    {
      ...image('Windows_Server-2022-English-Core', 'x86_64', '/dev/sda1', 'windows'),
      blockDeviceMapping: mappingsOf({ '/dev/sda1': 50 }),
    },
  ],
]);

const stockImageOf = (data: FakeAwsLaunchData): string => `ami-${data.image ?? 'linux'}`;

export const architectureOf = (data: FakeAwsLaunchData): string =>
  IMAGES.get(stockImageOf(data))?.architecture ?? '';

const QUOTA_CODES = {
  standard: { 'on-demand': 'L-1216C47A', spot: 'L-34B43A08' },
  g: { 'on-demand': 'L-DB2E81BA', spot: 'L-3819A6DF' },
  p: { 'on-demand': 'L-417A185B', spot: 'L-7212CCBC' },
};
const DEFAULT_QUOTA = 10_000;

export function quotaCodeOf(instanceType: string, spot: boolean): string {
  const letter = instanceType[0];
  const family = letter === 'g' || letter === 'p' ? letter : 'standard';
  return QUOTA_CODES[family][spot ? 'spot' : 'on-demand'];
}

export interface LaunchTemplate {
  readonly id: string;
  readonly name: string;
  readonly versions: FakeAwsLaunchData[];
  defaultVersion: number;
}

export class Catalogue implements FakeAwsCatalogue {
  readonly instanceTypes = new Map(INSTANCE_TYPES.map((type) => [type.name, type]));
  readonly launchConfigurations = new Map<string, FakeAwsLaunchData>();
  readonly images = new Map(IMAGES);
  /** Image ids, by `resolve:ssm:` and the parameter's name. One that was never set has the stock image. */
  readonly parameters = new Map<string, string>();
  /** Zones by subnet. */
  readonly subnets = new Map<string, string>();
  readonly quotas = new Map(
    Object.values(QUOTA_CODES)
      .flatMap((codes) => Object.values(codes))
      .map((code) => [code, DEFAULT_QUOTA]),
  );
  /** By name and by id. */
  readonly #templates = new Map<string, LaunchTemplate>();

  addInstanceType(type: FakeAwsInstanceType): void {
    this.instanceTypes.set(type.name, type);
  }

  addLaunchTemplate(name: string, data: FakeAwsLaunchData): void {
    const id = `lt-${String(this.#templates.size).padStart(17, '0')}`;
    const template = this.#templates.get(name) ?? { id, name, versions: [], defaultVersion: 1 };
    template.versions.push(data);
    this.#templates.set(name, template).set(template.id, template);
  }

  setDefaultVersion(name: string, number: number): void {
    const template = this.#templates.get(name);
    if (template) template.defaultVersion = number;
  }

  /** The image that a launch would get now. */
  imageIdOf(data: FakeAwsLaunchData): string {
    const { imageId } = data;
    const id = imageId?.startsWith('resolve:') ? this.parameters.get(imageId) : imageId;
    return id ?? stockImageOf(data);
  }

  /** Another build of the same system. */
  newImage(data: FakeAwsLaunchData): string {
    const id = `${stockImageOf(data)}-${this.images.size}`;
    this.images.set(id, IMAGES.get(stockImageOf(data)) ?? { architecture: '' });
    return id;
  }

  addSubnet(id: string, zone: string): void {
    this.subnets.set(id, zone);
  }

  setVCpuQuota(family: 'standard' | 'g' | 'p', market: 'on-demand' | 'spot', vcpus: number): void {
    this.quotas.set(QUOTA_CODES[family][market], vcpus);
  }

  launchTemplate(nameOrId: string, version = '$Default') {
    const template = this.#templates.get(nameOrId);
    if (!template) {
      throw new Refusal(
        'InvalidLaunchTemplateName.NotFoundException',
        `The specified launch template, ${nameOrId}, does not exist.`,
      );
    }
    const aliases = new Map([
      ['$Default', template.defaultVersion],
      ['$Latest', template.versions.length],
    ]);
    const number = aliases.get(version) ?? Number(version);
    const data = template.versions[number - 1];
    if (data) return { id: template.id, name: template.name, number, data };
    throw new Refusal(
      'InvalidLaunchTemplateId.VersionNotFound',
      `Could not find launch template version ${version}`,
    );
  }

  matching(wanted: FakeAwsInstanceRequirements, architecture: string): FakeAwsInstanceType[] {
    const { minVCpus, maxVCpus = Infinity, minMemoryMiB = 0, allowedTypes = ['*'] } = wanted;
    const isAllowed = (name: string): boolean =>
      allowedTypes.some((allowed) =>
        allowed.endsWith('*') ? name.startsWith(allowed.slice(0, -1)) : name === allowed,
      );
    return [...this.instanceTypes.values()].filter(
      (type) =>
        (type.architecture ?? 'x86_64') === architecture &&
        type.vcpus >= minVCpus &&
        type.vcpus <= maxVCpus &&
        type.memoryMiB >= minMemoryMiB &&
        isAllowed(type.name),
    );
  }
}
