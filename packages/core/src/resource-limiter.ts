import { assertNumber } from './arguments.js';
import { CloudError, quote } from './errors.js';
import { parseQuantity } from './parse/quantity.js';

export type LimitedResource = 'cores' | 'memory' | 'gpus';

/** Totals over all groups. Each is a number or a quantity; memory is in bytes, or such as `512Gi`. */
export type ResourceLimits = {
  readonly [R in LimitedResource]?:
    | {
        readonly min?: number | string | undefined;
        readonly max?: number | string | undefined;
      }
    | undefined;
};

const RESOURCES: readonly LimitedResource[] = ['cores', 'memory', 'gpus'];

function amount(what: string, value: number | string): number {
  const parsed = typeof value === 'string' ? parseQuantity(value) : value;
  assertNumber(what, parsed, 'a number of 0 or more');
  return parsed;
}

/** The limits on all groups together. Increases respect the maximums; minimums are for the caller. */
export class ResourceLimiter {
  readonly #ranges = new Map<LimitedResource, { min: number; max: number }>();

  constructor(limits: ResourceLimits = {}) {
    for (const name of Object.keys(limits)) {
      const resource = RESOURCES.find((known) => known === name);
      if (!resource) {
        throw new CloudError(
          'invalid-argument',
          `cannot limit ${quote(name)}: use ${RESOURCES.join(', ')}`,
        );
      }
      const range = limits[resource];
      if (range === undefined) continue;
      // A bare number or a misspelt key would otherwise limit nothing, silently.
      if (
        typeof range !== 'object' ||
        range === null ||
        Object.keys(range).some((key) => key !== 'min' && key !== 'max')
      ) {
        throw new CloudError(
          'invalid-argument',
          `the limit on ${resource} must have the form { min, max }`,
        );
      }
      const min = amount(`the minimum of ${resource}`, range.min ?? 0);
      const max = amount(`the maximum of ${resource}`, range.max ?? Infinity);
      if (min > max) {
        throw new CloudError(
          'invalid-argument',
          `the minimum of ${resource}, ${min}, is above its maximum, ${max}`,
        );
      }
      this.#ranges.set(resource, { min, max });
    }
  }

  /** The resources that have a limit. */
  getResources(): readonly LimitedResource[] {
    return [...this.#ranges.keys()];
  }

  /** 0 if none is set. */
  getMin(resource: LimitedResource): number {
    return this.#ranges.get(resource)?.min ?? 0;
  }

  /** `Infinity` if none is set. */
  getMax(resource: LimitedResource): number {
    return this.#ranges.get(resource)?.max ?? Infinity;
  }
}
