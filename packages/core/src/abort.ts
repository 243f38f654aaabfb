import { CloudError, quote } from './errors.js';
import { inheritTrace } from './write-trace.js';

/** The error for an aborted signal: the library's own reason if it has one, such as a timeout. */
export function abortError(signal: AbortSignal): CloudError {
  const reason: unknown = signal.reason;
  return reason instanceof CloudError
    ? reason
    : new CloudError('aborted', 'the call was aborted', { cause: reason });
}

/** The usual slip is to pass the controller. */
function assertIsSignal(signal: AbortSignal | undefined): void {
  if (signal && typeof signal.addEventListener !== 'function')
    throw new CloudError('invalid-argument', `signal must be an AbortSignal, not ${quote(signal)}`);
}

/** Throws a `CloudError` if the signal has fired. */
export function throwIfAborted(signal: AbortSignal | undefined): void {
  assertIsSignal(signal);
  if (signal?.aborted) throw abortError(signal);
}

/** Runs `listener` when the signal fires, or now if it has. Returns the way to stop listening. */
export function onAbort(
  signal: AbortSignal | undefined,
  listener: (error: CloudError) => void,
): () => void {
  if (!signal) return () => {};
  assertIsSignal(signal);
  const notify = (): void => listener(abortError(signal));
  if (signal.aborted) notify();
  else signal.addEventListener('abort', notify, { once: true });
  return () => signal.removeEventListener('abort', notify);
}

/** Stops waiting for `work` when the signal fires. The work itself goes on. */
export function abortable<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = onAbort(signal, reject);
    work.finally(stop).then(resolve, reject);
  });
}

/**
 * Gives `run` a controller that follows all of `signals`. Unlike `AbortSignal.any`, it lets go of
 * them when `run` ends, so a signal that lives as long as the provider collects nothing.
 */
export async function withSignals<T>(
  signals: readonly (AbortSignal | undefined)[],
  run: (controller: AbortController) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const stops = signals.map((signal) => onAbort(signal, (error) => controller.abort(error)));
  for (const signal of signals) inheritTrace(controller.signal, signal);
  try {
    throwIfAborted(controller.signal);
    return await run(controller);
  } finally {
    for (const stop of stops) stop();
  }
}
