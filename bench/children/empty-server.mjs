// The gRPC library answering with fixed bytes, once the cloud's SDK has listed the fleet: what a server
// built on them costs before it keeps or decides anything.
import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import { CLOUDS } from '../clouds.mjs';
import { answerParent } from '../processes.mjs';

const require = createRequire(new URL('../../packages/grpc/', import.meta.url));
const { Server, ServerCredentials } = require('@grpc/grpc-js');

const asBytes = (bytes) => bytes;

answerParent({
  async serve({ cloud, url, machineCount }, replies) {
    assert.equal((await Array.fromAsync(CLOUDS[cloud].listWithSdk(url))).length, machineCount);
    const server = new Server({ 'grpc.enable_channelz': 0 });
    for (const [path, base64] of replies) {
      const bytes = Buffer.from(base64, 'base64');
      server.register(path, (_call, reply) => reply(null, bytes), asBytes, asBytes, 'unary');
    }
    return promisify(server.bindAsync.bind(server))(
      '127.0.0.1:0',
      ServerCredentials.createInsecure(),
    );
  },
});
