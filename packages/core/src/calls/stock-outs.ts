import type { Clock } from '../clock.js';

/** Capacity often returns within minutes. */
const REMEMBERED_MS = 3 * 60_000;

/** One way to launch a machine, such as `{ type, zone, market }`. */
export type Offer = Readonly<Record<string, string | undefined>>;

/** What has lately run out, so that the launches of all a provider's groups try it last. */
export class StockOuts {
  readonly #clock: Clock;
  #shortages: { readonly scope: Offer; readonly until: number }[] = [];

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Every offer that has these values has run out. A regional quota, say, names no zone. */
  note(scope: Offer): void {
    const now = this.#clock.now();
    const others = this.#shortages.filter((it) => it.until > now && !covers(scope, it.scope));
    this.#shortages = [...others, { scope, until: now + REMEMBERED_MS }];
  }

  /** The offers in their order, but those that have run out at the end. */
  bestFirst<O extends Offer>(offers: readonly O[]): O[] {
    const now = this.#clock.now();
    const isOut = (offer: O): number =>
      Number(this.#shortages.some(({ scope, until }) => until > now && covers(scope, offer)));
    return offers.toSorted((a, b) => isOut(a) - isOut(b));
  }
}

const covers = (scope: Offer, offer: Offer): boolean =>
  Object.entries(scope).every(([name, value]) => offer[name] === value);
