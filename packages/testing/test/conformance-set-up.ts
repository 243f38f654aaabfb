import { conformanceChecks, type ConformanceResult } from '@nodegroups/testing';

export const check = (law, createHarness) =>
  conformanceChecks(createHarness).find((each) => each.law === law)!;

export async function runAll(createHarness) {
  const results: ConformanceResult[] = [];
  for (const each of conformanceChecks(createHarness)) results.push(await each.run());
  return results;
}

/** With the clock, since a simulation does not move without it. */
const REQUIRED = ['groups', 'start', 'settle', 'machines', 'clock'];
/** Every member that a harness could have before the laws had cases. Never add to it. */
const RELEASED = [
  ...REQUIRED,
  'close',
  'calls',
  'targetSize',
  'resize',
  'removeGroup',
  'setMinimum',
  'useUnknownType',
  'failLaunches',
  'launchErrorCode',
  'holdLaunches',
  'failReads',
  'failListing',
  'refuseNextWrite',
  'loseNextReply',
  'refuseRemoval',
  'breakMachine',
];

const only = (names, harness) => Object.fromEntries(names.map((name) => [name, harness[name]]));

export const withRequiredHooks = (harness) => only(REQUIRED, harness);

/** Its `start` had to pass on only `nodes` and `clock`. */
export const withReleasedHooks = (harness) => ({
  ...only(RELEASED, harness),
  start: ({ nodes, clock }) => harness.start({ nodes, clock }),
});
