// YAML reads a `//` or `/* */` comment as text. In JSON it often joins the next key or the last value,
// with no error, and that setting is lost.

/** With YAML's `#` comments, which are fine. The bound on escapes spares the stack. */
const STRING_OR_COMMENT = /"[^"\\\n]*(?:\\.[^"\\\n]*){0,10000}"?|#.*|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;
/** It becomes an entry of its own under an unknown key, and harms no other. */
const ENTRY_LEFT_OUT = /^\/\/[ \t]*"[^"\n]*" *: *("[^"\n]*"|[\w.-]+) *(, *\n|\n\s*\})/;

function isJsonButForComments(text: string): boolean {
  const frame = text.replaceAll(STRING_OR_COMMENT, '').replaceAll(/true|false|null/g, '');
  return /^\s*[[{]/.test(frame) && !/[^\s[\]{}:,\d.eE+-]/.test(frame);
}

/** Where a comment spoils the text, if one does. `faultAt` is where the parser has found its first fault. */
export function offsetOfComment(text: string, faultAt: number | undefined): number | undefined {
  if (isJsonButForComments(text)) {
    for (const { 0: found, index } of text.matchAll(STRING_OR_COMMENT))
      if (
        found.startsWith('/') &&
        (faultAt !== undefined || !ENTRY_LEFT_OUT.test(text.slice(index)))
      )
        return index;
  }
  // In YAML, the same characters may well be part of a value.
  return faultAt !== undefined && /^\/[/*]/.test(text.slice(faultAt)) ? faultAt : undefined;
}
