// What all of the API's methods have in common: errors, pages and field masks.
import { isRecord } from '@nodegroups/core/driver';
import { unlessEmpty } from './json.js';

/** An error, of a request or of its operation. */
export class Refusal extends Error {
  readonly status: number;
  readonly reason: string;

  constructor(status: number, reason: string, message: string) {
    super(message);
    this.status = status;
    this.reason = reason;
  }

  toJson(): object {
    const { status: code, reason, message } = this;
    return { error: { code, message, errors: [{ domain: 'global', reason, message }] } };
  }
}

export const invalid = (message: string): Refusal => new Refusal(400, 'invalid', message);

export const notFound = (path: string): Refusal =>
  new Refusal(404, 'notFound', `The resource '${path}' was not found`);

export interface Request {
  /** What the groups of the route's pattern matched. */
  readonly parts: readonly string[];
  readonly query: URLSearchParams;
  readonly body: Readonly<Record<string, unknown>>;
  readonly signal: AbortSignal | undefined;
  /** Set if the operation that this request starts must fail. */
  readonly doom: Refusal | undefined;
}

export interface Route {
  /** The method and the path after the project, such as `GET /regions/(.+)`. */
  readonly pattern: RegExp;
  readonly operation: string;
  readonly permission: string;
  readonly write?: boolean;
  /** The query parameters and fields of the body that are simulated. Any other is refused. */
  readonly takes?: readonly string[];
  run(request: Request): object | Promise<object>;
}

export const PAGING = ['maxResults', 'pageToken'];

/** A page goes by position, so a list that changes between two pages skips or repeats entries. */
export function pageOf<T extends { readonly name: string }>(
  all: readonly T[],
  { query }: Request,
  pageSize: number,
  toJson: (entry: T) => object,
  key = 'items',
): object {
  const start = Number(Buffer.from(query.get('pageToken') ?? '', 'base64').toString());
  const end = start + Math.min(pageSize, Number(query.get('maxResults')) || Infinity);
  const page = all.toSorted((a, b) => (a.name < b.name ? -1 : 1)).slice(start, end);
  return {
    [key]: unlessEmpty(page.map(toJson)),
    // With padding, which a client must encode.
    nextPageToken: end < all.length ? Buffer.from(String(end)).toString('base64') : undefined,
  };
}

/** Keeps the fields of a mask such as `nextPageToken,items(name,labels)`. */
export function masked(value: unknown, mask: string | null | undefined): unknown {
  if (!mask) return value;
  if (Array.isArray(value)) return value.map((it) => masked(it, mask));
  if (!isRecord(value)) return value;
  const fields = [...mask.matchAll(/(\w+)(?:\(([^()]*)\))?/g)];
  return Object.fromEntries(
    fields.map(([, name = '', inner]) => [name, masked(value[name], inner)]),
  );
}
