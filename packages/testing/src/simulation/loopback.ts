import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { CloudError } from '@nodegroups/core';
import type { Wire } from './wire.js';

const HOST = '127.0.0.1';

export interface LoopbackOptions {
  /** Defaults to a free one. */
  readonly port?: number | undefined;
  /** PEM texts. With them, any program that trusts the certificate can connect as it would to the cloud. */
  readonly tls?: { readonly key: string; readonly cert: string } | undefined;
}

function flatten(headers: http.IncomingHttpHeaders): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, String(value)]));
}

export async function listenOnLoopback(
  wire: Wire,
  { port = 0, tls }: LoopbackOptions,
): Promise<{ url: string; close(): Promise<void> }> {
  const relay = async (
    request: http.IncomingMessage,
    response: http.ServerResponse,
  ): Promise<void> => {
    const left = new AbortController();
    response.once('close', () => left.abort());
    // Links in replies are always https: the SDKs send a token nowhere else.
    const url = `https://${request.headers.host}${request.url}`;
    const reply = await wire({
      method: request.method ?? 'GET',
      url,
      headers: flatten(request.headers),
      body: await text(request),
      signal: left.signal,
    });
    response.writeHead(reply.status, reply.headers).end(reply.body);
  };
  const listener: http.RequestListener = (request, response) =>
    void relay(request, response).catch(() => response.destroy());
  const server = tls ? https.createServer(tls, listener) : http.createServer(listener);
  // An idle connection that the server drops just as it is reused would look like a lost reply.
  server.keepAliveTimeout = 0;
  await once(server.listen(port, HOST), 'listening');

  return {
    url: `${tls ? 'https' : 'http'}://${HOST}:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

/** Sends every request to the simulation at `url`, whichever host it names. */
export function loopbackWire(url: string, ca?: string): Wire {
  const { protocol, hostname, port } = new URL(url);
  if (hostname !== HOST)
    throw new CloudError('invalid-argument', `a simulation listens on ${HOST}, not on ${hostname}`);
  const transport = protocol === 'https:' ? https : http;
  const agent = new transport.Agent({ keepAlive: true });

  return async ({ method, url: href, headers, body, signal }) => {
    const { host, pathname, search } = new URL(href);
    const options = {
      hostname,
      port,
      method,
      path: pathname + search,
      headers: { ...headers, host },
      agent,
      signal,
      ca,
      servername: '',
    };
    const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
      transport.request(options, resolve).on('error', reject).end(body);
    });
    return {
      status: response.statusCode ?? 0,
      headers: flatten(response.headers),
      body: await text(response),
    };
  };
}
