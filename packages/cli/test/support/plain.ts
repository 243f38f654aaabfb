import { createEc2Provider } from '@nodegroups/aws/ec2';
import { createAzureVmProvider } from '@nodegroups/azure/vms';
import { FakeAws, FakeAzure, ManualClock } from '@nodegroups/testing';
import { nodegroups, scratchFile, start } from './command.js';
import { offer } from './provider-module.js';

const HEAD = `owner: ci
groups:
  - name: runners
    minSize: 0
    maxSize: 5
`;

export const GROUPS_FILES = {
  ec2: `${HEAD}    launchTemplate: { name: runners }
    instanceTypes: [m5.large]
`,
  'azure-vms': `${HEAD}    vmSizes: [Standard_D2s_v5]
    model:
      osProfile: { adminUsername: runner }
      storageProfile: { imageReference: { id: image } }
      networkProfile:
        networkInterfaceConfigurations:
          - { name: nic, ipConfigurations: [{ name: ip, subnet: { id: subnet } }] }
`,
};

const SETTINGS = { readLagMs: 3000, latencyMs: 200 };

function commandOn(cloud, clock, create, text) {
  const flags = [
    ...offer((options) => create({ ...options, ...cloud.connection })),
    '--groups',
    scratchFile('groups.yaml', text),
  ];
  const run = (command: string) => nodegroups([...flags, ...command.split(' ')], { clock });
  return {
    cloud,
    clock,
    run,
    json: async (command: string) => JSON.parse((await run(`${command} -o json`)).stdout),
    start: (...args: string[]) => start([...flags, ...args], { clock }),
    ids: () =>
      cloud.machines('runners').flatMap(({ id, state }) => (state === 'deleting' ? [] : id)),
  };
}

/** The command on a simulation that outlasts it, and whose reads lag. `more` goes on with the group's YAML. */
export const PLAIN_CLOUDS = [
  {
    name: 'ec2' as const,
    stockOut: 'InsufficientInstanceCapacity',
    setUp(more = '') {
      const clock = new ManualClock();
      const aws = new FakeAws({ clock, ...SETTINGS });
      aws.addEc2Group({ name: 'runners' });
      return {
        ...commandOn(aws, clock, createEc2Provider, GROUPS_FILES.ec2 + more),
        setQuota: (vcpus) => aws.catalogue.setVCpuQuota('standard', 'on-demand', vcpus),
      };
    },
  },
  {
    name: 'azure-vms' as const,
    stockOut: 'ZonalAllocationFailed',
    setUp(more = '') {
      const clock = new ManualClock();
      const azure = new FakeAzure({ clock, ...SETTINGS });
      return {
        ...commandOn(azure, clock, createAzureVmProvider, GROUPS_FILES['azure-vms'] + more),
        setQuota: (regionalVcpus) => azure.catalogue.setQuota({ regionalVcpus }),
      };
    },
  },
];
