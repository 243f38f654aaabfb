import type { Compute } from '../calls/compute.js';
import type { InstanceTemplates } from '../template/instance-templates.js';
import type { MachineTypes } from '../template/machine-types.js';

/** What all of a provider's groups share. */
export interface Services {
  readonly compute: Compute;
  readonly templates: InstanceTemplates;
  readonly types: MachineTypes;
  readonly maxPods: number | undefined;
}
