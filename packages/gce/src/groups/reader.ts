import type { CloudError, GroupSnapshot } from '@nodegroups/core';
import { throwIfAborted } from '@nodegroups/core/driver';
import type { ManagerCalls } from '../calls/manager-calls.js';
import type { ManagerJson, MemberJson } from '../calls/shapes.js';
import type { InstanceTemplates } from '../template/instance-templates.js';
import { toNodeSettings } from '../template/node-settings.js';
import {
  countsTowardTarget,
  failureOfMember,
  intentOf,
  type Member,
  templateOf,
  toMember,
  vmOf,
} from './machine.js';
import { hasStandbyPool, type Manager, targetOf, toManager } from './manager.js';
import { rollMarkIn } from './roll-mark.js';

/** A machine's health, or one that is swapped for another, changes nothing in the group's record. */
const MAX_AGE_MS = 5 * 60_000;
const MOST_REREADS = 3;

export interface GceSnapshot extends GroupSnapshot {
  readonly machines: readonly Member[];
  readonly targetSize: number;
  readonly manager: Manager;
}

export const revisionOf = (json: ManagerJson): string =>
  [
    json.fingerprint,
    json.targetSize,
    json.targetStoppedSize,
    json.targetSuspendedSize,
    json.status?.isStable,
    json.status?.autoscaler !== undefined,
    ...Object.values(json.currentActions ?? {}),
  ].join();

/** A list that changes between its pages may hold a member twice. */
const distinct = (members: readonly MemberJson[]): MemberJson[] => [
  ...new Map(members.map((it) => [it.name ?? it.instance, it])).values(),
];

function agree(manager: ManagerJson, members: readonly MemberJson[]): boolean {
  const counted = members.filter((it) => countsTowardTarget(intentOf(it), hasStandbyPool(manager)));
  return counted.length === targetOf(manager);
}

/** The record and the members take a call each, and another writer may act in between. */
async function readBoth(group: ManagerCalls, signal: AbortSignal, listed?: ManagerJson) {
  const list = async () => distinct(await group.members(signal));
  let [manager, members] = await Promise.all([listed ?? group.get(signal), list()]);
  for (let reread = 0; reread < MOST_REREADS && !agree(manager, members); reread++) {
    const before = revisionOf(manager);
    manager = await group.get(signal);
    const latest = await list();
    // A member that goes between two pages hides another, which the list before may have shown.
    const both = distinct([...members.filter((it) => intentOf(it) !== 'delete'), ...latest]);
    members = !agree(manager, latest) && agree(manager, both) ? both : latest;
    // Nothing is moving, so one of the two merely trails the other.
    if (revisionOf(manager) === before) break;
  }
  return { json: manager, members };
}

/** `listed` is the group's record, if a listing has just fetched it. */
export async function readGroup(
  group: ManagerCalls,
  templates: InstanceTemplates,
  signal: AbortSignal,
  listed?: ManagerJson,
): Promise<GceSnapshot> {
  const { address, compute } = group;
  const { clock } = compute;
  const { json, members } = await readBoth(group, signal, listed);
  const manager = await toManager(json, members, address);
  const warnings = [...manager.warnings];
  const load = (path: string) =>
    templates.getSoon(path, signal).catch((error: CloudError) => {
      throwIfAborted(signal);
      // An older one may have been deleted, which costs only the details of its machines.
      if (path === manager.template)
        warnings.push(`its instance template cannot be read: ${error.message}`);
      return undefined;
    });
  const paths = new Set([manager.template, ...members.flatMap((it) => templateOf(it) ?? [])]);
  const inUse = new Map(
    await Promise.all(Array.from(paths, async (path) => [path, await load(path)] as const)),
  );
  const template = inUse.get(manager.template);
  const settings = toNodeSettings(template?.nodeMetadata, manager.nodeMetadata);

  const machines: Member[] = [];
  const queued: MemberJson[] = [];
  for (const member of members) {
    const vm = vmOf(member, address);
    if (vm) machines.push(toMember(member, vm, manager, inUse));
    else queued.push(member);
  }
  const queuedFailures = queued.flatMap((it) => failureOfMember(it) ?? []);
  const targetSize = targetOf(json);
  const live = machines.filter(({ intent }) => countsTowardTarget(intent, manager.hasStandbyPool));
  const [failure] = queuedFailures;
  return {
    machines,
    manager,
    targetSize,
    // Google names each machine that it wants, so one that is missing is only not listed yet.
    launching: Math.max(0, targetSize - live.length - queuedFailures.length),
    launchFailure: failure && { failure, at: clock.now() },
    cannotGrow: manager.cannotGrow,
    cannotRemove: manager.cannotRemove,
    revision: revisionOf(json),
    maxAgeMs: json.status?.isStable && template ? MAX_AGE_MS : 0,
    rollMark: rollMarkIn(manager.description),
    tags: { ...template?.labels, ...manager.labels },
    options: settings.options,
    warnings: [...warnings, ...settings.warnings],
  };
}
