import { type AutoscalingOptions, parseQuantity, type Pod } from '@nodegroups/core';
import { FAILED_TEMPLATE } from '../cases/failed-reads.js';
import { TEMPLATE_UNITS } from '../cases/templates.js';
import { errorOf, expectRejection, expectSame, expectTrue } from '../expect.js';
import { type Law, type Trial, Untestable } from '../trial.js';

const DEFAULTS: Required<AutoscalingOptions> = Object.freeze({
  scaleDownUtilizationThreshold: 0.41,
  scaleDownGpuUtilizationThreshold: 0.42,
  scaleDownUnneededTimeMs: 43_000,
  scaleDownUnreadyTimeMs: 44_000,
  maxNodeProvisionTimeMs: 45_000,
  maxNodeStartupTimeMs: 46_000,
  zeroOrMaxNodeScaling: true,
  ignoreDaemonSetsUtilization: true,
});

const HOUR_MS = 3_600_000;

async function checkPrices({ provider, group, clock, lacks }: Trial): Promise<void> {
  const { pricing } = provider;
  if (!pricing) return void lacks.add('pricing');
  const { node } = await group.templateNodeInfo();
  const start = new Date(clock.now());
  const after = (hours: number): Date => new Date(start.getTime() + hours * HOUR_MS);
  const error = await errorOf('nodePrice', pricing.nodePrice(node, start, after(1)));
  if (error?.code === 'not-found') return void lacks.add('a known price');

  const hourly = await pricing.nodePrice(node, start, after(1));
  expectTrue(hourly > 0, `a node costs ${hourly} an hour`);
  const share = async (price: Promise<number>) => Number(((await price) / hourly).toFixed(6));
  expectSame('2 hours, in hourly prices', await share(pricing.nodePrice(node, start, after(2))), 2);
  const requests = { cpu: node.status?.capacity?.cpu ?? '' };
  const pod: Pod = { spec: { containers: [{ name: 'all-cores', resources: { requests } }] } };
  const ofPod = await share(pricing.podPrice(pod, start, after(1)));
  // Another group may run it more cheaply, but not by the factor of another currency's unit.
  expectTrue(ofPod > 0.01 && ofPod <= 1, `a pod that fills a node costs ${ofPod} times the node`);
}

export const SERVICE_LAWS: readonly Law[] = [
  {
    number: 24,
    title: 'an atomic increase secures all of the delta or none',
    mend: 'report failed launches, and name in `machineIds` just the machines that were made',
    async check(trial) {
      await trial.start();
      const increase = trial.group.atomicIncreaseSize?.bind(trial.group);
      if (!increase) throw new Untestable('atomicIncreaseSize');
      const first = await trial.grow(1);
      await increase(2);
      await trial.expectGrown('after an atomic increase', first, 3);

      const ids = await trial.machines();
      if (!trial.may('failLaunches')?.failLaunches(trial.group.id)) return;
      const { effect } = await expectRejection('an atomic increase that fails', increase(2));
      expectSame('its effect', effect, 'none');
      await trial.expectMachines('after an atomic increase that failed', ids);
    },
  },
  {
    number: 25,
    title: 'a template works at size zero, and an unknown type is an error',
    mend: 'give the real size in `template`, and reject for a type that you do not know',
    cases: [TEMPLATE_UNITS, FAILED_TEMPLATE],
    async check(trial) {
      const unknown = trial.may('useUnknownType');
      await unknown?.useUnknownType(unknown.groups[1]);
      await trial.start();
      const { metadata, spec, status } = (await trial.group.templateNodeInfo()).node;
      for (const label of ['kubernetes.io/os', 'kubernetes.io/arch'])
        expectTrue(metadata?.labels?.[label], `the template lacks the label ${label}`);
      expectTrue(Array.isArray(spec?.taints ?? []), "the template's taints are not a list");
      for (const name of new Set([
        'cpu',
        'memory',
        'pods',
        ...Object.keys(status?.capacity ?? {}),
      ])) {
        const capacity = parseQuantity(status?.capacity?.[name] ?? '0');
        const allocatable = parseQuantity(status?.allocatable?.[name] ?? '0');
        expectTrue(
          allocatable > 0 && allocatable <= capacity,
          `the template has ${allocatable} of ${name} allocatable, and a capacity of ${capacity}`,
        );
      }
      if (unknown)
        await expectRejection('the template of an unknown type', trial.other.templateNodeInfo());
    },
  },
  {
    number: 26,
    title: "options overlay the caller's defaults, and prices share one currency",
    mend: 'give prices in US dollars an hour',
    async check(trial) {
      await trial.start();
      const sorted = (options: AutoscalingOptions) =>
        Object.entries(options).sort(([a], [b]) => a.localeCompare(b));
      const overlaid = { ...DEFAULTS, ...trial.group.getOptions({}) };
      expectSame('the options', sorted(trial.group.getOptions(DEFAULTS)), sorted(overlaid));
      await checkPrices(trial);
    },
  },
  {
    number: 27,
    title: 'calls honour an abort, and closing leaves no timers',
    mend: 'pass `call.signal` to each request, and stop your timers in `close`',
    async check(trial) {
      await trial.start();
      const { provider, group } = trial;
      const ids = await trial.grow(1);
      const signal = AbortSignal.abort();
      const countCalls = () => trial.may('calls')?.calls().length;
      const before = countCalls();
      for (const [name, call] of Object.entries({
        refresh: () => provider.refresh({ signal, force: true }),
        increaseSize: () => group.increaseSize(1, { signal }),
        growTo: () => group.growTo(2, { signal }),
        decreaseTargetSize: () => group.decreaseTargetSize(-1, { signal }),
        deleteNodes: () => group.deleteNodes(ids, { signal }),
        templateNodeInfo: () => group.templateNodeInfo({ signal }),
      })) {
        await trial.expectRefused(`an aborted ${name}`, 'aborted', call);
        expectSame(`the calls made, after an aborted ${name}`, countCalls(), before);
      }
      await trial.expectMachines('after aborted calls', ids);

      await group.increaseSize(1);
      const inFlight = errorOf('a refresh', provider.refresh({ force: true }));
      await Promise.all([provider.cleanup(), inFlight]);
      await provider.cleanup();
      expectSame('the timers left after cleanup', trial.providerClock.pendingTimers, 0);
    },
  },
];
