import { abortable } from '@nodegroups/core/driver';
import { type FakeCallFilter, Faults } from '../simulation/faults.js';
import type { WireReply, WireRequest } from '../simulation/wire.js';
import { type Dialect, DIALECTS, type Service } from './dialects.js';
import { type Action, type Actions, invalid, Params, Refusal } from './protocol.js';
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
    if (!Object.hasOwn(DIALECTS, signedFor)) {
      const refusal = new Refusal('InvalidAction', `The service "${signedFor}" is not simulated`);
      return DIALECTS.autoscaling.error(refusal, requestId);
    }

    const dialect = DIALECTS[signedFor as Service];
    const actions = this.#services[signedFor as Service];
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
        return dialect.result(action, run(known, action, values), requestId);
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
