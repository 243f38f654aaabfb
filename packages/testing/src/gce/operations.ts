import { timestamp } from './json.js';
import { invalid, notFound, Refusal, type Request, type Route } from './protocol.js';
import type { SimulatedGroup } from './simulated-group.js';
import type { World } from './world.js';

const UUID = /^(?!(?:0+-){4}0+$)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;
const LONGEST_WAIT_MS = 120_000;
const REMEMBERED = 10_000;

interface Operation {
  readonly name: string;
  readonly type: string;
  readonly group: SimulatedGroup;
  readonly requestId: string | undefined;
  readonly startedAt: number;
  readonly endsAt: number;
  outcome?: 'success' | Refusal;
}

/** Every write is answered with HTTP 200 and an operation, and only acts, or fails, when that ends. */
export class Operations {
  readonly #world: World;
  #all: Operation[] = [];

  constructor(world: World) {
    this.#world = world;
  }

  start(group: SimulatedGroup, type: string, { query, doom }: Request, act: () => void): object {
    const { timeline, settings } = this.#world;
    const requestId = query.get('requestId') ?? undefined;
    if (requestId !== undefined && !UUID.test(requestId))
      throw invalid(`Invalid value for field 'requestId': '${requestId}'.`);
    const mayRepeat = requestId !== undefined && !settings.forgetsRequestIds;
    const first = mayRepeat && this.#all.findLast((it) => it.requestId === requestId);
    if (first) return this.#toJson(first);

    const startedAt = timeline.now();
    const name = `operation-${Math.floor(startedAt)}-${this.#world.nextId()}`;
    const endsAt = startedAt + settings.schedulingMs;
    const operation: Operation = { name, type, group, requestId, startedAt, endsAt };
    this.#all = [...this.#all.slice(-REMEMBERED), operation];
    timeline.after(settings.schedulingMs, () => {
      try {
        if (!doom) act();
        operation.outcome = doom ?? 'success';
      } catch (thrown) {
        if (!(thrown instanceof Refusal)) throw thrown;
        operation.outcome = thrown;
      }
    });
    return this.#toJson(operation);
  }

  get routes(): Route[] {
    return ['zone', 'region'].map((scope) => ({
      pattern: new RegExp(`^POST /(${scope}s/[^/]+)/operations/([^/]+)/wait$`),
      operation: `${scope}Operations.wait`,
      permission: `compute.${scope}Operations.get`,
      run: (request) => this.#wait(request),
    }));
  }

  async #wait({ parts: [place, name], signal }: Request): Promise<object> {
    const { clock, timeline } = this.#world;
    const operation = this.#all.findLast((it) => it.name === name && it.group.place === place);
    if (!operation) throw notFound(`${place}/operations/${name}`);
    // A timer may fire a moment early.
    const leftMs = Math.ceil(operation.endsAt - clock.now()) + 1;
    if (!operation.outcome) await clock.sleep(Math.min(leftMs, LONGEST_WAIT_MS), signal);
    timeline.catchUp();
    return this.#toJson(operation);
  }

  #toJson({ name, type, group, requestId, startedAt, endsAt, outcome }: Operation): object {
    const world = this.#world;
    return {
      kind: 'compute#operation',
      name,
      operationType: `compute.instanceGroupManagers.${type}`,
      clientOperationId: requestId,
      [group.place.startsWith('zones/') ? 'zone' : 'region']: world.link(group.place),
      targetLink: world.link(`${group.place}/instanceGroupManagers/${group.name}`),
      targetId: group.id,
      selfLink: world.link(`${group.place}/operations/${name}`),
      insertTime: timestamp(startedAt),
      status: outcome ? 'DONE' : 'RUNNING',
      progress: outcome ? 100 : 0,
      endTime: outcome && timestamp(endsAt),
      ...(outcome instanceof Refusal && {
        httpErrorStatusCode: outcome.status,
        error: { errors: [{ code: outcome.reason, message: outcome.message }] },
      }),
    };
  }
}
