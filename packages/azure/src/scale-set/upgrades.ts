// Which of a set's VMs are behind its model, and whether Azure is already seeing to that.
import type { Failure } from '@nodegroups/core';
import { COMPUTE_API } from '../arm/arm.js';
import { ignoreNotFound } from '../arm/errors.js';
import type { AzureMachine } from '../machine.js';
import { doingWithout } from '../permissions/denial.js';
import type { Services } from '../services.js';
import { aksPoolNameOf } from '../template/tags.js';
import { getAksPool, upgradeOf } from '../vms-pool/aks-pool.js';
import type { ScaleSetRecord } from './record.js';

/** AKS changes its sets' models without touching their VMs, and has upgrades of its own. */
export const mayDrift = ({ model }: ScaleSetRecord): boolean =>
  aksPoolNameOf(model.tags) === undefined;

function isBehindModel(
  machine: AzureMachine,
  { profileAt, flexible, model }: ScaleSetRecord,
): boolean | undefined {
  const { outdated, createdAt = -Infinity, machineType } = machine;
  // The size is no part of the profile.
  const isResized =
    !!machineType && !model.sizes.some((it) => it.toLowerCase() === machineType.toLowerCase());
  // A change of the set's tags, such as a roll's mark, may count as one of its model.
  if (!flexible) return outdated && (isResized || createdAt <= (profileAt ?? Infinity));
  if (machine.profileAt === undefined || profileAt === undefined) return isResized || undefined;
  return isResized || machine.profileAt < Math.floor(profileAt / 1000);
}

/** Where the model asks for the latest image, only the list of its versions tells that a VM is up to date. */
export function withDrift(machines: readonly AzureMachine[], set: ScaleSetRecord): AzureMachine[] {
  const isJudged = mayDrift(set);
  return machines.map((machine) => {
    const isBehind = isJudged ? isBehindModel(machine, set) : undefined;
    const outdated = set.latestImage ? isBehind || undefined : isBehind;
    return outdated === machine.outdated ? machine : { ...machine, outdated };
  });
}

async function aksUpgrade(
  services: Services,
  poolName: string,
  signal: AbortSignal,
): Promise<Failure | undefined> {
  const { config, warn } = services;
  const loss = 'a roll does not notice an AKS upgrade';
  if (config.clusterName === undefined || config.clusterResourceGroup === undefined) {
    warn(`${loss}, which takes clusterName and clusterResourceGroup`);
    return undefined;
  }
  const pool = await getAksPool(services, poolName, signal).catch(
    doingWithout(warn, loss, 'Microsoft.ContainerService/managedClusters/agentPools/read'),
  );
  return pool && upgradeOf(pool);
}

export async function upgradeUnderWay(
  services: Services,
  set: ScaleSetRecord,
  signal: AbortSignal,
): Promise<Failure | undefined> {
  const poolName = aksPoolNameOf(set.model.tags);
  if (poolName !== undefined) return aksUpgrade(services, poolName, signal);
  if (!set.upgradesItself) return undefined;

  const right = 'Microsoft.Compute/virtualMachineScaleSets/rollingUpgrades/read';
  const reply = await services.arm
    .send(
      {
        operation: 'virtualMachineScaleSetRollingUpgrades.getLatest',
        kind: 'read',
        groupId: set.name,
        signal,
      },
      { url: `${encodeURI(set.resourceId)}/rollingUpgrades/latest?api-version=${COMPUTE_API}` },
    )
    .catch(ignoreNotFound)
    .catch(doingWithout(services.warn, 'a roll does not notice a rolling upgrade', right));
  const latest = reply?.body as { properties?: { runningStatus?: { code?: string } } } | undefined;
  return latest?.properties?.runningStatus?.code === 'RollingForward'
    ? { code: 'conflict', message: "Azure's own rolling upgrade is under way" }
    : undefined;
}
