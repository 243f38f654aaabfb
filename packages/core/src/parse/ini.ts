import { CloudError, quote, reviseError, toCloudError } from '../errors.js';
import { readTextFile } from './config-file.js';

export interface IniEntry {
  readonly key: string;
  /** `undefined` for a key that stands alone, which switches a flag on. */
  readonly value: string | undefined;
  readonly line: number;
}

export interface IniSection {
  readonly name: string;
  /** The `1` of `[ServiceOverride "1"]`. */
  readonly label: string | undefined;
  readonly line: number;
  readonly entries: IniEntry[];
}

const HEADER = /^\[\s*([a-z][\w-]*)\s*(?:"([^"]*)"\s*)?\]\s*(?:[;#].*)?$/is;
const ENTRY = /^([a-z][\w-]*)\s*(?:[=:](.*)|[;#].*)?$/is;
const CLOSING_QUOTES = new Map([
  ['"', '"'],
  ["'", "'"],
  ['“', '”'],
  ['‘', '’'],
]);

/** The error for a line of an INI file. */
export const faultAt = (line: number, why: string): CloudError =>
  new CloudError('invalid-config', `line ${line}: ${why}`);

const isBlank = (text: string): boolean => /^\s*(?:[;#]|$)/.test(text);

function readValue(text: string, line: number): string {
  const closing = CLOSING_QUOTES.get(text.charAt(0));
  if (closing === undefined) return text.replace(/[;#].*/s, '').trimEnd();

  let value = '';
  for (let at = 1; at < text.length; at++) {
    if (text[at] === closing) {
      if (isBlank(text.slice(at + 1))) return value.trim();
      throw faultAt(line, 'there is text after the closing quote');
    }
    if (text[at] === '\\' && (text[at + 1] === closing || text[at + 1] === '\\')) at++;
    value += text.charAt(at);
  }
  throw faultAt(line, 'a quote is never closed');
}

/**
 * Git-style INI. The INI libraries on npm lose what cloud configs need: repeated keys, labelled
 * sections and line numbers. A fault never quotes its line, in case the wrong file was named.
 */
export function parseIni(text: string): IniSection[] {
  const sections: IniSection[] = [];
  for (const [index, untrimmed] of text.split(/\r\n?|\n/).entries()) {
    const [line, content] = [index + 1, untrimmed.trim()];
    if (isBlank(content)) continue;

    const [, name, label] = HEADER.exec(content) ?? [];
    if (name !== undefined) {
      sections.push({ name, label, line, entries: [] });
      continue;
    }
    const [, key, value] = ENTRY.exec(content) ?? [];
    if (key === undefined) throw faultAt(line, 'expected [Section] or Key = value');
    const section = sections.at(-1);
    if (!section) throw faultAt(line, 'a setting comes before any section, such as [Global]');
    section.entries.push({
      key,
      value: value === undefined ? undefined : readValue(value.trim(), line),
      line,
    });
  }
  return sections;
}

/** Reads an INI file in any encoding that editors save. What `interpret` throws gets the file's path. */
export async function readIniFile<T>(
  path: string,
  interpret: (sections: IniSection[]) => T,
): Promise<T> {
  const text = await readTextFile(path);
  try {
    return interpret(parseIni(text));
  } catch (thrown) {
    const error = toCloudError(thrown);
    throw reviseError(error, { message: `${quote(path)}: ${error.message}` });
  }
}
