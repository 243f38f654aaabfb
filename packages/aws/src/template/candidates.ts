import type {
  ArchitectureType,
  InstanceRequirements,
  InstanceRequirementsRequest,
  VirtualizationType,
} from '@aws-sdk/client-ec2';
import { type CallOptions, type Clock, CloudError } from '@nodegroups/core';
import { Catalogue, collectPages, quote } from '@nodegroups/core/driver';
import type { AwsApi } from '../calls/aws-api.js';
import { required, unlessRefused } from '../calls/errors.js';
import type { LaunchPlan, LaunchSource } from './launch-plan.js';
import type { InstanceTypeCatalogue } from '../instance-types/catalogue.js';
import type { AwsInstanceType } from '../instance-types/instance-type.js';
import { familyOf, type ImageFamily } from './image-family.js';
import { type LaunchData, LaunchDataCatalogue, volumesOf } from './launch-data.js';

const HOUR_MS = 3_600_000;

export interface Image {
  readonly architecture: ArchitectureType;
  readonly virtualization: VirtualizationType;
  readonly family: ImageFamily;
  readonly rootDevice: string | undefined;
  /** By device name. */
  readonly volumeGiB: ReadonlyMap<string, number>;
}

/** A kind of machine that a group may launch. */
export interface Candidate {
  readonly type: AwsInstanceType;
  readonly data: LaunchData;
  /** Absent if the template names none, or it cannot be read. */
  readonly image: Image | undefined;
  readonly imageId: string | undefined;
}

/** Works out every kind of machine that a group may launch, in the group's order of preference. */
export class Candidates {
  readonly #api: AwsApi;
  readonly #types: InstanceTypeCatalogue;
  readonly #launchData: LaunchDataCatalogue;
  readonly #images: Catalogue<Image | undefined>;
  readonly #matches: Catalogue<readonly string[]>;

  constructor(api: AwsApi, clock: Clock, types: InstanceTypeCatalogue) {
    this.#api = api;
    this.#types = types;
    this.#launchData = new LaunchDataCatalogue(api, clock);
    this.#images = new Catalogue({ clock, ttlMs: 6 * HOUR_MS });
    this.#matches = new Catalogue({ clock, ttlMs: HOUR_MS });
  }

  async of(group: LaunchPlan, options: CallOptions): Promise<[Candidate, ...Candidate[]]> {
    const candidates: Candidate[] = [];
    for (const source of group.sources) candidates.push(...(await this.#from(source, options)));
    const [first, ...others] = candidates;
    if (first) return [first, ...others];
    throw new CloudError(
      'invalid-config',
      `"${group.name}" names no instance type, and no requirements that any type meets`,
    );
  }

  async #from(source: LaunchSource, options: CallOptions): Promise<Candidate[]> {
    const data = await this.#launchData.get(source, options);
    const imageId = source.imageId ?? data.imageId;
    const image = imageId
      ? await this.#images.get(imageId, () => this.#readImage(imageId), options)
      : undefined;

    const { instanceType, requirements } =
      source.instanceType || source.requirements ? source : data;
    let names: readonly string[] = instanceType ? [instanceType] : [];
    if (!instanceType && requirements) {
      if (!image) {
        throw new CloudError(
          'invalid-config',
          `instance requirements need the architecture of the image ${quote(imageId)}, which is missing or may not be described`,
        );
      }
      const key = JSON.stringify([image.architecture, image.virtualization, requirements]);
      names = await this.#matches.get(key, () => this.#match(requirements, image), options);
    }
    const candidates: Candidate[] = [];
    for (const name of names)
      candidates.push({ type: await this.#types.get(name, options), data, image, imageId });
    return candidates;
  }

  async #readImage(id: string): Promise<Image | undefined> {
    const reply = await this.#api
      .send('ec2', 'DescribeImages', { ImageIds: [id] })
      .catch(unlessRefused);
    const [image] = reply?.Images ?? [];
    if (!image) return undefined;
    return {
      architecture: required(image.Architecture, "an image's architecture"),
      virtualization: image.VirtualizationType ?? 'hvm',
      family: image.Platform?.toLowerCase() === 'windows' ? 'windows' : familyOf(image.Name ?? ''),
      rootDevice: image.RootDeviceName,
      volumeGiB: volumesOf(image.BlockDeviceMappings),
    };
  }

  #match(requirements: InstanceRequirements, image: Image): Promise<string[]> {
    return collectPages('the list of matching instance types', async (NextToken) => {
      const page = await this.#api.send('ec2', 'GetInstanceTypesFromInstanceRequirements', {
        ArchitectureTypes: [image.architecture],
        VirtualizationTypes: [image.virtualization],
        // Passed on whole, so that no field is lost. The request only requires more of them.
        InstanceRequirements: requirements as InstanceRequirementsRequest,
        NextToken,
      });
      const types = required(page.InstanceTypes, 'the instance types');
      return { items: types.flatMap((it) => it.InstanceType ?? []), next: page.NextToken };
    });
  }
}
