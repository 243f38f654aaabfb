import { randomUUID } from 'node:crypto';
import { CloudError, type GroupCall, type ResizeDriver } from '@nodegroups/core';
import type { ChangeCall, ManagerCalls } from '../calls/manager-calls.js';
import { quotaOf } from '../quota.js';
import { toMachineTemplate } from '../template/machine-template.js';
import { shapeOf } from '../template/shape.js';
import { addMachines } from './growth.js';
import { ManagedInstanceGroup } from './managed-instance-group.js';
import { deleteMachines, pollStart, setPower } from './named-changes.js';
import { type GceSnapshot, readGroup } from './reader.js';
import { withRollMark } from './roll-mark.js';
import type { Services } from './services.js';
import { departedMachines, describeMachines } from './vms.js';

const changeCall = ({ signal, writeId = randomUUID() }: GroupCall): ChangeCall => ({
  signal,
  writeId,
});

export function groupDriver(
  group: ManagerCalls,
  { compute, templates, types, maxPods }: Services,
): ResizeDriver<ManagedInstanceGroup, GceSnapshot> {
  const shape = ({ snapshot, signal }: GroupCall<GceSnapshot>) =>
    shapeOf(snapshot.manager, templates, types, signal);
  return {
    removesByName: true,
    handle: (binding) => new ManagedInstanceGroup(binding),
    read: ({ signal }) => readGroup(group, templates, signal),
    add: (count, call) => addMachines(group, count, call.snapshot, changeCall(call)),
    // Only a queued member of a regional group is ever a placeholder that core could cancel.
    async resize() {
      throw new CloudError(
        'unsupported',
        `"${group.id}" cannot cancel a machine that has no zone yet: Google would pick the one to remove`,
      );
    },
    remove: async (machines, call) =>
      deleteMachines(group, machines, call.snapshot, changeCall(call)),
    setPower: (machines, on, call) =>
      setPower(group, machines, on, call.snapshot, changeCall(call)),
    poll: (token, { signal }) => pollStart(group, token, signal),
    describe: (machines, call) => describeMachines(group, templates, machines, call),
    departed: (ids, call) => departedMachines(group, ids, call),
    whyNotRoll: async ({ snapshot }) => snapshot.manager.whyNotRoll,
    async markGroup(mark, call) {
      const { description, fingerprint } = call.snapshot.manager;
      const body = { fingerprint, description: withRollMark(description, mark) };
      await group.change('patch', body, changeCall(call));
    },
    template: async (call) => toMachineTemplate(await shape(call), maxPods),
    async templateOfType(machineType, { snapshot, signal }) {
      const manager = { ...snapshot.manager, flexibleTypes: [machineType] };
      return toMachineTemplate(await shapeOf(manager, templates, types, signal), maxPods);
    },
    quota: async (call) => quotaOf(compute, group.address, await shape(call), call.signal),
  };
}
