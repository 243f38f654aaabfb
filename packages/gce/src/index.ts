export { type GceConfig, loadGceConfig } from './config.js';
export { createGceProvider } from './create-gce-provider.js';
export { ManagedInstanceGroup } from './groups/managed-instance-group.js';
export type { GceAuth, GceFetch, GceProviderOptions } from './options.js';
export { type GceProbe, probeGceGroup } from './probe.js';
