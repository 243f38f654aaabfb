import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { describe, expect, it } from '@jest/globals';

const SCRIPT = fileURLToPath(new URL('one-life.mjs', import.meta.url));
/** A provider remembers the last 10,000 machines that left, at about this much each. */
const BYTES_PER_DEPARTURE = 250;
const NOISE_BYTES = 40_000;
/** Compiled code grows as the run goes on, and would hide a small leak. */
const FLAGS = ['--expose-gc', '--no-flush-bytecode', '--no-opt', '--no-maglev', '--no-sparkplug'];

// The process must end by itself, and the clouds' without `cleanup`, so a handle left open fails the test too.
async function afterDays(kind: string, days: number) {
  const { stdout } = await promisify(execFile)(
    process.execPath,
    [...FLAGS, SCRIPT, kind, String(days)],
    { env: {} },
  );
  return JSON.parse(stdout);
}

async function expectNoGrowth(kind: string) {
  const [day, week] = await Promise.all([afterDays(kind, 1), afterDays(kind, 7)]);
  expect(week).toMatchObject({ timers: 0 });
  expect(week.removed).toBeGreaterThan(200);
  expect(day.keptBytes).toBeGreaterThan(0);
  expect(week.keptBytes - day.keptBytes).toBeLessThan(
    week.removed * BYTES_PER_DEPARTURE + NOISE_BYTES,
  );
  return { day, week };
}

describe('after a week of churn and faults, a provider holds no more than after a day', () => {
  it.each(['scale set', 'agent pool', 'Auto Scaling group', 'managed instance group'])(
    '%s',
    async (kind) => {
      await expectNoGrowth(kind);
    },
  );

  it('bare metal, with its connections and its state file', async () => {
    const { day, week } = await expectNoGrowth('bare metal');
    expect(week).toMatchObject({ connections: 0, handles: day.handles });
    expect(week.stateBytes).toBeLessThanOrEqual(day.stateBytes);
  });
});
