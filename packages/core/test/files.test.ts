import { afterAll, describe, expect, it } from '@jest/globals';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CloudError } from '@nodegroups/core';
import { readDataFile, readTextFile } from '@nodegroups/core/driver';
import * as fc from 'fast-check';
import { rejectionOf } from './memory/set-up.js';

const directory = mkdtempSync(join(tmpdir(), 'nodegroups-'));
afterAll(() => rmSync(directory, { recursive: true }));

function fileOf(content: string | Uint8Array) {
  const path = join(directory, 'config');
  writeFileSync(path, content);
  return path;
}

describe('readTextFile', () => {
  const text = 'a: é\r\nb\rc\n';
  it.each([
    ['UTF-8', Buffer.from(text)],
    ['UTF-8 with a byte order mark', Buffer.from(`\uFEFF${text}`)],
    ['UTF-16 LE with one', Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['UTF-16 LE without', Buffer.from(text, 'utf16le')],
    ['UTF-16 BE', Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
    ['Windows-1252', Buffer.from(text, 'latin1')],
  ])('reads %s', async (_encoding, bytes) => {
    expect(await readTextFile(fileOf(bytes))).toBe('a: é\nb\nc\n');
  });

  it.each([
    ['ENOENT', () => join(directory, 'missing')],
    ['EISDIR', () => directory],
    ['larger than 10 MiB', () => fileOf(Buffer.alloc(10 * 2 ** 20 + 1, 'a'))],
    ['not valid UTF-16', () => fileOf(Buffer.from([0xff, 0xfe, 0x61]))],
  ])('names the file and the cause: %s', async (cause, prepare) => {
    const path = prepare();
    const { code, message } = await rejectionOf(readTextFile(path));
    expect(code).toBe('invalid-config');
    for (const part of [path, cause]) expect(message).toContain(part);
  });
});

describe('readDataFile', () => {
  it.each([
    ['{"a": [1]}', { a: [1] }],
    ['{"a": [1,],}', { a: [1] }],
    ['base: &b {x: 1}\na: {<<: *b, y: no}', { base: { x: 1 }, a: { x: 1, y: 'no' } }],
    ['{"a": 1, "a": 2}', { a: 2 }],
    ['{"a"\n:1E3,"<<":"\\/"}', { a: 1000, '<<': '/' }],
    ['', undefined],
    ['# nothing yet\n', undefined],
  ])('reads %j', async (text, data) => {
    expect(await readDataFile(fileOf(text))).toEqual(data);
  });

  it('reads any JSON as JSON.parse does', async () => {
    const layout = fc.constantFrom('', '  ', '\t', '\n\t');
    await fc.assert(
      fc.property(fc.jsonValue({ stringUnit: 'binary' }), layout, async (value, indent) => {
        const text = `${indent}${JSON.stringify({ value }, null, indent)}${indent}`;
        expect(await readDataFile(fileOf(text))).toEqual(JSON.parse(text));
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it('keeps the digits of a password or a version when asked', async () => {
    const data = await readDataFile(fileOf('password: 0123\nversion: 1.30\nnone: null'), {
      scalarsAsText: true,
    });
    expect(data).toEqual({ password: '0123', version: '1.30', none: null });
  });

  it.each(['{"__proto__": {"x": 1}}', '__proto__: {x: 1}'])(
    'takes __proto__ for an ordinary key in %j',
    async (text) => {
      expect(Object.entries((await readDataFile(fileOf(text))) as object)).toEqual([
        ['__proto__', { x: 1 }],
      ]);
    },
  );

  const bomb = Array.from(
    { length: 9 },
    (_, n) => `k${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`,
  );
  it.each([
    ['a syntax error', 'a: 1\nsecret: "hunter2\n', 'at line 3'],
    ['a no-break space', 'a:\u00a01\nsecret: hunter2', 'a key lacks its ": " (with a plain space)'],
    ['a fence from a web page', '```json\n{"secret": "hunter2"}\n```', 'Markdown fence'],
    ['a duplicate key', 'secret: hunter2\nsecret: hunter2', 'duplicate key at line 2'],
    ['an unquoted star', 'secret: *hunter2', 'quote values'],
    ['aliases that explode', ['k0: &a0 hunter2', ...bomb].join('\n'), 'expands too far'],
    ['endless nesting', '['.repeat(50_000), 'not valid JSON or YAML'],
    ['deep lists', `${'['.repeat(101)}${']'.repeat(101)}`, 'nested more than 100 deep'],
    ['deep blocks', '- '.repeat(1_000_000), 'nested more than 100 deep'],
    ['an endless list', `[${'1,'.repeat(4_000_000)}1]`, 'more than 300000 tokens'],
  ])("refuses %s without showing the file's text", async (_what, text, hint) => {
    const error = await rejectionOf(readDataFile(fileOf(text)));
    expect(error).toMatchObject({ code: 'invalid-config', message: expect.stringContaining(hint) });
    expect([error.message.includes('hunter2'), error.cause]).toEqual([false, undefined]);
  });

  it.each([
    ['above JSON', '// hunter2\n{\n  "a": 1\n}', 1, 1],
    ['of several lines', '/* hunter2\n   more */\n{"a": 1}', 1, 1],
    ['above a key', '{\n  // hunter2\n  "a": 1\n}', 2, 3],
    ['with a comma', '{\n  // hunter2, more\n  "a": 1\n}', 2, 3],
    ['with a colon', '{\n  // note: hunter2\n  "a": 1\n}', 2, 3],
    ['after a comma', '{\n  "a": "//", // hunter2\n  "b": 2,\n}', 2, 14],
    ['after a number', '{\n  "a": 1 // hunter2\n}', 2, 10],
    ['right after false', '{\n  "a": false// hunter2\n}', 2, 13],
    ['after a string', '{\n  "a": "\\"" // hunter2\n}', 2, 13],
    ['before a value', '{"a": /* hunter2 */ 1}', 1, 7],
    ['in a list', '{"a": [\n  // "hunter2",\n  "b"\n]}', 2, 3],
    ['after one with #', '{\n  # a // b\n  // hunter2\n  "a": 1\n}', 3, 3],
    ['below JSON', '{"a": 1}\n// hunter2\n', 2, 1],
    ['in YAML', 'a: 1\n// hunter2\nb: 2', 2, 1],
  ])('names a comment %s, and its place', async (_where, text, line, column) => {
    const { code, message } = await rejectionOf(readDataFile(fileOf(text)));
    expect(code).toBe('invalid-config');
    expect(message).toContain(
      `a comment at line ${line}, column ${column}: // and /* */ are not allowed`,
    );
    expect(message).not.toContain('hunter2');
  });

  it.each([
    ['{\n  # note\n  "a": 1 # more\n}', { a: 1 }],
    ['{"a": "https://b/*", "c": "\\" // d"}', { a: 'https://b/*', c: '" // d' }],
    ['a: ls /* // b', { a: 'ls /* // b' }],
    ['{a: https://b, c: [//d]}', { a: 'https://b', c: ['//d'] }],
    ['{\n  // "a": 1,\n  "b": 2\n}', { '// "a"': 1, b: 2 }],
  ])('reads %j, in which no comment does harm', async (text, data) => {
    expect(await readDataFile(fileOf(text))).toEqual(data);
  });

  it('gives data or a CloudError for any bytes', async () => {
    const yamlish = fc
      .array(fc.constantFrom(...'a|: |- |\n|  |[|]|{|}|"|&a |*a|!!set |? |<<|,|---|%'.split('|')))
      .map((parts) => parts.join(''));
    await fc.assert(
      fc.property(fc.oneof(fc.uint8Array(), yamlish), (content) =>
        readDataFile(fileOf(content)).then(
          () => true,
          (error) => error instanceof CloudError,
        ),
      ),
      { seed: 1, numRuns: 300 },
    );
  });
});
