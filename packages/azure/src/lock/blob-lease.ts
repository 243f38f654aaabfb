import type { BlockBlobClient, ContainerClient } from '@azure/storage-blob';
import { CloudError } from '@nodegroups/core';
import { type Lease, type LeaseTerms, quote } from '@nodegroups/core/driver';
import { classify } from '../arm/errors.js';

const TAKEN = ['LeaseAlreadyPresent', 'LeaseIsBreakingAndCannotBeAcquired'];
/** A rival has made the blob first, and may have leased it. */
const MADE = ['BlobAlreadyExists', 'LeaseIdMissing'];
const NOT_OURS = [
  'LeaseIdMismatchWithLeaseOperation',
  'LeaseNotPresentWithLeaseOperation',
  'LeaseIsBrokenAndCannotBeRenewed',
  'BlobNotFound',
];

/** The lease of one group's blob. Azure times it, and each call is safe for the SDK to repeat. */
export class BlobLease implements Lease {
  readonly #blob: BlockBlobClient;
  readonly #terms: LeaseTerms;

  constructor(container: ContainerClient, terms: LeaseTerms) {
    this.#blob = container.getBlockBlobClient(terms.name);
    this.#terms = terms;
  }

  async claim(holder: string, abortSignal: AbortSignal): Promise<boolean> {
    const seconds = Math.ceil(this.#terms.durationMs / 1000);
    const acquire = () =>
      this.#blob.getBlobLeaseClient(holder).acquireLease(seconds, { abortSignal });

    const refusal = await this.#refusalOf('Lease Blob', acquire(), [...TAKEN, 'BlobNotFound']);
    if (refusal !== 'BlobNotFound') return refusal === undefined;
    const create = this.#blob.upload('', 0, { abortSignal, conditions: { ifNoneMatch: '*' } });
    await this.#refusalOf('Put Blob', create, MADE);
    return !(await this.#refusalOf('Lease Blob', acquire(), TAKEN));
  }

  async renew(holder: string, abortSignal: AbortSignal): Promise<boolean> {
    const renewal = this.#blob.getBlobLeaseClient(holder).renewLease({ abortSignal });
    return !(await this.#refusalOf('Lease Blob', renewal, NOT_OURS));
  }

  async release(holder: string, abortSignal: AbortSignal): Promise<void> {
    const release = this.#blob.getBlobLeaseClient(holder).releaseLease({ abortSignal });
    await this.#refusalOf('Lease Blob', release, NOT_OURS);
  }

  /** Azure's code if it is one of `expected`, or nothing if the call succeeded. */
  async #refusalOf(
    action: string,
    call: Promise<unknown>,
    expected: readonly string[],
  ): Promise<string | undefined> {
    try {
      await call;
      return undefined;
    } catch (thrown) {
      const operation = `${action} in the container ${quote(this.#blob.containerName)}`;
      const error = classify(thrown, { operation, kind: 'write' }, this.#terms.clock.now());
      if (expected.includes(error.cloudCode ?? '')) return error.cloudCode;
      // Storage throttles with a 503.
      throw error.cloudCode === 'ServerBusy'
        ? new CloudError('throttled', error.message, error)
        : error;
    }
  }
}
