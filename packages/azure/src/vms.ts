// `@nodegroups/azure/vms`: groups of VMs that belong to no scale set.
export { type AzureVmProviderOptions, createAzureVmProvider } from './vms/create-provider.js';
export { checkVmGroups, type VmGroupDefinition } from './vms/definition.js';
export { VmGroup } from './vms/vm-group.js';
