import { type CallOptions, type Clock, CloudError, type Quota } from '@nodegroups/core';
import { Catalogue, quote } from '@nodegroups/core/driver';
import type { AwsApi } from '../calls/aws-api.js';
import { required } from '../calls/errors.js';
import type { LaunchPlan } from '../template/launch-plan.js';
import type { InstanceTypeCatalogue } from '../instance-types/catalogue.js';
import { listInstances } from '../instances/describe-instances.js';
import type { Candidates } from '../template/candidates.js';

const LIMIT_TTL_MS = 10 * 60_000;
/** Long enough to serve one pass over all the groups from one listing of the instances. */
const USAGE_TTL_MS = 5000;

/** EC2's vCPU quotas. The first pattern that fits a type's name decides. */
const FAMILIES: readonly (readonly [RegExp, name: string, onDemand: string, spot?: string])[] = [
  [/^inf/, 'Inf', 'L-1945791B', 'L-B5D1601B'],
  [/^trn/, 'Trn', 'L-2C3B7624', 'L-6B0D517C'],
  [/^dl/, 'DL', 'L-6E869C2A', 'L-85EED4F7'],
  [/^hpc/, 'HPC', 'L-F7808C92'],
  [/^u/, 'High Memory', 'L-43DA4232'],
  [/^(g|vt)/, 'G and VT', 'L-DB2E81BA', 'L-3819A6DF'],
  [/^f/, 'F', 'L-74FC7D96', 'L-88CF9481'],
  [/^p/, 'P', 'L-417A185B', 'L-7212CCBC'],
  [/^x/, 'X', 'L-7295265B', 'L-E3A00192'],
  [/^(?!mac)[acdhimrtz]/, 'Standard', 'L-1216C47A', 'L-34B43A08'],
];

export function quotaFor(
  instanceType: string,
  spot: boolean,
): { code: string; name: string } | undefined {
  const [, family, onDemandCode, spotCode] = FAMILIES.find(([it]) => it.test(instanceType)) ?? [];
  const code = spot ? spotCode : onDemandCode;
  if (code === undefined) return undefined;
  return { code, name: `${family} ${spot ? 'spot' : 'on-demand'} vCPUs (${code})` };
}

/** How far the region's vCPU quotas let a group grow. */
export class Quotas {
  readonly #api: AwsApi;
  readonly #types: InstanceTypeCatalogue;
  readonly #candidates: Candidates;
  readonly #limits: Catalogue<number>;
  readonly #usage: Catalogue<ReadonlyMap<string, number>>;

  constructor(api: AwsApi, clock: Clock, types: InstanceTypeCatalogue, candidates: Candidates) {
    this.#api = api;
    this.#types = types;
    this.#candidates = candidates;
    this.#limits = new Catalogue({ clock, ttlMs: LIMIT_TTL_MS });
    this.#usage = new Catalogue({ clock, ttlMs: USAGE_TTL_MS, retryMs: USAGE_TTL_MS });
  }

  /** For the group's first instance type, and the tighter market if it buys in both. */
  async quotaOf(group: LaunchPlan, options: CallOptions): Promise<Quota> {
    const [{ type, data }] = await this.#candidates.of(group, options);
    const { market = data.spot ? 'spot' : 'on-demand' } = group;
    const quotas = (market === 'both' ? [false, true] : [market === 'spot']).map(async (spot) => {
      const quota = quotaFor(type.name, spot);
      if (!quota)
        throw new CloudError('unsupported', `no vCPU quota is known to cover ${quote(type.name)}`);
      const [limit, usage] = await Promise.all([
        this.#limits.get(quota.code, () => this.#readLimit(quota.code), options),
        this.#usage.get('', () => this.#readUsage(), options),
      ]);
      const free = Math.max(0, limit - (usage.get(quota.code) ?? 0));
      return { instancesLeft: Math.floor(free / type.vcpus), limitedBy: quota.name };
    });
    return (await Promise.all(quotas)).reduce((a, b) =>
      b.instancesLeft < a.instancesLeft ? b : a,
    );
  }

  async #readLimit(QuotaCode: string): Promise<number> {
    const input = { ServiceCode: 'ec2', QuotaCode };
    const reply = await this.#api.send('serviceQuotas', 'GetServiceQuota', input);
    return required(reply.Quota?.Value, "the quota's value");
  }

  /** vCPUs by quota code, over the whole region: other people's instances count too. */
  async #readUsage(): Promise<ReadonlyMap<string, number>> {
    const filters = [{ Name: 'instance-state-name', Values: ['pending', 'running'] }];
    const running = await listInstances(this.#api, filters, {}, (it) =>
      it.Placement?.Tenancy === 'host' || it.InstanceLifecycle === 'capacity-block'
        ? []
        : { name: it.InstanceType ?? '', spot: it.InstanceLifecycle === 'spot' },
    );
    const usage = new Map<string, number>();
    for (const { name, spot } of running) {
      const code = quotaFor(name, spot)?.code;
      if (code) usage.set(code, (usage.get(code) ?? 0) + (await this.#types.get(name, {})).vcpus);
    }
    return usage;
  }
}
