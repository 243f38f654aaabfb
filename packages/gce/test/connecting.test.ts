import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { afterAll, describe, expect, it } from '@jest/globals';
import type { ProviderEvent } from '@nodegroups/core';
import { createGceProvider, loadGceConfig } from '@nodegroups/gce';
import { FakeGce } from '@nodegroups/testing';
import { setUp } from './set-up.js';

const folder = mkdtempSync(join(tmpdir(), 'nodegroups-gce-'));
afterAll(() => rmSync(folder, { recursive: true }));

function load(content: string | Buffer, env = {}) {
  const path = join(folder, 'gce.conf');
  writeFileSync(path, content);
  return loadGceConfig({ path, env });
}

describe('the config file', () => {
  const FILE = [
    '[global]',
    'project-id = my-project ; ours',
    'local-zone = europe-west4-a',
    'node-tags = a',
    'node-tags = b',
    'multizone = true',
    'token-url = nil',
    'api-endpoint =',
  ].join('\n');

  it.each([
    ['as written', FILE],
    ['from Windows', Buffer.from(`\ufeff${FILE.replaceAll('\n', '\r\n')}`, 'utf16le')],
    ['in other spellings', '[Global]\nProject_ID: "my-project"\nLOCAL-ZONE=europe-west4-a'],
  ])('is read %s, and beats the environment', async (_name, content) => {
    const env = { GOOGLE_CLOUD_PROJECT: 'other', CLOUDSDK_COMPUTE_REGION: 'us-east1' };
    expect(await load(content, env)).toEqual({ project: 'my-project', zones: ['europe-west4-a'] });
  });

  it('may name a region and a token service', async () => {
    const text =
      '[global]\nlocal-zone=us-east1\ntoken-url=https://t.invalid\ntoken-body="{\\"a\\":1}"';
    expect(await load(text, { CLOUDSDK_CORE_PROJECT: 'from-env' })).toEqual({
      project: 'from-env',
      region: 'us-east1',
      tokenUrl: 'https://t.invalid',
      tokenBody: '{"a":1}',
    });
  });

  it.each([
    ['', /line 1: the config is empty/],
    ['[globl]', /line 1: the only section is \[global\]/],
    ['[global]\nproject = a', /gce.conf": line 2: "project" is not a setting/],
    ['[global]\nproject-id', /line 2: project-id has no value/],
    ['[global]\nproject-id=a\nproject-id=b', /line 3: project-id is already set/],
    ['[global]\nlocal-zone = Iowa', /line 2: local-zone must be a zone or a region/],
    ['[global]\ntoken-url = https://me:secret@t.invalid', /token-url must be an https URL$/],
  ])('%j is refused', async (text, message) => {
    const error = { code: 'invalid-config', message: expect.stringMatching(message) };
    await expect(load(text)).rejects.toMatchObject(error);
  });

  it('leaves the place to the zone variable, even beside the region variable', async () => {
    const env = { CLOUDSDK_COMPUTE_ZONE: 'us-east1-b', CLOUDSDK_COMPUTE_REGION: 'us-west1' };
    expect(await loadGceConfig({ env })).toEqual({ zones: ['us-east1-b'] });
  });

  it('is not needed, and a bad variable is named', async () => {
    expect(await loadGceConfig({ env: { CLOUDSDK_COMPUTE_ZONE: ' ' } })).toEqual({});
    await expect(loadGceConfig({ env: { CLOUDSDK_COMPUTE_ZONE: 'a/b' } })).rejects.toThrow(
      /CLOUDSDK_COMPUTE_ZONE must be/,
    );
  });
});

it.each(['/', '/compute/v1/', '/compute/v1/projects/'])(
  'takes an endpoint that ends in %s',
  async (path) => {
    const { group } = await setUp(
      { targetSize: 1 },
      { options: { endpoint: `https://gce.invalid${path}` } },
    );
    expect(group.targetSize).toBe(1);
  },
);

it("trades its own token at the config file's token URL", async () => {
  const { gce, start } = await setUp({ targetSize: 1 });
  const trades: unknown[] = [];
  const provider = await start({
    auth: { getRequestHeaders: async () => new Headers({ Authorization: 'Bearer own' }) },
    tokenUrl: 'https://gce.invalid/token',
    tokenBody: 'cluster',
    fetch(url, init) {
      if (url.endsWith('/token')) trades.push([init.headers.authorization, init.body]);
      return gce.connection.fetch!(url, init);
    },
  });
  expect([provider.nodeGroup('workers').targetSize, trades]).toEqual([
    1,
    [['Bearer own', 'cluster']],
  ]);
});

it.each([
  [{ status: 400 }, 'permission-denied'],
  [{ status: 503 }, 'unavailable'],
  [{ code: 'ECONNRESET' }, 'unavailable'],
])('reports a sign-in that fails with %j, without its request', async (details, code) => {
  const { start } = await setUp();
  const fault = Object.assign(new Error('no token'), details, { config: { body: 'the-key' } });
  const error = await start({ auth: { getRequestHeaders: () => Promise.reject(fault) } }).catch(
    (it) => it,
  );
  expect(error).toMatchObject({ code, message: 'cannot sign in to Google Cloud: no token' });
  expect(inspect(error, { depth: 9 })).not.toContain('the-key');
});

it("keeps a group's last state when a proxy answers with a page of its own", async () => {
  const { gce, group, after } = await setUp({ targetSize: 2 });
  gce.rewriteReplies({ operation: /listManaged/, times: Infinity }, () => '<html>');
  await after();
  expect([group.nodes().length, group.health.error?.code]).toEqual([2, 'unavailable']);
});

it('heals a lost reply over real HTTP', async () => {
  const gce = new FakeGce({ schedulingMs: 0 });
  gce.addManagedInstanceGroup({ name: 'web' });
  const server = await gce.listen();
  try {
    const events: ProviderEvent[] = [];
    const onEvent = (event) => events.push(event);
    const provider = await createGceProvider({ ...server.connection, nodes: ['0:5:web'], onEvent });
    gce.loseNextReply();
    await provider.nodeGroup('web').increaseSize(2);
    expect(gce.capacity('web')).toBe(2);
    const lost = events.find((event) => 'error' in event && event.error);
    expect(lost).toMatchObject({ error: { cloudCode: 'UND_ERR_SOCKET', effect: 'unknown' } });
    await provider.cleanup();
  } finally {
    await server.close();
  }
});
