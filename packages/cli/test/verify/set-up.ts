import { createAwsProvider } from '@nodegroups/aws';
import { createAzureProvider } from '@nodegroups/azure';
import { createGceProvider } from '@nodegroups/gce';
import { FakeAws, FakeAzure, FakeGce, ManualClock } from '@nodegroups/testing';
import { start } from '../support/command.js';
import { offer } from '../support/provider-module.js';

export const TAGS = { team: 'blue' };
/** What the provider takes the read lag to be. The simulations lag by a little less. */
const READ_LAG_MS = 10_000;

/** The command, pointed at the group `scratch` and at a neighbour with two machines. */
function around(cloud, clock, create, scratch, neighbour, maxSize = 5) {
  const begin = (args: string[], surroundings = {}) => {
    const flags = offer((options) =>
      create({ ...options, ...cloud.connection, readLagMs: READ_LAG_MS }),
    );
    const nodes = ['--nodes', `0:${maxSize}:${scratch}`, '--nodes', `0:5:${neighbour}`];
    const command = start([...flags, ...nodes, 'verify', scratch, ...args], {
      clock,
      ...surroundings,
    });
    return { ...command, exited: clock.run(command.exited) };
  };
  const run = (...args: string[]) => begin(args).exited;
  const report = async () => {
    const { code, stdout, stderr } = await run('--yes', '-o', 'json');
    const { checks, ...rest } = JSON.parse(stdout);
    const having = (wanted) =>
      checks.filter(({ outcome }) => outcome === wanted).map(({ id }) => id);
    return { code, stdout, stderr, checks, having, ...rest };
  };
  const state = () => ({ capacity: cloud.capacity(scratch), machines: cloud.machines(scratch) });
  return { cloud, clock, scratch, neighbour, begin, run, report, state };
}

function onAzure(add, scratch = 'scratch', neighbour = 'busy') {
  return (settings = {}, { maxSize = 5, config = {}, ...group } = {}) => {
    const clock = new ManualClock();
    const cloud = new FakeAzure({ clock, readLagMs: 3000, ...settings });
    add(cloud, 'scratch', 0, group);
    add(cloud, 'busy', 2, {});
    const create = (options) =>
      createAzureProvider({ ...options, config: { ...options.config, ...config } });
    return around(cloud, clock, create, scratch, neighbour, maxSize);
  };
}

const SIZE = 'Standard_D2s_v5';

export const uniform = onAzure((cloud, name, capacity, more) =>
  cloud.addScaleSet({ name, capacity, tags: TAGS, ...more }),
);
export const flexible = onAzure((cloud, name, capacity) =>
  cloud.addScaleSet({ name, capacity, tags: TAGS, flexible: true }),
);
export const vmsPool = onAzure(
  (cloud, name, count) => cloud.addVmsPool({ name, sizes: { [SIZE]: count } }),
  `scratch/${SIZE}`,
  `busy/${SIZE}`,
);
export const agentPool = onAzure((cloud, name, vms) => cloud.addAgentPool({ name, vms }));

export function autoScaling(settings = {}, group = {}) {
  const clock = new ManualClock();
  const cloud = new FakeAws({ clock, readLagMs: 3000, ...settings });
  const zones = ['us-east-1a', 'us-east-1b'];
  cloud.addAutoScalingGroup({ name: 'scratch', zones, tags: TAGS, ...group });
  cloud.addAutoScalingGroup({ name: 'busy', desiredCapacity: 2 });
  return around(cloud, clock, createAwsProvider, 'scratch', 'busy');
}

export function managedInstances(settings = {}, group = {}) {
  const clock = new ManualClock();
  const cloud = new FakeGce({ clock, readLagMs: 3000, ...settings });
  cloud.addManagedInstanceGroup({ name: 'scratch', ...group });
  cloud.addManagedInstanceGroup({ name: 'busy', targetSize: 2 });
  return around(cloud, clock, createGceProvider, 'scratch', 'busy');
}

export const KINDS = Object.entries({
  uniform,
  flexible,
  vmsPool,
  agentPool,
  autoScaling,
  managedInstances,
});
export const EMPTY = { capacity: 0, machines: [] };

export const writesOf = ({ calls }) => calls.filter(({ write }) => write);

/** Runs `act` once, at the first pause after `isDue` has become true. */
export function when({ clock }, isDue: () => boolean, act: () => void) {
  const sleep = clock.sleep.bind(clock);
  clock.sleep = (ms, signal) => {
    if (isDue()) {
      clock.sleep = sleep;
      act();
    }
    return sleep(ms, signal);
  };
}
