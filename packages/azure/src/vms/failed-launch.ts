import type { Failure } from '@nodegroups/core';
import { conditionOf, failedAfterMs, type VmStatus } from '../condition.js';
import type { AzureConfig } from '../config/config.js';

/** No launch takes longer, so a later failure is about something else. */
const LONGEST_LAUNCH_MS = 15 * 60_000;
/** Only a VM that has booted can fail in these ways. */
const BOOTED = /^(VMExtension|OSProvisioning)/i;

/** Why and when its launch failed, if the VM has surely never run. Only such a VM is deleted unasked. */
export function failedLaunchOf(
  vm: VmStatus,
  config: AzureConfig,
): { failure: Failure; at: number } | undefined {
  const { state, failure, power } = conditionOf(vm, config);
  const afterMs = failedAfterMs(vm) ?? Infinity;
  if (state !== 'creating' || !failure || (power ?? 'off') !== 'off') return undefined;
  // Only its own agent reports a VM's host name.
  const hasBooted = BOOTED.test(failure.cloudCode ?? '') || !!vm.instanceView?.computerName;
  if (hasBooted || afterMs > LONGEST_LAUNCH_MS) return undefined;
  return { failure, at: Number(vm.timeCreated) + afterMs };
}
