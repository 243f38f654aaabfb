// A Lambda that scales CI runners, and never removes a busy one. docs/without-kubernetes.md is its guide.
import { dynamoDbLock, type DynamoDbLockOptions } from '@nodegroups/aws/lock';
import { settle, systemClock } from '@nodegroups/core';
import type { Clock, CloudProvider, ProviderOptions } from '@nodegroups/core';
import { roll, scale } from './autoscaler.js';
import type { CiService } from './ci-service.js';

export interface Settings {
  readonly ci: CiService;
  readonly groupId: string;
  /** Makes the provider, with these options among its own. */
  readonly connect: (options: ProviderOptions) => Promise<CloudProvider>;
  readonly locks: DynamoDbLockOptions;
  readonly clock?: Clock | undefined;
  readonly warn?: ((problem: unknown) => void) | undefined;
}

/** `{ "roll": true }` rolls the image. Any other event scales: a schedule's, a job's or the cloud's. */
export function createHandler(settings: Settings) {
  const { ci, groupId, connect, locks, clock = systemClock, warn = console.warn } = settings;
  const lock = dynamoDbLock({ ...locks, clock });

  return async (event: object): Promise<void> => {
    const provider = await connect({
      lock,
      clock,
      onEvent: (it) => it.type === 'warning' && warn(it.message),
    });
    try {
      const fleet = { provider, group: provider.nodeGroup(groupId), ci, clock, warn };
      await provider.handleEvent?.(event);
      await ('roll' in event ? roll(fleet) : scale(fleet));
    } finally {
      // Lambda freezes the process on return, and a delete may have a clean-up left.
      await settle(provider, { timeoutMs: 60_000 });
      await provider.cleanup();
    }
  };
}
