import type { ConformanceResult } from './checks.js';
import { LINES } from './lacks.js';

/** A few lines for a provider's author: which promises these results leave untested, and the hook for each. */
export function conformanceSummary(results: readonly ConformanceResult[]): string {
  const passed = results.filter(({ status }) => status === 'passed').length;
  const lacks = new Set(results.flatMap((it) => it.lacks.flatMap((lack) => lack.split(' or '))));
  const lines = Array.from(lacks, (lack) => LINES.get(lack) ?? `Untested: what needs ${lack}.`);
  return [`Checks passed: ${passed}. Skipped: ${results.length - passed}.`, ...lines.sort()].join(
    '\n',
  );
}
