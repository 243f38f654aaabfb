import type { _InstanceType } from '@aws-sdk/client-ec2';
import type { Clock, DriverCall, PriceQuery } from '@nodegroups/core';
import { Catalogue, collectPages } from '@nodegroups/core/driver';
import type { AwsApi } from '../calls/aws-api.js';
import { required } from '../calls/errors.js';

const HOUR_MS = 3_600_000;

/** Of the many products of one instance type, these pick the one that a plain launch pays for. */
const PLAIN_USE = {
  tenancy: 'Shared',
  preInstalledSw: 'NA',
  capacitystatus: 'Used',
  licenseModel: 'No License required',
  marketoption: 'OnDemand',
};

type Dictionary<T> = Readonly<Record<string, T | undefined>>;

interface Product {
  readonly terms?: {
    readonly OnDemand?: Dictionary<{
      readonly priceDimensions?: Dictionary<{ unit?: string; pricePerUnit?: { USD?: string } }>;
    }>;
  };
}

function hourlyRatesIn(json: string): number[] {
  let product: Product | undefined;
  try {
    product = JSON.parse(json) as Product;
  } catch {
    // Reported just below.
  }
  return Object.values(required(product?.terms, "a product's terms")?.OnDemand ?? {})
    .flatMap((term) => Object.values(term?.priceDimensions ?? {}))
    .flatMap((rate) => (rate?.unit === 'Hrs' ? Number(rate.pricePerUnit?.USD) : []));
}

/** The Price List files a local zone, such as `us-west-2-lax-1a`, apart: under `us-west-2-lax-1`. */
const placeOf = (region: string, zone?: string): string =>
  zone?.startsWith(`${region}-`) ? zone.replace(/(?<=\d)[a-z]$/, '') : region;

/** On-demand prices from the Price List, and spot prices from EC2. */
export class Prices {
  readonly #api: AwsApi;
  readonly #clock: Clock;
  readonly #onDemand: Catalogue<number | undefined>;
  readonly #spotByZone: Catalogue<ReadonlyMap<string, number>>;

  constructor(api: AwsApi, clock: Clock) {
    this.#api = api;
    this.#clock = clock;
    this.#onDemand = new Catalogue({ clock, ttlMs: 24 * HOUR_MS });
    this.#spotByZone = new Catalogue({ clock, ttlMs: HOUR_MS });
  }

  async hourlyPrice(query: PriceQuery, call: DriverCall): Promise<number | undefined> {
    const home = await this.#api.region();
    const { instanceType, os, zone, region = home } = query;
    const place = query.spot ? region : placeOf(region, zone);
    const key = `${place} ${os} ${instanceType}`;
    if (!query.spot) return this.#onDemand.get(key, () => this.#readOnDemand(query, place), call);

    // EC2 knows the spot prices of its own region only.
    if (region !== home) return undefined;
    const byZone = await this.#spotByZone.get(key, () => this.#readSpot(query), call);
    if (zone !== undefined) return byZone.get(zone);
    return byZone.size > 0 ? Math.max(...byZone.values()) : undefined;
  }

  async #readOnDemand(
    { instanceType, os }: PriceQuery,
    regionCode: string,
  ): Promise<number | undefined> {
    const operatingSystem = os === 'windows' ? 'Windows' : 'Linux';
    const Filters = Object.entries({ ...PLAIN_USE, instanceType, regionCode, operatingSystem }).map(
      ([Field, Value]) => ({ Type: 'TERM_MATCH' as const, Field, Value }),
    );
    const rates = await collectPages('the price list', async (NextToken) => {
      const input = { ServiceCode: 'AmazonEC2', Filters, NextToken };
      const page = await this.#api.send('pricing', 'GetProducts', input);
      const products = required(page.PriceList as unknown[] | undefined, 'the price list');
      return {
        items: products.flatMap((json) => hourlyRatesIn(String(json))),
        next: page.NextToken,
      };
    });
    return rates.find((rate) => rate > 0 && rate < Infinity);
  }

  async #readSpot({ instanceType, os }: PriceQuery): Promise<ReadonlyMap<string, number>> {
    // From now on, the history holds just the current price in each zone.
    const StartTime = new Date(this.#clock.now());
    const prices = await collectPages('the spot price history', async (NextToken) => {
      const page = await this.#api.send('ec2', 'DescribeSpotPriceHistory', {
        InstanceTypes: [instanceType as _InstanceType],
        ProductDescriptions: [os === 'windows' ? 'Windows' : 'Linux/UNIX'],
        StartTime,
        NextToken,
      });
      const items = required(page.SpotPriceHistory, 'the spot prices').map(
        ({ AvailabilityZone = '', SpotPrice }) => [AvailabilityZone, Number(SpotPrice)] as const,
      );
      return { items, next: page.NextToken };
    });
    // The newest come first, and must win.
    return new Map(prices.filter(([, price]) => price > 0).reverse());
  }
}
