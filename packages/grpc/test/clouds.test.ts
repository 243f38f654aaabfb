import { status } from '@grpc/grpc-js';
import { describe, expect, it } from '@jest/globals';
import { createGceProvider } from '@nodegroups/gce';
import { FakeGce, ManualClock } from '@nodegroups/testing';
import { GENERATIONS } from './support/client.js';
import { CLOUDS } from './support/clouds.js';
import { refusal, serveForTest } from './support/set-up.js';

const GROUPS = [
  { name: 'web', cores: 2, size: 3, bounds: '1:9' },
  { name: 'batch', cores: 8, price: 0.25 },
];
const DEADLINE_MS = 100_000;

describe.each(CLOUDS)('on %s', (_name, Cloud) => {
  async function setUp(generation = 'new') {
    const clock = new ManualClock();
    const cloud = new Cloud({ groups: GROUPS, clock });
    const provider = await clock.run(cloud.createProvider());
    const served = await serveForTest(provider, { clock, generation });

    /** Lets the server's time pass, a little at a time, until it has answered. */
    async function answerOf(call) {
      const outcome = refusal(call);
      let answer;
      void served.nextEvent('rpc').then((event) => (answer = event));
      while (!answer) await clock.advance(100);
      return { ...answer, code: (await outcome).code };
    }
    return { clock, cloud, answerOf, ...served };
  }

  describe.each(GENERATIONS)('the %s generation of client', (generation) => {
    it('sizes up, prices and wakes an empty group, then deletes one of its machines', async () => {
      const { client, clock, cloud } = await setUp(generation);
      const template = await client.template('batch');
      expect(template.status.capacity.cpu).toEqual({ string: '8' });
      expect(await client.nodePrice(template.metadata, 2)).toBeCloseTo(0.5);

      await clock.run(client.call('NodeGroupIncreaseSize', { id: 'batch', delta: 2 }));
      await clock.advance(60_000);
      await client.call('Refresh');
      const [first, second] = cloud.running('batch');
      expect(await client.instances('batch')).toMatchObject([
        { id: first, status: { instanceState: 'instanceRunning' } },
        { id: second, status: { instanceState: 'instanceRunning' } },
      ]);
      const owner = await client.call('NodeGroupForNode', { node: { providerID: second } });
      expect(owner.nodeGroup.id).toBe('batch');

      await clock.run(client.deleteNodes('batch', [second]));
      expect(cloud.removed()).toEqual([second]);
      expect([cloud.target('batch'), await client.targetSize('batch')]).toEqual([1, 1]);
    });
  });

  it("shows a stock-out with the cloud's code, and clears it on a plain delete", async () => {
    const { client, clock, cloud } = await setUp();
    const working = cloud.running('web');
    cloud.runOutOfCapacity('web');
    await clock.run(client.call('NodeGroupIncreaseSize', { id: 'web', delta: 2 }));
    await clock.advance(20_000);
    await client.call('Refresh');

    const failed = (await client.instances('web')).filter(({ status }) => status.errorInfo);
    const errorInfo = { errorCode: cloud.stockOutCode, instanceErrorClass: 1 };
    expect(failed).toMatchObject([{ status: { errorInfo } }, { status: { errorInfo } }]);
    await clock.run(
      client.deleteNodes(
        'web',
        failed.map(({ id }) => id),
      ),
    );
    await clock.advance(120_000);
    expect(cloud.target('web')).toBe(3);
    expect(cloud.running('web')).toEqual(working);
  });

  it.each([
    ['slow', (cloud) => (cloud.simulation.settings.latencyMs = 1.5 * DEADLINE_MS)],
    ['throttling', (cloud) => cloud.throttle()],
  ])('answers in time while the cloud is %s, and deletes nothing late', async (_how, spoil) => {
    const { client, clock, cloud, answerOf } = await setUp();
    await clock.advance(3_600_000);
    spoil(cloud);

    const refresh = await answerOf(client.call('Refresh'));
    expect(refresh.code).toBe(status.OK);
    expect(refresh.durationMs).toBeLessThan(5000);
    expect(await client.targetSize('web')).toBe(3);

    const deletion = await answerOf(client.deleteNodes('web', [cloud.running('web')[0]]));
    expect([status.DEADLINE_EXCEEDED, status.RESOURCE_EXHAUSTED]).toContain(deletion.code);
    expect(deletion.durationMs).toBeLessThan(DEADLINE_MS);

    cloud.simulation.clearFaults();
    cloud.simulation.settings.latencyMs = 0;
    await clock.advance(600_000);
    await clock.run(client.call('NodeGroupIncreaseSize', { id: 'web', delta: 1 }));
    expect(cloud.removed()).toEqual([]);
    expect(cloud.target('web')).toBe(4);
  });

  if (!new Cloud({ groups: [] }).hasPriceList) return;
  it('finds a price cached that was too slow for the call before', async () => {
    const { client, clock, cloud, answerOf } = await setUp();
    const node = (await client.template('batch')).metadata;
    cloud.simulation.settings.latencyMs = DEADLINE_MS;
    expect((await answerOf(client.nodePrice(node, 1))).code).toBe(status.DEADLINE_EXCEEDED);
    await clock.advance(5 * DEADLINE_MS);
    expect(await client.nodePrice(node, 1)).toBeCloseTo(0.25);
  });
});

it("hides the machines of Google's standby pool, which the client would delete, and no other", async () => {
  const clock = new ManualClock();
  const gce = new FakeGce({ clock });
  const properties = { standbyPolicy: { mode: 'SCALE_OUT_POOL' } };
  gce.addManagedInstanceGroup({ name: 'pooled', targetSize: 2, properties });
  gce.addManagedInstanceGroup({ name: 'plain', targetSize: 1 });
  const [inPool, running] = gce.machines('pooled').map(({ id }) => id);
  const stopped = gce.machines('plain')[0].id;
  for (const id of [inPool, stopped]) gce.act(id, 'stop');
  const nodes = ['0:5:pooled', '0:5:plain'];
  const provider = await clock.run(createGceProvider({ ...gce.connection, clock, nodes }));
  const { client } = await serveForTest(provider, { clock });
  const ownerOf = async (providerID) =>
    (await client.call('NodeGroupForNode', { node: { providerID } })).nodeGroup.id;

  for (const power of ['stopping', 'off']) {
    expect(provider.nodeGroup('plain').nodes()).toMatchObject([{ power }]);
    expect(await client.instances('pooled')).toMatchObject([{ id: running }]);
    expect(await client.instances('plain')).toMatchObject([{ id: stopped }]);
    expect(await Promise.all([inPool, running, stopped].map(ownerOf))).toEqual([
      '',
      'pooled',
      'plain',
    ]);
    await clock.advance(60_000);
    await clock.run(provider.refresh({ force: true }));
  }
});
