// What a harness or a provider can lack, and what its author is told about each.
import type { ConformanceHarness } from './harness.js';

type Optional<T> = { [K in keyof T]-?: undefined extends T[K] ? K : never }[keyof T];
export type Hook = Exclude<
  Optional<ConformanceHarness>,
  'close' | 'targetSize' | 'launchErrorCode' | 'hasNoPrecondition'
>;

const TESTED_BY: Record<Hook, string> = {
  clock:
    'a restart does not take an old, broken machine for a failed launch, a roll removes its mark, and no moment of a race costs a machine',
  calls: 'reads and aborted calls send nothing to the cloud',
  resize: 'a write starts from the size that another writer left',
  removeGroup: 'a group that vanishes is dropped, and refuses writes',
  setMinimum: "a forced delete at the cloud's own minimum keeps the target",
  useUnknownType: 'an unknown machine type is an error',
  failLaunches: "a failed launch is reported with the cloud's reason, and can be cleared",
  holdLaunches: 'cancelling a launch costs no machine',
  failReads: 'a failed read does not look like an empty group',
  failListing: 'a failed listing does not look like an empty cloud',
  interceptReads:
    'no single request that fails is taken for an answer, and no race between two requests costs a machine',
  refuseNextWrite: 'a refused write changes nothing',
  loseNextReply: 'a lost reply does not double an increase',
  refuseRemoval: 'a partly failed delete names the machines that went',
  breakMachine: 'a running machine that breaks is not taken for a failed launch',
  failRecreation: 'a machine that cannot be recreated is unhealthy, and not a failed launch',
  holdRemovals: 'a new process sees that a machine is being deleted',
  raceNextWrite: "a write does not undo another writer's at the same moment",
  failNextReply: 'a server error is not taken for a refusal',
  failNextOperation: "an operation that fails after it was accepted gives the cloud's reason",
  throttleNextWrite: 'throttling is not taken for a denial',
  throttleAfterNextWrite: 'throttling after a write has gone out neither hides nor doubles it',
  setPageSize: 'every page of a list is read',
  stopMachine: 'a stopped machine is neither replaced nor taken for a failed launch',
  detachMachine: 'a machine that leaves its group alive is not called gone',
  addStranger: 'a machine that is not a member is left alone',
  exists: 'a deleted machine is destroyed, and not just taken out of its group',
  machineSize: 'a template has the real cores and memory',
  inspect: 'each machine has the details, data and power that are reported',
};

/** What no hook can make up for. */
const REMARKS = {
  'a precondition':
    "Not kept: a write can undo another writer's, and so cost machines (hasNoPrecondition). Give all writers one lock.",
  'a guarded decrease':
    "Not kept: a decrease can undo another writer's growth. Give `resize` a precondition, or all writers one lock.",
  diskBytes: 'Untested: a template has the real disk. Give diskBytes in machineSize.',
  'a mark':
    'Not kept: a roll that is killed can leave an extra machine. Give the driver markGroup or markMachines.',
  onEvent:
    'Untested: a killed roll is finished at its size, a failed poll is not a failed operation, and no moment of a race costs a machine. Pass onEvent on in start, and to CloudCalls.',
  'a known price': 'Untested: prices. The machine type of the first group has none.',
  pricing: 'Not offered: pricing.',
  setProtection: 'Not offered: setProtection.',
  atomicIncreaseSize: 'Not offered: atomicIncreaseSize.',
  createProvider: 'Untested: replacing and rolling, which need the groups of createProvider.',
};

export type Lack = Hook | keyof typeof REMARKS;

export const LINES = new Map([
  ...Object.entries(REMARKS),
  ...Object.entries(TESTED_BY).map(
    ([hook, promise]) => [hook, `Untested: ${promise}. Add ${hook}.`] as const,
  ),
]);
