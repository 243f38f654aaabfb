import type { AzureConfig, AzureConfigSource } from './config.js';

/**
 * Reads Cluster Autoscaler's `azure.json` and variables. It calls no cloud. The keys for signing in
 * are demanded later, by `createAzureProvider`, and only if it is given no credential.
 *
 * The case of keys does not matter. Numbers and booleans may be in quotes, and a boolean is `true`,
 * `t`, `1`, `false`, `f` or `0`. A blank value or `null` is unset. So is the number 0, except for
 * the two jitters.
 *
 * `warnings` names each key or variable that has no effect: unknown keys, the `hosted…` keys and
 * `armBaseURLForAPClient`. The keys that a node's file has for the cloud controller, such as
 * `vnetName`, give no warning.
 *
 * @throws CloudError `invalid-config`, which lists every fault and no secret.
 */
export async function loadAzureConfig(source?: AzureConfigSource): Promise<AzureConfig> {
  // On first use, so that importing the package does not load zod.
  const { readSources } = await import('./read-sources.js');
  return readSources(source);
}
