import {
  type CloudError,
  type CloudProvider,
  parseNodeGroupSpec,
  type ProviderEvent,
} from '@nodegroups/core';
import { throwIfAborted, toCloudError } from '@nodegroups/core/driver';
import type { Invocation } from '../invocation.js';
import { mapGently } from '../map-gently.js';
import { count } from '../output/text.js';
import type { ProviderFlags } from '../providers/flags.js';
import { examineGroup } from './examine-group.js';
import { type Finding, findingOf } from './finding.js';

/** Why each group on offer is so, where there is a choice of reasons. */
function explainOffers(provider: CloudProvider, flags: ProviderFlags): Finding[] {
  if (!flags.nodeGroupAutoDiscovery) return [];
  const named = new Set(flags.nodes?.map((spec) => parseNodeGroupSpec(spec).name.toLowerCase()));
  const discovered = `discovered by its ${provider.name === 'gce' ? 'name' : 'tags'}`;
  return provider.nodeGroups().map(({ id }) => ({
    level: 'ok',
    groupId: id,
    message: named.has(id.toLowerCase()) ? 'named by --nodes' : discovered,
  }));
}

function checkDiscovery(provider: CloudProvider): Finding[] {
  const found = provider.nodeGroups().length;
  const overall: Finding =
    found > 0
      ? { level: 'ok', message: `${provider.name} answers, with ${count(found, 'node group')}` }
      : {
          level: 'problem',
          message: `${provider.name} answers, but there is no node group to manage`,
          remedy: 'Name one with --nodes, or have one match --node-group-auto-discovery.',
        };
  const skipped = provider.skipped.map(({ id, reason }) => ({
    groupId: id,
    ...findingOf('problem', 'it is left out', reason),
  }));
  return [overall, ...skipped];
}

/** Everything that can be learnt without a write. */
export async function examine(invocation: Invocation): Promise<Finding[]> {
  const { signal } = invocation;
  const overheard: Finding[] = [];
  const denied = new Map<string, CloudError>();

  const onEvent = (event: ProviderEvent): void => {
    if (event.type === 'group-ignored') {
      const { groupId, reason } = event;
      overheard.push({ level: 'note', groupId, message: `not discovered: ${reason}` });
    }
    // A group's own warnings are in its health.
    if (event.type === 'warning' && event.groupId === undefined)
      overheard.push({ level: 'warning', message: event.message });
    if (event.type === 'cloud-call' && event.error?.code === 'permission-denied')
      denied.set(event.operation, event.error);
  };

  const findings = await invocation
    .withProvider(
      { readOnly: true, explainDiscovery: true, checkPermissions: true, onEvent },
      async (provider) => [
        ...checkDiscovery(provider),
        ...explainOffers(provider, invocation.flags),
        ...(
          await mapGently(provider.nodeGroups(), (group) =>
            examineGroup(group, provider.name, signal),
          )
        ).flat(),
      ],
    )
    .catch((thrown: unknown) => {
      throwIfAborted(signal);
      const error = toCloudError(thrown);
      if (error.code === 'invalid-argument') throw error;
      return [findingOf('problem', 'the provider cannot start', error)];
    });
  findings.push(...overheard);

  // A provider gets by without some reads, and then nothing else would show the denial.
  for (const [operation, error] of denied) {
    if (!findings.some(({ message }) => message.includes(error.message)))
      findings.push(findingOf('warning', `${operation} was denied`, error));
  }
  return findings;
}
