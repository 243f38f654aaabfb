// What a project has besides its groups: VMs, templates, machine types and quotas.
import type { FakeGceMachineType } from './catalogue.js';
import {
  DEFAULT_DISK_GB,
  DEFAULT_MACHINE_TYPE,
  templateJson,
  unlessEmpty,
  vmJson,
} from './json.js';
import { invalid, notFound, PAGING, pageOf, type Route } from './protocol.js';
import type { MemberRecord } from './records.js';
import type { SimulatedGroup } from './simulated-group.js';
import type { World } from './world.js';

function machineTypeJson({ accelerators = {}, architecture, ...type }: FakeGceMachineType): object {
  const attached = Object.entries(accelerators).map(
    ([guestAcceleratorType, guestAcceleratorCount]) => ({
      guestAcceleratorType,
      guestAcceleratorCount,
    }),
  );
  return {
    kind: 'compute#machineType',
    ...type,
    architecture: architecture ?? 'X86_64',
    accelerators: unlessEmpty(attached),
  };
}

/** What one VM uses, by metric. One that is at rest keeps only its disk. */
function usageOf(world: World, { template: name, vm }: MemberRecord): Record<string, number> {
  const template = world.templates.get(name) ?? {};
  const kept = { INSTANCES: 1, DISKS_TOTAL_GB: template.bootDiskGb ?? DEFAULT_DISK_GB };
  const type = world.machineTypes.get(template.machineType ?? DEFAULT_MACHINE_TYPE);
  if (!type || vm?.status === 'TERMINATED' || vm?.status === 'SUSPENDED') return kept;

  const granted = (metric: string) => template.spot && world.quotas.get(metric) && metric;
  const [family = ''] = type.name.toUpperCase().split('-');
  const cpus =
    granted('PREEMPTIBLE_CPUS') || (/^(E2|N1)$/.test(family) ? 'CPUS' : `${family}_CPUS`);
  const usage = { ...kept, [cpus]: type.guestCpus, CPUS_ALL_REGIONS: type.guestCpus };
  const [gpu, count = 0] =
    Object.entries({ ...type.accelerators, ...template.accelerators })[0] ?? [];
  const gpus = `NVIDIA_${gpu?.split('-').at(-1)?.toUpperCase()}_GPUS`;
  return { ...usage, [granted(`PREEMPTIBLE_${gpus}`) || gpus]: count, GPUS_ALL_REGIONS: count };
}

export function projectRoutes(world: World, groups: ReadonlySet<SimulatedGroup>): Route[] {
  const { settings } = world;
  const vms = () =>
    [...[...groups].flatMap(({ record }) => record.members), ...world.strays].filter(
      ({ vm }) => vm,
    );
  function quotas(isGlobal: boolean): object[] {
    const usages = vms().map((vm) => usageOf(world, vm));
    return [...world.quotas]
      .filter(([metric]) => metric.endsWith('_ALL_REGIONS') === isGlobal)
      .map(([metric, limit]) => ({
        metric,
        limit,
        usage: usages.reduce((sum, usage) => sum + (usage[metric] ?? 0), 0),
      }));
  }
  const get = (operation: string, path: string, run: Route['run'], takes?: string[]): Route => ({
    pattern: new RegExp(`^GET ${path}$`),
    operation,
    permission: `compute.${operation}`,
    run,
    takes,
  });

  return [
    get('projects.get', '', () => ({ name: settings.project, quotas: quotas(true) })),
    get('regions.get', '/regions/([^/]+)', () => ({
      name: settings.region,
      zones: world.zones.map((zone) => world.link(`zones/${zone}`)),
      quotas: quotas(false),
    })),
    get('instanceTemplates.get', '/global/instanceTemplates/([^/]+)', ({ parts: [name = ''] }) => {
      const template = world.templates.get(name);
      if (template) return templateJson(world, name, template);
      throw notFound(`projects/${settings.project}/global/instanceTemplates/${name}`);
    }),
    get(
      'machineTypes.get',
      '/zones/([^/]+)/machineTypes/([^/]+)',
      ({ parts: [zone, name = ''] }) => {
        const type = world.machineTypes.get(name);
        if (type) return machineTypeJson(type);
        throw notFound(`projects/${settings.project}/zones/${zone}/machineTypes/${name}`);
      },
    ),
    get(
      'machineTypes.list',
      '/zones/([^/]+)/machineTypes',
      (request) =>
        pageOf([...world.machineTypes.values()], request, settings.pageSize, machineTypeJson),
      PAGING,
    ),
    get(
      'instances.list',
      '/zones/([^/]+)/instances',
      (request) => {
        const filter = request.query.get('filter') ?? 'name eq .*';
        const [, prefix] = /^name eq ([a-z0-9-]*)\.\*$/.exec(filter) ?? [];
        if (prefix === undefined) throw invalid(`The filter ${filter} is not simulated.`);
        const found = vms().filter(
          (it) => it.zone === request.parts[0] && it.name.startsWith(prefix),
        );
        return pageOf(found, request, settings.pageSize, (it) => vmJson(world, it));
      },
      [...PAGING, 'filter'],
    ),
  ];
}
