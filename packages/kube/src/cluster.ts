import type { KubeConfig } from '@kubernetes/client-node';
import { type Clock, CloudError, type ErrorCode, systemClock } from '@nodegroups/core';
import { CloudCalls, refuseDryRun, safeEmitter, toCloudError } from '@nodegroups/core/driver';
import { dummyBackend, type RecordedWrite } from './api/dummy.js';
import { loadKubeconfig } from './api/kubeconfig.js';
import type { Backend, ObjectRef, Verb } from './api/request.js';
import { serverBackend } from './api/server.js';
import type { Control, DeleteOptions } from './control/control.js';
import { type EvictionOutcome, evictPod } from './control/eviction.js';
import { type ControlContext, ResourceControl } from './control/resource-control.js';
import { type Kind, kinds, type KubeObject, type KubePod, type Unstructured } from './kinds.js';

const DEFAULT_CALL_TIMEOUT_MS = 60_000;

/**
 * Hands out controls, all in one mode. It holds nothing that needs closing.
 *
 * Failures are `CloudError`s: `cloudCode` is Kubernetes' reason, `cause` is its `Status` with the
 * HTTP `code`, and `requestId` is the audit id. A kind that the server does not serve is
 * `unsupported`, never `not-found`.
 *
 * Throttling and outages are retried three times. A create, an update, and a delete or eviction
 * without a uid are sent only once.
 */
export interface Cluster {
  /** Only `real` changes anything. */
  readonly mode: 'real' | 'dry-run' | 'dummy';
  readonly clock: Clock;
  control<T extends KubeObject = Unstructured>(kind: Kind<T>): Control<T>;
  /** Asks once, within the pod's disruption budget. It never falls back to a delete. */
  evict(pod: ObjectRef | KubePod, options?: DeleteOptions): Promise<EvictionOutcome>;
  /** The same cluster, whose server checks each write and then drops it. A dummy stays a dummy. */
  dryRun(): Cluster;
}

/** Sends nothing: `writes` holds what it would have, in order. */
export interface DummyCluster extends Cluster {
  readonly writes: readonly RecordedWrite[];
}

/** One finished request, with its retries. Every field but the duration suits a metric's label. */
export interface ClusterCall {
  readonly mode: Cluster['mode'];
  /** The kind's plural, such as `nodes`. */
  readonly resource: string;
  readonly verb: Verb;
  readonly outcome: 'ok' | ErrorCode;
  readonly durationMs: number;
}

/** What a cluster takes in every mode. */
export interface ClusterOptions {
  /** For metrics. What it throws is ignored. */
  onCall?: ((call: ClusterCall) => void) | undefined;
  clock?: Clock | undefined;
}

/** Which server to reach, and as whom. */
export interface ConnectOptions extends ClusterOptions {
  /** A path, or a loaded config. Defaults to `$KUBECONFIG`, `~/.kube/config`, then the pod's account. */
  kubeconfig?: string | KubeConfig | undefined;
  /** Defaults to the current one. */
  context?: string | undefined;
  /** For each request. Defaults to a minute. */
  callTimeoutMs?: number | undefined;
}

/** A real cluster would ignore the option, and write. */
export function assertNoDryRunOption(mode: Cluster['mode'], options: object | undefined): void {
  if (mode === 'real') refuseDryRun(options, 'use cluster.dryRun()');
}

/** Reads the kubeconfig, and sends nothing yet. */
export async function connectCluster(options: ConnectOptions = {}): Promise<Cluster> {
  assertNoDryRunOption('real', options);
  const { kubeconfig, context, clock, callTimeoutMs = DEFAULT_CALL_TIMEOUT_MS } = options;
  const calls = new CloudCalls({ clock, callTimeoutMs });
  const connection = { ...(await loadKubeconfig(kubeconfig, context)), calls };
  const dry = clusterOn('dry-run', serverBackend(connection, true), options);
  return { ...clusterOn('real', serverBackend(connection, false), options), dryRun: () => dry };
}

/**
 * A cluster that makes no request. It answers reads from `objects`, each of which needs its `kind`.
 * It records writes, and `objects` stay as they are.
 */
export function dummyCluster(
  options: ClusterOptions & { objects?: readonly (KubeObject | Unstructured)[] | undefined } = {},
): DummyCluster {
  const { objects = [] } = options;
  if (!Array.isArray(options.objects ?? []) || objects.some((object) => !object?.kind)) {
    throw new CloudError(
      'invalid-argument',
      "a dummy's objects must be a list, each with its kind",
    );
  }
  const writes: RecordedWrite[] = [];
  return { ...clusterOn('dummy', dummyBackend(objects, writes), options), writes };
}

function clusterOn(mode: Cluster['mode'], unmetered: Backend, options: ClusterOptions): Cluster {
  const { clock = systemClock } = options;
  const emit = safeEmitter(options.onCall);
  const backend: Backend = async (request) => {
    const startedAt = clock.now();
    let outcome: ClusterCall['outcome'] = 'ok';
    try {
      return await unmetered(request);
    } catch (thrown) {
      outcome = toCloudError(thrown).code;
      throw thrown;
    } finally {
      const { kind, verb } = request;
      emit({ mode, resource: kind.plural, verb, outcome, durationMs: clock.now() - startedAt });
    }
  };

  const context: ControlContext = {
    backend,
    clock,
    hasServer: mode !== 'dummy',
    assertWriteOptions: (writeOptions) => assertNoDryRunOption(mode, writeOptions),
  };
  const cluster: Cluster = {
    mode,
    clock,
    control: (kind) => new ResourceControl(kind, context),
    evict: (pod, evictOptions) =>
      evictPod(new ResourceControl(kinds.Pod, context), pod, evictOptions),
    dryRun: () => cluster,
  };
  return cluster;
}
