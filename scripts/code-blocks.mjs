/**
 * The fenced blocks of a page, each with the line of its opening fence. A block whose first line is
 * a comment such as `// main.ts` is that file.
 */
export function codeBlocks(text) {
  return Array.from(
    text.matchAll(/^```(\w*)\n(.*?)^```/gms),
    ({ 1: language, 2: code, index }) => ({
      language,
      code,
      line: text.slice(0, index).split('\n').length,
      fileName: /^\/\/ ([\w.-]+\.ts)\n/.exec(code)?.[1],
    }),
  );
}
