// The assumptions of docs/gce.md.
import { randomUUID } from 'node:crypto';
import type { CloudError } from '@nodegroups/core';
import { type GceProbe, ManagedInstanceGroup, probeGceGroup } from '@nodegroups/gce';
import { type Check, confirmed, type PlanSuite, refuted } from './check.js';
import { lifeCycle, readLag } from './common-checks.js';

/** Resolves with nothing if Google finds fault with the machines. Any other error proves nothing. */
function unlessRefused(error: CloudError): undefined {
  if (error.code === 'invalid-argument' || error.code === 'not-found') return undefined;
  throw error;
}

const checksOf = (probe: GceProbe): Check[] => [
  {
    id: 'refused-delete-deletes-none',
    claim: 'A delete that names a stranger fails, and deletes nothing',
    async run(scratch) {
      const { id } = await scratch.machine();
      const stranger = `${id.slice(0, id.lastIndexOf('/'))}/stranger-${randomUUID()}`;
      const operation = await scratch
        .write(() => probe.deleteInstances([id, stranger], randomUUID()))
        .catch(unlessRefused);
      await scratch.look();
      if (operation) return refuted('the delete succeeded');
      return scratch.own.some((it) => it.id === id)
        ? confirmed()
        : refuted('the delete failed, and its other machine went');
    },
  },
  {
    id: 'request-id-acts-once',
    claim: 'A repeated request id gives the first operation',
    async run(scratch) {
      const { id } = await scratch.machine();
      const requestId = randomUUID();
      const send = () => scratch.write(() => probe.deleteInstances([id], requestId));
      const [first, second] = [await send(), await send().catch(unlessRefused)];
      await scratch.until('a machine to go', (nodes) => nodes.every((it) => it.id !== id));
      return first === second ? confirmed() : refuted('the repeat was taken for a new request');
    },
  },
  {
    id: 'delete-drops-config',
    claim: "A machine's per-instance config goes with it",
    async run(scratch) {
      const machine = await scratch.machine();
      await scratch.remove(machine);
      const hasGone = async () =>
        (await probe.readConfigs()).every((it) => it !== machine.hostname);
      return (await scratch.within(probe.readLagMs, hasGone))
        ? confirmed()
        : refuted('it is still listed, so delete the configs that this run has left');
    },
  },
];

export const planGceSuite: PlanSuite = async (provider, group) => {
  const probe = probeGceGroup(provider, group.id);
  const isRegional = group instanceof ManagedInstanceGroup && group.regional;
  return {
    kind: `${isRegional ? 'regional' : 'zonal'} managed instance group`,
    readLagMs: probe.readLagMs,
    readTarget: () => probe.readTarget(),
    checks: [readLag, ...checksOf(probe), lifeCycle()],
  };
};
