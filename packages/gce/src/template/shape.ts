import type { Manager } from '../groups/manager.js';
import type { Gpus, InstanceTemplate, InstanceTemplates } from './instance-templates.js';
import type { MachineType, MachineTypes } from './machine-types.js';
import { type NodeSettings, toNodeSettings } from './node-settings.js';

/** A group's next machine, once the group's own settings have overridden its template. */
export interface Shape {
  readonly template: InstanceTemplate;
  readonly type: MachineType;
  readonly gpus: readonly Gpus[];
  readonly settings: NodeSettings;
  readonly zone: string;
}

export const countOf = (gpus: readonly Gpus[]): number =>
  gpus.reduce((sum, { count }) => sum + count, 0);

/**
 * Google may pick any of a flexible group's types, so a pod must fit them all. The one with the fewest
 * cores lends its name, and need not have the least memory or the fewest GPUs.
 */
function leastOf(types: readonly MachineType[]): MachineType {
  const least = (compare: (a: MachineType, b: MachineType) => number) =>
    types.reduce((a, b) => (compare(b, a) < 0 ? b : a));
  return {
    ...least((a, b) => a.cores - b.cores || a.memoryMiB - b.memoryMiB),
    memoryMiB: least((a, b) => a.memoryMiB - b.memoryMiB).memoryMiB,
    gpus: least((a, b) => countOf(a.gpus) - countOf(b.gpus)).gpus,
  };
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
  const type = leastOf(choices);
  const attached = template.gpus.length > 0 ? template.gpus : type.gpus;
  const gpus = attached.filter((it) => it.type.startsWith('nvidia-'));
  const settings = toNodeSettings(template.nodeMetadata, manager.nodeMetadata);
  return { template, type, gpus, zone, settings };
}
