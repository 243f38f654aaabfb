// The benchmarks. docs/performance.md gives the method.
import { accessSync, constants } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { CLOUDS } from './clouds.mjs';
import { isIsolated, rerunIsolated } from './isolation.mjs';
import { printHeader, printResults } from './report.mjs';
import { planOf, runPlan, runWatches } from './runs.mjs';
import { busy } from './scenarios/busy.mjs';
import { deletes } from './scenarios/deletes.mjs';
import { idle } from './scenarios/idle.mjs';
import { imports } from './scenarios/imports.mjs';
import { lambda } from './scenarios/lambda.mjs';
import { scale } from './scenarios/scale.mjs';
import { start } from './scenarios/start.mjs';
import { stockOut } from './scenarios/stock-out.mjs';
import { writes } from './scenarios/writes.mjs';
import { startersFor } from './servers.mjs';

const SCENARIOS = {
  start,
  idle,
  busy,
  writes,
  deletes,
  'stock-out': stockOut,
  scale,
  imports,
  lambda,
};

const USAGE = `Usage: npm run bench -- [SCENARIO...] [options]

  SCENARIO          ${Object.keys(SCENARIOS).join(', ')}; all by default
  --cloud NAME      ${Object.keys(CLOUDS).join(', ')}; all by default
  --runs N          runs to take each median over (3)
  --peer BINARY     also measure Cluster Autoscaler's providers, behind its example gRPC service
  --peer-minutes N  how long to watch a server whose pauses are real: the peer, or the library (6)`;

function readArguments() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      cloud: { type: 'string', multiple: true, default: Object.keys(CLOUDS) },
      runs: { type: 'string', default: '3' },
      peer: { type: 'string' },
      'peer-minutes': { type: 'string', default: '6' },
      help: { type: 'boolean' },
    },
  });
  const known = (kind, table) => (name) => {
    if (!Object.hasOwn(table, name)) throw new Error(`there is no ${kind} "${name}"`);
    return name;
  };
  const count = (name) => {
    if (!/^[1-9]\d*$/.test(values[name])) throw new Error(`--${name} must be a positive integer`);
    return Number(values[name]);
  };
  const peerBinary = values.peer && resolve(process.env.NODEGROUPS_CALLED_FROM ?? '.', values.peer);
  if (peerBinary) accessSync(peerBinary, constants.X_OK);
  const names = positionals.length > 0 ? positionals : Object.keys(SCENARIOS);
  return {
    help: values.help,
    scenarios: names.map(known('scenario', SCENARIOS)).map((name) => SCENARIOS[name]),
    clouds: values.cloud.map(known('cloud', CLOUDS)),
    runs: count('runs'),
    starters: startersFor({ peerBinary, minutes: count('peer-minutes') }),
  };
}

async function main({ scenarios, clouds, starters, runs }) {
  const plans = clouds.flatMap((cloud) =>
    scenarios.map((scenario) => planOf(scenario, cloud, starters)),
  );
  await runWatches(plans);
  for (const cloud of clouds) {
    printHeader(cloud, runs);
    for (const plan of plans.filter((it) => it.cloud === cloud && it.measures.length > 0))
      printResults(plan.measures, await runPlan(plan, runs));
  }
}

let options;
try {
  options = readArguments();
} catch (error) {
  console.error(`${error.message}\n\n${USAGE}`);
  process.exit(2);
}
if (options.help) console.log(USAGE);
else if (options.starters.peer && !isIsolated()) process.exitCode = rerunIsolated();
else await main(options);
