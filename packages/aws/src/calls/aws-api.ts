import { type Clock, CloudError, type ProviderOptions, systemClock } from '@nodegroups/core';
import { abortable, CloudCalls, type CloudRequest, quote } from '@nodegroups/core/driver';
import { CrossRequestRetryDelay } from './backoff.js';
import {
  type AwsClients,
  type ClientOptions,
  LazyClients,
  type Sdks,
  type Service,
  SERVICES,
} from './clients.js';
import { classify } from './errors.js';

type Stem<Name> = Name extends `${infer Action}Command` ? Action : never;
export type Action<S extends Service> = Stem<keyof Sdks[S]>;

type Command<S extends Service, A extends string> = Sdks[S][`${A}Command` &
  keyof Sdks[S]] extends new (input: never) => infer Instance
  ? Instance
  : never;
export type Input<S extends Service, A extends string> =
  Command<S, A> extends { input: infer I } ? I : never;
export type Output<S extends Service, A extends string> =
  Command<S, A> extends {
    resolveMiddleware(...args: never[]): (args: never) => Promise<{ output: infer O }>;
  }
    ? O
    : never;

export interface SendOptions extends Partial<Pick<CloudRequest, 'signal' | 'groupId'>> {
  /** Defaults to `read` for `Describe…`, `Get…` and `List…`, and to `write`, which is never resent. */
  readonly kind?: CloudRequest['kind'];
  /** Sent now and once, since a pause or a retry would age the read that it follows. */
  readonly immediate?: boolean;
  /** It asks only whether the call is allowed, so a refusal of its arguments is a success. */
  readonly trial?: boolean;
  /** EC2 limits each action apart, so the throttling of this one slows no other. */
  readonly hasOwnRate?: boolean;
}

export interface AwsApiOptions
  extends ClientOptions, Pick<ProviderOptions, 'clock' | 'onEvent' | 'callTimeoutMs'> {
  retryDelay?: CrossRequestRetryDelay;
}

interface UntypedCommand {
  readonly middlewareStack: { add(middleware: (next: unknown) => unknown, place: object): void };
}

/** All that the seven SDKs have in common, once `send` has checked the types. */
interface Untyped {
  readonly sdk: Readonly<Record<string, new (input: unknown) => UntypedCommand>>;
  readonly client: { send(command: unknown, options: { abortSignal: AbortSignal }): unknown };
}

/** How a trial that is allowed ends. */
const ALLOWED = /^(ValidationError|DryRunOperation)$/;
const DEFAULT_ATTEMPTS = 4;
/** A throttled reply is a lone one if the service's last was this long ago. */
const LONE_THROTTLE_MS = 60_000;

/** Displaces the retries of a client that the user made, which would resend a write blindly. */
function sentOnce(command: UntypedCommand): UntypedCommand {
  command.middlewareStack.add((next) => next, {
    name: 'retryMiddleware',
    step: 'finalizeRequest',
    priority: 'high',
    override: true,
  });
  return command;
}

function retriesOf({ clientConfig }: AwsApiOptions): number {
  const attempts = clientConfig?.maxAttempts ?? (process.env.AWS_MAX_ATTEMPTS || DEFAULT_ATTEMPTS);
  if (Number.isSafeInteger(Number(attempts)) && Number(attempts) > 0) return Number(attempts) - 1;
  throw new CloudError(
    'invalid-config',
    `maxAttempts (AWS_MAX_ATTEMPTS) must be a positive integer, not ${quote(attempts)}`,
  );
}

/** The one way to AWS. Events and errors name each request by its IAM action. */
export class AwsApi {
  readonly #clients: LazyClients;
  readonly #delay: CrossRequestRetryDelay;
  readonly #patient: CloudCalls;
  readonly #immediate: CloudCalls;
  readonly #clock: Clock;
  readonly #throttledAt = new Map<string, number>();
  readonly #home: Service;

  /** `home` is the service that has the groups. */
  constructor(options: AwsApiOptions, home: Service = 'autoScaling') {
    this.#home = home;
    const delay = (this.#delay = options.retryDelay ?? new CrossRequestRetryDelay(options));
    this.#clock = options.clock ?? systemClock;
    this.#clients = new LazyClients(options);
    this.#patient = new CloudCalls({
      ...options,
      retry: { retries: retriesOf(options) },
      pace: ({ throttleClass = '' }, signal) => delay.wait(throttleClass, { signal }),
    });
    this.#immediate = new CloudCalls({
      ...options,
      retry: { retries: 0 },
      pace: async ({ throttleClass = '' }) => void delay.backoff(throttleClass).nextDelayMs(),
    });
  }

  /**
   * Makes one request, such as one page of a list. Rejects only with a `CloudError`. `prepare` may add
   * middleware to each attempt.
   */
  async send<S extends Service, A extends Action<S>>(
    service: S,
    action: A,
    input: Input<S, A>,
    { immediate, trial, hasOwnRate, kind, groupId, signal }: SendOptions = {},
    prepare?: (command: Command<S, A>, client: AwsClients[S]) => void,
  ): Promise<Output<S, A>> {
    const connection: unknown = await abortable(this.#clients.get(service), signal);
    const { sdk, client } = connection as Untyped;
    const Command = sdk[`${action}Command`];
    const throttleClass = hasOwnRate ? `${service}:${action}` : service;
    const request: CloudRequest = {
      operation: `${SERVICES[service].iamPrefix}:${action}`,
      kind: kind ?? (/^(Describe|Get|List)/.test(action) ? 'read' : 'write'),
      throttleClass,
      groupId,
      signal,
    };
    if (!Command)
      throw new CloudError('unsupported', `the installed SDK lacks ${request.operation}`);

    return (immediate ? this.#immediate : this.#patient).run(request, async (abortSignal) => {
      const command = sentOnce(new Command(input));
      prepare?.(command as Command<S, A>, client as AwsClients[S]);
      try {
        return (await client.send(command, { abortSignal })) as Output<S, A>;
      } catch (thrown) {
        const error = classify(thrown, request);
        if (trial && ALLOWED.test(error.cloudCode ?? '')) return {} as Output<S, A>;
        if (error.code === 'throttled') this.#noteThrottled(throttleClass);
        throw error;
      }
    });
  }

  /** The region in which a service is called. */
  async region(service = this.#home): Promise<string> {
    return (await this.#clients.get(service)).region;
  }

  /** Aborts the requests in flight, refuses new ones, and closes the connections that it opened. */
  close(): void {
    this.#patient.close();
    this.#immediate.close();
    this.#clients.close();
  }

  /** Its own retry deals with a lone one, which would be a large share of a quiet provider's calls. */
  #noteThrottled(throttleClass: string): void {
    const now = this.#clock.now();
    if (now - (this.#throttledAt.get(throttleClass) ?? -Infinity) < LONE_THROTTLE_MS)
      this.#delay.backoff(throttleClass).reportThrottled();
    this.#throttledAt.set(throttleClass, now);
  }
}
