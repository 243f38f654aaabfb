// The gRPC servers under measurement. The scenarios cannot tell them apart.
import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect, SERVICE } from '../packages/grpc/test/support/client.ts';
import { freePorts } from '../test/rigs/programs.mjs';
import { CLOUDS } from './clouds.mjs';
import { startChild, supervise } from './processes.mjs';

const PAUSE_BETWEEN_PASSES_MS = 10_000;
/** Protobuf's tag for the group's id in a request. */
const FIRST_FIELD_AS_TEXT = 0x0a;

function serverOf(child, port, { wait, patienceMs }) {
  const client = connect(port);
  return {
    client,
    /** How long a scenario may watch it. */
    patienceMs,
    peakMemoryMb: child.peakMemoryMb,
    cpuMs: child.cpuMs,

    /** What each pass of Cluster Autoscaler asks about the groups, one call at a time as it does. */
    async pass() {
      await client.call('Refresh');
      const instances = [];
      for (const id of await client.groupIds()) {
        await client.targetSize(id);
        instances.push(...(await client.instances(id)));
      }
      return instances;
    },
    /** Resolves with the length of the pause. */
    async pause() {
      await wait(PAUSE_BETWEEN_PASSES_MS);
      return PAUSE_BETWEEN_PASSES_MS;
    },
    async [Symbol.asyncDispose]() {
      client.close();
      await child[Symbol.asyncDispose]();
    },
  };
}

/** The flags and variables of the command and of the peer. */
function commandLineFor(simulation, address, { configFile, env }) {
  const args = [
    `--address=${address}`,
    `--cloud-provider=${simulation.cloud}`,
    ...(configFile ? [`--cloud-config=${configFile}`] : []),
    ...simulation.nodes.map((spec) => `--nodes=${spec}`),
  ];
  return { args, env };
}

async function startPeer(simulation, binary, time) {
  const [port] = await freePorts(1);
  const settings = CLOUDS[simulation.cloud].peerSettings(simulation);
  const { args, env } = commandLineFor(simulation, `127.0.0.1:${port}`, settings);
  const peer = spawn(binary, [...args, '--v=1'], {
    env: { ...env, SSL_CERT_FILE: simulation.caFile },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const child = supervise(peer);
  let log = '';
  const ready = new Promise((resolve) => {
    peer.stderr.on('data', (chunk) => {
      if ((log + chunk).includes('Server ready')) resolve();
      log = (log + chunk).slice(-4000);
    });
  });
  await child.during(ready).catch((cause) => {
    throw new Error(`the peer did not start:\n${log}`, { cause });
  });
  return serverOf(child, port, time);
}

/** Its pauses are skipped, on its clock and the cloud's. */
async function startCommand(simulation) {
  const settings = CLOUDS[simulation.cloud].settings(simulation);
  const { args, env } = commandLineFor(simulation, '127.0.0.1:0', settings);
  const child = startChild('server', { env: { ...env, NODE_EXTRA_CA_CERTS: simulation.caFile } });
  const wait = (ms) => Promise.all([simulation.skip(ms), child.call('skip', ms)]);
  return serverOf(child, await child.call('serve', args), { wait, patienceMs: Infinity });
}

async function startLibrary(simulation, time) {
  const { cloud, nodes, caFile } = simulation;
  const { configFile, env } = CLOUDS[cloud].settings(simulation);
  const child = startChild('library-server', { env: { ...env, NODE_EXTRA_CA_CERTS: caFile } });
  return serverOf(child, await child.call('serve', cloud, { nodes, configFile }), time);
}

/** It repeats what our server answered about the first group, whichever it is asked about. */
async function startEmpty(simulation, time) {
  await using ours = await startLibrary(simulation, time);
  const [id] = simulation.groups;
  const request = Buffer.from([FIRST_FIELD_AS_TEXT, id.length, ...Buffer.from(id)]);
  const replies = [];
  for (const method of ['Refresh', 'NodeGroups', 'NodeGroupTargetSize', 'NodeGroupNodes']) {
    const bytes = await ours.client.send(method, request);
    replies.push([`${SERVICE}/${method}`, bytes.toString('base64')]);
  }
  const { cloud, url, machineCount, caFile } = simulation;
  const { env } = CLOUDS[cloud].settings(simulation);
  const child = startChild('empty-server', { env: { ...env, NODE_EXTRA_CA_CERTS: caFile } });
  return serverOf(child, await child.call('serve', { cloud, url, machineCount }, replies), time);
}

/**
 * The servers that a scenario can name. The library's pauses are real, as the peer's must be: V8
 * sizes its default heap by how fast a program allocates.
 */
export function startersFor({ peerBinary, minutes }) {
  const realTime = { wait: sleep, patienceMs: minutes * 60_000 };
  return {
    command: startCommand,
    library: (simulation) => startLibrary(simulation, realTime),
    empty: (simulation) => startEmpty(simulation, realTime),
    peer: peerBinary && ((simulation) => startPeer(simulation, peerBinary, realTime)),
  };
}
