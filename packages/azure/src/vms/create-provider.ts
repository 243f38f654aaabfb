import { type CloudProvider, createProvider, type Driver } from '@nodegroups/core';
import { StockOuts } from '@nodegroups/core/driver';
import {
  type AzureConnectionOptions,
  commonDriver,
  connect,
  UNSETTLED_TTL_MS,
  withoutNulls,
} from '../connect.js';
import { PLAIN_VM_NEEDS } from '../permissions/needs.js';
import { lastSegment } from '../provider-id.js';
import { checkDefinition, checkVmGroups, type VmGroupDefinition } from './definition.js';
import { VmGroupDriver } from './driver.js';
import { Inventory } from './inventory.js';
import { UsedKeys } from './used-keys.js';
import type { VmGroup } from './vm-group.js';

export interface AzureVmProviderOptions extends AzureConnectionOptions {
  /** Every VM is tagged with this, and no VM without it is listed or touched. */
  owner: string;
  groups: readonly VmGroupDefinition[];
}

/**
 * Groups of single VMs, each of which can get its own data. It resolves after the first refresh, and
 * rejects if that cannot list the VMs. A spec in `nodes` beats a group's own bounds.
 *
 * - A refresh makes one paged list of the resource group's VMs for all groups, at most every 15 seconds.
 * - That list shows no power. So at the start, and every 5 minutes, it also lists the subscription's VM
 *   statuses. A stop or start by someone else shows by then, or with its event.
 * - A VM that has failed or is changing costs its instance view. More than ten cost that second list.
 * - A launch makes the first list, and a `PUT` for each VM. With several offers, it reads each VM every
 *   5 seconds. With a `key`, it also reads each VM, and queries the activity log once for the VMs that
 *   share their data.
 * - `checkPermissions` looks for the rights to read, launch and delete.
 */
export async function createAzureVmProvider(
  options: AzureVmProviderOptions,
): Promise<CloudProvider<VmGroup>> {
  const given = withoutNulls(options);
  checkVmGroups(given);
  const definitions = given.groups.map((group) => checkDefinition(given.owner, group));
  const services = await connect(given);
  const inventory = new Inventory(services, given.owner);
  const fleet = {
    services,
    inventory,
    stockOuts: new StockOuts(services.clock),
    usedKeys: new UsedKeys(services),
  };
  const groups = definitions.map((group) => ({
    id: group.name,
    bounds: { minSize: group.minSize, maxSize: group.maxSize },
    driver: new VmGroupDriver(fleet, group),
  }));
  const common = commonDriver(services);

  const driver: Driver<VmGroup> = {
    ...common,
    name: 'azure-vms',
    // As short as a changing group's read, so that none needs a list of its own.
    listTtlMs: UNSETTLED_TTL_MS,
    async list({ signal }) {
      services.details.forgetOld();
      const vms = await inventory.read(signal, { mayViewAll: true });
      for (const { id } of groups) await services.permissions?.check(id, PLAIN_VM_NEEDS, signal);
      return groups.map((group) => ({ ...group, read: async () => group.driver.snapshotOf(vms) }));
    },
    async readEvent(event) {
      const all = await common.readEvent(event);
      const ours = all.filter(({ providerId }) => common.machineKey(providerId));
      inventory.doubt(ours.map(({ providerId }) => lastSegment(providerId)));
      return all;
    },
  };
  return createProvider(driver, given);
}
