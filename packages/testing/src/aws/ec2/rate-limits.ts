import { DIALECTS } from '../dialects.js';
import { type Actions, Refusal } from '../protocol.js';
import type { World } from '../world.js';

/** Requests at once, and then each second. Every action has a bucket of its own. */
const RATES: readonly (readonly [RegExp, burst: number, perSecond: number])[] = [
  [/^(Run|Start)Instances$/, 5, 2],
  [/^TerminateInstances$/, 100, 5],
  [/^CreateTags$/, 100, 10],
  [/^(Describe|Get)/, 100, 20],
];
const USUAL_RATE = [/(?:)/, 50, 5] as const;

/** A token bucket. */
export class RateLimit {
  readonly #world: World;
  readonly #burst: number;
  readonly #intervalMs: number;
  #emptyAt = -Infinity;

  constructor(world: World, burst: number, perSecond: number) {
    this.#world = world;
    this.#burst = burst;
    this.#intervalMs = 1000 / perSecond;
  }

  take(): boolean {
    if (!this.#world.settings.limitsEc2Rates) return true;
    const now = this.#world.timeline.now();
    const emptyAt =
      Math.max(this.#emptyAt, now - this.#burst * this.#intervalMs) + this.#intervalMs;
    if (emptyAt <= now) this.#emptyAt = emptyAt;
    return emptyAt <= now;
  }
}

/** Adds what all of EC2's actions have: a rate limit, and a dry run. */
export function asEc2(world: World, actions: Actions): Actions {
  const limited = Object.entries(actions).map(([name, action]): [string, Actions[string]] => {
    const [, burst, perSecond] = RATES.find(([pattern]) => pattern.test(name)) ?? USUAL_RATE;
    const limit = new RateLimit(world, burst, perSecond);
    return [
      name,
      {
        takes: [...action.takes, 'DryRun'],
        run(params) {
          if (!limit.take()) throw DIALECTS.ec2.throttled;
          if (params.optional('DryRun') === 'true')
            throw new Refusal('DryRunOperation', 'The request would have succeeded.', 412);
          return action.run(params);
        },
      },
    ];
  });
  return Object.fromEntries(limited);
}
