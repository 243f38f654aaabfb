import type { Node, Pod } from '../api/kubernetes.js';
import type { CallOptions } from '../api/node-group.js';
import type { PriceTable, PricingModel } from '../api/provider.js';
import { assertNumber, assertObject, providerIdOf } from '../arguments.js';
import { throwIfAborted } from '../abort.js';
import { CloudError, quote, toCloudError } from '../errors.js';
import { findNode } from '../model/view.js';
import type { ProviderContext } from '../runtime/context.js';
import type { GroupRunner } from '../runtime/runner.js';
import type { PriceQuery } from '../spi/driver.js';
import { GROUP_ANNOTATION, LABELS } from '../template/labels.js';
import { podShare } from '../template/pod-share.js';
import { buildNodeTemplate } from '../template/template-node.js';
import type { NodeIndex } from './node-index.js';

/** Dollars an hour for each machine of the group. Azure allows no slash in a tag's name. */
const PRICE_TAG = 'nodegroups-hourly-price';
const COLUMNS = ['onDemand', 'spot', 'windows', 'windowsSpot'] as const;
type Column = (typeof COLUMNS)[number];

function hoursBetween(start: Date, end: Date): number {
  const hours = (new Date(end).getTime() - new Date(start).getTime()) / 3_600_000;
  if (hours >= 0) return hours;
  throw new CloudError(
    'invalid-argument',
    'a price needs a start and an end that is not before it',
  );
}

/** By lower-cased instance type and column. */
function indexTable(table: PriceTable): Map<string, number> {
  const prices = new Map<string, number>();
  for (const [type, row] of Object.entries(table)) {
    for (const [column, price] of Object.entries(
      typeof row === 'object' && row !== null ? row : { onDemand: row },
    )) {
      if (!COLUMNS.some((known) => known === column)) {
        throw new CloudError(
          'invalid-argument',
          `the prices of ${quote(type)} have ${quote(column)}: use ${COLUMNS.join(', ')}`,
        );
      }
      if (price === undefined && row !== undefined) continue;
      assertNumber(`the price of ${quote(type)}`, price, 'a positive number');
      prices.set(`${column} ${type.toLowerCase()}`, price);
    }
  }
  return prices;
}

function columnOf({ os, spot }: PriceQuery): Column {
  if (os === 'windows') return spot ? 'windowsSpot' : 'windows';
  return spot ? 'spot' : 'onDemand';
}

/** Prices from the group's tag, then the user's table, then the cloud's list. */
export class Pricing implements PricingModel {
  readonly #context: ProviderContext;
  readonly #index: NodeIndex;
  readonly #table: ReadonlyMap<string, number>;

  constructor(context: ProviderContext, index: NodeIndex, table: PriceTable) {
    this.#context = context;
    this.#index = index;
    this.#table = indexTable(table);
  }

  async nodePrice(node: Node, start: Date, end: Date, options?: CallOptions): Promise<number> {
    const signal = options?.signal;
    throwIfAborted(signal);
    assertObject('the node', node);
    const hours = hoursBetween(start, end);
    const group =
      this.#index.seek(providerIdOf(node)) ??
      this.#index.group(node.metadata?.annotations?.[GROUP_ANNOTATION] ?? '');
    return hours * (await this.#hourlyPrice(node, group, signal));
  }

  async podPrice(pod: Pod, start: Date, end: Date, options?: CallOptions): Promise<number> {
    const signal = options?.signal;
    const hours = hoursBetween(start, end);
    assertObject('the pod', pod);
    const shareOf = podShare(pod);
    const offers = await Promise.allSettled(
      this.#index.groups().map(async (group) => {
        const { node } = buildNodeTemplate(group.id, await group.template(signal));
        return shareOf(node) * (await this.#hourlyPrice(node, group, signal));
      }),
    );
    throwIfAborted(signal);
    const cheapest = Math.min(
      ...offers.map((offer) => (offer.status === 'fulfilled' ? offer.value : Infinity)),
    );
    if (cheapest < Infinity) return hours * cheapest;
    const fault = offers.find((offer) => offer.status === 'rejected');
    throw fault
      ? toCloudError(fault.reason)
      : new CloudError('not-found', 'no group has the resources that the pod requests');
  }

  async #hourlyPrice(
    node: Node,
    group: GroupRunner | undefined,
    signal: AbortSignal | undefined,
  ): Promise<number> {
    const tagged = Object.entries(group?.snapshot.tags ?? {}).find(
      ([name]) => name.toLowerCase() === PRICE_TAG,
    )?.[1];
    if (tagged !== undefined) {
      if (Number(tagged) > 0 && Number(tagged) < Infinity) return Number(tagged);
      throw new CloudError(
        'invalid-config',
        `tag ${PRICE_TAG} of "${group?.id}" must be a positive number, not ${quote(tagged)}`,
      );
    }

    const query = await this.#queryFor(node, group, signal);
    const { pricing } = this.#context.driver;
    const price =
      this.#table.get(`${columnOf(query)} ${query.instanceType.toLowerCase()}`) ??
      (pricing &&
        (await this.#context.call({ operation: 'price', signal }, (call) =>
          pricing.hourlyPrice(query, call),
        )));
    if (price !== undefined && price > 0) return price;
    const kind = `${query.spot ? 'spot' : 'on-demand'} ${query.os}`;
    throw new CloudError(
      'not-found',
      `no ${kind} price is known for ${quote(query.instanceType)}: set the prices option or the tag ${PRICE_TAG}`,
    );
  }

  async #queryFor(
    node: Node,
    group: GroupRunner | undefined,
    signal: AbortSignal | undefined,
  ): Promise<PriceQuery> {
    const labels = node.metadata?.labels ?? {};
    // A node's own labels can do without the template, which a group of an unknown type lacks.
    const template = await group?.template(signal).catch((error: unknown) => {
      if (labels[LABELS.instanceType] === undefined || signal?.aborted) throw error;
    });
    const instanceType = labels[LABELS.instanceType] ?? template?.instanceType;
    if (instanceType === undefined) {
      throw new CloudError(
        'not-found',
        `node ${quote(node.metadata?.name)} has no price: it lacks the label ${LABELS.instanceType}`,
      );
    }
    const spotLabels = Object.entries(this.#context.driver.pricing?.spotLabels ?? {});
    const labelledSpot = spotLabels.some(([key, value]) => labels[key] === value);
    return {
      instanceType,
      os: (labels[LABELS.os] ?? template?.os) === 'windows' ? 'windows' : 'linux',
      spot:
        (group && findNode(group.model, providerIdOf(node), group.env))?.spot ??
        template?.spot ??
        labelledSpot,
      region: labels[LABELS.region] ?? template?.region,
      zone: labels[LABELS.zone] ?? template?.zone,
    };
  }
}
