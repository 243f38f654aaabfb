import { describe, expect, it } from '@jest/globals';
import { conformanceChecks } from '@nodegroups/testing';
import { harnessOver } from './harness.js';

describe.each([
  ['a prompt AWS', {}, {}],
  [
    'a slow AWS whose reads lag, with launch configurations and no batches',
    { readLagMs: 8000, latencyMs: 200, pageSize: 1, batchTermination: false },
    { launchConfiguration: true, zones: ['us-east-1a', 'us-east-1b'] },
  ],
])('AutoScalingGroup on %s', (_name, settings, groupSettings) => {
  it.each(conformanceChecks(() => harnessOver(settings, groupSettings)))('$name', async (check) => {
    expect(await check.run()).toMatchObject({ status: 'passed' });
  });
});

describe("AutoScalingGroup with growth: 'launch'", () => {
  it('loses no race, where setting the size does', async () => {
    const race = (options) =>
      conformanceChecks(() => ({ ...harnessOver({}, {}, options), hasNoPrecondition: false }))
        .find(({ law }) => law === 15)!
        .run();
    expect(await race({ growth: 'launch' })).toEqual({ status: 'passed', lacks: [] });
    await expect(race({ growth: 'resize' })).rejects.toThrow('expected 5, found 3');
  });
});
