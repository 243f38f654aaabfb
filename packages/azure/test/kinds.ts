import type { FakeAzure } from '@nodegroups/testing';

/** Each kind of group, and how to add an empty one to the simulation. Returns its id. */
export const KINDS = [
  {
    kind: 'a uniform scale set',
    keepsTarget: true,
    add(azure: FakeAzure, name, sku) {
      azure.addScaleSet({ name, sku });
      return name;
    },
  },
  {
    kind: 'a Flexible scale set',
    keepsTarget: true,
    add(azure: FakeAzure, name, sku) {
      azure.addScaleSet({ name, sku, flexible: true });
      return name;
    },
  },
  {
    kind: 'an agent pool',
    keepsTarget: false,
    add(azure: FakeAzure, name, sku) {
      azure.addAgentPool({ name, sku, nicsPerVm: 2, vhd: name === 'second' });
      return name;
    },
  },
  {
    kind: 'a VMs pool',
    keepsTarget: true,
    add(azure: FakeAzure, name, sku) {
      azure.addVmsPool({ name, sizes: { [sku]: 0 }, properties: { maxPods: 30 } });
      return `${name}/${sku}`;
    },
  },
];

export const liveMachines = (azure: FakeAzure, group) =>
  azure.machines(group).flatMap(({ id, state }) => (state === 'deleting' ? [] : [id]));

/** The writes that change a group's size, as against tags and clean-ups. */
export const SIZE_WRITES =
  /^(virtualMachineScaleSets\.(update|createOrUpdate|deleteInstances)|virtualMachines\.delete|deployments\.createOrUpdate|agentPools\.(createOrUpdate|deleteMachines))$/;

/** How often each fault of a model test has struck, as the simulation tells. */
export function faultsStruck(azure: FakeAzure, groups) {
  const struck = (matches) => azure.calls.filter((call) => call.fault && matches(call)).length;
  return {
    'stuck machine': groups
      .flatMap((id) => azure.machines(id))
      .filter(({ state }) => state === 'deleting').length,
    'hung read': struck(({ fault }) => fault === 'hang'),
    throttled: struck(({ status }) => status === 429),
    'server error': struck(({ status }) => status === 503),
    'lost reply': struck(({ fault }) => fault === 'lost-reply'),
  };
}
