import { describe, expect, it } from '@jest/globals';
import { PLAIN_CLOUDS } from './support/plain.js';
import { ON_FREE_PORTS, whenServing } from './support/serving.js';

/** The server's share of Cluster Autoscaler's default deadline, in simulated time. */
const DEADLINE_MS = 4500;
const [ec2, azureVms] = PLAIN_CLOUDS;

async function serving({ setUp }, more = '') {
  const setting = setUp(more);
  const { clock } = setting;
  const command = setting.start('serve', '--log-level', 'debug', ...ON_FREE_PORTS);
  const { client, log } = await clock.run(whenServing(command));
  return {
    ...setting,
    client,
    grow: (delta) => clock.run(client.call('NodeGroupIncreaseSize', { id: 'runners', delta })),
    remove: (ids) => clock.run(client.deleteNodes('runners', ids)),
    async later() {
      await clock.advance(30_000);
      await clock.run(client.call('Refresh'));
      return client.instances('runners');
    },
    slowest: () => Math.max(...log().flatMap((it) => (it.method ? it.durationMs : []))),
  };
}

const failedOf = (instances) => instances.filter(({ status }) => status.errorInfo);

describe.each(PLAIN_CLOUDS)('serve on $name', (kind) => {
  it('wakes an empty group, and deletes the machine named, each within the deadline', async () => {
    const { client, clock, cloud, grow, remove, later, ids, slowest } = await serving(kind);
    const template = await clock.run(client.template('runners'));
    expect(template.status.capacity.cpu).toEqual({ string: '2' });

    await grow(2);
    expect(await client.targetSize('runners')).toBe(2);
    const running = { status: { instanceState: 'instanceRunning' } };
    expect(await later()).toMatchObject([running, running]);
    const [doomed, kept] = ids();
    const owner = await client.call('NodeGroupForNode', { node: { providerID: doomed } });
    expect(owner.nodeGroup.id).toBe('runners');

    // Reads do not show this machine yet, and the delete must not wait for them.
    await grow(1);
    await remove([doomed]);
    expect(cloud.removals).toMatchObject([{ id: doomed }]);
    expect([ids().length, ids()[0], await client.targetSize('runners')]).toEqual([2, kept, 2]);
    expect(slowest()).toBeGreaterThan(0);
    expect(slowest()).toBeLessThan(DEADLINE_MS);
  });

  it("shows a stock-out with the cloud's code, and clears it on a delete", async () => {
    const { client, cloud, grow, remove, later, ids, slowest } = await serving(kind);
    cloud.runOutOfCapacity('runners', { available: 1 });
    await grow(3);

    const failed = failedOf(await later());
    const status = { errorInfo: { errorCode: kind.stockOut, instanceErrorClass: 1 } };
    expect(failed).toMatchObject([{ status }, { status }]);
    await remove(failed.map(({ id }) => id));

    expect(await later()).toMatchObject([{ id: ids()[0] }]);
    expect([ids().length, await client.targetSize('runners')]).toEqual([1, 1]);
    expect(slowest()).toBeLessThan(DEADLINE_MS);
  });
});

it.each([
  ['EC2', ec2, ''],
  ['Azure, after every offer', azureVms, '    zones: [1, 2]\n'],
])('serve shows an increase that gets nothing on %s as placeholders', async (_name, kind, more) => {
  const { client, cloud, grow, remove, later } = await serving(kind, more);
  cloud.runOutOfCapacity('runners');
  await grow(2);

  const failed = failedOf(await client.instances('runners'));
  expect(failed.map(({ status }) => status.errorInfo.errorCode)).toEqual(
    Array(2).fill(kind.stockOut),
  );
  await remove(failed.map(({ id }) => id));
  expect([await later(), await client.targetSize('runners')]).toEqual([[], 0]);
  expect(cloud.machines('runners')).toEqual([]);
});
