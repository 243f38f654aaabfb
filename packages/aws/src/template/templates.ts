import type { CallOptions, Clock, MachineTemplate } from '@nodegroups/core';
import { Catalogue, quote, readTemplateTags, toCloudError } from '@nodegroups/core/driver';
import type { AwsApi } from '../calls/aws-api.js';
import { unlessRefused } from '../calls/errors.js';
import type { LaunchPlan } from './launch-plan.js';
import { managedNodeGroupOf, TEMPLATE_TAGS } from '../groups/tags.js';
import type { AwsTemplateOptions } from '../options.js';
import type { Candidate, Candidates } from './candidates.js';
import { type ManagedNodeGroup, readManagedNodeGroup } from './managed-node-group.js';
import { imageFamilyOf, sizeOf, smallestOf } from './node-size.js';

const MANAGED_GROUP_TTL_MS = 6 * 60_000;

type ZoneIds = ReadonlyMap<string | undefined, string | undefined>;

function differ(candidates: readonly Candidate[]): boolean {
  const shapes = candidates.map(({ type: { arch, vcpus, memoryMiB, gpu, neuron } }) =>
    [arch, vcpus, memoryMiB, gpu?.count, neuron?.devices].join(),
  );
  return new Set(shapes).size > 1;
}

/** Describes the machine that a group would start, even at size zero. */
export class Templates {
  readonly #api: AwsApi;
  readonly #candidates: Candidates;
  readonly #options: AwsTemplateOptions;
  readonly #managedGroups: Catalogue<ManagedNodeGroup>;
  readonly #zoneIds: Catalogue<ZoneIds | undefined>;
  readonly #warnings = new Map<string, readonly string[]>();

  constructor(api: AwsApi, clock: Clock, candidates: Candidates, options: AwsTemplateOptions = {}) {
    this.#api = api;
    this.#candidates = candidates;
    this.#options = options;
    this.#managedGroups = new Catalogue({ clock, ttlMs: MANAGED_GROUP_TTL_MS });
    this.#zoneIds = new Catalogue({ clock, ttlMs: 24 * 3_600_000 });
  }

  /** What was odd about a group's latest template. Its next read reports it. */
  warningsOf(name: string): readonly string[] {
    return this.#warnings.get(name) ?? [];
  }

  async templateOf(group: LaunchPlan, options: CallOptions): Promise<MachineTemplate> {
    const warnings: string[] = [];
    const [zone] = group.zones;
    const [candidates, zoneIds, managed] = await Promise.all([
      this.#candidates.of(group, options),
      this.#zoneIds.get('', () => this.#readZoneIds(), options),
      this.#managedGroupOf(group, options).catch((thrown: unknown) => {
        warnings.push(`its template lacks what EKS adds: ${toCloudError(thrown).message}`);
        return unlessRefused(thrown);
      }),
    ]);
    if (differ(candidates))
      warnings.push('its instance types differ, so its template has the least of each resource');
    const unread = candidates.find(({ image, imageId }) => imageId && !image)?.imageId;
    if (unread)
      warnings.push(
        `its template guesses the system and disk: ec2:DescribeImages is denied, or does not show ${quote(unread)}`,
      );
    if (!zoneIds)
      warnings.push('its template lacks the zone id: ec2:DescribeAvailabilityZones is denied');
    if (warnings.length > 0) this.#warnings.set(group.name, warnings);
    else this.#warnings.delete(group.name);

    const [first] = candidates;
    const { type, data } = first;
    const tagged = readTemplateTags(group.tags, TEMPLATE_TAGS);
    const setup = {
      ...this.#options,
      imageFamily: managed?.imageFamily,
      // If EKS cannot be asked, the lower limit is the safe one.
      eksCapsPods: managed
        ? managed.imageFamily !== undefined
        : managedNodeGroupOf(group.tags) !== undefined,
      diskGiB: managed?.diskGiB,
    };
    const os = imageFamilyOf(first, setup) === 'windows' ? 'windows' : 'linux';
    const region = await this.#api.region();
    const zoneId = zoneIds?.get(zone);
    return {
      ...smallestOf(candidates.map((candidate) => sizeOf(candidate, setup))),
      resourceOverrides: { ...tagged.resources, ...managed?.resources },
      instanceType: type.name,
      arch: type.arch,
      os,
      region,
      zone,
      spot: group.market ? group.market === 'spot' : data.spot,
      labels: {
        // Deprecated, but nodes still carry them and pods still select on them.
        'beta.kubernetes.io/arch': type.arch,
        'beta.kubernetes.io/os': os,
        'beta.kubernetes.io/instance-type': type.name,
        'failure-domain.beta.kubernetes.io/region': region,
        ...(zone && {
          'failure-domain.beta.kubernetes.io/zone': zone,
          'topology.ebs.csi.aws.com/zone': zone,
        }),
        ...(zoneId && { 'topology.k8s.aws/zone-id': zoneId }),
        ...tagged.labels,
        ...managed?.labels,
      },
      taints: [...tagged.taints, ...(managed?.taints ?? [])],
    };
  }

  /** Just the size. It leaves the group's warnings alone, and asks EKS nothing. */
  async sizeOfType(
    group: LaunchPlan,
    instanceType: string,
    options: CallOptions,
  ): Promise<MachineTemplate> {
    const sources = group.sources.slice(0, 1).map((source) => ({ ...source, instanceType }));
    const [candidate] = await this.#candidates.of({ ...group, sources }, options);
    return {
      ...sizeOf(candidate, { ...this.#options, eksCapsPods: false }),
      resourceOverrides: readTemplateTags(group.tags, TEMPLATE_TAGS).resources,
    };
  }

  async #managedGroupOf(
    group: LaunchPlan,
    options: CallOptions,
  ): Promise<ManagedNodeGroup | undefined> {
    const name = managedNodeGroupOf(group.tags);
    if (!name) return undefined;
    const load = (): Promise<ManagedNodeGroup> => readManagedNodeGroup(this.#api, name);
    return this.#managedGroups.get(JSON.stringify(name), load, options);
  }

  async #readZoneIds(): Promise<ZoneIds | undefined> {
    const reply = await this.#api.send('ec2', 'DescribeAvailabilityZones', {}).catch(unlessRefused);
    return (
      reply && new Map(reply.AvailabilityZones?.map(({ ZoneName, ZoneId }) => [ZoneName, ZoneId]))
    );
  }
}
