import type { GroupSnapshot, Machine } from '@nodegroups/core';
import { type AnyVm, conditionOf } from './condition.js';
import type { AzureConfig } from './config/config.js';
import { lastSegment, providerIdOf } from './provider-id.js';
import { tagValue } from './template/tags.js';

export interface AzureMachine extends Machine {
  readonly imageVersion?: string | undefined;
  /** In a Flexible set, when the profile that it was built from was made, in seconds since 1970. */
  readonly profileAt?: number | undefined;
}

const MOST_SHARED = 1000;
const sharedTexts = new Map<string, string>();

/** One copy of a text that many machines have, such as their size. */
export function shared(text: string | undefined): string | undefined {
  if (text === undefined) return undefined;
  if (sharedTexts.size >= MOST_SHARED) sharedTexts.clear();
  if (!sharedTexts.has(text)) sharedTexts.set(text, text);
  return sharedTexts.get(text);
}

function profileStampOf({ tags }: AnyVm): number | undefined {
  return (
    Date.parse(tagValue(tags ?? {}, 'VirtualMachineProfileTimeCreated') ?? '') / 1000 || undefined
  );
}

export function isProtected(vm: AnyVm): boolean | undefined {
  const policy = 'protectionPolicy' in vm ? vm.protectionPolicy : undefined;
  return (
    policy && (policy.protectFromScaleIn === true || policy.protectFromScaleSetActions === true)
  );
}

/** One literal with no spread, which keeps every field inside the object. */
export function toMachine(vm: AnyVm, config: AzureConfig, spot: boolean): AzureMachine {
  const id = providerIdOf(vm.id);
  const nativeId = lastSegment(id);
  const zone = vm.zones?.[0];
  const hostname = vm.osProfile?.computerName;
  const { state, failure, power, healthy } = conditionOf(vm, config);
  const uniform = 'instanceId' in vm ? vm : undefined;
  return {
    id,
    state,
    failure,
    createdAt: vm.timeCreated?.getTime() || undefined,
    nativeId,
    zone: shared(zone && `${vm.location}-${zone}`.toLowerCase()),
    spot: 'priority' in vm && vm.priority !== undefined ? vm.priority === 'Spot' : spot,
    protected: isProtected(vm),
    hostname: hostname === nativeId ? nativeId : hostname,
    machineType: shared(vm.hardwareProfile?.vmSize ?? uniform?.sku?.name),
    power,
    healthy,
    outdated:
      typeof uniform?.latestModelApplied === 'boolean' ? !uniform.latestModelApplied : undefined,
    imageVersion: shared(vm.storageProfile?.imageReference?.exactVersion),
    profileAt: uniform ? undefined : profileStampOf(vm),
  };
}

export const liveCount = (machines: readonly Machine[]): number =>
  machines.filter(({ state, standby }) => state !== 'deleting' && !standby).length;

/** Whether a group is read again and again, because machines are coming or going. */
export const isChanging = ({ busy, machines, targetSize }: GroupSnapshot): boolean =>
  busy === true ||
  liveCount(machines) !== targetSize ||
  machines.some(({ state, failure }) => !failure && (state === 'creating' || state === 'deleting'));

/** How many live machines each of a group's zones holds. */
export function countByZone(
  zones: readonly string[],
  machines: readonly Machine[],
): Map<string, number> {
  return new Map(
    zones.map((zone) => [
      zone,
      liveCount(machines.filter((machine) => machine.zone?.endsWith(`-${zone}`))),
    ]),
  );
}
