import type {
  CreateFleetInstance,
  CreateFleetRequest,
  CreateFleetResult,
} from '@aws-sdk/client-ec2';
import { type Accepted, CloudError, type Failure, type GroupCall } from '@nodegroups/core';
import { reviseError, toCloudError } from '@nodegroups/core/driver';
import type { SendOptions } from '../calls/aws-api.js';
import { fleetFailureOf, isShortage } from '../calls/errors.js';
import { listInstancesById } from '../instances/describe-instances.js';
import { providerIdOf } from '../provider-id.js';
import type { Ec2Context } from './context.js';
import { followEarlier } from './earlier-fleets.js';
import { fleetRequest, type Launch, tokenPrefixOf } from './fleet-request.js';
import type { Offers, Round } from './offers.js';

/** EC2 takes 50 requests at once, and then 5 a second. A few are left for others. */
const BURST = 45;
const INTERVAL_MS = 200;
const MOST_REPEATS = 4;
const THROTTLED_PAUSE_MS = 2000;
const LOOK_PAUSE_MS = 5000;
const LONGEST_TERMINATION_MS = 3 * 60_000;

const UNEXPLAINED: Failure = { code: 'unknown', message: 'EC2 launched fewer, and gave no reason' };
const NOT_REPEATED: Failure = {
  code: 'conflict',
  message: 'the key has been used, and that launch did not make these machines',
};

/** What is missing is the group's definition's fault, and does not mean that the group is gone. */
const ofDefinition = (failure: Failure): Failure =>
  failure.code === 'not-found'
    ? { ...failure, code: 'invalid-config', message: failure.message }
    : failure;

/** Each of a fleet's errors, with the offers that it is about. */
const errorsOf = ({ Errors = [] }: CreateFleetResult, round: Round) =>
  Errors.map(({ ErrorCode, ErrorMessage = '', LaunchTemplateAndOverrides }) => {
    const { InstanceType, SubnetId } = LaunchTemplateAndOverrides?.Overrides ?? {};
    const fits = (ours?: string, named?: string): boolean => !ours || !named || ours === named;
    return {
      failure: fleetFailureOf(ErrorMessage, ErrorCode),
      offers: round.filter((it) => fits(it.type, InstanceType) && fits(it.subnet, SubnetId)),
    };
  });

/**
 * Launches through instant fleets, whose tokens hold for the whole region. Those of `RunInstances` hold
 * for one zone. Each attempt asks for what is missing, and is sent only when all before it are accounted for.
 */
export class Fleets {
  readonly #context: Ec2Context;
  readonly #offers: Offers;
  #nextAt = -Infinity;

  constructor(context: Ec2Context, offers: Offers) {
    this.#context = context;
    this.#offers = offers;
  }

  async launch(
    launch: Launch,
    count: number,
    { signal, replacing = [] }: GroupCall,
  ): Promise<Accepted> {
    const options = { signal, groupId: launch.group.name };
    const ids = new Set<string>();
    try {
      const failure = await this.#fill(launch, count, ids, replacing, options);
      if (ids.size >= count) return { machineIds: [...ids] };
      return { machineIds: [...ids], failure: ofDefinition(failure) };
    } catch (thrown) {
      const error = toCloudError(thrown, 'unknown');
      const failure = ofDefinition(error);
      if (ids.size > 0 && error.effect === 'none') return { machineIds: [...ids], failure };
      throw reviseError(failure, { effect: error.effect });
    }
  }

