// RunInstances and instant fleets.
import { type LaunchError, Launcher } from '../launcher.js';
import { type Actions, type Document, type Params, Refusal } from '../protocol.js';
import { ACCOUNT } from '../settings.js';
import type { World } from '../world.js';
import { badValue, filtered, paged, PAGING, withTags } from './arguments.js';
import { instanceDocument } from './instance-reads.js';
import type { Ec2Instance } from './instances.js';
import { PLAIN_GROUP_TAG } from './plain-group.js';
import { RateLimit } from './rate-limits.js';
import { templateNameIn } from './template-writes.js';

const MOST_USER_DATA_BYTES = 16_384;
const TOKEN_LASTS_MS = 24 * 3_600_000;

/** One type in one place. */
interface Pool {
  readonly instanceType: string | undefined;
  readonly subnetId: string | undefined;
}

interface Order {
  readonly params: Params;
  /** Where the parameters name the launch template. */
  readonly prefix: string;
  readonly userData: string | undefined;
  readonly spot: boolean;
  readonly count: number;
  readonly pools: readonly Pool[];
}

interface Outcome {
  readonly made: (Ec2Instance & Pool)[];
  readonly errors: (LaunchError & Pool)[];
}

interface Fleet {
  readonly at: number;
  readonly tags: Ec2Instance['tags'];
  readonly document: Document;
}

function tagsFor(params: Params, type: string): Ec2Instance['tags'] {
  const all = params.structures('TagSpecification', 'ResourceType');
  const found = all.find((it) => it.text('ResourceType') === type);
  return found ? withTags(found) : {};
}

