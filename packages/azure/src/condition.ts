// What a VM's provisioning state and instance view say of it.
import type {
  InstanceViewStatus,
  VirtualMachine,
  VirtualMachineScaleSetVM,
} from '@azure/arm-compute';
import type { Failure, Machine } from '@nodegroups/core';
import { failureOf } from './arm/errors.js';
import type { AzureConfig } from './config/config.js';

export type AnyVm = VirtualMachine | VirtualMachineScaleSetVM;
export type VmStatus = Pick<AnyVm, 'provisioningState' | 'timeCreated' | 'instanceView'>;
export type Condition = Pick<Machine, 'state' | 'failure' | 'power' | 'healthy'>;

const FAILED = /^ProvisioningState\/failed(?:\/(.*))?$/i;
const POWER = new Map<string | undefined, Machine['power']>([
  ['powerstate/running', 'on'],
  ['powerstate/starting', 'starting'],
  ['powerstate/stopping', 'stopping'],
  ['powerstate/deallocating', 'stopping'],
  ['powerstate/stopped', 'off'],
  ['powerstate/deallocated', 'off'],
]);
const HEALTH = new Map<string | undefined, boolean>([
  ['healthstate/healthy', true],
  ['healthstate/unhealthy', false],
]);
/** No VM can be made, stopped and started again so soon. */
const TOO_SOON_FOR_A_START_MS = 30_000;

/** The reason in a `ProvisioningState/failed/<code>` status. */
export function provisioningFailure(
  statuses: readonly InstanceViewStatus[] = [],
): Failure | undefined {
  const status = statuses.find(({ code }) => FAILED.test(code ?? ''));
  return (
    status &&
    failureOf({
      code: FAILED.exec(status.code ?? '')?.[1] || 'provisioning-state-failed',
      message: status.message,
    })
  );
}

/** The extensions that set a machine up: by name, those of AKS, aks-engine and Cluster API; by type, any script. */
const BOOTSTRAP_NAME = /^(vmssCSE|cse-agent-\d+|CAPZ\.\w+\.Bootstrapping)$/i;
const BOOTSTRAP_TYPE = /CustomScript(Extension|ForLinux)?$/i;

/** A VM whose set-up failed runs, but never joins. */
function bootstrapFailure({ instanceView, timeCreated }: VmStatus): Failure | undefined {
  // Without its age, core could not tell a new VM from a working one whose script was run again.
  if (!timeCreated) return undefined;
  const status = instanceView?.extensions
    ?.filter(({ name = '', type = '' }) => BOOTSTRAP_NAME.test(name) || BOOTSTRAP_TYPE.test(type))
    .flatMap(({ statuses }) => statuses ?? [])
    .find(({ level }) => level === 'Error');
  return status && failureOf({ code: 'VMExtensionProvisioningFailed', message: status.message });
}

/** How long after the VM was made its last operation failed, if Azure says. */
export function failedAfterMs({ instanceView, timeCreated }: VmStatus): number | undefined {
  const time = instanceView?.statuses?.find(({ code }) => FAILED.test(code ?? ''))?.time;
  return time && timeCreated && time.getTime() - timeCreated.getTime();
}

function judge(vm: VmStatus, power: Machine['power'], config: AzureConfig): Condition {
  const provisioning = vm.provisioningState?.toLowerCase();
  if (provisioning === 'deleting') return { state: 'deleting' };
  const isStopped = power === 'off' || power === 'stopping';
  const isRestarting = power === 'starting' && provisioning !== 'creating';
  const isSetUpJudged = config.enableDetailedCSEMessage && !isStopped && !isRestarting;
  const bootstrap = isSetUpJudged ? bootstrapFailure(vm) : undefined;
  // If it has run, its script was only run again, which says nothing against its health.
  if (bootstrap)
    return { state: 'creating', failure: bootstrap, healthy: power === 'on' || undefined };
  if (provisioning === 'creating') return { state: 'creating' };
  if (provisioning === 'updating' || provisioning === undefined) return { state: 'unchanged' };
  if (provisioning !== 'failed' || !config.enableFastDeleteOnFailedProvisioning)
    return { state: 'running' };

  // Any failed update marks a VM `Failed`. Only one that is seen not to run is a failed launch.
  const statuses = vm.instanceView?.statuses;
  if (!statuses || power === 'on' || power === 'starting') return { state: 'running' };
  const failure =
    provisioningFailure(statuses) ??
    failureOf({ code: 'provisioning-state-failed', message: 'the VM failed to provision' });
  // A failed start leaves the VM stopped, with a disk that has been used.
  const mayHaveRun = isStopped && (failedAfterMs(vm) ?? Infinity) > TOO_SOON_FOR_A_START_MS;
  return { state: mayHaveRun ? 'unchanged' : 'creating', failure };
}

export function conditionOf(vm: VmStatus, config: AzureConfig): Condition {
  const { statuses, vmHealth } = vm.instanceView ?? {};
  const power = statuses?.map(({ code }) => POWER.get(code?.toLowerCase())).find(Boolean);
  const { state, failure, healthy } = judge(vm, power, config);
  // A stopped VM answers no probe, and is none the worse for that.
  const probed = power === 'on' ? HEALTH.get(vmHealth?.status?.code?.toLowerCase()) : undefined;
  return { state, failure, power, healthy: probed ?? healthy };
}

export const isSwitching = ({ power }: Pick<Machine, 'power'>): boolean =>
  power === 'starting' || power === 'stopping';
