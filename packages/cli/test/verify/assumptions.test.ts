import { readFileSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import { nodegroups } from '../support/command.js';
import {
  agentPool,
  autoScaling,
  EMPTY,
  flexible,
  managedInstances,
  TAGS,
  uniform,
  vmsPool,
  when,
} from './set-up.js';

/** The rows of a page's table of assumptions. */
function documented(page: string) {
  const text = readFileSync(new URL(`../../../../docs/${page}`, import.meta.url), 'utf8');
  const [, table] = /### Assumptions\n[^|]*((?:\|.*\n)+)/.exec(text);
  return table
    .trim()
    .split('\n')
    .slice(2)
    .map((row) => {
      const [, id, claim, setting] = row.split('|').map((cell) => cell.trim());
      const [name, value] = setting.replaceAll('`', '').split(': ');
      const settings = { [name]: name === 'readLagMs' ? 25_000 : value !== 'false' };
      return { id: id.replaceAll('`', ''), claim, settings };
    });
}

function withAnEmptyZone(settings = {}) {
  const world = autoScaling(settings);
  world.cloud.runOutOfCapacity('scratch', { zone: 'us-east-1a' });
  return world;
}

const ETAGS = ['removal-changes-etag', 'patch-enforces-if-match'];
const FLEXIBLE = ['members-have-vms', 'expanded-list-has-models', 'shows-protection'];
const AZURE = documented('azure.md');
const AWS = documented('aws.md');
const GCE = documented('gce.md');
const GROUPS = [
  { kind: 'Uniform scale set', setUp: uniform, rows: AZURE, shows: ['read-lag', ...ETAGS] },
  {
    kind: 'Flexible scale set',
    setUp: flexible,
    rows: AZURE,
    shows: ['read-lag', ...ETAGS, ...FLEXIBLE],
  },
  { kind: 'VMs pool', setUp: vmsPool, rows: AZURE, shows: ['read-lag', 'delete-lowers-count'] },
  { kind: 'agent pool', setUp: agentPool, rows: AZURE, shows: [] },
  { kind: 'Auto Scaling group', setUp: withAnEmptyZone, rows: AWS, shows: AWS.map(({ id }) => id) },
  ...Object.entries({ zonal: {}, regional: { zones: ['us-central1-a', 'us-central1-b'] } }).map(
    ([scope, group]) => ({
      kind: `${scope} managed instance group`,
      setUp: (settings = {}) => managedInstances(settings, group),
      rows: GCE,
      shows: GCE.map(({ id }) => id),
    }),
  ),
];

const claims = (rows) => rows.map(({ id, claim }) => `${id}: ${claim}`).sort();

it("has a kind of group to show each of Azure's assumptions", () => {
  const shown = new Set(GROUPS.flatMap(({ rows, shows }) => (rows === AZURE ? shows : [])));
  expect(shown).toEqual(new Set(AZURE.map(({ id }) => id)));
});

describe.each(GROUPS)('verify, on the $kind', ({ kind, setUp, rows, shows }) => {
  it('tests what the docs list, passes, and changes no other group', async () => {
    const { cloud, neighbour, report, state } = setUp();
    const before = cloud.machines(neighbour);
    const { checks, having, ...rest } = await report();

    expect(rest).toMatchObject({ code: 0, kind, passed: true, restored: true });
    expect(claims(checks.filter(({ id }) => id !== 'life-cycle'))).toEqual(claims(rows));
    expect(new Set(having('confirmed'))).toEqual(new Set([...shows, 'life-cycle']));
    expect(checks.filter(({ outcome, reason }) => outcome !== 'confirmed' && !reason)).toEqual([]);
    expect(state()).toEqual(EMPTY);
    expect(cloud.machines(neighbour)).toEqual(before);
  });

  for (const { id, settings } of rows.filter((row) => shows.includes(row.id))) {
    it(`refutes ${id}, and nothing else, under ${JSON.stringify(settings)}`, async () => {
      const { clock, report, state } = setUp(settings);
      const { code, stderr, having } = await report();

      expect([code, having('refuted'), having('failed')]).toEqual([1, [id], []]);
      expect(stderr).toContain(`error: not as expected: ${id}\n`);
      await clock.advance(600_000);
      expect(state()).toEqual(EMPTY);
    });
  }
});

describe('a group that cannot show an assumption', () => {
  const LAUNCHES = ['terminates-launching', 'token-launches-once', 'short-launch-adds-no-target'];

  it.each([
    ['no zone is short', () => autoScaling(), LAUNCHES.slice(2), /a zone cannot fill/],
    [
      'it has a launch configuration',
      () => autoScaling({}, { launchConfiguration: true }),
      LAUNCHES,
      /UnsupportedOperation/,
    ],
    [
      'instances start and end at once',
      () => withAnEmptyZone({ operationMs: 0 }),
      ['terminates-launching', 'late-termination-lowers'],
      /too soon/,
    ],
    [
      'Azure Stack sends no ETag',
      () =>
        uniform(
          { cloud: 'AzureStackCloud' },
          { config: { apiVersions: { compute: '2020-06-01' } } },
        ),
      [...ETAGS, 'delete-lowers-count', ...FLEXIBLE],
      /an ETag/,
    ],
  ])('says why, where %s', async (_name, setUp, untested, reason) => {
    const { report, state } = setUp();
    const { code, checks, having } = await report();
    expect([code, state()]).toEqual([0, EMPTY]);
    expect(having('untested')).toEqual(untested);
    expect(checks.find(({ outcome }) => outcome === 'untested').reason).toMatch(reason);
  });
});

it('does not blame a refused batch for an instance that AWS reclaimed', async () => {
  const world = autoScaling();
  const { cloud, report, state } = world;
  when(
    world,
    () => cloud.calls.filter(({ operation }) => operation.includes('Terminate')).length > 1,
    () => cloud.evict(cloud.machines('scratch')[0].id),
  );
  const { code, checks } = await report();
  expect([code, checks[2].reason, state()]).toEqual([0, expect.stringMatching(/reclaimed/), EMPTY]);
});

describe('verify also passes', () => {
  it.each([
    ['an overprovisioning scale set', () => uniform({}, { properties: { overprovision: true } })],
    [
      'a scale set whose VMs are listed late',
      () => uniform({ laggingReads: 'machines', listingDelayMs: 5000 }),
    ],
    [
      'Azure China',
      () => flexible({ cloud: 'AzureChinaCloud' }, { config: { cloud: 'AzureChinaCloud' } }),
    ],
    ['a scale set whose record lags', () => uniform({ laggingReads: 'groups' })],
    ['a group that protects its instances', () => autoScaling({}, { protectNewInstances: true })],
    [
      'a group with weights',
      () => autoScaling({}, { maxSize: 40, overrides: [{ instanceType: 'm5.large', weight: 4 }] }),
    ],
    ['an endpoint that takes no batches', () => autoScaling({ batchTermination: false })],
  ])('on %s', async (_name, setUp) => {
    const { report, state } = setUp();
    expect([(await report()).passed, state()]).toEqual([true, EMPTY]);
  });

  it('with only the rights to read and resize', async () => {
    const { cloud, report, state } = autoScaling();
    cloud.fail({ status: 403, operation: /Protection|Tags|LaunchInstances/, times: Infinity });
    const { passed, checks } = await report();
    expect([passed, state(), cloud.groupSettings('scratch').tags]).toEqual([true, EMPTY, TAGS]);
    expect(checks[1]).toMatchObject({
      outcome: 'confirmed',
      reason: expect.stringMatching(/denied/),
    });
  });

  it.each(['azure', 'aws'])('with --simulate, on %s', async (name) => {
    const { code, stdout, stderr } = await nodegroups(
      `--simulate --cloud-provider ${name} verify gpu --yes`.split(' '),
    );
    expect(code).toBe(0);
    expect(stderr).toMatch(
      /machines of \S+ in "gpu", 2 at a time at most\.\n.*up to \$\d+\.\d\d an hour/,
    );
    expect(stdout).toMatch(/^((confirmed|untested) +[a-z-]+: .*\n){8}"gpu" is empty again\.\n$/);
  });
});
