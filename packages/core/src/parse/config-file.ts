import { createReadStream } from 'node:fs';
import { CloudError, quote, toCloudError } from '../errors.js';
import { offsetOfComment } from './json-comments.js';

const LARGEST_FILE_BYTES = 10 * 1024 * 1024;
/** The parser keeps some hundred bytes for each key, value, bracket or run of spaces. */
const MOST_TOKENS = 300_000;
const DEEPEST_NESTING = 100;

/** The parser's own messages quote the file, which may hold secrets, and its codes mean little to a user. */
const FAULT_HINTS = new Map([
  ['MULTILINE_IMPLICIT_KEY', 'a key lacks its ": " (with a plain space), or a line is stray text'],
  ['BLOCK_AS_IMPLICIT_KEY', 'a value with ": " in it needs quotes, or the indent is wrong'],
  ['TAB_AS_INDENT', 'a tab is used to indent'],
  ['MISSING_CHAR', 'a quote, comma, colon or bracket is missing'],
]);

function encodingOf([first, second]: Uint8Array): string {
  // Without a byte order mark, UTF-16 shows in the zero half of an opening ASCII character.
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return 'utf-16be';
  return 'utf-8';
}

function decode(bytes: Buffer): string {
  const encoding = encodingOf(bytes);
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    if (encoding !== 'utf-8') throw new Error('it is not valid UTF-16');
    return new TextDecoder('windows-1252').decode(bytes);
  }
}

/**
 * A user's text file as editors save it: UTF-8, UTF-16 or Windows-1252, with or without a byte order
 * mark. Every line ending becomes `\n`.
 *
 * @throws CloudError `invalid-config` if it is unreadable or over 10 MiB.
 */
export async function readTextFile(path: string): Promise<string> {
  try {
    // Streamed, since a pipe or a device has no size to check first.
    const chunks: Buffer[] = [];
    for await (const chunk of createReadStream(path, { end: LARGEST_FILE_BYTES }))
      chunks.push(chunk as Buffer);
    const bytes = Buffer.concat(chunks);
    if (bytes.length > LARGEST_FILE_BYTES) throw new Error('it is larger than 10 MiB');
    return decode(bytes).replace(/\r\n?/g, '\n');
  } catch (error) {
    throw new CloudError(
      'invalid-config',
      `cannot read ${quote(path)}: ${toCloudError(error).message}`,
    );
  }
}

/** Which limit the text passes, if any. It stops there, before the parser can fill the heap. */
function excessOf(text: string, { Lexer, Parser }: typeof import('yaml')): string | undefined {
  const parser = new Parser();
  let tokens = 0;
  for (const token of new Lexer().lex(text)) {
    Array.from(parser.next(token));
    if (++tokens > MOST_TOKENS) return `it has more than ${MOST_TOKENS} tokens`;
    if (parser.stack.length > DEEPEST_NESTING)
      return `it is nested more than ${DEEPEST_NESTING} deep`;
  }
  return undefined;
}

/**
 * A user's JSON or YAML file as plain data, or `undefined` if it is empty. With `scalarsAsText`,
 * unquoted values stay as typed, so that a password `0123` or a version `1.30` keeps its digits.
 *
 * @throws CloudError `invalid-config`, which gives the place of a fault but none of the file's text.
 */
export async function readDataFile(
  path: string,
  options: { scalarsAsText?: boolean | undefined } = {},
): Promise<unknown> {
  const text = await readTextFile(path);
  const yaml = await import('yaml');
  const { isScalar, LineCounter, parseDocument } = yaml;
  const lineCounter = new LineCounter();
  const invalid = (why: string) =>
    new CloudError('invalid-config', `${quote(path)} is not valid JSON or YAML: ${why}`);

  const excess = excessOf(text, yaml);
  if (excess) throw invalid(excess);
  if (/^\s*```/.test(text)) throw invalid('it starts with a Markdown fence: remove the ``` lines');

  // JSON is YAML, but for a key that it repeats: there the last one counts.
  const document = parseDocument(text, {
    lineCounter,
    logLevel: 'error',
    prettyErrors: false,
    merge: true,
    uniqueKeys: (a, b) =>
      isScalar(a) && isScalar(b) && a.value === b.value && b.type !== 'QUOTE_DOUBLE',
    ...(options.scalarsAsText && { schema: 'failsafe', customTags: ['null'] }),
  });
  const [fault] = document.errors;
  const placeOf = (offset: number): string => {
    const { line, col } = lineCounter.linePos(offset);
    return `line ${line}, column ${col}`;
  };
  const comment = offsetOfComment(text, fault?.pos[0]);
  if (comment !== undefined)
    throw invalid(
      `a comment at ${placeOf(comment)}: // and /* */ are not allowed, so remove it or start it with #`,
    );
  if (fault) {
    const what = fault.code.toLowerCase().replaceAll('_', ' ');
    const hint = FAULT_HINTS.get(fault.code);
    throw invalid(`${what} at ${placeOf(fault.pos[0])}${hint ? `: ${hint}` : ''}`);
  }
  try {
    return (document.toJS() as unknown) ?? undefined;
  } catch {
    throw invalid('an alias is undefined or expands too far; quote values that start with *');
  }
}
