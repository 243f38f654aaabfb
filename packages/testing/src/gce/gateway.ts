import { abortable, isRecord } from '@nodegroups/core/driver';
import { type FakeCallFilter, Faults } from '../simulation/faults.js';
import type { WireReply, WireRequest } from '../simulation/wire.js';
import { TOKEN } from './connection.js';
import { invalid, masked, notFound, Refusal, type Route } from './protocol.js';
import type { World } from './world.js';

/** A request that reached the simulation. */
export interface GceCall {
  /** The API's method, such as `instanceGroupManagers.createInstances`, for regional groups too. */
  readonly operation: string;
  /** The IAM permission that it needs. */
  readonly permission: string;
  /** The path and the query. */
  readonly url: string;
  readonly body: Readonly<Record<string, unknown>>;
  readonly write: boolean;
  readonly at: number;
  /** Absent while it is in flight. */
  status?: number;
  /** The injected fault that struck it. */
  fault?: 'refusal' | 'throttle' | 'failed-operation' | 'lost-reply' | 'hang' | 'rewrite';
}

/** Can also aim a fault by what the request names. */
export interface GceCallFilter extends FakeCallFilter {
  /** The name of a group, or of a machine. */
  readonly name?: string | undefined;
}

export interface Fault {
  readonly name: NonNullable<GceCall['fault']>;
  /** The answer in place of the real one. */
  readonly refusal?: Refusal;
  /** With a `refusal`: the request is carried out all the same. */
  readonly applied?: boolean;
  /** What the request's operation ends with. */
  readonly doom?: Refusal;
  readonly rewrite?: (body: string) => string;
}

const API = /^\/compute\/v1\/projects\/([^/]+)(.*)$/;
const EVERYWHERE = ['prettyPrint', 'fields', 'alt'];

const reply = (status: number, json: unknown): WireReply => ({
  status,
  headers: { 'content-type': 'application/json; charset=UTF-8' },
  body: JSON.stringify(json),
});

const refuse = (refusal: Refusal): WireReply => reply(refusal.status, refusal.toJson());

/** Takes every request: records it, lets a fault strike, and hands it to its route. */
export class Gateway {
  readonly calls: GceCall[] = [];
  readonly faults = new Faults<GceCallFilter, Fault>();
  /** Absent if the caller may do anything. */
  permissions: ReadonlySet<string> | undefined;
  readonly #world: World;
  readonly #routes: readonly Route[];

  constructor(world: World, routes: readonly Route[]) {
    this.#world = world;
    this.#routes = routes;
  }

  async answer(request: WireRequest): Promise<WireReply> {
    const { clock, settings } = this.#world;
    const url = new URL(request.url);
    // In the forms of Google's token exchange, and of a config file's `token-url`.
    if (url.pathname === '/token')
      return reply(200, { access_token: TOKEN, expires_in: 3600, accessToken: TOKEN });

    const [, , path] = API.exec(url.pathname) ?? [];
    const line = `${request.method} ${path}`;
    const route = this.#routes.find(({ pattern }) => pattern.test(line));
    if (!route) return refuse(invalid(`${request.method} ${url.pathname} is not simulated.`));
    const { operation, permission, write = false } = route;
    const json: unknown = JSON.parse(request.body || '{}');
    const body = isRecord(json) ? json : {};
    const at = clock.now();
    const call: GceCall = {
      operation,
      permission,
      url: url.pathname + url.search,
      body,
      write,
      at,
    };
    this.calls.push(call);

    const parts = route.pattern.exec(line)?.slice(1) ?? [];
    if (settings.latencyMs > 0) await clock.sleep(settings.latencyMs / 2);
    const fault = this.faults.take(
      call,
      ({ name }) => !name || parts.includes(name) || request.body.includes(`/${name}"`),
    );
    if (fault) call.fault = fault.name;
    const carryOut = async (): Promise<WireReply> => {
      try {
        this.#admit(route, request, url, body);
        const { searchParams: query } = url;
        const { signal } = request;
        const result = await route.run({ parts, query, body, signal, doom: fault?.doom });
        return reply(200, masked(result, query.get('fields')));
      } catch (thrown) {
        if (thrown instanceof Refusal) return refuse(thrown);
        throw thrown;
      }
    };
    if (fault?.applied) await carryOut();
    const answer = fault?.refusal ? refuse(fault.refusal) : await carryOut();
    if (fault?.name === 'hang') await abortable(new Promise<never>(() => {}), request.signal);
    if (fault?.name === 'lost-reply')
      throw Object.assign(new Error('other side closed'), { code: 'UND_ERR_SOCKET' });
    const text = fault?.rewrite?.(answer.body) ?? answer.body;
    if (settings.latencyMs > 0) await clock.sleep(settings.latencyMs / 2);
    call.status = answer.status;
    return { ...answer, body: text };
  }

  #admit(route: Route, { headers }: WireRequest, url: URL, body: object): void {
    const { settings, timeline, zones } = this.#world;
    timeline.catchUp();
    if (headers.authorization !== `Bearer ${TOKEN}`)
      throw new Refusal(401, 'authError', 'The request has no valid token.');
    const [, project, path = ''] = API.exec(url.pathname) ?? [];
    if (project !== settings.project) throw notFound(`projects/${project}`);
    if (this.permissions?.has(route.permission) === false)
      throw new Refusal(403, 'forbidden', `Required '${route.permission}' permission.`);
    const [, scope, location = ''] = /^\/(zone|region)s\/([^/]+)/.exec(path) ?? [];
    if (scope && !(scope === 'zone' ? zones : [settings.region]).includes(location))
      throw invalid(`Invalid value for field '${scope}': '${location}'. Unknown ${scope}.`);
    const known = [...EVERYWHERE, ...(route.takes ?? [])];
    const stray = [...url.searchParams.keys(), ...Object.keys(body)].find(
      (it) => !known.includes(it),
    );
    if (stray) throw invalid(`The parameter ${stray} of ${route.operation} is not simulated.`);
  }
}
