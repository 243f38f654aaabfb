import { setMaxListeners } from 'node:events';
import { abortable, withSignals } from '../abort.js';
import type { GroupLock, ProviderOptions } from '../api/provider.js';
import { refuseMisspeltOptions } from '../arguments.js';
import { CloudCalls, closedError } from '../calls/cloud-calls.js';
import { type Clock, systemClock } from '../clock.js';
import { type Emit, safeEmitter } from '../emitter.js';
import { CloudError, quote, reviseError, toCloudError } from '../errors.js';
import type { Moment } from '../model/reading.js';
import type { Driver } from '../spi/driver.js';
import type { DriverCall } from '../spi/group-driver.js';
import { withoutUserData } from '../user-data.js';
import { traceWrite } from '../write-trace.js';

interface DriverRequest {
  readonly operation: string;
  readonly write?: boolean;
  readonly groupId?: string;
  /** To keep out of errors and events. */
  readonly userData?: string | undefined;
  readonly signal?: AbortSignal;
}

/** What the groups of one provider share. */
export class ProviderContext {
  readonly driver: Driver;
  readonly clock: Clock;
  readonly emit: Emit;
  readonly lock: GroupLock | undefined;
  readonly readLagMs: number;
  readonly #readOnly: boolean;
  readonly #calls: CloudCalls;
  readonly #closing = new AbortController();
  #order = 0;

  constructor(driver: Driver, options: ProviderOptions) {
    refuseMisspeltOptions(options);
    this.driver = driver;
    this.clock = options.clock ?? systemClock;
    this.emit = safeEmitter(options.onEvent);
    this.lock = options.lock;
    // Otherwise only the first write would tell.
    if (this.lock && typeof this.lock !== 'function')
      throw new CloudError('invalid-argument', `lock must be a function, not ${quote(this.lock)}`);
    this.readLagMs = driver.readLagMs ?? 0;
    this.#readOnly = options.readOnly ?? false;
    this.#calls = new CloudCalls(options);
    setMaxListeners(0, this.#closing.signal);
  }

  /** Fires on `cleanup`. */
  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  get mayWrite(): boolean {
    return !this.#readOnly;
  }

  assertMayWrite(): void {
    if (this.#readOnly)
      throw new CloudError('permission-denied', 'the provider was created with readOnly');
  }

  machineKey(providerId: string): string | undefined {
    if (providerId === '') return undefined;
    return this.driver.machineKey ? this.driver.machineKey(providerId) : providerId;
  }

  moment(): Moment {
    return { at: this.clock.now(), order: ++this.#order };
  }

  /** Calls the driver, so that whatever it does, the result is a value or a `CloudError`. */
  call<T>(
    { write = false, userData, ...request }: DriverRequest,
    run: (call: DriverCall) => Promise<T>,
  ): Promise<T> {
    const { judgesEffects } = this.driver;
    const attempt = async (signal: AbortSignal): Promise<T> => {
      try {
        const send = (): Promise<T> => run({ signal });
        return await abortable(
          write ? traceWrite(signal, { userData, judgesEffects }, send) : send(),
          signal,
        );
      } catch (thrown) {
        let error = toCloudError(thrown, write ? 'unknown' : 'none');
        if (userData) error = withoutUserData(error, userData);
        throw write && signal.aborted ? reviseError(error, { effect: 'unknown' }) : error;
      }
    };
    return withSignals([request.signal, this.closing], ({ signal }) =>
      this.driver.ownsCalls
        ? attempt(signal)
        : this.#calls.run({ ...request, kind: write ? 'write' : 'read', signal }, attempt),
    );
  }

  close(): void {
    this.#closing.abort(closedError());
  }
}
