import { CHANGES } from './group-changes.js';
import { managerJson, memberJson } from './json.js';
import type { Operations } from './operations.js';
import { notFound, PAGING, pageOf, type Request, type Route } from './protocol.js';
import type { SimulatedGroup } from './simulated-group.js';
import type { World } from './world.js';

const GROUPS = '/((?:zones|regions)/[^/]+)/instanceGroupManagers';

export function groupRoutes(
  world: World,
  groups: ReadonlySet<SimulatedGroup>,
  operations: Operations,
): Route[] {
  const { settings } = world;
  const inPlace = (place = '') => [...groups].filter((group) => group.place === place);
  function find({ parts: [place, name] }: Request): SimulatedGroup {
    const group = inPlace(place).find((it) => it.name === name);
    if (group) return group;
    throw notFound(`projects/${settings.project}/${place}/instanceGroupManagers/${name}`);
  }
  const route = (method: string, pattern: string, permission: string) => ({
    pattern: new RegExp(`^${pattern}$`),
    operation: `instanceGroupManagers.${method}`,
    permission: `compute.instanceGroupManagers.${permission}`,
  });
  const onGroup = (method: string, permission: string) =>
    method === 'patch'
      ? route(method, `PATCH ${GROUPS}/([^/]+)`, permission)
      : route(method, `POST ${GROUPS}/([^/]+)/${method}`, permission);

  const changes = Object.entries(CHANGES).map(([method, [change, ...fields]]): Route => ({
    ...onGroup(method, 'update'),
    write: true,
    takes: ['requestId', ...fields],
    run(request) {
      const group = find(request);
      const act = change(group, request.body, world);
      return operations.start(group, method, request, () => {
        const from = group.staying.length;
        try {
          act();
        } finally {
          const to = group.staying.length;
          if (to !== from) world.resizes.push({ group: group.name, from, to });
        }
      });
    },
  }));

  return [
    ...changes,
    {
      ...route('list', `GET ${GROUPS}`, 'list'),
      takes: PAGING,
      run: (request) =>
        pageOf(inPlace(request.parts[0]), request, settings.pageSize, (it) =>
          managerJson(world, it),
        ),
    },
    {
      ...route('get', `GET ${GROUPS}/([^/]+)`, 'get'),
      run: (request) => managerJson(world, find(request)),
    },
    {
      ...onGroup('listManagedInstances', 'get'),
      takes: PAGING,
      run(request) {
        const { members, properties } = find(request).shown('machines');
        const [paging, size] =
          properties.listManagedInstancesResults === 'PAGINATED'
            ? [request, settings.pageSize]
            : [{ ...request, query: new URLSearchParams() }, Infinity];
        return pageOf(members, paging, size, (it) => memberJson(world, it), 'managedInstances');
      },
    },
    {
      ...onGroup('listPerInstanceConfigs', 'get'),
      takes: PAGING,
      run(request) {
        const configs = find(request)
          .shown('machines')
          .configs.map((name) => ({ name, status: 'EFFECTIVE' }));
        return pageOf(configs, request, settings.pageSize, (it) => it);
      },
    },
  ];
}
