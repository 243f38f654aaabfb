import { describe, expect, it } from '@jest/globals';
import { conformanceSummary } from '@nodegroups/testing';
import {
  ABSOLUTE_RESIZE,
  BUGS,
  CAUGHT_WITHOUT_HOOKS,
  GUARDED_RESIZE,
  LATE_ETAG,
} from './conformance-acme/bugs.js';
import { ManagedGroup, PolledGroup, TaggedGroup } from './conformance-acme/driver.js';
import { acmeHarness } from './conformance-acme/harness.js';
import { check, runAll, withReleasedHooks, withRequiredHooks } from './conformance-set-up.js';

describe("the conformance suite, on an outside author's driver", () => {
  it.each([
    [
      'managed groups',
      ManagedGroup,
      ['breakMachine', 'setProtection', 'refuseRemoval', 'setMinimum', 'pricing'],
    ],
    [
      'managed groups with polled operations',
      PolledGroup,
      ['breakMachine', 'setProtection', 'refuseRemoval', 'setMinimum', 'pricing'],
    ],
    [
      'tagged VMs',
      TaggedGroup,
      ['failReads', 'breakMachine', 'setProtection', 'setMinimum', 'pricing'],
    ],
  ])(
    'passes a sound one for %s, which are listed before they exist',
    async (_kind, Group, lacking) => {
      const results = await runAll(() => acmeHarness({ Group }));
      expect(results.flatMap(({ lacks }) => lacks)).toEqual(lacking);
    },
  );

  it.each([
    ['released', withReleasedHooks, 1],
    ['required', withRequiredHooks, 7],
  ])('passes a sound one with the %s hooks alone', async (_which, trim, skipped) => {
    const results = await runAll(() => trim(acmeHarness()));
    expect(results.filter(({ status }) => status === 'skipped')).toHaveLength(skipped);
  });

  it.each(BUGS)(
    'names law %i for %s, and says what to mend',
    async (law, _what, symptom, advice, parts) => {
      const error = await check(law, () => acmeHarness(parts))
        .run()
        .catch((thrown) => thrown);
      expect(error.message?.split('. To mend: ')).toEqual([
        expect.stringContaining(symptom),
        expect.stringContaining(advice),
      ]);
      expect(error.message).toMatch(new RegExp(`^law ${law}: `));
    },
  );

  it.each(CAUGHT_WITHOUT_HOOKS)('catches %s with the required hooks alone', async (bug) => {
    const [law, , , , parts] = BUGS.find(([, what]) => what === bug)!;
    const run = check(law, () => withRequiredHooks(acmeHarness(parts))).run();
    await expect(run).rejects.toThrow('To mend: ');
  });

  it('passes one that sets the size under the ETag of its read', async () => {
    const result = await check(15, () => acmeHarness(GUARDED_RESIZE)).run();
    expect(result).toEqual({ status: 'passed', lacks: [] });
  });

  it('catches an ETag read after the size by events alone, if reads cannot be intercepted', async () => {
    const run = check(15, () => ({ ...acmeHarness(LATE_ETAG), interceptReads: undefined })).run();
    await expect(run).rejects.toThrow('an increase undid a growth');
  });

  it("says that a template's disk went untested, if its size is not given", async () => {
    const machineSize = () => ({ cores: 4, memoryBytes: 16 * 2 ** 30 });
    const result = await check(25, () => ({ ...acmeHarness(), machineSize })).run();
    expect(conformanceSummary([result])).toContain('Give diskBytes in machineSize');
  });

  it('says that races after a read went untested, if no call is reported', async () => {
    const deaf = () => {
      const harness = acmeHarness();
      return { ...harness, start: ({ nodes, clock }) => harness.start({ nodes, clock }) };
    };
    expect(await check(15, deaf).run()).toEqual({ status: 'passed', lacks: ['onEvent'] });
  });

  it('lets a cloud with no precondition lose a race, and says so in the summary', async () => {
    const honest = () => ({ ...acmeHarness(ABSOLUTE_RESIZE), hasNoPrecondition: true });
    expect(conformanceSummary([await check(15, honest).run()]).split('\n')).toEqual([
      'Checks passed: 1. Skipped: 0.',
      expect.stringMatching(/^Not kept: a write can undo another writer's/),
    ]);
  });
});
