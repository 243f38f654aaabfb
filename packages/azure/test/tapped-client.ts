import type { FakeAzure } from '@nodegroups/testing';

/** A way to the simulation on which a conformance harness can act between requests. */
export function tappedClient(azure: FakeAzure, onWrite: (request) => void) {
  const { endpoint, httpClient } = azure.connection.clientOptions;
  let intercept;
  async function sendRequest(request) {
    if (request.method !== 'GET') onWrite(request);
    const reply = await httpClient.sendRequest(request);
    const fault = request.method === 'GET' && (await intercept?.(request.url));
    if (!fault) return reply;
    azure.fail({ kind: 'read', url: request.url, status: fault === 'throttled' ? 429 : 503 });
    return httpClient.sendRequest(request);
  }
  return {
    clientOptions: { endpoint, httpClient: { sendRequest } },
    interceptReads(given) {
      intercept = given;
      return () => void (intercept = undefined);
    },
  };
}
