import type { NodeGroup } from '../api/node-group.js';
import { assertNumber, providerIdsOf, refuseDryRun } from '../arguments.js';
import { CloudError, quote } from '../errors.js';
import { increaseAtomically } from '../procedures/atomic-increase.js';
import { describeNodes } from '../procedures/describe-nodes.js';
import { createGroup, deleteGroup } from '../procedures/lifecycle.js';
import { submit } from '../runtime/submit.js';
import type { GroupRunner } from '../runtime/runner.js';
import { launchRequest } from './launch-request.js';

const DEFAULT_ATOMIC_TIMEOUT_MS = 15 * 60_000;

type Capabilities = Pick<
  NodeGroup,
  | 'atomicIncreaseSize'
  | 'shrinkTo'
  | 'setProtection'
  | 'describeNodes'
  | 'launch'
  | 'stopNodes'
  | 'startNodes'
  | 'quota'
  | 'create'
  | 'delete'
>;

/** The optional members of `NodeGroup` that the group's driver makes possible. */
export function capabilitiesOf(group: GroupRunner, handle: NodeGroup): Capabilities {
  const { id, driver, queue } = group;
  const can: Capabilities = {};

  if (driver.atomicGrowth !== false) {
    can.atomicIncreaseSize = async (delta, options) => {
      const { signal, timeoutMs = DEFAULT_ATOMIC_TIMEOUT_MS } = options ?? {};
      refuseDryRun(options, 'give it to increaseSize');
      assertNumber(`the increase of "${id}"`, delta, 'a positive integer');
      assertNumber('timeoutMs', timeoutMs, 'a number of 0 or more');
      return increaseAtomically(group, { handle, delta, timeoutMs, signal });
    };
  }
  if (driver.shrink) {
    can.shrinkTo = async (size, options) => {
      assertNumber(`the size of "${id}"`, size, 'an integer of 0 or more');
      return submit(group, { kind: 'shrink', size }, options);
    };
  }
  if (driver.protect) {
    can.setProtection = async (nodes, on, options) => {
      refuseDryRun(options);
      const ids = providerIdsOf(nodes, id);
      if (typeof on !== 'boolean')
        throw new CloudError('invalid-argument', `protection is true or false, not ${quote(on)}`);
      await submit(group, { kind: 'protect', ids, on }, options);
    };
  }
  if (driver.describe) {
    can.describeNodes = async (nodes, options) =>
      describeNodes(group, nodes === undefined ? nodes : providerIdsOf(nodes, id), options?.signal);
  }
  const { checkMachineData } = group.sizing;
  if (checkMachineData) {
    can.launch = async (machines, options) =>
      submit(group, launchRequest(id, machines, options?.key, checkMachineData), options);
  }
  if (driver.setPower) {
    const switching =
      (on: boolean): NodeGroup['stopNodes'] =>
      async (nodes, options) =>
        submit(group, { kind: 'power', ids: providerIdsOf(nodes, id), on }, options);
    can.stopNodes = switching(false);
    can.startNodes = switching(true);
  }
  const quota = driver.quota?.bind(driver);
  if (quota) {
    can.quota = (options) =>
      group.call('quota', options?.signal, (call) => quota({ ...call, snapshot: group.snapshot }));
  }
  if (driver.create) {
    can.create = async (options) => {
      refuseDryRun(options);
      await queue.alone({ signal: options?.signal }, (_session, caller) =>
        createGroup(group, caller),
      );
      return handle;
    };
  }
  if (driver.destroy) {
    can.delete = async (options) => {
      refuseDryRun(options);
      await queue.alone({ signal: options?.signal }, (session, caller) =>
        deleteGroup(group, session, caller),
      );
    };
  }
  return can;
}
