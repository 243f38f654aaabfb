import { abortable } from '@nodegroups/core/driver';
import type { Wire } from '../simulation/wire.js';
import type { FakeGceSettings } from './settings.js';

export const TOKEN = 'simulated';

/** Spread it into `createGceProvider`. Google's library is then never loaded, and seeks no credentials. */
export interface FakeGceConnection {
  readonly project: string;
  readonly region: string;
  readonly endpoint: string;
  readonly auth: { getRequestHeaders(): Promise<Record<string, string>> };
  readonly fetch?: (
    url: string,
    init: {
      method: string;
      headers: Record<string, string>;
      body?: string | undefined;
      signal: AbortSignal;
    },
  ) => Promise<{ readonly status: number; text(): Promise<string> }>;
  readonly readLagMs: number;
}

export type Account = Pick<FakeGceSettings, 'project' | 'region' | 'readLagMs'>;

export function connectionTo(
  endpoint: string,
  { project, region, readLagMs }: Account,
): FakeGceConnection {
  const auth = { getRequestHeaders: async () => ({ authorization: `Bearer ${TOKEN}` }) };
  return { project, region, endpoint, auth, readLagMs };
}

/** With no socket. The endpoint never resolves, so a request that misses the simulation reaches nothing. */
export const connectionOver = (wire: Wire, account: Account): FakeGceConnection => ({
  ...connectionTo('https://gce.invalid', account),
  async fetch(url, { method, headers, body = '', signal }) {
    signal.throwIfAborted();
    const reply = await abortable(wire({ method, url, headers, body, signal }), signal);
    return { status: reply.status, text: async () => reply.body };
  },
});
