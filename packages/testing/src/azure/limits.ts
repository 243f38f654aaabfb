import type { Timeline } from '../simulation/timeline.js';
import { type ArmRequest, Refusal } from './arm.js';

/** A token bucket: its size, and its refill each minute. */
type Limit = readonly [size: number, refillPerMinute: number];

/** For one subscription and principal. */
const ARM_LIMITS = { reads: [250, 1500], writes: [200, 600], deletes: [200, 600] } as const;

/** Compute's policies, by operation. Operations of one policy share its buckets. */
const COMPUTE_LIMITS: Record<string, [policy: string, subscription: Limit, resource?: Limit]> = {
  'virtualMachineScaleSets.list': ['HighCostGetVMScaleSet', [1080, 360]],
  'virtualMachineScaleSets.getInstanceView': ['HighCostGetVMScaleSet', [1080, 360], [30, 10]],
  'virtualMachineScaleSets.get': ['GetVMScaleSet', [2400, 800], [36, 12]],
  'virtualMachineScaleSets.update': ['UpdateVMScaleSet', [1500, 500], [12, 4]],
  'virtualMachineScaleSets.createOrUpdate': ['CreateVMScaleSet', [375, 125], [12, 4]],
  'virtualMachineScaleSets.delete': ['DeleteVMScaleSet', [525, 175], [12, 4]],
  'virtualMachineScaleSets.deleteInstances': ['DeleteVMScaleSetVM', [1500, 500]],
  'virtualMachineScaleSetVMs.list': ['GetVMScaleSetVM', [6000, 2000]],
  'virtualMachineScaleSetVMs.get': ['GetVMScaleSetVM', [6000, 2000], [36, 12]],
  'virtualMachineScaleSetVMs.update': ['UpdateVMScaleSetVM', [1500, 500], [12, 4]],
  'virtualMachines.list': ['HighCostGet', [900, 300]],
  'virtualMachines.get': ['LowCostGet', [24_000, 8000], [36, 12]],
  'virtualMachines.instanceView': ['LowCostGet', [24_000, 8000], [36, 12]],
  'virtualMachines.delete': ['DeleteVM', [1500, 500], [12, 4]],
  'virtualMachineScaleSets.deallocate': ['DeleteVMScaleSetVM', [1500, 500]],
  'virtualMachineScaleSets.start': ['UpdateVMScaleSetVM', [1500, 500]],
  'virtualMachines.deallocate': ['DeleteVM', [1500, 500], [12, 4]],
  'virtualMachines.createOrUpdate': ['PutVM', [1500, 500], [12, 4]],
  'virtualMachines.listAll': ['HighCostGet', [900, 300]],
  'virtualMachines.start': ['UpdateVM', [1500, 500], [12, 4]],
  'operations.get': ['GetOperation', [15_000, 5000], [45, 15]],
};

class Bucket {
  readonly #limit: Limit;
  #tokens: number;
  #at = -Infinity;

  constructor(limit: Limit) {
    this.#limit = limit;
    [this.#tokens] = limit;
  }

  get left(): number {
    return Math.floor(this.#tokens);
  }

  get secondsToNextToken(): number {
    return Math.max(0, Math.ceil(((1 - this.#tokens) * 60) / this.#limit[1]));
  }

  refill(now: number): this {
    const [size, perMinute] = this.#limit;
    this.#tokens = Math.min(size, this.#tokens + ((now - this.#at) / 60_000) * perMinute);
    this.#at = now;
    return this;
  }

  take(): void {
    this.#tokens--;
  }
}

/** ARM's request limits, and behind them Compute's. */
export class Limits {
  readonly #timeline: Timeline;
  readonly #buckets = new Map<string, Bucket>();

  constructor(timeline: Timeline) {
    this.#timeline = timeline;
  }

  /** Charges a request and returns the headers that say what is left, or refuses with 429. */
  charge(operation: string, { method, url }: ArmRequest): Record<string, string> {
    const kind = method === 'GET' ? 'reads' : method === 'DELETE' ? 'deletes' : 'writes';
    const arm = this.#bucket(kind, ARM_LIMITS[kind]);
    if (arm.left < 1) {
      const seconds = String(arm.secondsToNextToken);
      const message = `The subscription has sent too many ${kind}. Try again after ${seconds} seconds.`;
      throw new Refusal(
        429,
        { code: 'SubscriptionRequestsThrottled', message },
        { 'retry-after': seconds },
      );
    }
    arm.take();
    const headers = { [`x-ms-ratelimit-remaining-subscription-${kind}`]: String(arm.left) };

    const limits = COMPUTE_LIMITS[operation];
    if (!limits) return headers;
    const [policy, subscription, resource] = limits;
    const buckets = new Map([[`${policy}SubscriptionMaximum`, this.#bucket(policy, subscription)]]);
    if (resource)
      buckets.set(`${policy}Resource`, this.#bucket(policy + url.pathname.toLowerCase(), resource));
    const waitSeconds = Math.max(...Array.from(buckets.values(), (one) => one.secondsToNextToken));
    if (waitSeconds === 0) for (const bucket of buckets.values()) bucket.take();
    headers['x-ms-ratelimit-remaining-resource'] = Array.from(
      buckets,
      ([name, { left }]) => `Microsoft.Compute/${name};${left}`,
    ).join();
    if (waitSeconds > 0) throw throttled({ ...headers, 'retry-after': String(waitSeconds) });
    return headers;
  }

  #bucket(name: string, limit: Limit): Bucket {
    const bucket = this.#buckets.get(name) ?? new Bucket(limit);
    this.#buckets.set(name, bucket);
    return bucket.refill(this.#timeline.now());
  }
}

/** Compute hides the real cause in the details. */
export function throttled(headers: Record<string, string>): Refusal {
  const message =
    'The server rejected the request because too many requests have been received for this subscription.';
  return new Refusal(
    429,
    { code: 'OperationNotAllowed', message, details: [{ code: 'TooManyRequests', message }] },
    headers,
  );
}
