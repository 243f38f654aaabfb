import type { NodeGroup } from '@nodegroups/core';
import { throwIfAborted, toCloudError } from '@nodegroups/core/driver';
import { INSTANCE_TYPE_LABEL } from '../hourly-price.js';
import { count } from '../output/text.js';
import { type Finding, findingOf } from './finding.js';

function checkBounds({ minSize, targetSize, maxSize }: NodeGroup): Finding[] {
  const outside = (message: string, remedy: string): Finding[] => [
    { level: 'warning', message: `its target, ${targetSize}, is ${message}`, remedy },
  ];
  if (targetSize < minSize)
    return outside(`below its minimum, ${minSize}`, 'Grow it, or lower the minimum.');
  if (targetSize > maxSize)
    return outside(`above its maximum, ${maxSize}`, 'Delete nodes, or raise the maximum.');
  return [];
}

function checkLaunches(group: NodeGroup): Finding[] {
  const failures = group.nodes().flatMap(({ failure }) => failure ?? []);
  const byCause = Map.groupBy(failures, ({ code, cloudCode }) => cloudCode ?? code);
  return [...byCause.values()].flatMap(([first, ...others]) =>
    first
      ? findingOf('problem', `${count(others.length + 1, 'machine')} failed to start`, first)
      : [],
  );
}

async function checkTemplate(
  group: NodeGroup,
  cloud: string,
  signal: AbortSignal,
): Promise<Finding> {
  try {
    const { node } = await group.templateNodeInfo({ signal });
    const type = node.metadata?.labels?.[INSTANCE_TYPE_LABEL] ?? 'offered';
    const { minSize, targetSize, maxSize } = group;
    return {
      level: 'ok',
      message: `${type}, target ${targetSize}, bounds ${minSize} to ${maxSize}`,
    };
  } catch (thrown) {
    const error = toCloudError(thrown);
    const finding = findingOf('problem', 'it has no template, so it cannot grow from zero', error);
    const remedy =
      cloud === 'gce'
        ? 'Check that its instance template exists, and that its zone has that machine type.'
        : "Check its instance type, or give the machines' size in its tags.";
    return error.code === 'not-found' || error.code === 'unsupported'
      ? { ...finding, remedy }
      : finding;
  }
}

async function checkQuota(group: NodeGroup, signal: AbortSignal): Promise<Finding[]> {
  try {
    const quota = await group.quota?.({ signal });
    if (!quota) return [];
    // Neither a placeholder nor a failed launch uses any quota yet.
    const made = group
      .nodes()
      .filter((node) => node.countsTowardTarget && !node.placeholder && !node.failure);
    const reach = made.length + quota.instancesLeft;
    if (reach >= group.maxSize) return [];
    return [
      {
        level: 'warning',
        message: `quota stops it at ${reach}, short of its maximum, ${group.maxSize}: ${quota.limitedBy}`,
        remedy: `Ask the cloud for more of that quota, or lower the maximum to ${reach}.`,
      },
    ];
  } catch (thrown) {
    return [findingOf('warning', 'its quota is unknown', toCloudError(thrown))];
  }
}

/** Protection does not fit a group whose upgrades, rebalancing or own workers rely on scale-in. */
function recommendProtection(group: NodeGroup): Finding[] {
  const running = group.nodes().filter(({ state }) => state === 'running');
  const reliesOnScaleIn =
    'eks:nodegroup-name' in group.tags ||
    group.health.warnings.some((warning) => /Rebalanc|refresh|lifetime/.test(warning));
  if (reliesOnScaleIn || running.length === 0 || running.some((node) => node.protected)) return [];
  return [
    {
      level: 'note',
      message:
        'its instances are not protected from scale-in, so a race with another writer can cost one',
      remedy:
        'If it shrinks only by deleting nodes, turn on scale-in protection for the group and its instances.',
    },
  ];
}

export async function examineGroup(
  group: NodeGroup,
  cloud: string,
  signal: AbortSignal,
): Promise<Finding[]> {
  const { error, warnings } = group.health;
  const findings: Finding[] = [
    await checkTemplate(group, cloud, signal),
    ...(error ? [findingOf('problem', 'it cannot be read', error)] : []),
    ...checkLaunches(group),
    ...checkBounds(group),
    ...warnings.map((message) => ({ level: 'warning' as const, message })),
    ...(cloud === 'aws' ? recommendProtection(group) : []),
    ...(await checkQuota(group, signal)),
  ];
  throwIfAborted(signal);
  return findings.map((finding) => ({ groupId: group.id, ...finding }));
}
