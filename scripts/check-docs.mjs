// Compiles the TypeScript in the README and the docs against the built packages, and follows their links.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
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
  const blocks = new Map();
  for (const { page, text } of pages) {
    for (const { 1: code, index } of text.matchAll(/^```ts\n(.*?)^```/gms)) {
      const padding = '\n'.repeat(text.slice(0, index).split('\n').length);
      blocks.set(join(root, `${page}.${index}.mts`), { page, code: `${padding}${code}export {};` });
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
