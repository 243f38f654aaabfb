// Keeps user data, which holds one-time tokens, out of what a cloud says of a failed launch.
import type { Clock } from './clock.js';
import { type CloudError, type Failure, reviseError, toFailure } from './errors.js';
import type { Machine } from './spi/snapshot.js';

const HIDDEN = '[user data]';
/** Shorter text would match ordinary words. */
const SHORTEST_SECRET = 6;
/** What is left of a quote that was cut short or wrapped, or of a token that was picked out of a line. */
const PIECE = /[\w+/%-]{8,}/g;
/** The first lines by which cloud-init and Windows know user data. Nothing shows where such a quote ends. */
const SCRIPT =
  /(#!\s?\/|#cloud-|#include\b|#ps1|<powershell>|<script>|Content-Type: multipart\/).*/is;
const BASE64 = /(?:[a-z\d+/]|%2B|%2F){12,}(?:=|%3D){0,2}/gi;
/** Longer than any part of a UUID, of an instance's id, or of the names that we give to machines. */
const LONG_WORD = /[a-z\d+]{24,}/gi;
/** No launch takes longer to fail. */
const REMEMBERED_MS = 60 * 60_000;

/** Only ASCII counts: ordinary words, such as `InvalidAction`, can decode to other characters. */
const isEncodedText = (run: string): boolean =>
  /^[\t\n\r -~]+$/.test(Buffer.from(decodeURIComponent(run), 'base64').toString());

/** A name such as `Ipv6AddressNotSupported` is mostly runs of small letters, and has one number at most. */
function isRandom(word: string): boolean {
  // But for Azure's quotas, such as `standardNCADSA100v4Family`.
  if (word.endsWith('Family')) return false;
  return /\d\D+\d/.test(word) || word.replaceAll(/[a-z]{3,}/g, '').length > word.length / 2;
}

/** For data that is not known. A short password in plain text looks like any word, and passes. */
const withoutLookalikes = (message: string): string =>
  message
    .replace(SCRIPT, HIDDEN)
    .replaceAll(BASE64, (run) =>
      isEncodedText(run) || run.match(LONG_WORD)?.some(isRandom) ? HIDDEN : run,
    );

function formsOf(userData: string): string[] {
  const encoded = Buffer.from(userData).toString('base64');
  return [userData, encoded, encodeURIComponent(encoded)];
}

const without = (message: string, secrets: readonly string[]): string =>
  secrets
    .filter((secret) => secret.length >= SHORTEST_SECRET && message.includes(secret))
    .sort((a, b) => b.length - a.length)
    .reduce((text, secret) => text.replaceAll(secret, HIDDEN), message);

function hideIn(message: string, known: readonly string[], mayQuoteMore: boolean): string {
  const forms = known.flatMap(formsOf);
  const words = known.flatMap((userData) => userData.split(/[\s"'=]+/));
  // In this order, since a known word that is taken out of unknown data could disguise the rest.
  const rest = without(message, forms);
  return without(mayQuoteMore ? withoutLookalikes(rest) : rest, words).replaceAll(PIECE, (piece) =>
    forms.some((form) => form.includes(piece)) ? HIDDEN : piece,
  );
}

/** A cloud may quote a request in its refusal. The cause goes too, since it may hold the request. */
export function withoutUserData(failure: Failure, userData: string): CloudError {
  // Compressed data does not survive as text, so the form in which it was sent is not known.
  const message = hideIn(failure.message, [userData], userData.includes('\uFFFD'));
  return reviseError(failure, { message, cause: undefined });
}

interface Launch {
  readonly writeId: string;
  /** Of the operations on its machines. */
  readonly tokens: string[];
  readonly userData: string;
  readonly at: number;
}

/**
 * Keeps user data out of one group's late failures: those that a read or a poll brings. Where another
 * process launched the machine, it hides what looks like a script, base64 or a random token.
 */
export class UserDataFilter {
  readonly #clock: Clock;
  readonly #defaultUserData: string;
  #launches: Launch[] = [];
  /** Every read brings a machine's failure again. */
  readonly #filtered = new WeakMap<Failure, Failure>();

  constructor(clock: Clock, defaultUserData = '') {
    this.#clock = clock;
    this.#defaultUserData = defaultUserData;
  }

  /** Call it before the launch is sent, since the reply may be lost. */
  noteLaunch(writeId: string, userData: string | undefined): void {
    if (userData) this.#launches.push({ writeId, tokens: [], userData, at: this.#clock.now() });
  }

  /** The operation with this token acts on machines of those launches. */
  noteOperation(token: string | undefined, writeIds: readonly (string | undefined)[]): void {
    if (token === undefined) return;
    const launches = new Set(writeIds);
    for (const { writeId, tokens } of this.#launches) if (launches.has(writeId)) tokens.push(token);
  }

  /** Call it with each read. It forgets a launch's data after an hour, unless a machine of it has not come up. */
  forgetOld(machines: readonly Machine[]): void {
    const since = this.#clock.now() - REMEMBERED_MS;
    if ((this.#launches[0]?.at ?? Infinity) > since) return;
    const notUp = new Set(machines.map((it) => (it.state === 'running' ? undefined : it.writeId)));
    this.#launches = this.#launches.filter(({ writeId, at }) => at > since || notUp.has(writeId));
  }

  /** `id` is the machine's `writeId`, or the operation's token. */
  filter(failure: Failure, id = ''): Failure {
    let filtered = this.#filtered.get(failure);
    if (!filtered) {
      // A key may have been used again with other data, here or in another process.
      const own = this.#launches.flatMap(({ writeId, tokens, userData }) =>
        writeId === id || tokens.includes(id) ? userData : [],
      );
      const message = hideIn(failure.message, [...own, this.#defaultUserData], true);
      this.#filtered.set(failure, (filtered = toFailure({ ...failure, message })));
    }
    return filtered;
  }
}
