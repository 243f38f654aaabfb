import type { DriverCall, LaunchDriver, ListedGroup, Machine, Quota } from '@nodegroups/core';
import { PLAIN_TAGS, readTemplateTags, ROLL_TAG, toCloudError } from '@nodegroups/core/driver';
import type { SendOptions } from '../calls/aws-api.js';
import { required } from '../calls/errors.js';
import { tagsOf, TEMPLATE_TAGS } from '../groups/tags.js';
import {
  describeMachines,
  listInstances,
  listInstancesById,
} from '../instances/describe-instances.js';
import { Drift } from '../instances/drift.js';
import { originSharer } from '../instances/origin.js';
import type { Services } from '../services/services.js';
import { Boots } from './boots.js';
import type { Ec2Context } from './context.js';
import { Ec2Group, type Ec2Snapshot } from './ec2-group.js';
import { checkMachineData } from './fleet-request.js';
import { Fleets } from './fleets.js';
import { groupNameIn, isEnding, LISTED_STATES, PROTECTED_TAG, toMachine } from './members.js';
import { changeState, writeTag } from './named-writes.js';
import { marketsOf, Offers, sourcesOf } from './offers.js';
import type { Ec2GroupDefinition, Ec2ProviderOptions } from './options.js';
import { PermissionCheck } from './permissions.js';

interface Group {
  readonly definition: Ec2GroupDefinition;
  readonly boots: Boots;
}

/** What a list of instances found, by group. */
interface Found {
  readonly machines: ReadonlyMap<string, readonly Machine[]>;
  readonly readAt: number;
}

/** Reads a provider's groups, and makes each one's driver. */
export class Ec2Groups {
  /** Known once an instance has been listed. */
  account: string | undefined;
  readonly #context: Ec2Context;
  readonly #services: Services;
  readonly #groups: readonly Group[];
  readonly #offers: Offers;
  readonly #fleets: Fleets;
  readonly #drift: Drift;
  readonly #permissions: PermissionCheck | undefined;

