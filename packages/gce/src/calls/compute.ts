import { type Clock, CloudError, systemClock } from '@nodegroups/core';
import {
  CloudCalls,
  type CloudRequest,
  collectPages,
  isRecord,
  throwIfAborted,
} from '@nodegroups/core/driver';
import type { GceFetch, GceProviderOptions } from '../options.js';
import { parseJson, signer } from './auth.js';
import { brokenConnection, refusalOf } from './errors.js';

const API_PATH = '/compute/v1';
const DEFAULT_READ_LAG_MS = 10_000;

export interface Request extends Omit<CloudRequest, 'kind'> {
  /** Defaults to `read`. */
  readonly kind?: CloudRequest['kind'];
  /** Defaults to `GET`. */
  readonly method?: 'POST' | 'PATCH';
  /** From `projects/` on. */
  readonly path: string;
  readonly query?: Readonly<Record<string, string>>;
  readonly body?: object;
}

function baseOf(endpoint = 'https://compute.googleapis.com'): string {
  const { origin, pathname } = new URL(endpoint);
  // Older config files end it in /projects/.
  return origin + (pathname.replace(/(\/projects)?\/?$/, '') || API_PATH);
}

/** Compute Engine's REST API. */
export class Compute {
  readonly clock: Clock;
  readonly readLagMs: number;
  readonly #calls: CloudCalls;
  readonly #base: string;
  readonly #fetch: GceFetch;
  readonly #sign: ReturnType<typeof signer>;

  constructor(options: GceProviderOptions) {
    const { clock = systemClock, onEvent, callTimeoutMs } = options;
    this.clock = clock;
    this.readLagMs = options.readLagMs ?? DEFAULT_READ_LAG_MS;
    this.#calls = new CloudCalls({ clock, onEvent, callTimeoutMs, classify: brokenConnection });
    this.#base = baseOf(options.endpoint);
    this.#fetch = options.fetch ?? fetch;
    this.#sign = signer(options, this.#fetch, clock);
  }

  send<T>({ method, path, query, body, kind = 'read', ...rest }: Request): Promise<T> {
    const request = { ...rest, kind };
    const url = `${this.#base}/${path}?${new URLSearchParams({ ...query, prettyPrint: 'false' }).toString()}`;
    return this.#calls.run(request, async (signal) => {
      const signed = await this.#sign(url);
      throwIfAborted(signal);
      const reply = await this.#fetch.call(undefined, url, {
        method: method ?? 'GET',
        headers: { ...signed, ...(body && { 'content-type': 'application/json' }) },
        body: body && JSON.stringify(body),
        redirect: 'error',
        signal,
      });
      const json = parseJson(await reply.text());
      if (reply.status !== 200) throw refusalOf(request, reply.status, json);
      if (isRecord(json)) return json as T;
      throw new CloudError('unavailable', `${request.operation}: the reply is not JSON`, {
        effect: kind === 'read' ? 'none' : 'unknown',
      });
    });
  }

  /** Every page of a list, whose entries are under `key`. */
  list<T>(request: Request, key = 'items'): Promise<T[]> {
    return collectPages(request.operation, async (pageToken) => {
      const query = { ...request.query, ...(pageToken && { pageToken }) };
      const page = await this.send<Record<string, unknown>>({ ...request, query });
      return { items: (page[key] ?? []) as T[], next: page.nextPageToken as string | undefined };
    });
  }

  close(): void {
    this.#calls.close();
  }
}
