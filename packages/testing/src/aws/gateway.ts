import { abortable } from '@nodegroups/core/driver';
import { type FakeCallFilter, Faults } from '../simulation/faults.js';
import type { WireReply, WireRequest } from '../simulation/wire.js';
import { type Dialect, dialectOf, DIALECTS, type Service } from './dialects.js';
import { type Action, type Actions, type Document, invalid, Params, Refusal } from './protocol.js';
import type { World } from './world.js';

/** A request that reached the simulation. */
export interface AwsCall {
  /** Its IAM action, such as `autoscaling:SetDesiredCapacity`. */
  readonly operation: string;
  /** By their names on the wire, such as `InstanceIds.member.1`. */
  readonly params: Readonly<Record<string, string>>;
  readonly write: boolean;
  readonly at: number;
  /** Absent while it is in flight. */
  status?: number;
  /** The injected fault that struck it. */
  fault?: 'refusal' | 'throttle' | 'lost-reply' | 'hang' | 'rewrite';
}

/** Can also aim a fault by what the request names. */
export interface AwsCallFilter extends FakeCallFilter {
  /** The value of any parameter, such as a group's name or an instance's id. */
  readonly param?: string | undefined;
}

/**
 * Answers an action. Parameters and the result go by their names on the wire. To refuse, throw an
 * error that has AWS's `code`.
 */
export type AwsHandler = (params: AwsCall['params']) => Readonly<Record<string, unknown>> | void;

function runHandler(handler: AwsHandler, { params }: AwsCall): Document {
  try {
    return handler(params) ?? {};
  } catch (thrown) {
    const { code, message = '' } = Object(thrown) as { code?: unknown; message?: string };
    throw typeof code === 'string' ? new Refusal(code, message) : thrown;
  }
}

/** Stands between a call and its answer. `carryOut` gives the call its effect. */
export type Interference = (exchange: {
  readonly dialect: Dialect;
  readonly signal: AbortSignal | undefined;
  readonly carryOut: () => WireReply;
  readonly refuse: (refusal: Refusal) => WireReply;
}) => WireReply | Promise<WireReply>;

export const breakConnection: Interference = ({ carryOut }) => {
  carryOut();
  throw Object.assign(new Error('socket hang up'), { code: 'ECONNRESET' });
};

export const neverAnswer: Interference = ({ carryOut, signal }) => {
  carryOut();
  return abortable(new Promise<never>(() => {}), signal);
};

function run(action: Action | undefined, name: string, values: Map<string, string>) {
  if (!action) throw new Refusal('InvalidAction', `The action ${name} is not simulated`);
  for (const key of values.keys()) {
    if (!action.takes.includes(key.split('.')[0] ?? ''))
      throw invalid(`The parameter ${key} of ${name} is not simulated`);
  }
  return action.run(new Params(values)) ?? {};
}

interface Fault {
  readonly name: AwsCall['fault'];
  readonly interfere: Interference;
}

/** Takes every request: records it, lets a fault strike, and hands it to its service. */
export class Gateway {
  readonly calls: AwsCall[] = [];
  readonly faults = new Faults<AwsCallFilter, Fault>();
  /** By IAM action. */
  readonly handlers = new Map<string, AwsHandler>();
  readonly #world: World;
  readonly #services: Readonly<Record<Service, Actions>>;

  constructor(world: World, services: Readonly<Record<Service, Actions>>) {
    this.#world = world;
    this.#services = services;
  }

  async answer(request: WireRequest): Promise<WireReply> {
    const { clock, settings, timeline } = this.#world;
    const { signal } = request;
    const requestId = `request-${this.#world.nextId()}`;
    const signedFor = /\/(\w+)\/aws4_request/.exec(request.headers.authorization ?? '')?.[1] ?? '';
    const isSimulated = Object.hasOwn(DIALECTS, signedFor);
    if (!isSimulated && ![...this.handlers.keys()].some((it) => it.startsWith(`${signedFor}:`))) {
      const refusal = new Refusal('InvalidAction', `The service "${signedFor}" is not simulated`);
      return DIALECTS.autoscaling.error(refusal, requestId);
    }

    const dialect = isSimulated ? DIALECTS[signedFor as Service] : dialectOf(request);
    const actions = isSimulated ? this.#services[signedFor as Service] : {};
    const { action, values } = dialect.parse(request);
    const call: AwsCall = {
      operation: `${signedFor}:${action}`,
      params: Object.fromEntries(values),
      write: !/^(Describe|Get)/.test(action),
      at: clock.now(),
    };
    this.calls.push(call);

    const refuse = (refusal: Refusal): WireReply => dialect.error(refusal, requestId);
    const carryOut = (): WireReply => {
      timeline.catchUp();
      try {
        const known = Object.hasOwn(actions, action) ? actions[action] : undefined;
        const handler = this.handlers.get(call.operation);
        const result = handler ? runHandler(handler, call) : run(known, action, values);
        return dialect.result(action, result, requestId);
      } catch (thrown) {
        if (thrown instanceof Refusal) return refuse(thrown);
        throw thrown;
      }
    };
    const travel = async (): Promise<void> => {
      if (settings.latencyMs > 0) await clock.sleep(settings.latencyMs / 2);
    };

    await travel();
    const fault = this.faults.take(
      call,
      ({ param }) => param === undefined || Object.values(call.params).includes(param),
    );
    if (fault) call.fault = fault.name;
    const reply = fault ? await fault.interfere({ dialect, signal, carryOut, refuse }) : carryOut();
    await travel();
    call.status = reply.status;
    return reply;
  }
}
