import type { Instance } from '@aws-sdk/client-ec2';
import type { Failure, Machine } from '@nodegroups/core';
import { PLAIN_TAGS, type UserDataFilter } from '@nodegroups/core/driver';
import type { SendOptions } from '../calls/aws-api.js';
import { launchFailureOf } from '../calls/errors.js';
import { tagOf, tagsOf } from '../groups/tags.js';
import { listInstancesById } from '../instances/describe-instances.js';
import type { Ec2Context } from './context.js';
import { isEnding } from './members.js';

/** The reasons for which EC2 terminates an instance before it has run. */
const AT_LAUNCH =
  /^(Server\.(InternalError|InsufficientInstanceCapacity)|Client\.(InternalError|VolumeLimitExceeded|Invalid))/;

function bootFailureOf({ StateReason }: Instance): Failure | undefined {
  const { Code = '', Message = Code } = StateReason ?? {};
  return AT_LAUNCH.test(Code) ? launchFailureOf(Message, Code) : undefined;
}

/**
 * Follows one group's new instances until they run. EC2 may accept a launch and then terminate the
 * instance, as for a key that may not be used. That one is listed as failed until it is deleted.
 */
export class Boots {
  readonly #context: Ec2Context;
  readonly #userData: UserDataFilter;
  /** By provider id: from when reads must show it. */
  readonly #starting = new Map<string, number>();
  readonly #failed = new Map<string, Machine>();
  /** By provider id: until when a read may still show it as starting. */
  readonly #deleted = new Map<string, number>();

  constructor(context: Ec2Context, userData: UserDataFilter) {
    this.#userData = userData;
    this.#context = context;
  }

  noteLaunched(ids: readonly string[] = []): void {
    const { clock, readLagMs } = this.#context;
    for (const id of ids) this.#starting.set(id, clock.now() + readLagMs);
  }

  noteDeleted(ids: readonly string[] = []): void {
    const { clock, readLagMs } = this.#context;
    for (const id of ids) {
      this.#starting.delete(id);
      this.#failed.delete(id);
      this.#deleted.set(id, clock.now() + readLagMs);
    }
  }

  /** The machines of a read, and the failed ones. It costs a call only if one has gone before it was seen to run. */
  async withFailed(
    listed: readonly Machine[],
    readAt: number,
    options: SendOptions,
  ): Promise<Machine[]> {
    for (const [id, until] of this.#deleted) if (readAt > until) this.#deleted.delete(id);
    const states = new Map(listed.map(({ id, state }) => [id, state]));
    for (const [id, state] of states) {
      if (state === 'running') this.#starting.delete(id);
      else if (state === 'creating' && !this.#deleted.has(id)) this.#starting.set(id, -Infinity);
    }
    const lost = [...this.#starting].flatMap(([id, shownAt]) =>
      (states.has(id) ? states.get(id) === 'deleting' : readAt >= shownAt) ? id : [],
    );
    const failed = await listInstancesById(this.#context.api, lost, options, (it, id) => {
      const reason = isEnding(it) && bootFailureOf(it);
      if (!reason) return [];
      const failure = this.#userData.filter(reason, tagOf(tagsOf(it), PLAIN_TAGS.launch));
      return { id, state: 'creating' as const, failure, nativeId: it.InstanceId };
    });
    for (const it of failed) if (this.#starting.has(it.id)) this.#failed.set(it.id, it);
    for (const id of lost) this.#starting.delete(id);
    this.#userData.forgetOld(listed);
    return [...listed.filter(({ id }) => !this.#failed.has(id)), ...this.#failed.values()];
  }
}
