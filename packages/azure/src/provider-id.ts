import { CloudError } from '@nodegroups/core';
import { quote } from '@nodegroups/core/driver';
import type { AzureConfig } from './config/config.js';

const VM_PATH = /^(?:virtualmachinescalesets\/([^/]+)\/)?virtualmachines\/[\w.-]+$/;
const RESOURCE_ID =
  /^\/subscriptions\/([^/]+)\/resourceGroups\/([^/]+)\/providers\/Microsoft\.Compute\/(.+)$/i;

export const lastSegment = (id: string): string => id.slice(id.lastIndexOf('/') + 1);

/** A resource group's path, for a URL. */
export const groupPath = (subscriptionId: string, resourceGroup: string): string =>
  `/subscriptions/${encodeURIComponent(subscriptionId)}/resourceGroups/${encodeURIComponent(resourceGroup)}`;

/** A VM's path, for a URL. */
export const resourcePathOf = (providerId: string): string =>
  providerId.slice('azure://'.length).split('/').map(encodeURIComponent).join('/');

/** The id as the kubelet's cloud provider writes it, which lower-cases the resource group alone. */
export function providerIdOf(resourceId: string | undefined): string {
  const [, subscription, group, path] = RESOURCE_ID.exec(resourceId ?? '') ?? [];
  if (group === undefined)
    throw new CloudError('unknown', `Azure listed a VM with the id ${quote(resourceId)}`);
  // Joined into one flat string: a template would keep the longer text that its parts were cut from.
  return [
    'azure:///subscriptions',
    subscription,
    'resourceGroups',
    group.toLowerCase(),
    'providers/Microsoft.Compute',
    path,
  ].join('/');
}

/** Recognises the VMs of one resource group, in any letter case. */
export class ProviderIds {
  readonly #prefix: string;

  constructor({ subscriptionId, resourceGroup }: AzureConfig) {
    this.#prefix =
      `azure:///subscriptions/${subscriptionId}/resourceGroups/${resourceGroup}/providers/Microsoft.Compute/`.toLowerCase();
  }

  keyOf(providerId: string): string | undefined {
    const { length } = this.#prefix;
    // Cut before it is lower-cased: a cut of the lower-cased id would keep all of that alive.
    const isOurs = providerId.slice(0, length).toLowerCase() === this.#prefix;
    return isOurs ? providerId.slice(length).toLowerCase() : undefined;
  }

  /** Only a uniform scale set's VMs have its name in their ids. */
  scaleSetOf(providerId: string): string | undefined {
    return VM_PATH.exec(this.keyOf(providerId) ?? '')?.[1];
  }
}
