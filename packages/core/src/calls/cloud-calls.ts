import { setMaxListeners } from 'node:events';
import { abortable, abortError, withSignals } from '../abort.js';
import type { ProviderOptions } from '../api/provider.js';
import { assertNumber } from '../arguments.js';
import { type Clock, systemClock, withTimeout } from '../clock.js';
import { type Emit, safeEmitter } from '../emitter.js';
import {
  CloudError,
  type ErrorCode,
  reviseError,
  STATED_EFFECTS,
  toCloudError,
} from '../errors.js';
import { withoutUserData } from '../user-data.js';
import { traceOf } from '../write-trace.js';
import { retry, type RetryPolicy, withDefaults } from './retry.js';

export interface CloudRequest {
  /** Names it in events and errors, such as `virtualMachineScaleSets.get`. */
  readonly operation: string;
  /**
   * A `read` and a `repeatable-write` are retried. A `write` is sent once or not at all, since it was
   * planned from a read that a wait would make stale: core reads again and retries it.
   */
  readonly kind: 'read' | 'write' | 'repeatable-write';
  /** Requests of one class share a `Retry-After`. Defaults to one for reads and one for writes. */
  readonly throttleClass?: string | undefined;
  readonly groupId?: string | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface CloudCallsOptions extends Pick<
  ProviderOptions,
  'clock' | 'onEvent' | 'callTimeoutMs'
> {
  /** Turns an SDK's error into ours, with its `effect`. It must leave out tokens and request bodies. */
  readonly classify?: ((thrown: unknown, request: CloudRequest) => CloudError) | undefined;
  /** Awaited before each attempt: the place for a rate limit. */
  readonly pace?: ((request: CloudRequest, signal: AbortSignal) => Promise<void>) | undefined;
  readonly retry?: { [K in keyof RetryPolicy]?: RetryPolicy[K] | undefined } | undefined;
}

const DEFAULT_CALL_TIMEOUT_MS = 180_000;
// Not `timeout`: the caller has already waited as long as it allowed.
const PASSING_FAULTS = new Set<ErrorCode>(['throttled', 'unavailable']);

export const closedError = (): CloudError =>
  new CloudError('aborted', 'the provider has been closed');

/** The one way to the cloud: time limits, retries, a shared `Retry-After`, and `cloud-call` events. */
export class CloudCalls {
  readonly #options: CloudCallsOptions;
  readonly #clock: Clock;
  readonly #emit: Emit;
  readonly #timeoutMs: number;
  readonly #closing = new AbortController();
  readonly #throttles = new Map<string, { until: number; error: CloudError }>();

  constructor(options: CloudCallsOptions = {}) {
    this.#options = options;
    this.#clock = options.clock ?? systemClock;
    this.#emit = safeEmitter(options.onEvent);
    this.#timeoutMs = options.callTimeoutMs ?? DEFAULT_CALL_TIMEOUT_MS;
    assertNumber('callTimeoutMs', this.#timeoutMs, 'a positive number');
    setMaxListeners(0, this.#closing.signal);
  }

  /** Makes one request, such as one page of a list. Rejects only with a `CloudError`. */
  run<T>(request: CloudRequest, send: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const policy = withDefaults(this.#options.retry);
    const when = (error: CloudError): boolean =>
      request.kind !== 'write' && PASSING_FAULTS.has(error.code);
    let mayHaveWritten = false;

    return withSignals([request.signal, this.#closing.signal], ({ signal }) =>
      retry({ policy, clock: this.#clock, signal, when }, () =>
        this.#attempt(request, signal, send).catch((error: CloudError) => {
          mayHaveWritten ||= error.effect === 'unknown';
          throw error;
        }),
      ),
    ).catch((error: CloudError) => {
      // Its effect is this request's, and says nothing of the caller's earlier ones.
      STATED_EFFECTS.delete(error);
      throw mayHaveWritten ? reviseError(error, { effect: 'unknown' }) : error;
    });
  }

  /** Aborts the requests in flight and refuses new ones. */
  close(): void {
    this.#closing.abort(closedError());
  }

  async #attempt<T>(
    request: CloudRequest,
    caller: AbortSignal,
    send: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const { operation, groupId } = request;
    const write = request.kind !== 'read';
    const throttleClass = request.throttleClass ?? (write ? 'write' : 'read');
    this.#assertNotThrottled(throttleClass);
    await this.#options.pace?.(request, caller);
    // Another request may have been throttled during the pause.
    this.#assertNotThrottled(throttleClass);

    const clock = this.#clock;
    const trace = traceOf(caller);
    return withTimeout(
      { clock, ms: this.#timeoutMs, what: operation, signals: [caller] },
      async (signal) => {
        const startedAt = clock.now();
        const report = (error?: CloudError): void => {
          if (trace && write && error?.effect !== 'none') trace.hasWritten = true;
          this.#emit({
            type: 'cloud-call',
            operation,
            groupId,
            write,
            durationMs: clock.now() - startedAt,
            error,
          });
        };
        try {
          const result = await abortable(Promise.resolve(send(signal)), signal);
          report();
          return result;
        } catch (thrown) {
          let error = this.#explain(thrown, request, signal);
          if (trace?.userData) error = withoutUserData(error, trace.userData);
          this.#noteThrottle(throttleClass, error);
          report(error);
          throw error;
        }
      },
    );
  }

  #explain(thrown: unknown, request: CloudRequest, signal: AbortSignal): CloudError {
    const effect = request.kind === 'read' ? 'none' : 'unknown';
    if (signal.aborted) return reviseError(abortError(signal), { effect });
    if (thrown instanceof CloudError) return thrown;
    return this.#options.classify?.(thrown, request) ?? toCloudError(thrown, effect);
  }

  #noteThrottle(throttleClass: string, error: CloudError): void {
    if (error.code !== 'throttled' || error.retryAfterMs === undefined) return;
    const until = this.#clock.now() + error.retryAfterMs;
    if (until > (this.#throttles.get(throttleClass)?.until ?? 0))
      this.#throttles.set(throttleClass, { until, error });
  }

  #assertNotThrottled(throttleClass: string): void {
    const throttle = this.#throttles.get(throttleClass);
    const retryAfterMs = throttle ? throttle.until - this.#clock.now() : 0;
    if (throttle && retryAfterMs > 0)
      throw reviseError(throttle.error, { retryAfterMs, effect: 'none' });
  }
}
