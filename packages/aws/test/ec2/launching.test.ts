import { inspect } from 'node:util';
import { describe, expect, it } from '@jest/globals';
import { waitFor } from '@nodegroups/core';
import { countOf, idsOf, liveIds } from '../set-up.js';
import { deny, setUp, SPREAD } from './set-up.js';

const key = 'job-7';
const own = (count, prefix = 'token') =>
  Array.from({ length: count }, (_, at) => ({ userData: `${prefix}-secret-${at}` }));
const alike = (count) => Array.from({ length: count }, () => ({}));
const placesOf = (aws) =>
  aws
    .machines('workers')
    .map((it) => `${it.instanceType} ${it.zone.at(-1)}${it.spot ? ' spot' : ''}`);
const fleetsOf = (aws) => aws.calls.filter(({ operation }) => operation === 'ec2:CreateFleet');
const sorted = (ids) => ids.toSorted((a, b) => a.localeCompare(b));

describe('a launch', () => {
  it('gives each machine its data in the launch call, and one call to those that share it', async () => {
    const { aws, clock, group } = await setUp();
    const shared = { userData: '#!/bin/sh\necho "é <&>"', tags: { job: 'a&b=*' } };
    const machines = [shared, { userData: 'another' }, shared];

    const { instanceIds } = await clock.run(group.launch(machines));

    const tags = { 'nodegroups-owner': 'ci', 'nodegroups-group': 'workers' };
    const made = instanceIds!.map((id) => aws.machines('workers').find((it) => it.id === id));
    expect(made).toMatchObject(machines);
    expect(made).toMatchObject([{ tags }, { tags }, { tags }]);
    expect(aws.calls.filter(({ write }) => write)).toHaveLength(2);
  });

  it.each([
    [{ userData: 'é'.repeat(8193) }, /16386 bytes/],
    [{ tags: { 'AWS:name': 'x' } }, /aws:/],
    [{ tags: { job: 'x'.repeat(257) } }, /256/],
    [{ tags: Object.fromEntries(own(46).map((it) => [it.userData, ''])) }, /46 tags/],
  ])('refuses what EC2 would, before any call', async (machine, message) => {
    const { aws, group } = await setUp();
    await expect(group.launch([{}, machine])).rejects.toThrow(message);
    expect(aws.calls).toEqual([]);
  });

  it('keeps user data out of errors, events and operations', async () => {
    const { aws, clock, group, events } = await setUp();
    const machines = own(1);
    const encoded = Buffer.from(machines[0]!.userData).toString('base64');
    const message = `Bad: ${machines[0]!.userData} ${encoded}`;
    const told = [await clock.run(group.launch(machines))];
    aws.fail({ kind: 'write', status: 400, code: 'InvalidUserData.Malformed', message });
    told.push(await clock.run(group.launch(machines)).catch((error) => error));
    aws.runOutOfCapacity('workers', { message });
    told.push(await clock.run(group.launch(machines)).catch((error) => error));

    expect(told.slice(1)).toMatchObject([
      { code: 'invalid-argument' },
      { code: 'out-of-capacity' },
    ]);
    expect(inspect([told, events, group.nodes()], { depth: 20 })).not.toMatch(
      new RegExp(`secret|${encoded}`),
    );
  });

  it('keeps user data out of a failed boot, also in a process that never saw the data', async () => {
    const { aws, clock, provider, group, events, start } = await setUp(
      {},
      { settings: { readLagMs: 0 } },
    );
    const userData = 'enrol --password=sesame';
    const message = `Bad: ${btoa(userData)} near sesame`;
    aws.failBoots('workers', { code: 'Client.InvalidParameter', message });
    const operation = await clock.run(group.launch([{ userData }]));
    const other = await start({ onEvent: undefined });
    const wait = (it) => clock.run(waitFor(it, operation, { timeoutMs: 60_000 }));

    const { failure } = await wait(provider);
    expect(failure?.message).toBe('Bad: [user data] near [user data]');
    expect(group.nodes()).toMatchObject([{ failure }]);
    expect(inspect(events, { depth: 20 })).not.toMatch(/sesame|ZW5yb2w/);
    expect((await wait(other.provider)).failure?.message).toMatch(/^Bad: \[user data\] near/);
  });

  it('keeps user data out of a refusal that is too long to keep whole', async () => {
    const { aws, clock, group } = await setUp();
    const userData = 'enrol --password=sesame\n'.repeat(100);
    aws.fail({
      kind: 'write',
      status: 400,
      code: 'InvalidUserData.Malformed',
      message: `Bad: ${btoa(userData)}`,
    });
    await expect(clock.run(group.launch([{ userData }]))).rejects.toThrow(/Bad: \[user data\]$/);
  });

  it('counts a machine that reads do not show yet toward the maximum', async () => {
    const { aws, clock, group, provider } = await setUp({ maxSize: 3 });
    await clock.run(group.launch(alike(2)));
    await clock.run(provider.refresh({ force: true }));

    await expect(clock.run(group.launch(alike(2)))).rejects.toMatchObject({
      code: 'out-of-bounds',
    });
    expect(liveIds(aws)).toHaveLength(2);
  });

  it('has 100 machines with their own data accepted in under a minute, unthrottled', async () => {
    const { aws, clock, group } = await setUp(
      { ...SPREAD, maxSize: 100 },
      { settings: { latencyMs: 1000 } },
    );
    const began = clock.now();

    const { instanceIds } = await clock.run(group.launch(own(100)));

    expect(clock.now() - began).toBeLessThan(15_000);
    expect(sorted(instanceIds)).toEqual(liveIds(aws));
    expect(fleetsOf(aws).map(({ status }) => status)).toEqual(Array(100).fill(200));
  });

  it('gets through when another process uses up the rate, and slows no read', async () => {
    const { aws, clock, group, provider, start } = await setUp({ maxSize: 200 });
    const other = await start();

    const operations = await clock.run(
      Promise.all([group, other.group].map((it) => it.launch(own(60)))),
    );

    expect(operations.map((it) => it.instanceIds!.length)).toEqual([60, 60]);
    expect(liveIds(aws)).toHaveLength(120);
    expect(fleetsOf(aws).some(({ status }) => status === 503)).toBe(true);
    const before = clock.now();
    await clock.run(provider.refresh({ force: true }));
    expect(clock.now()).toBe(before);
  });

  it('waits out the limit on instances, which a fleet reports among its errors', async () => {
    const { clock, group } = await setUp({ maxSize: 2000 });
    expect((await clock.run(group.increaseSize(1003))).instanceIds).toHaveLength(1003);
  });

  it('blames the definition for a template that is missing', async () => {
    const { clock, group } = await setUp({ launchTemplate: { name: 'gone' } });
    await expect(clock.run(group.increaseSize(1))).rejects.toMatchObject({
      code: 'invalid-config',
      effect: 'none',
      message: expect.stringContaining('gone'),
    });
    expect([group.exists, group.targetSize]).toEqual([true, 0]);
  });

  it.each([[1000], [20_000]])(
    'reports a machine that EC2 terminates %i ms into its launch',
    async (operationMs) => {
      const { aws, clock, group, provider, after } = await setUp({}, { settings: { operationMs } });
      aws.failBoots('workers');
      const operation = await clock.run(group.increaseSize(1));

      expect(await clock.run(waitFor(provider, operation, { timeoutMs: 40_000 }))).toMatchObject({
        status: 'failed',
        failure: { cloudCode: 'Client.InternalError' },
      });
      await clock.run(group.deleteNodes(idsOf(group.nodes())));
      await after();
      expect([group.nodes(), group.targetSize]).toEqual([[], 0]);
    },
  );
});

