import type { LaunchTemplateSpecification } from '@aws-sdk/client-auto-scaling';
import type { Clock, DriverCall } from '@nodegroups/core';
import { toCloudError } from '@nodegroups/core/driver';
import type { AwsApi, SendOptions } from '../calls/aws-api.js';
import { unlessRefused } from '../calls/errors.js';
import type { LaunchPlan, LaunchSource } from '../template/launch-plan.js';
import { readTemplateVersion } from '../template/launch-data.js';
import { describeMachines } from './describe-instances.js';
import { type AwsMachine, hasFixedVersion, mayHaveLaunched } from './origin.js';

/** Long enough for one pass over the groups that share a template. */
const RESOLUTION_TTL_MS = 10_000;

/** What a template's version stands for. */
interface Resolution {
  readonly templateId: string | undefined;
  readonly version: number | undefined;
  /** Set if a Systems Manager parameter names the image, which then changes with no new version. */
  readonly imageId: string | undefined;
  readonly at: number;
  /** The machines that were there before it was asked for. Any other may be newer than it. */
  readonly older: ReadonlySet<string>;
}

type Verdicts = Map<string, boolean | undefined>;

interface Job {
  readonly options: SendOptions;
  /** For a `catch`: does without a fact that is refused, and warns of that. */
  readonly doWithout: (thrown: unknown) => undefined;
}

/** Tells which machines are outdated, where a list of them does not. */
export class Drift {
  readonly #api: AwsApi;
  readonly #clock: Clock;
  readonly #resolutions = new Map<string, Resolution>();
  readonly #warnings = new Map<string, string>();

  constructor(api: AwsApi, clock: Clock) {
    this.#api = api;
    this.#clock = clock;
  }

  /** What the latest look at a group had to do without. Its next read reports it. */
  warningsOf(name: string): string[] {
    const warning = this.#warnings.get(name);
    return warning ? [warning] : [];
  }

  /** A machine is outdated if it is so by each source that may have launched it. */
  async of(
    { name, sources }: Pick<LaunchPlan, 'name' | 'sources'>,
    machines: readonly AwsMachine[],
    { signal }: DriverCall,
  ): Promise<Map<string, boolean>> {
    this.#warnings.delete(name);
    const doWithout = (thrown: unknown): undefined => {
      unlessRefused(thrown);
      const reason = toCloudError(thrown).message;
      this.#warnings.set(name, `it may have outdated instances that do not show so: ${reason}`);
    };
    const job = { options: { signal, groupId: name }, doWithout };
    const all: Verdicts = new Map();
    // The overrides of a group mostly share one template, and so one call.
    const byTemplate = Map.groupBy(sources, (it) => JSON.stringify([it.template, it.imageId]));
    for (const alike of byTemplate.values()) {
      const theirs = machines.filter(({ origin, machineType }) =>
        alike.some((it) => origin && mayHaveLaunched(it, origin, machineType)),
      );
      const [source] = alike;
      if (!source || theirs.length === 0) continue;
      for (const [id, verdict] of await this.#judge(source, theirs, job))
        if (!all.has(id) || all.get(id) || verdict === false) all.set(id, verdict);
    }
    return new Map([...all].flatMap(([id, it]) => (it === undefined ? [] : [[id, it] as const])));
  }

  async #judge(source: LaunchSource, machines: readonly AwsMachine[], job: Job): Promise<Verdicts> {
    const { template } = source;
    if (!template) return new Map();
    const key = JSON.stringify(template);
    const known = this.#resolutions.get(key);
    if (known && this.#clock.now() < known.at + RESOLUTION_TTL_MS) {
      const verdicts = await this.#compare(source, known, machines, job);
      // Were a machine called outdated for being newer than this, a roll would replace it.
      if ([...verdicts].every(([id, it]) => it === false || known.older.has(id))) return verdicts;
    }
    const resolution = await this.#resolve(template, machines, job).catch(job.doWithout);
    if (!resolution)
      return new Map(machines.map(({ id }) => [id, hasFixedVersion(source) ? false : undefined]));
    this.#resolutions.set(key, resolution);
    return this.#compare(source, resolution, machines, job);
  }

  async #resolve(
    template: LaunchTemplateSpecification,
    machines: readonly AwsMachine[],
    { options, doWithout }: Job,
  ): Promise<Resolution> {
    const at = this.#clock.now();
    const found = await readTemplateVersion(this.#api, template, options);
    const { LaunchTemplateId: templateId, VersionNumber: version } = found;
    const exact = { LaunchTemplateId: templateId, Version: String(version) };
    // A call of its own, since it needs one more permission.
    const resolved = found.LaunchTemplateData.ImageId?.startsWith('resolve:')
      ? await readTemplateVersion(this.#api, exact, options, true).catch(doWithout)
      : undefined;
    const imageId = resolved?.LaunchTemplateData.ImageId;
    return { templateId, version, imageId, at, older: new Set(machines.map(({ id }) => id)) };
  }

  async #compare(
    source: LaunchSource,
    resolution: Resolution,
    machines: readonly AwsMachine[],
    { options, doWithout }: Job,
  ): Promise<Verdicts> {
    const byVersion = ({ origin }: AwsMachine): boolean | undefined => {
      if (origin?.templateId !== resolution.templateId) return true;
      const ahead = Number(origin?.version) - Number(resolution.version);
      // EC2's reads lag, so even a new resolution can be older than a machine.
      const isUnsure = Number.isNaN(ahead) || (ahead > 0 && source.template?.Version === '$Latest');
      return isUnsure ? undefined : ahead !== 0;
    };
    const verdicts: Verdicts = new Map(machines.map((it) => [it.id, byVersion(it)]));
    if (source.imageId || !resolution.imageId?.startsWith('ami-')) return verdicts;
    const current = machines.filter(({ id }) => verdicts.get(id) === false);
    const described = await describeMachines(this.#api, current, options).catch(doWithout);
    for (const { id, imageId } of described ?? [])
      if (imageId) verdicts.set(id, imageId !== resolution.imageId);
    return verdicts;
  }
}
