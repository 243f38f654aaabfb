import { describe, it } from '@jest/globals';
import { assertModelHolds, assertSurvivesAWeek } from '../../../test/model/run.js';
import { CLOUD_KINDS } from './memory/harness.js';
import { memoryAdapter } from './memory/model-adapter.js';

const ADDS = [
  'adds named machines',
  { canAdd: true, failsAs: 'machine', readLagMs: 5000 },
] as const;

describe.each([...CLOUD_KINDS, ADDS])('core on a cloud that %s', (_kind, options) => {
  it('keeps its promises under concurrent writes and faults', async () => {
    await assertModelHolds(memoryAdapter({ ...options, hasExtras: true }), { runs: 40 });
  });

  it('loses no machine and leaks nothing in a week', async () => {
    await assertSurvivesAWeek(memoryAdapter(options));
  });
});
