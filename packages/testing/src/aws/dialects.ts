// How each service spells a request, a result and an error on the wire.
import type { WireReply, WireRequest } from '../simulation/wire.js';
import { type Document, Refusal, toXml } from './protocol.js';

export interface Dialect {
  parse(request: WireRequest): { action: string; values: Map<string, string> };
  result(action: string, document: Document, requestId: string): WireReply;
  error(refusal: Refusal, requestId: string): WireReply;
  readonly throttled: Refusal;
  readonly denied: Refusal;
}

function reply(status: number, type: string, requestId: string, body: string): WireReply {
  return { status, headers: { 'content-type': type, 'x-amzn-requestid': requestId }, body };
}

function parseForm({ body }: WireRequest): ReturnType<Dialect['parse']> {
  const values = new Map(new URLSearchParams(body));
  const action = values.get('Action') ?? '';
  values.delete('Action');
  values.delete('Version');
  return { action, values };
}

function flatten(value: unknown, path: readonly string[] = []): [string, string][] {
  if (typeof value !== 'object' || value === null) return [[path.join('.'), String(value)]];
  return Object.entries(value).flatMap(([key, inner]) =>
    flatten(inner, [...path, Array.isArray(value) ? String(Number(key) + 1) : key]),
  );
}

const NOT_AUTHORIZED = 'You are not authorized to perform this operation.';

const query: Dialect = {
  parse: parseForm,
  result(action, document, RequestId) {
    const response = { [`${action}Result`]: document, ResponseMetadata: { RequestId } };
    return reply(200, 'text/xml', RequestId, toXml({ [`${action}Response`]: response }, 'member'));
  },
  error({ status, code, message }, RequestId) {
    const Error = { Type: status < 500 ? 'Sender' : 'Receiver', Code: code, Message: message };
    const body = toXml({ ErrorResponse: { Error, RequestId } }, 'member');
    return reply(status, 'text/xml', RequestId, body);
  },
  throttled: new Refusal('Throttling', 'Rate exceeded'),
  denied: new Refusal('AccessDenied', NOT_AUTHORIZED, 403),
};

const ec2: Dialect = {
  parse: parseForm,
  result(action, document, requestId) {
    const body = toXml({ [`${action}Response`]: { requestId, ...document } }, 'item');
    return reply(200, 'text/xml', requestId, body);
  },
  error({ status, code, message }, RequestID) {
    const Errors = { Error: { Code: code, Message: message } };
    return reply(status, 'text/xml', RequestID, toXml({ Response: { Errors, RequestID } }, 'item'));
  },
  throttled: new Refusal('RequestLimitExceeded', 'Request limit exceeded.', 503),
  denied: new Refusal('UnauthorizedOperation', NOT_AUTHORIZED, 403),
};

const json: Dialect = {
  parse: ({ headers, body }) => ({
    action: headers['x-amz-target']?.split('.')[1] ?? '',
    values: new Map(flatten(JSON.parse(body))),
  }),
  result: (_action, document, id) => reply(200, 'application/json', id, JSON.stringify(document)),
  error: ({ status, code, message }, id) =>
    reply(status, 'application/json', id, JSON.stringify({ __type: code, message })),
  throttled: new Refusal('TooManyRequestsException', 'Rate exceeded', 429),
  denied: new Refusal('AccessDeniedException', NOT_AUTHORIZED, 403),
};

const eks: Dialect = {
  ...json,
  parse({ method, url }) {
    const [, cluster, name] =
      /^\/clusters\/([^/]+)\/node-groups\/([^/]+)$/.exec(new URL(url).pathname) ?? [];
    if (method !== 'GET' || !cluster || !name) return { action: '', values: new Map() };
    const [clusterName, nodegroupName] = [cluster, name].map(decodeURIComponent);
    return {
      action: 'DescribeNodegroup',
      values: new Map(flatten({ clusterName, nodegroupName })),
    };
  },
};

/** By the name under which a request is signed, which is also the prefix of its IAM action. */
export const DIALECTS = { autoscaling: query, ec2, eks, pricing: json, servicequotas: json };

/** For a service that only a test's handler answers. */
export const dialectOf = ({ headers }: WireRequest): Dialect =>
  headers['x-amz-target'] ? json : query;

export type Service = keyof typeof DIALECTS;
