import { randomUUID } from 'node:crypto';
import { type Accepted, CloudError, type Failure, type GroupCall } from '@nodegroups/core';
import {
  reviseError,
  type StockOuts,
  toCloudError,
  type UserDataFilter,
} from '@nodegroups/core/driver';
import pMap from 'p-map';
import { hasRunOut } from '../arm/errors.js';
import { getVm } from '../get-vm.js';
import { lastSegment, providerIdOf } from '../provider-id.js';
import type { AzureSnapshot, Services } from '../services.js';
import type { Definition, VmOffer } from './definition.js';
import { failedLaunchOf } from './failed-launch.js';
import type { Inventory } from './inventory.js';
import { type NewVm, vmBody, vmNameOf } from './new-vm.js';
import { outlast, Trial } from './trial.js';
import { isKeyed, type UsedKeys } from './used-keys.js';
import { createVm, type VmRequest } from './vm-calls.js';

/** Fewer than ARM's allowance keeps in reserve. */
const VMS_AT_ONCE = 40;

/** What the groups of one provider share. */
export interface Fleet {
  readonly services: Services;
  readonly inventory: Inventory;
  readonly stockOuts: StockOuts;
  readonly usedKeys: UsedKeys;
}

/** A failure that is no `CloudError` came after Azure had accepted the VM. */
type Outcome = Pick<Accepted, 'token' | 'failure'>;

/** Without a choice there is nothing to wait for, and a launch resolves on acceptance. */
export const hasChoice = ({ offers }: Definition): boolean => offers.length > 1;

/** Tries the offers in turn, all under one name, so that no two processes can each have a VM. */
async function launchVm(
  { services, inventory, stockOuts }: Fleet,
  group: Definition,
  vm: NewVm,
  request: VmRequest,
  awaitQuota: (() => Promise<void>) | undefined,
): Promise<Outcome> {
  const { name, location } = vm;
  const untried = new Set(
    group.offers.map((offer): VmOffer & { location: string } => ({ ...offer, location })),
  );
  let failure: Failure | undefined;
  let mayRepeat = true;
  for (let offer; (offer = stockOuts.bestFirst([...untried])[0]);) {
    const attempt = randomUUID();
    const reply = await createVm(services, name, vmBody(group, vm, offer, attempt), request).catch(
      toCloudError,
    );
    if (awaitQuota && reply instanceof CloudError && reply.code === 'quota-exceeded') {
      await awaitQuota();
      awaitQuota = undefined;
      continue;
    }
    untried.delete(offer);
    if (reply instanceof CloudError) {
      if (reply.effect !== 'none' || !hasRunOut(reply.code)) return { failure: reply };
      failure = reply;
      // A quota holds in every zone.
      const { zone: _, ...inRegion } = offer;
      stockOuts.note(reply.code === 'quota-exceeded' ? inRegion : offer);
      continue;
    }
    if (!hasChoice(group)) return reply;

    const trial = new Trial(services, name, attempt, request);
    failure = await trial.shortage(reply.token);
    if (!failure) return reply;
    stockOuts.note(offer);
    // With no operation of its own, our request may have met a VM that was failing already.
    if (reply.token === undefined && mayRepeat) untried.add(offer);
    mayRepeat &&= reply.token !== undefined;
    const fate = await trial.discard();
    if (fate === 'kept') return reply;
    inventory.noteDiscarded(attempt);
    if (fate === 'going') break;
  }
  return { failure };
}

/** A list can miss a VM that another process has just made, and a `PUT` must not reach that. */
async function isMade(services: Services, name: string, request: VmRequest): Promise<boolean> {
  const vm = await getVm(services, name, request, 'instanceView');
  return (
    vm !== undefined && vm.provisioningState !== 'Deleting' && !failedLaunchOf(vm, services.config)
  );
}

/** A deleted VM holds its quota until it has gone. Its replacement waits, or it would fail or cost more. */
function quotaFreed(
  services: Services,
  { snapshot, replacing = [] }: GroupCall,
  request: VmRequest,
): (() => Promise<void>) | undefined {
  const replaced = new Set(replacing.map((id) => id.toLowerCase()));
  const going = snapshot.machines.flatMap(({ id, state }) =>
    state === 'deleting' && replaced.has(id.toLowerCase()) ? lastSegment(id) : [],
  );
  let gone: Promise<void> | undefined;
  return replaced.size > 0 ? () => (gone ??= outlast(services, going, request)) : undefined;
}

export async function launch(
  fleet: Fleet,
  group: Definition,
  userData: UserDataFilter,
  count: number,
  call: GroupCall<AzureSnapshot>,
): Promise<Accepted> {
  const { snapshot, signal, writeId = randomUUID(), machineData: data } = call;
  const { services, usedKeys } = fleet;
  const { subscriptionId, resourceGroup } = services.config;
  const request = { groupId: group.name, signal };
  const resourceIdOf = (name: string): string =>
    `/subscriptions/${subscriptionId}/resourceGroups/${resourceGroup}/providers/Microsoft.Compute/virtualMachines/${name}`;
  const names = Array.from({ length: count }, (_, index) => vmNameOf(group, writeId, index));
  const location = await services.catalogue.locationOf(snapshot.model, signal);
  if (isKeyed(writeId)) await usedKeys.assertUnused(writeId, resourceIdOf(names[0] ?? ''), signal);

  userData.noteLaunch(writeId, data?.userData);

  // If nothing is launched, core waits instead, and holds up no other write.
  const awaitQuota =
    count > 1 || hasChoice(group) ? quotaFreed(services, call, request) : undefined;
  const machineIds: string[] = [];
  const failures: Failure[] = [];
  let token: string | undefined;
  const launchOne = async (name: string): Promise<Outcome> => {
    const found = isKeyed(writeId) && (await isMade(services, name, request).catch(toCloudError));
    if (found) return found === true ? {} : { failure: found };
    return launchVm(fleet, group, { name, location, writeId, data }, request, awaitQuota).catch(
      (thrown: unknown) => ({
        failure: reviseError(toCloudError(thrown), { effect: 'unknown' }),
      }),
    );
  };
  await pMap(
    names,
    async (name) => {
      // The rest would meet the same.
      if (failures.length > 0) return;
      const outcome = await launchOne(name);
      if (outcome.failure) failures.push(outcome.failure);
      else machineIds.push(providerIdOf(resourceIdOf(name)));
      // One token cannot stand for several operations, so reads tell how those go.
      if (count === 1) token = outcome.token;
    },
    { concurrency: VMS_AT_ONCE },
  );

  const doubt = failures.find((it) => it instanceof CloudError && it.effect !== 'none');
  if (doubt) throw reviseError(doubt, { accepted: machineIds });
  const [failure] = failures;
  if (failure instanceof CloudError && machineIds.length === 0) throw failure;
  userData.noteOperation(token, [writeId]);
  // Core has seen to a refusal already.
  const isLate = failure && !(failure instanceof CloudError);
  return { machineIds, failure: isLate ? userData.filter(failure, writeId) : failure, token };
}
