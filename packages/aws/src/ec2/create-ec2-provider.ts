import { type CloudProvider, createProvider, systemClock } from '@nodegroups/core';
import { AwsApi } from '../calls/aws-api.js';
import { commonDriver } from '../common-driver.js';
import { DEFAULT_READ_LAG_MS } from '../options.js';
import { servicesOf } from '../services/services.js';
import type { Ec2Group } from './ec2-group.js';
import { Ec2Groups } from './groups.js';
import { checkEc2Options, type Ec2ProviderOptions } from './options.js';

/** For the listing and for a group that is changing alike, so that one list serves all the groups. */
const READ_TTL_MS = 5000;

/**
 * Manages groups of plain EC2 instances in one region. It never lists or touches an instance that lacks
 * their tags. It resolves once it has read them, and rejects if it cannot.
 */
export async function createEc2Provider(
  options: Ec2ProviderOptions,
): Promise<CloudProvider<Ec2Group>> {
  checkEc2Options(options);
  const { owner, clock = systemClock, readLagMs = DEFAULT_READ_LAG_MS } = options;
  const api = new AwsApi(options, 'ec2');
  const services = servicesOf(api, clock, options.templates);
  const groups = new Ec2Groups({ api, clock, readLagMs, owner }, services, options);
  return createProvider<Ec2Group>(
    {
      ...commonDriver(api, services, () => groups.account),
      name: 'ec2',
      readLagMs,
      listTtlMs: READ_TTL_MS,
      unsettledTtlMs: READ_TTL_MS,
      list: (call) => groups.list(call),
    },
    options,
  );
}
