import type { MachineData } from '../api/node-group.js';
import { assertList, isRecord } from '../arguments.js';
import { CloudError, quote, toCloudError } from '../errors.js';
import { launchIdOf } from '../model/launches.js';
import type { RequestOf } from '../model/write.js';

const LARGEST_LAUNCH = 1000;
const OUR_TAGS = /^nodegroups-/i;

/** No message quotes a value, since any may be a secret. */
function whatIsWrong(machine: unknown): string | undefined {
  if (!isRecord(machine)) return 'must be an object such as { userData, tags }';
  const { userData = '', tags = {}, ...others } = machine;
  const [stray] = Object.keys(others);
  if (stray !== undefined) return `has ${quote(stray)}: use userData and tags`;
  if (typeof userData !== 'string') return 'must have text as its userData';
  if (!isRecord(tags)) return 'must have an object as its tags';
  for (const [name, value] of Object.entries(tags)) {
    if (typeof value !== 'string') return `must have text for its tag ${quote(name)}`;
    if (OUR_TAGS.test(name)) return `cannot have the tag ${quote(name)}, which is the library's`;
  }
  return undefined;
}

/** Checks all of a launch before any of it is sent, and puts the machines that share their data together. */
export function launchRequest(
  groupId: string,
  machines: readonly MachineData[],
  key: string | undefined,
  checkMachineData: (data: MachineData) => void,
): RequestOf<'launch'> {
  const refuse = (reason: string): never => {
    throw new CloudError('invalid-argument', `cannot launch in "${groupId}": ${reason}`);
  };
  if (typeof machines === 'string') refuse('the machines must be a list');
  assertList('the machines to launch', machines);
  if (machines.length === 0 || machines.length > LARGEST_LAUNCH)
    refuse(`give 1 to ${LARGEST_LAUNCH} machines, not ${machines.length}`);
  if (key !== undefined && (typeof key !== 'string' || key === ''))
    refuse(`the key must be text, not ${quote(key)}`);

  const batches = new Map<string, { data: MachineData; indexes: number[] }>();
  for (const [index, machine] of machines.entries()) {
    const fault = whatIsWrong(machine);
    if (fault) refuse(`machine ${index} ${fault}`);
    const tags = Object.entries(machine.tags ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));
    const data = { userData: machine.userData, tags: Object.fromEntries(tags) };
    try {
      checkMachineData(data);
    } catch (thrown) {
      refuse(`machine ${index}: ${toCloudError(thrown).message}`);
    }
    const text = JSON.stringify(data);
    const batch = batches.get(text) ?? { data, indexes: [] };
    batch.indexes.push(index);
    batches.set(text, batch);
  }
  return {
    kind: 'launch',
    batches: [...batches.values()],
    launchId: key && launchIdOf(groupId, key),
  };
}
