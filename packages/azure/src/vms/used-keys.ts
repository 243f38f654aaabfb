// A launch's VMs are what remembers its key. These two outlast them, and leave nothing in the cloud.
import { CloudError } from '@nodegroups/core';
import { throwIfAborted, toCloudError, withTimeout } from '@nodegroups/core/driver';
import { listAt } from '../arm/pages.js';
import { odataText } from '../catalogue/odata.js';
import type { Services } from '../services.js';

const DAY_MS = 24 * 60 * 60_000;
/** As long as a queue may keep a message. A longer query is slower. */
const LOOKED_BACK_MS = 14 * DAY_MS;
const LOG_API = '2015-04-01';
const PATIENCE_MS = 5000;

interface LogEntry {
  readonly operationName?: { readonly value?: string };
  readonly status?: { readonly value?: string };
}

/** Core derives a UUID of version 8 from a key. A random one never comes again. */
export const isKeyed = (writeId: string): boolean => writeId[14] === '8';

const madeVm = ({ operationName, status }: LogEntry): true | undefined =>
  (/\/virtualMachines\/write$/i.test(operationName?.value ?? '') &&
    status?.value === 'Succeeded') ||
  undefined;

export class UsedKeys {
  readonly #services: Services;
  /** When a VM of each write was last seen. */
  readonly #seenAt = new Map<string, number>();

  constructor(services: Services) {
    this.#services = services;
  }

  note(writeIds: readonly string[]): void {
    const now = this.#services.clock.now();
    for (const writeId of writeIds) {
      if (!isKeyed(writeId)) continue;
      // Taken out first, so that the oldest stay at the front.
      this.#seenAt.delete(writeId);
      this.#seenAt.set(writeId, now);
    }
    for (const [writeId, at] of this.#seenAt) {
      if (now < at + DAY_MS) break;
      this.#seenAt.delete(writeId);
    }
  }

  /** `resourceId` is that of the write's first VM. */
  async assertUnused(writeId: string, resourceId: string, signal: AbortSignal): Promise<void> {
    if (!this.#seenAt.has(writeId) && !(await this.#isInLog(resourceId, signal))) return;
    this.note([writeId]);
    throw new CloudError('conflict', 'the key has been used, and the VMs of that launch are gone');
  }

  /** A launch never fails for want of the log. */
  async #isInLog(resourceId: string, signal: AbortSignal): Promise<boolean> {
    const { arm, config, clock, warn } = this.#services;
    const [from, to] = [LOOKED_BACK_MS, 0].map((ms) => new Date(clock.now() - ms).toISOString());
    const filter = `eventTimestamp ge '${from}' and eventTimestamp le '${to}' and resourceUri eq ${odataText(resourceId)}`;
    const log = `/subscriptions/${encodeURIComponent(config.subscriptionId)}/providers/Microsoft.Insights/eventtypes/management/values`;
    const url = `${log}?api-version=${LOG_API}&$select=operationName,status&$filter=${encodeURIComponent(filter)}`;
    const limit = { clock, ms: PATIENCE_MS, what: 'the activity log', signals: [signal] };
    try {
      const found = await withTimeout(limit, (it) =>
        listAt(arm, { operation: 'activityLogs.list', signal: it }, url, madeVm),
      );
      return found.length > 0;
    } catch (thrown) {
      throwIfAborted(signal);
      warn(
        `a key whose VMs are gone may launch again, since the activity log was not read (${toCloudError(thrown).code}), which takes Microsoft.Insights/eventtypes/values/read`,
      );
      return false;
    }
  }
}
