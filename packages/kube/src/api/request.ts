import { CloudError } from '@nodegroups/core';
import { quote } from '@nodegroups/core/driver';
import type { JsonObject } from '../json.js';
import type { Kind, KubeObject } from '../kinds.js';

/** The method of `Control` behind a request, or `evict`. `find` counts as `get`. */
export type Verb =
  | 'get'
  | 'list'
  | 'create'
  | 'update'
  | 'updateStatus'
  | 'patch'
  | 'patchStatus'
  | 'apply'
  | 'delete'
  | 'evict';

/** Names an object. With `uid`, a namesake made later is not that object. */
export interface ObjectRef {
  readonly name: string;
  readonly namespace?: string | undefined;
  readonly uid?: string | undefined;
}

/** Labels and fields that must have exactly these values. */
export interface Selector {
  /** All namespaces if absent. */
  readonly namespace?: string | undefined;
  readonly labels?: Readonly<Record<string, string>> | undefined;
  /** By path, such as `spec.nodeName`. */
  readonly fields?: Readonly<Record<string, string>> | undefined;
}

/** One call to the API, before it is given a mode and a wire format. */
export interface ApiRequest extends Selector {
  readonly kind: Kind<KubeObject>;
  readonly verb: Verb;
  readonly name?: string;
  readonly query?: Readonly<Record<string, string | undefined>>;
  readonly body?: JsonObject;
  readonly contentType?: string;
  /** Sending it twice does no more than sending it once. */
  readonly isRepeatable?: boolean;
  /** The reply's 64-bit integers are not made numbers, which would round them. */
  readonly keepsDigits?: boolean;
  /** What a dummy answers to a write. */
  readonly wouldBe?: KubeObject;
  readonly signal?: AbortSignal;
}

/** Answers requests: a server, or a dummy. */
export type Backend = (request: ApiRequest) => Promise<JsonObject>;

export const isRead = ({ verb }: ApiRequest): boolean => verb === 'get' || verb === 'list';

/** Such as `kube-system/coredns`. */
export function qualifiedName(ref: { name?: string; namespace?: string } = {}): string {
  return [ref.namespace, ref.name].filter(Boolean).join('/');
}

/** Such as `patch Node "a"`. */
export function describeRequest(request: ApiRequest): string {
  const name = qualifiedName(request);
  return `${request.verb} ${request.kind.kind}${name && ` ${quote(name)}`}`;
}

/** The server's own rule. An empty name above all: its path is that of the whole collection. */
export function assertPathSegment(what: string, value: unknown): asserts value is string {
  if (typeof value !== 'string' || /^\.{0,2}$|[/%]/.test(value) || !value.isWellFormed()) {
    throw new CloudError('invalid-argument', `${quote(value)} cannot be ${what}`);
  }
}
