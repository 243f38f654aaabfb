import { abortable, toCloudError } from '@nodegroups/core/driver';
import { advising } from './expect.js';
import type { ConformanceHarness } from './harness.js';
import { DELETE_LAWS } from './laws/deleting.js';
import { GROUP_LAWS } from './laws/groups.js';
import { INSTANCE_LAWS } from './laws/instances.js';
import { REPLACE_LAWS } from './laws/replacing.js';
import { RESIZE_LAWS } from './laws/resizing.js';
import { SERVICE_LAWS } from './laws/services.js';
import { type Case, type Law, Trial, Untestable } from './trial.js';

/** A broken law has no result: its check rejects. */
export interface ConformanceResult {
  readonly status: 'passed' | 'skipped';
  /** What the harness or the provider lacks. A law that passed was checked without these. */
  readonly lacks: readonly string[];
}

/** One law, to register as one test. */
export interface ConformanceCheck {
  /** Its number in the manual. */
  readonly law: number;
  /** Such as `law 12: an increase is whole, positive and within the maximum`. */
  readonly name: string;
  /** Rejects with an error that starts with `name` if the provider breaks the law. */
  run(): Promise<ConformanceResult>;
}

const LAWS = [
  ...GROUP_LAWS,
  ...INSTANCE_LAWS,
  ...RESIZE_LAWS,
  ...DELETE_LAWS,
  ...SERVICE_LAWS,
  ...REPLACE_LAWS,
];

/** Returns what it lacks, if it cannot run. */
async function play(each: Case, trial: Trial): Promise<string | undefined> {
  try {
    await advising(each.mend, () => each.check(trial));
    return undefined;
  } catch (thrown) {
    if (thrown instanceof Untestable) return thrown.message;
    throw thrown;
  }
}

async function playAll(law: Law, trial: Trial): Promise<ConformanceResult> {
  const needed = await play(law, trial);
  if (needed !== undefined) trial.lacks.clear();
  for (const each of law.cases ?? []) await play(each, trial);
  return needed === undefined
    ? { status: 'passed', lacks: [...trial.lacks] }
    : { status: 'skipped', lacks: [needed, ...trial.lacks] };
}

async function attempt(law: Law, harness: ConformanceHarness): Promise<ConformanceResult> {
  const trial = new Trial(harness);
  try {
    return await abortable(playAll(law, trial), trial.stalled);
  } finally {
    await trial.close();
  }
}

/** One check for each law of the contract, for any test runner. Each makes a harness of its own. */
export function conformanceChecks(
  createHarness: () => ConformanceHarness | Promise<ConformanceHarness>,
): ConformanceCheck[] {
  return LAWS.map((law) => {
    const name = `law ${law.number}: ${law.title}`;
    const run = async (): Promise<ConformanceResult> => {
      const harness = await createHarness();
      const result = attempt(law, harness).catch((cause: unknown) => {
        throw new Error(`${name}: ${toCloudError(cause).message}`, { cause });
      });
      return harness.clock?.run(result) ?? result;
    };
    return { law: law.number, name, run };
  });
}
