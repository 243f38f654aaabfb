export { AgentPool } from './agent-pool/agent-pool.js';
export { getVmNameIndex } from './agent-pool/vm-name.js';
export type { AzureClientOptions, AzureClients } from './arm/clients.js';
export { isNvidiaEnabledSku } from './catalogue/accelerators.js';
export { type AzureInstanceType, instanceTypes } from './catalogue/instance-types.js';
export type {
  AzureApiVersions,
  AzureConfig,
  AzureConfigInput,
  AzureConfigSource,
  RateLimitConfig,
} from './config/config.js';
export { loadAzureConfig } from './config/load-config.js';
export type { AzureConnectionOptions } from './connect.js';
export { type AzureProviderOptions, createAzureProvider } from './create-provider.js';
export type { AzureNodeGroup } from './group-source.js';
export { type AzureProbe, probeAzureGroup } from './probe.js';
export type { AzureAutoprovisioning } from './scale-set/new-scale-set.js';
export { ScaleSet } from './scale-set/scale-set.js';
export { VmsPool } from './vms-pool/vms-pool.js';
