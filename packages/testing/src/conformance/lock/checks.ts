import { toCloudError } from '@nodegroups/core/driver';
import type { ConformanceCheck, ConformanceResult } from '../checks.js';
import { Untestable } from '../trial.js';
import type { LockHarness } from './harness.js';
import { LOCK_LAWS, type LockLaw } from './laws.js';
import { LockTrial } from './trial.js';

async function attempt(law: LockLaw, name: string, trial: LockTrial): Promise<ConformanceResult> {
  try {
    await law.check(trial);
    return { status: 'passed', lacks: [] };
  } catch (cause) {
    if (cause instanceof Untestable) return { status: 'skipped', lacks: [cause.message] };
    throw new Error(`${name}: ${toCloudError(cause).message}`, { cause });
  } finally {
    await trial.close();
  }
}

/**
 * One check for each law of a `GroupLock`, for any test runner. On real time they can run at once.
 *
 * 1. A call ends as its work does, and frees the group either way.
 * 2. Callers take turns, whether of one replica or of several.
 * 3. Groups are locked apart, whatever characters their ids have.
 * 4. A live holder keeps the lock past its duration, even if the replicas' clocks differ.
 * 5. A caller that gives up is refused, and its work never runs.
 * 6. A dead holder is replaced, and cannot free the lock of its heir.
 * 7. A holder that was frozen finds `lost` fired, even before its timers run.
 * 8. A holder that cannot reach the store is told before anyone takes over. Skipped unless the
 *    harness has `cutOff`.
 * 9. No timer outlives a call.
 */
export function lockConformanceChecks(
  createHarness: () => LockHarness | Promise<LockHarness>,
): ConformanceCheck[] {
  return LOCK_LAWS.map((law, index) => {
    const name = `lock law ${index + 1}: ${law.title}`;
    const run = async (): Promise<ConformanceResult> => {
      const harness = await createHarness();
      const result = attempt(law, name, new LockTrial(harness));
      return harness.clock?.run(result) ?? result;
    };
    return { law: index + 1, name, run };
  });
}
