// What the random searches share. `MODEL_SEED` and `MODEL_RUNS` in the environment widen them.
import type { ManualClock } from '@nodegroups/testing';

export const SEED = Number(process.env.MODEL_SEED ?? 20_260_101);

export const searchSettings = (runs: number, share = 1) => ({
  seed: SEED,
  numRuns: Math.ceil(share * Number(process.env.MODEL_RUNS ?? runs)),
});

/** A search in which something never happened says nothing about it. */
export function assertAllHappened(expected: readonly string[], tally: Record<string, number>) {
  const idle = expected.filter((name) => !tally[name]);
  if (idle.length > 0) throw new Error(`these never happened: ${idle.join(', ')}`);
}

/** Retries pause for a random time, and random names settle races. Either would keep a seed from replaying a failure. */
export async function withSeededRandom<T>(run: () => Promise<T>) {
  const { random } = Math;
  let state = 1;
  Math.random = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  let ids = 0;
  crypto.randomUUID = () => `${String(++ids).padStart(8, '0')}-0000-4000-8000-000000000000`;
  try {
    return await run();
  } finally {
    Math.random = random;
    Reflect.deleteProperty(crypto, 'randomUUID');
  }
}

/** The clock never skips to a time limit alone, so a call that hangs needs someone asleep. */
export async function withTimePassing<T>(clock: ManualClock, work: Promise<T>) {
  const ended = work.then(
    () => true,
    () => true,
  );
  while (!(await Promise.race([ended, clock.sleep(10_000)])));
  return work;
}
