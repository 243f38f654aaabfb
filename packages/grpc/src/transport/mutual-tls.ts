import { createPrivateKey, X509Certificate } from 'node:crypto';
import type { Socket } from 'node:net';
import { createSecureContext, createServer, type Server } from 'node:tls';
import { isDeepStrictEqual } from 'node:util';
import { CloudError } from '@nodegroups/core';
import { quote, readTextFile, toCloudError } from '@nodegroups/core/driver';
import type { Emit } from '../events.js';

/**
 * Paths of PEM files. Each new connection uses what they hold at that moment. Open connections are
 * kept. If the files cannot be used, as in the middle of a rotation, the earlier ones stay in use
 * and a `warning` says why.
 */
export interface MutualTls {
  /** The server's certificate, followed by any intermediates. */
  readonly certFile: string;
  readonly keyFile: string;
  /** Whoever holds a certificate from one of these authorities can delete machines. */
  readonly caFile: string;
}

interface Pems {
  readonly cert: string;
  readonly key: string;
  readonly ca: string;
}

const HANDSHAKE_TIMEOUT_MS = 10_000;

async function readPems(files: MutualTls): Promise<Pems> {
  const read = (name: keyof MutualTls): Promise<string> => {
    if (files[name]) return readTextFile(files[name]);
    throw new CloudError('invalid-config', `mutual TLS needs ${name}, the path of a PEM file`);
  };
  return { cert: await read('certFile'), key: await read('keyFile'), ca: await read('caFile') };
}

function assertUsable(files: MutualTls, { cert, key, ca }: Pems): void {
  const check = (fault: string, attempt: () => unknown): void => {
    try {
      attempt();
    } catch (thrown) {
      throw new CloudError('invalid-config', `${fault}: ${toCloudError(thrown).message}`);
    }
  };
  // Node takes an empty `ca` to mean every public authority.
  check(`${quote(files.caFile)} holds no certificate`, () => new X509Certificate(ca));
  check(`${quote(files.certFile)} holds no certificate`, () => new X509Certificate(cert));
  check(`${quote(files.keyFile)} is not the key of ${quote(files.certFile)}`, () => {
    if (!new X509Certificate(cert).checkPrivateKey(createPrivateKey(key)))
      throw new Error('they do not match');
  });
  check(`${quote(files.certFile)} cannot be used`, () => createSecureContext({ cert, key, ca }));
}

/**
 * Lets in only the clients that the authority vouches for. Connections are few and long, so it reads
 * the files for each: unlike a watcher, that cannot miss the swap of a mounted Secret.
 */
export class TlsGate {
  readonly #files: MutualTls;
  readonly #emit: Emit;
  readonly #server: Server;
  #pems: Pems;
  #reloading: Promise<void> | undefined;

  static async open(files: MutualTls, emit: Emit, admit: (socket: Socket) => void) {
    const pems = await readPems(files);
    assertUsable(files, pems);
    return new TlsGate(files, pems, emit, admit);
  }

  private constructor(files: MutualTls, pems: Pems, emit: Emit, admit: (socket: Socket) => void) {
    this.#files = files;
    this.#pems = pems;
    this.#emit = emit;
    const handshake = {
      requestCert: true,
      rejectUnauthorized: true,
      ALPNProtocols: ['h2'],
      handshakeTimeout: HANDSHAKE_TIMEOUT_MS,
    };
    this.#server = createServer({ ...pems, ...handshake }, admit);
    this.#server.on('tlsClientError', (error, socket) => {
      const reason = String(socket.authorizationError ?? error.message).trim();
      emit({ type: 'warning', message: `a client's TLS handshake failed: ${reason}` });
      socket.destroy();
    });
  }

  async accept(socket: Socket): Promise<void> {
    await (this.#reloading ??= this.#reload().finally(() => (this.#reloading = undefined)));
    if (!socket.destroyed) this.#server.emit('connection', socket);
  }

  async #reload(): Promise<void> {
    try {
      const pems = await readPems(this.#files);
      if (isDeepStrictEqual(pems, this.#pems)) return;
      assertUsable(this.#files, pems);
      this.#server.setSecureContext(pems);
      this.#pems = pems;
      this.#emit({ type: 'tls-reloaded' });
    } catch (thrown) {
      // A rotation may be half done.
      const message = `the earlier certificates stay in use: ${toCloudError(thrown).message}`;
      this.#emit({ type: 'warning', message });
    }
  }
}