  constructor(context: Ec2Context, services: Services, options: Ec2ProviderOptions) {
    this.#context = context;
    this.#services = services;
    this.#groups = structuredClone(options.groups).map((definition) => ({
      definition,
      boots: new Boots(context),
    }));
    this.#offers = new Offers(context.api, context.clock);
    this.#fleets = new Fleets(context, this.#offers);
    this.#drift = new Drift(context.api, context.clock);
    if (options.checkPermissions && !options.readOnly)
      this.#permissions = new PermissionCheck(context, this.#offers);
  }

  async list({ signal }: DriverCall): Promise<ListedGroup<Ec2Group>[]> {
    const found = await this.#find(this.#groups, { signal });
    const member = [...found.machines.values()].flat().find(({ state }) => state === 'running');
    await this.#permissions?.check(this.#groups[0]?.definition, member, { signal });
    return this.#groups.map((group) => {
      const { name, minSize, maxSize } = group.definition;
      return {
        id: name,
        bounds: { minSize, maxSize },
        driver: this.#driverOf(group),
        read: (call) => this.#snapshotOf(group, found, call),
      };
    });
  }

  #driverOf(group: Group): LaunchDriver<Ec2Group, Ec2Snapshot> {
    const context = this.#context;
    const { api, owner } = context;
    const { definition, boots } = group;
    const { name } = definition;
    const sending = ({ signal }: DriverCall): SendOptions => ({ signal, groupId: name });
    return {
      removesByName: true,
      checkMachineData,
      handle: (binding) => new Ec2Group(binding),
      read: async (call) => this.#snapshotOf(group, await this.#find([group], sending(call)), call),
      launch: async (count, call) => {
        const writeId = required(call.writeId, "the write's id");
        const launch = { owner, group: definition, writeId, data: call.machineData };
        const accepted = await this.#fleets.launch(launch, count, call);
        boots.noteLaunched(accepted.machineIds);
        return accepted;
      },
      async remove(machines, call) {
        try {
          await changeState(context, 'TerminateInstances', machines, sending(call));
        } catch (thrown) {
          boots.noteDeleted(toCloudError(thrown).accepted);
          throw thrown;
        }
        boots.noteDeleted(machines.map(({ id }) => id));
      },
      departed: (ids, call) =>
        listInstancesById(api, ids, sending(call), (it, id) =>
          isEnding(it) && groupNameIn(tagsOf(it), owner) === name ? id : [],
        ),
      // A fleet's spot instances cannot be stopped.
      ...(definition.market !== 'spot' && {
        setPower: (machines, on, call) =>
          changeState(context, on ? 'StartInstances' : 'StopInstances', machines, sending(call)),
      }),
      protect: (machines, on, call) =>
        writeTag(
          context,
          { Key: PROTECTED_TAG, Value: on ? 'true' : undefined },
          machines,
          sending(call),
        ),
      markMachines: (machines, Value, call) =>
        writeTag(context, { Key: ROLL_TAG, Value }, machines, sending(call)),
      describe: (machines, call) => describeMachines(api, machines, sending(call)),
      drift: (machines, call) =>
        this.#drift.of({ name, sources: sourcesOf(definition) }, machines, call),
      template: async (call) =>
        this.#services.templates.templateOf(await this.#offers.planOf(definition, call), call),
      quota: (call) => this.#quotaOf(definition, call),
    };
  }

  /** One paged list. Names hold no wildcard, and each instance's tags are checked again here. */
  async #find(groups: readonly Group[], options: SendOptions): Promise<Found> {
    const { api, clock, owner } = this.#context;
    const readAt = clock.now();
    const sources = new Map(
      groups.map(({ definition }) => [definition.name, sourcesOf(definition)]),
    );
    const filters = [
      { Name: `tag:${PLAIN_TAGS.owner}`, Values: [owner] },
      { Name: 'instance-state-name', Values: LISTED_STATES },
    ];
    if (groups.length === 1)
      filters.push({ Name: `tag:${PLAIN_TAGS.group}`, Values: [...sources.keys()] });
    const share = originSharer();
    const machines = new Map(Array.from(sources.keys(), (name) => [name, [] as Machine[]]));
    await listInstances(api, filters, options, (instance, account) => {
      this.account ??= account;
      const tags = tagsOf(instance);
      const name = groupNameIn(tags, owner) ?? '';
      machines.get(name)?.push(toMachine(instance, tags, sources.get(name) ?? [], share));
      return [];
    });
    return { machines, readAt };
  }

  async #snapshotOf(
    { definition, boots }: Group,
    found: Found,
    { signal }: DriverCall,
  ): Promise<Ec2Snapshot> {
    const { name, tags = {} } = definition;
    const { options, warnings } = readTemplateTags(tags, TEMPLATE_TAGS);
    const listed = found.machines.get(name) ?? [];
    return {
      definition,
      machines: await boots.withFailed(listed, found.readAt, { signal, groupId: name }),
      tags,
      options,
      warnings: [
        ...warnings,
        ...(this.#permissions?.warnings() ?? []),
        ...this.#services.templates.warningsOf(name),
        ...this.#drift.warningsOf(name),
      ],
    };
  }

  /** A launch goes on from one market to the next, so their quotas add up. */
  async #quotaOf(definition: Ec2GroupDefinition, call: DriverCall): Promise<Quota> {
    const plan = await this.#offers.planOf(definition, call);
    const quotas = await Promise.all(
      marketsOf(definition).map((market) =>
        this.#services.quotas.quotaOf({ ...plan, market }, call),
      ),
    );
    return {
      instancesLeft: quotas.reduce((sum, it) => sum + it.instancesLeft, 0),
      limitedBy: quotas.map((it) => it.limitedBy).join(' and '),
    };
  }
}
