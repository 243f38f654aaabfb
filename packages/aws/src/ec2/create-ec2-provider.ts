import { type CloudProvider, createProvider, systemClock } from '@nodegroups/core';
import { AwsApi } from '../calls/aws-api.js';
import { commonDriver } from '../common-driver.js';
import { Drift } from '../instances/drift.js';
import { checkOptions, DEFAULT_READ_LAG_MS } from '../options.js';
import { servicesOf } from '../services/services.js';
import { groupDriver } from './driver.js';
import type { Ec2Group } from './ec2-group.js';
import { Fleets } from './fleets.js';
import { listMembers } from './members.js';
import { Offers } from './offers.js';
import { checkDefinition, checkEc2Groups, type Ec2ProviderOptions } from './options.js';
import { PermissionCheck } from './permissions.js';

/** For the listing and for a group that is changing alike, so that one list serves all the groups. */
const READ_TTL_MS = 5000;

/**
 * Manages groups of plain EC2 instances in one region. It never lists or touches an instance that lacks
 * their tags. It resolves once it has read them, and rejects if it cannot.
 *
 * - A refresh makes one list for all groups, at most every 5 seconds, with a call for each 1,000
 *   instances. It makes one more if a new instance has gone before it was seen to run.
 * - A launch lists its group, and sends a fleet for each set of data and market: 45 at once, and then 5
 *   a second. So the simulation accepts 100 machines with their own data in about 12 seconds. A throttled
 *   launch is sent again, and slows no read. A group's first launch also describes its subnets.
 * - A delete, stop or start lists its group, and makes a call for each 500 machines. A batch that one
 *   instance spoils is halved.
 * - `checkPermissions` makes dry runs of `CreateFleet` and `RunInstances` for the first group, and of
 *   `TerminateInstances` for one running member. A denial becomes a warning of every group. A read-only
 *   provider makes none.
 *
 * In a bundle, include `@aws-sdk/client-ec2`. A Lambda runtime's copy may be too old to send a fleet's
 * user data.
 */
export async function createEc2Provider(
  options: Ec2ProviderOptions,
): Promise<CloudProvider<Ec2Group>> {
  checkEc2Groups(options);
  checkOptions(options);
  const { owner, clock = systemClock, readLagMs = DEFAULT_READ_LAG_MS } = options;
  const definitions = options.groups.map(checkDefinition);
  const api = new AwsApi(options, 'ec2');
  const context = { api, clock, readLagMs, owner };
  const offers = new Offers(api, clock);
  const mayTry = options.checkPermissions && !options.readOnly;
  const shared = {
    ...context,
    ...servicesOf(api, clock, options.templates),
    offers,
    fleets: new Fleets(context, offers),
    drift: new Drift(api, clock),
    permissions: mayTry ? new PermissionCheck(context, offers) : undefined,
  };
  const groups = definitions.map((group) => ({
    id: group.name,
    bounds: { minSize: group.minSize, maxSize: group.maxSize },
    driver: groupDriver(shared, group),
  }));
  let account: string | undefined;

  return createProvider<Ec2Group>(
    {
      ...commonDriver(api, shared, () => account),
      name: 'ec2',
      readLagMs,
      listTtlMs: READ_TTL_MS,
      unsettledTtlMs: READ_TTL_MS,
      async list({ signal }) {
        const members = await listMembers(context, definitions, { signal });
        account ??= members.account;
        const running = [...members.machines.values()].flat().find((it) => it.state === 'running');
        await shared.permissions?.check(definitions[0], running, { signal });
        return groups.map((it) => ({ ...it, read: (call) => it.driver.snapshotOf(members, call) }));
      },
    },
    options,
  );
}
