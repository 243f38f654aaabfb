// Compiles the TypeScript in the README and the docs against the built packages, and follows their links.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { codeBlocks } from './code-blocks.mjs';
import { errorsIn, userProgram } from './types/user-program.mjs';
import { root } from './workspace.mjs';

const pages = [
  'README.md',
  'CONTRIBUTING.md',
  ...readdirSync(join(root, 'docs')).map((name) => `docs/${name}`),
]
  .filter((page) => page.endsWith('.md'))
  .map((page) => ({ page, text: readFileSync(join(root, page), 'utf8') }));

function anchorsOf(path) {
  const headings = readFileSync(path, 'utf8').match(/^#+ .*/gm) ?? [];
  return headings.map((line) =>
    line
      .toLowerCase()
      .replace(/^#+ |[^\w\- ]/g, '')
      .replaceAll(' ', '-'),
  );
}

function* brokenLinks({ page, text }) {
  for (const [, file, anchor] of text.matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)\s]*))?\)/g)) {
    const target = file === '' ? join(root, page) : join(root, dirname(page), file);
    if (existsSync(target) && (anchor === undefined || anchorsOf(target).includes(anchor)))
      continue;
    yield `${page}: the link to ${file}${anchor ? `#${anchor}` : ''} leads nowhere`;
  }
}

function* typeErrors() {
  // Each block is a module of its own, padded so that its line numbers are the page's.
  // It stands beside its page, so that it can import a named block or an example.
  const blocks = new Map();
  for (const { page, text } of pages) {
    for (const { language, code, line, fileName } of codeBlocks(text)) {
      if (language !== 'ts') continue;
      const path = join(root, dirname(page), fileName ?? `${basename(page)}.${line}.mts`);
      if (blocks.has(path)) yield `${page}:${line}: an earlier block is also named ${fileName}`;
      blocks.set(path, { page, code: `${'\n'.repeat(line)}${code}export {};` });
    }
  }
  const texts = new Map([...blocks].map(([path, { code }]) => [path, code]));
  const program = userProgram([...blocks.keys()], texts);
  for (const [path, { page }] of blocks)
    for (const error of errorsIn(program, program.getSourceFile(path))) yield `${page}:${error}`;
}

const faults = [...pages.flatMap((page) => [...brokenLinks(page)]), ...typeErrors()];
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
