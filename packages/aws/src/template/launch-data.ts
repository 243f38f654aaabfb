import type { LaunchTemplateSpecification } from '@aws-sdk/client-auto-scaling';
import type {
  InstanceRequirements,
  LaunchTemplateVersion,
  ResponseLaunchTemplateData,
} from '@aws-sdk/client-ec2';
import { type CallOptions, type Clock, CloudError } from '@nodegroups/core';
import { Catalogue, quote } from '@nodegroups/core/driver';
import type { AwsApi, SendOptions } from '../calls/aws-api.js';
import type { LaunchSource } from './launch-plan.js';

/** For what can change under one name: `$Latest`, `$Default`, a launch configuration made anew. */
const ALIAS_TTL_MS = 10 * 60_000;

/** What a launch template or configuration says of its instances. Its user data is not kept. */
export interface LaunchData {
  readonly instanceType?: string;
  readonly requirements?: InstanceRequirements;
  readonly imageId?: string;
  readonly cpu?: { readonly cores?: number; readonly threadsPerCore?: number };
  /** By device name. */
  readonly volumeGiB: ReadonlyMap<string, number>;
  readonly efaInterfaces: number;
  readonly spot: boolean;
}

type Mappings = readonly { DeviceName?: string; Ebs?: { VolumeSize?: number } }[];

export const volumesOf = (mappings: Mappings = []): Map<string, number> =>
  new Map(
    mappings.flatMap(({ DeviceName = '', Ebs }) =>
      Ebs?.VolumeSize ? [[DeviceName, Ebs.VolumeSize] as const] : [],
    ),
  );

const fromTemplate = (data: ResponseLaunchTemplateData): LaunchData => ({
  instanceType: data.InstanceType,
  requirements: data.InstanceRequirements,
  imageId: data.ImageId,
  cpu: { cores: data.CpuOptions?.CoreCount, threadsPerCore: data.CpuOptions?.ThreadsPerCore },
  volumeGiB: volumesOf(data.BlockDeviceMappings),
  efaInterfaces:
    data.NetworkInterfaces?.filter((it) => it.InterfaceType?.startsWith('efa')).length ?? 0,
  spot: data.InstanceMarketOptions?.MarketType === 'spot',
});

/** With `ResolveAlias`, an image that a Systems Manager parameter names is given by its id. */
export async function readTemplateVersion(
  api: AwsApi,
  { LaunchTemplateId: id, LaunchTemplateName: name, Version }: LaunchTemplateSpecification,
  options: SendOptions,
  ResolveAlias?: true,
): Promise<LaunchTemplateVersion & { LaunchTemplateData: ResponseLaunchTemplateData }> {
  const version = Version || '$Default';
  const template = id ? { LaunchTemplateId: id } : { LaunchTemplateName: name };
  const input = { ...template, Versions: [version], ResolveAlias };
  const reply = await api.send('ec2', 'DescribeLaunchTemplateVersions', input, options);
  const { LaunchTemplateData, ...rest } = reply.LaunchTemplateVersions?.[0] ?? {};
  if (LaunchTemplateData) return { ...rest, LaunchTemplateData };
  throw new CloudError(
    'not-found',
    `launch template ${quote(name ?? id)} has no version ${quote(version)}`,
  );
}

/** Launch templates and configurations, each read once however many groups use it. */
export class LaunchDataCatalogue {
  readonly #api: AwsApi;
  readonly #numbered: Catalogue<LaunchData>;
  readonly #aliased: Catalogue<LaunchData>;

  constructor(api: AwsApi, clock: Clock) {
    this.#api = api;
    this.#numbered = new Catalogue({ clock, ttlMs: Infinity });
    this.#aliased = new Catalogue({ clock, ttlMs: ALIAS_TTL_MS });
  }

  get(
    { template, configurationName = '' }: LaunchSource,
    options: CallOptions,
  ): Promise<LaunchData> {
    if (!template) {
      const load = (): Promise<LaunchData> => this.#readConfiguration(configurationName);
      return this.#aliased.get(`configuration ${configurationName}`, load, options);
    }
    const { LaunchTemplateId: id, LaunchTemplateName: name } = template;
    const version = template.Version || '$Default';
    const catalogue = id && !version.startsWith('$') ? this.#numbered : this.#aliased;
    const load = async (): Promise<LaunchData> =>
      fromTemplate((await readTemplateVersion(this.#api, template, {}, true)).LaunchTemplateData);
    return catalogue.get(`${version} ${id ?? name}`, load, options);
  }

  async #readConfiguration(name: string): Promise<LaunchData> {
    const reply = await this.#api.send('autoScaling', 'DescribeLaunchConfigurations', {
      LaunchConfigurationNames: [name],
    });
    const found = reply.LaunchConfigurations?.find((it) => it.LaunchConfigurationName === name);
    if (!found)
      throw new CloudError('not-found', `there is no launch configuration ${quote(name)}`);
    return {
      instanceType: found.InstanceType,
      imageId: found.ImageId,
      volumeGiB: volumesOf(found.BlockDeviceMappings),
      efaInterfaces: 0,
      spot: Boolean(found.SpotPrice),
    };
  }
}
