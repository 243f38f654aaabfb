// `--cloud-provider azure`, `aws` and `gce` as a user runs them, signing in to a simulation on loopback.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { TLSSocket } from 'node:tls';
import { afterEach, describe, expect, it } from '@jest/globals';
import { FakeAws, FakeAzure, FakeGce } from '@nodegroups/testing';
import { gceSignIn } from '../../../test/rigs/gce-sign-in.mjs';
import { makeAuthority } from '../../grpc/test/support/certificates.js';
import { scratchFile } from './support/command.js';
import { GROUPS_FILES } from './support/plain.js';
import { launch } from './support/process.js';

const servers: { close(): Promise<void> }[] = [];
afterEach(() => Promise.all(servers.splice(0).map((server) => server.close())));

const runner =
  (flags: string[], env: Record<string, string>) =>
  (command: string, groups = ['--nodes', '0:5:web']) =>
    launch([...flags, ...groups, ...command.split(' ')], env).exited;

async function onAzure({ secret = 'right', keys = {}, variables = {} } = {}) {
  const cloud = new FakeAzure();
  cloud.addScaleSet({ name: 'web', capacity: 3 });
  cloud.catalogue.addPrincipal({ clientId: 'autoscaler', secret: 'right' });
  const { ca, server: tls } = await makeAuthority('test');
  const server = await cloud.listen({ tls });
  servers.push(server);

  const signIn = { authorityHost: server.url, tenantId: 'tenant', aadClientId: 'autoscaler' };
  const file = scratchFile(
    'azure.json',
    JSON.stringify({ ...server.connection.config, ...signIn, ...keys }),
  );
  const env = {
    ...variables,
    ARM_CLIENT_SECRET: secret,
    NODE_EXTRA_CA_CERTS: scratchFile('ca.pem', ca),
  };
  return { cloud, run: runner(['--cloud-provider', 'azure', '--cloud-config', file], env) };
}

