import type { VirtualMachine } from '@azure/arm-compute';
import type { DriverCall, Machine } from '@nodegroups/core';
import pMap from 'p-map';
import type { Paging } from './arm/arm.js';
import { getInstanceView } from './get-vm.js';
import { toMachine } from './machine.js';
import type { Services } from './services.js';
import { poolNameOf, rollMarkOf } from './template/tags.js';

const VIEWS_AT_ONCE = 10;

/** A VM of an agent pool or a VMs pool: one outside any scale set, tagged with its pool. */
export interface PoolVm {
  /** Both in lower case. */
  readonly pool: string;
  readonly size: string;
  readonly machine: Machine;
}

interface PoolVmsCall extends DriverCall, Paging {
  readonly wants: (pool: string) => boolean;
  /** Hears of the Flexible sets' VMs, which the list has too. */
  readonly onSetVm?: (vm: VirtualMachine) => void;
}

/**
 * Lists the resource group's pooled VMs. That list cannot include instance views, so one is fetched for
 * each failed VM, of which only that tells whether it runs.
 */
export async function listPoolVms<T>(
  services: Services,
  { signal, wants, onSetVm, goOn }: PoolVmsCall,
  details: (vm: VirtualMachine) => T,
): Promise<(PoolVm & T)[]> {
  const { arm, config } = services;
  const compute = await arm.sdk.compute();
  const reduce = (vm: VirtualMachine, pool: string): PoolVm & T => ({
    ...details(vm),
    pool,
    size: vm.hardwareProfile?.vmSize?.toLowerCase() ?? '',
    machine: Object.assign(toMachine(vm, config, false), { rollMark: rollMarkOf(vm.tags) }),
  });
  const listed = await arm.list(
    { operation: 'virtualMachines.list', signal, goOn },
    (options) => compute.virtualMachines.list(config.resourceGroup, options),
    (vm) => {
      if (vm.virtualMachineScaleSet) onSetVm?.(vm);
      const pool = vm.virtualMachineScaleSet ? undefined : poolNameOf(vm.tags ?? {})?.toLowerCase();
      if (pool === undefined || !wants(pool)) return undefined;
      return {
        record: reduce(vm, pool),
        failed: vm.provisioningState === 'Failed' ? vm : undefined,
      };
    },
  );

  const complete = async ({ record, failed }: (typeof listed)[number]): Promise<PoolVm & T> => {
    if (!failed) return record;
    const instanceView = await getInstanceView(services, failed.name ?? '', signal).catch(
      () => undefined,
    );
    if (instanceView) return reduce({ ...failed, instanceView }, record.pool);
    return { ...record, machine: { ...record.machine, state: 'unchanged' } };
  };
  return pMap(listed, complete, { concurrency: VIEWS_AT_ONCE });
}
