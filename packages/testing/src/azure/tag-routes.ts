// Resource Manager's own calls for tags, which serve every kind of resource.
import { type ArmReply, type ArmRequest, bodyOf, invalidParameter, notFound, page } from './arm.js';
import type { Parts } from './pools/parts.js';
import type { Route } from './router.js';
import type { ScaleSets } from './scale-sets.js';
import { isUniform } from './vm.js';
import type { World } from './world.js';

type Tags = Readonly<Record<string, string>>;

interface Tagged {
  readonly id: string;
  readonly tags: Tags | undefined;
  retag(tags: Tags): void;
}

const BY_TAG = /^tagName eq '([^']+)'(?: and tagValue eq '([^']*)')?$/;
const MOST_TAGS = 50;

export function assertTagsFit(tags: Tags): void {
  const entries = Object.entries(tags);
  if (entries.length > MOST_TAGS)
    throw invalidParameter('tags', `A resource has at most ${MOST_TAGS} tags.`);
  if (
    entries.some(
      ([name, value]) => /[<>%&\\?/]/.test(name) || name.length > 512 || value.length > 256,
    )
  )
    throw invalidParameter('tags', 'A tag has a reserved character, or is too long.');
}

export function tagRoutes(world: World, sets: ScaleSets, parts: Parts): Route[] {
  const { fleet, settings, computePath, groupPath } = world;
  const path = '/{scope*}/providers/Microsoft.Resources/tags/default';

  // A uniform set's VMs are no resources of their own.
  const all = (lagMs: number): Tagged[] => [
    ...parts.records.all(lagMs).map(({ id, tags }): Tagged => ({
      id,
      tags,
      retag: (it) => parts.records.update(id, { tags: it }),
    })),
    ...sets.records.all(lagMs).map(({ name, tags }): Tagged => ({
      id: sets.idOf(name),
      tags,
      retag: (it) => sets.retag(name, it),
    })),
    ...fleet
      .all(lagMs)
      .filter((vm) => !isUniform(vm))
      .map((vm): Tagged => ({
        id: `${computePath}/${vm.path}`,
        tags: vm.tags,
        retag: (tags) => fleet.update(vm, { tags }),
      })),
  ];
  const find = (request: ArmRequest): Tagged => {
    const scope = `/${request.param('scope')}`.toLowerCase();
    const found = all(0).find(({ id }) => id.toLowerCase() === scope);
    if (!found) throw notFound(request.param('scope'));
    return found;
  };

  const list = (request: ArmRequest): ArmReply => {
    const [, name, value] = BY_TAG.exec(request.url.searchParams.get('$filter') ?? '') ?? [];
    if (name === undefined)
      throw invalidParameter('$filter', 'The simulation lists resources only by a tag.');
    const tagged = all(settings.readLagMs).filter(
      ({ tags = {} }) => Object.hasOwn(tags, name) && (value ?? tags[name]) === tags[name],
    );
    // As ARM does for this filter, it leaves the tags out.
    return page(request, settings.pageSize, tagged, {
      keyOf: ({ id }) => id,
      render: ({ id }) => ({ id }),
    });
  };

  const update = (request: ArmRequest): ArmReply => {
    const resource = find(request);
    const { operation, properties } = bodyOf<{ operation: string; properties: { tags?: Tags } }>(
      request,
    );
    const given = properties?.tags ?? {};
    const kept = Object.entries(resource.tags ?? {}).filter(
      ([name, value]) => given[name] !== value,
    );
    const tags = new Map([
      ['Merge', { ...resource.tags, ...given }],
      ['Delete', Object.fromEntries(kept)],
      ['Replace', given],
    ]).get(operation ?? '');
    if (!tags) throw invalidParameter('operation', 'It must be Merge, Delete or Replace.');
    assertTagsFit(tags);
    resource.retag(tags);
    return { status: 200, body: { properties: { tags } } };
  };

  return [
    {
      operation: 'resources.listByResourceGroup',
      pattern: `GET ${groupPath}/resources`,
      handle: list,
    },
    {
      operation: 'tags.getAtScope',
      pattern: `GET ${path}`,
      handle: (request) => ({
        status: 200,
        body: { properties: { tags: find(request).tags ?? {} } },
      }),
    },
    { operation: 'tags.updateAtScope', pattern: `PATCH ${path}`, handle: update },
  ];
}
