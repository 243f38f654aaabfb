import { hash } from 'node:crypto';
import type { Operation } from '../api/node-group.js';
import { CloudError, type Failure, toFailure } from '../errors.js';
import type { Accepted } from '../spi/replies.js';
import type { Claim } from './claim.js';

/** New machines are wanted, in the order first seen, after those that earlier requests wait for. */
export interface Growth {
  readonly kind: 'growth';
  readonly wanted: number;
  /** Fingerprints of the machines that were there before. */
  readonly known: string;
  /** Earlier requests' placeholders that were still open, and that had failed. */
  readonly ahead: number;
  readonly failedAhead: number;
  /** The provider that gave it out knows the machines by this alone. The other fields serve the rest. */
  readonly claim?: Claim;
  /** A `growTo` that wrote nothing, and waits for the machines of earlier requests. */
  readonly repeat?: boolean;
  /** Fingerprints of the machines that the new ones replace, which must be gone too. */
  readonly replaces?: string;
}

/** What the group looks like once a write has run its course. */
export type Expectation =
  | Growth
  | { readonly kind: 'removal'; readonly named: string }
  | { readonly kind: 'shrinkage' }
  | { readonly kind: 'power'; readonly named: string; readonly on: boolean };

/** What `Operation.token` holds. Users store it, so fields may be added but never changed. */
export interface Ticket<E extends Expectation = Expectation> {
  readonly expectation: E;
  /** The name of the provider that gave it out. */
  readonly cloud?: string;
  /** A read that begins at or after this shows the write. */
  readonly visibleAt: number;
  /** The driver's token for the cloud's operation. */
  readonly cloudToken?: string;
  /** Fingerprints of the machines that the write made, where the cloud named them. */
  readonly made?: string;
  readonly failure?: Failure;
  /** The reply was lost, so the write seen may have been someone else's. */
  readonly inferred?: boolean;
}

/** What is known of a write that succeeded. */
export interface Receipt extends Accepted, Pick<Ticket, 'inferred'> {
  /** The places in a `launch` that got no machine. */
  readonly missing?: readonly number[];
}

const VERSION_PREFIX = 'v1.';
// 48 bits keep the token of a thousand machines near 10 KB, and a collision out of reach.
const FINGERPRINT_LENGTH = 8;

const fingerprint = (id: string): string =>
  hash('sha256', id, 'base64url').slice(0, FINGERPRINT_LENGTH);

export function fingerprints(instances: readonly { readonly id: string }[]): string {
  return instances.map(({ id }) => fingerprint(id)).join('');
}

export const countFingerprints = (joined: string): number => joined.length / FINGERPRINT_LENGTH;

/** A test for the instances that `fingerprints` was given. */
export function among(joined: string): (instance: { readonly id: string }) => boolean {
  const set = new Set<string>();
  for (let at = 0; at < joined.length; at += FINGERPRINT_LENGTH)
    set.add(joined.slice(at, at + FINGERPRINT_LENGTH));
  return ({ id }) => set.has(fingerprint(id));
}

/** A ticket from before claims existed gets one from its contents. */
export const claimOf = (ticket: Ticket<Growth>): Claim =>
  ticket.expectation.claim ?? { id: hash('sha256', JSON.stringify(ticket), 'base64url') };

export function issueOperation(
  groupId: string,
  { from, to, expectation }: Pick<Operation, 'from' | 'to'> & Pick<Ticket, 'expectation'>,
  receipt: Receipt,
  issued: Pick<Ticket, 'cloud' | 'visibleAt'>,
): Operation {
  const ticket: Ticket = {
    expectation,
    ...issued,
    cloudToken: receipt.token,
    made: receipt.machineIds?.map(fingerprint).join(''),
    failure: receipt.failure && toFailure(receipt.failure),
    inferred: receipt.inferred,
  };
  const token = VERSION_PREFIX + Buffer.from(JSON.stringify(ticket)).toString('base64url');
  const instanceIds = expectation.kind === 'growth' ? receipt.machineIds : undefined;
  const { failure } = ticket;
  const unlaunched = receipt.missing && failure && { indexes: receipt.missing, failure };
  return {
    groupId,
    from,
    to,
    token,
    ...(instanceIds && { instanceIds }),
    ...(unlaunched && { unlaunched }),
  };
}

function isWellFormed({ expectation, visibleAt, cloudToken = '', made = '' }: Ticket): boolean {
  const numbers = [visibleAt];
  const texts = [cloudToken, made];
  if (expectation.kind === 'growth') {
    numbers.push(expectation.wanted, expectation.ahead, expectation.failedAhead);
    texts.push(expectation.known, (expectation.claim ?? { id: '' }).id, expectation.replaces ?? '');
  } else if (expectation.kind === 'removal' || expectation.kind === 'power')
    texts.push(expectation.named);
  else if (expectation.kind !== 'shrinkage') return false;
  return numbers.every(Number.isFinite) && texts.every((text) => typeof text === 'string');
}

/** A ticket from before claims existed does not say that it is a repeat, but its operation does. */
function withRepeat(ticket: Ticket, { from, to }: Operation): Ticket {
  const { expectation } = ticket;
  if (expectation.kind !== 'growth' || expectation.claim || from !== to) return ticket;
  return { ...ticket, expectation: { ...expectation, repeat: true } };
}

export function readTicket(operation: Operation): Ticket {
  try {
    const { token } = operation;
    const ticket = JSON.parse(
      Buffer.from(token.slice(VERSION_PREFIX.length), 'base64url').toString(),
    ) as Ticket;
    if (token.startsWith(VERSION_PREFIX) && isWellFormed(ticket))
      return withRepeat(ticket, operation);
  } catch {
    // Whatever is wrong with it, the remedy is the same.
  }
  throw new CloudError(
    'invalid-argument',
    'the operation is not as a write returned it, or comes from a newer release',
  );
}
