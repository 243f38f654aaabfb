import type { _InstanceType } from '@aws-sdk/client-ec2';
import { type CallOptions, type Clock, CloudError } from '@nodegroups/core';
import { Catalogue, collectPages, quote, toCloudError } from '@nodegroups/core/driver';
import type { AwsApi } from '../calls/aws-api.js';
import { required } from '../calls/errors.js';
import { type AwsInstanceType, toInstanceType } from './instance-type.js';

const DAY_MS = 24 * 3_600_000;

/** The static table, and EC2 for what is newer than it. */
export class InstanceTypeCatalogue {
  readonly #api: AwsApi;
  readonly #fetched: Catalogue<AwsInstanceType>;
  readonly #offered: Catalogue<readonly string[]>;

  constructor(api: AwsApi, clock: Clock) {
    this.#api = api;
    this.#fetched = new Catalogue({ clock, ttlMs: Infinity });
    this.#offered = new Catalogue({ clock, ttlMs: DAY_MS });
  }

  async get(name: string, options: CallOptions): Promise<AwsInstanceType> {
    // On first use, so that a bundle that only grows and shrinks groups never builds the table.
    const { instanceTypes } = await import('./instance-types.js');
    return instanceTypes.get(name) ?? this.#fetched.get(name, () => this.#fetch(name), options);
  }

  /** The names that the region offers to this account. */
  offered(options: CallOptions): Promise<readonly string[]> {
    const load = async (): Promise<readonly string[]> => {
      const names = await collectPages('the list of instance types', async (NextToken) => {
        const input = { MaxResults: 1000, NextToken };
        const page = await this.#api.send('ec2', 'DescribeInstanceTypeOfferings', input);
        const offerings = required(page.InstanceTypeOfferings, 'the instance types');
        return { items: offerings.flatMap((it) => it.InstanceType ?? []), next: page.NextToken };
      });
      return Object.freeze([...new Set(names)].sort());
    };
    return this.#offered.get('', load, options);
  }

  async #fetch(name: string): Promise<AwsInstanceType> {
    const reply = await this.#api
      .send('ec2', 'DescribeInstanceTypes', { InstanceTypes: [name as _InstanceType] })
      .catch((thrown: unknown) => {
        if (toCloudError(thrown).code !== 'invalid-argument') throw thrown;
      });
    const info = reply?.InstanceTypes?.find(({ InstanceType }) => InstanceType === name);
    const type = info && toInstanceType(info);
    if (type) return type;
    throw new CloudError('unsupported', `EC2 does not know the instance type ${quote(name)}`);
  }
}
