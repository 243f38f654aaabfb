import type { VirtualMachine } from '@azure/arm-compute';
import type { PoolVm } from '../pool-vms.js';
import type { AzureSnapshot, Services } from '../services.js';
import type { MachineModel } from '../template/machine-model.js';
import { lastingTags, readAzureTags } from '../template/tags.js';
import { valueOf } from './arm-template.js';
import type { Launch } from './deployments.js';
import { indexesIn } from './launch-plan.js';
import type { Leftover, VmParts } from './leftovers.js';
import { findVmNameIndex } from './vm-name.js';

export interface AgentVm extends PoolVm {
  readonly name: string;
  readonly index: number | undefined;
  readonly parts: VmParts;
  readonly model: MachineModel;
}

/** What the resource group holds of all its agent pools. */
export interface Inventory {
  readonly vms: readonly AgentVm[];
  readonly launches: readonly Launch[];
  readonly leftovers: readonly Leftover[];
}

export interface AgentPoolSnapshot extends AzureSnapshot {
  readonly vms: readonly AgentVm[];
  readonly launches: readonly Launch[];
  readonly indexes: readonly number[];
  /** Also those that a deployment is filling, or that a deleted VM's parts still hold. */
  readonly takenIndexes: ReadonlySet<number>;
  /** Parts whose VM is gone, and marks on a VM whose delete never came. */
  readonly orphans: readonly Leftover[];
  readonly staleMarks: readonly Leftover[];
}

/** Longer than a delete can take to be sent and shown. */
const STALE_MARK_MS = 10 * 60_000;

export function describeVm(vm: VirtualMachine): Pick<AgentVm, 'name' | 'index' | 'model'> {
  const disk = vm.storageProfile?.osDisk;
  const name = vm.name ?? '';
  const windows = disk?.osType === 'Windows';
  const model: MachineModel = {
    sizes: vm.hardwareProfile?.vmSize ? [vm.hardwareProfile.vmSize] : [],
    location: vm.location,
    os: windows ? 'windows' : 'linux',
    spot: vm.priority === 'Spot',
    osDisk: {
      sizeGiB: disk?.diskSizeGB,
      ephemeral: disk?.diffDiskSettings?.option === 'Local',
      storageTier: disk?.managedDisk?.storageAccountType,
    },
    tags: lastingTags(vm.tags),
  };
  return { name, index: findVmNameIndex(windows ? 'Windows' : 'Linux', name), model };
}

/** With no VM to go by, the deployment's parameters tell the size. */
function modelFromParameters(
  pool: string,
  parameters: Readonly<Record<string, unknown>> | undefined,
): MachineModel {
  const text = (name: string): string | undefined => {
    const value = valueOf(parameters, name);
    return typeof value === 'string' && value !== '' ? value : undefined;
  };
  const size = text(`${pool}VMSize`);
  // The template names a Linux image for each Linux pool, and one set of credentials for all Windows ones.
  const windows =
    text(`${pool}osImageOffer`) === undefined &&
    text(`${pool}osImageName`) === undefined &&
    text('windowsAdminUsername') !== undefined;
  return {
    sizes: size ? [size] : [],
    location: text('location'),
    os: windows ? 'windows' : 'linux',
    tags: {},
    poolName: pool,
  };
}

export function toSnapshot(
  pool: string,
  inventory: Inventory,
  { config, clock, readLagMs }: Services,
): AgentPoolSnapshot {
  const key = pool.toLowerCase();
  const now = clock.now();
  const vms = inventory.vms.filter((vm) => vm.pool === key);
  const leftovers = inventory.leftovers.filter((leftover) => leftover.pool === key);
  const indexOf = ({ vm }: Leftover): number =>
    findVmNameIndex('Linux', vm) ?? findVmNameIndex('Windows', vm) ?? -1;
  const indexes = vms.flatMap(({ index }) => index ?? []).sort((a, b) => a - b);
  const used = new Set([...indexes, ...leftovers.map(indexOf)]);

  // A deployment that has only just ended may have VMs that the list lacks, even if it failed.
  const ours = inventory.launches.filter(({ ranges }) => ranges.has(key));
  const recent = ours.filter(({ running, at }) => running || now < at + readLagMs);
  const indexesOf = ({ ranges }: Launch): number[] =>
    indexesIn(ranges.get(key) ?? { offset: 0, end: 0 });
  const claimed = new Set(recent.filter(({ failure }) => !failure).flatMap(indexesOf));
  const [lastFailed] = ours.filter(({ failure }) => failure).sort((a, b) => b.at - a.at);

  const vmOf = ({ vm }: Leftover): AgentVm | undefined =>
    vms.find(({ name }) => name.toLowerCase() === vm.toLowerCase());
  // While a deployment claims its index, a leftover is the only sign that the VM came and went.
  const orphans = leftovers.filter(
    (leftover) => !vmOf(leftover) && !claimed.has(indexOf(leftover)),
  );
  const staleMarks = leftovers.filter(
    (leftover) =>
      (vmOf(leftover)?.machine.state ?? 'deleting') !== 'deleting' &&
      now > leftover.markedAt + STALE_MARK_MS,
  );
  const isToPrune =
    inventory.launches.filter(({ running }) => !running).length > config.maxDeploymentsCount;

  const model = vms.at(-1)?.model ?? modelFromParameters(pool, config.deploymentParameters);
  const { options, warnings } = readAzureTags(model.tags);
  return {
    vms,
    machines: vms.map(({ machine }) => machine),
    launches: isToPrune ? inventory.launches : [],
    indexes,
    takenIndexes: new Set([...used, ...recent.flatMap(indexesOf)]),
    launching: [...claimed].filter((index) => !used.has(index)).length,
    launchFailure: lastFailed?.failure && { failure: lastFailed.failure, at: lastFailed.at },
    orphans,
    staleMarks,
    unfinished: orphans.length + staleMarks.length > 0,
    model,
    tags: model.tags,
    options,
    warnings,
  };
}
