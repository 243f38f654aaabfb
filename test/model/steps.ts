import * as fc from 'fast-check';

/** How often each action is drawn, when anything may happen. */
const ANYTHING = {
  increase: 8,
  growTo: 2,
  decrease: 3,
  delete: 7,
  deleteRunning: 1,
  forcedDelete: 1,
  deletePlaceholders: 3,
  fallback: 2,
  atomic: 2,
  wait: 3,
  refresh: 5,
  outsideResize: 2,
  race: 2,
  evict: 2,
  fault: 9,
  stockOut: 1,
  hang: 1,
  heal: 2,
  restart: 1,
  calm: 1,
};

/** A fleet that is looked after while it is busy. */
const UPKEEP = {
  increase: 6,
  launch: 3,
  replace: 6,
  roll: 4,
  stop: 3,
  start: 3,
  deleteRunning: 3,
  wait: 2,
  refresh: 3,
  outsideResize: 1,
  evict: 2,
  fault: 5,
  heal: 2,
  restart: 3,
  calm: 2,
};

export type Action = keyof typeof ANYTHING | keyof typeof UPKEEP;

/** Jobs that come and go. With few lost replies and restarts, every machine can be accounted for. */
const JOBS: Partial<Record<Action, number>> = {
  increase: 3,
  fallback: 7,
  atomic: 4,
  wait: 4,
  delete: 2,
  deleteRunning: 8,
  refresh: 2,
  evict: 2,
  stockOut: 3,
  fault: 1,
  heal: 2,
  calm: 1,
};

export interface Step<A = Action> {
  readonly action: A;
  /** These three are taken modulo the number of things to choose from. */
  readonly process: number;
  readonly group: number;
  readonly pick: number;
  readonly count: number;
  /** What passes before the next step: so many milliseconds, or all the calls in flight. */
  readonly pause: number | 'drain';
}

/** One process, or two that share a lock or do not. */
export type Company = 'alone' | 'locked' | 'unlocked';

// Unbiased: fast-check's leaning toward extremes would starve the faults in the middle of a list.
export const stepsOf = <A extends string>(weights: Partial<Record<A, number>>) =>
  fc.noBias<Step<A>>(
    fc.record(
      {
        action: fc.constantFrom(
          ...Object.entries<number | undefined>(weights).flatMap(([action, weight]) =>
            Array<A>(weight!).fill(action as A),
          ),
        ),
        process: fc.constantFrom(0, 0, 1),
        // Mostly the first, so that calls meet.
        group: fc.constantFrom(0, 0, 0, 1, 1, 2),
        pick: fc.nat(99),
        count: fc.integer({ min: 1, max: 3 }),
        pause: fc.constantFrom<Step['pause'][]>(
          0,
          0,
          0,
          20,
          70,
          130,
          1000,
          3000,
          12_000,
          60_000,
          'drain',
          'drain',
        ),
      },
      { noNullPrototype: true },
    ),
  );

export const anyStep = stepsOf<Action>(ANYTHING);

const storyOf = (step: fc.Arbitrary<Step>, maxLength: number) =>
  fc.array(step, { maxLength, size: 'max' });

export const SIZING_STEPS = fc.oneof(
  { arbitrary: storyOf(anyStep, 60), weight: 2 },
  { arbitrary: storyOf(stepsOf<Action>(JOBS), 30), weight: 1 },
);
export const UPKEEP_STEPS = fc.array(stepsOf<Action>(UPKEEP), {
  minLength: 10,
  maxLength: 40,
  size: 'max',
});

export const storiesFor = (companies: readonly Company[], steps: fc.Arbitrary<Step[]>) =>
  fc.noBias(
    fc.record({ company: fc.constantFrom(...companies), steps }, { noNullPrototype: true }),
  );

/** Up to `count` neighbours, starting anywhere. */
export function some<T>(items: readonly T[], { pick, count }: Pick<Step, 'pick' | 'count'>) {
  return [...items, ...items].slice(pick % items.length).slice(0, Math.min(count, items.length));
}
