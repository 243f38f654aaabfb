import { abortError, onAbort } from '../abort.js';
import { CloudError, reviseError } from '../errors.js';

/** Someone waiting for a write. It knows what an abort means at each stage. */
export class Caller<R = unknown> {
  readonly result: Promise<R>;
  /** Told when an abort ends the wait. */
  onLeave: (error: CloudError) => void = () => {};
  isWaiting = true;

  readonly #signal: AbortSignal | undefined;
  readonly #staysOnceSent: boolean;
  readonly #stopListening: () => void;
  #settle: (outcome: unknown) => void = () => {};
  /** Writes sent for this caller that the cloud has not refused. */
  #sent = 0;
  #offered: R | undefined;

  /** With `staysOnceSent`, an abort after sending is left to the work itself, which cleans up first. */
  constructor(signal: AbortSignal | undefined, staysOnceSent = false) {
    this.#signal = signal;
    this.#staysOnceSent = staysOnceSent;
    this.result = new Promise((resolve, reject) => {
      this.#settle = (outcome) =>
        outcome instanceof CloudError ? reject(outcome) : resolve(outcome as R);
    });
    this.#stopListening = onAbort(signal, () => this.#heedAbort());
  }

  noteSent(): void {
    this.#sent++;
  }

  noteRefused(): void {
    this.#sent--;
    this.#heedAbort();
  }

  /** While a write that has worked is only being checked, an abort gets its result and no error. */
  offer(result: R | undefined): void {
    if (this.isWaiting) this.#offered = result;
  }

  get hasLeftWithResult(): boolean {
    return !this.isWaiting && this.#offered !== undefined;
  }

  answer(outcome: R | CloudError): void {
    this.#stopListening();
    this.isWaiting = false;
    this.#settle(outcome);
  }

  #heedAbort(): void {
    if (!this.#signal?.aborted || !this.isWaiting || (this.#sent > 0 && this.#staysOnceSent))
      return;
    const error = reviseError(abortError(this.#signal), {
      effect: this.#sent > 0 ? 'unknown' : 'none',
    });
    this.isWaiting = false;
    this.#settle(this.#offered ?? error);
    this.onLeave(error);
  }
}
