import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bundleAsDocumented } from '../../test/rigs/bundle.mjs';
import { CLOUDS } from '../clouds.mjs';
import { median } from '../report.mjs';
import { startSimulation } from '../simulation.mjs';

const HANDLERS = ['ours', 'sdk', 'sdk-same-calls'];
const GROUP_SIZE = 10;
/** A start is so short that one alone says little. */
const COLD_STARTS = 7;
const LONGER_THAN_OPERATIONS_MS = 120_000;

const PROGRAM = `
  const before = process.cpuUsage();
  require(process.argv[1]).handler({ group: process.argv[2] }).then(() => {
    const { user, system } = process.cpuUsage(before);
    process.stdout.write(String((user + system) / 1000));
  });
`;

function bundle(name, { directory }) {
  const entry = fileURLToPath(new URL(`../lambda/${name}.mjs`, import.meta.url));
  const { path } = bundleAsDocumented(entry, mkdtempSync(join(directory, name)));
  return { path, megabytes: statSync(path).size / 1e6, times: [] };
}

async function cpuMsOfColdStart(simulation, path, group) {
  const { env } = CLOUDS.aws.settings(simulation);
  const before = await simulation.runningIds(group);
  const args = ['--eval', PROGRAM, path, group];
  const cpuMs = Number(execFileSync(process.execPath, args, { env, encoding: 'utf8' }));
  await simulation.skip(LONGER_THAN_OPERATIONS_MS);
  const after = await simulation.runningIds(group);
  assert.equal(after.length, GROUP_SIZE);
  assert.equal(after.filter((id) => !before.includes(id)).length, 1);
  return cpuMs;
}

const MEASURES = [
  { key: 'megabytes', title: 'Lambda bundle', unit: 'MB', atMost: 0.7 },
  { key: 'sdkMegabytes', title: '  with the SDK alone', unit: 'MB' },
  { key: 'cpuMs', title: '  CPU to load, list, grow and delete', unit: 'ms' },
  { key: 'ratio', title: '  against the SDK alone', unit: '×', atMost: 1.4 },
  { key: 'sameCallsRatio', title: '  against the SDK making our calls', unit: '×' },
];

export const lambda = {
  measures: (cloud) => (cloud === 'aws' ? MEASURES : []),
  async run() {
    const groupCount = COLD_STARTS * HANDLERS.length;
    const fleet = { groupCount, groupSize: GROUP_SIZE, latencyMs: 0 };
    await using simulation = await startSimulation('aws', fleet);
    const bundles = HANDLERS.map((name) => bundle(name, simulation));
    // In turns, so that a change in the machine's load strikes all alike.
    for (const [turn, group] of simulation.groups.entries()) {
      const { path, times } = bundles[turn % bundles.length];
      times.push(await cpuMsOfColdStart(simulation, path, group));
    }

    const [ours, sdk, sameCalls] = bundles;
    const cpuMs = median(ours.times);
    return {
      megabytes: ours.megabytes,
      sdkMegabytes: sdk.megabytes,
      cpuMs,
      ratio: cpuMs / median(sdk.times),
      sameCallsRatio: cpuMs / median(sameCalls.times),
    };
  },
};
