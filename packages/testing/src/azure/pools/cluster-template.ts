// A cluster's ARM template, in the shape that aks-engine generates.
import { DEFAULT_SIZE } from '../vm.js';

/** Plain VMs that only a deployment of the cluster's template adds to. */
export interface FakeAgentPool {
  readonly name: string;
  /** Defaults to `Standard_D4s_v5`. */
  readonly sku?: string | undefined;
  /** The VMs that run from the start: a number, or their indexes. */
  readonly vms?: number | readonly number[] | undefined;
  readonly windows?: boolean | undefined;
  /** OS disks are blobs in a storage account, not managed disks. */
  readonly vhd?: boolean | undefined;
  readonly nicsPerVm?: number | undefined;
  readonly dataDisksPerVm?: number | undefined;
  /** The template's limit on `Count`. Defaults to 100. */
  readonly maxCount?: number | undefined;
  readonly tags?: Readonly<Record<string, string>> | undefined;
}

interface ParameterJson {
  type?: string;
  defaultValue?: unknown;
  minValue?: number;
  maxValue?: number;
}

export interface TemplateJson {
  parameters?: Record<string, ParameterJson>;
  outputs?: object;
  resources?: { type?: string; name?: string; dependsOn?: string[]; properties?: object }[];
}

export const indexesOf = ({ vms = 0 }: FakeAgentPool): readonly number[] =>
  typeof vms === 'number' ? Array.from({ length: vms }, (_, index) => index) : vms;

const MASTER = "[concat(variables('masterVMNamePrefix'), copyIndex())]";

export function clusterTemplate(pools: readonly FakeAgentPool[]): TemplateJson {
  const parameters = pools.flatMap(({ name, maxCount = 100 }) => [
    [`${name}Count`, { type: 'int', minValue: 1, maxValue: maxCount }] as const,
    [
      `${name}Offset`,
      { type: 'int', minValue: 0, maxValue: maxCount - 1, defaultValue: 0 },
    ] as const,
    [`${name}VMSize`, { type: 'string' }] as const,
  ]);
  return {
    parameters: Object.fromEntries<ParameterJson>(parameters),
    outputs: {
      masterFQDN: {
        type: 'string',
        value: "[reference(variables('masterPublicIPAddressName')).dnsSettings.fqdn]",
      },
    },
    resources: [
      {
        type: 'Microsoft.Network/publicIPAddresses',
        name: "[variables('masterPublicIPAddressName')]",
      },
      { type: 'Microsoft.Network/loadBalancers', name: "[variables('agentLbName')]" },
      { type: 'Microsoft.Network/networkSecurityGroups', name: "[variables('nsgName')]" },
      { type: 'Microsoft.Network/routeTables', name: "[variables('routeTableName')]" },
      {
        type: 'Microsoft.Network/virtualNetworks',
        name: "[variables('virtualNetworkName')]",
        dependsOn: [
          "[concat('Microsoft.Network/networkSecurityGroups/', variables('nsgName'))]",
          "[variables('routeTableID')]",
        ],
      },
      {
        type: 'Microsoft.Compute/virtualMachines',
        name: MASTER,
        dependsOn: ["[variables('vnetID')]", "[variables('nsgID')]"],
        properties: {
          hardwareProfile: { vmSize: 'Standard_D2s_v5' },
          osProfile: { computerName: MASTER, customData: '[base64(variables("masterCloudInit"))]' },
          storageProfile: {
            imageReference: { offer: 'ubuntu' },
            osDisk: { createOption: 'FromImage' },
          },
        },
      },
      {
        type: 'Microsoft.Compute/virtualMachines/extensions',
        name: "[concat(variables('masterVMNamePrefix'), copyIndex(), '/cse')]",
      },
      ...pools.flatMap(({ name }) => {
        const vm = `variables('${name}VMNamePrefix'), copyIndex(variables('${name}Offset'))`;
        const nic = `variables('${name}VMNamePrefix'), 'nic-', copyIndex(variables('${name}Offset'))`;
        const availabilitySet = `variables('${name}AvailabilitySet')`;
        return [
          { type: 'Microsoft.Compute/availabilitySets', name: `[${availabilitySet}]` },
          {
            type: 'Microsoft.Network/networkInterfaces',
            name: `[concat(${nic})]`,
            dependsOn: ["[variables('vnetID')]", "[variables('agentLbID')]"],
          },
          {
            type: 'Microsoft.Compute/virtualMachines',
            name: `[concat(${vm})]`,
            dependsOn: [
              `[concat('Microsoft.Network/networkInterfaces/', ${nic})]`,
              `[concat('Microsoft.Compute/availabilitySets/', ${availabilitySet})]`,
            ],
            properties: { hardwareProfile: { vmSize: `[parameters('${name}VMSize')]` } },
          },
          { type: 'Microsoft.Compute/virtualMachines/extensions', name: `[concat(${vm}, '/cse')]` },
        ];
      }),
    ],
  };
}

export function clusterParameters(
  pools: readonly FakeAgentPool[],
): Record<string, { value: unknown }> {
  const entries = pools.flatMap((pool) => [
    [`${pool.name}Count`, { value: Math.max(1, indexesOf(pool).length) }] as const,
    [`${pool.name}VMSize`, { value: pool.sku ?? DEFAULT_SIZE }] as const,
  ]);
  return Object.fromEntries<{ value: unknown }>(entries);
}
