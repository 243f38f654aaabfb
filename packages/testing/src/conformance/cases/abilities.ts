// The optional members of a group. One that lacks a member has promised nothing of it.
import type { MachineData, Operation } from '@nodegroups/core';
import { expectSame, expectSameIds, expectTrue } from '../expect.js';
import { type Case, idsOf, type Trial } from '../trial.js';
import { expectStoppedMember } from './states.js';

/** Not in the order of the alphabet, and with text that a wrong encoding would spoil. */
const MACHINE_DATA: readonly MachineData[] = [
  { userData: '#!/bin/sh\necho "zwölf & 1+1=2"\n', tags: { runner: 'b' } },
  { userData: '#!/bin/sh\necho one\n', tags: { runner: 'a' } },
];

export const DESCRIBED: Case = {
  mend: 'have `describe` give each machine its own details, under its provider id and from every page',
  async check(trial) {
    if (!trial.group.describeNodes) return;
    const ids = await trial.startWith(3);
    const details = (await trial.group.describeNodes?.()) ?? [];
    expectSameIds('the machines described', idsOf(details), ids);
    // Core fills in for a machine that the driver leaves out.
    const placed = details.filter(({ privateAddresses }) => privateAddresses.length > 0);
    if (placed.length > 0)
      expectSameIds('the machines described with an address', idsOf(placed), ids);
    const addresses = details.flatMap(({ privateAddresses }) => privateAddresses);
    expectSameIds('the addresses, each once', addresses, [...new Set(addresses)]);

    const harness = trial.need('inspect');
    for (const { id, hostname, privateAddresses, tags } of details) {
      const real = await harness.inspect(id);
      if (real.hostname !== undefined)
        expectSame(`the host name of ${id}`, hostname?.toLowerCase(), real.hostname.toLowerCase());
      if (real.privateAddresses)
        expectSameIds(`the addresses of ${id}`, privateAddresses, real.privateAddresses);
      for (const [key, value] of Object.entries(real.tags ?? {}))
        expectSame(`the tag ${key} of ${id}`, tags[key], value);
    }
  },
};

export const STOP_AND_START: Case = {
  mend: 'switch just the machines that `setPower` is given. List a stopped one as `running`, with its `power`, and count it in `targetSize`',
  async check(trial) {
    if (!trial.group.stopNodes) return;
    const ids = await trial.startWith(2);
    const [switched = ''] = ids;
    const expectPower = async (what: string, power: string, operation: Operation | undefined) => {
      expectTrue(operation, `the group cannot make ${what}`);
      const { status } = await trial.outcome(operation);
      await trial.start();
      expectStoppedMember(`after ${what}`, trial, switched, ids);
      expectSame(`the target after ${what}`, trial.group.targetSize, 2);
      const found = ids.map((id) => trial.instance(id)?.power);
      expectSame(`the power of both machines after ${what} of one`, found, [power, 'on']);
      expectSame(`the wait for ${what}`, status, 'done');
      expectSameIds(`the cloud's machines after ${what}`, await trial.machines(), ids);
      const { isStopped = power === 'off' } = (await trial.may('inspect')?.inspect(switched)) ?? {};
      expectSame(`whether the cloud has it stopped after ${what}`, isStopped, power === 'off');
    };
    await expectPower('a stop', 'off', await trial.group.stopNodes?.([switched]));
    await expectPower('a start', 'on', await trial.group.startNodes?.([switched]));
  },
};

async function launch(trial: Trial, key: string): Promise<readonly string[]> {
  const { instanceIds = [] } = (await trial.group.launch?.(MACHINE_DATA, { key })) ?? {};
  await trial.settle();
  return instanceIds;
}

export const KEYED_LAUNCH: Case = {
  mend: 'give the machines of a `launch` its `machineData` and its `writeId`, and read the `writeId` back',
  async check(trial) {
    await trial.startWith(0);
    if (!trial.group.launch) return;
    const ids = await launch(trial, 'first');
    await trial.expectMachines('after a launch of 2', ids, 2);
    await trial.start();
    expectSame(
      'the machines of a key that a new process repeats',
      await launch(trial, 'first'),
      ids,
    );
    await trial.expectMachines('after a new process repeated a key', ids);
    await trial.expectMachines(
      'after another key',
      [...ids, ...(await launch(trial, 'second'))],
      4,
    );

    const harness = trial.need('inspect');
    for (const [at, id] of ids.entries()) {
      const asked = MACHINE_DATA[at];
      const { userData = asked?.userData, tags = asked?.tags } = await harness.inspect(id);
      expectSame(`the user data of ${id}`, userData, asked?.userData);
      expectSame(`the tag of ${id}`, tags?.runner, asked?.tags?.runner);
    }
  },
};

export const PROTECTED: Case = {
  mend: 'have `protect` shield just those machines from the scale-in that `shrink` starts',
  async check(trial) {
    if (!trial.group.setProtection || !trial.group.shrinkTo) return;
    // The outer ones: a cloud left to choose takes the oldest or the newest.
    const [first = '', , third = ''] = await trial.startWith(3);
    await trial.group.setProtection?.([first, third], true);
    await trial.group.shrinkTo?.(2);
    await trial.expectMachines('after a shrink with 2 of 3 protected', [first, third]);
  },
};
