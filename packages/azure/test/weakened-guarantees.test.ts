import { describe, expect, it } from '@jest/globals';
import { KINDS } from './kinds.js';
import { oneScaleSet, simulate } from './set-up.js';

const READER = { actions: ['*/read'] };
const SCALE_SETS = 'Microsoft.Compute/virtualMachineScaleSets';
const CHECKED = { checkPermissions: true };

const warningEvents = (events) => events.filter(({ type }) => type === 'warning');

describe('a setting that weakens a guarantee', () => {
  it.each(['enableVMSSEtag', 'enableFastDeleteOnFailedProvisioning', 'enableDetailedCSEMessage'])(
    "is the group's warning from the start: %s off",
    async (key) => {
      const { group, events } = await oneScaleSet({ config: { [key]: false } });

      expect(group.health.warnings).toEqual([expect.stringMatching(`^${key} .* is off`)]);
      expect(warningEvents(events)).toMatchObject([{ groupId: 'pool' }]);
    },
  );

  it('includes a cloud that sends no ETags', async () => {
    const { azure, start } = simulate();
    azure.addScaleSet({ name: 'pool' });
    azure.rewriteReplies({ times: Infinity }, (body) => body.replaceAll('"etag"', '"other"'));

    const provider = await start({ nodes: ['0:5:pool'] });

    expect(provider.nodeGroup('pool').health.warnings).toEqual([
      expect.stringContaining('Azure sends no ETag'),
    ]);
  });
});

describe.each(KINDS)('the rights to $kind', ({ add }) => {
  async function warningsUnder(roles) {
    const { azure, start, writes } = simulate({ roles });
    const id = add(azure, 'first', 'Standard_D4s_v5');
    const provider = await start({ ...CHECKED, nodes: [`0:5:${id}`] });
    expect(writes()).toEqual([]);
    return provider.nodeGroup(id).health.warnings;
  }

  it('are all there for a contributor', async () => {
    const contributor = { actions: ['*'], notActions: ['Microsoft.Authorization/*/Write'] };
    expect(await warningsUnder([contributor])).toEqual([]);
  });

  it('are named at the start where a reader lacks them', async () => {
    expect(await warningsUnder([READER])).toEqual(
      expect.arrayContaining([
        expect.stringMatching(/^it cannot grow: no role allows Microsoft\..*\/write$/),
        expect.stringMatching(/^its VMs cannot be deleted: no role allows Microsoft\..*delete/),
      ]),
    );
  });
});

describe('the check of rights', () => {
  async function manySets(count, settings = {}) {
    const world = simulate(settings);
    const names = Array.from({ length: count }, (_, index) => `set${index}`);
    for (const name of names) world.azure.addScaleSet({ name, capacity: 1 });
    const nodes = names.map((name) => `0:5:${name}`);
    return { ...world, open: (options = CHECKED) => world.start({ ...options, nodes }) };
  }
  const warningsOf = (provider) => provider.nodeGroups().map(({ health }) => health.warnings);

  it('costs one call for all groups, once, and none unless asked for', async () => {
    const { clock, open, callsTo } = await manySets(20);
    await open({});
    expect(callsTo('permissions.list')).toEqual([]);

    const provider = await open();
    await clock.advance(3_600_000);
    await clock.run(provider.refresh({ force: true }));
    expect(callsTo('permissions.list')).toHaveLength(1);
  });

  it('asks about only a few sets one by one, and says that it is unsure of the rest', async () => {
    const { open, callsTo } = await manySets(20, { roles: [READER] });

    const firstWarnings = warningsOf(await open()).map(([first]) => first);

    expect(callsTo('permissions.list')).toHaveLength(5);
    expect(firstWarnings.filter((it) => it.startsWith('it cannot grow'))).toHaveLength(4);
    expect(firstWarnings.filter((it) => it.startsWith('unless it has a role'))).toHaveLength(16);
  });

  it("counts a set's own role, and one role's right that another leaves out", async () => {
    const roles = [
      { actions: ['*'], notActions: [`${SCALE_SETS}/write`] },
      { actions: [`${SCALE_SETS.toLowerCase()}/*`], on: 'set0' },
    ];
    const { open } = await manySets(2, { roles, pageSize: 1 });

    expect(warningsOf(await open())).toEqual([
      [],
      [`it cannot grow: no role allows ${SCALE_SETS}/write`],
    ]);
  });

  it('drops the warning once the role is given', async () => {
    const { azure, clock, open } = await manySets(1, { roles: [READER] });
    const provider = await open();
    expect(warningsOf(provider)[0]).toHaveLength(2);

    azure.settings.roles = [READER, { actions: [`${SCALE_SETS}/*`] }];
    await clock.advance(20 * 60_000);
    await clock.run(provider.refresh());

    expect(warningsOf(provider)).toEqual([[]]);
  });

  const filter = { operation: 'permissions.list', times: Infinity };
  it.each([
    ['denied', (azure) => azure.fail({ ...filter, status: 403 })],
    ['throttled', (azure) => azure.fail({ ...filter, status: 429, retryAfterSeconds: 600 })],
    ['failing', (azure) => azure.fail({ ...filter, status: 503 })],
    ['never answered', (azure) => azure.hangNextReply(filter)],
    ['answered with nonsense', (azure) => azure.rewriteReplies(filter, () => '{}')],
  ])('warns once, and neither fails nor holds up a start, when it is %s', async (_how, spoil) => {
    const { azure, clock, open, events, callsTo } = await manySets(40);
    spoil(azure);

    const opening = open();
    while (callsTo('permissions.list').length === 0) await clock.advance(0);
    await clock.advance(3000);
    const provider = await opening;

    expect(warningsOf(provider)).toEqual(Array.from({ length: 40 }, () => []));
    expect(warningEvents(events)).toMatchObject([
      { message: expect.stringContaining('Microsoft.Authorization/permissions/read') },
    ]);
  });
});
