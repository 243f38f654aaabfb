import type { PipelineResponse } from '@azure/core-rest-pipeline';
import {
  type Accepted,
  type Clock,
  CloudError,
  type PollResult,
  type ProviderOptions,
} from '@nodegroups/core';
import { type CloudRequest, collectPages } from '@nodegroups/core/driver';
import { AzureCalls } from './calls.js';
import type { SdkCallOptions, SdkPages, SdkPoller } from './clients.js';
import { type ArmFault, failureOf, retryAfterOf } from './errors.js';
import { exchange, type HttpReply, type HttpRequest } from './exchange.js';
import { Sdk, type SdkSetup } from './sdk.js';

export type ArmRequest = Omit<CloudRequest, 'kind'>;

export interface Paging<R = unknown> {
  /** Asked whenever there is another page, with the items of the last. */
  readonly goOn?: (items: readonly R[]) => boolean;
}

/** For Compute's calls that are made without its SDK. Every cloud but Azure Stack serves it. */
export const COMPUTE_API = '2024-03-01';
export const NETWORK_API = '2024-05-01';

/** A shorter pause would outrun Compute's limit on polls. */
const SHORTEST_POLL_MS = 5000;
/** A later operation displaced this one, which can be sent again. */
const PREEMPTED = /^(AKS)?OperationPreempted$/;

/** Every request to Azure: SDK calls and the few of our own, under one policy of retries and limits. */
export class Arm {
  readonly sdk: Sdk;
  readonly #calls: AzureCalls;
  readonly #clock: Clock;

  constructor(setup: SdkSetup, options: ProviderOptions & { clock: Clock }) {
    this.#clock = options.clock;
    this.#calls = new AzureCalls(setup.config, options);
    this.sdk = new Sdk(setup, this.#calls.policies);
  }

  get<T>(request: ArmRequest, send: (options: SdkCallOptions) => Promise<T>): Promise<T> {
    return this.#calls.toArm({ ...request, kind: 'read' }, (abortSignal) => send({ abortSignal }));
  }

  /** Each page is retried by itself, and reduced at once so that the SDK's objects are not kept. */
  list<T, R>(
    { goOn = () => true, ...request }: ArmRequest & Paging<NoInfer<R>>,
    open: (options: SdkCallOptions) => SdkPages<T>,
    reduce: (item: T) => R | undefined,
  ): Promise<R[]> {
    return collectPages(request.operation, (continuationToken) => {
      if (continuationToken !== undefined) this.#assertOwnLink(continuationToken, 'unknown');
      return this.get(request, async (options) => {
        const result = await open(options).byPage({ continuationToken }).next();
        if (result.done) return { items: [] };
        const items = result.value.map(reduce).filter((item) => item !== undefined);
        const next = result.value.continuationToken;
        return next && goOn(items) ? { items, next } : { items };
      });
    });
  }

  /**
   * Sends a write and resolves on its acceptance. The SDK's own polling is left unused: it loses the
   * error code of a failed operation, and gives up at the first 429.
   */
  submit(
    request: ArmRequest & { readonly repeatable?: boolean },
    send: (
      options: SdkCallOptions & { onResponse: (response: PipelineResponse) => void },
    ) => SdkPoller,
  ): Promise<Accepted> {
    return this.#calls.toArm(
      { ...request, kind: request.repeatable ? 'repeatable-write' : 'write' },
      async (abortSignal) => {
        let response: PipelineResponse | undefined;
        try {
          await send({ abortSignal, onResponse: (first) => void (response ??= first) }).submitted();
        } catch (error) {
          // The SDK also throws over an accepted write whose body it cannot make sense of.
          if (!response || response.status >= 300) throw error;
        }
        return this.acceptanceOf(response);
      },
    );
  }

  acceptanceOf(response: PipelineResponse | undefined): Accepted {
    const token = response?.headers.get('azure-asyncoperation');
    return token === undefined ? {} : { token, retryAfterMs: this.#nextPollMs(response) };
  }

  /** A request to ARM that no SDK client of ours has. `url` is a path, or a link that ARM gave. */
  async send(request: CloudRequest, http: HttpRequest): Promise<HttpReply> {
    const url = http.url.startsWith('/')
      ? this.sdk.endpoint.replace(/\/$/, '') + http.url
      : http.url;
    this.#assertOwnLink(url, 'invalid-argument');
    const transport = await this.sdk.signedTransport();
    return this.#calls.toArm(request, (signal) => exchange(transport, { ...http, url }, signal));
  }

  /** A request to another host, which gets no token, and has a `Retry-After` of its own. */
  async sendElsewhere(request: CloudRequest, http: HttpRequest): Promise<HttpReply> {
    const transport = await this.sdk.plainTransport();
    return this.#calls.toHost(new URL(http.url).host, request, (signal) =>
      exchange(transport, http, signal),
    );
  }

  async poll(link: string, request: Omit<ArmRequest, 'operation'>): Promise<PollResult> {
    const { response, body } = await this.send(
      { ...request, operation: 'operations.get', kind: 'read' },
      { url: link },
    );
    const { status, error } = (body ?? {}) as { status?: unknown; error?: ArmFault };
    const word = String(status).toLowerCase();
    if (word === 'succeeded') return { status: 'done' };
    if (word !== 'failed' && word !== 'canceled')
      return { status: 'running', retryAfterMs: this.#nextPollMs(response) };
    const failure = failureOf(error);
    return { status: 'failed', failure, retry: PREEMPTED.test(failure.cloudCode ?? '') };
  }

  close(): void {
    this.#calls.close();
  }

  #nextPollMs(response: PipelineResponse | undefined): number {
    return Math.max(SHORTEST_POLL_MS, retryAfterOf(response?.headers, this.#clock.now()) ?? 0);
  }

  /** A token goes only to the endpoint that it was issued for. */
  #assertOwnLink(link: string, code: 'invalid-argument' | 'unknown'): void {
    const { origin } = new URL(this.sdk.endpoint);
    if (!URL.canParse(link) || new URL(link).origin !== origin) {
      throw new CloudError(code, `a link that leads away from ${origin} was not followed`);
    }
  }
}
