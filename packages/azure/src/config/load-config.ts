import type { AzureConfig, AzureConfigSource } from './config.js';

/**
 * Reads Cluster Autoscaler's `azure.json` and variables. It calls no cloud. The keys for signing in
 * are demanded later, by `createAzureProvider`, and only if it is given no credential.
 *
 * @throws CloudError `invalid-config`, which lists every fault and no secret.
 */
export async function loadAzureConfig(source?: AzureConfigSource): Promise<AzureConfig> {
  // On first use, so that importing the package does not load zod.
  const { readSources } = await import('./read-sources.js');
  return readSources(source);
}
