import { type ArmReply, type ArmRequest, Refusal } from '../arm.js';
import type { FakeAzureSettings } from '../settings.js';

/** Dollars an hour. One that is absent is not listed. */
export interface FakeAzurePrices {
  readonly onDemand?: number | undefined;
  readonly spot?: number | undefined;
  readonly windows?: number | undefined;
  readonly windowsSpot?: number | undefined;
}

type Meter = Readonly<Record<string, string | number>>;

/** A size's meters, after those that the real list has under the same name and that are not its price. */
function metersOf(size: string, prices: FakeAzurePrices, region: string): Meter[] {
  const name = size.replace(/^Standard_/, '').replaceAll('_', ' ');
  const meter = (
    retailPrice: number | undefined,
    productName: string,
    suffix = '',
    other: Meter = {},
  ): Meter[] =>
    retailPrice === undefined
      ? []
      : [
          {
            currencyCode: 'USD',
            retailPrice,
            unitPrice: retailPrice,
            armRegionName: region,
            effectiveStartDate: '2021-11-01T00:00:00Z',
            meterName: name + suffix,
            productName,
            skuName: size + suffix,
            serviceName: 'Virtual Machines',
            unitOfMeasure: '1 Hour',
            type: 'Consumption',
            armSkuName: size,
            ...other,
          },
        ];
  const linux = `Virtual Machines ${name} Series`;
  const windows = `${linux} Windows`;
  const times = (factor: number) => prices.onDemand && prices.onDemand * factor;
  return [
    meter(times(0.2), linux, ' Low Priority'),
    meter(times(1.9), `${name} Series Cloud Services`),
    meter(times(5000), linux, '', { type: 'Reservation', reservationTerm: '1 Year' }),
    meter(times(1), windows, '', { type: 'DevTestConsumption' }),
    meter(times(1.1), linux, '', { effectiveStartDate: '2019-01-01T00:00:00Z' }),
    meter(prices.windowsSpot, windows, ' Spot'),
    meter(prices.windows, windows),
    meter(prices.spot, linux, ' Spot'),
    meter(prices.onDemand, linux),
  ].flat();
}

/** `field eq 'text'`, joined by `and`. Values are compared with their case, as newer versions do. */
function parseFilter(filter: string): (meter: Meter) => boolean {
  const clauses = [...filter.matchAll(/(?:^| and )(\w+) eq '((?:[^']|'')*)'/gy)];
  if (clauses.map(([whole]) => whole).join('') !== filter)
    throw new Refusal(400, { code: 'BadRequest', message: 'Invalid OData parameters supplied' });
  return (meter) =>
    clauses.every(
      ([, field = '', value = '']) =>
        meter[field === 'priceType' ? 'type' : field] === value.replaceAll("''", "'"),
    );
}

/** The Retail Prices API. */
export function listPrices(
  { url }: ArmRequest,
  { location, pageSize }: FakeAzureSettings,
  prices: ReadonlyMap<string, FakeAzurePrices>,
): ArmReply {
  const meters = [...prices]
    .flatMap(([size, own]) => metersOf(size, own, location))
    .filter(parseFilter(url.searchParams.get('$filter') ?? ''));
  const skip = Number(url.searchParams.get('$skip'));
  const items = meters.slice(skip, skip + pageSize);
  const query = new URLSearchParams(url.search);
  query.set('$skip', String(skip + pageSize));
  // The real service spells out its port.
  const next = `https://${url.hostname}:${url.port || 443}${url.pathname}?${query.toString()}`;
  return {
    status: 200,
    body: {
      BillingCurrency: 'USD',
      Items: items,
      NextPageLink: skip + pageSize < meters.length ? next : null,
      Count: items.length,
    },
  };
}
