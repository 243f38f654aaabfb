import { expect, it } from '@jest/globals';
import { connectCluster, leaseLock } from '@nodegroups/kube';
import { lockConformanceChecks } from '@nodegroups/testing';
import { atOnce, passing, severable } from '../../../test/locks/harness.js';
import { eventually } from '../../../test/rigs/programs.mjs';
import { connectManually, usePlane } from './harness.js';

const plane = usePlane();
const LEASES = '/apis/coordination.k8s.io/v1/namespaces/default/leases';
const DURATION_MS = 30_000;

const leaseOf = async (groupId: string) =>
  (await plane.request('GET', LEASES)).items.find(({ metadata }) =>
    metadata.name.startsWith(`nodegroups-${groupId}-`),
  );

/** A replica with a clock of its own, so that one can stand still while another moves. */
async function replica(identity: string) {
  const connection = await connectManually(plane);
  const lock = leaseLock(connection.cluster, { namespace: 'default', identity });

  /** Asks for the lock, and keeps it until `release`. */
  function hold(groupId: string, signal?: AbortSignal) {
    const released = Promise.withResolvers<void>();
    const state: { lost?: AbortSignal } = {};
    const run = (lost: AbortSignal) => {
      state.lost = lost;
      return released.promise;
    };
    return Object.assign(state, {
      done: lock(groupId, run, { signal }),
      release: released.resolve,
    });
  }

  /** Lets one pause pass, and waits for the requests that follow it. */
  async function step(ms: number, requests: number) {
    const expected = connection.calls.length + requests;
    await connection.clock.advance(ms);
    await eventually('the requests', () => connection.calls.length >= expected);
  }

  async function held(groupId: string) {
    const holding = hold(groupId);
    await eventually('the lock', () => holding.lost);
    return holding;
  }
  return { ...connection, lock, hold, held, step };
}

it('keeps a rival out for as long as it renews, then lets it in', async () => {
  const [a, b] = [await replica('a'), await replica('b')];
  const first = await a.held('renewed');
  const second = b.hold('RENEWED');
  await eventually('a first look', () => b.calls.length > 0);

  for (let elapsedMs = 0; elapsedMs < 2 * DURATION_MS; elapsedMs += 5000) {
    await a.step(5000, 2);
    await b.step(5000, 1);
  }
  expect([first.lost?.aborted, second.lost]).toEqual([false, undefined]);

  first.release();
  await first.done;
  expect(a.clock.pendingTimers).toBe(0);
  await b.step(250, 2);
  expect((await leaseOf('renewed')).spec).toMatchObject({
    holderIdentity: expect.stringMatching(/^b_/),
    leaseTransitions: 1,
  });
  second.release();
  await second.done;
});

it('is taken from a frozen holder only after the whole duration, even by callers that give up sooner', async () => {
  const [a, b] = [await replica('a'), await replica('b')];
  const frozen = await a.held('frozen');
  // The holder's clock now looks an hour behind, which must not shorten its lease.
  await b.clock.advance(3_600_000);

  for (const pauseMs of [DURATION_MS - 1, 1]) {
    const controller = new AbortController();
    const looks = b.calls.length;
    const impatient = b.hold('frozen', controller.signal);
    await eventually('a look', () => b.calls.length > looks);
    controller.abort();
    await expect(impatient.done).rejects.toMatchObject({ code: 'aborted', effect: 'none' });
    await b.clock.advance(pauseMs);
  }
  const heir = await b.held('frozen');

  await a.step(5000, 1);
  expect(frozen.lost?.reason).toMatchObject({ code: 'conflict' });
  frozen.release();
  await frozen.done;
  expect((await leaseOf('frozen')).spec.holderIdentity).toMatch(/^b_/);
  heir.release();
  await heir.done;
});

it('is released when the work throws, and serves any group name', async () => {
  const { lock } = await replica('a');
  const fault = new Error('the work failed');
  await expect(lock('thrown', () => Promise.reject(fault), {})).rejects.toBe(fault);
  expect((await leaseOf('thrown')).spec.holderIdentity).toBeUndefined();

  const nested = lock(
    'a/b',
    () => lock('a b', () => lock(`_é${'x'.repeat(300)}`, async () => 'in', {}), {}),
    {},
  );
  expect(await nested).toBe('in');
});

it('names the cause when the namespace is missing', async () => {
  const { cluster } = await replica('a');
  await expect(
    leaseLock(cluster, { namespace: 'absent' })('g', async () => {}, {}),
  ).rejects.toMatchObject({
    code: 'not-found',
    message: expect.stringContaining('cannot lock "g"'),
  });
});

const checks = lockConformanceChecks(() => {
  const durationMs = 15_000;
  const replicas = severable(async (clock, reach) => {
    const cluster = await connectCluster({ kubeconfig: plane.kubeconfig, clock });
    const control = (kind) =>
      new Proxy(cluster.control(kind), { get: (real, key) => (reach(), real[key].bind(real)) });
    return leaseLock({ mode: 'real', clock, control } as never, {
      namespace: 'default',
      durationMs,
    });
  });
  return { ...replicas, durationMs };
});
atOnce(passing('the lock', checks));

// Last, because it stops the control plane.
it('tells a holder that is cut off before anyone else may take over', async () => {
  const a = await replica('a');
  const holding = await a.held('cut-off');
  await plane.stop();

  await a.clock.advance((DURATION_MS * 2) / 3 - 1);
  expect(holding.lost?.aborted).toBe(false);
  await a.clock.advance(1);
  expect(holding.lost?.aborted).toBe(true);
  holding.release();
  await a.finish(holding.done);
  expect(a.clock.pendingTimers).toBe(0);
});
