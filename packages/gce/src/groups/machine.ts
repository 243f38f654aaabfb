// A group's member, in the library's words.
import type { Failure, Machine } from '@nodegroups/core';
import { failureOf } from '../calls/errors.js';
import type { MemberJson } from '../calls/shapes.js';
import { type Address, isZone, lastPart, parseVmLink, pathOf, providerIdOf } from '../links.js';
import type { InstanceTemplate } from '../template/instance-templates.js';
import type { Manager } from './manager.js';

/** What the group means to do with a member. */
export type Intent = 'run' | 'stop' | 'suspend' | 'delete' | 'abandon';

export interface Member extends Machine {
  readonly intent: Intent;
  /** Its VM runs. */
  readonly isUp: boolean;
  /** The path of the template that it was built from. */
  readonly template: string | undefined;
}

const INTENTS = new Map<string | undefined, Intent>([
  ['DELETING', 'delete'],
  ['DELETED', 'delete'],
  ['ABANDONING', 'abandon'],
  ['ABANDONED', 'abandon'],
  ['STOPPING', 'stop'],
  ['STOPPED', 'stop'],
  ['SUSPENDING', 'suspend'],
  ['SUSPENDED', 'suspend'],
]);
const LAUNCHING = new Set<string | undefined>(['CREATING', 'CREATING_WITHOUT_RETRIES']);
const AT_REST = new Set<string | undefined>(['TERMINATED', 'STOPPED', 'SUSPENDED']);
const GOING_DOWN = new Set<string | undefined>(['STOPPING', 'PENDING_STOP', 'SUSPENDING']);

export const isWaking = ({ currentAction }: MemberJson): boolean =>
  currentAction === 'STARTING' || currentAction === 'RESUMING';

export function intentOf({ currentAction, targetStatus }: MemberJson): Intent {
  const now = INTENTS.get(currentAction);
  if (now === 'delete' || now === 'abandon') return now;
  return (targetStatus === undefined ? now : INTENTS.get(targetStatus)) ?? 'run';
}

/** A queued member has no link yet. In a regional group, nothing then says what its id will be. */
export function vmOf({ instance, name }: MemberJson, group: Address): Address | undefined {
  if (instance) return parseVmLink(instance);
  return name && isZone(group.location) ? { ...group, name } : undefined;
}

/** Why a member that should run does not. Google keeps the last error after a later attempt has worked. */
export function failureOfMember(json: MemberJson): Failure | undefined {
  const { currentAction, instanceStatus, lastAttempt } = json;
  const isTrying = currentAction !== 'NONE' && currentAction !== 'VERIFYING';
  return isTrying && instanceStatus !== 'RUNNING' && intentOf(json) === 'run'
    ? failureOf(lastAttempt?.errors)
    : undefined;
}

function stateOf({ currentAction }: MemberJson, intent: Intent): Machine['state'] {
  if (intent === 'delete') return 'deleting';
  if (LAUNCHING.has(currentAction) || currentAction === 'VERIFYING') return 'creating';
  // It has had a VM, so its failure is no failed launch, even to a process that never saw it run.
  return currentAction === 'RECREATING' ? 'unchanged' : 'running';
}

function powerOf(
  json: MemberJson,
  intent: Intent,
  hasFailed: boolean,
  repairs: boolean,
): Machine['power'] {
  const { currentAction, instanceStatus } = json;
  if (intent === 'stop' || intent === 'suspend')
    return AT_REST.has(instanceStatus) ? 'off' : 'stopping';
  if (isWaking(json)) return hasFailed ? 'off' : 'starting';
  // A group that repairs is about to bring it back.
  return !repairs && currentAction === 'NONE' && AT_REST.has(instanceStatus) ? 'off' : 'on';
}

function healthOf(json: MemberJson, intent: Intent): boolean | undefined {
  const { currentAction, instanceStatus, instanceHealth = [] } = json;
  if (intent !== 'run' || LAUNCHING.has(currentAction) || isWaking(json)) return undefined;
  if (currentAction === 'RECREATING' || instanceStatus !== 'RUNNING') return false;
  const states = instanceHealth.map(({ detailedHealthState }) => detailedHealthState);
  if (states.length > 0 && states.every((state) => state === 'HEALTHY')) return true;
  const isFailing = states.includes('UNHEALTHY') || states.includes('TIMEOUT');
  return isFailing && currentAction !== 'VERIFYING' ? false : undefined;
}

export const countsTowardTarget = (intent: Intent, hasStandbyPool: boolean): boolean =>
  intent === 'run' || (!hasStandbyPool && (intent === 'stop' || intent === 'suspend'));

export const templateOf = ({ version }: MemberJson): string | undefined =>
  version?.instanceTemplate && pathOf(version.instanceTemplate);

/** `templates` holds those that could be read, by their paths. */
export function toMember(
  json: MemberJson,
  vm: Address,
  manager: Manager,
  templates: ReadonlyMap<string | undefined, InstanceTemplate | undefined>,
): Member {
  const intent = intentOf(json);
  const failure = failureOfMember(json);
  const path = templateOf(json);
  // The group's own string, so that each member does not keep a copy.
  const template = path === manager.template ? manager.template : path;
  const built = templates.get(template);
  const flexibleType = json.propertiesFromFlexibilityPolicy?.machineType;
  const isPreempted = built?.spot && intent === 'run' && GOING_DOWN.has(json.instanceStatus);
  return {
    id: providerIdOf(vm),
    state: stateOf(json, intent),
    intent,
    isUp: json.instanceStatus === 'RUNNING',
    template,
    standby: intent !== 'delete' && !countsTowardTarget(intent, manager.hasStandbyPool),
    failure,
    nativeId: json.id,
    hostname: json.name ?? vm.name,
    zone: manager.zones.find((zone) => zone === vm.location) ?? vm.location,
    spot: built?.spot,
    machineType: flexibleType ? lastPart(flexibleType) : built?.machineType,
    outdated: template === undefined ? undefined : !manager.currentTemplates.includes(template),
    healthy: healthOf(json, intent),
    power: powerOf(json, intent, failure !== undefined, manager.repairs),
    notice:
      isPreempted && !LAUNCHING.has(json.currentAction) ? { kind: 'interruption' } : undefined,
  };
}
