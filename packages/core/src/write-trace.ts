// Follows a driver's write through the requests that it makes, by the signal that it passes on.
import { CloudError, reviseError, STATED_EFFECTS } from './errors.js';

interface WriteTrace {
  /** A request that may have changed the cloud has gone out. */
  hasWritten: boolean;
  readonly userData: string | undefined;
}

const traces = new WeakMap<AbortSignal, WriteTrace>();

export const traceOf = (signal: AbortSignal | undefined): WriteTrace | undefined =>
  signal && traces.get(signal);

export function inheritTrace(signal: AbortSignal, parent: AbortSignal | undefined): void {
  const trace = traceOf(parent);
  if (trace) traces.set(signal, trace);
}

/** Runs a driver's write. Once a request has gone out, only the driver can say that nothing changed. */
export async function traceWrite<T>(
  signal: AbortSignal,
  { userData, judgesEffects }: { userData: string | undefined; judgesEffects: boolean | undefined },
  run: () => Promise<T>,
): Promise<T> {
  const trace = { hasWritten: false, userData };
  traces.set(signal, trace);
  try {
    return await run();
  } catch (thrown) {
    const isDenial = thrown instanceof CloudError && thrown.effect === 'none';
    const isInDoubt = isDenial && trace.hasWritten && !judgesEffects && !STATED_EFFECTS.has(thrown);
    throw isInDoubt ? reviseError(thrown, { effect: 'unknown' }) : thrown;
  }
}