export function launchActions(world: World): Actions {
  const { catalogue, settings, timeline, instances } = world;
  const fleets = new Map<string, Fleet>();
  const tokens = new Map<string, { at: number; request: string; reply: Document }>();
  const instanceRate = new RateLimit(world, 1000, 2);

  function zoneOf(subnetId: string | undefined): string {
    const zone = subnetId === undefined ? `${settings.region}a` : catalogue.subnets.get(subnetId);
    if (zone !== undefined) return zone;
    throw new Refusal('InvalidSubnetID.NotFound', `The subnet ID '${subnetId}' does not exist`);
  }

  /** A token is spent even by a fleet that launches nothing. */
  function once(params: Params, scope: string, run: () => Document): Document {
    const token = params.optional('ClientToken');
    if (token === undefined) return run();
    if (!/^[ -~]{1,64}$/.test(token)) throw badValue('The client token is not valid');
    const request = params.fingerprint();
    const earlier = tokens.get(`${scope} ${token}`);
    if (earlier && timeline.now() < earlier.at + TOKEN_LASTS_MS) {
      if (earlier.request === request) return earlier.reply;
      throw new Refusal('IdempotentParameterMismatch', 'The token was used with other arguments');
    }
    const reply = run();
    tokens.set(`${scope} ${token}`, { at: timeline.now(), request, reply });
    return reply;
  }

  /** Takes what each pool can give, in turn. */
  function launch({ params, prefix, spot, count, pools, ...order }: Order): Outcome {
    const template = catalogue.launchTemplate(
      templateNameIn(params, prefix),
      params.optional(`${prefix}Version`),
    );
    const userData = order.userData && Buffer.from(order.userData, 'base64').toString();
    if (Buffer.byteLength(userData ?? '') > MOST_USER_DATA_BYTES)
      throw badValue('User data is limited to 16384 bytes');
    const tags = tagsFor(params, 'instance');
    const name = tags[PLAIN_GROUP_TAG] ?? '';
    const { stockOuts, bootFailure } = world.plainGroups.get(name) ?? {};
    const refusalOf = new Launcher(world, stockOuts).admitter();
    const { made, errors }: Outcome = { made: [], errors: [] };
    const before = world.liveIn(name);

    for (const { subnetId, instanceType = template.data.instanceType ?? '' } of pools) {
      const zone = zoneOf(subnetId);
      while (made.length < count) {
        const throttled = { code: 'RequestLimitExceeded', message: 'Request limit exceeded.' };
        const refusal = instanceRate.take() ? refusalOf({ instanceType, zone, spot }) : throttled;
        if (refusal) {
          errors.push({ ...refusal, zone, instanceType, subnetId });
          break;
        }
        const instanceId = `i-${world.nextId()}`;
        const imageId = catalogue.imageIdOf(template.data);
        const instance = instances.add({
          instanceId,
          instanceType,
          zone,
          spot,
          imageId,
          template,
          tags,
          userData,
        });
        instances.move(
          instanceId,
          'pending',
          bootFailure ? { state: 'terminated', bootFailure } : { state: 'running' },
        );
        made.push({ ...instance, subnetId });
      }
    }
    world.noteResize(name, before);
    return { made, errors };
  }

  function createFleet(params: Params): Document {
    const config = 'LaunchTemplateConfigs.1';
    const prefix = `${config}.LaunchTemplateSpecification.`;
    if (params.optional('Type') !== 'instant') throw badValue('Only instant fleets are simulated');
    params.text(`${prefix}Version`);
    const lifecycle = params.text('TargetCapacitySpecification.DefaultTargetCapacityType');
    const strategy = params.optional(
      `${lifecycle === 'spot' ? 'Spot' : 'OnDemand'}Options.AllocationStrategy`,
    );
    const overrides = params.structures(`${config}.Overrides`);
    // With any other strategy the order is EC2's own.
    if (strategy?.endsWith('prioritized'))
      overrides.sort((a, b) => a.count('Priority', 0) - b.count('Priority', 0));
    else overrides.reverse();
    const pools = overrides.map((it) => ({
      instanceType: it.optional('InstanceType'),
      subnetId: it.optional('SubnetId'),
    }));
    const subnets = [...new Set(pools.map(({ subnetId }) => subnetId))];
    if (new Set(subnets.map(zoneOf)).size < subnets.length)
      throw new Refusal('InvalidFleetConfig', 'The fleet has two subnets in one Availability Zone');

    const count = params.count('TargetCapacitySpecification.TotalTargetCapacity');
    const { made, errors } = launch({
      params,
      prefix,
      count,
      userData: params.optional(`${prefix}LaunchTemplateSpecificationUserData`),
      spot: lifecycle === 'spot',
      pools: pools.length > 0 ? pools : [{ instanceType: undefined, subnetId: undefined }],
    });
    const used = ({ instanceType, subnetId }: Pool): Document => ({
      lifecycle,
      launchTemplateAndOverrides: { overrides: { instanceType, subnetId } },
    });
    const fleetId = `fleet-${world.nextId()}`;
    const fleetInstanceSet = made.map((it) => ({ ...used(it), instanceIds: [it.instanceId] }));
    const errorSet = errors.map((it) => ({
      ...used(it),
      errorCode: it.code,
      errorMessage: it.message,
    }));
    const activityStatus = made.length < count ? 'error' : 'fulfilled';
    const document = {
      fleetId,
      activityStatus,
      fulfilledCapacity: made.length,
      fleetInstanceSet,
      errorSet,
    };
    fleets.set(fleetId, { at: timeline.now(), tags: tagsFor(params, 'fleet'), document });
    // Only the reply has the zones.
    const placed = fleetInstanceSet.map((it, at) => ({ ...it, availabilityZone: made[at]?.zone }));
    return { fleetId, errorSet, fleetInstanceSet: placed };
  }

  const isShown = ({ at }: Fleet): boolean => {
    const ageMs = timeline.now() - at;
    return ageMs >= settings.readLagMs && ageMs < settings.fleetRecordMs;
  };

  return {
    CreateFleet: {
      takes: [
        'Type',
        'ClientToken',
        'TargetCapacitySpecification',
        'SpotOptions',
        'OnDemandOptions',
        'LaunchTemplateConfigs',
        'TagSpecification',
      ],
      run: (params) => once(params, 'fleet', () => createFleet(params)),
    },

    RunInstances: {
      takes: [
        'LaunchTemplate',
        'InstanceType',
        'SubnetId',
        'MinCount',
        'MaxCount',
        'UserData',
        'ClientToken',
        'TagSpecification',
      ],
      run(params) {
        const pool = {
          instanceType: params.optional('InstanceType'),
          subnetId: params.optional('SubnetId'),
        };
        if (params.count('MinCount') !== 1) throw badValue('Only a MinCount of 1 is simulated');
        // Its token holds only within a zone.
        return once(params, zoneOf(pool.subnetId), () => {
          const order = {
            params,
            prefix: 'LaunchTemplate.',
            userData: params.optional('UserData'),
          };
          const {
            made,
            errors: [error],
          } = launch({ ...order, spot: false, count: params.count('MaxCount'), pools: [pool] });
          if (error && made.length === 0) throw new Refusal(error.code, error.message, 500);
          return { ownerId: ACCOUNT, instancesSet: made.map(instanceDocument) };
        });
      },
    },

    DescribeFleets: {
      takes: ['FleetId'],
      run: (params) => ({
        fleetSet: params.texts('FleetId').map((id) => {
          const fleet = fleets.get(id);
          if (fleet && isShown(fleet)) return fleet.document;
          throw new Refusal('InvalidFleetId.NotFound', `The fleet '${id}' does not exist`);
        }),
      }),
    },

    DescribeTags: {
      takes: ['Filter', ...PAGING],
      run(params) {
        const tagged = [
          ...[...fleets]
            .filter(([, it]) => isShown(it))
            .map(([id, { tags }]) => ({ id, tags, resourceType: 'fleet' })),
          ...instances
            .all(settings.readLagMs)
            .map(({ instanceId: id, tags }) => ({ id, tags, resourceType: 'instance' })),
        ];
        const all = tagged.flatMap(({ id: resourceId, resourceType, tags }) =>
          Object.entries(tags).map(([key, value]) => ({ resourceId, resourceType, key, value })),
        );
        const found = filtered(params, all, (tag, filter) =>
          new Map([
            ['key', [tag.key]],
            ['value', [tag.value]],
            ['resource-id', [tag.resourceId]],
            ['resource-type', [tag.resourceType]],
          ]).get(filter),
        );
        return paged(world, params, 'tagSet', found);
      },
    },
  };
}
