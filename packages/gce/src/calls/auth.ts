import type { Clock } from '@nodegroups/core';
import { Catalogue, isRecord } from '@nodegroups/core/driver';
import type { GceAuth, GceFetch, GceProviderOptions } from '../options.js';
import { signInFailure } from './errors.js';

// Not the narrower `compute`, with which a federated identity cannot get a token.
const SCOPE = 'https://www.googleapis.com/auth/cloud-platform';
/** Far less than the hour that a token lasts. */
const TRADED_TOKEN_TTL_MS = 60_000;
const TRADE_TIMEOUT_MS = 30_000;

type HeaderMap = Record<string, string>;

/** Google's library is loaded only if it is needed. */
async function defaultAuth(projectId: string | undefined): Promise<GceAuth> {
  const { GoogleAuth } = await import('google-auth-library');
  return new GoogleAuth({ scopes: SCOPE, projectId });
}

/** Gives the headers that sign a request. It rejects with a `CloudError` that has no effect. */
export function signer(
  { auth, project, tokenUrl, tokenBody = '' }: GceProviderOptions,
  fetch: GceFetch,
  clock: Clock,
): (url: string) => Promise<HeaderMap> {
  let source = auth && Promise.resolve(auth);
  const traded = new Catalogue<HeaderMap>({ clock, ttlMs: TRADED_TOKEN_TTL_MS, retryMs: 0 });

  async function own(url: string): Promise<HeaderMap> {
    const headers = await (await (source ??= defaultAuth(project))).getRequestHeaders(url);
    return Symbol.iterator in headers ? Object.fromEntries(headers) : headers;
  }

  async function trade(url: string): Promise<HeaderMap> {
    const reply = await fetch(url, {
      method: 'POST',
      headers: await own(url),
      body: tokenBody,
      redirect: 'error',
      signal: AbortSignal.timeout(TRADE_TIMEOUT_MS),
    });
    const body = parseJson(await reply.text());
    if (isRecord(body) && typeof body.accessToken === 'string')
      return { authorization: `Bearer ${body.accessToken}` };
    const { status } = reply;
    throw Object.assign(new Error(`the token URL gave HTTP ${status}, and no token`), { status });
  }

  return (url) =>
    (tokenUrl ? traded.get(tokenUrl, () => trade(tokenUrl)) : own(url)).catch((thrown: unknown) =>
      Promise.reject(signInFailure(thrown)),
    );
}

/** The parser's own error would quote the text, which may hold secrets. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
