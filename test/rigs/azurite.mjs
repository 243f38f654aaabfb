// Azurite, Microsoft's emulator of Azure Storage: its blob service, on a free loopback port.
import { join } from 'node:path';
import { freePorts, Programs } from './programs.mjs';
import { installTool } from './tools.mjs';

export async function startAzurite() {
  const bin = await installTool('azurite');
  const [port] = await freePorts(1);
  const [account, key] = ['testing', btoa('testing')];
  const endpoint = `http://127.0.0.1:${port}/${account}`;

  return Programs.launch(async (programs) => {
    const flags = [
      '--inMemoryPersistence',
      '--disableTelemetry',
      '--skipApiVersionCheck',
      '--silent',
    ];
    programs.start(
      process.execPath,
      [join(bin, 'azurite-blob'), '--blobHost', '127.0.0.1', '--blobPort', String(port), ...flags],
      { AZURITE_ACCOUNTS: `${account}:${key}` },
    );
    await programs.until('Azurite', () =>
      fetch(endpoint).then((reply) => reply.text().then(() => true)),
    );
    return {
      connectionString: `DefaultEndpointsProtocol=http;AccountName=${account};AccountKey=${key};BlobEndpoint=${endpoint}`,
      stop: () => programs.stop(),
    };
  });
}
