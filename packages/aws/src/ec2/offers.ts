// The ways in which a group can launch an instance, and the order in which they are tried.
import type { LaunchTemplateSpecification } from '@aws-sdk/client-auto-scaling';
import type { CallOptions, Clock, Failure } from '@nodegroups/core';
import { Catalogue, StockOuts } from '@nodegroups/core/driver';
import type { AwsApi } from '../calls/aws-api.js';
import { required } from '../calls/errors.js';
import type { LaunchPlan, LaunchSource } from '../template/launch-plan.js';
import { quotaFor } from '../services/quotas.js';
import type { Ec2GroupDefinition } from './options.js';

type Market = 'on-demand' | 'spot';

/** What it leaves open, the launch template decides. */
export type Ec2Offer = {
  readonly market: Market;
  readonly type: string | undefined;
  readonly subnet: string | undefined;
  readonly zone: string | undefined;
  /** The regional quota that it counts against. */
  readonly quota: string | undefined;
  /** Set if it leaves anything open, which another template may decide otherwise. */
  readonly template: string | undefined;
};

/** The offers of one fleet, best first. They have one market, and one subnet in each zone. */
export type Round = readonly [Ec2Offer, ...Ec2Offer[]];

export const marketsOf = ({ market = 'on-demand' }: Ec2GroupDefinition): Market[] =>
  market === 'spot-first' ? ['spot', 'on-demand'] : [market];

export function templateOf({ launchTemplate }: Ec2GroupDefinition): LaunchTemplateSpecification {
  const { id, name, version = '$Default' } = launchTemplate;
  const template = id ? { LaunchTemplateId: id } : { LaunchTemplateName: name };
  return { ...template, Version: String(version) };
}

export const sourcesOf = (group: Ec2GroupDefinition): LaunchSource[] =>
  [...new Set(group.instanceTypes ?? [undefined])].map((instanceType) => ({
    template: templateOf(group),
    instanceType,
  }));

/** Knows the subnets' zones, and what has lately run out, for all of a provider's groups. */
export class Offers {
  readonly #api: AwsApi;
  readonly #stockOuts: StockOuts;
  readonly #zones: Catalogue<ReadonlyMap<string | undefined, string | undefined>>;

  constructor(api: AwsApi, clock: Clock) {
    this.#api = api;
    this.#stockOuts = new StockOuts(clock);
    this.#zones = new Catalogue({ clock, ttlMs: Infinity, retryMs: 0 });
  }

  async planOf(group: Ec2GroupDefinition, options: CallOptions): Promise<LaunchPlan> {
    const { name, tags = {}, market = 'on-demand' } = group;
    const offers = await this.#of(group, options);
    const zones = [...new Set(offers.flatMap(({ zone }) => zone ?? []))];
    const sources = sourcesOf(group);
    return { name, tags, zones, sources, market: market === 'spot-first' ? 'both' : market };
  }

  async roundsOf(group: Ec2GroupDefinition, options: CallOptions): Promise<Round[]> {
    const rounds: [Ec2Offer, ...Ec2Offer[]][] = [];
    for (const offer of this.#stockOuts.bestFirst(await this.#of(group, options))) {
      const clashes = ({ market, zone, subnet }: Ec2Offer): boolean =>
        market !== offer.market || (zone === offer.zone && subnet !== offer.subnet);
      const round = rounds.find((it) => !it.some(clashes));
      if (round) round.push(offer);
      else rounds.push([offer]);
    }
    return rounds;
  }

  noteFailure(offer: Ec2Offer, { code, cloudCode = '' }: Failure): void {
    const { market, type, subnet, zone, quota, template } = offer;
    if (/Subnet|CidrBlocks/.test(cloudCode) && code === 'out-of-capacity' && subnet)
      this.#stockOuts.note({ subnet });
    else if (code === 'quota-exceeded' && quota) this.#stockOuts.note({ quota });
    else if (code === 'out-of-capacity' || code === 'quota-exceeded')
      this.#stockOuts.note({ market, type, zone, template });
  }

  async #of(group: Ec2GroupDefinition, options: CallOptions): Promise<Ec2Offer[]> {
    const subnets = [...new Set(group.subnetIds)];
    const zones = group.subnetIds
      ? await this.#zones.get(subnets.join(), () => this.#readZones(subnets), options)
      : undefined;
    const { id, name } = group.launchTemplate;
    return marketsOf(group).flatMap((market) =>
      sourcesOf(group).flatMap(({ instanceType: type }) =>
        (zones ? subnets : [undefined]).map((subnet) => ({
          market,
          type,
          subnet,
          zone: zones?.get(subnet),
          quota: quotaFor(type ?? '', market === 'spot')?.code,
          template: type && subnet ? undefined : id || name,
        })),
      ),
    );
  }

  async #readZones(SubnetIds: string[]): Promise<Map<string | undefined, string | undefined>> {
    const { Subnets } = await this.#api.send('ec2', 'DescribeSubnets', { SubnetIds });
    return new Map(
      required(Subnets, 'the subnets').map((it) => [it.SubnetId, it.AvailabilityZone]),
    );
  }
}