  /** Adds to `ids` as it goes. Gives the reason for any that are missing. */
  async #fill(
    launch: Launch,
    count: number,
    ids: Set<string>,
    replacing: readonly string[],
    options: SendOptions,
  ): Promise<Failure> {
    const all = await this.#offers.roundsOf(launch.group, options);
    const add = async (made: readonly CreateFleetInstance[]): Promise<void> => {
      for (const id of await this.#idsOf(made, all, options)) ids.add(id);
    };
    const rounds = [...all];
    let [attempt, repeats, failure] = [0, 0, UNEXPLAINED];
    for (let [round] = rounds; round && ids.size < count; [round] = rounds) {
      const request = fleetRequest(launch, { attempt, round, count: count - ids.size });
      const reply = await this.#create(request, options);
      if (reply === 'sent-before') {
        const prefix = tokenPrefixOf(launch);
        const earlier = await followEarlier(this.#context, { prefix, attempt, count }, options);
        if ('made' in earlier) return add(earlier.made).then(() => NOT_REPEATED);
        attempt = earlier.next;
        continue;
      }
      const isRefused = reply instanceof CloudError;
      // A refused request's token may be unspent. Were it skipped, a repeat of this launch could spend it.
      if (!isRefused) {
        attempt++;
        await add(reply.Instances ?? []);
      }
      const errors = isRefused ? [{ failure: reply, offers: [] }] : errorsOf(reply, round);
      failure = errors[0]?.failure ?? UNEXPLAINED;
      const lacksFor = (code: Failure['code']): boolean =>
        ids.size < count && errors.some((it) => it.failure.code === code);
      if (replacing.length > 0 && lacksFor('quota-exceeded')) {
        await this.#outlast(replacing, options);
        replacing = [];
        continue;
      }
      for (const it of errors)
        for (const offer of it.offers) this.#offers.noteFailure(offer, it.failure);
      if (!lacksFor('throttled') || repeats++ >= MOST_REPEATS) rounds.shift();
      else await this.#context.clock.sleep(THROTTLED_PAUSE_MS * repeats, options.signal);
    }
    return failure;
  }

  /** Instances that are shutting down may hold the quota that their replacements need. */
  async #outlast(ids: readonly string[], options: SendOptions): Promise<void> {
    const { api, clock } = this.#context;
    const until = clock.now() + LONGEST_TERMINATION_MS;
    while (ids.length > 0 && clock.now() < until) {
      await clock.sleep(LOOK_PAUSE_MS, options.signal);
      ids = await listInstancesById(api, ids, options, ({ State }, id) =>
        State?.Name === 'shutting-down' ? id : [],
      ).catch(() => ids);
    }
  }

  /** Repeats the request until EC2 says what became of it. Gives a shortage, and throws any other refusal. */
  async #create(
    request: CreateFleetRequest,
    options: SendOptions,
  ): Promise<CreateFleetResult | CloudError | 'sent-before'> {
    const sending = { ...options, kind: 'repeatable-write', hasOwnRate: true } as const;
    let isInDoubt = false;
    for (let repeats = 0; ; repeats++) {
      try {
        await this.#pace(options.signal);
        const reply = await this.#context.api.send('ec2', 'CreateFleet', request, sending);
        if (reply.Instances?.length || reply.Errors?.length) return reply;
        throw new CloudError('timeout', 'ec2:CreateFleet gave neither instances nor a reason', {
          effect: 'unknown',
        });
      } catch (thrown) {
        const error = toCloudError(thrown, 'unknown');
        if (error.cloudCode === 'IdempotentParameterMismatch') return 'sent-before';
        isInDoubt ||= error.effect !== 'none';
        if (isShortage(error.code) && !isInDoubt) return error;
        const mayPass = error.code === 'throttled' || error.code === 'timeout';
        if (!mayPass || repeats >= MOST_REPEATS)
          throw reviseError(error, { effect: isInDoubt ? 'unknown' : 'none' });
      }
    }
  }

  async #pace(signal: AbortSignal | undefined): Promise<void> {
    const { clock } = this.#context;
    const now = clock.now();
    const at = Math.max(this.#nextAt, now - (BURST - 1) * INTERVAL_MS);
    this.#nextAt = at + INTERVAL_MS;
    if (at > now) await clock.sleep(at - now, signal);
  }

  /** A provider id holds the zone, which not every reply gives. */
  async #idsOf(
    made: readonly CreateFleetInstance[],
    rounds: readonly Round[],
    options: SendOptions,
  ): Promise<string[]> {
    const { api, clock, readLagMs } = this.#context;
    const zones = new Map<string, string | undefined>();
    for (const { InstanceIds = [], AvailabilityZone, LaunchTemplateAndOverrides: used } of made) {
      const { SubnetId, AvailabilityZone: named } = used?.Overrides ?? {};
      const ofSubnet = rounds.flat().find(({ subnet }) => subnet === SubnetId)?.zone;
      for (const id of InstanceIds) zones.set(id, AvailabilityZone ?? named ?? ofSubnet);
    }
    try {
      const unplaced = [...zones].flatMap(([id, zone]) => (zone ? [] : id));
      if (unplaced.length > 0) await clock.sleep(readLagMs, options.signal);
      await listInstancesById(api, unplaced, options, (it, id) =>
        zones.set(id, it.Placement?.AvailabilityZone),
      );
      // One that is long gone has no zone any more, and its id names it all the same.
      return Array.from(zones, ([id, zone = '']) => providerIdOf(zone, id));
    } catch (thrown) {
      throw reviseError(toCloudError(thrown), { effect: 'unknown' });
    }
  }
}
