import { createAzureVmProvider } from '@nodegroups/azure/vms';
import { simulate } from '../set-up.js';

export const [SMALL, LARGE] = ['Standard_D2s_v5', 'Standard_D4s_v5'];
export const PUT = 'virtualMachines.createOrUpdate';

export const MODEL = {
  osProfile: { adminUsername: 'admin' },
  storageProfile: {
    imageReference: { publisher: 'Simulated', offer: 'server', sku: 'stable', version: '1.0.9' },
    dataDisks: [{ lun: 0, createOption: 'Empty', diskSizeGB: 64 }],
  },
  networkProfile: {
    networkInterfaceConfigurations: [
      {
        name: 'nic',
        ipConfigurations: [
          {
            name: 'ip',
            subnet: { id: 'subnet' },
            publicIPAddressConfiguration: { name: 'public' },
          },
        ],
      },
    ],
  },
};

export const definitionOf = (name, changes = {}) => ({
  name,
  minSize: 0,
  maxSize: 10,
  vmSizes: [SMALL],
  model: MODEL,
  ...changes,
});

export const tagsOf = (group, owner = 'ci') => ({
  'nodegroups-owner': owner,
  'nodegroups-group': group,
});

export const looseParts = (azure) =>
  azure.parts().flatMap(({ id, attached }) => (attached ? [] : id));

/** One group of plain VMs, `runners`, under a running provider. */
export async function runners(definition = {}, settings = {}) {
  const world = simulate(settings);
  const { azure, clock, events } = world;
  const restart = (options = {}) =>
    clock.run(
      createAzureVmProvider({
        ...azure.connection,
        clock,
        onEvent: (event) => events.push(event),
        owner: 'ci',
        groups: [definitionOf('runners', definition)],
        ...options,
      }),
    );
  const provider = await restart();
  const vms = () => azure.machines('runners');
  return { ...world, provider, group: provider.nodeGroup('runners'), restart, vms };
}
