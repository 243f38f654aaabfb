import { CloudError } from '@nodegroups/core';
import {
  assertNumber,
  quote,
  reviseError,
  toCloudError,
  withTimeout,
} from '@nodegroups/core/driver';
import { qualifiedName } from '../api/request.js';
import { assertNoDryRunOption, type Cluster } from '../cluster.js';
import type { DeleteOptions } from '../control/control.js';
import { kinds, type KubeNode, type KubePod } from '../kinds.js';
import { Cordons } from './cordons.js';
import { type Verdict, verdictOn } from './pod-rules.js';

const DEFAULT_TIMEOUT_MS = 600_000;
const POLL_MS = 1000;
const MOST_PODS_NAMED = 10;

/** By default a drain refuses any pod whose work or data would be lost. */
export interface DrainOptions extends DeleteOptions {
  /** Evicts pods that no controller would make again. */
  evictUnmanaged?: boolean | undefined;
  /** Evicts pods with an `emptyDir` or `hostPath` volume, whose data stays behind. */
  evictLocalData?: boolean | undefined;
  /** Judges pods as if none had Cluster Autoscaler's `safe-to-evict` annotations. */
  ignoreSafeToEvict?: boolean | undefined;
  /** Stops waiting for a pod this long after its grace period ends. A dead node never ends one. */
  abandonTerminatingAfterMs?: number | undefined;
  /** Defaults to 10 minutes. The error names the pods that stayed, and why. */
  timeoutMs?: number | undefined;
}

/** Pods, as `namespace/name`. */
export interface DrainResult {
  readonly evicted: readonly string[];
  /** DaemonSet, mirror and abandoned pods. */
  readonly left: readonly string[];
  /**
   * Only in a dry run, which makes one pass and does not wait: the pods that a disruption budget
   * holds now, each judged alone.
   */
  readonly blocked: readonly string[];
}

interface Judged {
  readonly pod: KubePod;
  /** As `namespace/name`. */
  readonly name: string;
  /** A StatefulSet reuses names. */
  readonly id: string;
  readonly verdict: Verdict;
}

/** Empties nodes together: it ends only when one pass finds all of them cordoned and empty. */
export class Drain {
  readonly cordons: Cordons;
  readonly #cluster: Cluster;
  readonly #options: DrainOptions;
  readonly #evicted = new Map<string, string>();
  readonly #blocked = new Map<string, { until: number; message: string }>();
  #remaining: readonly Judged[] = [];

  constructor(cluster: Cluster, options: DrainOptions) {
    const {
      timeoutMs = DEFAULT_TIMEOUT_MS,
      gracePeriodSeconds,
      abandonTerminatingAfterMs,
    } = options;
    assertNoDryRunOption(cluster.mode, options);
    assertNumber('timeoutMs', timeoutMs, 'a positive number');
    assertNumber('gracePeriodSeconds', gracePeriodSeconds ?? 0, 'an integer of 0 or more');
    assertNumber(
      'abandonTerminatingAfterMs',
      abandonTerminatingAfterMs ?? 0,
      'a number of 0 or more',
    );
    this.cordons = new Cordons(cluster);
    this.#cluster = cluster;
    this.#options = options;
  }

