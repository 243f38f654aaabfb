import { CloudError, type CloudProvider, type NodeGroup } from '@nodegroups/core';
import { quote } from '@nodegroups/core/driver';
import { isPlain } from '../plain-groups.js';
import type { PlanSuite, Suite } from './check.js';

/** By the provider's name. Each loads its SDK only when it is chosen. */
const SUITES = new Map<string, () => Promise<PlanSuite>>([
  ['azure', async () => (await import('./azure.js')).planAzureSuite],
  ['aws', async () => (await import('./aws.js')).planAwsSuite],
  ['gce', async () => (await import('./gce.js')).planGceSuite],
]);

export async function suiteFor(provider: CloudProvider, group: NodeGroup): Promise<Suite> {
  const plan = await SUITES.get(provider.name)?.();
  if (plan) return plan(provider, group);
  const message = isPlain(group)
    ? `verify does not apply to ${provider.name}: it tests how a cloud keeps a group's target, and plain machines have none`
    : `verify has checks for ${[...SUITES.keys()].join(', ')}, and none for ${quote(provider.name)}`;
  throw new CloudError('unsupported', message);
}
