// The three stages of a change: a `Request` is asked, a `Write` is planned, a `SentWrite` has gone out.
import type { MachineData } from '../api/node-group.js';
import type { Machine } from '../spi/snapshot.js';
import type { Claim } from './claim.js';
import type { Moment } from './reading.js';

/** Machines of one launch that share their data. */
export interface Batch {
  readonly data: MachineData;
  /** Their places in the request. */
  readonly indexes: readonly number[];
}

export interface RemovalOptions {
  readonly force: boolean;
  readonly replace?: boolean;
  readonly unlessProtected?: boolean;
  /** Passes over each machine that is no longer being created. */
  readonly onlyLaunches?: boolean;
}

/** What one caller asks of a group. */
export type Request = {
  /** For a roll's write: the mark that the group must bear, or empty for none. */
  readonly fence?: string;
} & (
  | {
      readonly kind: 'increase';
      readonly delta: number;
      readonly atOnce?: boolean;
      /** Its machines may be deleted again as its own. */
      readonly mayRollBack?: boolean;
      /** For the second half of a replacement: fingerprints of the machines that the first removed. */
      readonly replaces?: string;
      /** Their ids, while they may still be going. */
      readonly replacing?: readonly string[];
    }
  | { readonly kind: 'growTo'; readonly size: number }
  /** `launchId` comes from the caller's key. */
  | { readonly kind: 'launch'; readonly batches: readonly Batch[]; readonly launchId?: string }
  | { readonly kind: 'decrease'; readonly delta: number }
  /** The first half of a delete that names placeholders: it checks all the ids, and cancels those. */
  | ({ readonly kind: 'cancel'; readonly ids: readonly string[] } & RemovalOptions)
  | ({
      readonly kind: 'remove';
      readonly ids: readonly string[];
      readonly resends?: number;
    } & RemovalOptions)
  | { readonly kind: 'shrink'; readonly size: number }
  | { readonly kind: 'protect'; readonly ids: readonly string[]; readonly on: boolean }
  | { readonly kind: 'power'; readonly ids: readonly string[]; readonly on: boolean }
  /** `doomed` are the ids of the machines that the roll is about to delete. */
  | { readonly kind: 'mark'; readonly mark: string | undefined; readonly doomed: readonly string[] }
);

/** What one call to the cloud does for one or more requests. `from` and `to` are targets. */
export type Write = { readonly from: number; readonly to: number } & (
  | {
      readonly kind: 'raise';
      readonly atOnce: boolean;
      /** One for each machine asked for, in order. */
      readonly claims: readonly Claim[];
      /** The keys of spare machines that are there already, and answer the first claims. */
      readonly spares: readonly string[];
      readonly batches?: readonly Batch[];
      readonly launchId?: string;
      readonly replacing?: readonly string[];
    }
  | { readonly kind: 'cancel'; readonly placeholderIds: readonly string[] }
  | ({
      readonly kind: 'remove';
      /** By machine key. */
      readonly machines: ReadonlyMap<string, Machine>;
      readonly keepTarget: ReadonlySet<string>;
      readonly resends: number;
      /** For the machines that the cloud launches in their place. */
      readonly claim?: Claim;
    } & RemovalOptions)
  | { readonly kind: 'shrink' }
  | {
      readonly kind: 'protect' | 'power';
      readonly machines: ReadonlyMap<string, Machine>;
      readonly on: boolean;
    }
  | {
      readonly kind: 'mark';
      readonly mark: string | undefined;
      /** Where machines hold the mark: those that get it, and those that must lose an older one. */
      readonly bearers: readonly Machine[];
      readonly stale: readonly Machine[];
    }
);

/** A write that the cloud has accepted, or may have. */
export interface SentWrite<W extends Write = Write> {
  readonly write: W;
  readonly sent: Moment;
  readonly answeredAt: number;
  /** The cloud's target and version as the write found them, and the target that it left. */
  readonly before: { readonly target: number; readonly version: string | undefined };
  readonly targetAfter: number;
  /** The id of the last machine that it made, where the cloud named them. */
  readonly lastMade?: string;
  /** The reply was lost. */
  readonly inDoubt?: boolean;
}

export type RequestOf<K extends Request['kind']> = Request & { readonly kind: K };
export type WriteOf<K extends Write['kind']> = Write & { readonly kind: K };

export const grows = (request: Request): boolean =>
  request.kind === 'increase' || request.kind === 'growTo' || request.kind === 'launch';

export const heedsProtection = (request: Request): request is RequestOf<'remove' | 'cancel'> =>
  'unlessProtected' in request && request.unlessProtected === true;

/** Whether it depends on something that only a whole read shows, and only one that shows all our writes. */
export const needsCurrentRead = (request: Request): boolean =>
  request.fence !== undefined || request.kind === 'launch' || heedsProtection(request);

/** Requests that wait together go out as one write if they have the same of these. */
export function mergeClassOf(request: Request): string | undefined {
  const { kind, fence } = request;
  if (kind === 'increase' || kind === 'growTo') return `growth ${fence}`;
  if (kind !== 'remove' || request.replace) return undefined;
  return `removal ${fence} ${heedsProtection(request)}`;
}
