import type { Clock, CloudProvider, NodeGroup, ProviderEvent } from '@nodegroups/core';
import type { ServerEvent } from '@nodegroups/grpc';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import { countByStatus } from '../node-status.js';

/** Five seconds is the deadline of Cluster Autoscaler's calls. */
const BUCKETS_SECONDS = [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60];

type Sample = readonly [labels: Record<string, string>, value: number];

/** Prometheus metrics. Counters follow the events; gauges are read from memory at each scrape. */
export class Metrics {
  readonly registry = new Registry();

  readonly #cloudCalls = this.#counter(
    'cloud_calls_total',
    'Attempts at requests to the cloud. The result is ok or an error code, such as throttled.',
    ['operation', 'result'],
  );
  readonly #cloudCallSeconds = this.#histogram(
    'cloud_call_duration_seconds',
    'How long the cloud took to answer.',
    ['operation'],
  );
  readonly #failures = {
    'launch-failed': this.#counter('launch_failures_total', 'Machines that failed to start.', [
      'group',
      'code',
    ]),
    'delete-failed': this.#counter('delete_failures_total', 'Machines that failed to go.', [
      'group',
      'code',
    ]),
    'start-failed': this.#counter(
      'start_failures_total',
      'Stopped machines that failed to start.',
      ['group', 'code'],
    ),
    'stop-failed': this.#counter('stop_failures_total', 'Machines that failed to stop.', [
      'group',
      'code',
    ]),
  };
  readonly #notices = this.#counter('notices_total', "The cloud's notices about machines.", [
    'group',
    'kind',
  ]);
  readonly #removals = this.#counter('removals_total', 'Machines that have gone.', [
    'group',
    'cause',
  ]);
  readonly #rpcs = this.#counter('grpc_calls_total', 'Calls from Cluster Autoscaler.', [
    'method',
    'status',
  ]);
  readonly #rpcSeconds = this.#histogram(
    'grpc_call_duration_seconds',
    'How long Cluster Autoscaler waited for an answer.',
    ['method'],
  );

  record(event: ProviderEvent | ServerEvent): void {
    switch (event.type) {
      case 'cloud-call': {
        const { operation, error, durationMs } = event;
        this.#cloudCalls.inc({ operation, result: error?.code ?? 'ok' });
        return this.#cloudCallSeconds.observe({ operation }, durationMs / 1000);
      }
      case 'launch-failed':
      case 'delete-failed':
      case 'start-failed':
      case 'stop-failed': {
        const labels = { group: event.groupId, code: event.failure.code };
        return this.#failures[event.type].inc(labels, event.instanceIds.length || 1);
      }
      case 'instance-notice':
        return this.#notices.inc({
          group: event.groupId,
          kind: event.instance.notice?.kind ?? 'unknown',
        });
      case 'instance-removed':
        return this.#removals.inc({ group: event.groupId, cause: event.cause ?? 'unknown' });
      case 'rpc': {
        const { method, status, durationMs } = event;
        this.#rpcs.inc({ method, status });
        return this.#rpcSeconds.observe({ method }, durationMs / 1000);
      }
      default:
    }
  }

  watch(provider: CloudProvider, clock: Clock): void {
    const perGroup = (name: string, help: string, value: (group: NodeGroup) => number): Gauge =>
      this.#gauge(name, help, ['group'], () =>
        provider.nodeGroups().map((group) => [{ group: group.id }, value(group)]),
      );

    perGroup('group_min_size', "The group's minimum.", (group) => group.minSize);
    perGroup('group_max_size', "The group's maximum.", (group) => group.maxSize);
    perGroup('group_target_size', 'The machines wanted.', (group) => group.targetSize);
    perGroup('group_read_failing', '1 while reads of the group fail.', ({ health }) =>
      health.error ? 1 : 0,
    );
    perGroup(
      'group_staleness_seconds',
      "Time since the cloud confirmed the group's state.",
      ({ health }) => (clock.now() - health.observedAt.getTime()) / 1000,
    );
    this.#gauge('group_nodes', 'Machines and placeholders.', ['group', 'status'], () =>
      provider
        .nodeGroups()
        .flatMap((group) =>
          Object.entries(countByStatus(group)).map(([status, amount]): Sample => [
            { group: group.id, status },
            amount,
          ]),
        ),
    );
    this.#gauge('group_skipped', '1 for a group that is not offered.', ['group', 'code'], () =>
      provider.skipped.map(({ id, reason }) => [{ group: id, code: reason.code }, 1]),
    );
    collectDefaultMetrics({ register: this.registry });
  }

  #describe(name: string, help: string, labelNames: string[]) {
    return { name: `nodegroups_${name}`, help, labelNames, registers: [this.registry] };
  }

  #counter(name: string, help: string, labelNames: string[]): Counter {
    return new Counter(this.#describe(name, help, labelNames));
  }

  #histogram(name: string, help: string, labelNames: string[]): Histogram {
    return new Histogram({ ...this.#describe(name, help, labelNames), buckets: BUCKETS_SECONDS });
  }

  #gauge(name: string, help: string, labelNames: string[], read: () => Sample[]): Gauge {
    return new Gauge({
      ...this.#describe(name, help, labelNames),
      collect() {
        // A group that has gone must not keep its last value.
        this.reset();
        for (const [labels, value] of read()) this.set(labels, value);
      },
    });
  }
}
