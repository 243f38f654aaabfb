import { describe, expect, it } from '@jest/globals';
import { conformanceChecks } from '@nodegroups/testing';
import { MemoryCloud } from './memory/cloud.js';
import { CLOUD_KINDS, memoryHarness } from './memory/harness.js';

describe.each([
  ...CLOUD_KINDS,
  ['resizes, with every optional call', { hasExtras: true, canKeepTarget: true, readLagMs: 5000 }],
  ['launches, with every optional call', { hasExtras: true, shape: 'launch', readLagMs: 5000 }],
])('core on a cloud that %s', (_kind, options) => {
  it.each(conformanceChecks(() => memoryHarness(new MemoryCloud(options))))(
    '$name',
    async (check) => {
      expect((await check.run()).status).toBe('passed');
    },
  );
});
