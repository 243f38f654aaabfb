import { describe, expect, it } from '@jest/globals';
import { idsOf, setUp, urlOf, ZONES } from './set-up.js';

const REGION = 'regions/us-central1';

function prepare(gce) {
  gce.addManagedInstanceGroup({ name: 'pool-a', targetSize: 1 });
  gce.addManagedInstanceGroup({ name: 'pool-b', zone: ZONES[1] });
  gce.addManagedInstanceGroup({ name: 'pool-wide', zones: ZONES });
  gce.addManagedInstanceGroup({ name: 'pool-a', zone: 'us-central1-c' });
  gce.addManagedInstanceGroup({ name: 'pool' });
}
const open = (options) =>
  setUp({}, { prepare, settings: { pageSize: 1 }, options: { nodes: [], ...options } });
const boundsOf = ({ provider }) =>
  Object.fromEntries(provider.nodeGroups().map((it) => [it.id, `${it.minSize}:${it.maxSize}`]));

describe('a named group', () => {
  it.each([
    urlOf('pool-b', 'zones/us-central1-b'),
    'https://content.googleapis.com/compute/v1/projects/simulated/zones/us-central1-b/instanceGroups/pool-b',
    'projects/simulated/zones/us-central1-b/instanceGroupManagers/pool-b',
  ])('needs no project or zone beside %s', async (name) => {
    const { group } = await open({ nodes: [`0:3:${name}`], project: undefined, region: undefined });
    expect([group.id, group.url, group.zones, group.regional]).toEqual([
      name,
      urlOf('pool-b', 'zones/us-central1-b'),
      [ZONES[1]],
      false,
    ]);
  });

  it('may be regional', async () => {
    const { group } = await open({ nodes: ['0:3:pool-wide'] });
    expect([group.url, group.zones, group.regional]).toEqual([
      urlOf('pool-wide', REGION),
      ZONES,
      true,
    ]);
  });

  it('is skipped with the reason, and costs no other, if it cannot be told or found', async () => {
    const names = [
      'workers',
      'pool-a',
      urlOf('workers'),
      'absent',
      urlOf('workers', 'zones/us-central1-z'),
      urlOf('workers').replace('simulated', 'simulatde'),
    ];
    const { provider } = await open({ nodes: names.map((name) => `0:3:${name}`) });
    expect(idsOf(provider.nodeGroups())).toEqual(['workers']);
    const reasons = new Map(provider.skipped.map(({ id, reason }) => [id, reason.message]));
    expect(names.slice(1).map((name) => reasons.get(name))).toEqual(
      [
        /could be any of .*-a\/.*-c\//,
        /known as "workers"/,
        /no group/,
        /Unknown zone/,
        /not found/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
  });

  it('says where it was looked for, and is taken up once it is there', async () => {
    const options = { region: undefined, zones: [ZONES[1]!] };
    const { gce, provider, after } = await setUp({}, { options });
    const message = expect.stringContaining('simulated has no group "workers" in us-central1-b:');
    expect(provider.skipped).toEqual([{ id: 'workers', reason: { code: 'not-found', message } }]);
    gce.addManagedInstanceGroup({ name: 'workers', zone: ZONES[1] });
    await after();
    expect([idsOf(provider.nodeGroups()), provider.skipped]).toEqual([['workers'], []]);
  });

  it.each([
    [{ region: undefined, zones: ['us-central1-z'] }, /Unknown zone/],
    [{ region: 'us-central9' }, /Unknown region/],
  ])('blames the config for the place %j', async (options, pattern) => {
    const error = { code: 'invalid-config', message: expect.stringMatching(pattern) };
    await expect(setUp({}, { options })).rejects.toMatchObject(error);
  });

  it('never passes to a namesake in another zone', async () => {
    const { gce, provider, after } = await setUp();
    gce.addManagedInstanceGroup({ name: 'workers', zone: ZONES[1], targetSize: 2 });
    await after();
    expect(provider.nodeGroup('workers').targetSize).toBe(0);
    gce.removeGroup('us-central1-a/workers');
    await after();
    expect(provider.nodeGroups()).toEqual([]);
  });
});

describe('discovery', () => {
  const autoDiscovery = ['mig:namePrefix=pool,min=1,max=4'];

  it("searches only the zones given, and uses Cluster Autoscaler's ids", async () => {
    const scene = await open({ autoDiscovery, zones: [ZONES[0]], region: undefined });
    expect(boundsOf(scene)).toEqual({ [urlOf('pool-a')]: '1:4' });
    const ignored = scene.events.filter(({ type }) => type === 'group-ignored');
    expect(ignored).toMatchObject([{ groupId: urlOf('pool') }, { groupId: urlOf('workers') }]);
  });

  it("searches a region's zones and its regional groups, and lets a named group win", async () => {
    expect(boundsOf(await open({ autoDiscovery, nodes: ['0:9:pool-b'] }))).toEqual({
      [urlOf('pool-a')]: '1:4',
      [urlOf('pool-a', 'zones/us-central1-c')]: '1:4',
      [urlOf('pool-wide', REGION)]: '1:4',
      'pool-b': '0:9',
    });
  });

  it('does not bring back an unregistered group under another id', async () => {
    const { provider, after } = await open({ autoDiscovery, nodes: ['0:9:pool-b'] });
    provider.unregisterNodeGroup('pool-b');
    await after();
    expect(idsOf(provider.nodeGroups()).join()).not.toContain('pool-b');
  });

  it('takes the prefix as a regular expression, which it never sends', async () => {
    const { provider, gce, after } = await open({
      autoDiscovery: [' mig:max=2, namePrefix=p.*-w '],
    });
    await after();
    expect(idsOf(provider.nodeGroups())).toEqual([urlOf('pool-wide', REGION)]);
    expect(gce.calls.map(({ url }) => url).join()).not.toContain('filter');
  });

  it('keeps every group when a listing is denied in one zone, or fails in all', async () => {
    const { provider, gce, after } = await open({ autoDiscovery });
    gce.fail({ name: 'zones/us-central1-b', status: 403 });
    await expect(after()).rejects.toMatchObject({ code: 'permission-denied' });
    gce.fail({ operation: /\.list$/, status: 503, times: Infinity });
    await expect(after()).rejects.toMatchObject({ code: 'unavailable' });
    expect(provider.nodeGroups()).toHaveLength(4);
  });
});

it("does not list an idle group's members each minute, and still sees a change", async () => {
  const { gce, provider, group, run, clock } = await setUp({ targetSize: 1 });
  const pass = () => clock.advance(61_000).then(() => run(provider.refresh()));
  await pass();
  expect(new Set(gce.calls.map(({ operation }) => operation))).toEqual(
    new Set(['instanceGroupManagers.list']),
  );
  gce.resize('workers', 2);
  await pass();
  expect(group.nodes()).toMatchObject([{ state: 'running' }, { state: 'running' }]);
});

it("warns of Google's own autoscaler", async () => {
  const { group } = await setUp({ properties: { status: { autoscaler: 'link' } } });
  expect(group.health.warnings).toEqual([expect.stringContaining("Google's autoscaler")]);
});

it.each([
  [{ autoDiscovery: ['asg:tag=a'] }, /form mig:namePrefix/],
  [{ autoDiscovery: ['mig:namePrefix=,max=1'] }, /form mig:namePrefix/],
  [{ autoDiscovery: ['mig:namePrefix=a,max=1,zone=b'] }, /form mig:namePrefix/],
  [{ autoDiscovery: ['mig:namePrefix=a,max=0'] }, /at least 1/],
  [{ autoDiscovery: ['mig:namePrefix=a,min=2,max=1'] }, /above the maximum/],
  [{ autoDiscovery: ['mig:namePrefix=(,max=1'] }, /no regular expression/],
  [{ autoDiscovery: ['mig:namePrefix=a,max=1'], region: undefined }, /needs a place/],
  [{ nodes: ['0:1:web'], project: undefined }, /needs a project/],
  [{ nodes: ['0:1:../web?x'] }, /neither a group's name nor its URL/],
  [{ project: 'My Project' }, /project must be a project's id/],
  [{ zones: ['us-central1'] }, /must be a zone/],
  [{ zones: 'us-central1-a' }, /zones must be/],
  [{ zone: 'us-central1-a' }, /give zone as zones/],
  [{ region: 'us-central1-a' }, /must be a region/],
  [{ endpoint: 'http://gce.invalid' }, /https URL$/],
  [{ auth: {} }, /auth must be/],
  [{ readLagMs: -1 }, /readLagMs/],
])('refuses %j', async (options, message) => {
  await expect(open(options)).rejects.toThrow(message);
});

it('finds the groups of each prefix in a choice of them', async () => {
  const { provider } = await open({ autoDiscovery: ['mig:namePrefix=work|pool-w,max=1'] });
  expect(idsOf(provider.nodeGroups())).toEqual([urlOf('pool-wide', REGION), urlOf('workers')]);
});

it("lets one zone's outage cost only its own groups, and drops none of them", async () => {
  const { gce, provider, after } = await open({ autoDiscovery: ['mig:namePrefix=pool-,max=4'] });
  const errors = () => provider.nodeGroups().map((it) => [it.zones.join(), it.health.error?.code]);
  const before = errors();
  const end = gce.fail({ name: `zones/${ZONES[1]}`, status: 503, times: Infinity });
  gce.resize('pool-wide', 2);
  await after();
  expect(errors()).toEqual(
    before.map(([zones]) => [zones, zones === ZONES[1] ? 'unavailable' : undefined]),
  );
  expect(provider.nodeGroup(urlOf('pool-wide', REGION)).targetSize).toBe(2);
  end();
  await after();
  expect(errors()).toEqual(before);
});