/** The variables for an HTTPS endpoint that only a proxy reaches, which stands in for it with `url`. */
async function behindProxy(url: string) {
  const { ca, server: tls } = await makeAuthority('test');
  const proxy = createServer().on('connect', (_request, socket) => {
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    const secure = new TLSSocket(socket, { ...tls, isServer: true });
    pipeline(secure, connect(Number(new URL(url).port), '127.0.0.1'), secure, () => {});
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  servers.push({ close: async () => void proxy.close() });
  return {
    AWS_ENDPOINT_URL: 'https://127.0.0.1:1',
    HTTPS_PROXY: `http://127.0.0.1:${proxy.address().port}`,
    NODE_EXTRA_CA_CERTS: scratchFile('ca.pem', ca),
  };
}

async function onAws({ ini = true, proxied = false } = {}) {
  const cloud = new FakeAws({ region: 'eu-west-1' });
  cloud.addAutoScalingGroup({ name: 'web', desiredCapacity: 3 });
  const server = await cloud.listen();
  servers.push(server);

  const env = {
    AWS_ACCESS_KEY_ID: 'simulated',
    AWS_SECRET_ACCESS_KEY: 'simulated',
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_CONFIG_FILE: scratchFile('empty', ''),
    AWS_SHARED_CREDENTIALS_FILE: scratchFile('empty', ''),
    // With the file, a path on the same server that no request should take.
    AWS_ENDPOINT_URL: ini ? `${server.url}/unused` : server.url,
    ...(!ini && { AWS_REGION: 'eu-west-1' }),
    ...(proxied && (await behindProxy(server.url))),
  };
  const overrides = ['autoscaling', 'ec2'].map(
    (service) => `[ServiceOverride "${service}"]
      Service = ${service}
      Region = eu-west-1
      URL = ${server.url}
      SigningRegion = eu-west-1`,
  );
  const file = scratchFile('aws.ini', ['[Global]', 'Zone = eu-west-1a', ...overrides].join('\r\n'));
  return {
    cloud,
    run: runner(['--cloud-provider', 'aws', ...(ini ? ['--cloud-config', file] : [])], env),
  };
}

async function onGce(settings = {}) {
  const cloud = new FakeGce({ schedulingMs: 0, ...settings });
  cloud.addManagedInstanceGroup({ name: 'web', targetSize: 3 });
  const server = await cloud.listen();
  servers.push(server);
  const { configFile, env } = gceSignIn(server.url, scratchFile);
  return { cloud, run: runner(['--cloud-provider', 'gce', '--cloud-config', configFile], env) };
}

describe.each([
  ['azure, from azure.json and variables', onAzure],
  ['aws, from an INI file', onAws],
  ["gce, from an INI file and Google's own credentials", onGce],
])('%s', (_name, setUp) => {
  it('deletes the machine named, and grows', async () => {
    const { cloud, run } = await setUp();
    const [first, second, third] = JSON.parse((await run('nodes web -o json')).stdout);

    expect(await run(`delete web ${second.name}`)).toMatchObject({ code: 0, stderr: '' });
    cloud.finishOperations();
    expect(cloud.machines('web').map(({ id }) => id)).toEqual([first.id, third.id]);

    expect(await run('grow web 2')).toMatchObject({ code: 0, stderr: '' });
    expect(cloud.capacity('web')).toBe(4);
  });
});

it.each([
  ['azure-vms', onAzure],
  ['ec2', onAws],
])('%s signs in as its cloud does, and needs its groups file', async (name, setUp) => {
  const { cloud, run } = await setUp();
  cloud.addEc2Group?.({ name: 'runners' });
  const chosen = ['--cloud-provider', name];
  const groups = ['--groups', scratchFile('groups.yaml', GROUPS_FILES[name])];

  expect((await run('list', chosen)).stderr).toContain('give --groups');
  expect(await run('grow runners 2', [...chosen, ...groups])).toMatchObject({
    code: 0,
    stderr: '',
  });
  expect(cloud.machines('runners')).toHaveLength(2);
});

it('reaches AWS through HTTPS_PROXY', async () => {
  const { cloud, run } = await onAws({ ini: false, proxied: true });
  expect(await run('grow web 2')).toMatchObject({ code: 0, stderr: '' });
  expect(cloud.capacity('web')).toBe(5);
});

it("has --max-pods beat Azure's file", async () => {
  const { run } = await onAzure({ keys: { maxPods: 50 } });
  const { stdout } = await run('template web -o json --max-pods 30');
  expect(JSON.parse(stdout).status.capacity.pods).toBe('30');
});

describe('doctor', () => {
  it('finds on Azure, with no write, ETags off, a missing right and a misspelt key', async () => {
    const variables = { AZURE_ENABLE_VMSS_ETAG: 'false' };
    const { cloud, run } = await onAzure({ keys: { maxPod: 30 }, variables });
    cloud.settings.roles = [{ actions: ['*'], notActions: ['*/delete/action'] }];

    const findings = JSON.parse((await run('doctor -o json')).stdout);

    expect(findings.filter(({ level }) => level === 'warning')).toMatchObject([
      { groupId: 'web', message: expect.stringContaining('AZURE_ENABLE_VMSS_ETAG') },
      { groupId: 'web', message: expect.stringContaining('virtualMachineScaleSets/delete/action') },
      { message: expect.stringContaining('"maxPod" is ignored') },
    ]);
    expect(cloud.calls.filter(({ write }) => write)).toEqual([]);
  });

  it('finds on GCE, with no write, a policy that refuses growth and a missing right', async () => {
    const { cloud, run } = await onGce();
    cloud.configure('web', {
      updatePolicy: { type: 'PROACTIVE', replacementMethod: 'SUBSTITUTE' },
    });
    cloud.fail({ status: 403, operation: 'projects.get' });
    const findings = JSON.parse((await run('doctor -o json')).stdout);

    expect(findings.filter(({ level }) => level !== 'ok')).toMatchObject([
      { message: expect.stringContaining('replacementMethod to RECREATE') },
      { message: expect.stringMatching(/quota is unknown.*projects.get/) },
    ]);
    expect(cloud.calls.filter(({ write }) => write)).toEqual([]);
  });

  it('finds a zone in gce.conf that Google does not have, and does not blame the command line', async () => {
    const { run } = await onGce({ region: 'europe-west4' });
    const { code, stdout } = await run('doctor');
    expect([code, stdout]).toEqual([
      1,
      expect.stringMatching(/problem.*us-central1-a.*Unknown zone/),
    ]);
  });

  it('does not count failed launches on GCE as quota that the group has', async () => {
    const { cloud, run } = await onGce();
    const running = cloud.capacity('web');
    cloud.setQuota('INSTANCES', running);
    cloud.runOutOfCapacity('web', { code: 'QUOTA_EXCEEDED' });
    cloud.resize('web', 5);
    cloud.finishOperations();
    expect((await run('doctor')).stdout).toContain(`quota stops it at ${running}, short of`);
  });

  it('does not offer tags as the remedy for an unknown type on GCE, which reads none', async () => {
    const { cloud, run } = await onGce();
    cloud.setTemplate('web', { machineType: 'z9-huge-1' });
    expect((await run('doctor')).stdout).toMatch(/no template.*\n.*its zone has that machine type/);
  });

  it('finds a wrong Azure secret, and does not print it', async () => {
    const { code, stdout, stderr } = await (await onAzure({ secret: 'mistyped' })).run('doctor');
    expect([code, stdout]).toEqual([
      1,
      expect.stringMatching(/problem.*AADSTS7000215.*\n.*credentials/),
    ]);
    expect(stdout + stderr).not.toContain('mistyped');
  });

  it("finds a read that AWS denies, with the SDK's own variables for a config", async () => {
    const { cloud, run } = await onAws({ ini: false });
    cloud.fail({ status: 403, operation: 'ec2:DescribeLaunchTemplateVersions', times: Infinity });
    const { code, stdout } = await run('doctor');
    expect([code, stdout]).toEqual([
      1,
      expect.stringMatching(/problem.*DescribeLaunchTemplateVersions/),
    ]);
  });
});