describe('a stock-out', () => {
  it('moves a launch on through zones and types, and then to on-demand', async () => {
    const { aws, clock, group } = await setUp({ ...SPREAD, market: 'spot-first' });
    aws.runOutOfCapacity('workers', { market: 'spot' });
    aws.runOutOfCapacity('workers', {
      market: 'spot',
      instanceType: 'c5.large',
      zone: 'us-east-1a',
      available: 1,
    });
    aws.runOutOfCapacity('workers', {
      market: 'on-demand',
      instanceType: 'm5.large',
      zone: 'us-east-1a',
      available: 1,
    });

    await clock.run(group.launch(alike(3)));

    expect(placesOf(aws)).toEqual(['c5.large a spot', 'm5.large a', 'm5.large b']);
  });

  it.each([
    [{ instanceType: 'm5.large', zone: 'us-east-1a' }, 'm5.large b spot'],
    [{ market: 'spot' }, 'm5.large a'],
    [{ zone: 'us-east-1a', code: 'InsufficientFreeAddressesInSubnet' }, 'm5.large b spot'],
    [{ market: 'spot', code: 'MaxSpotInstanceCountExceeded' }, 'm5.large a'],
  ])('of %j is tried last for a few minutes', async (stockOut, next) => {
    const { aws, clock, group, after } = await setUp({ ...SPREAD, market: 'spot-first' });
    aws.runOutOfCapacity('workers', stockOut);
    await clock.run(group.increaseSize(1));
    aws.restoreCapacity('workers');

    await clock.run(group.increaseSize(1));
    await after(4 * 60_000);
    await clock.run(group.increaseSize(1));

    expect(placesOf(aws)).toEqual([next, next, 'm5.large a spot']);
  });

  it('gives two subnets of one zone a fleet each', async () => {
    const { aws, clock, group } = await setUp({ subnetIds: ['subnet-a', 'subnet-a2', 'subnet-b'] });
    aws.runOutOfCapacity('workers');
    await expect(clock.run(group.launch([{}]))).rejects.toMatchObject({
      code: 'out-of-capacity',
      effect: 'none',
    });
    const subnets = fleetsOf(aws).map(({ params }) =>
      Object.values(params).filter((it: string) => it.startsWith('subnet-')),
    );
    expect(subnets).toEqual([['subnet-a', 'subnet-b'], ['subnet-a2']]);
  });

  it('leaves a partial launch its machines, and the reason for the rest', async () => {
    const { aws, clock, group } = await setUp(SPREAD);
    aws.catalogue.setVCpuQuota('standard', 'on-demand', 4);

    const operation = await clock.run(group.launch(alike(3)));

    expect(operation).toMatchObject({
      instanceIds: liveIds(aws),
      unlaunched: {
        indexes: [2],
        failure: { code: 'quota-exceeded', cloudCode: 'VcpuLimitExceeded' },
      },
    });
  });
});

