import { CloudError, type ProviderOptions } from '@nodegroups/core';
import { assertList, assertNumber, quote } from '@nodegroups/core/driver';
import { isProject, isRegion, isZone } from './links.js';

/** A `GoogleAuth` of `google-auth-library` is one, and so is each of its clients. */
export interface GceAuth {
  getRequestHeaders(url?: string): Promise<Headers | Record<string, string>>;
}

/** The part of `fetch` that the provider uses. */
export type GceFetch = (
  url: string,
  init: {
    method: string;
    headers: Record<string, string>;
    body?: string;
    redirect: 'error';
    signal: AbortSignal;
  },
) => Promise<{ readonly status: number; text(): Promise<string> }>;

export interface GceProviderOptions extends ProviderOptions {
  /** The project's id. Only groups that are named by their URL can do without it. */
  project?: string | undefined;
  /** Where to discover zonal groups, and to look for those named without a URL. Defaults to the zones of `region`. */
  zones?: readonly string[] | undefined;
  /** The same for regional groups. */
  region?: string | undefined;
  /** Defaults to Google's Application Default Credentials. */
  auth?: GceAuth | undefined;
  /** A service that trades the token of `auth` for the one to use, as `token-url` in the config file. */
  tokenUrl?: string | undefined;
  /** What to post to `tokenUrl`. */
  tokenBody?: string | undefined;
  /** Defaults to `https://compute.googleapis.com/compute/v1`. A bare host gets that path. */
  endpoint?: string | undefined;
  /** Defaults to the global `fetch`. It must not retry. */
  fetch?: GceFetch | undefined;
  /** The longest that a read is taken to trail a finished operation. Defaults to 10 seconds. */
  readLagMs?: number | undefined;
  /** The pods that a template's node holds. It beats what the instance template says. */
  maxPods?: number | undefined;
}

/** A token goes there, so it is encrypted unless it stays on this machine. */
function isSafeUrl(value: unknown): boolean {
  const url = typeof value === 'string' ? URL.parse(value) : null;
  if (!url || url.username || url.password) return false;
  const isLocal = ['127.0.0.1', '[::1]', 'localhost'].includes(url.hostname);
  return url.protocol === 'https:' || (url.protocol === 'http:' && isLocal);
}

type Rule = readonly [isValid: (value: unknown) => boolean, expected: string];

export const RULES = {
  project: [isProject, "a project's id, such as my-project"],
  zone: [isZone, 'a zone, such as us-central1-a'],
  region: [isRegion, 'a region, such as us-central1'],
  url: [isSafeUrl, 'an https URL'],
} satisfies Record<string, Rule>;

/** What is wrong with a setting, if anything. A URL is never quoted, since it may hold a password. */
export function faultOf(name: string, value: unknown, rule: Rule): string | undefined {
  const [isValid, expected] = rule;
  if (value === undefined || isValid(value)) return undefined;
  return `${name} must be ${expected}${rule === RULES.url ? '' : `, not ${quote(value)}`}`;
}

/** Checks the options that core does not. */
export function checkOptions(options: GceProviderOptions): void {
  const { zones = [], autoDiscovery = [], readLagMs = 0, maxPods = 1, auth } = options;
  assertList('zones', zones);
  assertList('autoDiscovery', autoDiscovery);
  assertNumber('readLagMs', readLagMs, 'an integer of 0 or more');
  assertNumber('maxPods', maxPods, 'a positive integer');
  const fault = [
    faultOf('project', options.project, RULES.project),
    faultOf('region', options.region, RULES.region),
    ...zones.map((zone) => faultOf('each of zones', zone ?? null, RULES.zone)),
    faultOf('endpoint', options.endpoint, RULES.url),
    faultOf('tokenUrl', options.tokenUrl, RULES.url),
    auth !== undefined &&
      typeof auth?.getRequestHeaders !== 'function' &&
      'auth must be a GoogleAuth, or one of its clients',
    // Passed over, it would leave a whole region to be searched.
    'zone' in options && 'give zone as zones, a list',
  ].find(Boolean);
  if (fault) throw new CloudError('invalid-argument', fault);
}