  /** On failure the nodes are uncordoned. */
  async run(nodes: readonly KubeNode[]): Promise<DrainResult> {
    const { timeoutMs: ms = DEFAULT_TIMEOUT_MS, signal } = this.#options;
    const what = `the drain of ${nodes.map((node) => quote(node.metadata?.name)).join(', ')}`;
    try {
      return await withTimeout(
        { clock: this.#cluster.clock, ms, what, signals: [signal] },
        (bounded) => this.#empty(nodes, bounded),
      );
    } catch (thrown) {
      const error = toCloudError(thrown);
      const detail = error.code === 'timeout' ? this.#whatRemains() : '';
      throw await this.fail(reviseError(error, { message: error.message + detail }));
    }
  }

  /** Lifts the cordons, and returns `error` with what cannot be undone. */
  fail(error: CloudError): Promise<CloudError> {
    const hasEvicted = this.#cluster.mode === 'real' && this.#evicted.size > 0;
    const effect = hasEvicted && error.effect === 'none' ? 'partial' : error.effect;
    return this.cordons.liftAfter(reviseError(error, { effect }));
  }

  async #empty(nodes: readonly KubeNode[], signal: AbortSignal): Promise<DrainResult> {
    const isReal = this.#cluster.mode === 'real';
    // A refusal should cost nothing, so it comes before the cordon too.
    await this.#judgePods(nodes, signal);
    for (const node of nodes) await this.cordons.set(node, signal);

    for (;;) {
      const pods = await this.#judgePods(nodes, signal);
      if (isReal) for (const node of nodes) await this.cordons.assertHolds(node, signal);
      this.#remaining = pods.filter(({ verdict }) => verdict.action !== 'leave');
      for (const judged of this.#remaining) await this.#evictIfDue(judged, signal);

      if (!isReal || this.#remaining.length === 0) {
        return {
          evicted: [...this.#evicted.values()],
          left: pods.filter(({ verdict }) => verdict.action === 'leave').map(({ name }) => name),
          blocked: this.#remaining
            .filter(({ id }) => this.#blocked.has(id))
            .map(({ name }) => name),
        };
      }
      await this.#cluster.clock.sleep(POLL_MS, signal);
    }
  }

  async #judgePods(nodes: readonly KubeNode[], signal: AbortSignal): Promise<Judged[]> {
    const { abandonTerminatingAfterMs, ignoreSafeToEvict } = this.#options;
    const all: Judged[] = [];
    for (const node of nodes) {
      const nodeName = node.metadata?.name ?? '';
      const fields = { 'spec.nodeName': nodeName };
      const pods = await this.#cluster.control(kinds.Pod).list({ fields, signal });
      // A proxy that drops the selector would have every pod of the cluster evicted.
      if (pods.some(({ spec }) => spec?.nodeName !== nodeName)) {
        const why = 'the list of its pods holds one that is not on it';
        throw new CloudError('unavailable', `cannot drain ${quote(nodeName)}: ${why}`);
      }
      const abandonBefore = this.#cluster.clock.now() - (abandonTerminatingAfterMs ?? Infinity);
      const judged = pods.map((pod) => {
        const name = qualifiedName(pod.metadata);
        const verdict = verdictOn(pod, abandonBefore, ignoreSafeToEvict !== true);
        return { pod, name, id: pod.metadata?.uid ?? name, verdict };
      });
      const refusals = judged.flatMap(({ name, verdict }) => {
        const upheld = verdict.objections?.find(({ unless }) => this.#options[unless] !== true);
        return upheld ? [`${name} ${upheld.reason} (see ${upheld.unless})`] : [];
      });
      if (refusals.length > 0) {
        throw new CloudError('conflict', `cannot drain ${quote(nodeName)}: ${abridge(refusals)}`);
      }
      all.push(...judged);
    }
    return all;
  }

  async #evictIfDue({ pod, name, id, verdict }: Judged, signal: AbortSignal): Promise<void> {
    const { clock } = this.#cluster;
    if (verdict.action !== 'evict' || clock.now() < (this.#blocked.get(id)?.until ?? 0)) return;

    const { gracePeriodSeconds } = this.#options;
    const outcome = await this.#cluster.evict(pod, { gracePeriodSeconds, signal });
    if (outcome.status === 'misconfigured') throw new CloudError('invalid-config', outcome.message);
    if (outcome.status === 'evicted') this.#evicted.set(id, name);
    if (outcome.status !== 'blocked') this.#blocked.delete(id);
    else
      this.#blocked.set(id, {
        until: clock.now() + outcome.retryAfterMs,
        message: outcome.message,
      });
  }

  #whatRemains(): string {
    const reasons = this.#remaining.map(
      ({ id, name }) => this.#blocked.get(id)?.message ?? `${name} has not stopped`,
    );
    return reasons.length > 0 ? `: ${abridge(reasons)}` : '';
  }
}

function abridge(reasons: readonly string[]): string {
  const more = reasons.length - MOST_PODS_NAMED;
  return [...reasons.slice(0, MOST_PODS_NAMED), ...(more > 0 ? [`and ${more} more`] : [])].join(
    '; ',
  );
}

/**
 * Cordons a node, evicts its pods within their disruption budgets, and waits until they are gone.
 * On failure it lifts its own cordon; pods that were evicted stay evicted.
 *
 * @throws CloudError `conflict` for a pod that it may not evict, `timeout` if one stays.
 */
export async function drainNode(
  cluster: Cluster,
  node: string | KubeNode,
  options: DrainOptions = {},
): Promise<DrainResult> {
  const drain = new Drain(cluster, options);
  const ref = typeof node === 'string' ? { name: node } : node;
  return drain.run([await cluster.control(kinds.Node).get(ref, options)]);
}
