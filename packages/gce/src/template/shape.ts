import type { Manager } from '../groups/manager.js';
import type { Gpus, InstanceTemplate, InstanceTemplates } from './instance-templates.js';
import type { MachineType, MachineTypes } from './machine-types.js';
import type { NodeSettings } from './node-settings.js';

/** A group's next machine, once the group's own settings have overridden its template. */
export interface Shape {
  readonly template: InstanceTemplate;
  readonly type: MachineType;
  readonly gpus: readonly Gpus[];
  readonly settings: NodeSettings;
  readonly zone: string;
}

export async function shapeOf(
  manager: Manager,
  templates: InstanceTemplates,
  types: MachineTypes,
  signal: AbortSignal,
): Promise<Shape> {
  const { address, flexibleTypes, zones } = manager;
  const [zone = address.location] = zones;
  const template = await templates.get(manager.template, signal);
  const names = flexibleTypes.length > 0 ? flexibleTypes : [template.machineType];
  const choices = await Promise.all(
    names.map((name) => types.get({ project: address.project, location: zone }, name, signal)),
  );
  // Google may pick any of them, and a pod that fits the smallest fits the rest.
  const type = choices.reduce((a, b) =>
    (b.cores - a.cores || b.memoryMiB - a.memoryMiB) < 0 ? b : a,
  );
  const attached = template.gpus.length > 0 ? template.gpus : type.gpus;
  const gpus = attached.filter((it) => it.type.startsWith('nvidia-'));
  return { template, type, gpus, zone, settings: manager.nodeSettings ?? template.nodeSettings };
}
