import type { Machine } from '@nodegroups/core';
import type { AzureConfig } from '../config/config.js';
import { countByZone, liveCount } from '../machine.js';
import type { AzureSnapshot, Services } from '../services.js';
import { readAzureTags } from '../template/tags.js';
import { scaleSetWarnings } from '../warnings.js';
import { revisionOf, type ScaleSetRecord } from './record.js';

export interface ScaleSetSnapshot extends AzureSnapshot {
  readonly set: ScaleSetRecord;
  /** Its VMs fill more than one page. */
  readonly isLarge?: boolean;
  /** It lacks some or all of the VMs. */
  readonly isPeek?: boolean;
}

const MINUTE_MS = 60_000;

/** Random, so that sets which were first read together do not all fall due together. */
function maxAgeMs({
  vmssVirtualMachinesCacheTTLInSeconds: ttl,
  vmssVmsCacheJitter: jitter,
}: AzureConfig): number {
  if (ttl === undefined) return (10 + 5 * Math.random()) * MINUTE_MS;
  return Math.max(0, ttl - jitter * Math.random()) * 1000;
}

/** An overprovisioning set starts spare VMs and deletes the slowest. They must not ratchet its size up. */
function withSparesOnStandby(machines: readonly Machine[], capacity: number): readonly Machine[] {
  const starting = machines
    .filter(({ state, failure }) => state === 'creating' && !failure)
    .reverse();
  const spares = new Set(starting.slice(0, Math.max(0, liveCount(machines) - capacity)));
  return machines.map((machine) => (spares.has(machine) ? { ...machine, standby: true } : machine));
}

export function toSnapshot(
  set: ScaleSetRecord,
  listed: readonly Machine[],
  services: Services,
): ScaleSetSnapshot {
  const { config } = services;
  const isBusy = set.provisioningState === 'updating' || set.provisioningState === 'creating';
  const capacity = set.capacity ?? 0;
  const machines = set.overprovision && isBusy ? withSparesOnStandby(listed, capacity) : listed;
  const { options, warnings } = readAzureTags(set.model.tags);
  return {
    set,
    machines,
    // Left undefined if Azure left it out: core then refuses the read.
    targetSize: set.capacity,
    busy: isBusy,
    version: config.enableVMSSEtag ? set.etag : undefined,
    revision: revisionOf(set),
    maxAgeMs: maxAgeMs(config),
    model: { ...set.model, zones: countByZone(set.zones, machines) },
    rollMark: set.rollMark,
    tags: set.model.tags,
    options,
    warnings: [...scaleSetWarnings(services, set), ...set.warnings, ...warnings],
  };
}
