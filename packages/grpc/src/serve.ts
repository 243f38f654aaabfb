import { setMaxListeners } from 'node:events';
import { Server, ServerCredentials } from '@grpc/grpc-js';
import { type Clock, type CloudProvider, systemClock } from '@nodegroups/core';
import { assertProvider, abortable, safeEmitter } from '@nodegroups/core/driver';
import type { ServerEvent } from './events.js';
import { CleanUps } from './rpc/clean-ups.js';
import { dispatch } from './rpc/dispatch.js';
import { handlersFor } from './rpc/handlers.js';
import { Refreshes } from './rpc/refreshes.js';
import { Writes } from './rpc/writes.js';
import { listen } from './transport/listener.js';
import type { MutualTls } from './transport/mutual-tls.js';

export interface ServeOptions {
  /** `host:port`, where port 0 picks a free one. Defaults to `127.0.0.1:8086`. */
  address?: string | undefined;
  tls?: MutualTls | undefined;
  /** Permits an address other than loopback without `tls`. Anyone who reaches it can delete machines. */
  allowInsecure?: boolean | undefined;
  /** What it throws is ignored. */
  onEvent?: ((event: ServerEvent) => void) | undefined;
  clock?: Clock | undefined;
}

export interface GrpcServer extends AsyncDisposable {
  readonly port: number;
  /**
   * Refuses new calls, and waits up to 20 seconds for those in progress and for writes already sent.
   * It leaves the provider open. Safe to repeat.
   */
  close(): Promise<void>;
}

const DEFAULT_ADDRESS = '127.0.0.1:8086';
const LARGEST_REQUEST_BYTES = 4 * 1024 * 1024;
/** Within the 30 seconds that Kubernetes gives a pod to stop. */
const CLOSE_GRACE_MS = 20_000;

/**
 * Serves `provider` to Cluster Autoscaler's `externalgrpc` cloud provider, versions 1.30 to 1.36.
 *
 * A `CloudError` reaches the client as a gRPC status, with its message cut at 1,000 characters:
 *
 * - `INVALID_ARGUMENT`: `invalid-argument`, or a malformed request
 * - `OUT_OF_RANGE`: `out-of-bounds`
 * - `FAILED_PRECONDITION`: `not-a-member`, `invalid-config`
 * - `ABORTED`: `conflict`
 * - `RESOURCE_EXHAUSTED`: `out-of-capacity`, `quota-exceeded`, `throttled`, or a request over 4 MiB
 * - `UNIMPLEMENTED`: `unsupported`
 * - `DEADLINE_EXCEEDED`: `timeout`
 * - `CANCELLED`: `aborted`
 * - The status of the same name: `not-found`, `permission-denied`, `unavailable`, `unknown`
 *
 * @throws CloudError `invalid-config` if the address or the certificates cannot be used.
 */
export async function serve(
  provider: CloudProvider,
  options: ServeOptions = {},
): Promise<GrpcServer> {
  assertProvider(provider);
  const { address = DEFAULT_ADDRESS, tls, allowInsecure, onEvent, clock = systemClock } = options;
  const emit = safeEmitter(onEvent);
  const closed = new AbortController();
  setMaxListeners(0, closed.signal);
  const refreshes = new Refreshes(provider, closed.signal);
  const cleanUps = new CleanUps(provider, closed.signal, clock);
  const writes = new Writes(() => cleanUps.start());

  const server = new Server({
    'grpc.max_receive_message_length': LARGEST_REQUEST_BYTES,
    'grpc.enable_channelz': 0,
  });
  for (const [method, handler] of Object.entries(
    handlersFor(provider, { writes, refreshes }, closed.signal),
  ))
    dispatch(server, method, handler, { clock, emit });

  let closing: Promise<void> | undefined;
  // TLS has been dealt with by the time that a connection is handed over.
  const connections = server.createConnectionInjector(ServerCredentials.createInsecure());
  const listener = await listen({ address, tls, allowInsecure, emit }, (socket) => {
    if (closing) socket.destroy();
    else connections.injectConnection(socket);
  });

  async function drain(): Promise<void> {
    // This ends each connection after its last call, but calls back at once for injected ones.
    server.tryShutdown(() => {});
    await listener.close();
    await writes.finished(closed.signal);
  }

  async function stop(): Promise<void> {
    const cancelGrace = clock.deadline(CLOSE_GRACE_MS, () => closed.abort());
    await abortable(drain(), closed.signal).catch(() => {
      emit({ type: 'warning', message: 'the server closed with calls or writes unfinished' });
    });
    cancelGrace();
    cleanUps.stop();
    closed.abort();
    server.forceShutdown();
    listener.dropConnections();
  }

  const close = (): Promise<void> => (closing ??= stop());
  return { port: listener.port, close, [Symbol.asyncDispose]: close };
}
