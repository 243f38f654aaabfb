import { hash } from 'node:crypto';
import { CloudError, type ErrorCode } from '@nodegroups/core';
import { reviseError, toCloudError } from '@nodegroups/core/driver';
import { type Address, isRegion, managerPath, placePath } from '../links.js';
import type { Compute, Request } from './compute.js';
import { effectOf, failureOf, unexplained } from './errors.js';
import type { ManagerJson, MemberJson, OperationJson } from './shapes.js';

/** An operation only schedules the work, and takes seconds. */
const OPERATION_TIMEOUT_MS = 120_000;
const PAUSE_MS = 1000;
const MOST_IN_A_REQUEST = 1000;
/** An operation goes on through these, and the group's queue must not move on while it may still act. */
const PASSING_FAULTS = new Set<ErrorCode>(['throttled', 'unavailable', 'timeout', 'not-found']);

type Change = `${'create' | 'delete' | 'stop' | 'start' | 'resume'}Instances` | 'patch';

export interface ChangeCall {
  readonly signal?: AbortSignal;
  readonly writeId: string;
}

export const batchesOf = <T>(all: readonly T[]): T[][] =>
  Array.from({ length: Math.ceil(all.length / MOST_IN_A_REQUEST) }, (_, at) =>
    all.slice(at * MOST_IN_A_REQUEST, (at + 1) * MOST_IN_A_REQUEST),
  );

/** The calls about one managed instance group. */
export class ManagerCalls {
  readonly compute: Compute;
  readonly id: string;
  readonly address: Address;
  /** How many operations the latest write may have started. */
  #spent = { writeId: '', count: 0 };

  constructor(compute: Compute, id: string, address: Address) {
    this.compute = compute;
    this.id = id;
    this.address = address;
  }

  get(signal?: AbortSignal): Promise<ManagerJson> {
    return this.compute.send(this.#request('get', signal, ''));
  }

  members(signal?: AbortSignal): Promise<MemberJson[]> {
    const request = this.#request('listManagedInstances', signal);
    return this.compute.list({ ...request, method: 'POST' }, 'managedInstances');
  }

  perInstanceConfigs(): Promise<{ name: string }[]> {
    return this.compute.list({ ...this.#request('listPerInstanceConfigs'), method: 'POST' });
  }

  /** Sends a change, and resolves with its operation's name when that has succeeded. Each error states its effect. */
  async change(change: Change, body: object, { writeId, signal }: ChangeCall): Promise<string> {
    const request = {
      ...this.#request(change, signal, change === 'patch' ? '' : undefined),
      method: change === 'patch' ? 'PATCH' : 'POST',
      query: { requestId: this.#requestIdFor(writeId) },
      body,
    } as const;
    let isInDoubt = false;
    let operation: OperationJson;
    try {
      const started = await this.compute
        .send<OperationJson>({ ...request, kind: 'write' })
        .catch((error: CloudError) => {
          isInDoubt = error.effect !== 'none';
          if (!isInDoubt || error.code !== 'unavailable') throw error;
          // Google answers a repeated request id with the first request's operation.
          return this.compute.send<OperationJson>({ ...request, kind: 'repeatable-write' });
        });
      operation = await this.#awaitEnd(started, signal).catch((error: unknown) => {
        isInDoubt = true;
        throw error;
      });
    } catch (thrown) {
      // It started nothing, so core's next try keeps the id.
      if (!isInDoubt) this.#spent.count--;
      throw reviseError(toCloudError(thrown), { effect: isInDoubt ? 'unknown' : 'none' });
    }

    const { name, error, httpErrorStatusCode: status = 500 } = operation;
    if (!error?.errors?.length && (operation.httpErrorStatusCode ?? 200) < 400) return name;
    const failure = failureOf(error, status) ?? unexplained(status);
    // If Google had forgotten the id, a repeat fails just because the first request succeeded.
    const effect = isInDoubt ? 'unknown' : effectOf(status);
    const message = `${request.operation}: ${failure.message}`;
    throw reviseError(failure, { message, effect, requestId: name });
  }

  /** An id that may have started an operation would give that one again, so a write's later changes get their own. */
  #requestIdFor(writeId: string): string {
    if (this.#spent.writeId !== writeId) this.#spent = { writeId, count: 0 };
    const earlier = this.#spent.count++;
    if (earlier === 0) return writeId;
    return writeId.slice(0, -12) + hash('sha256', `${writeId} ${earlier}`).slice(0, 12);
  }

  async #awaitEnd(started: OperationJson, signal?: AbortSignal): Promise<OperationJson> {
    const { compute, address } = this;
    const deadline = compute.clock.now() + OPERATION_TIMEOUT_MS;
    const wait = {
      operation: `${isRegion(address.location) ? 'region' : 'zone'}Operations.wait`,
      method: 'POST',
      path: `${placePath(address)}/operations/${encodeURIComponent(started.name)}/wait`,
      groupId: this.id,
      signal,
    } as const;
    for (let operation = started; ; await compute.clock.sleep(PAUSE_MS, signal)) {
      if (operation.status !== 'DONE') {
        operation = await compute.send<OperationJson>(wait).catch((error: CloudError) => {
          if (PASSING_FAULTS.has(error.code) && compute.clock.now() < deadline) return started;
          throw error;
        });
      }
      if (operation.status === 'DONE') return operation;
      if (compute.clock.now() >= deadline) {
        throw new CloudError(
          'timeout',
          `Google's ${started.name} on "${this.id}" has not ended in ${OPERATION_TIMEOUT_MS / 1000} s, and may yet take effect`,
        );
      }
    }
  }

  #request(method: string, signal?: AbortSignal, suffix = `/${method}`): Request {
    const path = managerPath(this.address) + suffix;
    return { operation: `instanceGroupManagers.${method}`, path, groupId: this.id, signal };
  }
}
