import { once } from 'node:events';
import { connect } from 'node:tls';
import { describe, expect, it } from '@jest/globals';
import { CloudError } from '@nodegroups/core';
import { makeAuthority } from '../../grpc/test/support/certificates.js';
import { scratchFile } from './support/command.js';
import { onMemoryCloud } from './support/memory.js';
import { ON_FREE_PORTS, whenServing } from './support/serving.js';

async function serving(...args: string[]) {
  const setting = onMemoryCloud();
  return { ...setting, ...(await whenServing(setting.start('serve', ...ON_FREE_PORTS, ...args))) };
}

describe('serve', () => {
  it('lets Cluster Autoscaler scale a group, and logs the change', async () => {
    const { client, web, log } = await serving();
    await client.call('NodeGroupIncreaseSize', { id: 'web', delta: 2 });

    expect(web.target).toBe(5);
    expect(log()).toContainEqual({
      level: 'info',
      time: '2026-01-01T00:00:00.000Z',
      msg: 'target-changed',
      groupId: 'web',
      from: 3,
      to: 5,
      cause: 'write',
    });
    expect(log().map(({ level }) => level)).not.toContain('debug');
  });

  it('reports sizes, calls, throttling, staleness and failed launches as metrics', async () => {
    const { client, cloud, gpu, metrics } = await serving();
    gpu.stock = 0;
    await client.call('NodeGroupIncreaseSize', { id: 'gpu', delta: 2 });
    await cloud.clock.advance(60_000);
    await client.call('Refresh');
    cloud.refuse('resize', 'throttled', { retryAfterMs: 600_000 });
    await expect(client.call('NodeGroupIncreaseSize', { id: 'web', delta: 1 })).rejects.toThrow();
    await cloud.clock.advance(7000);

    expect(await metrics()).toEqual(
      expect.arrayContaining([
        'nodegroups_group_target_size{group="gpu"} 2',
        'nodegroups_group_max_size{group="web"} 10',
        'nodegroups_group_nodes{group="gpu",status="failed"} 2',
        'nodegroups_group_staleness_seconds{group="gpu"} 7',
        'nodegroups_launch_failures_total{group="gpu",code="out-of-capacity"} 2',
        'nodegroups_cloud_calls_total{operation="resize",result="throttled"} 1',
        'nodegroups_cloud_call_duration_seconds_count{operation="resize"} 2',
        'nodegroups_grpc_calls_total{method="Refresh",status="OK"} 1',
      ]),
    );
  });

  it("logs and counts the cloud's notices, and why machines went", async () => {
    const { client, cloud, web, metrics, log } = await serving();
    web.change('memory://web/1', { notice: { kind: 'interruption' } });
    await client.call('NodeGroupDeleteNodes', {
      id: 'web',
      nodes: [{ providerID: 'memory://web/2' }],
    });
    web.remove('memory://web/1', 'outside');
    await cloud.clock.advance(60_000);
    await client.call('Refresh');

    expect(await metrics()).toEqual(
      expect.arrayContaining([
        'nodegroups_notices_total{group="web",kind="interruption"} 1',
        'nodegroups_removals_total{group="web",cause="deleted"} 1',
        'nodegroups_removals_total{group="web",cause="interruption"} 1',
      ]),
    );
    expect(log()).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ level: 'warn', msg: 'instance-notice' }),
        expect.objectContaining({ msg: 'instance-removed', cause: 'interruption' }),
      ]),
    );
  });

  it('drops the gauges of a group that has gone', async () => {
    const { client, cloud, metrics } = await serving();
    expect(await metrics()).toContain('nodegroups_group_target_size{group="gpu"} 0');
    cloud.groups.delete('gpu');
    await client.call('Refresh');

    expect((await metrics()).filter((line) => line.includes('"gpu"'))).toEqual([
      'nodegroups_group_skipped{group="gpu",code="not-found"} 1',
    ]);
  });

  it('stays healthy while the cloud fails, and logs no secret from the failure', async () => {
    const { client, cloud, http, metrics, output } = await serving('--log-level', 'debug');
    const cause = { request: { authorization: 'Bearer hush' } };
    const run = () => Promise.reject(new CloudError('permission-denied', 'denied', { cause }));
    cloud.intercept({ on: 'list', run });
    await client.call('Refresh').catch(() => {});

    expect((await http('/healthz?probe')).status).toBe(200);
    expect(await metrics()).toContain('nodegroups_group_read_failing{group="web"} 1');
    expect(output.stdout).toMatch(/"level":"error".*"message":"denied".*"refresh-failed"/);
    expect(output.stdout).not.toContain('hush');
  });

  it('refuses other paths and methods', async () => {
    const { http } = await serving();
    expect((await http('/healthz/x')).status).toBe(404);
    expect((await http('/provider/baremetal/ping')).status).toBe(404);
    expect((await http('/metrics', { method: 'POST' })).status).toBe(405);
  });

  it('lets a write in flight finish before it stops', async () => {
    const { client, cloud, web, interrupt, printed, exited } = await serving();
    const { reached, release } = cloud.pause('resize');
    const write = client.call('NodeGroupIncreaseSize', { id: 'web', delta: 1 });
    await reached;
    interrupt();
    await printed('"stopping"');
    release();

    await write;
    expect(await exited).toMatchObject({ code: 0, stderr: '' });
    expect(web.target).toBe(4);
  });

  it('stops cleanly during its first refresh', async () => {
    const { start, cloud } = onMemoryCloud();
    const { reached } = cloud.pause('list');
    const command = start('serve', ...ON_FREE_PORTS);
    await reached;
    command.interrupt();

    expect(await command.exited).toMatchObject({ code: 0, stderr: '' });
  });

  it('serves mutual TLS from the three files', async () => {
    const { ca, server, client } = await makeAuthority('test');
    const files = Object.entries({ cert: server.cert, key: server.key, ca });
    const flags = files.map(([name, pem]) => `--tls-${name}=${scratchFile(`${name}.pem`, pem)}`);
    const { port } = await serving(...flags);
    const socket = connect({ host: '127.0.0.1', port, ca, ...client, ALPNProtocols: ['h2'] });
    // HTTP/2 opens with the server's settings, which only an admitted client gets.
    const [frame] = await once(socket, 'data');
    socket.destroy();

    expect(frame[3]).toBe(4);
  });

  it('refuses plain text beyond loopback', async () => {
    const { code, stderr } = await onMemoryCloud().run('serve', '--address', ':0');
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^error: refusing .* without TLS/)]);
  });

  it('names the flag whose port is taken', async () => {
    const { httpAddress, run } = await serving();
    const { code, stderr } = await run('serve', ...ON_FREE_PORTS, '--http-address', httpAddress);
    expect([code, stderr]).toEqual([1, expect.stringContaining(`--http-address ${httpAddress}`)]);
  });
});