describe('a key', () => {
  it('heals a lost reply by repeating its token', async () => {
    const { aws, clock, group } = await setUp();
    aws.loseNextReply({ kind: 'write', times: 2 });

    const { instanceIds } = await clock.run(group.launch(alike(2), { key }));

    expect(instanceIds).toEqual(liveIds(aws));
    expect(fleetsOf(aws).map(({ params }) => params.ClientToken)).toEqual(
      Array(3).fill(fleetsOf(aws)[0].params.ClientToken),
    );
  });

  it('launches once for two processes that remember different stock-outs and bring different data', async () => {
    const { aws, clock, group, start, after } = await setUp({ ...SPREAD, market: 'spot-first' });
    aws.runOutOfCapacity('workers', { market: 'spot' });
    await clock.run(group.increaseSize(1));
    aws.restoreCapacity('workers');
    await after(10_000);
    const other = await start();

    const [first, second] = await clock.run(
      Promise.all([group.launch(own(2), { key }), other.group.launch(own(2, 'other'), { key })]),
    );

    expect(second.instanceIds).toEqual(first.instanceIds);
    expect(liveIds(aws)).toHaveLength(3);
  });

  it('is kept apart for each owner', async () => {
    const { aws, clock, group, start } = await setUp();
    const other = await start({ owner: 'staging' });
    for (const it of [group, other.group]) await clock.run(it.launch([{}], { key }));
    expect(aws.machines('workers').map(({ tags }) => tags['nodegroups-owner'])).toEqual([
      'ci',
      'staging',
    ]);
  });

  it('can be used again, by any process, while it has made nothing', async () => {
    const { aws, clock, group, start } = await setUp({ market: 'spot-first' });
    aws.runOutOfCapacity('workers');
    for (const it of [group, group, (await start()).group])
      await expect(clock.run(it.launch(own(1), { key }))).rejects.toMatchObject({
        code: 'out-of-capacity',
      });
    aws.restoreCapacity('workers');
    const rivals = [group, (await start()).group];

    const operations = await clock.run(
      Promise.all(rivals.map((it) => it.launch(own(1, 'new'), { key }))),
    );

    expect(operations.map(({ instanceIds }) => instanceIds)).toEqual([liveIds(aws), liveIds(aws)]);
    expect(liveIds(aws)).toHaveLength(1);
  });

  it('does not finish a partial launch', async () => {
    const { aws, clock, group, start } = await setUp();
    const other = await start();
    aws.runOutOfCapacity('workers', { available: 1 });
    const { instanceIds } = await clock.run(group.launch(alike(2), { key }));
    aws.restoreCapacity('workers');

    expect(await clock.run(other.group.launch(alike(2), { key }))).toMatchObject({
      instanceIds,
      unlaunched: { indexes: [1] },
    });
    expect(liveIds(aws)).toEqual(instanceIds);
  });

  it('launches nothing more when its machines are long gone, even once the record is', async () => {
    const { aws, clock, group, start, after } = await setUp();
    const { instanceIds } = await clock.run(group.launch(own(1), { key }));
    await clock.run(group.deleteNodes(instanceIds!));
    const repeat = async () => clock.run((await start()).group.launch(own(1), { key }));

    await after(2 * 3_600_000);
    expect(await repeat()).toMatchObject({
      instanceIds: [instanceIds![0]!.replace('us-east-1a', '')],
    });
    await after(8 * 3_600_000);
    await expect(repeat()).rejects.toMatchObject({
      code: 'conflict',
      message: expect.stringContaining('another key'),
    });
    expect(liveIds(aws)).toEqual([]);
  });

  it("finds another process's machines where fleets may not be described", async () => {
    const { aws, clock, group, start } = await setUp();
    const other = await start();
    deny(aws, 'ec2:DescribeTags');
    const { instanceIds } = await clock.run(group.launch(own(2), { key }));

    expect(await clock.run(other.group.launch(own(2), { key }))).toMatchObject({ instanceIds });
    expect(liveIds(aws)).toHaveLength(2);
  });

  it.each([[0], [60_000]])(
    'never launches twice, whichever reply is lost with its process, %i ms before the next',
    async (gapMs) => {
      let killed = 0;
      for (let calls = 1; killed === calls - 1; calls++) {
        const { aws, clock, group, provider, start } = await setUp({
          ...SPREAD,
          market: 'spot-first',
        });
        aws.runOutOfCapacity('workers', { market: 'spot' });
        const disarm = aws.rewriteReplies({ times: calls }, (body) => {
          if (aws.calls.length < calls) return body;
          killed++;
          void provider.cleanup();
          throw Object.assign(new Error('socket hang up'), { code: 'ECONNRESET' });
        });
        await clock.run(group.launch(alike(2), { key })).catch(() => {});
        disarm();
        await clock.advance(gapMs);

        const next = await start();
        const { instanceIds } = await clock.run(next.group.launch(alike(2), { key }));

        expect(instanceIds).toEqual(liveIds(aws));
        expect(instanceIds).toHaveLength(2);
        expect(countOf(aws, 'TerminateInstances')).toBe(0);
      }
      expect(killed).toBe(4);
    },
  );
});
