// What Azurite cannot be made to say. The rest is in test/locks/integration.
import { ContainerClient } from '@azure/storage-blob';
import { expect, it } from '@jest/globals';
import { blobLeaseLock } from '@nodegroups/azure/lock';
import { ManualClock } from '@nodegroups/testing';
import { listenOnLoopback } from '../../testing/src/simulation/loopback.js';

/** Takes the lock from a server that first gives these refusals, and then agrees to everything. */
async function lockAfter(...refusals: [status: number, code: string][]) {
  const actions: string[] = [];
  const server = await listenOnLoopback(async ({ headers }) => {
    const action = headers['x-ms-lease-action'] ?? 'create';
    actions.push(action);
    const [status, code] = refusals.shift() ?? [action === 'release' ? 200 : 201];
    if (status === 0) throw new Error('the connection breaks');
    const body = code ? `<Error><Code>${code}</Code><Message>No.</Message></Error>` : '';
    return { status, headers: { 'content-type': 'application/xml' }, body };
  }, {});
  const container = new ContainerClient(`${server.url}/account/locks?sig=secret`, undefined, {
    retryOptions: { maxTries: 1 },
  });
  const clock = new ManualClock();
  const call = blobLeaseLock({ container, clock })('web', async () => 'ran', {});
  const outcome = await clock.run(call).catch((error) => error);
  await server.close();
  return { outcome, actions };
}

it('waits while Storage is busy', async () => {
  const { outcome, actions } = await lockAfter([503, 'ServerBusy']);
  expect([outcome, ...actions.slice(-2)]).toEqual(['ran', 'acquire', 'release']);
});

it.each([
  [409, 'BlobAlreadyExists'],
  [412, 'LeaseIdMissing'],
])('goes on if a rival makes the blob first: %i %s', async (status, code) => {
  expect(
    await lockAfter([404, 'BlobNotFound'], [status, code], [409, 'LeaseAlreadyPresent']),
  ).toEqual({
    outcome: 'ran',
    actions: ['acquire', 'create', 'acquire', 'acquire', 'release'],
  });
});

it('gives back a claim whose reply is lost', async () => {
  expect(await lockAfter([0, ''])).toMatchObject({
    outcome: { code: 'unavailable', effect: 'none' },
    actions: ['acquire', 'release'],
  });
});

it('names the call that a role lacks, and no secret', async () => {
  const { outcome } = await lockAfter([403, 'AuthorizationPermissionMismatch']);
  expect(outcome).toMatchObject({
    code: 'permission-denied',
    message:
      'cannot lock "web": Lease Blob in the container "locks" failed with 403 AuthorizationPermissionMismatch: No.',
  });
  expect(outcome.cause).toBeUndefined();
});

it('refuses what is not a container, and a duration that Azure does not offer', () => {
  const container = new ContainerClient('https://storage.invalid/locks');
  expect(() => blobLeaseLock({ container: 'locks' as never })).toThrow('must be a ContainerClient');
  for (const durationMs of [14_999, 60_001, NaN])
    expect(() => blobLeaseLock({ container, durationMs })).toThrow('from 15000 to 60000');
});
