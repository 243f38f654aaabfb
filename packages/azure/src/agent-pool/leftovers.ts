// Azure deletes a VM without its NICs and disk. They are tagged before it goes, so that any later
// process can find them, and can tell them from what is not ours.
import type { VirtualMachine } from '@azure/arm-compute';
import { CloudError } from '@nodegroups/core';
import { quote } from '@nodegroups/core/driver';
import pMap from 'p-map';
import { NETWORK_API } from '../arm/arm.js';
import { ignoreNotFound } from '../arm/errors.js';
import { lastSegment } from '../provider-id.js';
import type { Services } from '../services.js';
import { tagValue } from '../template/tags.js';
import { accountOf, deleteVhd } from './vhd-blob.js';

const TAGS = {
  vm: 'nodegroups-leftover-of',
  pool: 'nodegroups-leftover-pool',
  at: 'nodegroups-leftover-at',
  vhd: 'nodegroups-leftover-vhd',
};
const PART =
  /^\/subscriptions\/([^/]+)\/resourceGroups\/([^/]+)\/providers\/Microsoft\.(Network\/networkInterfaces|Compute\/disks)\/[\w.-]+$/i;
const READS_AT_ONCE = 10;
const MOST_LOOKS = 10;
const LOOK_PAUSE_MS = 3000;

/** What a VM would leave behind. Data disks belong to workloads, and are never among it. */
export interface VmParts {
  readonly ids: readonly string[];
  readonly vhd: string | undefined;
}

/** A tagged NIC or disk. */
export interface Leftover {
  readonly id: string;
  readonly vm: string;
  /** In lower case. */
  readonly pool: string;
  readonly markedAt: number;
  /** A blob cannot be found by a tag, so the VM's NICs carry its address. */
  readonly vhd: string | undefined;
}

function tagsOf({ vm, pool, markedAt, vhd }: Leftover): Record<string, string> {
  return {
    [TAGS.vm]: vm,
    [TAGS.pool]: pool,
    [TAGS.at]: new Date(markedAt).toISOString(),
    ...(vhd && { [TAGS.vhd]: vhd }),
  };
}

export class Leftovers {
  readonly #services: Services;
  /** Our own marks, by lower-cased id: ARM's list of tagged resources can trail by minutes. */
  readonly #marked = new Map<string, Leftover>();

  constructor(services: Services) {
    this.#services = services;
  }

