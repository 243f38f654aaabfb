// What became of a launch that someone else has sent. EC2's records of the fleets say, and a list of
// instances cannot: one that is missing there may be too new, or long gone.
import type { CreateFleetInstance, FleetData } from '@aws-sdk/client-ec2';
import { CloudError } from '@nodegroups/core';
import { collectPages, toCloudError } from '@nodegroups/core/driver';
import type { SendOptions } from '../calls/aws-api.js';
import { required } from '../calls/errors.js';
import { ATTEMPT_TAG } from './fleet-request.js';
import type { Ec2Context } from './context.js';

const POLL_MS = 1000;
/** The other process may be in the middle of its attempts. */
const ATTEMPTS_MS = 10_000;

/** What the earlier attempts made, or if that is surely nothing, the number of the next. */
export type Earlier = { readonly made: CreateFleetInstance[] } | { readonly next: number };

const countOf = (made: readonly CreateFleetInstance[] = []): number =>
  made.flatMap(({ InstanceIds = [] }) => InstanceIds).length;

const madeNothing = (fleet: FleetData | undefined): boolean =>
  fleet?.ActivityStatus === 'error' && !fleet.FulfilledCapacity && countOf(fleet.Instances) === 0;

/** By the number of the attempt. */
async function readFleets(
  { api }: Ec2Context,
  prefix: string,
  options: SendOptions,
): Promise<Map<number, FleetData>> {
  const Filters = [
    { Name: 'key', Values: [ATTEMPT_TAG] },
    { Name: 'value', Values: [`${prefix}*`] },
  ];
  const tags = await collectPages('the list of tags', async (NextToken) => {
    const page = await api.send('ec2', 'DescribeTags', { Filters, NextToken }, options);
    return { items: required(page.Tags, 'the tags'), next: page.NextToken };
  });
  const attempts = new Map(
    tags.map(({ ResourceId = '', Value = '' }) => [
      ResourceId,
      parseInt(Value.slice(prefix.length)),
    ]),
  );
  if (attempts.size === 0) return new Map();
  // An instant fleet is described only by its id, which EC2 may not know yet.
  const reply = await api
    .send('ec2', 'DescribeFleets', { FleetIds: [...attempts.keys()] }, options)
    .catch((thrown: unknown) => {
      if (toCloudError(thrown).code !== 'not-found') throw thrown;
    });
  return new Map(reply?.Fleets?.map((it) => [attempts.get(it.FleetId ?? '') ?? NaN, it]));
}

/** @throws CloudError of unknown effect if that cannot be told. Core then looks for the instances. */
export async function followEarlier(
  context: Ec2Context,
  { prefix, attempt, count }: { prefix: string; attempt: number; count: number },
  options: SendOptions,
): Promise<Earlier> {
  const { clock, readLagMs } = context;
  const until = clock.now() + readLagMs + ATTEMPTS_MS;
  let reason = 'EC2 does not say what that made, so use another key';
  try {
    for (;;) {
      const isLast = clock.now() >= until;
      const fleets = await readFleets(context, prefix, options);
      const made = [...fleets.values()].flatMap(({ Instances = [] }) => Instances);
      if (countOf(made) >= (isLast ? 1 : count)) return { made };
      let next = attempt;
      while (madeNothing(fleets.get(next))) next++;
      if (countOf(made) === 0 && next > attempt && !fleets.has(next)) return { next };
      if (isLast) break;
      await clock.sleep(POLL_MS, options.signal);
    }
  } catch (thrown) {
    reason = toCloudError(thrown).message;
  }
  throw new CloudError('conflict', `this launch has been sent before: ${reason}`, {
    effect: 'unknown',
  });
}