  partsOf({ networkProfile, storageProfile }: VirtualMachine): VmParts {
    const disk = storageProfile?.osDisk;
    // A disk that was attached, not made with the VM, is someone's own; an ephemeral one goes by itself.
    const ownDisk = disk?.createOption === 'Attach' || disk?.diffDiskSettings ? undefined : disk;
    const ids = [
      ...(networkProfile?.networkInterfaces ?? []).map(({ id }) => id),
      ownDisk?.managedDisk?.id,
    ];
    const vhd = ownDisk?.vhd?.uri;
    return {
      ids: ids.filter((id) => id !== undefined).filter((id) => this.#isPart(id)),
      vhd: vhd !== undefined && accountOf(vhd, this.#services.environment) ? vhd : undefined,
    };
  }

  async list(signal: AbortSignal): Promise<Leftover[]> {
    const { arm, config } = this.#services;
    const client = await arm.sdk.resources();
    const listed = await arm.list(
      { operation: 'resources.listByResourceGroup', signal },
      (options) =>
        client.resources.listByResourceGroup(config.resourceGroup, {
          ...options,
          filter: `tagName eq '${TAGS.vm}'`,
        }),
      ({ id }) => (id !== undefined && this.#isPart(id) ? id : undefined),
    );
    const ids = new Map(
      [...this.#marked.values(), ...listed.map((id) => ({ id }))].map(({ id }) => [
        id.toLowerCase(),
        id,
      ]),
    );
    const readOrForget = async (id: string): Promise<Leftover | undefined> => {
      const leftover = await this.#read(id, signal);
      if (!leftover) this.#marked.delete(id.toLowerCase());
      return leftover;
    };
    const found = await pMap(ids.values(), readOrForget, { concurrency: READS_AT_ONCE });
    return found.filter((leftover) => leftover !== undefined);
  }

  async mark(
    vm: string,
    pool: string,
    { ids, vhd }: VmParts,
    signal: AbortSignal,
  ): Promise<Leftover[]> {
    const markedAt = this.#services.clock.now();
    const leftovers = ids.map((id) => ({ id, vm, pool: pool.toLowerCase(), markedAt, vhd }));
    for (const leftover of leftovers) {
      this.#marked.set(leftover.id.toLowerCase(), leftover);
      const { isPending } = await this.#retag(leftover, 'Merge', signal);
      if (isPending) await this.#awaitMark(leftover, signal);
    }
    return leftovers;
  }

  /** For a VM that stays: whoever deletes it later may want to keep its disk. */
  async unmark(leftover: Leftover, signal: AbortSignal): Promise<void> {
    await this.#retag(leftover, 'Delete', signal);
    this.#marked.delete(leftover.id.toLowerCase());
  }

  /** The blob goes first, while the tag that names it still stands. */
  async delete({ id, vhd, pool: groupId }: Leftover, signal: AbortSignal): Promise<void> {
    const { arm, config } = this.#services;
    if (vhd !== undefined) await deleteVhd(this.#services, vhd, signal);
    const [compute, { resources }] = [await arm.sdk.compute(), await arm.sdk.resources()];
    const isDisk = /\/disks\/[^/]+$/i.test(id);
    const request = {
      operation: isDisk ? 'disks.delete' : 'networkInterfaces.delete',
      repeatable: true,
      groupId,
      signal,
    };
    await arm
      .submit(request, (options) =>
        isDisk
          ? compute.disks.delete(config.resourceGroup, lastSegment(id), options)
          : resources.deleteById(id.slice(1), NETWORK_API, options),
      )
      .catch(ignoreNotFound);
  }

  /** A list filtered by tag leaves the tags out, and may show a resource that has lost them. */
  async #read(id: string, signal: AbortSignal): Promise<Leftover | undefined> {
    const { arm } = this.#services;
    const client = await arm.sdk.resources();
    const result = await arm
      .get({ operation: 'tags.getAtScope', signal }, (options) =>
        client.tagsOperations.getAtScope(id.slice(1), options),
      )
      .catch(ignoreNotFound);
    const [vm, pool, at, vhd] = Object.values(TAGS).map((name) =>
      tagValue(result?.properties?.tags ?? {}, name),
    );
    const markedAt = Date.parse(at ?? '');
    return vm && pool && !Number.isNaN(markedAt) ? { id, vm, pool, markedAt, vhd } : undefined;
  }

  async #retag(
    leftover: Leftover,
    operation: 'Merge' | 'Delete',
    signal: AbortSignal,
  ): Promise<{ isPending: boolean }> {
    const { arm } = this.#services;
    const client = await arm.sdk.resources();
    let isPending = false;
    await arm
      .submit(
        { operation: 'tags.updateAtScope', repeatable: true, groupId: leftover.pool, signal },
        (options) =>
          client.tagsOperations.updateAtScope(
            leftover.id.slice(1),
            { operation, properties: { tags: tagsOf(leftover) } },
            {
              ...options,
              onResponse(response) {
                isPending = response.status === 202;
                options.onResponse(response);
              },
            },
          ),
      )
      .catch(ignoreNotFound);
    return { isPending };
  }

  /** A tag that Azure has only promised may yet fail, and its part would never be found again. */
  async #awaitMark({ id, markedAt }: Leftover, signal: AbortSignal): Promise<void> {
    for (let looks = 0; looks < MOST_LOOKS; looks++) {
      await this.#services.clock.sleep(LOOK_PAUSE_MS, signal);
      if ((await this.#read(id, signal))?.markedAt === markedAt) return;
    }
    throw new CloudError('timeout', `Azure accepted a tag for ${quote(id)}, and does not show it`);
  }

  /** A NIC or a disk of our own resource group. */
  #isPart(id: string): boolean {
    const { subscriptionId, resourceGroup } = this.#services.config;
    const [, subscription, group] = PART.exec(id) ?? [];
    return (
      `${subscription}/${group}`.toLowerCase() ===
      `${subscriptionId}/${resourceGroup}`.toLowerCase()
    );
  }
}
